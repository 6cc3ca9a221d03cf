#include "store/match/stored_match.h"

void stored_release(StoredMatch *match) {
    signed_release(&match->copy);
    buffer_release(&match->saved_text);
    cJSON_Delete(match->saved_ledger);
    *match = (StoredMatch){0};
}

bool stored_find_role(StoredMatch *match, Store *store, Error *error) {
    if (stored_is_remote(match) && !store_load_key(store, error))
        return false;
    match->role = signed_role(&match->copy, &store->key.public);
    return true;
}

bool stored_add(StoredMatch *match, Entry entry, Error *error) {
    if (match->ledger.superseded && entry.kind == ENTRY_MOVE)
        return FAIL(error, ERR_MATCH_OVER, "%s goes on in a rematch", match->name);
    return signed_add(&match->copy, entry, error);
}

bool stored_write_turn(const StoredMatch *match, const Store *store, TurnScope scope, Buffer *code,
                       Error *error) {
    TurnAuthor author = {role_seat(match->role), &store->key, match->ledger.acknowledged,
                         match->name, match->ledger.shared.text};
    if (!stored_is_remote(match))
        return FAIL(error, ERR_NO_TURN,
                    "%s is played from this store alone, so it has no turn code", match->name);
    if (author.seat == NOBODY)
        return FAIL(error, ERR_NOT_YOUR_SEAT, "neither seat of %s belongs to this store's key",
                    match->name);
    return turn_write(&match->copy, &author, scope, code, error);
}

bool stored_is_remote(const StoredMatch *match) {
    return signed_is_remote(&match->copy);
}

bool stored_is_live(const StoredMatch *match) {
    return !game_is_over(&match->copy.game) && !match->ledger.superseded;
}

bool stored_is_in_play(const StoredMatch *match) {
    return match->copy.game.phase == PHASE_PLAYING && !match->ledger.superseded;
}

bool stored_awaits_us(const StoredMatch *match) {
    for (Side seat = WHITE; stored_is_live(match) && seat <= BLACK; seat++)
        if (role_plays(match->role, seat) && game_awaits(&match->copy.game, seat))
            return true;
    return false;
}

bool stored_awaits_move(const StoredMatch *match) {
    Side turn = game_turn(&match->copy.game);
    return role_plays(match->role, turn) && game_may_move(&match->copy.game, turn);
}

bool stored_has_offer(const StoredMatch *match, OfferKind offer) {
    const unsigned *open = match->copy.game.open[offer];
    return (role_plays(match->role, WHITE) && open[BLACK]) ||
           (role_plays(match->role, BLACK) && open[WHITE]);
}

bool stored_may_claim(const StoredMatch *match, Time now) {
    Time deadline = game_deadline(&match->copy.game);
    return deadline && now >= deadline + CLAIM_GRACE && !match->ledger.superseded &&
           role_plays(match->role, opponent(game_turn(&match->copy.game)));
}
