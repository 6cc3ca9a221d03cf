/* Fair clocks and results, as one store judges them. The dates in entries come from their authors,
 * so a store also keeps private clock notes on when it saw each entry go or come. A player's clock
 * starts when the turn reached them, as far as those notes can tell, and a result stands unless the
 * notes contradict it. The log and its replay are the same in every store; this rule only ever
 * gives a player more time. */
#ifndef CORE_MATCH_FAIR_H
#define CORE_MATCH_FAIR_H

#include "core/match/match.h"

/* Clock notes */

/* What the store has seen of one entry. {0} where it has seen nothing. */
typedef struct {
    /* Our entry could be fetched from this time on. The opponent's could not be before it. */
    Time since;
    Time until;   /* when our entry expires, as it does on a relay; or 0 */
    Time earlier; /* for how long, in all, our entry could be fetched before `since` */
    Time arrived; /* when the opponent's entry was taken in, or ours first reached a route */
} Note;

typedef struct {
    Note *items; /* by the entry's number, from 1 */
    unsigned count;
    size_t capacity;
} Notes;

/* Start from {0} and end with clock_notes_release. */
typedef struct {
    Notes notes[2];
    Time last_fetch;      /* when all the match's sources were last read */
    unsigned confirmed;   /* our entries that the opponent had before they could end the match */
    EntryCounts known;    /* the most that a signed turn has shown its sender to have */
    unsigned early_claim; /* the number of a claim that was refused for being dated ahead */
    bool changed;         /* the notes need saving */
} ClockNotes;

void clock_notes_release(ClockNotes *all);
#define RELEASE_ClockNotes clock_notes_release

Note clock_notes_get(const ClockNotes *all, Side seat, unsigned number);
void clock_notes_set(ClockNotes *all, Side seat, unsigned number, Note note);

/* Forgets the notes on entries past `counts`, since other entries may get their numbers. */
void clock_notes_trim(ClockNotes *all, EntryCounts counts);

/* Adds what the same player has seen on another device, and this one has not. */
void clock_notes_merge(ClockNotes *all, const ClockNotes *other);

/* Whether our entry can no longer be fetched. */
bool note_has_lapsed(Note note, Time now);

/* The note after our entry has been sent, perhaps again. `kept` is how long that route keeps a
 * message, or 0 for ever. */
Note note_after_sending(Note note, Time now, Time kept);

/* The rule */

/* How long a turn may be on its way after its sender has seen it leave. */
#define TRANSIT_TIME (6 * HOUR)

/* A match as one store sees it. */
typedef struct {
    const Match *log;
    const ClockNotes *clock_notes;
    Side seat;      /* ours; NOBODY where there is no other store, so that the dates decide */
    bool has_route; /* without one, nobody knows when the opponent gets our entries */
    bool has_shared_route; /* the opponent fetches from it, so we know when they could have an entry
                            */
    unsigned sent;   /* how many of our entries have been sent; one without a note counts as sent at
                              its date */
    Time not_before; /* the opponent's turn begins no earlier: their answer may have been lost, or
                        they are on holiday */
    Time now;
} SeatView;

/* Why we dispute an entry of the opponent's. */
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

/* The first entry that we dispute, or {0}. Once we have written an entry that has seen a result, we
 * have accepted that result. */
Dispute fair_dispute(const SeatView *view);

/* Whether the opponent has an entry that could be disputed, and that `seat` has not accepted. */
bool fair_awaits_acceptance(const Match *log, Side seat);

/* A store that disputes a result says so in a remark that begins with these words, and is not
 * encrypted. */
#define OBJECTION "I dispute this result"
bool fair_has_objection(const Match *log, Side seat);

/* As match_replay, with the clocks that this store would defend. */
void fair_replay(const SeatView *view, EntryCounts limit, Game *game);

/* Whether the entry cuts short a pause that the other player had already been shown. They may stay
 * away until the pause was to end, so the entry counts only from when they have seen it. */
bool fair_cuts_known_pause(const SeatView *view, const Entry *entry);

/* When the side that waits can claim in `game`, which is from fair_replay. If that is not known yet
 * it returns 0, and `why` has the reason. */
Time fair_claimable_at(const SeatView *view, const Game *game, Error *why);

#endif
