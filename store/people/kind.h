/* The table of the kinds of route, with what each chat service expects of a message. How each kind
 * is sent and fetched needs libcurl, and so is a table of its own, in cmd/transport/post.c. */
#ifndef STORE_PEOPLE_KIND_H
#define STORE_PEOPLE_KIND_H

#include "store/settings.h"

/* How long a turn is left on a relay. */
#define RELAY_MEMORY (3 * DAY)

/* For how long after a match its routes are looked after. */
#define ROUTE_PATIENCE (14 * DAY)

/* For how long a link goes on showing a result, a final table or its revocation. */
#define LINK_PATIENCE (30 * DAY)

typedef enum {
    ROUTE_JSON,
    ROUTE_SLACK,
    ROUTE_DISCORD,
    ROUTE_TEAMS,
    ROUTE_TELEGRAM,
    ROUTE_GCHAT,
    ROUTE_ZULIP,
    ROUTE_ROCKETCHAT,
    ROUTE_MATTERMOST,
    ROUTE_MATRIX,
    ROUTE_GOTIFY,
    ROUTE_NTFY,
    ROUTE_FOLDER,
    ROUTE_GIT,
    ROUTE_MAIL,
    ROUTE_IMAP,
    ROUTE_MAILDIR,
    ROUTE_KIND_COUNT
} RouteKind;

typedef enum {
    TARGET_URL,
    TARGET_TOPIC, /* the URL of a relay's topic. A relay forgets, and its login is never shared */
    TARGET_FOLDER,
    TARGET_REPOSITORY, /* a path or a remote address; it has a folder's files, and no login is
                          shared */
    TARGET_ADDRESS,
    TARGET_MAILBOX, /* from the settings. It serves all matches, and turns only come in by it */
} TargetForm;

/* A replacement to make in a player's text. A list of them ends with {0}. */
typedef struct {
    const char *from, *to;
} Escape;

/* How text stays text in a service's markup. */
typedef struct {
    const char *open, *close; /* the lines around a block in a fixed width */
    const Escape *in_words, *in_block;
} Markup;

/* What goes around a user's ID to ping them. */
typedef struct {
    const char *before, *after;
} MentionForm;

/* How a webhook is written to. */
typedef struct {
    /* Patterns for fnmatch, with spaces between them, of HOST/PATH: those that are known to be of
     * this kind, and those that may be. Either may be NULL. */
    const char *addresses, *likely;

    const char *body;     /* the JSON that every post has; NULL where its sender builds all of it */
    const char *text_key; /* under which the message goes */
    size_t limit;         /* of the message in bytes, which is never more than a service counts */
    const Markup *markup; /* NULL for plain text, which has no fixed width either */

    const char *id_letters;         /* what a user's ID is made of; NULL where nobody is pinged */
    MentionForm mention, by_number; /* the second, if it is set, for an ID of digits */

    const char *reason; /* the key, or KEY.KEY, of the cause in an error's JSON; or NULL */
    bool ends_with_404; /* a 404 is final: asking again is useless, or gets our address blocked */
} WebhookStyle;

typedef struct {
    const char *name, *label; /* in files and JSON; and for people */
    TargetForm target;
    bool two_way;       /* turns also come in by it, so sync polls it and answers with receipts */
    bool shareable;     /* an opponent may ask us to use it */
    bool is_chat;       /* only people read it, so a turn gets no further unless one pastes it */
    bool reminds;       /* a person reads it, so it gets reminders */
    size_t batch_bytes; /* how much waiting news may go in one message; 0 for one entry */
    unsigned poll_seconds; /* how long `sync --watch` leaves such a source alone */
    SettingKey setting;    /* that names a mailbox */
    WebhookStyle style;
} RouteType;

extern const RouteType route_types[ROUTE_KIND_COUNT];

#endif
