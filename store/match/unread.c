#include "store/match/unread.h"

/* How many entries the opponent has made; 0 where the user has no opponent. */
static unsigned count_theirs(const StoredMatch *match) {
    return seat_of_user(match) == NOBODY ? 0 : stored_chain_length(match, seat_of_opponent(match));
}

/* Raises `read` to the entries that we have answered, since those were read on another device. */
static unsigned with_answered(const StoredMatch *match, unsigned read) {
    unsigned answered = match_count_seen(&match->copy.log, seat_of_opponent(match));
    return read > answered ? read : answered;
}

static void note_read(StoredMatch *match, unsigned read) {
    match->ledger.unread.first = read < count_theirs(match) ? read + 1 : 0;
}

void unread_note_new(StoredMatch *match) {
    if (count_theirs(match) > 0 && !unread_has_any(match))
        note_read(match, with_answered(match, match->saved_counts.of[seat_of_opponent(match)]));
}

void unread_note_from(StoredMatch *match, unsigned number) {
    if (!unread_has_any(match) || number < match->ledger.unread.first)
        match->ledger.unread.first = number;
}

void unread_note_own_result(StoredMatch *match) {
    match->ledger.unread.has_result =
        seat_of_user(match) != NOBODY && (stored_is_over(match) || match->ledger.event.ruling);
}

void unread_note_shown(StoredMatch *match, EntryCounts shown) {
    if (counts_equal(shown, stored_counts(match)))
        match->ledger.unread.has_result = false;
    if (unread_has_any(match) && shown.of[seat_of_opponent(match)] >= match->ledger.unread.first)
        note_read(match, shown.of[seat_of_opponent(match)]);
}

bool unread_has_any(const StoredMatch *match) {
    unsigned first = match->ledger.unread.first;
    return first > 0 && first <= count_theirs(match);
}

bool unread_has(const StoredMatch *match, const Entry *entry) {
    return unread_has_any(match) && !stored_plays(match, entry->seat) &&
           entry->number >= match->ledger.unread.first;
}

EntryCounts unread_limit(const StoredMatch *match, EntryCounts counts) {
    if (!unread_has_any(match))
        return counts;
    unsigned read = with_answered(match, match->ledger.unread.first - 1);
    if (read < counts.of[seat_of_opponent(match)])
        counts.of[seat_of_opponent(match)] = read;
    return counts;
}

const Entry *unread_ending(const StoredMatch *match) {
    const Game *game = &match->game;
    if (!game_is_over(game) || !unread_has_any(match) || match->ledger.event.ruling)
        return NULL;
    Side other = seat_of_opponent(match);
    if (game->phase == PHASE_DECLINED ? other == game->host : other != game->ended_by)
        return NULL;
    for (unsigned n = game->taken.of[other]; n >= match->ledger.unread.first; n--)
        if (stored_entry(match, other, n)->kind != ENTRY_REMARK)
            return stored_entry(match, other, n);
    return NULL;
}

bool unread_has_result(const StoredMatch *match) {
    return stored_is_over(match) && !match->ledger.next.superseded &&
           (match->ledger.unread.has_result || unread_ending(match));
}

const Entry *unread_next_remark(const StoredMatch *match, const Entry *after) {
    if (!unread_has_any(match))
        return NULL;
    for (unsigned n = after ? after->number + 1 : match->ledger.unread.first;
         n <= count_theirs(match); n++) {
        const Entry *entry = stored_entry(match, seat_of_opponent(match), n);
        if (stored_as_news(match, entry).text)
            return entry;
    }
    return NULL;
}

unsigned unread_count_remarks(const StoredMatch *match) {
    unsigned count = 0;
    for (const Entry *entry = NULL; (entry = unread_next_remark(match, entry));)
        count++;
    return count;
}
