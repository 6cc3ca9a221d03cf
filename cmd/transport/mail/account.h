/* The user's mail account: what SMTP and IMAP share in logging in and in explaining a refusal. */
#ifndef CMD_TRANSPORT_MAIL_ACCOUNT_H
#define CMD_TRANSPORT_MAIL_ACCOUNT_H

#include "cmd/transport/transfer.h"

enum { MAX_MAIL_BYTES = 32 * MEGABYTE };

/* What a mail server says during one request, since libcurl keeps none of it. Set the first two
 * members. */
typedef struct {
    Reply reply;
    bool keeps_transcript;

    Buffer transcript; /* all the server's lines */
    Buffer refusal;    /* its last answer that was no success, in one line */
    bool continues;    /* that answer has more lines to come */
} Dialogue;

void dialogue_release(Dialogue *dialogue);
#define RELEASE_Dialogue dialogue_release

/* As transfer_begin, for an SMTP or IMAP server. It fails where there is no login to be had. No
 * password is ever sent without verified TLS. */
bool account_begin(Post *post, const char *url, Dialogue *dialogue, Outcome *outcome);

/* As transfer_perform. The dialogue may be released afterwards. */
CURLcode account_perform(Post *post);

/* The server's refusal as " (WORDS)"; empty if there is none, or if it quotes the password. */
const char *account_reason(const Post *post, const Dialogue *dialogue);

/* Names the step that failed and the setting to change, and returns false. `server` is the setting
 * that names the server. */
bool account_fail(const Post *post, SettingKey server, CURLcode code, const Dialogue *dialogue,
                  Outcome *outcome);

/* Whether a folder's name says that it is the inbox, or holds junk or an archive. */
bool folder_name_is_spare(const char *name);

#endif
