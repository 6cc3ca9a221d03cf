/* The header: a match's players and terms, which never change. Files and turn codes both hold it as
 * named text fields, and the hash of those lines (header_add_text, with no prefix) is the match's
 * id. */
#ifndef CORE_MATCH_HEADER_H
#define CORE_MATCH_HEADER_H

#include "core/base/version.h"
#include "core/match/clock.h"

/* A series is games between two players, one after another, until a goal is reached. */

/* After MAX_SERIES_GAMES the leader has won, so that draws cannot go on for ever. */
enum { MAX_SERIES_GOAL = 50, MAX_SERIES_GAMES = 200 };

typedef enum { SERIES_OF_WINS, SERIES_OF_GAMES, SERIES_OF_POINTS } SeriesKind;

/* Colours swap from game to game, so the sides here are those of one particular game. */
typedef struct {
    unsigned goal; /* 0 where there is no series */
    SeriesKind kind;
    unsigned won[3]; /* by side; NOBODY's are the draws */
    bool given_up[2];
} Series;

/* Reads "3wins" or "3", "4games" or "3points". */
bool series_parse_goal(const char *text, Series *series);

unsigned series_games_played(Series series);

/* A draw is half a point, except in a series of wins. */
double series_score(Series series, Side side);

bool series_is_over(Series series);

/* NOBODY while the series goes on, and if it is drawn. */
Side series_winner(Series series);

/* The header */

enum {
    RULES_VERSION = 1,
    USUAL_LEAVE_DAYS = 21,
    MAX_LEAVE_DAYS = 365,
    MAX_LEVEL = 6,
    MAX_ROUNDS = 38,
    ID_SIZE = 32 + 1,      /* 16 bytes in hexadecimal */
    KEY_TEXT_SIZE = 43 + 1 /* 32 bytes in base64 */
};

bool is_id(const char *text);

typedef enum {
    MATCH_LOCAL,  /* both seats are played from one store */
    MATCH_REMOTE, /* each seat has its own store and signs its entries */
    MATCH_GUEST,  /* the host's store holds both seats, and the guest answers mail */
} MatchKind;

typedef struct {
    MatchKind kind;
    char players[2][PLAYER_SIZE];
    Position start;
    Time created;
    char nonce[ID_SIZE];
    Side host;                    /* who invited; NOBODY in a local match */
    char host_key[KEY_TEXT_SIZE]; /* in a remote match */
    char follows[ID_SIZE];        /* the match that this is a rematch of, or empty */
    bool continues;               /* it starts where that match left off */
    TimeControl clock;
    int64_t leave_days; /* for each seat */
    bool auto_pass;
    bool engine_allowed;

    char invited_key[KEY_TEXT_SIZE]; /* in a remote match, unless it is a first invitation */
    bool needs_answer;               /* from that key; or else the match is agreed */
    Series series;                   /* as it stands before this game */

    /* In a game of an event, which is remote and agreed */
    char event[ID_SIZE];
    char event_name[PLAYER_SIZE];
    int64_t event_round; /* from 1 */
    bool hosted[2];      /* the organiser's key signs for this seat: a guest's, or the computer's */
} Header;

/* To read a header: start from header_blank, set each field, then call header_check. */
Header header_blank(void);
bool header_set(Header *header, const char *name, const char *value, Error *error);
bool header_check(const Header *header, Error *error);

/* Swaps the players, for the next game. The host stays the same person, and a match that went on
 * from another is followed by one from the start. */
void header_swap_colours(Header *header);

/* Makes it an invitation that only `key` can answer; or anybody, if that is empty. */
void header_invite_key(Header *header, const char *key);

/* Whether both players have agreed to the match beforehand, as to a series' later games. Nobody is
 * invited to it, so either seat may begin it and neither can decline. */
bool header_is_agreed(const Header *header);

/* The level in the engine's name, "computer:LEVEL"; 0 for any other name. */
int computer_level(const char *name);

/* The level of the engine in that seat, or 0 for a person. The engine plays only in a local match
 * or a hosted seat. */
int header_level(const Header *header, Side seat);
bool header_has_computer(const Header *header);

/* Whether the seat's player has no program, and plays by mail or link. */
bool header_has_guest_at(const Header *header, Side seat);

/* Adds a line "name value", after `prefix`, for each field that is present. */
void header_add_text(const Header *header, const char *prefix, Buffer *out);

#endif
