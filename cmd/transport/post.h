/* Sending to a route and fetching from one, whatever its kind. The post_ functions are for callers.
 * Each kind of route has a file of its own, and a row in the table in post.c. */
#ifndef CMD_TRANSPORT_POST_H
#define CMD_TRANSPORT_POST_H

#include <curl/curl.h>

#include "cmd/transport/topics.h"
#include "cmd/view/message.h"

/* One process's connections and credentials. Set the first three members; end with post_release. */
typedef struct {
    Store *store;
    const Settings *settings;
    int64_t deadline; /* by time_milliseconds; nothing new is begun after it. 0 for none */

    CURL *curl;          /* made on first need, and kept for its open connections */
    bool option_refused; /* libcurl has refused an option of the current transfer */
    Buffer password;     /* of the mail account; fetched on first need */
    Buffer trusted;      /* TLS certificates; read on first need */
    Id sound_relay;      /* a hash of the last relay under a path that was found to be one */
} Post;

void post_release(Post *post);
#define RELEASE_Post post_release

/* Which of a relay's limits has been reached. */
typedef enum { LIMIT_NONE, LIMIT_REQUESTS, LIMIT_POSTS } Limit;

/* How an attempt went. Start from {0}. */
typedef struct {
    Error error;    /* why it failed, with no secret in it */
    bool host_down; /* other routes to this host would fail alike, and as slowly */
    bool gone;      /* the address will never work again */
    bool login_refused;
    bool bad_topic; /* a relay refuses one of the topics that it was asked about */
    bool postponed; /* nothing was tried, so the route may well be sound */
    Limit limit;
    Time wait; /* how long the server is to be left alone */

    /* On success */
    Id mark;          /* of the message, where the route can be read back; see held.h */
    Time kept;        /* how long a relay keeps it; or 0 */
    bool was_dropped; /* the relay took it, and keeps nothing; `error` says so */
} Outcome;

/* Says why the attempt failed, and for how long the server is left alone. */
const char *outcome_text(const Outcome *outcome);

/* A message that a fetch has found. */
typedef struct {
    const char *text;
    size_t length;
    Time arrived;      /* when it reached the source, where that says so; or 0 */
    const char *topic; /* on a relay */
    const Held *held;  /* where it may be somebody's state; or NULL */
} Found;

/* One reading of a source. Set what comes before the gap, and release `cursor` afterwards. */
typedef struct {
    /* Is given each new message. If it returns false, a later fetch offers the message again. */
    bool (*take)(void *context, const Found *found);
    /* Says until when a folder's file is needed, and is asked again only then. NULL keeps all. */
    Time (*needed_until)(void *context, const char *name);
    void *context;
    Topics topics;          /* on a relay: all that are read, of which the route is the first */
    bool thorough;          /* nothing may be missed, so use even the slow searches */
    const char *old_cursor; /* how far the source has been read */
    Names *marks;           /* gains those of all its messages, new or not */

    Buffer cursor;    /* how far it is read now; left empty to keep the old one */
    bool left_some;   /* some messages remain for a later fetch */
    bool has_removed; /* a file that is no longer needed */
    Time oldest;      /* on a relay: when its oldest message was posted; or 0 */
} Fetch;

/* Sorts `lines`, and adds each to the new cursor once. The cursor is replaced even by none. */
static inline void fetch_add_to_cursor(Fetch *fetch, Names *lines) {
    const char *previous = "";
    names_sort(lines);
    buffer_add(&fetch->cursor, "");
    FOR_EACH_NAME (line, lines) {
        if (!same_text(line, previous))
            buffer_printf(&fetch->cursor, "%s\n", line);
        previous = line;
    }
}

/* One wait for messages on a relay, which lasts as long as the relay keeps the connection. */
typedef struct {
    Topics topics;
    /* Is called about once a second, and at once for a message that no fetch has dealt with. If it
     * returns false, the wait ends. */
    bool (*tell)(void *context, bool has_news);
    void *context;
} Listening;

/* How a text is posted on a relay. One that lasts is kept for RELAY_MEMORY, where the relay allows
 * that. Only one that rings makes a phone sound. */
typedef enum { SHOWS_NOW, LASTS, SHOWS_NOW_AND_LASTS, RINGS } Priority;

typedef struct {
    const Buffer *text;
    Priority priority;
    const char *subject; /* one that lasts replaces this device's last on the same subject */
    const char *click;   /* the address that a phone opens from a posting that rings; or NULL */
} Posting;

/* Each of these returns false with the reason in `outcome`. Call none inside a transaction. */
typedef bool SendFunction(Post *post, const Route *route, const Message *message, Outcome *outcome);
typedef bool FetchFunction(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
typedef bool ListFunction(Post *post, const Route *route, Names *targets, Outcome *outcome);
typedef bool TestFunction(Post *post, const Route *route, Outcome *outcome);
typedef bool ListenFunction(Post *post, const Listening *listening, Outcome *outcome);
typedef bool PublishFunction(Post *post, const Route *route, const Posting *posting,
                             Outcome *outcome);

/* These four leave a server alone for as long as it has asked. The last two are for relays only. */
SendFunction post_send;
FetchFunction post_fetch;
ListenFunction post_listen;
PublishFunction post_publish;

/* Sends a test message, even to a server that has asked to be left alone. For an address, it also
 * logs in to each of the user's mailboxes. */
TestFunction post_test;

/* Whether a relay shows the topic to somebody who has no login, as a link's page needs. Fails only
 * where it refuses. */
TestFunction ntfy_test_without_login;

/* Adds the targets of all a mailbox's other folders, since a filter or a tidy user may have put a
 * reply in any. Other kinds of route have none. */
ListFunction post_list_folders;

/* False, with the reason in `outcome`, once the deadline has passed. */
static inline bool post_has_time(const Post *post, Outcome *outcome) {
    outcome->postponed = post->deadline && time_milliseconds() > post->deadline;
    return !outcome->postponed ||
           FAIL(&outcome->error, ERR_IO, "the server is slow, and the rest was left for later");
}

/* The body that a plain webhook gets. `code` may be empty. The caller deletes the result. */
cJSON *webhook_payload(const Message *message, const Buffer *code);

/* What the file of each kind provides for post.c. */
SendFunction webhook_send, chat_send, discord_send, teams_send, ntfy_send, folder_send, git_send,
    mail_send;
FetchFunction ntfy_fetch, folder_fetch, git_fetch, imap_fetch, maildir_fetch;
ListFunction imap_list, maildir_list;
TestFunction imap_test, maildir_test;
ListenFunction ntfy_listen;
PublishFunction ntfy_publish;

#endif
