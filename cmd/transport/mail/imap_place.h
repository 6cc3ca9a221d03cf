/* How far an IMAP folder has been read, and the cursor that holds it. The cursor's first line is
 * "UIDVALIDITY SETTLED", which is all that an idle one has. */
#ifndef CMD_TRANSPORT_MAIL_IMAP_PLACE_H
#define CMD_TRANSPORT_MAIL_IMAP_PLACE_H

#include "cmd/transport/mail/imap_answer.h"
#include "core/base/names.h"
#include "core/base/timestamp.h"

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
