/* The interface between the sender and the kinds of route, each of which has a file of its own. */
#ifndef CMD_TRANSPORT_POST_H
#define CMD_TRANSPORT_POST_H

#include <curl/curl.h>

#include "cmd/transport/topics.h"
#include "cmd/view/message.h"

/* One process's means of reaching the outside. Start with the first three members; end with
 * post_release. */
typedef struct {
    Store *store;
    const Settings *settings;
    int64_t deadline; /* by time_milliseconds, for beginning anything more; or 0 */
    CURL *curl;       /* made on first need, and kept for its open connections */
    Buffer password;  /* fetched on first need */
    Buffer trusted;   /* certificates; read on first need */
} Post;

/* Which of a relay's limits has been reached. */
typedef enum { LIMIT_NONE, LIMIT_REQUESTS, LIMIT_POSTS } Limit;

/* How an attempt went. Start from {0}. */
typedef struct {
    Error error;    /* why it failed, with no secret in it */
    bool host_down; /* other routes to this host would fail alike, and as slowly */
    bool gone;      /* the address will never work again */
    bool login_refused;
    bool bad_topic; /* a relay refuses one of the topics that it was asked about */
    bool postponed; /* nothing was tried, so it says nothing of the route */
    Limit limit;
    Time wait; /* how long the server is to be left alone */
    Time kept; /* on success: how long a relay keeps the message or its lasting copy, or 0 */
} Outcome;

/* Why it failed, and for how long the server is left alone. */
const char *outcome_text(const Outcome *outcome);

/* One reading of a source of turns. */
typedef struct {
    /* Is given each message, with the time at which it reached the source, or 0. False means that
     * it must be offered again another time. */
    bool (*take)(void *context, const char *text, size_t length, Time arrived);
    bool (*take_taps)(void *context, const char *text, Time arrived); /* from a link's topic */
    void *context;
    Topics topics;          /* on a relay: all that are read, of which the route is the first */
    bool thorough;          /* a claim depends on it, so no cost is spared */
    const char *old_cursor; /* how far the source has been read; see store/cursor.h */
    Buffer cursor;          /* how far it is read now; left empty to keep the old one */
    bool left_some;         /* for another time */
} Fetch;

/* One wait for messages on a relay, which lasts as long as the relay lets it. */
typedef struct {
    Topics topics;
    /* Is called about once a second, and at once for a message that no fetch has dealt with. False
     * ends the wait. */
    bool (*tell)(void *context, bool has_news);
    void *context;
} Listening;

/* A link's message on a relay. One that lasts is kept for RELAY_MEMORY where the relay allows it.
 */
typedef enum { SHOWS_NOW, LASTS, SHOWS_NOW_AND_LASTS, RINGS } Priority;

typedef struct {
    const Buffer *text;
    Priority priority;
    const char *click; /* the address that one which rings leads to; or NULL */
} Posting;

typedef bool PublishFunction(Post *post, const Route *route, const Posting *posting,
                             Outcome *outcome);
typedef bool ListenFunction(Post *post, const Listening *listening, Outcome *outcome);
typedef bool SendFunction(Post *post, const Route *route, const Message *message, Outcome *outcome);
typedef bool FetchFunction(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
typedef bool ListFunction(Post *post, const Route *route, Names *targets, Outcome *outcome);
typedef bool TestFunction(Post *post, const Route *route, Outcome *outcome);

/* For any route. They leave a server alone for as long as it has asked, except for a test. That
 * sends a message; for mail, it also logs in to each mailbox. */
SendFunction post_send;
FetchFunction post_fetch;
ListenFunction post_listen;
TestFunction post_test;
PublishFunction post_publish;
void post_release(Post *post);
#define RELEASE_Post post_release

/* Adds the targets of a mailbox's junk and archive folders, and of an inbox that it is not. */
ListFunction post_list_spares;

/* False, with the reason in `outcome`, once the deadline has passed. */
bool post_has_time(const Post *post, Outcome *outcome);

/* The body that a plain webhook gets. The caller owns it. */
cJSON *webhook_payload(const Message *message, const Buffer *code);

/* For each kind, by way of the table in post.c. */
SendFunction webhook_send, chat_send, discord_send, teams_send, ntfy_send, folder_send, mail_send;
FetchFunction ntfy_fetch, folder_fetch, imap_fetch, maildir_fetch;
ListenFunction ntfy_listen;
PublishFunction ntfy_publish;
ListFunction imap_list, maildir_list;
TestFunction imap_test, maildir_test;

#endif
