/* What HTTP, SMTP and IMAP share in their use of libcurl: time limits, verified TLS, a cap on the
 * size of a reply, and errors in plain words. A transfer is transfer_begin, any SET_OPTIONs, and
 * then transfer_perform. */
#ifndef CMD_TRANSPORT_TRANSFER_H
#define CMD_TRANSPORT_TRANSFER_H

#include "cmd/transport/post.h"

typedef struct {
    Buffer data;
    size_t limit;
    bool cut; /* more came than the limit, and the transfer was stopped */

    /* For a reply without end, which has no time limit. It is called as data comes, and about once
     * a second, and takes out of `data` what it has read. If it returns false, the transfer ends.
     */
    bool (*follow)(void *context, Buffer *data);
    void *context;
} Reply;

/* Readies `post->curl` for `url`, which may only use one of `protocols`, as in "http,https". */
void transfer_begin(Post *post, const char *url, const char *protocols, Reply *reply);

/* If libcurl refuses an option, transfer_perform fails without connecting. */
#define SET_OPTION(post, option, value)                                                            \
    ((post)->option_refused |= curl_easy_setopt((post)->curl, option, value) != CURLE_OK)

CURLcode transfer_perform(const Post *post);

/* Describes a failed transfer in `outcome`, and returns false. */
bool transfer_fail(const Post *post, CURLcode code, Outcome *outcome);

bool transfer_is_loopback(const char *url);

enum { REASON_BYTES = 190 };

/* A server's own words as " (WORDS)", cut short and made safe to show. Empty for no words. */
const char *transfer_reason(const char *words);

#endif
