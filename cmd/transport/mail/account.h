#ifndef CMD_TRANSPORT_MAIL_ACCOUNT_H
#define CMD_TRANSPORT_MAIL_ACCOUNT_H

#include "cmd/transport/transfer.h"

/* What a mail server says during one request. libcurl keeps none of it. */

/* Set the first two; end with dialogue_release. */
typedef struct {
    Reply reply;
    bool keeps_transcript;

    Buffer transcript; /* all its lines */
    Buffer refusal;    /* its last answer that was no success, in one line */
    bool continues;    /* that has more lines to come */
} Dialogue;

void dialogue_release(Dialogue *dialogue);

/* For CURLOPT_HEADERFUNCTION, with a Dialogue as its context. */
size_t dialogue_note_line(char *bytes, size_t size, size_t count, void *context);

/* Whether the refusal is only for now. */
bool dialogue_says_later(const Dialogue *dialogue);

/* The user's mail account: logging in to it, and the ways in which mail leaves and arrives. */

enum { MAX_MAIL_BYTES = 32 * MEGABYTE };

/* As transfer_begin, for an SMTP or IMAP server. No password is sent without verified TLS. */
bool account_begin(Post *post, const char *url, Dialogue *dialogue, Outcome *outcome);

/* The server's refusal, after a space and in brackets; or nothing. */
const char *account_reason(const Post *post, const Dialogue *dialogue);

/* Names the step that failed and the setting to change, and returns false. `server` is the setting
 * that names the server. */
bool account_fail(const Post *post, SettingKey server, CURLcode code, const Dialogue *dialogue,
                  Outcome *outcome);

/* These take a whole message: with CR LF line ends for SMTP, and LF for the command. */
bool smtp_submit(Post *post, const char *from, const char *to, const Buffer *message,
                 Outcome *outcome);
bool sendmail_submit(Post *post, const char *to, const Buffer *message, Outcome *outcome);

#define TRY_OPTION(post, option, value) (curl_easy_setopt((post)->curl, option, value) == CURLE_OK)

static inline void transfer_end(Post *post) {
    if (post->curl)
        curl_easy_reset(post->curl);
}

static inline bool transfer_list_add(struct curl_slist **list, const char *item) {
    *list = memory_check(curl_slist_append(*list, item));
    return true;
}

#endif
