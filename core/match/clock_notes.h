/* What one store has seen for itself of a match. The dates in entries are their authors' word, and
 * these notes are the store's own. They are private, and fair.h says what follows from them. */
#ifndef CORE_MATCH_CLOCK_NOTES_H
#define CORE_MATCH_CLOCK_NOTES_H

#include "core/match/entry.h"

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

#endif
