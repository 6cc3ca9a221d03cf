#include "store/match/unread.h"

#include "store/match/stored_match.h"

/* It is empty where both seats are played from here. */
static const Chain *their_chain(const StoredMatch *match) {
    static const Chain none;
    Side seat = seat_of_user(match);
    return seat == NOBODY ? &none : &match->copy.log.chains[opponent(seat)];
}

/* What we have answered, on another device, has been read there. */
void unread_note_new(StoredMatch *match) {
    const Chain *theirs = their_chain(match);
    if (theirs->length == 0 || unread_has_any(match))
        return;
    Side other = theirs->entries[0].seat;
    unsigned saved = match->saved_counts.of[other];
    unsigned answered = match_count_seen(&match->copy.log, other);
    unsigned read = saved > answered ? saved : answered;
    match->ledger.unread.first = read < theirs->length ? read + 1 : 0;
}

void unread_note_own_result(StoredMatch *match) {
    match->ledger.unread.has_result =
        seat_of_user(match) != NOBODY && (game_is_over(&match->game) || match->ledger.event.ruling);
}

void unread_note_shown(StoredMatch *match, EntryCounts shown) {
    const Chain *theirs = their_chain(match);
    if (counts_equal(shown, stored_counts(match)))
        match->ledger.unread.has_result = false;
    if (!unread_has_any(match))
        return;
    unsigned read = shown.of[theirs->entries[0].seat];
    if (read >= match->ledger.unread.first)
        match->ledger.unread.first = read < theirs->length ? read + 1 : 0;
}

bool unread_has_any(const StoredMatch *match) {
    unsigned first = match->ledger.unread.first;
    return first > 0 && first <= their_chain(match)->length;
}

bool unread_has(const StoredMatch *match, const Entry *entry) {
    return unread_has_any(match) && !stored_plays(match, entry->seat) &&
           entry->number >= match->ledger.unread.first;
}

EntryCounts unread_limit(const StoredMatch *match, EntryCounts counts) {
    if (!unread_has_any(match))
        return counts;
    Side other = their_chain(match)->entries[0].seat;
    unsigned read = match->ledger.unread.first - 1;
    unsigned answered = match_count_seen(&match->copy.log, other);
    unsigned seen = read > answered ? read : answered;
    if (seen < counts.of[other])
        counts.of[other] = seen;
    return counts;
}

const Entry *unread_ending(const StoredMatch *match) {
    const Game *game = &match->game;
    const Chain *theirs = their_chain(match);
    if (!game_is_over(game) || !unread_has_any(match) || match->ledger.event.ruling)
        return NULL;
    Side other = theirs->entries[0].seat;
    if (game->phase == PHASE_DECLINED ? other == game->host : other != game->ended_by)
        return NULL;
    for (unsigned n = game->taken.of[other]; n >= match->ledger.unread.first; n--)
        if (theirs->entries[n - 1].kind != ENTRY_REMARK)
            return &theirs->entries[n - 1];
    return NULL;
}

bool unread_has_result(const StoredMatch *match) {
    return game_is_over(&match->game) && !match->ledger.next.superseded &&
           (match->ledger.unread.has_result || unread_ending(match));
}

const Entry *unread_next_remark(const StoredMatch *match, const Entry *after) {
    if (!unread_has_any(match))
        return NULL;
    const Chain *theirs = their_chain(match);
    for (unsigned i = after ? after->number : match->ledger.unread.first - 1; i < theirs->length;
         i++)
        if (theirs->entries[i].text)
            return &theirs->entries[i];
    return NULL;
}

unsigned unread_count_remarks(const StoredMatch *match) {
    unsigned count = 0;
    for (const Entry *entry = NULL; (entry = unread_next_remark(match, entry));)
        count++;
    return count;
}
