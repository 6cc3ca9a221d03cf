/* What is due in a match without anybody asking for it.
 *
 * Nothing is queued. All of it follows from the match, its ledger, the settings and `match->now`,
 * so whatever an interruption leaves undone is still due for the next command. advance.h does it,
 * and index.h remembers the answer for as long as it holds. Anything new that time or a turn can
 * make due needs only a kind here, and its test in due.c. */
#ifndef STORE_MATCH_DUE_H
#define STORE_MATCH_DUE_H

#include "store/match/stored_match.h"

typedef enum {
    DUE_BEGINNING = 1 << 0, /* of an event's game */
    DUE_HOLIDAY = 1 << 1,   /* a pause, in a game that has begun during it */
    DUE_PLANNED_MOVE = 1 << 2,
    DUE_OBJECTION = 1 << 3, /* to a result that this store disputes */
    DUE_COMPUTER = 1 << 4,  /* its move, or its answer to an offer */
    DUE_CLAIM = 1 << 5,     /* of a win on time; or word that a guest of an event is late */
    DUE_NEXT_GAME = 1 << 6, /* of a series */
    DUE_REMINDER = 1 << 7,
    DUE_ARCHIVING = 1 << 8,
    DUE_SENDING = 1 << 9,
    DUE_ALERT = 1 << 10,
    DUE_WARNING = 1 << 11, /* of a private file that is lost, or a link that is held back */

    DUE_ENTRIES =
        DUE_BEGINNING | DUE_HOLIDAY | DUE_PLANNED_MOVE | DUE_OBJECTION, /* that need no thought */
    DUE_PLAY = DUE_ENTRIES | DUE_COMPUTER | DUE_NEXT_GAME,
    DUE_UPKEEP = DUE_REMINDER | DUE_ARCHIVING,
    DUE_ANYTHING = DUE_PLAY | DUE_CLAIM | DUE_UPKEEP | DUE_SENDING | DUE_ALERT | DUE_WARNING,
} DueKind;

/* A set of those. */
typedef unsigned Due;

/* Which of `among` are due. It is pure. */
Due match_due(const StoredMatch *match, const Settings *settings, Due among);

/* Returns all that is due, and sets `*until` to a time, at most a day ahead, up to which that stays
 * true. Whether the match waits for the user, and their deadline, stay the same until then too. It
 * is 0 where something changes within minutes. The match is left as it was. */
Due match_due_until(StoredMatch *match, const Settings *settings, Time *until);

/* False where no plan has an answer to the present position. */
bool match_planned_move(const StoredMatch *match, Move *move);

/* False where the user's holiday asks for no pause. */
bool match_holiday_pause(const StoredMatch *match, Entry *pause);

/* The seat in which the computer is to act; or NOBODY. */
Side match_awaited_computer(const StoredMatch *match);

#endif
