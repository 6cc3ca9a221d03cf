/* One HTTP request. Only a 2xx answer is success, and a POST follows no redirect, since it turns
 * into a GET that loses the turn and may still answer 200. */
#ifndef CMD_TRANSPORT_HTTP_H
#define CMD_TRANSPORT_HTTP_H

#include "cmd/transport/transfer.h"

typedef struct {
    const char *field, *filename, *type; /* `filename` may be NULL */
    const Buffer *data;
} FormPart;

/* With parts, it posts a form; else with a body, it posts that; else it is a GET. */
typedef struct {
    const char *url;
    struct curl_slist *headers;
    Buffer body;
    FormPart parts[3];
    size_t part_count;
    const char *reason_key; /* where an error's JSON has its cause, as in WebhookStyle; or NULL */

    bool follows_redirects; /* for a GET of what is public */

    Reply reply; /* a limit of 0 means that a short answer is expected */
    long status;
    bool is_truncated; /* a relay says that it has left messages out */
} HttpRequest;

/* Adds one line, as in "Name: value". No player's text may stand in it unencoded. */
void request_add_header(HttpRequest *request, const char *line);

/* Adds "name=value" to the URL's query, dropping any fragment. */
void request_add_query(HttpRequest *request, const char *pair);

bool http_perform(Post *post, HttpRequest *request, Outcome *outcome);

void request_release(HttpRequest *request);
#define RELEASE_HttpRequest request_release

#endif
