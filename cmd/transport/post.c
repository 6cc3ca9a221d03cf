#include "cmd/transport/post.h"

#include <assert.h>
#include <sodium.h>

#include "cmd/view/words.h"
#include "store/delivery/backoff.h"

/* A chat that has no row is sent to by chat_send. */
static const struct {
    SendFunction *send;
    FetchFunction *fetch;
    TestFunction *test; /* of a mailbox */
    ListFunction *list_spares;
} carriers[ROUTE_KIND_COUNT] = {
    [ROUTE_JSON] = {webhook_send, NULL},
    [ROUTE_DISCORD] = {discord_send, NULL},
    [ROUTE_TEAMS] = {teams_send, NULL},
    [ROUTE_NTFY] = {ntfy_send, ntfy_fetch},
    [ROUTE_FOLDER] = {folder_send, folder_fetch},
    [ROUTE_MAIL] = {mail_send, NULL},
    [ROUTE_IMAP] = {NULL, imap_fetch, imap_test, imap_list},
    [ROUTE_MAILDIR] = {NULL, maildir_fetch, maildir_test, maildir_list},
};

bool post_has_time(const Post *post, Outcome *outcome) {
    outcome->postponed = post->deadline && time_milliseconds() > post->deadline;
    return !outcome->postponed ||
           FAIL(&outcome->error, ERR_IO, "the server is slow, and the rest was left for later");
}

/* A relay counts all that comes from one machine, and a chat service what goes to one channel. */
static const char *limit_key(const Route *route, Limit limit) {
    if (route_type(route)->target != TARGET_TOPIC)
        return formatted("%s", route_spec(route).text);
    return formatted("%s %s", route_host(route).text, limit == LIMIT_POSTS ? "posts" : "requests");
}

static bool is_welcome(const Post *post, const Route *route, Limit limit, Outcome *outcome) {
    outcome->wait = backoff_left(post->store, limit_key(route, limit));
    outcome->postponed = outcome->wait > 0;
    return !outcome->postponed ||
           FAIL(&outcome->error, ERR_IO, "the server has asked for fewer %s",
                limit == LIMIT_POSTS && route_type(route)->target == TARGET_TOPIC ? "messages"
                                                                                  : "requests");
}

/* Returns `ok`. */
static bool note_limit(Post *post, const Route *route, bool ok, Outcome *outcome) {
    const char *key = limit_key(route, outcome->limit);
    if (ok)
        backoff_end(post->store, key);
    else if (outcome->wait || outcome->limit)
        outcome->wait = backoff_begin(post->store, key, outcome->wait);
    return ok;
}

bool post_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    FetchFunction *read = carriers[route->kind].fetch;
    if (route_type(route)->target != TARGET_TOPIC)
        return !read || read(post, route, fetch, outcome);
    return is_welcome(post, route, LIMIT_REQUESTS, outcome) &&
           note_limit(post, route, read(post, route, fetch, outcome), outcome);
}

bool post_list_spares(Post *post, const Route *route, Names *targets, Outcome *outcome) {
    ListFunction *list = carriers[route->kind].list_spares;
    return !list || list(post, route, targets, outcome);
}

bool post_listen(Post *post, const Listening *listening, Outcome *outcome) {
    Route route;
    if (!route_from_spec(&route, listening->topics.specs[0], &outcome->error) ||
        !is_welcome(post, &route, LIMIT_REQUESTS, outcome))
        return false;
    return ntfy_listen(post, listening, outcome) || note_limit(post, &route, false, outcome);
}

static bool note_post(Post *post, const Route *route, bool sent, Outcome *outcome) {
    if (sent)
        backoff_end(post->store, limit_key(route, LIMIT_POSTS));
    return note_limit(post, route, sent, outcome);
}

static bool may_post(const Post *post, const Route *route, Outcome *outcome) {
    return is_welcome(post, route, LIMIT_REQUESTS, outcome) &&
           is_welcome(post, route, LIMIT_POSTS, outcome);
}

static bool send_now(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    SendFunction *send = carriers[route->kind].send;
    assert(!post->store->locked);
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

const char *outcome_text(const Outcome *outcome) {
    if (outcome->wait == 0)
        return formatted("%s", outcome->error.message);
    return formatted("%s; it is left alone for %s", outcome->error.message,
                     outcome->wait < 2 * MINUTE ? formatted("%lld s", (long long)outcome->wait)
                                                : words_span(outcome->wait));
}

bool post_test(Post *post, const Route *route, Outcome *outcome) {
    Message message;
    Routes mailboxes = {.count = 0};
    message_of_route_test(&message, time_now());
    if (route_type(route)->target == TARGET_ADDRESS)
        routes_of_mailboxes(&mailboxes, post->settings);
    bool ok = send_now(post, route, &message, outcome);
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
    buffer_release(&post->trusted);
}
