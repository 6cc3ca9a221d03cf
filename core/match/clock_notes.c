#include "core/match/clock_notes.h"

void clock_notes_release(ClockNotes *clock_notes) {
    free(clock_notes->notes[WHITE].items);
    free(clock_notes->notes[BLACK].items);
    *clock_notes = (ClockNotes){0};
}

Note clock_notes_get(const ClockNotes *clock_notes, Side seat, unsigned number) {
    const Notes *notes = &clock_notes->notes[seat];
    return number <= notes->count ? notes->items[number - 1] : (Note){0};
}

void clock_notes_set(ClockNotes *clock_notes, Side seat, unsigned number, Note note) {
    Notes *notes = &clock_notes->notes[seat];
    Note old = clock_notes_get(clock_notes, seat, number);
    if (old.since == note.since && old.until == note.until && old.earlier == note.earlier &&
        old.arrived == note.arrived)
        return;
    clock_notes->changed = true;
    while (notes->count < number)
        ARRAY_APPEND(notes, (Note){0});
    notes->items[number - 1] = note;
}

void clock_notes_trim(ClockNotes *clock_notes, EntryCounts counts) {
    FOR_EACH_SIDE (seat)
        if (clock_notes->notes[seat].count > counts.of[seat]) {
            clock_notes->notes[seat].count = counts.of[seat];
            clock_notes->changed = true;
        }
}

static void raise_to(ClockNotes *clock_notes, unsigned *count, unsigned least) {
    clock_notes->changed |= *count < least;
    *count = *count < least ? least : *count;
}

void clock_notes_merge(ClockNotes *clock_notes, const ClockNotes *other) {
    FOR_EACH_SIDE (seat) {
        for (unsigned n = 1; n <= other->notes[seat].count; n++) {
            Note ours = clock_notes_get(clock_notes, seat, n);
            if (!ours.since && !ours.arrived)
                clock_notes_set(clock_notes, seat, n, clock_notes_get(other, seat, n));
        }
        raise_to(clock_notes, &clock_notes->known.of[seat], other->known.of[seat]);
    }
    raise_to(clock_notes, &clock_notes->confirmed, other->confirmed);
    raise_to(clock_notes, &clock_notes->early_claim, other->early_claim);
    clock_notes->changed |= clock_notes->last_fetch < other->last_fetch;
    clock_notes->last_fetch = time_max(clock_notes->last_fetch, other->last_fetch);
}

bool note_has_lapsed(Note note, Time now) {
    return note.until && now >= note.until;
}

Note note_after_sending(Note note, Time now, Time kept) {
    Time until = kept ? time_min(now + kept, TIME_MAX) : 0;
    if (!note.since || note_has_lapsed(note, now))
        return (Note){now, until, note.earlier + note.until - note.since};
    note.until = note.until && until ? time_max(note.until, until) : 0;
    return note;
}

Time note_start(Note note, Time now) {
    return note.since - note.earlier + (note_has_lapsed(note, now) ? now - note.until : 0);
}
