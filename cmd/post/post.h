/* The interface between the sender and the kinds of route, each of which has a file of its own. */
#ifndef CMD_POST_POST_H
#define CMD_POST_POST_H

#include <curl/curl.h>

#include "cmd/post/notice.h"
#include "store/settings.h"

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
    /* Is given each message. False means that it must be offered again another time. */
    bool (*take)(void *context, const char *text, size_t length);
    void *context;
    const char *old_cursor; /* how far the source has been read; see store/route/cursor.h */
    Buffer cursor;          /* how far it is read now; left empty to keep the old one */
} Fetch;

bool post_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
bool post_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
void post_release(Post *post);

/* Sends a test message. For mail, it also logs in to each mailbox, and reads nothing. */
bool post_test(Post *post, const Route *route, Outcome *outcome);

bool webhook_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
bool slack_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
bool discord_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
bool ntfy_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
bool folder_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
bool mail_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome);

bool imap_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
bool maildir_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
bool ntfy_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
bool folder_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);

bool imap_test(Post *post, const Route *route, Outcome *outcome);
bool maildir_test(Post *post, const Route *route, Outcome *outcome);

#endif
