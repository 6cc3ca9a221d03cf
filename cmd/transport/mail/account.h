/* The user's mail account: what SMTP and IMAP share in logging in and in explaining a refusal. */
#ifndef CMD_TRANSPORT_MAIL_ACCOUNT_H
#define CMD_TRANSPORT_MAIL_ACCOUNT_H

#include "cmd/transport/transfer.h"

enum { MAX_MAIL_BYTES = 32 * MEGABYTE };

/* One request to a mail server, with what the server says, since libcurl keeps none of that. Set
 * the members before the gap. */
typedef struct {
    Post *post;
    Outcome *outcome;
    SettingKey server; /* the setting that names it */
    Reply reply;
    bool keeps_transcript;

    CURLcode code;
    Buffer transcript; /* all the server's lines */
    Buffer refusal;    /* its last answer that was no success, in one line */
    bool continues;    /* that answer has more lines to come */
} Dialogue;

void dialogue_release(Dialogue *dialogue);
#define RELEASE_Dialogue dialogue_release

/* As transfer_begin, for an SMTP or IMAP server. It fails where there is no login to be had. No
 * password is ever sent without verified TLS. */
bool dialogue_begin(Dialogue *dialogue, const char *url);

/* As transfer_perform. After a failure, the outcome names the step that failed and the setting to
 * change. */
bool dialogue_perform(Dialogue *dialogue);

/* The server's refusal as " (WORDS)"; empty if there is none, or if it quotes the password. */
const char *dialogue_reason(const Dialogue *dialogue);

#endif
