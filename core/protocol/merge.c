#include "core/protocol/merge.h"

#include <stdio.h>
#include <string.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/text.h"
#include "store/match/delivery.h"

static Side invited_seat(const StoredMatch *file) {
    return opponent(file->match.header.host);
}

static const char *opponent_name(const StoredMatch *file) {
    return file->match.header.players[file->mine[WHITE] ? BLACK : WHITE];
}

/* How much of `seat`'s chain the other seat has signed for in our copy. */
static unsigned vouched_for(const Match *match, Side seat) {
    unsigned length = match->chains[opponent(seat)].length;
    return length ? match_entry(match, opponent(seat), length)->seen : 0;
}

/* Failures. Those that the player must act on are kept in the ledger, for `status` to show. */

static bool keep_warning(StoredMatch *file, const Error *error) {
    char text[sizeof error->message + sizeof error->hint + 2];
    snprintf(text, sizeof text, "%s; %s", error->message, error->hint);
    text[text_prefix(text, sizeof file->ledger.warning - 1)] = '\0';
    if (!file->ledger.forked)
        copy_text(file->ledger.warning, sizeof file->ledger.warning, text);
    return false;
}

static bool fail_missing(const StoredMatch *file, Error *error) {
    error_set(error, ERR_MISSING_TURN, "the turn follows an earlier one that has not arrived");
    return FAIL_HINT(error, "ask %s for the output of 'grasshopper code --all'",
                     opponent_name(file));
}

static bool fail_behind(StoredMatch *file, Error *error) {
    error_set(error, ERR_BEHIND,
              "your opponent has turns of yours that this copy lacks, as after restoring a backup");
    error_hint(error, "before you play on, ask for the output of 'grasshopper code --all'");
    return keep_warning(file, error);
}

static bool fail_seat_taken(StoredMatch *file, Error *error) {
    if (file->mine[file->match.header.host]) {
        error_set(error, ERR_SEAT_TAKEN,
                  "the seat is taken: another key accepted this match first");
        return FAIL_HINT(error, "the output of 'grasshopper code %s' tells the latecomer so",
                         file->name);
    }
    error_set(error, ERR_SEAT_TAKEN, "the seat is taken: another key accepted this match first");
    error_hint(error, "if that was you, restore your key; if not, ask for a new invitation");
    return keep_warning(file, error);
}

/* Drops entries until none that is left has seen one that is not. */
static EntryCounts close_counts(const Match *match, EntryCounts counts) {
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (Side seat = WHITE; seat <= BLACK; seat++)
            if (counts.of[seat] > 0 &&
                match_entry(match, seat, counts.of[seat])->seen > counts.of[opponent(seat)]) {
                counts.of[seat]--;
                dropped = true;
            }
    }
    return counts;
}

static bool fail_forked(StoredMatch *file, EntryCounts common, Error *error) {
    error_set(error, ERR_FORKED,
              "the two copies have different histories: one was rewritten, or played on from an "
              "old backup");
    error_hint(error,
               "go on from the last position that both share: grasshopper rematch %s --continue",
               file->name);
    if (!stored_is_remote(file) || file->ledger.forked)
        return false;
    keep_warning(file, error);
    file->ledger.forked = true;
    file->ledger.common = close_counts(&file->match, common);
    return false;
}

/* Joining */

/* As much of our copy as `theirs` does not contradict. */
static EntryCounts agreed_counts(const Match *ours, const Match *theirs) {
    EntryCounts agreed = match_counts(ours);
    for (Side seat = WHITE; seat <= BLACK; seat++)
        for (unsigned n = 1; n <= agreed.of[seat] && n <= theirs->chains[seat].length; n++)
            if (!entry_equal(match_entry(ours, seat, n), match_entry(theirs, seat, n)))
                agreed.of[seat] = n - 1;
    return agreed;
}

static void note_acknowledged(StoredMatch *file, unsigned count) {
    Ledger *ledger = &file->ledger;
    if (count > ledger->acknowledged)
        ledger->acknowledged = count;
    for (size_t i = 0; delivery_is_confirmed(file) && i < ledger->route_count; i++)
        ledger->routes[i].expires = 0;
}

/* Our own entries that come back, from a backup or a second device, were announced there. */
static void note_growth(StoredMatch *file, EntryCounts before) {
    Ledger *ledger = &file->ledger;
    EntryCounts after = match_counts(&file->match);
    if (!ledger->forked && !counts_equal(before, after))
        ledger->warning[0] = '\0';
    for (Side seat = WHITE; seat <= BLACK; seat++)
        for (size_t i = 0; after.of[seat] > before.of[seat] && i < ledger->route_count; i++)
            if (ledger->routes[i].served.of[seat] == before.of[seat] && file->mine[seat])
                ledger->routes[i].served.of[seat] = after.of[seat];
    if (stored_is_remote(file))
        note_acknowledged(file, vouched_for(&file->match, stored_seat(file)));
}

/* `theirs` has been verified against `seals`, wherever it is longer than ours. */
static bool join(StoredMatch *file, Store *store, const Match *theirs,
                 const ChainSignature signatures[2], Error *error) {
    EntryCounts before = match_counts(&file->match), agreed = agreed_counts(&file->match, theirs);
    if (!counts_equal(agreed, before))
        return fail_forked(file, agreed, error);
    for (Side seat = WHITE; seat <= BLACK; seat++)
        for (unsigned n = before.of[seat] + 1; n <= theirs->chains[seat].length; n++) {
            if (!match_append(&file->match, match_entry(theirs, seat, n), error))
                return false;
            file->signatures[seat] = signatures[seat];
        }
    if (!match_check(&file->match, &file->game, error) || !stored_find_seats(file, store, error))
        return false;
    if (!file->mine[WHITE] && !file->mine[BLACK])
        return fail_seat_taken(file, error);
    note_growth(file, before);
    return true;
}

bool merge_copy(StoredMatch *file, Store *store, const StoredMatch *copy, Error *error) {
    if (stored_is_remote(file)) {
        const char *bound = file->signatures[invited_seat(file)].key.text;
        const char *claimed = copy->signatures[invited_seat(file)].key.text;
        if (bound[0] && claimed[0] && strcmp(bound, claimed) != 0)
            return fail_seat_taken(file, error);
    }
    return join(file, store, &copy->match, copy->signatures, error);
}

/* Turns */

/* The keys that the turn is to be checked with: ours, unless it brings the invited seat's. */
static void gather_signatures(const StoredMatch *file, const Turn *turn,
                              ChainSignature signatures[2]) {
    for (Side seat = WHITE; seat <= BLACK; seat++) {
        const Tail *tail = &turn->tails[seat];
        signatures[seat] = file->signatures[seat];
        if (tail->count > 0)
            signatures[seat].signature = tail->signed_by.signature;
        if (tail->count > 0 && tail->signed_by.key.text[0] && seat == invited_seat(file))
            signatures[seat].key = tail->signed_by.key;
    }
}

static bool check_sender(StoredMatch *file, const Store *store, const Turn *turn,
                         const ChainSignature signatures[2], Error *error) {
    Side invited = invited_seat(file);
    const KeyText *bound = &file->signatures[invited].key;
    const KeyText *expected = bound->text[0] || !file->mine[invited] ? bound : &store->key.public;
    bool tag_differs = strcmp(turn->invited.text, "-") != 0 &&
                       strcmp(turn->invited.text, key_tag(expected).text) != 0;
    if (!signatures[turn->sender].key.text[0])
        return fail_missing(file, error);
    if (!turn_is_signed_by(turn, &signatures[turn->sender].key)) {
        if (turn->sender == invited && tag_differs && file->mine[opponent(invited)])
            return fail_seat_taken(file, error);
        error_set(error, ERR_FORGED, "the turn is not signed by %s's key: forged or altered",
                  file->match.header.players[turn->sender]);
        return FAIL_HINT(error, "ask your opponent for the output of 'grasshopper code'");
    }
    bool key_differs = bound->text[0] && strcmp(bound->text, signatures[invited].key.text) != 0;
    if (key_differs || (tag_differs && file->mine[invited])) {
        /* Anyone who has the invitation can sign an acceptance; only the host's word is kept. */
        Ledger ledger = file->ledger;
        fail_seat_taken(file, error);
        if (turn->sender == invited)
            file->ledger = ledger;
        return false;
    }
    return true;
}

/* The sender's chains: ours as far as the turn leaves them out, then what it carries. */
static bool rebuild(const StoredMatch *file, const Turn *turn, Match *theirs, Error *error) {
    for (Side seat = WHITE; seat <= BLACK; seat++) {
        const Tail *tail = &turn->tails[seat];
        unsigned length = file->match.chains[seat].length;
        unsigned kept = tail->count ? tail->entries[0].number - 1 : length;
        if (kept > length)
            return fail_missing(file, error);
        for (unsigned n = 1; n <= kept + tail->count; n++)
            if (!match_append(theirs,
                              n <= kept ? match_entry(&file->match, seat, n)
                                        : &tail->entries[n - kept - 1],
                              error))
                return false;
    }
    return true;
}

static bool verify_tail(StoredMatch *file, const Turn *turn, const Match *theirs,
                        const ChainSignature signatures[2], Side seat, Error *error) {
    const Tail *tail = &turn->tails[seat];
    if (tail->count == 0)
        return true;
    Side other = opponent(seat);
    EntryCounts counts = entry_counts(&tail->entries[tail->count - 1]);
    if (counts.of[other] > theirs->chains[other].length)
        return fail_missing(file, error);
    if (chain_verify(theirs, signatures, seat, counts, error))
        return true;
    bool builds_on_ours =
        tail->entries[0].number > 1 || (counts.of[other] > 0 && turn->tails[other].count == 0);
    if (error->code != ERR_FORGED || seat != turn->sender || !builds_on_ours)
        return false;
    /* The sender has signed this message, so its chain must grow from entries other than ours. */
    EntryCounts common = agreed_counts(&file->match, theirs);
    if (vouched_for(&file->match, other) < common.of[other])
        common.of[other] = vouched_for(&file->match, other);
    return fail_forked(file, common, error);
}

/* A reply route is never a path or a command. One that cannot be used is passed over. */
static void note_reply_route(StoredMatch *file, const char *spec) {
    Route route;
    Error ignored;
    if (spec && strlen(spec) <= MAX_REPLY_ROUTE && route_from_spec(&route, spec, &ignored) &&
        route_may_be_shared(&route) && !ledger_find(&file->ledger, &route))
        file->ledger.offered = route_spec(&route);
}

bool merge_turn(StoredMatch *file, Store *store, const Turn *turn, Error *error) {
    if (!stored_is_remote(file))
        return FAIL(error, ERR_FORGED, "the turn is for a match that is played from here alone");
    Side ours = opponent(turn->sender);
    bool from_opponent = file->mine[ours], is_first = file->match.chains[turn->sender].length == 0;
    Match theirs = {.header = file->match.header};
    ChainSignature signatures[2];
    gather_signatures(file, turn, signatures);
    if (!check_sender(file, store, turn, signatures, error))
        return false;
    if (from_opponent && turn->tails[ours].count == 0 &&
        turn->has.of[ours] > file->match.chains[ours].length)
        return fail_behind(file, error);
    bool ok = rebuild(file, turn, &theirs, error) &&
              verify_tail(file, turn, &theirs, signatures, WHITE, error) &&
              verify_tail(file, turn, &theirs, signatures, BLACK, error) &&
              join(file, store, &theirs, signatures, error);
    match_release(&theirs);
    if (!ok || !from_opponent)
        return ok;
    if (turn->has.of[ours] <= file->match.chains[ours].length)
        note_acknowledged(file, turn->has.of[ours]);
    if (is_first && (ours == file->match.header.host || file->game.phase == PHASE_INVITED))
        note_reply_route(file, turn->reply);
    return true;
}
