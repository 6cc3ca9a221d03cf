/* The ledger: what one store keeps to itself about a match. It has the match's routes, how much has
 * been sent on each, and what is known of the opponent's copy. It is a private file, named by the
 * match's id (match_files.h). Nothing is queued in it: what is pending follows from comparing it
 * with the match (delivery.h). */
#ifndef STORE_MATCH_LEDGER_H
#define STORE_MATCH_LEDGER_H

#include "core/guest/request.h"
#include "core/match/match.h"
#include "core/match/plan.h"
#include "store/match/held.h"
#include "store/match/match_folders.h"
#include "store/people/link.h"

enum { PROBLEM_SIZE = 320, MAX_ANSWERS = 8, MAX_TAP_ANSWERS = 12 };

/* One route of one match. */
typedef struct {
    Route route;
    bool opened;      /* the match's start has been announced */
    EntryCounts sent; /* the entries that have been announced */
    Id again;         /* random while a resend that the user asked for is pending */
    Time told;        /* when a person last got news or a reminder by it */

    /* Only where it can be read back */
    Held held;
    Time lost_from, lost; /* between which it may have had turns that we never saw */
    bool needs_whole;     /* somebody there lacks part of the match */

    char problem[PROBLEM_SIZE]; /* why the last try failed, or empty */
    unsigned failures;          /* in a row */
    Time tried;

    bool disabled; /* the server says that the address is gone for good */
    bool bounced;  /* a mail that the server took has come back */
} RouteState;

/* The JSON fields of a RouteState, apart from its route. */
extern const JsonField route_state_fields[];

/* A mail that is to go to a guest although the match has not changed. */
typedef struct {
    Id id;
    char text[480];
    char message_id[200]; /* of the mail that it answers, or empty */
    bool teaches;         /* it explains the rules */
    bool asks;            /* it is a question */
} Answer;

/* A question to a guest about what their reply meant. */
typedef struct {
    char words[QUESTION_SIZE]; /* as in Steps; empty where no question is open */
    Id id;                     /* of the answer that asks it */
    Time sent;                 /* when that answer was sent; or 0 */
} Question;

typedef struct {
    Address address; /* empty where the match has no guest, or one who plays by link alone */
    Id secret;       /* see token.h; empty where the match has no guest */
    bool stopped;    /* the guest wants no more mail */
    char link_subject[PLAYER_SIZE]; /* of a guest of an event, who is nobody else of that name; or
                                       empty */
    Answer answers[MAX_ANSWERS];
    size_t answer_count;

    /* The count of answers and the question hold only while the game still has this ply, this many
     * takebacks, and this many acts of the guest's. See guest_is_current. */
    unsigned ply, takebacks, acts;
    unsigned answered;
    Question question;
} Guest;

/* What came of one tap on a link's page. */
typedef struct {
    ShortId tap;       /* its nonce */
    char refusal[160]; /* empty where the tap was accepted */
} TapAnswer;

/* One link of one match; see linked.h. */
typedef struct {
    ShortId link;        /* names the link; the state starts afresh when it is replaced */
    RouteState progress; /* `opened` once the link is to show the match */

    Time serial;         /* of the last state that we tried to post */
    bool is_used;        /* a tap has come by it, so its holder has it */
    bool has_rematch;    /* a tap has started one */
    bool was_unreadable; /* a state has been posted while the link awaited its page */
    bool is_restored;    /* this is from a backup, and the relay has not shown that it is current */
    EntryCounts seen;    /* the most entries that a state on the relay has had */

    TapAnswer answers[MAX_TAP_ANSWERS]; /* the latest */
    size_t answer_count;
    unsigned answered; /* how many taps have been answered since the match last grew */
    unsigned entries;  /* how many entries the match had at the last answer */
} LinkState;

typedef enum { BY_COMMAND, BY_WEBHOOK, ALERT_CHANNEL_COUNT } AlertChannel;

/* How far the user has been told on one channel; see alert.h. */
typedef struct {
    bool invitation, result;
    unsigned entries; /* of the opponent's */
    unsigned dispute; /* the entry that it is about, or MAX_ENTRIES for a fork */
    Time reminder;
    unsigned holdup; /* a mark of the last that the organiser was told of */
} Alerted;

/* A match's routes, and what has come and gone by them; see delivery.h. */
typedef struct {
    RouteState items[MAX_ROUTES];
    size_t count;
    unsigned acknowledged; /* how many of our entries the opponent is known to have */
    Time last_fetch;       /* when its sources were last read for this match alone; see sources.h */
    Time last_arrival;     /* when a route last brought an entry, or first showed the opponent's */
    Time away[2];          /* by seat: the end of a holiday that its player has told of */
    Time unheard[2];       /* by seat: when we last found that its answer may have been lost */
} RouteStates;

/* Where each player has asked the other to send turns; see routing.h. */
typedef struct {
    RouteText shared;     /* our reply route, which our invitation or acceptance carries */
    unsigned shared_from; /* the number of our entry that announces a change of it; or 0 */
    RouteText asked;      /* the one that the opponent last asked for */
    RouteText offered;    /* that route, for as long as the user has not agreed to it */
    RouteText outdated;   /* the route that `offered` would replace; or empty */
} ReplyRoutes;

/* What a refused turn has shown about the opponent's copy; see intake.h. */
typedef struct {
    char warning[PROBLEM_SIZE]; /* for `status`; or empty */
    bool is_fork;
    bool has_claim;     /* the other history ends in the opponent's win on time */
    EntryCounts common; /* of a fork: the history that both copies share */
} Conflict;

/* What comes after the match; see next_game.h. */
typedef struct {
    bool superseded;     /* a rematch continues it */
    bool awaits_rematch; /* we have offered such a rematch, and have no answer yet */
    Id game;             /* the series' next game, once it is in this store */
} Successor;

/* What is known of the players' keys; see person.h. */
typedef struct {
    bool is_host;  /* this store made the invitation, which stays known if the key is lost */
    bool is_new;   /* the opponent's name was known here with another key */
    bool is_known; /* the key was known here, or the user has been shown its fingerprint */
} KeyNotes;

/* Who the user's opponent is to this store; see person.h. */
typedef struct {
    char label[PLAYER_SIZE]; /* the name of their contact; empty where that is the name in the
                                header */
    bool is_blocked;
    bool has_left_key; /* they have given up the key of this match, so somebody else may have it */
} PersonNotes;

/* What the user has not been shown; see unread.h. */
typedef struct {
    unsigned first;  /* the number of the opponent's first unread entry; or 0 */
    bool has_result; /* the game has ended by something other than the opponent's entry */
} Unread;

/* The last reminder that fell due; see alert.h. */
typedef struct {
    Time time;
    unsigned entries; /* how many the match had then */
    Time deadline;    /* as it was then; a deadline moves while the turn cannot be fetched */
} Reminder;

/* Why a game of an event will go no further unless the organiser decides. */
typedef enum {
    HOLDUP_NONE,
    HOLDUP_DISPUTE,
    HOLDUP_UNBEGUN, /* neither member's store has begun it */
    HOLDUP_LATE,    /* a player's time has long run out, and nobody has claimed */
    HOLDUP_SILENT,  /* the same for one who holds up several, or has lost some without a move */
    HOLDUP_KIND_COUNT
} HoldupKind;

typedef struct {
    unsigned kind; /* a HoldupKind */
    unsigned seat; /* of the player who is late or silent */
} Holdup;

/* The match as a game of an event; see store/event/games.h. */
typedef struct {
    char name[NAME_SIZE]; /* what the event is called here, if the store has it */
    unsigned ruling;      /* a Score: the organiser's decision */
    Time began, made;     /* when its round was opened, and when this store learnt of that */
    bool begins_event;    /* its round was opened by the event's start */
    Holdup holdup;        /* only in the organiser's store */
} EventNotes;

/* Only the code in store/ may change a ledger. */
typedef struct {
    bool is_observed;     /* it is other people's match, and nothing is ever added to it here */
    bool has_clock_notes; /* their file has been written */
    bool is_incomplete; /* that file or this one was found missing, and the user has not acted since
                         */
    RouteStates routes;
    ReplyRoutes reply;
    Conflict conflict;
    Successor next;
    KeyNotes keys;
    PersonNotes person;
    Unread unread;
    Alerted alerted[ALERT_CHANNEL_COUNT];
    Reminder reminder;
    EventNotes event;
    Plans plans;
    Guest guest;        /* who sits opposite the host; see seat_guest */
    Guest second_guest; /* in the host's seat, between two guests of an event */
    LinkState links[LINK_KIND_COUNT];
    Id watched_as; /* the first game of its series, whose watchers' link it shares; or empty */
} Ledger;

/* How one try at a route went. */
typedef struct {
    bool is_sent;
    Id mark;             /* of the message, where the route can be read back; see held.h */
    Time kept;           /* how long a relay keeps it; or 0 */
    const char *problem; /* empty unless it failed, or a relay took it and kept nothing */
    bool is_gone;        /* the address will never work again */
    bool was_not_tried;  /* no request was made, so this is no further failure */
} SendResult;

/* Notes how a try went. `shown` is the digest of the state that it posted, or empty. */
void route_note_result(RouteState *state, const SendResult *result, Id shown, Time now);

/* These record that a mail has come back, and clear the record of any failure. */
void route_note_bounce(RouteState *state, const char *problem);
void route_forget_failures(RouteState *state);

/* How many entries the guest has made, not counting remarks. */
unsigned guest_count_acts(const Game *game, Side seat);

/* Whether the guest's open question and count of answers still hold. */
bool guest_is_current(const Guest *guest, const Game *game, Side seat);

/* The caller owns the result. */
cJSON *ledger_to_json(const Ledger *ledger);

/* Whether `spec` names the route, as an opponent would be given it. */
bool route_is_shared_as(const Route *route, RouteText spec);

/* NULL where the match has no such route. Like strchr, it leaves constness to the caller. */
RouteState *ledger_find(const Ledger *ledger, const Route *route);
void ledger_remove(Ledger *ledger, const Route *route);
void ledger_routes(const Ledger *ledger, Routes *routes);

/* Gives a new match its routes, none of which has been told of its start. */
void ledger_start_routes(Ledger *ledger, const Routes *routes);

bool ledger_has_route_to(const Ledger *ledger, TargetForm target);

/* Whether turns come in by one of its routes. */
bool ledger_has_two_way_route(const Ledger *ledger);

/* Whether all its routes are chats, where a turn waits until a person pastes it. */
bool ledger_has_only_chats(const Ledger *ledger);

/* The route that a new reply route of the opponent's would replace; or empty. */
RouteText ledger_route_to_them(const Ledger *ledger);

/* Whether the route is a topic that we have offered in mid-match, and that the opponent has not
 * used yet. */
bool ledger_awaits_consent(const Ledger *ledger, const Route *route);

/* Whether the route is a chat that needs no turn code, since another route is known to take our
 * turns to the opponent's store or mailbox. */
bool ledger_is_for_reading(const Ledger *ledger, const Route *route);

/* Whether sending on the route counts as telling the opponent. If the match has a folder, a topic
 * or an address, only those count. Otherwise any route does. */
bool ledger_leads_to_opponent(const Ledger *ledger, const Route *route);

#endif
