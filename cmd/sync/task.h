/* One mail and the match that it is about, within one transaction. For the files that take mail. */
#ifndef CMD_SYNC_TASK_H
#define CMD_SYNC_TASK_H

#include "cmd/sync/inbox.h"
#include "cmd/transport/mail/parse.h"
#include "core/guest/token.h"
#include "store/match/txn.h"

struct HeldReply {
    Mail mail;
    Token token;
    Time arrived;       /* as in Inbox */
    bool is_correction; /* as in GuestMail */
};

typedef struct {
    Inbox *inbox;
    Mail *mail;
    Error *error;
    Txn txn;
    StoredMatch match;
    bool seen;  /* a mailbox that is read anew offers old mail again */
    Side guest; /* who has written a reply */
} MailTask;

/* Saves the match, and notes the mail as handled. */
bool mail_task_save(MailTask *task);

/* `held` is among the inbox's replies. One that is refused has been saved even so, with its remark
 * and its answer. */
bool guest_reply_take(MailTask *task, HeldReply *held);

/* The id, or its start, of the match whose mail has come back. */
bool bounce_find_match(const Mail *mail, Id *id);

/* Whether the mail was written by someone to whom the match is mailed, and so is no bounce. */
bool bounce_is_from_player(const MailTask *task);
bool bounce_take(MailTask *task);

#endif
