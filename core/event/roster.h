/* The part of an event that never changes. The hash of its text is the event's identity. */
#ifndef CORE_EVENT_ROSTER_H
#define CORE_EVENT_ROSTER_H

#include "core/event/berger.h"
#include "core/protocol/crypto.h"

enum { NO_ENTRANT = MAX_ENTRANTS, MAX_EVENT_ROUTE = 600 };

typedef enum {
    ENTRANT_MEMBER, /* who has the program, as a playing organiser does */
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
    char route[MAX_EVENT_ROUTE + 1]; /* the one that members share; or empty */
    Header terms;                    /* a local match without players, set up as each game is */
    Entrant entrants[MAX_ENTRANTS];  /* in the order of the Berger tables */
    unsigned count;
} Roster;

/* Refuses a name that is there already, in any letter case, and one player too many. */
bool roster_add(Roster *roster, EntrantKind kind, const char *name, Error *error);

/* By name, in any letter case; NO_ENTRANT for a stranger. */
unsigned roster_find(const Roster *roster, const char *name);

/* The same for what a person has typed, which may be whole words of just one name. */
unsigned roster_find_typed(const Roster *roster, const char *typed);

bool entrant_is_guest(const Entrant *entrant);

void roster_format(const Roster *roster, Buffer *out);

/* To read a roster: start with header_blank as its terms, take each line, then call roster_check.
 */
bool roster_read_line(Roster *roster, const char *line, Error *error);
bool roster_check(const Roster *roster, Error *error);

#endif
