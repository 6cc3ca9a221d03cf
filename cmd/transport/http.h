/* One HTTP request. Only a 2xx answer is success, and redirects are never followed: a redirected
 * POST turns into a GET that loses the turn and may still answer 200. */
#ifndef CMD_TRANSPORT_HTTP_H
#define CMD_TRANSPORT_HTTP_H

#include "cmd/transport/transfer.h"

typedef struct {
    const char *field, *filename, *type; /* `filename` may be NULL */
    const Buffer *data;
} FormPart;

/* With neither a body nor parts, it is a GET. Start from {0}, and end with request_release. */
typedef struct {
    Buffer url;
    Buffer headers; /* lines; no player's text may stand in them unencoded */
    Buffer body;
    FormPart parts[3];
    size_t part_count;

    const char *reason; /* as in WebhookStyle; or NULL */
    Reply reply;        /* a limit of 0 means a short answer */
    long status;
} HttpRequest;

bool http_perform(Post *post, HttpRequest *request, Outcome *outcome);
void request_release(HttpRequest *request);
#define RELEASE_HttpRequest request_release

/* Starts a request that posts `body`, which it deletes, to `url`. */
void request_json(HttpRequest *request, const char *url, cJSON *body);

/* Adds "name=value" to the URL's query, dropping any fragment. */
void request_add_query(HttpRequest *request, const char *pair);

#endif
