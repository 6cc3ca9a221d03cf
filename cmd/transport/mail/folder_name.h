/* The names of mail folders. */
#ifndef CMD_TRANSPORT_MAIL_FOLDER_NAME_H
#define CMD_TRANSPORT_MAIL_FOLDER_NAME_H

#include "core/base/buffer.h"

/* Adds the name that the server knows, for one that stands in a URL as people write it, with or
 * without % escapes. An escaped & stays as it is, so that any name of the server's can be given. */
void folder_name_add_encoded(Buffer *out, const char *written);

/* Whether its name says that mail is put there unread, or put away. */
bool folder_name_is_spare(const char *name);

/* Adds the name in one line of an answer to LIST, if it is of the inbox or of such a folder. */
bool folder_name_add_listed(Buffer *out, const char *line);

#endif
