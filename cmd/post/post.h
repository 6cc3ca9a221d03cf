/* The interface between the sender and the kinds of route, each of which has a file of its own. */
#ifndef CMD_POST_POST_H
#define CMD_POST_POST_H

#include <curl/curl.h>

#include "cmd/post/notice.h"

/* One process's means of reaching the outside. Start with the first two members; end with
 * post_release. */
typedef struct {
    Store *store;
    const Settings *settings;
    CURL *curl;      /* made on first need, and kept for its open connections */
    Buffer password; /* fetched on first need */
} Post;

/* How an attempt went. Start from {0}. */
typedef struct {
    Error error;    /* why it failed, with no secret in it */
    bool host_down; /* other routes to this host would fail alike, and as slowly */
    bool gone;      /* the address will never work again */
    Time wait;      /* how long the server asks to be left alone */
    Time kept;      /* on success: how long a relay keeps the message, or 0 */
} Outcome;

/* One reading of a source of turns. */
typedef struct {
    /* Is given each message, with the time at which it reached the source, or 0. False means that
     * it must be offered again another time. */
    bool (*take)(void *context, const char *text, size_t length, Time arrived);
    void *context;
    const char *old_cursor; /* how far the source has been read; see store/route/cursor.h */
    Buffer cursor;          /* how far it is read now; left empty to keep the old one */
} Fetch;

typedef bool SendFunction(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
typedef bool FetchFunction(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
typedef bool TestFunction(Post *post, const Route *route, Outcome *outcome);

/* For any route. A test sends a message; for mail, it also logs in to each mailbox. */
SendFunction post_send;
FetchFunction post_fetch;
TestFunction post_test;
void post_release(Post *post);

/* For each kind, by way of the table in post.c. */
SendFunction webhook_send, slack_send, discord_send, ntfy_send, folder_send, mail_send;
FetchFunction ntfy_fetch, folder_fetch, imap_fetch, maildir_fetch;
TestFunction imap_test, maildir_test;

#endif
