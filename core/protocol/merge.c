#include "core/protocol/merge.h"

typedef struct {
    SignedMatch *copy;
    Role role;
    const KeyText *ours;
    MergeResult *result;
    Error *error;
} Merge;

/* Failures */

static bool fail_missing(Merge merge) {
    Side other = role_plays(merge.role, WHITE) ? BLACK : WHITE; /* an observer may ask either */
    error_set(merge.error, ERR_MISSING_TURN,
              "the turn follows an earlier one that has not arrived");
    return FAIL_HINT(merge.error, "ask %s for the output of 'grasshopper code --all'",
                     merge.copy->log.header.players[other]);
}

/* The conflict lasts only where we thought that the invited seat was ours. Anyone who has the
 * invitation can sign an acceptance, so a latecomer's turn proves nothing. */
static bool fail_seat_taken(Merge merge, bool from_latecomer) {
    bool we_invited = role_plays(merge.role, merge.copy->log.header.host);
    merge.result->lasting = merge.role != ROLE_OBSERVER && !we_invited && !from_latecomer;
    return FAIL(merge.error, ERR_SEAT_TAKEN, SEAT_TAKEN_MESSAGE);
}

/* The two copies agree on no more than `common`. */
static bool fail_forked(Merge merge, EntryCounts common) {
    Game shared; /* replay stops at any entry that has seen more than that */
    match_replay(&merge.copy->log, common, &shared);
    merge.result->common = shared.taken;
    merge.result->lasting = signed_is_remote(merge.copy);
    return FAIL(merge.error, ERR_FORKED,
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

static void add_all(Match *log, const Entry *entries, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        match_add(log, entries[i]);
}

/* Gives our copy the longer of each chain. The signatures of `theirs` have been verified wherever
 * it is the longer. */
static bool join(Merge merge, const SignedMatch *theirs) {
    SignedMatch *copy = merge.copy;
    EntryCounts agreed = agreed_counts(&copy->log, &theirs->log);
    if (!counts_equal(agreed, merge.result->before))
        return fail_forked(merge, agreed);

    AUTO(SignedMatch) joined = {.id = copy->id, .log.header = copy->log.header};
    FOR_EACH_SIDE (seat) {
        const SignedMatch *longer =
            theirs->log.chains[seat].length > agreed.of[seat] ? theirs : copy;
        joined.signatures[seat] = longer->signatures[seat];
        /* Our own entries are kept, since they may have the text of an encrypted remark. */
        add_all(&joined.log, copy->log.chains[seat].entries, agreed.of[seat]);
        for (unsigned n = agreed.of[seat] + 1; n <= longer->log.chains[seat].length; n++)
            match_add(&joined.log, *match_entry(&longer->log, seat, n));
    }
    if (!match_check(&joined.log, &joined.game, merge.error))
        return false;
    if (merge.role != ROLE_OBSERVER && signed_role(&joined, merge.ours) != merge.role)
        return fail_seat_taken(merge, false);

    SignedMatch old = *copy;
    *copy = joined;
    joined = old; /* which is then released */
    Side seat = role_seat(merge.role);
    if (signed_is_remote(copy) && seat != NOBODY)
        merge.result->confirmed = match_count_seen(&copy->log, seat);
    return true;
}

/* Whether the two copies have given the invited seat to different keys. */
static bool has_rival(const SignedMatch *copy, const SignedMatch *theirs) {
    Side invited = opponent(copy->log.header.host);
    const char *a = copy->signatures[invited].key.text, *b = theirs->signatures[invited].key.text;
    return a[0] && b[0] && !same_text(a, b);
}

bool merge_copy(SignedMatch *copy, Role role, const KeyText *ours, const SignedMatch *other,
                MergeResult *result, Error *error) {
    Merge merge = {.copy = copy, .role = role, .ours = ours, .result = result, .error = error};
    *result = (MergeResult){.before = match_counts(&copy->log)};
    if (has_rival(copy, other))
        return fail_seat_taken(merge, false);
    return join(merge, other);
}

/* Turns. `theirs` is the sender's copy, as far as the turn lets us rebuild it. */

/* Gives `theirs` its keys and signatures, and checks that the turn comes from the seat's holder.
 * The keys are those of our copy, unless the turn brings that of the invited seat. */
static bool check_sender(Merge merge, const Turn *turn, SignedMatch *theirs) {
    STRING_SCOPE;
    Side sender = turn->sender, invited = opponent(theirs->log.header.host);
    FOR_EACH_SIDE (seat) {
        const Tail *tail = &turn->tails[seat];
        ChainSignature *chain = &theirs->signatures[seat];
        *chain = merge.copy->signatures[seat];
        if (tail->count > 0)
            chain->signature = tail->signed_by.signature;
        if (tail->count > 0 && tail->signed_by.key.text[0] && seat == invited)
            chain->key = tail->signed_by.key;
    }
    bool we_are_invited = role_plays(merge.role, invited);
    const KeyText *key = &theirs->signatures[sender].key,
                  *expected = &merge.copy->signatures[invited].key;
    if (we_are_invited && !expected->text[0])
        expected = merge.ours;
    bool names_other =
        !same_text(turn->invited, "-") && !same_text(turn->invited, key_tag(expected));
    if (!key->text[0])
        return fail_missing(merge);
    if (!frame_is_signed_by(&turn->bytes, key)) {
        if (sender == invited && names_other && role_plays(merge.role, opponent(invited)))
            return fail_seat_taken(merge, true);
        error_set(merge.error, ERR_FORGED, "the turn is not signed by %s's key: forged or altered",
                  theirs->log.header.players[sender]);
        return FAIL_HINT(merge.error, "ask your opponent for the output of 'grasshopper code'");
    }
    if (has_rival(merge.copy, theirs) || (names_other && we_are_invited))
        return fail_seat_taken(merge, sender == invited);
    return true;
}

/* Checks the signature on the entries that the turn carries for one seat. */
static bool verify_tail(Merge merge, const Turn *turn, const SignedMatch *theirs, Side seat) {
    const Match *ours = &merge.copy->log;
    const Tail *tail = &turn->tails[seat];
    if (tail->count == 0)
        return true;
    Side other = opponent(seat);
    EntryCounts counts = entry_counts(&tail->entries[tail->count - 1]);
    if (counts.of[other] > theirs->log.chains[other].length)
        return fail_missing(merge);
    if (chain_verify(theirs, seat, counts, merge.error))
        return true;
    bool builds_on_ours =
        tail->entries[0].number > 1 || (counts.of[other] > 0 && turn->tails[other].count == 0);
    if (seat != turn->sender || !builds_on_ours)
        return false;
    /* The sender has signed this message, so their chain must grow from entries other than ours. */
    EntryCounts common = agreed_counts(ours, &theirs->log);
    unsigned seen = match_count_seen(ours, other);
    if (seen < common.of[other])
        common.of[other] = seen;
    return fail_forked(merge, common);
}

bool merge_turn(SignedMatch *copy, Role role, const KeyText *ours, const Turn *turn,
                MergeResult *result, Error *error) {
    Merge merge = {.copy = copy, .role = role, .ours = ours, .result = result, .error = error};
    AUTO(SignedMatch) theirs = {.log.header = copy->log.header};
    Side sender = turn->sender, receiver = opponent(sender);
    EntryCounts before = match_counts(&copy->log);
    unsigned confirmed = turn->has.of[receiver];
    *result = (MergeResult){.before = before};
    if (!signed_is_remote(copy))
        return FAIL(error, ERR_FORGED, "the turn is for a match that is played from here alone");
    if (!check_sender(merge, turn, &theirs))
        return false;
    result->has = turn->has;
    if (role_plays(role, receiver) && turn->tails[receiver].count == 0 &&
        confirmed > before.of[receiver]) {
        result->lasting = true;
        error_set(error, ERR_BEHIND, BEHIND_MESSAGE);
        return FAIL_HINT(error, CATCH_UP_HINT);
    }

    /* Each of the sender's chains is ours as far as the turn leaves it out, and then the turn's. */
    FOR_EACH_SIDE (seat) {
        const Tail *tail = &turn->tails[seat];
        unsigned kept = tail->count ? tail->entries[0].number - 1 : before.of[seat];
        if (kept > before.of[seat])
            return fail_missing(merge);
        add_all(&theirs.log, copy->log.chains[seat].entries, kept);
        add_all(&theirs.log, tail->entries, tail->count);
    }
    if (!verify_tail(merge, turn, &theirs, WHITE) || !verify_tail(merge, turn, &theirs, BLACK) ||
        !join(merge, &theirs))
        return false;
    if (role_seat(role) != receiver)
        return true;

    EntryCounts after = match_counts(&copy->log);
    if (confirmed > result->confirmed && confirmed <= after.of[receiver])
        result->confirmed = confirmed;
    /* Take a reply route only with news or at the start, so that an old turn which comes again
     * cannot bring an old route back. */
    bool is_start = before.of[sender] == 0 &&
                    (receiver == copy->log.header.host || copy->game.phase == PHASE_INVITED);
    result->takes_reply = after.of[sender] > before.of[sender] || is_start;
    return true;
}
