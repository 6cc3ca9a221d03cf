#include "cmd/transport/post.h"

#include <assert.h>
#include <sodium.h>

#include "store/delivery/backoff.h"

/* What carries each kind of route. A chat needs no row if chat_send can serve it. */
static const struct {
    SendFunction *send;
    FetchFunction *fetch;
    TestFunction *test_mailbox;
    ListFunction *list_folders;
} carriers[ROUTE_KIND_COUNT] = {
    [ROUTE_JSON] = {webhook_send},
    [ROUTE_DISCORD] = {discord_send},
    [ROUTE_TEAMS] = {teams_send},
    [ROUTE_NTFY] = {ntfy_send, ntfy_fetch},
    [ROUTE_FOLDER] = {folder_send, folder_fetch},
    [ROUTE_GIT] = {git_send, git_fetch},
    [ROUTE_MAIL] = {mail_send},
    [ROUTE_IMAP] = {.fetch = imap_fetch, .test_mailbox = imap_test, .list_folders = imap_list},
    [ROUTE_MAILDIR] = {.fetch = maildir_fetch,
                       .test_mailbox = maildir_test,
                       .list_folders = maildir_list},
};

void post_release(Post *post) {
    curl_easy_cleanup(post->curl);
    post->curl = NULL;
    if (post->password.data)
        sodium_memzero(post->password.data, post->password.capacity);
    buffer_release(&post->password);
    buffer_release(&post->trusted);
}

const char *outcome_text(const Outcome *outcome) {
    Time wait = outcome->wait;
    if (wait == 0)
        return formatted("%s", outcome->error.message);
    return formatted("%s; it is left alone for %s", outcome->error.message,
                     wait < 2 * MINUTE ? formatted("%d s", (int)wait) : words_span(wait));
}

/* Backing off */

static bool is_relay(const Route *route) {
    return route_type(route)->target == TARGET_TOPIC;
}

/* Names what a server's limit applies to. A relay counts all that comes from one machine, and a
 * chat service counts what goes to one channel. */
static const char *limit_key(const Route *route, Limit limit) {
    if (!is_relay(route))
        return formatted("%s", route_spec(route).text);
    return formatted("%s %s", route_host(route).text, limit == LIMIT_POSTS ? "posts" : "requests");
}

/* Fails while the server is to be left alone because of this limit. */
static bool check_limit(const Post *post, const Route *route, Limit limit, Outcome *outcome) {
    outcome->wait = backoff_left(post->store, limit_key(route, limit));
    outcome->postponed = outcome->wait > 0;
    return !outcome->postponed || FAIL(&outcome->error, ERR_IO, "the server has asked for fewer %s",
                                       limit == LIMIT_POSTS ? "messages" : "requests");
}

/* Only a relay has a second limit, on the messages that it takes in a day. */
static bool may_post(const Post *post, const Route *route, Outcome *outcome) {
    return check_limit(post, route, LIMIT_REQUESTS, outcome) &&
           (!is_relay(route) || check_limit(post, route, LIMIT_POSTS, outcome));
}

/* Ends the back-off after a success, or begins one if the server has asked for it. Returns `ok`. */
static bool note_request(Post *post, const Route *route, bool ok, Outcome *outcome) {
    const char *key = limit_key(route, outcome->limit);
    if (ok)
        backoff_end(post->store, key);
    else if (outcome->wait || outcome->limit)
        outcome->wait = backoff_begin(post->store, key, outcome->wait);
    return ok;
}

static bool note_post(Post *post, const Route *route, bool sent, Outcome *outcome) {
    if (sent)
        backoff_end(post->store, limit_key(route, LIMIT_POSTS));
    return note_request(post, route, sent, outcome);
}

/* Sending */

static bool send_now(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    assert(!post->store->locked);
    SendFunction *send = carriers[route->kind].send;
    if (!send && route_type(route)->is_chat)
        send = chat_send;
    if (!send)
        return FAIL(&outcome->error, ERR_BAD_ROUTE, "turns only come in by a mailbox");
    return note_post(post, route, send(post, route, message, outcome), outcome);
}

bool post_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    return may_post(post, route, outcome) && send_now(post, route, message, outcome);
}

bool post_publish(Post *post, const Route *route, const Posting *posting, Outcome *outcome) {
    assert(!post->store->locked);
    return may_post(post, route, outcome) &&
           note_post(post, route, ntfy_publish(post, route, posting, outcome), outcome);
}

bool post_test(Post *post, const Route *route, Outcome *outcome) {
    Message message;
    message_of_route_test(&message, time_now());
    if (!send_now(post, route, &message, outcome))
        return false;
    Routes mailboxes = {0};
    if (route_type(route)->target == TARGET_ADDRESS)
        routes_of_mailboxes(&mailboxes, post->settings);
    FOR_EACH (mailbox, &mailboxes)
        if (!carriers[mailbox->kind].test_mailbox(post, mailbox, outcome))
            return false;
    return true;
}

/* Fetching */

bool post_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    FetchFunction *read = carriers[route->kind].fetch;
    if (!is_relay(route))
        return !read || read(post, route, fetch, outcome);
    return check_limit(post, route, LIMIT_REQUESTS, outcome) &&
           note_request(post, route, read(post, route, fetch, outcome), outcome);
}

bool post_list_folders(Post *post, const Route *route, Names *targets, Outcome *outcome) {
    ListFunction *list = carriers[route->kind].list_folders;
    return !list || list(post, route, targets, outcome);
}

bool post_listen(Post *post, const Listening *listening, Outcome *outcome) {
    Route route;
    if (!route_from_spec(&route, listening->topics.specs[0], &outcome->error) ||
        !check_limit(post, &route, LIMIT_REQUESTS, outcome))
        return false;
    /* A wait that ends well may have begun hours ago, so it does not end a back-off. */
    if (ntfy_listen(post, listening, outcome))
        return true;
    return note_request(post, &route, false, outcome);
}
