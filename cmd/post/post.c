#include "cmd/post/post.h"

#include <assert.h>
#include <sodium.h>

static const struct {
    SendFunction *send;
    FetchFunction *fetch;
    TestFunction *test; /* of a mailbox */
} carriers[ROUTE_KIND_COUNT] = {
    [ROUTE_JSON] = {webhook_send, NULL},
    [ROUTE_SLACK] = {slack_send, NULL},
    [ROUTE_DISCORD] = {discord_send, NULL},
    [ROUTE_NTFY] = {ntfy_send, ntfy_fetch},
    [ROUTE_FOLDER] = {folder_send, folder_fetch},
    [ROUTE_MAIL] = {mail_send, NULL},
    [ROUTE_IMAP] = {NULL, imap_fetch, imap_test},
    [ROUTE_MAILDIR] = {NULL, maildir_fetch, maildir_test},
};

bool post_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    return !carriers[route->kind].fetch || carriers[route->kind].fetch(post, route, fetch, outcome);
}

bool post_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome) {
    assert(!post->store->locked);
    if (!carriers[route->kind].send)
        return FAIL(&outcome->error, ERR_BAD_ROUTE, "turns only come in by a mailbox");
    return carriers[route->kind].send(post, route, notice, outcome);
}

bool post_test(Post *post, const Route *route, Outcome *outcome) {
    Notice notice;
    Routes mailboxes = {.count = 0};
    notice_of_route_test(&notice, time_now());
    if (route_type(route)->target == TARGET_ADDRESS)
        routes_of_mailboxes(&mailboxes, post->settings);
    bool ok = post_send(post, route, &notice, outcome);
    for (size_t i = 0; ok && i < mailboxes.count; i++)
        ok = carriers[mailboxes.items[i].kind].test(post, &mailboxes.items[i], outcome);
    return ok;
}

void post_release(Post *post) {
    curl_easy_cleanup(post->curl);
    post->curl = NULL;
    if (post->password.data)
        sodium_memzero(post->password.data, post->password.capacity);
    buffer_release(&post->password);
}
