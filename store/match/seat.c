#include "store/match/seat.h"

#include "core/text/text.h"
#include "store/now.h"

Side seat_of_user(const StoredMatch *match) {
    return match->copy.log.header.kind == MATCH_LOCAL ? NOBODY : role_seat(match->role);
}

Side seat_of_peer(const StoredMatch *match) {
    Side ours = role_seat(match->signs);
    return stored_is_remote(match) && ours != NOBODY ? opponent(ours) : NOBODY;
}

Side seat_named(const Header *header, const char *name) {
    FOR_EACH_SIDE (seat)
        if (text_equal_folded(name, header->players[seat]))
            return seat;
    return NOBODY;
}

/* Guests */

bool seat_has_guest(const StoredMatch *match, Side seat) {
    return seat != NOBODY && header_has_guest_at(&match->copy.log.header, seat) &&
           (stored_is_remote(match) ? role_plays(match->signs, seat) : !match->ledger.is_observed);
}

bool seat_any_has_guest(const StoredMatch *match) {
    return seat_has_guest(match, WHITE) || seat_has_guest(match, BLACK);
}

void seat_add_guest(StoredMatch *match, const Address *address) {
    match->ledger.guest = (Guest){.address = *address, .secret = id_random()};
}

Guest *seat_guest(const StoredMatch *match, Side seat) {
    const Ledger *ledger = &match->ledger;
    return (Guest *)(seat == match->copy.log.header.host ? &ledger->second_guest : &ledger->guest);
}

LinkKind seat_link(const StoredMatch *match, Side seat) {
    return seat == match->copy.log.header.host ? LINK_SECOND_GUEST : LINK_GUEST;
}

Side seat_of_guest_at(const StoredMatch *match, const Route *route) {
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) && route_leads_to(route, &seat_guest(match, seat)->address))
            return seat;
    return NOBODY;
}

Side seat_of_guest_named(const StoredMatch *match, const char *name) {
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) &&
            text_equal_folded(name, match->copy.log.header.players[seat]))
            return seat;
    return NOBODY;
}

/* Telling */

bool seat_is_told_by(const StoredMatch *match, Side seat, const Route *route) {
    if (seat_has_guest(match, seat))
        return seat_of_guest_at(match, route) == seat;
    if (seat == NOBODY || seat != seat_of_peer(match))
        return false;
    return match->role ? ledger_leads_to_opponent(&match->ledger, route)
                       : route_type(route)->two_way;
}

bool seat_is_told_by_link(const StoredMatch *match, Side seat) {
    LinkKind kind = seat_link(match, seat);
    return seat_has_guest(match, seat) && link_has_relay(&match->links[kind]) &&
           match->ledger.links[kind].is_used;
}

static void count_carried(SeatView *view, const RouteState *state) {
    if (!state->bounced && state->sent.of[view->seat] > view->sent)
        view->sent = state->sent.of[view->seat];
}

SeatView seat_view_towards(const StoredMatch *match, Side seat) {
    const Ledger *ledger = &match->ledger;
    bool has_stopped = seat_has_guest(match, seat) && seat_guest(match, seat)->stopped;
    SeatView view = {&match->copy.log, &match->clock_notes, opponent(seat), .now = match->now};
    view.sent = seat == seat_of_peer(match) ? ledger->routes.acknowledged : 0;
    for (size_t i = 0; i < ledger->routes.count; i++)
        if (seat_is_told_by(match, seat, &ledger->routes.items[i].route)) {
            view.has_route = !has_stopped;
            count_carried(&view, &ledger->routes.items[i]);
        }
    if (seat_is_told_by_link(match, seat)) {
        view.has_route = true;
        count_carried(&view, &ledger->links[seat_link(match, seat)].progress);
    }
    return view;
}
