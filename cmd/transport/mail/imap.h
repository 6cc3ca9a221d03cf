#ifndef CMD_TRANSPORT_MAIL_IMAP_H
#define CMD_TRANSPORT_MAIL_IMAP_H

#include "core/base/buffer.h"
#include "core/base/names.h"
#include "core/base/timestamp.h"

/* The names of mail folders. */

/* Adds the name that the server knows, for one that stands in a URL as people write it, with or
 * without % escapes. An escaped & stays as it is, so that any name of the server's can be given. */
void folder_name_add_encoded(Buffer *out, const char *written);

/* Whether its name says that mail is put there unread, or put away. */
bool folder_name_is_spare(const char *name);

/* Adds the name in one line of an answer to LIST, if it is of the inbox or of such a folder. */
bool folder_name_add_listed(Buffer *out, const char *line);

/* Reading what an IMAP server has answered. folder_name.h reads the answer to LIST. */

typedef struct {
    int64_t validity, last_uid;
    bool is_empty;
} ImapStatus;

/* To STATUS. False where it lacks UIDVALIDITY or UIDNEXT. */
bool imap_answer_status(const char *answer, ImapStatus *status);

/* To UID SEARCH: adds those in the range, each after a space. It fails for one that is cut. */
bool imap_answer_uids(const char *answer, int64_t first, int64_t last, Buffer *uids, Error *error);

/* To UID FETCH: adds what follows "BODY[] {LENGTH}", if all of it is there. */
bool imap_answer_mail(const Buffer *answer, Buffer *mail);

/* How far an IMAP folder has been read, and the cursor that holds it. The cursor's first line is
 * "UIDVALIDITY SETTLED", which is all that an idle one has. */

/* Start from {0}. */
typedef struct {
    int64_t settled;  /* the UID up to which no search is needed any more */
    int64_t searched; /* and up to which there has been one */
    int64_t ageing;   /* and up to which the mails were there by `aged_from` */
    Time aged_from;
    Time since;     /* older mail is left alone; or 0 */
    Names taken;    /* UIDs above `settled` that need no fetching */
    Names withheld; /* UIDs that are to be asked for again */
} ImapPlace;

/* As `taken` and `withheld` have it. */
const char *imap_uid_text(int64_t uid);

/* False where the cursor says nothing of the folder as it is now. */
bool imap_place_fits(const char *cursor, const ImapStatus *status);

/* For a cursor that fits. What makes no sense in it is left to be searched again, so it */
void imap_place_read(ImapPlace *place, const char *cursor, const ImapStatus *status);

void imap_place_write(const ImapPlace *place, const ImapStatus *status, Buffer *out);
void imap_place_release(ImapPlace *place);

#endif
