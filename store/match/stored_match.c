#include "store/match/stored_match.h"

#include "core/protocol/merge.h"

void stored_release(StoredMatch *match) {
    signed_release(&match->copy);
    clock_notes_release(&match->clock_notes);
    buffer_release(&match->saved_text);
    cJSON_Delete(match->saved_ledger);
    *match = (StoredMatch){0};
}

void stored_move(StoredMatch *to, StoredMatch *from) {
    stored_release(to);
    *to = *from;
    *from = (StoredMatch){0};
}

bool stored_find_role(StoredMatch *match, Store *store, Error *error) {
    if (stored_is_remote(match) && !store_load_key(store, error))
        return false;
    const Header *header = &match->copy.log.header;
    match->signs = signed_role(&match->copy, &store->key.public);
    if (match->ledger.is_observed ||
        (match->ledger.keys.is_host && !role_plays(match->signs, header->host)))
        match->signs = ROLE_OBSERVER;
    Role hosted =
        (header->hosted[WHITE] ? ROLE_WHITE : 0) | (header->hosted[BLACK] ? ROLE_BLACK : 0);
    match->role = match->signs & ~hosted;
    return true;
}

bool stored_lacks_key(const StoredMatch *match) {
    return stored_is_remote(match) && !match->signs && !match->ledger.is_observed;
}

bool stored_check_key(const StoredMatch *match, const Store *store, Error *error) {
    return !stored_lacks_key(match) || store_fail_no_key(store, match->name, error);
}

bool stored_check_not_observed(const StoredMatch *match, Error *error) {
    return !match->ledger.is_observed ||
           FAIL(error, ERR_NOT_YOUR_SEAT, "%s is other people's match, which you only observe",
                match->name);
}

bool stored_has_source(const StoredMatch *match) {
    return (stored_is_remote(match) && ledger_has_two_way_route(&match->ledger)) ||
           link_has_relay(&match->links[LINK_GUEST]) ||
           link_has_relay(&match->links[LINK_SECOND_GUEST]);
}

bool stored_is_in_event(const StoredMatch *match) {
    return match->copy.log.header.event[0];
}

bool stored_is_others_in_event(const StoredMatch *match) {
    return match->ledger.event.name[0] && !match->role && !stored_lacks_key(match);
}

bool stored_is_deadlocked(const StoredMatch *match) {
    return match->dispute.kind && match->dispute.kind != DISPUTE_AHEAD;
}

bool stored_is_behind(const StoredMatch *match) {
    FOR_EACH_SIDE (seat)
        if (role_plays(match->signs, seat) &&
            match->clock_notes.known.of[seat] > match->copy.log.chains[seat].length)
            return !match->ledger.conflict.is_fork;
    return false;
}

bool stored_write_turn(const StoredMatch *match, const Store *store, TurnScope scope, Buffer *code,
                       Error *error) {
    TurnAuthor author = {match->signs == ROLE_BLACK ? BLACK : WHITE,
                         &store->key,
                         match->ledger.routes.acknowledged,
                         match->name,
                         match->ledger.reply.shared.text,
                         match->ledger.reply.shared_from > match->ledger.routes.acknowledged};
    if (!stored_is_remote(match))
        return FAIL(error, ERR_NO_TURN,
                    "%s is played from this store alone, so it has no turn code", match->name);
    if (!stored_check_not_observed(match, error) || !stored_check_key(match, store, error)) {
        error->code = ERR_NOT_YOUR_SEAT;
        return false;
    }
    if (match->signs == ROLE_BOTH)
        scope.kind = TURN_WHOLE;
    return turn_write(&match->copy, &author, scope, code, error);
}

bool stored_is_remote(const StoredMatch *match) {
    return signed_is_remote(&match->copy);
}

bool stored_is_against(const StoredMatch *match, const char *key) {
    Side seat = role_seat(match->role);
    return seat != NOBODY && strcmp(match->copy.signatures[opponent(seat)].key.text, key) == 0;
}

bool stored_is_live(const StoredMatch *match) {
    return !game_is_over(&match->game) && !match->ledger.next.superseded;
}

bool stored_has_result(const StoredMatch *match) {
    return match->game.phase == PHASE_FINISHED && !match->ledger.next.superseded;
}

bool stored_is_in_play(const StoredMatch *match) {
    return match->game.phase == PHASE_PLAYING && !match->ledger.next.superseded;
}

bool stored_awaits_next_game(const StoredMatch *match) {
    bool guest_has_left = match->ledger.guest.stopped && !link_exists(&match->links[LINK_GUEST]);
    return game_has_next_game(&match->game) && !match->ledger.next.game.text[0] &&
           !match->ledger.next.superseded && !guest_has_left;
}

bool stored_owes_next_game(const StoredMatch *match) {
    if (!stored_awaits_next_game(match) || match->ledger.is_observed)
        return false;
    return !stored_is_remote(match) ||
           (role_plays(match->role, opponent(match->game.ended_by)) && !match->dispute.kind &&
            !match->ledger.conflict.warning[0] && !stored_is_behind(match));
}

bool stored_awaits_us(const StoredMatch *match) {
    for (Side seat = WHITE; stored_is_live(match) && seat <= BLACK; seat++)
        if (role_plays(match->role, seat) &&
            (game_awaits(&match->game, seat) || stored_is_deadlocked(match)))
            return true;
    return false;
}

bool stored_awaits_move(const StoredMatch *match) {
    Side turn = game_turn(&match->game);
    return role_plays(match->role, turn) && game_may_move(&match->game, turn) &&
           !stored_is_deadlocked(match);
}

bool stored_has_offer(const StoredMatch *match, OfferKind offer) {
    const unsigned *open = match->game.open[offer];
    return (role_plays(match->role, WHITE) && open[BLACK]) ||
           (role_plays(match->role, BLACK) && open[WHITE]);
}

const char *dispute_reason(DisputeKind kind) {
    static const char *const reasons[] = {
        [DISPUTE_CONFIRMED] = "it undoes a move that had been confirmed",
        [DISPUTE_IN_TIME] = "the move was made in time",
        [DISPUTE_TOO_EARLY] =
            "the time had not run out, counted from when the turn could be fetched",
        [DISPUTE_AHEAD] = "it is dated ahead",
    };
    return reasons[kind];
}

void stored_set_ruling(StoredMatch *match, Score ruling) {
    match->ledger.event.ruling = ruling;
}

bool stored_add_plan(StoredMatch *match, const Plan *plan, Error *error) {
    return plans_add(&match->ledger.plans, plan, error);
}

void stored_drop_plan(StoredMatch *match, size_t number) {
    Plans *plans = &match->ledger.plans;
    if (number == 0)
        plans->count = 0;
    else
        array_remove(plans->items, &plans->count, number - 1, sizeof(Plan));
}
