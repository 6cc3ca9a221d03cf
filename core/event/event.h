/* An event is a roster and its organiser's decisions. Its games follow from those two, so every
 * store that has them derives the same matches, with the same ids. */
#ifndef CORE_EVENT_EVENT_H
#define CORE_EVENT_EVENT_H

#include "core/match/game.h"
#include "core/protocol/crypto.h"

enum {
    MIN_ENTRANTS = 2,
    MAX_ENTRANTS = 20,
    NO_ENTRANT = MAX_ENTRANTS,
    MAX_GAMES = MAX_ENTRANTS * (MAX_ENTRANTS - 1),
    MAX_EVENT_ROUTE = 600,
    MAX_DECISIONS = 600,
    TAG_DIGITS = 12, /* hexadecimal ones, in a request's tag */
};

/* The roster has an event's terms and players. Its text as it was first announced never changes,
 * and the hash of that is the event's id. Decisions add the later players. */

typedef enum {
    ENTRANT_MEMBER, /* a player who has the program, which may be the organiser */
    ENTRANT_BY_MAIL,
    ENTRANT_BY_LINK,
    ENTRANT_COMPUTER,
    ENTRANT_KIND_COUNT
} EntrantKind;

extern const char *const entrant_kind_names[ENTRANT_KIND_COUNT];

typedef struct {
    EntrantKind kind;
    char name[PLAYER_SIZE];
} Entrant;

typedef struct {
    char name[PLAYER_SIZE], organiser[PLAYER_SIZE];
    KeyText key; /* the organiser's */
    bool is_double, by_rounds;
    bool is_open; /* anybody who has the event's code may sign up until the start */

    bool is_customary; /* or else it is of format 1, with its own rules for colours and leavers */
    char route[MAX_EVENT_ROUTE + 1]; /* the one that members share; or empty */
    Header terms;                    /* a local match without players, set up as each game is */
    Entrant entrants[MAX_ENTRANTS];  /* in the order of the Berger tables */
    unsigned count, added;           /* the last `added` of them have come by decisions */
} Roster;

/* Adds a player. Refuses a name that is there already, in any letter case, and one player too many.
 */
bool roster_add(Roster *roster, EntrantKind kind, const char *name, Error *error);

/* Finds a player by name, in any letter case; NO_ENTRANT for a stranger. */
unsigned roster_find(const Roster *roster, const char *name);

/* The same for what a person has typed, which may be whole words of just one name. */
unsigned roster_find_typed(const Roster *roster, const char *typed);

bool roster_check(const Roster *roster, Error *error);

/* Decisions */

typedef enum {
    DECISION_JOIN,     /* a member has that key, which gives up any other seat */
    DECISION_OPEN,     /* the rounds up to that one are played; the first such starts the event */
    DECISION_WITHDRAW, /* a player has left */
    DECISION_RULE,     /* a game has that score; SCORE_NONE gives it back to its players */
    DECISION_REOPEN,   /* before the start: nobody has joined as that player, nor has it left */
    DECISION_ADD,      /* before the start: the organiser has added that player */
    DECISION_SIGN_UP,  /* the same for a member who has asked for it */
    DECISION_REFUSE,   /* a request to join has been turned down */
    DECISION_KIND_COUNT
} DecisionKind;

typedef struct {
    DecisionKind kind;
    unsigned subject; /* the player, the round or the game, each from 0; 0 in a refusal */
    int64_t value;    /* a Score; for a leaver, a bit for each round whose result stands; or a
                         request's tag */
    KeyText key;
    unsigned number; /* from 1. An organiser who has restored a backup may use one twice */
    Time time;
} Decision;

typedef struct {
    Id id;
    Roster roster;
    Decision decisions[MAX_DECISIONS]; /* by number */
    unsigned decision_count;
} Event;

/* Checks the roster, and sets the id. */
bool event_identify(Event *event, Error *error);

/* The roster and the decisions, in lines. event_parse cuts its text up. */
void event_format(const Event *event, Buffer *out);
bool event_parse(Event *event, char *text, Error *error);

/* Adds a decision after all others, and gives it its number. */
bool event_decide(Event *event, Decision decision, Error *error);

/* Adds a player by a decision of one of those two kinds. Refuses as roster_add does. */
bool event_add_player(Event *event, Decision decision, EntrantKind kind, const char *name,
                      Error *error);

/* Adds the decisions of another copy. After the start it refuses, and adds none, where they would
 * change a key or the pairings, since games have been signed on those. Until then, a copy that has
 * started or has other players replaces one that is older, as the organiser may have lost that. */
bool event_merge(Event *event, const Event *other, Error *error);

/* The decision by which a member has their seat; or NULL. */
const Decision *event_joining(const Event *event, unsigned player);

/* The last decision that took that seat from that key; or {0}. */
Decision event_unseating(const Event *event, unsigned player, const KeyText *key);

/* The key that signs for the player; NULL for a member who has not joined. */
const KeyText *event_key(const Event *event, unsigned player);

/* The member who has joined with that key; or NO_ENTRANT. */
unsigned event_member_with(const Event *event, const KeyText *key);

/* What names a request to join with that key and name, and the last decision that has turned one
 * down, or NULL. */
int64_t event_request_tag(const KeyText *key, const char *name);
const Decision *event_refusal(const Event *event, const KeyText *key, const char *name);

/* Whether it is open, has not started, and is not full. */
bool event_takes_sign_ups(const Event *event);

/* Whether the player came by signing up, and not by the organiser's choice. */
bool event_has_signed_up(const Event *event, unsigned player);

/* False for a name that somebody has signed up under, and then given up. */
bool event_is_listed(const Event *event, unsigned player);

/* How many rounds have been opened; 0 until the event starts. */
unsigned event_open_rounds(const Event *event);

/* When the round, counted from 1, was opened; or 0. */
Time event_round_began(const Event *event, unsigned round);

/* The decision by which the player left; NULL while they are in the event. */
const Decision *event_withdrawal(const Event *event, unsigned player);

/* Whether the player has games, as all do but those who left before the start. */
bool event_pairs(const Event *event, unsigned player);

typedef struct {
    unsigned round;      /* from 1 */
    unsigned players[2]; /* their places in the roster, White first */
} Pairing;

/* Fills in the games round by round, by the Berger tables, and returns how many they are. Of an odd
 * number of players, one rests in each round. A double round robin goes through the table again
 * with colours swapped, and the last two rounds of its first cycle change places, so that nobody
 * has one colour three times running. The pairings are final once the event has started. */
unsigned event_pairings(const Event *event, Pairing pairings[static MAX_GAMES]);

/* Makes a game's header. False while a player has not joined, or its round has not been opened. */
bool event_game_header(const Event *event, Pairing pairing, Header *header);

#endif
