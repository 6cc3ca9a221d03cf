#include "store/match/stored_match.h"

#include <string.h>

#include "core/protocol/merge.h"

void stored_release(StoredMatch *match) {
    signed_release(&match->copy);
    witness_release(&match->witness);
    buffer_release(&match->saved_text);
    cJSON_Delete(match->saved_ledger);
    *match = (StoredMatch){0};
}

bool stored_find_role(StoredMatch *match, Store *store, Error *error) {
    if (stored_is_remote(match) && !store_load_key(store, error))
        return false;
    match->role = signed_role(&match->copy, &store->key.public);
    if (match->ledger.is_observed ||
        (match->ledger.is_host && !role_plays(match->role, match->copy.log.header.host)))
        match->role = ROLE_OBSERVER;
    return true;
}

bool stored_lacks_key(const StoredMatch *match) {
    return stored_is_remote(match) && match->role == ROLE_OBSERVER && !match->ledger.is_observed;
}

bool stored_check_key(const StoredMatch *match, const Store *store, Error *error) {
    return !stored_lacks_key(match) || store_fail_no_key(store, match->name, error);
}

bool stored_check_not_observed(const StoredMatch *match, Error *error) {
    return !match->ledger.is_observed ||
           FAIL(error, ERR_NOT_YOUR_SEAT, "%s is other people's match, which you only observe",
                match->name);
}

static bool has_route_to_opponent(const Ledger *ledger) {
    for (size_t i = 0; i < ledger->route_count && !ledger->guest.stopped; i++)
        if (ledger_leads_to_opponent(ledger, &ledger->routes[i].route))
            return true;
    return false;
}

bool stored_has_source(const StoredMatch *match) {
    return (stored_is_remote(match) && ledger_has_two_way_route(&match->ledger)) ||
           link_has_relay(&match->links[LINK_GUEST]);
}

bool stored_link_reaches_guest(const StoredMatch *match) {
    return link_has_relay(&match->links[LINK_GUEST]) && match->ledger.links[LINK_GUEST].is_used;
}

static unsigned count_told(const StoredMatch *match, Side seat) {
    EntryCounts by_link = match->ledger.links[LINK_GUEST].progress.served;
    unsigned by_route = ledger_count_told(&match->ledger, seat);
    return stored_link_reaches_guest(match) && by_link.of[seat] > by_route ? by_link.of[seat]
                                                                           : by_route;
}

Standpoint stored_standpoint(const StoredMatch *match) {
    Side seat = match->copy.log.header.kind == MATCH_LOCAL ? NOBODY : role_seat(match->role);
    return (Standpoint){
        .log = &match->copy.log,
        .witness = &match->witness,
        .seat = seat,
        .has_route = has_route_to_opponent(&match->ledger) || stored_link_reaches_guest(match),
        .served = seat == NOBODY ? 0 : count_told(match, seat),
        .now = match->now,
    };
}

void stored_update(StoredMatch *match, Time now) {
    match->now = now;
    Standpoint view = stored_standpoint(match);
    EntryCounts applied = match_counts(view.log);
    match->dispute = fair_dispute(&view);
    if (match->dispute.kind && match->dispute.entry <= applied.of[opponent(view.seat)])
        applied.of[opponent(view.seat)] = match->dispute.entry - 1;
    if (match->dispute.kind || game_deadline(&match->copy.game))
        fair_replay(&view, applied, &match->game);
    else
        match->game = match->copy.game; /* the same, and faster */
    if (stored_is_deadlocked(match))
        match->game.clock.control.time = 0;
}

bool stored_is_deadlocked(const StoredMatch *match) {
    return match->dispute.kind && match->dispute.kind != DISPUTE_AHEAD;
}

bool stored_is_behind(const StoredMatch *match) {
    Standpoint view = stored_standpoint(match);
    return fair_is_behind(&view) && !match->ledger.forked;
}

/* Adding an entry */

static bool fail_disputed(const StoredMatch *match, Error *error) {
    error_set(error, ERR_DISPUTED, "%s is disputed: it is over in your opponent's copy",
              match->name);
    return FAIL_HINT(error, "'grasshopper status %s' says what can be done", match->name);
}

static bool check_own_claim(const StoredMatch *match, Error *error) {
    Time at = stored_claimable_at(match, error);
    return at && (at <= match->now || FAIL(error, ERR_TOO_EARLY,
                                           "your opponent has not had all their time, and a day "
                                           "more, since the turn reached them"));
}

static bool check_notes(const StoredMatch *match, const Entry *entry, Error *error) {
    if (match->ledger.superseded && entry->kind == ENTRY_MOVE)
        return FAIL(error, ERR_MATCH_OVER, "%s goes on in a rematch", match->name);
    if (stored_is_behind(match)) {
        error_set(error, ERR_BEHIND, BEHIND_MESSAGE);
        return FAIL_HINT(error, CATCH_UP_HINT);
    }
    if (stored_is_deadlocked(match) && entry->kind != ENTRY_REMARK && entry->kind != ENTRY_RESIGN)
        return fail_disputed(match, error);
    return entry->kind != ENTRY_CLAIM || !role_plays(match->role, entry->seat) ||
           !entry_check(&match->copy.game, entry, IGNORED) || check_own_claim(match, error);
}

/* While a result is disputed, our entries cross it. One that has seen it accepts it. */
static bool add_to_log(StoredMatch *match, Entry entry, Error *error) {
    unsigned applied = match->game.taken.of[opponent(entry.seat)];
    if (applied == match->copy.log.chains[opponent(entry.seat)].length)
        return signed_add(&match->copy, entry, error);
    if (entry.kind != ENTRY_RESIGN)
        return signed_add_crossing(&match->copy, entry, applied, error);
    entry.kind = ENTRY_REMARK;
    entry.text = entry.text ? entry.text : "I accept this result.";
    return signed_add(&match->copy, entry, error);
}

bool stored_add(StoredMatch *match, Entry entry, Error *error) {
    stored_update(match, time_max(match->now, entry.time));
    bool added = check_notes(match, &entry, error) && add_to_log(match, entry, error);
    stored_update(match, match->now);
    return added;
}

bool stored_write_turn(const StoredMatch *match, const Store *store, TurnScope scope, Buffer *code,
                       Error *error) {
    TurnAuthor author = {
        role_seat(match->role),     &store->key,
        match->ledger.acknowledged, match->name,
        match->ledger.shared.text,  match->ledger.shared_from > match->ledger.acknowledged};
    if (!stored_is_remote(match))
        return FAIL(error, ERR_NO_TURN,
                    "%s is played from this store alone, so it has no turn code", match->name);
    if (!stored_check_not_observed(match, error) || !stored_check_key(match, store, error)) {
        error->code = ERR_NOT_YOUR_SEAT;
        return false;
    }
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
    return !game_is_over(&match->game) && !match->ledger.superseded;
}

bool stored_has_result(const StoredMatch *match) {
    return match->game.phase == PHASE_FINISHED && !match->ledger.superseded;
}

bool stored_is_in_play(const StoredMatch *match) {
    return match->game.phase == PHASE_PLAYING && !match->ledger.superseded;
}

bool stored_awaits_sequel(const StoredMatch *match) {
    bool guest_has_left = match->ledger.guest.stopped && !link_exists(&match->links[LINK_GUEST]);
    return game_has_sequel(&match->game) && !match->ledger.sequel.text[0] &&
           !match->ledger.superseded && !guest_has_left;
}

bool stored_owes_sequel(const StoredMatch *match) {
    if (!stored_awaits_sequel(match) || match->ledger.is_observed)
        return false;
    return !stored_is_remote(match) ||
           (role_plays(match->role, opponent(match->game.ended_by)) && !match->dispute.kind &&
            !match->ledger.warning[0] && !stored_is_behind(match));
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

/* What a guest is being asked about may be a move, so they get the day of grace to say so. */
static Time after_question(const StoredMatch *match, Time at, Error *why) {
    const Guest *guest = &match->ledger.guest;
    if (!at || !guest->question.words[0] || !guest_is_current(guest, &match->game))
        return at;
    if (!guest->question.sent && guest->answer_count > 0)
        return FAIL(why, ERR_UNREACHED, "your guest has not been asked yet what they meant");
    return time_max(at, guest->question.sent + CLAIM_GRACE);
}

/* A turn that no move of ours began has no note by which the witness could begin it anew. */
static Time after_lost_taps(const StoredMatch *match, Time at) {
    const Game *game = &match->game;
    Time unheard = match->ledger.links[LINK_GUEST].unheard;
    return at && unheard ? time_max(at, unheard + game->clock.bank[game_turn(game)] + CLAIM_GRACE)
                         : at;
}

Time stored_claimable_at(const StoredMatch *match, Error *why) {
    Standpoint view = stored_standpoint(match);
    if (match->dispute.kind)
        return fail_disputed(match, why);
    if (match->ledger.superseded)
        return FAIL(why, ERR_MATCH_OVER, "%s goes on in a rematch", match->name);
    Time at = fair_claimable_at(&view, &match->game, why);
    if (at && !role_plays(match->role, opponent(game_turn(&match->game))))
        return FAIL(why, ERR_NOT_YOUR_SEAT, "the seat that waits is not played from this store");
    return after_question(match, after_lost_taps(match, at), why);
}

bool stored_may_claim(const StoredMatch *match) {
    Time at = stored_claimable_at(match, IGNORED);
    return at && at <= match->now;
}

/* The answer to such a post waits there until a person pastes it. */
static bool goes_only_by_chat(const Ledger *ledger) {
    for (size_t i = 0; i < ledger->route_count; i++)
        if (!route_type(&ledger->routes[i].route)->mention_letters)
            return false;
    return true;
}

bool stored_can_vouch(const StoredMatch *match) {
    Standpoint view = stored_standpoint(match);
    return view.seat == NOBODY || stored_link_reaches_guest(match) ||
           (view.has_route && !match->ledger.warning[0] && !goes_only_by_chat(&match->ledger));
}
