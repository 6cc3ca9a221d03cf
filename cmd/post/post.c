#include "cmd/post/post.h"

#include <assert.h>
#include <sodium.h>

#include "cmd/post/mail/account.h"

static const struct {
    bool (*send)(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
    bool (*fetch)(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
} carriers[] = {
    [ROUTE_JSON] = {webhook_send, NULL},
    [ROUTE_SLACK] = {slack_send, NULL},
    [ROUTE_DISCORD] = {discord_send, NULL},
    [ROUTE_NTFY] = {ntfy_send, ntfy_fetch},
    [ROUTE_FOLDER] = {folder_send, folder_fetch},
    [ROUTE_MAIL] = {mail_send, NULL},
    [ROUTE_IMAP] = {NULL, imap_fetch},
    [ROUTE_MAILDIR] = {NULL, maildir_fetch},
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

bool post_test_mailboxes(Post *post, Outcome *outcome) {
    const char *url = settings_text(post->settings, SETTING_MAIL_IMAP);
    const char *path = settings_text(post->settings, SETTING_MAIL_MAILDIR);
    return (!url || imap_test(post, url, outcome)) &&
           (!path || maildir_test(path, &outcome->error));
}

void post_release(Post *post) {
    curl_easy_cleanup(post->curl);
    post->curl = NULL;
    if (post->password.data)
        sodium_memzero(post->password.data, post->password.capacity);
    buffer_release(&post->password);
}
