/* What one store keeps to itself about a match: its routes, how far each has been served, and what
 * is known of the opponent's copy. It is a private file beside the match, named by the match's id.
 * Nothing is queued: what is owed follows from comparing it with the match (delivery.h). */
#ifndef STORE_MATCH_LEDGER_H
#define STORE_MATCH_LEDGER_H

#include "core/guest/request.h"
#include "core/match/match.h"
#include "core/match/plan.h"
#include "core/text/address.h"
#include "core/text/json.h"
#include "core/text/json_fields.h"
#include "store/match/match_folders.h"
#include "store/people/link.h"

enum { PROBLEM_SIZE = 320, MAX_ANSWERS = 8, MAX_TAP_ANSWERS = 12 };

/* One route of one match. */
typedef struct {
    Route route;
    bool opened;        /* the match's start has been announced */
    EntryCounts sent;   /* and these entries too */
    unsigned receipted; /* how many of the opponent's entries we have confirmed here */
    bool needs_whole;   /* somebody in the event lacks part of the match */
    Time expires;       /* when the oldest turn without a receipt is due at a relay again */
    Time lapses;        /* when the relay forgets that turn; only while `expires` is set */
    unsigned repeating; /* our entries below this number have rung a phone before */
    Id again;           /* random while a repeat is owed that the user asked for; else empty */
    Time reminded;      /* the last reminder that it has had */
    Time told; /* when a person last got news by it, which makes older reminders needless */

    char problem[PROBLEM_SIZE]; /* why the last try failed, or empty */
    unsigned failures;          /* in a row */
    Time tried;
    Time not_before; /* as the server asked */
    bool disabled;   /* the server says that the address is gone for good */
    bool bounced;    /* a mail that the server took has come back */
} RouteState;

/* All but the route. */
extern const JsonField route_state_fields[];

/* A mail that a guest is owed although the match has not changed. */
typedef struct {
    Id id;
    char text[480];
    char message_id[200]; /* of the mail that it answers, or empty */
    bool teaches;         /* it explains the rules */
    bool asks;            /* it is a question */
} Answer;

/* What a guest has been asked whether they meant. */
typedef struct {
    char words[QUESTION_SIZE]; /* as in Steps; empty where no question is open */
    Id id;                     /* of the answer that asks it */
    Time sent;                 /* when that left; or 0 */
} Question;

typedef struct {
    Address address; /* empty where the match has no guest, or one who plays by link alone */
    Id secret;       /* see token.h; empty where the match has no guest */
    bool stopped;    /* the guest wants no more mail */
    Answer answers[MAX_ANSWERS];
    size_t answer_count;

    unsigned ply, takebacks, acts; /* the board, and the guest's entries but for remarks */
    unsigned answered;             /* these two hold only until one of those three changes */
    Question question;
} Guest;

/* What came of one tap on a link's page. */
typedef struct {
    ShortId tap;       /* its nonce */
    char refusal[160]; /* empty where it stands */
} TapAnswer;

/* One link of one match; see linked.h. */
typedef struct {
    ShortId link;        /* the rest holds for this one only */
    RouteState progress; /* `opened` once the link is to show the match; `told` when it was sent */
    Id shown;            /* the digest of the state that the relay last got */
    Time serial;         /* of the last that was tried */
    bool is_used;        /* a tap has come by it, so its holder has it */
    bool has_rematch;    /* a tap has started one */
    Time unheard;        /* when a tap was last found to be perhaps lost */

    TapAnswer answers[MAX_TAP_ANSWERS]; /* the latest */
    size_t answer_count;
    unsigned answered, entries; /* how many there have been since the match had so many entries */
} LinkState;

typedef enum { BY_COMMAND, BY_WEBHOOK, ALERT_CHANNEL_COUNT } AlertChannel;

/* How far the user has been told on one channel; see alert.h. */
typedef struct {
    bool invitation, result;
    unsigned entries; /* of the opponent's */
    unsigned dispute; /* the entry that it is about, or MAX_ENTRIES for a fork */
    Time reminder;
} Alerted;

/* A match's routes, and what has come and gone by them; see delivery.h. */
typedef struct {
    RouteState items[MAX_ROUTES];
    size_t count;
    unsigned acknowledged; /* how many of our entries the opponent is known to have */
    Time last_fetch;       /* when its sources were last read for this match alone; see sources.h */
    Time last_arrival;     /* when a route last brought an entry, or first showed the opponent's */
} RouteStates;

/* Where each player has asked the other to send turns; see routing.h. */
typedef struct {
    RouteText shared;     /* ours, which our invitation or acceptance carries */
    unsigned shared_from; /* our entry with which it changed, and which carries it too; or 0 */
    RouteText asked;      /* the one that the opponent last asked for */
    RouteText offered;    /* the same, until the user agrees to use it */
    RouteText outdated;   /* our route whose place that would take; or empty */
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
    bool awaits_rematch; /* we have offered one that would, and have no answer yet */
    Id game;             /* the series' next game, once it is in this store */
} Successor;

/* What is known of the players' keys; see person.h. */
typedef struct {
    bool is_host;  /* this store made the invitation, as only its key could show otherwise */
    bool is_new;   /* the opponent's name was known here with another key */
    bool is_known; /* it was known with this one, or the user has been shown the fingerprint */
} KeyNotes;

/* What the user has not been shown; see unread.h. */
typedef struct {
    unsigned first;  /* of the opponent's entries, or 0 */
    bool has_result; /* one that no entry of the opponent's has brought */
} Unread;

/* The last reminder that fell due; see reminder.h. */
typedef struct {
    Time time;
    unsigned entries; /* how many the match had then */
    Time deadline;    /* the match's then, which moves on while a turn cannot be fetched */
} Reminder;

/* The match as a game of an event; see store/event/reconcile.h. */
typedef struct {
    char name[NAME_SIZE]; /* what the event is called here, if the store has it */
    unsigned ruling;      /* a Score: the organiser's decision */
} EventNotes;

/* Only store/ changes it. */
typedef struct {
    bool is_observed; /* it is other people's match, and nothing is ever added to it here */
    RouteStates routes;
    ReplyRoutes reply;
    Conflict conflict;
    Successor next;
    KeyNotes keys;
    Unread unread;
    Alerted alerted[ALERT_CHANNEL_COUNT];
    Reminder reminder;
    EventNotes event;
    Plans plans;
    Guest guest;        /* who sits opposite the host; see seat.h */
    Guest second_guest; /* in the host's seat, between two guests of an event */
    LinkState links[LINK_KIND_COUNT];
} Ledger;

/* How one try at a route went. */
typedef struct {
    bool is_sent;
    Time kept;           /* on success: how long a relay keeps the message, or 0 */
    const char *problem; /* the rest is for a failure */
    Time wait;           /* how long the server is to be left alone */
    bool is_gone;        /* the address will never work again */
    bool was_not_tried;  /* so it says nothing new about the route */
} SendResult;

void route_note_failure(RouteState *state, const SendResult *result, Time now);
void route_note_bounce(RouteState *state, const char *problem);
void route_forget_failures(RouteState *state);

/* How many entries the guest has made, but for remarks. */
unsigned guest_count_acts(const Game *game, Side seat);

/* Whether the guest's open question and count of answers still hold. */
bool guest_is_current(const Guest *guest, const Game *game, Side seat);

/* A match without a ledger has an empty one. */
bool ledger_load(const Store *store, const Id *id, Ledger *ledger, Error *error);
const char *ledger_path(const Store *store, const Id *id);

/* The caller owns the result. */
cJSON *ledger_to_json(const Ledger *ledger);
bool ledger_from_json(Ledger *ledger, const cJSON *root, Error *error);

/* NULL where the match has no such route. Like strchr, it leaves constness to the caller. */
RouteState *ledger_find(const Ledger *ledger, const Route *route);
void ledger_remove(Ledger *ledger, const Route *route);
void ledger_routes(const Ledger *ledger, Routes *routes);

/* For a new match, of whose start each route is still to be told. */
void ledger_start_routes(Ledger *ledger, const Routes *routes);

bool ledger_has_route_to(const Ledger *ledger, TargetForm target);

/* Whether turns come in by one of its routes. */
bool ledger_has_two_way_route(const Ledger *ledger);

/* Whether it has no route but chats, where an answer waits until a person pastes it. */
bool ledger_has_only_chats(const Ledger *ledger);

/* The route that a new reply route of the opponent's would replace; or empty. */
RouteText ledger_route_to_them(const Ledger *ledger);

/* Whether it is a topic that we have offered in mid-match, and nothing has come by it yet. */
bool ledger_awaits_consent(const Ledger *ledger, const Route *route);

/* Whether it is a chat that needs no turn code, since another route is known to take our turns to
 * the opponent's store or mailbox. */
bool ledger_is_for_reading(const Ledger *ledger, const Route *route);

/* Whether what the route carries counts as told to the opponent's store. Any will do, unless the
 * match has some that a store or a mailbox is known to be behind. */
bool ledger_leads_to_opponent(const Ledger *ledger, const Route *route);

#endif
