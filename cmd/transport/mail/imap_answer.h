/* Reading what an IMAP server has answered. folder_name.h reads the answer to LIST. */
#ifndef CMD_TRANSPORT_MAIL_IMAP_ANSWER_H
#define CMD_TRANSPORT_MAIL_IMAP_ANSWER_H

#include "core/base/buffer.h"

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

#endif
