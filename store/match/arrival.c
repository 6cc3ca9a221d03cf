#include "store/match/arrival.h"

#include "core/protocol/code.h"
#include "core/text/text.h"
#include "store/match/observe.h"

void arrival_hint_at_remedy(const Store *store, const StoredMatch *match, Error *error) {
    if (match->ledger.is_observed)
        return;
    if (error->code == ERR_SEAT_TAKEN && !store->key.public.text[0])
        error_set(error, ERR_SEAT_TAKEN,
                  "the match has been accepted already, and this store has no signing key");
    if (error->code == ERR_FORKED)
        error_hint(
            error,
            "go on from the last position that both share: grasshopper rematch %s --continue",
            match->name);
    else if (error->code == ERR_SEAT_TAKEN && role_plays(match->signs, match->copy.log.header.host))
        error_hint(error, "the output of 'grasshopper code %s' tells the latecomer so",
                   match->name);
    else if (error->code == ERR_SEAT_TAKEN)
        error_hint(error, "if that was you, restore your key; if not, ask for a new invitation, "
                          "or look on with 'grasshopper receive --observe'");
}

/* In a form that can be received again. */
static bool save_evidence(const Store *store, const Arrival *arrival, Error *error) {
    const char *path = formatted("%s/private/%s.evidence", store->data, arrival->id);
    AUTO(Buffer) code = {0};
    if (arrival->turn)
        code_wrap(&code, arrival->bytes);
    return file_save(path, arrival->turn ? &code : arrival->bytes, error);
}

static bool has_claim_by(const Arrival *arrival, Side seat) {
    if (!arrival->turn)
        return game_is_won_on_time(&arrival->copy->game) && arrival->copy->game.winner == seat;
    const Tail *tail = &arrival->turn->tails[seat];
    for (unsigned i = 0; i < tail->count; i++)
        if (tail->entries[i].kind == ENTRY_CLAIM)
            return true;
    return false;
}

void arrival_note_refusal(Txn *txn, const Arrival *arrival, StoredMatch *match,
                          const MergeResult *result, Error *error) {
    Ledger *ledger = &match->ledger;
    if (ledger->conflict.is_fork)
        return;
    if (error->code == ERR_BEHIND || error->code == ERR_MISSING_TURN)
        observe_known(match, result);
    if (result->lasting) {
        text_copy_cut(ledger->conflict.warning, sizeof ledger->conflict.warning,
                      formatted("%s%s%s", error->message, error->hint[0] ? "; " : "", error->hint));
        ledger->conflict.is_fork = error->code == ERR_FORKED;
        ledger->conflict.has_claim = ledger->conflict.is_fork && match->role &&
                                     has_claim_by(arrival, opponent(role_seat(match->signs)));
        ledger->conflict.common = result->common;
    }
    if (!ledger->conflict.is_fork || save_evidence(txn->store, arrival, error))
        (void)txn_save_ledger(txn, match, error);
}

bool arrival_refuse_early_claim(Txn *txn, const Arrival *arrival, StoredMatch *match,
                                Error *error) {
    match->clock_notes.early_claim = match->dispute.entry;
    match->clock_notes.changed = true;
    if (!save_evidence(txn->store, arrival, error) || !txn_save_ledger(txn, match, error))
        return false;
    error_set(error, ERR_WRONG_TIME, "a win on time is claimed for %s, which is in the future",
              timestamp_text(match->copy.game.ended).text);
    return FAIL_HINT(error, "if it is your opponent's clock that is wrong, they can go on with "
                            "'grasshopper rematch --continue'");
}
