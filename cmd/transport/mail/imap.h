/* The parts of imap.c that read a server's answers and the cursor. They touch no file and no
 * network, so they can be fuzzed. A UID in a list of Names is written in decimal. */
#ifndef CMD_TRANSPORT_MAIL_IMAP_H
#define CMD_TRANSPORT_MAIL_IMAP_H

#include "core/base/names.h"
#include "core/base/timestamp.h"

/* The server's name for a folder that stands in a URL as people write it, with or without %
 * escapes. An escaped & stays as it is, so that any name of the server's can be given. */
const char *imap_folder_name(const char *written);

/* Reads one line of the answer to LIST. Returns the folder's name, or NULL if it can hold no mail.
 */
const char *imap_answer_folder(const char *line);

typedef struct {
    int64_t validity, last_uid;
    bool is_empty;
} ImapStatus;

/* Reads the answer to STATUS. False where it lacks UIDVALIDITY or UIDNEXT. */
bool imap_answer_status(const char *answer, ImapStatus *status);

/* Reads the answer to UID SEARCH, and adds the UIDs in the range. Fails if the answer is cut. */
bool imap_answer_uids(const char *answer, int64_t first, int64_t last, Names *uids, Error *error);

/* Reads the answer to UID FETCH, and adds what follows "BODY[] {LENGTH}" if all of it is there. */
bool imap_answer_mail(const Buffer *answer, Buffer *mail);

/* How far a folder has been read. Its cursor is "UIDVALIDITY SETTLED", and while there is more to
 * do, a line with the other four numbers and a line for each list. Start from {0}. */
typedef struct {
    int64_t settled;  /* up to this UID, no search is needed any more */
    int64_t searched; /* up to this UID, there has been at least one */
    int64_t ageing;   /* up to this UID, the mails were there at the time `aged_from` */
    Time aged_from;
    Time since;     /* older mail is left alone; or 0 */
    Names taken;    /* UIDs above `settled` that need no fetching */
    Names withheld; /* UIDs that the server would not give, and that are to be asked for again */
} ImapPlace;

/* False, with `place` unchanged, where the cursor says nothing of the folder as it is now. If only
 * its second line makes no sense, all above `settled` is left to be searched again. */
bool imap_place_read(ImapPlace *place, const char *cursor, const ImapStatus *status);

void imap_place_write(const ImapPlace *place, const ImapStatus *status, Buffer *out);
void imap_place_release(ImapPlace *place);

#endif
