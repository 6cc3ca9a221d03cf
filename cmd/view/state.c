#include "cmd/view/state.h"

#include "cmd/view/screen.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/unread.h"

void state_set_optional(cJSON *object, const char *key, const char *text) {
    json_set_text(object, key, text[0] ? text : NULL);
}

static void set_side(cJSON *object, const char *key, Side side) {
    json_set_text(object, key, side == NOBODY ? NULL : side_name(side));
}

static void set_time(cJSON *object, const char *key, Time time) {
    json_set_text(object, key, time ? timestamp_text(time).text : NULL);
}

static void set_by_side(cJSON *object, const char *key, int64_t white, int64_t black) {
    cJSON *sides = cJSON_AddObjectToObject(object, key);
    json_set_number(sides, "white", white);
    json_set_number(sides, "black", black);
}

cJSON *state_legal_moves(const Position *position) {
    Move moves[MAX_MOVES];
    cJSON *array = cJSON_CreateArray();
    for (int i = 0, count = position_moves(position, moves); i < count; i++)
        json_append(array, json_text(move_text(moves[i]).text));
    return array;
}

cJSON *state_offers(const Game *game, const Header *header) {
    cJSON *array = cJSON_CreateArray();
    for (OfferKind kind = 0; kind < OFFER_KIND_COUNT; kind++)
        FOR_EACH_SIDE (seat) {
            if (!game->open[kind][seat])
                continue;
            cJSON *offer = cJSON_CreateObject();
            json_set_text(offer, "kind", offer_name(kind));
            set_side(offer, "by", seat);
            if (header)
                json_set_text(offer, "text", words_offer(header, game, kind, seat));
            json_append(array, offer);
        }
    return array;
}

static Time time_left(const Game *game, Side seat, Time now) {
    bool is_running = game_deadline(game) && game_turn(game) == seat;
    return is_running ? clock_left(&game->clock, seat, now) : game->clock.bank[seat];
}

static void set_clock(cJSON *state, const Game *game, Time now) {
    const Clock *clock = &game->clock;
    set_time(state, "deadline", game_deadline(game));
    set_time(state, "paused_until", game_paused_until(game, now));
    state_set_optional(state, "clock", control_format(clock->control));
    if (clock->control.time)
        set_by_side(state, "time_left", time_left(game, WHITE, now), time_left(game, BLACK, now));
    else
        cJSON_AddNullToObject(state, "time_left");
    set_by_side(state, "leave_left", clock->allowance[WHITE], clock->allowance[BLACK]);
}

static cJSON *series_json(const Header *header, Series series) {
    if (!series.goal)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    json_set_number(object, "game", series_games_played(header->series) + 1);
    cJSON *score = cJSON_AddObjectToObject(object, "score");
    FOR_EACH_SIDE (side)
        cJSON_AddNumberToObject(score, header->players[side], series_score(series, side));
    Side winner = series_winner(series);
    json_set_text(object, "winner", winner == NOBODY ? NULL : header->players[winner]);
    return object;
}

cJSON *state_public(const StoredMatch *match, const Game *game, Time now) {
    const Header *header = stored_header(match);
    const Position *position = game_position(game);
    const char *result = game->winner == NOBODY ? "draw" : side_name(game->winner);
    const char *event = match->ledger.event.name;
    bool finished = game->phase == PHASE_FINISHED;
    cJSON *state = cJSON_CreateObject();
    json_set_text(state, "match", match->name);
    json_set_text(state, "id", stored_id(match));
    cJSON *players = cJSON_AddObjectToObject(state, "players");
    json_set_text(state, "position", position_text(position).text);
    json_set_number(state, "ply", game->ply);
    set_side(state, "turn", game_turn(game));
    set_by_side(state, "bar", position->bar[WHITE], position->bar[BLACK]);
    set_by_side(state, "score", position->score[WHITE], position->score[BLACK]);
    set_side(state, "last_scorer", position->last_scorer);
    json_set_text(state, "last_move",
                  game->ply ? move_text(game->plies[game->ply - 1].move).text : NULL);
    json_set(state, "legal_moves",
             game_is_over(game) ? cJSON_CreateArray() : state_legal_moves(position));
    json_set_text(state, "phase", game_phase_name(game, now));
    cJSON *seats = cJSON_AddArrayToObject(state, "you");
    FOR_EACH_SIDE (side) {
        json_set_text(players, side_name(side), header->players[side]);
        if (stored_plays(match, side))
            json_append(seats, json_text(side_name(side)));
    }
    json_set(state, "offers", state_offers(game, NULL));
    json_set_text(state, "result", finished ? result : NULL);
    json_set_text(state, "reason", finished ? reason_name(game->reason) : NULL);
    set_clock(state, game, now);
    json_set_bool(state, "auto_pass", header->auto_pass);
    json_set_bool(state, "engine_allowed", header->engine_allowed);
    json_set(state, "series", series_json(header, game_series(game)));
    state_set_optional(state, "event", event[0] ? event : header->event_name);
    return state;
}

cJSON *state_plans(const StoredMatch *match) {
    cJSON *array = cJSON_CreateArray();
    FOR_EACH (plan, &match->ledger.plans) {
        cJSON *line = cJSON_CreateArray();
        for (unsigned at = match->game.ply - plan->ply; at < plan->length; at++)
            json_append(line, json_text(plan_move_text(plan->moves[at]).text));
        json_append(array, line);
    }
    return array;
}

static cJSON *route_json(const RouteState *state, unsigned undelivered) {
    cJSON *route = cJSON_CreateObject();
    json_set_text(route, "kind", route_type(&state->route)->name);
    json_set_text(route, "label", route_label(&state->route).text);
    json_set_number(route, "undelivered", undelivered);
    state_set_optional(route, "problem", state->problem);
    json_set_bool(route, "disabled", state->disabled);
    return route;
}

cJSON *state_routes(const Routes *routes) {
    cJSON *array = cJSON_CreateArray();
    FOR_EACH (route, routes)
        json_append(array, route_json(&(RouteState){*route}, 0));
    return array;
}

cJSON *state_full(const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    cJSON *state = state_public(match, &match->game, match->now);
    json_set_bool(state, "waiting", stored_awaits_us(match));
    json_set_text(state, "updated", timestamp_text(stored_last_change(match)).text);
    set_time(state, "synced", match->synced);
    set_time(state, "claimable_at", stored_claimable_at(match, IGNORED));
    json_set_bool(state, "disputed", match->dispute.kind || ledger->conflict.has_claim);
    json_set_number(state, "unread", unread_count_remarks(match));
    json_set_text(state, "delivery", screen_delivery(match));
    cJSON *routes = cJSON_AddArrayToObject(state, "routes");
    FOR_EACH (route, &ledger->routes)
        json_append(routes, route_json(route, delivery_count_pending(match, route) +
                                                  delivery_has_lapsed(match, route)));
    cJSON *links = cJSON_AddArrayToObject(state, "links");
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (!linked_is_relayed(match, kind))
            continue;
        cJSON *link = cJSON_CreateObject();
        json_set_text(link, "kind", link_kind_names[kind]);
        json_set_number(link, "undelivered", linked_is_pending(match, kind));
        state_set_optional(link, "problem", ledger->links[kind].progress.problem);
        json_append(links, link);
    }
    if (!stored_is_remote(match))
        return state;
    bool has_both_keys = stored_chain_length(match, opponent(match->game.host)) > 0;
    json_set_text(state, "fingerprint",
                  has_both_keys ? fingerprint_of(match->copy.signatures).text : NULL);
    json_set_bool(state, "new_key", ledger->keys.is_new);
    state_set_optional(state, "warning", ledger->conflict.warning);
    Route offered;
    bool has_offer = route_from_spec(&offered, ledger->reply.offered.text, IGNORED);
    json_set_text(state, "offered_route", has_offer ? route_label(&offered).text : NULL);
    return state;
}

cJSON *state_clean_text(const char *text) {
    AUTO(Buffer) clean = {0};
    text_add_clean(&clean, text);
    return json_text(buffer_text(&clean));
}

cJSON *state_error(const Error *error) {
    cJSON *object = cJSON_CreateObject();
    json_set_text(object, "code", error_name(error->code));
    json_set(object, "message", state_clean_text(error->message));
    if (error->hint[0])
        json_set(object, "hint", state_clean_text(error->hint));
    return object;
}
