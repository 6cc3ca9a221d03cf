#include "cmd/view/state.h"

#include "cmd/view/screen.h"
#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/unread.h"

cJSON *state_legal_moves(const Position *position) {
    Move moves[MAX_MOVES];
    cJSON *array = cJSON_CreateArray();
    for (int i = 0, count = position_moves(position, moves); i < count; i++)
        json_append(array, json_text(move_text(moves[i]).text));
    return array;
}

static cJSON *side_json(Side side) {
    return json_text(side == NOBODY ? NULL : side_name(side));
}

static cJSON *by_side(cJSON *white, cJSON *black) {
    cJSON *object = cJSON_CreateObject();
    json_set(object, "white", white);
    json_set(object, "black", black);
    return object;
}

static cJSON *counts_json(const uint8_t counts[2]) {
    return by_side(cJSON_CreateNumber(counts[WHITE]), cJSON_CreateNumber(counts[BLACK]));
}

static cJSON *seats_json(const StoredMatch *match) {
    cJSON *array = cJSON_CreateArray();
    FOR_EACH_SIDE (seat)
        if (role_plays(match->role, seat))
            json_append(array, side_json(seat));
    return array;
}

static cJSON *offers_json(const Game *game) {
    cJSON *array = cJSON_CreateArray();
    for (OfferKind kind = 0; kind < OFFER_KIND_COUNT; kind++)
        FOR_EACH_SIDE (seat) {
            if (!game->open[kind][seat])
                continue;
            cJSON *offer = cJSON_CreateObject();
            json_set_text(offer, "kind", offer_name(kind));
            json_set(offer, "by", side_json(seat));
            json_append(array, offer);
        }
    return array;
}

static void set_time(cJSON *object, const char *key, Time time) {
    json_set_text(object, key, time ? timestamp_text(time).text : NULL);
}

static cJSON *seconds_left(const Game *game, Side seat, Time now) {
    bool running = game_deadline(game) && game_turn(game) == seat;
    return cJSON_CreateNumber(
        (double)(running ? clock_left(&game->clock, seat, now) : game->clock.bank[seat]));
}

static void set_clock(cJSON *state, const Game *game, Time now) {
    const Clock *clock = &game->clock;
    set_time(state, "deadline", game_deadline(game));
    set_time(state, "paused_until", game_paused_until(game, now));
    json_set_text(state, "clock", clock->control.time ? control_text(clock->control).text : NULL);
    json_set(state, "time_left",
             clock->control.time
                 ? by_side(seconds_left(game, WHITE, now), seconds_left(game, BLACK, now))
                 : cJSON_CreateNull());
    json_set(state, "leave_left",
             by_side(cJSON_CreateNumber((double)clock->allowance[WHITE]),
                     cJSON_CreateNumber((double)clock->allowance[BLACK])));
}

static void set_result(cJSON *state, const Game *game) {
    bool finished = game->phase == PHASE_FINISHED;
    const char *result = game->winner == NOBODY ? "draw" : side_name(game->winner);
    json_set_text(state, "result", finished ? result : NULL);
    json_set_text(state, "reason", finished ? reason_name(game->reason) : NULL);
}

static cJSON *series_json(const Header *header, const Game *game) {
    Series series = game_series(game);
    if (!series.goal)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject(), *score = cJSON_CreateObject();
    Side winner = series_winner(series);
    FOR_EACH_SIDE (side)
        json_set(score, header->players[side], cJSON_CreateNumber(series_score(series, side)));
    json_set_number(object, "game", series_games_played(header->series) + 1);
    json_set(object, "score", score);
    json_set_text(object, "winner", winner == NOBODY ? NULL : header->players[winner]);
    return object;
}

cJSON *state_public(const StoredMatch *match, const Game *game, Time now) {
    const Header *header = &match->copy.log.header;
    const Position *position = game_position(game);
    cJSON *state = cJSON_CreateObject();
    json_set_text(state, "match", match->name);
    json_set_text(state, "id", match->copy.id.text);
    json_set(state, "players",
             by_side(json_text(header->players[WHITE]), json_text(header->players[BLACK])));
    json_set_text(state, "position", position_text(position).text);
    json_set_number(state, "ply", game->ply);
    json_set(state, "turn", side_json(game_turn(game)));
    json_set(state, "bar", counts_json(position->bar));
    json_set(state, "score", counts_json(position->score));
    json_set(state, "last_scorer", side_json(position->last_scorer));
    json_set_text(state, "last_move",
                  game->ply ? move_text(game->plies[game->ply - 1].move).text : NULL);
    json_set(state, "legal_moves",
             game_is_over(game) ? cJSON_CreateArray() : state_legal_moves(position));
    json_set_text(state, "phase", game_phase_name(game, now));
    json_set(state, "you", seats_json(match));
    json_set(state, "offers", offers_json(game));
    set_result(state, game);
    set_clock(state, game, now);
    json_set_bool(state, "auto_pass", header->auto_pass);
    json_set_bool(state, "engine_allowed", header->engine_allowed);
    json_set(state, "series", series_json(header, game));
    json_set_text(state, "event",
                  match->ledger.event.name[0] ? match->ledger.event.name
                  : header->event[0]          ? header->event_name
                                              : NULL);
    return state;
}

cJSON *state_plans(const StoredMatch *match) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < match->ledger.plans.count; i++) {
        const Plan *plan = &match->ledger.plans.items[i];
        cJSON *line = cJSON_CreateArray();
        for (unsigned at = match->game.ply - plan->ply; at < plan->length; at++)
            json_append(line, json_text(plan_move_text(plan->moves[at]).text));
        json_append(array, line);
    }
    return array;
}

static cJSON *state_route(const RouteState *progress, unsigned owed) {
    cJSON *route = cJSON_CreateObject();
    json_set_text(route, "kind", route_type(&progress->route)->name);
    json_set_text(route, "label", route_label(&progress->route).text);
    json_set_number(route, "undelivered", owed);
    json_set_text(route, "problem", progress->problem[0] ? progress->problem : NULL);
    json_set_bool(route, "disabled", progress->disabled);
    return route;
}

cJSON *state_routes(const Routes *routes) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < routes->count; i++)
        json_append(array, state_route(&(RouteState){routes->items[i]}, 0));
    return array;
}

static cJSON *routes_json(const StoredMatch *match) {
    const RouteState *routes = match->ledger.routes.items;
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < match->ledger.routes.count; i++) {
        unsigned owed =
            delivery_count_pending(match, &routes[i]) + delivery_has_lapsed(match, &routes[i]);
        json_append(array, state_route(&routes[i], owed));
    }
    return array;
}

static cJSON *links_json(const StoredMatch *match) {
    cJSON *array = cJSON_CreateArray();
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        const char *problem = match->ledger.links[kind].progress.problem;
        if (!linked_is_relayed(match, kind))
            continue;
        cJSON *link = cJSON_CreateObject();
        json_set_text(link, "kind", link_kind_names[kind]);
        json_set_number(link, "undelivered", linked_is_pending(match, kind));
        json_set_text(link, "problem", problem[0] ? problem : NULL);
        json_append(array, link);
    }
    return array;
}

cJSON *state_full(const StoredMatch *match) {
    cJSON *state = state_public(match, &match->game, match->now);
    json_set_bool(state, "waiting", stored_awaits_us(match));
    json_set_text(state, "updated", timestamp_text(match_last_change(&match->copy.log)).text);
    set_time(state, "synced", match->synced);
    set_time(state, "claimable_at", stored_claimable_at(match, IGNORED));
    json_set_bool(state, "disputed", match->dispute.kind || match->ledger.conflict.has_claim);
    json_set_number(state, "unread", unread_count_remarks(match));
    json_set_text(state, "delivery", screen_delivery(match));
    json_set(state, "routes", routes_json(match));
    json_set(state, "links", links_json(match));
    if (!stored_is_remote(match))
        return state;
    const Ledger *ledger = &match->ledger;
    bool bound = match->copy.log.chains[opponent(match->game.host)].length > 0;
    json_set_text(state, "fingerprint", bound ? fingerprint_of(match->copy.signatures).text : NULL);
    json_set_bool(state, "new_key", ledger->keys.is_new);
    json_set_text(state, "warning", ledger->conflict.warning[0] ? ledger->conflict.warning : NULL);
    json_set_text(state, "offered_route",
                  ledger->reply.offered.text[0] ? ledger->reply.offered.text : NULL);
    return state;
}

cJSON *state_clean_text(const char *text) {
    AUTO(Buffer) clean = {0};
    text_add_clean(&clean, text);
    cJSON *value = json_text(buffer_text(&clean));
    return value;
}

cJSON *state_error(const Error *error) {
    cJSON *object = cJSON_CreateObject();
    json_set_text(object, "code", error_name(error->code));
    json_set(object, "message", state_clean_text(error->message));
    if (error->hint[0])
        json_set(object, "hint", state_clean_text(error->hint));
    return object;
}
