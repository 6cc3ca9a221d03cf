/* The rule for time and results, as one store applies it. A clock starts when the turn reaches its
 * player, as far as the store's own notes can tell, and a result stands unless they contradict it.
 * The log and its replay are the same in every store; this only ever gives a player more time. */
#ifndef CORE_MATCH_FAIR_H
#define CORE_MATCH_FAIR_H

#include "core/match/entry.h"
#include "core/match/match.h"

/* What one store has seen for itself of a match. The dates in entries are their authors' word, and
 * these notes are the store's own. They are private, and fair.h says what follows from them. */

/* About one entry. {0} where nothing was seen. */
typedef struct {
    Time since; /* ours could be fetched from then on; the opponent's could not before then */

    Time until;   /* ours can no longer be fetched from then on, as on a relay; or 0 */
    Time earlier; /* for how long it could be, in all, before `since` */

    Time arrived; /* when the opponent's was taken in */
} Note;

typedef struct {
    Note *items; /* by the entry's number, from 1 */
    unsigned count;
    size_t capacity;
} Notes;

/* Start from {0} and end with clock_notes_release.
 */
typedef struct {
    Notes notes[2];
    Time last_fetch;      /* when all the match's sources were last read */
    unsigned confirmed;   /* our entries that the opponent had before they could end the match */
    EntryCounts known;    /* the most that a signed turn has shown its sender to have */
    unsigned early_claim; /* the number of a claim that was refused for being dated ahead */

    bool changed;
} ClockNotes;

void clock_notes_release(ClockNotes *clock_notes);
#define RELEASE_ClockNotes clock_notes_release

Note clock_notes_get(const ClockNotes *clock_notes, Side seat, unsigned number);
void clock_notes_set(ClockNotes *clock_notes, Side seat, unsigned number, Note note);

/* Forgets the notes on entries that a copy does not have, since others may get their numbers. */
void clock_notes_trim(ClockNotes *clock_notes, EntryCounts counts);

/* Adds what the same player has seen on another device, and this one has not. */
void clock_notes_merge(ClockNotes *clock_notes, const ClockNotes *other);

bool note_has_lapsed(Note note, Time now);

/* The note after the entry has been sent, perhaps again. `kept` is 0 unless that route forgets. */
Note note_after_sending(Note note, Time now, Time kept);

/* When an entry that could be fetched without a break would have been sent, to have given the
 * opponent as much time. */
Time note_start(Note note, Time now);

/* How long a turn may be on its way after its sender has seen it leave. */
#define TRANSIT_TIME (6 * HOUR)

/* All that the rule goes by. */
typedef struct {
    const Match *log;
    const ClockNotes *clock_notes;
    Side seat;      /* ours; NOBODY where there is no other store, and dates are all there is */
    bool has_route; /* without one, nobody knows when the opponent gets our entries */
    unsigned sent;  /* how many of them have been carried; one without a note, at its date */
    Time now;
} SeatView;

typedef enum {
    DISPUTE_NONE,
    DISPUTE_CONFIRMED, /* it voids a move that the opponent had confirmed */
    DISPUTE_IN_TIME,   /* we had moved in time */
    DISPUTE_TOO_EARLY, /* our time had not run out: the turn came late, or we were on leave */
    DISPUTE_AHEAD,     /* it is dated ahead. This one lapses at that date, unless we have moved */
} DisputeKind;

typedef struct {
    DisputeKind kind;
    unsigned entry; /* the opponent's. Neither it nor their later ones are applied */
} Dispute;

/* An entry of ours that has seen the result has accepted it. */
Dispute fair_dispute(const SeatView *view);

/* Whether the opponent has an entry that could be disputed, and that we have not accepted. */
bool fair_awaits_acceptance(const Match *log, Side seat);

/* A store that disputes a result says so in a remark that begins with these words. */
#define OBJECTION "I dispute this result"
bool fair_has_objection(const Match *log, Side seat);

/* As match_replay, with the clocks that this store would defend. */
void fair_replay(const SeatView *view, EntryCounts limit, Game *game);

/* Whether the entry ends a pause that the other player had been shown before. They may stay away
 * until its end, so the entry counts only from when they have seen it. */
bool fair_cuts_known_pause(const SeatView *view, const Entry *entry);

/* When the side that waits can claim in `game`, which is from fair_replay. Where that cannot be
 * said yet it returns 0, and `why` has the reason. */
Time fair_claimable_at(const SeatView *view, const Game *game, Error *why);

#endif
