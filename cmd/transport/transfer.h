/* What all our uses of libcurl share: time limits, verified TLS, capped replies, plain errors. */
#ifndef CMD_TRANSPORT_TRANSFER_H
#define CMD_TRANSPORT_TRANSFER_H

#include "cmd/transport/post.h"

typedef struct {
    Buffer data;
    size_t limit;
    bool cut; /* more came than the limit, and the transfer was stopped */

    /* For an answer without end, which has no time limit: is called as data comes, and about once a
     * second, to take out of it what it wants. False ends the transfer. */
    bool (*follow)(void *context, Buffer *data);
    void *context;
} Reply;

#define SET_OPTION(post, option, value) (curl_easy_setopt((post)->curl, option, value) == CURLE_OK)

/* Readies `post->curl` for `url`, which may only use one of `protocols`, as in "http,https". */
bool transfer_begin(Post *post, const char *url, const char *protocols, Reply *reply,
                    Outcome *outcome);

/* Makes libcurl forget the transfer's buffers, which it would write to when it says goodbye. */
void transfer_end(Post *post);

bool transfer_is_loopback(const char *url);

/* Describes a failed transfer in `outcome`, and returns false. */
bool transfer_fail(const Post *post, CURLcode code, Outcome *outcome);

enum { REASON_BYTES = 190 };

/* A server's own words, made safe to show, after a space and in brackets; or nothing. */
const char *transfer_reason(const char *words);

/* Adds to a libcurl list. On failure the list stays as it was. */
bool transfer_list_add(struct curl_slist **list, const char *item);

#endif
