#include "core/protocol/merge.h"

typedef struct {
    SignedMatch *copy;
    Role role;
    const KeyText *ours;
    MergeResult *result;
    Error *error;
} Merge;

static Side invited_seat(const SignedMatch *copy) {
    return opponent(copy->log.header.host);
}

/* Failures */

static bool fail_missing(const Merge *merge) {
    Side other = role_plays(merge->role, WHITE) ? BLACK : WHITE; /* to an observer, either */
    error_set(merge->error, ERR_MISSING_TURN,
              "the turn follows an earlier one that has not arrived");
    return FAIL_HINT(merge->error, "ask %s for the output of 'grasshopper code --all'",
                     merge->copy->log.header.players[other]);
}

static bool fail_behind(const Merge *merge) {
    merge->result->lasting = true;
    error_set(merge->error, ERR_BEHIND, BEHIND_MESSAGE);
    return FAIL_HINT(merge->error, CATCH_UP_HINT);
}

/* Anyone who has the invitation can sign an acceptance, so a latecomer's word does not last. */
static bool fail_seat_taken(const Merge *merge, bool from_latecomer) {
    bool we_invited = role_plays(merge->role, merge->copy->log.header.host);
    merge->result->lasting = merge->role != ROLE_OBSERVER && !we_invited && !from_latecomer;
    return FAIL(merge->error, ERR_SEAT_TAKEN, SEAT_TAKEN_MESSAGE);
}

/* Drops entries until none that is left has seen one that is not. */
static EntryCounts close_counts(const Match *log, EntryCounts counts) {
    for (bool dropped = true; dropped;) {
        dropped = false;
        FOR_EACH_SIDE (seat)
            if (counts.of[seat] > 0 &&
                match_entry(log, seat, counts.of[seat])->seen > counts.of[opponent(seat)]) {
                counts.of[seat]--;
                dropped = true;
            }
    }
    return counts;
}

static bool fail_forked(const Merge *merge, EntryCounts common) {
    merge->result->lasting = signed_is_remote(merge->copy);
    merge->result->common = close_counts(&merge->copy->log, common);
    return FAIL(merge->error, ERR_FORKED,
                "the two copies have different histories: one was rewritten, or played on from an "
                "old backup");
}

/* Joining */

/* As much of our log as `theirs` does not contradict. */
static EntryCounts agreed_counts(const Match *ours, const Match *theirs) {
    EntryCounts agreed = match_counts(ours);
    FOR_EACH_SIDE (seat)
        for (unsigned n = 1; n <= agreed.of[seat] && n <= theirs->chains[seat].length; n++)
            if (!entry_equal(match_entry(ours, seat, n), match_entry(theirs, seat, n)))
                agreed.of[seat] = n - 1;
    return agreed;
}

static bool append_all(Match *log, const Entry *entries, unsigned count, Error *error) {
    for (unsigned i = 0; i < count; i++)
        if (!match_append(log, &entries[i], error))
            return false;
    return true;
}

/* Gives `joined` the longer of each chain, and checks what comes of that. */
static bool combine(const Merge *merge, const SignedMatch *theirs, SignedMatch *joined) {
    const SignedMatch *ours = merge->copy;
    FOR_EACH_SIDE (seat) {
        bool grows = theirs->log.chains[seat].length > ours->log.chains[seat].length;
        const SignedMatch *longer = grows ? theirs : ours;
        const Chain *chain = &longer->log.chains[seat];
        joined->signatures[seat] = longer->signatures[seat];
        if (!append_all(&joined->log, chain->entries, chain->length, merge->error))
            return false;
    }
    if (!match_check(&joined->log, &joined->game, merge->error))
        return false;
    return merge->role == ROLE_OBSERVER || signed_role(joined, merge->ours) == merge->role ||
           fail_seat_taken(merge, false);
}

/* `theirs` has been verified wherever it is longer than ours. */
static bool join(const Merge *merge, const SignedMatch *theirs) {
    SignedMatch *copy = merge->copy, joined = {.id = copy->id, .log.header = copy->log.header};
    EntryCounts agreed = agreed_counts(&copy->log, &theirs->log);
    if (!counts_equal(agreed, match_counts(&copy->log)))
        return fail_forked(merge, agreed);
    if (!combine(merge, theirs, &joined)) {
        signed_release(&joined);
        return false;
    }
    signed_release(copy);
    *copy = joined;
    if (signed_is_remote(copy) && role_seat(merge->role) != NOBODY)
        merge->result->confirmed = match_count_seen(&copy->log, role_seat(merge->role));
    return true;
}

static bool are_rival_keys(const KeyText *a, const KeyText *b) {
    return a->text[0] && b->text[0] && strcmp(a->text, b->text) != 0;
}

bool merge_copy(SignedMatch *copy, Role role, const KeyText *ours, const SignedMatch *other,
                MergeResult *result, Error *error) {
    Merge merge = {copy, role, ours, result, error};
    Side invited = invited_seat(copy);
    *result = (MergeResult){.before = match_counts(&copy->log)};
    if (are_rival_keys(&copy->signatures[invited].key, &other->signatures[invited].key))
        return fail_seat_taken(&merge, false);
    return join(&merge, other);
}

/* Turns. `theirs` is the sender's copy, as far as the turn lets us rebuild it. */

/* The keys that the turn is to be checked with: ours, unless it brings the invited seat's. */
static void gather_signatures(const SignedMatch *copy, const Turn *turn, SignedMatch *theirs) {
    FOR_EACH_SIDE (seat) {
        const Tail *tail = &turn->tails[seat];
        theirs->signatures[seat] = copy->signatures[seat];
        if (tail->count > 0)
            theirs->signatures[seat].signature = tail->signed_by.signature;
        if (tail->count > 0 && tail->signed_by.key.text[0] && seat == invited_seat(copy))
            theirs->signatures[seat].key = tail->signed_by.key;
    }
}

static bool check_sender(const Merge *merge, const Turn *turn, const SignedMatch *theirs) {
    Side invited = invited_seat(theirs);
    bool we_are_invited = role_plays(merge->role, invited);
    const KeyText *bound = &merge->copy->signatures[invited].key;
    const KeyText *expected = bound->text[0] || !we_are_invited ? bound : merge->ours;
    bool tag_differs = strcmp(turn->invited.text, "-") != 0 &&
                       strcmp(turn->invited.text, key_tag(expected).text) != 0;
    if (!theirs->signatures[turn->sender].key.text[0])
        return fail_missing(merge);
    if (!turn_is_signed_by(turn, &theirs->signatures[turn->sender].key)) {
        if (turn->sender == invited && tag_differs && role_plays(merge->role, opponent(invited)))
            return fail_seat_taken(merge, true);
        error_set(merge->error, ERR_FORGED, "the turn is not signed by %s's key: forged or altered",
                  theirs->log.header.players[turn->sender]);
        return FAIL_HINT(merge->error, "ask your opponent for the output of 'grasshopper code'");
    }
    if (are_rival_keys(bound, &theirs->signatures[invited].key) || (tag_differs && we_are_invited))
        return fail_seat_taken(merge, turn->sender == invited);
    return true;
}

/* The sender's chain: ours as far as the turn leaves it out, then what the turn carries. */
static bool rebuild_chain(const Merge *merge, const Tail *tail, Side seat, Match *theirs) {
    const Chain *ours = &merge->copy->log.chains[seat];
    unsigned kept = tail->count ? tail->entries[0].number - 1 : ours->length;
    if (kept > ours->length)
        return fail_missing(merge);
    if (!append_all(theirs, ours->entries, kept, merge->error))
        return false;
    return append_all(theirs, tail->entries, tail->count, merge->error);
}

static bool verify_tail(const Merge *merge, const Turn *turn, const SignedMatch *theirs,
                        Side seat) {
    const Match *ours = &merge->copy->log;
    const Tail *tail = &turn->tails[seat];
    if (tail->count == 0)
        return true;
    Side other = opponent(seat);
    EntryCounts counts = entry_counts(&tail->entries[tail->count - 1]);
    if (counts.of[other] > theirs->log.chains[other].length)
        return fail_missing(merge);
    if (chain_verify(&theirs->log, theirs->signatures, seat, counts, merge->error))
        return true;
    bool builds_on_ours =
        tail->entries[0].number > 1 || (counts.of[other] > 0 && turn->tails[other].count == 0);
    if (merge->error->code != ERR_FORGED || seat != turn->sender || !builds_on_ours)
        return false;
    /* The sender has signed this message, so its chain must grow from entries other than ours. */
    EntryCounts common = agreed_counts(ours, &theirs->log);
    if (match_count_seen(ours, other) < common.of[other])
        common.of[other] = match_count_seen(ours, other);
    return fail_forked(merge, common);
}

static bool rebuild(const Merge *merge, const Turn *turn, SignedMatch *theirs) {
    Side receiver = opponent(turn->sender);
    gather_signatures(merge->copy, turn, theirs);
    if (!check_sender(merge, turn, theirs))
        return false;
    merge->result->has = turn->has;
    if (role_plays(merge->role, receiver) && turn->tails[receiver].count == 0 &&
        turn->has.of[receiver] > merge->result->before.of[receiver])
        return fail_behind(merge);
    FOR_EACH_SIDE (seat)
        if (!rebuild_chain(merge, &turn->tails[seat], seat, &theirs->log))
            return false;
    return verify_tail(merge, turn, theirs, WHITE) && verify_tail(merge, turn, theirs, BLACK);
}

bool merge_turn(SignedMatch *copy, Role role, const KeyText *ours, const Turn *turn,
                MergeResult *result, Error *error) {
    Merge merge = {copy, role, ours, result, error};
    AUTO(SignedMatch) theirs = {.log.header = copy->log.header};
    Side receiver = opponent(turn->sender);
    *result = (MergeResult){.before = match_counts(&copy->log)};
    if (!signed_is_remote(copy))
        return FAIL(error, ERR_FORGED, "the turn is for a match that is played from here alone");
    bool ok = rebuild(&merge, turn, &theirs) && join(&merge, &theirs);
    if (!ok || role_seat(role) != receiver)
        return ok;
    unsigned has = turn->has.of[receiver];
    if (has > result->confirmed && has <= copy->log.chains[receiver].length)
        result->confirmed = has;
    /* Only with news, so that an old turn which comes again cannot bring an old route back. */
    unsigned before = result->before.of[turn->sender];
    if (copy->log.chains[turn->sender].length > before ||
        (before == 0 && (receiver == copy->log.header.host || copy->game.phase == PHASE_INVITED)))
        result->reply = turn->reply;
    return true;
}
