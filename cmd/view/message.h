/* One message for a route: what it is about, and its wording as plain text or for a chat.
 *
 * A message shows the match as its entry's author saw it, so one that is sent late, or twice, says
 * the same and has the same id. Only a guest's deadline depends on when it is sent. */
#ifndef CMD_VIEW_MESSAGE_H
#define CMD_VIEW_MESSAGE_H

#include "cmd/view/event_words.h"
#include "store/delivery/alert.h"
#include "store/delivery/delivery.h"

typedef enum {
    MESSAGE_NEWS,       /* of an entry or the match's start, and of what was pending before it */
    MESSAGE_RECEIPT,    /* of the match as it stands, which only carries our state */
    MESSAGE_ANSWER,     /* of the match as it stands, to a guest whose reply changed nothing */
    MESSAGE_REMINDER,   /* of the match as it stands, to the side to move */
    MESSAGE_ALERT,      /* of what waits for the user, to the user; it has no board and no code */
    MESSAGE_EVENT,      /* of an event; it is about no match */
    MESSAGE_ROUTE_TEST, /* from `route test`; it is about no match */
} MessageKind;

typedef struct {
    MessageKind kind;
    const StoredMatch *match; /* NULL for an event or a route test */
    const Entry *entry;       /* NULL for the start */
    const Answer *answer;
    Game game;
    Time time;
    Id id;
    Id again;              /* tells a deliberate repeat from the first time; or empty */
    bool quiet;            /* nobody need be told of it */
    bool is_for_onlookers; /* so it has no turn code */
    bool shows_reply;      /* even one that cannot be encrypted */
    Role voices;           /* the seats whose remarks it has as words */
    bool has_state;        /* our state goes with it; see delivery.h */
    bool is_whole;         /* and has all of the match, however long that is */
    const Guest *guest;    /* to whom it goes; or NULL */
    Batch batch;           /* all the entries that it tells of; only news and alerts have any */
    AlertKind alert;
    const EventMessage *event_message;
} Message;

/* Each of these fills in a message of one kind, which borrows the match and the entry. */
void message_of_news(Message *message, const StoredMatch *match, const Entry *entry);
void message_of_batch(Message *message, const StoredMatch *match, Batch batch);
void message_of_receipt(Message *message, const StoredMatch *match);
void message_of_answer(Message *message, const StoredMatch *match, const Answer *answer, Time now);
void message_of_reminder(Message *message, const StoredMatch *match, Time now);
void message_of_alert(Message *message, const StoredMatch *match, const Alert *alert);
void message_of_route_test(Message *message, Time now);

/* Addresses the message to the guest in that seat. */
void message_for_guest(Message *message, Side seat);

/* "match.moved" and its like, as a webhook's receiver sees it. */
const char *message_type(const Message *message);

/* Plain text */

/* What has happened and how the match stands, without a line end. The headline adds the clock. */
const char *message_summary(const Message *message);
const char *message_headline(const Message *message);

/* "Before that: ...", for the rest of the batch; or empty. To a guest, it also confirms what they
 * have done since the host last wrote. */
const char *message_earlier(const Message *message, bool to_guest);

/* The remark of the message's own entry, if it is to have that as words; or NULL. */
const char *message_remark(const Message *message);

/* The batch's entries that have such a remark, one a call, and then NULL. `done` starts as {0}. */
const Entry *message_next_remark(const Message *message, EntryCounts *done);

/* Whether the board is worth showing: not for a mere remark. */
bool message_has_board(const Message *message);

/* The board, the score and the legal moves in ASCII, narrow enough for a phone. */
void message_add_board(Buffer *out, const Message *message);

/* The headline, the remarks and the board. */
void message_add_text(Buffer *out, const Message *message);

/* Adds the turn code, in a match between two stores; see TurnScope for `limit`. */
bool message_add_code(Buffer *out, const Message *message, const Store *store, size_t limit,
                      Error *error);

/* Adds our state: a line that asks for more of the match if we need that, and a turn code. That has
 * the whole match where it fits in `limit`, so that it serves observers and other devices too. */
bool message_add_state(Buffer *out, const Message *message, const Store *store, size_t limit,
                       Error *error);

/* Whether a text has such a line, and what that says. */
bool message_parse_asking(const char *text, Id *match, EntryCounts *has);

/* Chats, each in its webhook's style (store/people/kind.h) */

/* A turn code of this length, which one entry never passes, fits a message in any style but
 * Discord's. */
enum { CHAT_CODE_LIMIT = 3600 };

/* The users whom a message pings: one who follows every turn, and the player who is to act. */
typedef struct {
    Mention items[2];
    size_t count;
} Pings;

Pings chat_pings(const Route *route, const Message *message);

/* Mentions in the style's own form. The second puts a space after each. */
const char *chat_mention(const WebhookStyle *style, const Mention *mention);
void chat_add_mentions(Buffer *out, const WebhookStyle *style, const Pings *pings);

/* Adds the message to what `out` holds, with players' text escaped, and ends it with `code` unless
 * that is empty. To fit the service's limit, it gives up first the board, then earlier moves, then
 * the ends of remarks, and never any of the code. Returns whether all of it fitted. */
bool chat_compose(Buffer *out, const WebhookStyle *style, const Message *message, const char *code);

#endif
