#include "core/match/clock_notes.h"

void witness_release(Witness *witness) {
    free(witness->notes[WHITE].items);
    free(witness->notes[BLACK].items);
    *witness = (Witness){0};
}

Note witness_note(const Witness *witness, Side seat, unsigned number) {
    const Notes *notes = &witness->notes[seat];
    return number <= notes->count ? notes->items[number - 1] : (Note){0};
}

void witness_set(Witness *witness, Side seat, unsigned number, Note note) {
    Notes *notes = &witness->notes[seat];
    Note old = witness_note(witness, seat, number);
    if (old.since == note.since && old.until == note.until && old.earlier == note.earlier &&
        old.arrived == note.arrived)
        return;
    witness->changed = true;
    while (notes->count < number)
        ARRAY_APPEND(notes, (Note){0});
    notes->items[number - 1] = note;
}

void witness_trim(Witness *witness, EntryCounts counts) {
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (witness->notes[seat].count > counts.of[seat]) {
            witness->notes[seat].count = counts.of[seat];
            witness->changed = true;
        }
}

static void raise_to(Witness *witness, unsigned *count, unsigned least) {
    witness->changed |= *count < least;
    *count = *count < least ? least : *count;
}

void witness_merge(Witness *witness, const Witness *other) {
    for (Side seat = WHITE; seat <= BLACK; seat++) {
        for (unsigned n = 1; n <= other->notes[seat].count; n++) {
            Note ours = witness_note(witness, seat, n);
            if (!ours.since && !ours.arrived)
                witness_set(witness, seat, n, witness_note(other, seat, n));
        }
        raise_to(witness, &witness->known.of[seat], other->known.of[seat]);
    }
    raise_to(witness, &witness->confirmed, other->confirmed);
    raise_to(witness, &witness->early_claim, other->early_claim);
    witness->changed |= witness->looked < other->looked;
    witness->looked = time_max(witness->looked, other->looked);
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
