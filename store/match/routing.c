#include "store/match/routing.h"

#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/match/guest.h"
#include "store/match/person.h"

/* What the user names */

static bool names_kind(const RouteWishes *wishes, RouteKind kind) {
    FOR_EACH (route, &wishes->named)
        if (route->kind == kind)
            return true;
    return false;
}

bool routing_names_carrier(const RouteWishes *wishes) {
    FOR_EACH (route, &wishes->named)
        if (route_type(route)->target != TARGET_URL)
            return true;
    return wishes->names_reply;
}

void routing_drop_replaced(const RouteWishes *wishes, Contact *person) {
    if (person->is_chosen)
        return;
    if (routing_names_carrier(wishes))
        *person = (Contact){0};
    for (size_t i = person->routes.count; names_kind(wishes, ROUTE_JSON) && i-- > 0;) {
        Route route = person->routes.items[i];
        if (route.kind == ROUTE_JSON && !same_text(route_spec(&route).text, person->asked.text))
            contact_drop_route(person, &route);
    }
}

/* Parses the spec into `route`, and tells whether that is among `routes`. */
static bool has_spec(const Routes *routes, const RouteText *spec, Route *route) {
    return route_from_spec(route, spec->text, IGNORED) &&
           routes_index(routes, route) < routes->count;
}

void routing_reuse_topic(RouteWishes *wishes, const Contact *person) {
    Route known;
    if (!wishes->made.target[0])
        return;
    Route *named = &wishes->named.items[routes_index(&wishes->named, &wishes->made)];
    if (has_spec(&person->routes, &person->shared, &known))
        route_take_topic(named, &known);
    if (has_spec(&person->routes, &person->asked, &known))
        route_take_topic(named, &known);
    wishes->made = *named;
    if (!wishes->names_reply)
        wishes->reply = route_shared_spec(named);
}

/* The rule */

/* The part of what is remembered of the opponent that counts on this occasion. */
static Contact usable_contact(const RouteFacts *facts) {
    Contact person = facts->person;
    Route asked;
    /* Anybody can invite us under any name, so a name alone earns an inviter no routes. */
    bool is_unproven = !person.key.text[0] &&
                       (facts->occasion == FOR_ACCEPTING || facts->occasion == FOR_DECLINING);
    if (!person.is_chosen &&
        (is_unproven || facts->occasion == FOR_NEXT_MATCH || facts->wishes.refuses_offer))
        return (Contact){0};
    routing_drop_replaced(&facts->wishes, &person);
    if (facts->wishes.refuses_offer && route_from_spec(&asked, person.asked.text, IGNORED))
        contact_drop_route(&person, &asked);
    return person;
}

/* Whether the route that an invitation offers takes the place of one from before. It replaces the
 * one that they last asked for. A new topic serves both ways, so it replaces our topic too.
 * Contacts in format 1 do not say who asked for a topic, and there any that was made up is
 * replaced. */
static bool is_replaced(const Route *route, const Contact *before, const Route *offered) {
    if (route_equal(route, offered))
        return false;
    if (route_is_shared_as(route, before->asked))
        return true;
    return route_type(offered)->target == TARGET_TOPIC && route_has_made_topic(route) &&
           (!before->asked.text[0] || route_is_shared_as(route, before->shared));
}

/* Adds the routes from `before` that the offer does not replace. `offer` is the spec of the reply
 * route that is about to be adopted, or empty. */
static bool carry_over(Routes *routes, const Contact *before, const char *offer, Error *error) {
    Routes kept = before->routes;
    Route offered;
    if (route_from_spec(&offered, offer, IGNORED))
        FOR_EACH (route, &before->routes)
            if (is_replaced(route, before, &offered))
                routes_remove(&kept, route);
    return routes_include_all(routes, &kept, error);
}

/* The rule that routing.h describes. `reply` comes with what the opponent has asked for so far. */
static bool choose_routes(const RouteFacts *facts, Routes *routes, ReplyRoutes *reply,
                          Error *error) {
    Contact person = usable_contact(facts), earlier = {0};
    if (facts->earlier) {
        earlier.shared = facts->earlier->reply.shared;
        earlier.asked = ledger_route_to_them(facts->earlier);
        ledger_routes(facts->earlier, &earlier.routes);
    }
    if (facts->occasion == FOR_NEW_MATCH)
        *reply = (ReplyRoutes){.shared = person.shared, .asked = person.asked};
    if (facts->occasion == FOR_NEXT_MATCH && facts->earlier) {
        *reply = facts->earlier->reply;
        reply->shared_from = 0;
    }
    if (facts->occasion == FOR_ACCEPTING && !reply->asked.text[0])
        reply->asked = earlier.asked.text[0] ? earlier.asked : person.asked;
    /* One repository has many addresses, and the user knows which of them works here. */
    bool has_own_address =
        names_kind(&facts->wishes, ROUTE_GIT) && strncmp(reply->offered.text, "git+", 4) == 0;
    if (facts->wishes.refuses_offer || has_own_address)
        reply->offered = (RouteText){""};
    if (facts->wishes.reply.text[0])
        reply->shared = facts->wishes.reply;

    const char *offer = facts->occasion == FOR_ACCEPTING ? reply->offered.text : "";
    *routes = facts->defaults;
    if (!carry_over(routes, &earlier, offer, error) || !carry_over(routes, &person, offer, error) ||
        !routes_add_all(routes, &facts->wishes.named, error))
        return false;
    if (facts->occasion == FOR_OTHER_DEVICE && has_spec(routes, &reply->offered, &(Route){0}))
        reply->offered = (RouteText){""}; /* the user has agreed to it before */
    return true;
}

/* Applying it */

bool routing_load(RouteFacts *facts, const Store *store, const char *opponent, Error *error) {
    bool takes_defaults = !facts->earlier && facts->occasion != FOR_DECLINING;
    if (takes_defaults && !default_routes_load(store, &facts->defaults, error))
        return false;
    return !opponent || contact_load(store, opponent, &facts->person, error);
}

bool routing_load_for(RouteFacts *facts, const Store *store, const StoredMatch *match,
                      Error *error) {
    if (!routing_load(facts, store, person_name(match), error))
        return false;
    if (!person_plays(&facts->person, match))
        facts->person = (Contact){0};
    return true;
}

bool routing_apply(const RouteFacts *facts, StoredMatch *match, Error *error) {
    Routes routes;
    if (!choose_routes(facts, &routes, &match->ledger.reply, error))
        return false;
    if (facts->occasion == FOR_NEW_MATCH || facts->occasion == FOR_NEXT_MATCH) {
        ledger_start_routes(&match->ledger, &routes);
        return true;
    }
    if (!delivery_add_routes(match, &routes, error))
        return false;
    if (facts->occasion == FOR_OTHER_DEVICE)
        delivery_note_all(match);
    return true;
}

bool routing_accept(Txn *txn, StoredMatch *match, RouteWishes *wishes, Error *error) {
    const Header *header = stored_header(match);
    RouteFacts facts = {FOR_ACCEPTING};
    AUTO(StoredMatch) earlier = {0};
    /* Anybody can say that their invitation is a rematch, so the key must be the same. */
    if (header->follows[0] && txn_load(txn, header->follows, &earlier, IGNORED) &&
        stored_is_against(&earlier, header->host_key))
        facts.earlier = &earlier.ledger;
    person_identify(txn->store, match); /* its contact may have been renamed since it came */
    if (!routing_load_for(&facts, txn->store, match, error))
        return false;
    if (facts.person.key.text[0] || facts.person.is_chosen)
        routing_reuse_topic(wishes, &facts.person);
    facts.wishes = *wishes;
    return routing_apply(&facts, match, error) && reply_route_adopt(match, error) &&
           person_note_start(txn, match, wishes->confirms_key, error);
}

bool routing_decline(const Store *store, StoredMatch *match, Error *error) {
    RouteFacts facts = {FOR_DECLINING};
    return routing_load_for(&facts, store, match, error) && routing_apply(&facts, match, error);
}

bool routing_add_sources_to_come(Names *specs, const Store *store, const StoredMatch *match,
                                 Error *error) {
    RouteFacts facts = {FOR_DECLINING}; /* that occasion loads only the contact */
    Route offered;
    if (!routing_load_for(&facts, store, match, error))
        return false;
    routes_add_sources(specs, &facts.person.routes);
    if (route_from_spec(&offered, match->ledger.reply.offered.text, IGNORED) &&
        route_is_source(&offered))
        names_include(specs, route_spec(&offered).text);
    return true;
}

/* Reply routes */

/* The route that leads to where the opponent was until now. If they never named one and have moved,
 * it is the address that we were given for them, provided that there is just one. */
static RouteText find_outdated(const Ledger *ledger, bool has_moved) {
    const ReplyRoutes *reply = &ledger->reply;
    RouteText found = {""};
    size_t addresses = 0;
    if (reply->offered.text[0] && reply->outdated.text[0])
        return reply->outdated;
    FOR_EACH (state, &ledger->routes) {
        if (route_is_shared_as(&state->route, reply->asked))
            return reply->asked;
        if (route_type(&state->route)->target == TARGET_ADDRESS) {
            found = route_spec(&state->route);
            addresses++;
        }
    }
    return addresses == 1 && has_moved ? found : (RouteText){""};
}

void reply_route_note(StoredMatch *match, const char *spec, EntryCounts before) {
    Ledger *ledger = &match->ledger;
    ReplyRoutes *reply = &ledger->reply;

    Route route;
    /* Only a shareable kind will do: an opponent must never get us to use a path or a command. */
    if (!spec || strlen(spec) > MAX_REPLY_ROUTE || !route_from_spec(&route, spec, IGNORED) ||
        !route_is_shareable(&route) || route_is_shared_as(&route, reply->asked))
        return;
    Side other = opponent(stored_signing_seat(match));
    bool is_change = other == match->game.host || before.of[other] > 0;
    bool has_moved = is_change && route_type(&route)->target == TARGET_ADDRESS;

    if (ledger_find(ledger, &route)) {
        reply->offered = reply->outdated = (RouteText){""};
    } else {
        reply->outdated = find_outdated(ledger, has_moved);
        reply->offered = route_spec(&route);
    }
    reply->asked = route_shared_spec(&route);
}

bool reply_route_adopt(StoredMatch *match, Error *error) {
    Ledger *ledger = &match->ledger;
    ReplyRoutes before = ledger->reply;
    Route route;
    ledger->reply.offered = ledger->reply.outdated = (RouteText){""};
    if (!before.offered.text[0])
        return true;
    if (!route_from_spec(&route, before.offered.text, error))
        return false;
    if (!ledger_find(ledger, &route) && !delivery_add_route(match, &route, error))
        return false;
    if (route_from_spec(&route, before.outdated.text, IGNORED))
        ledger_remove(ledger, &route);
    return true;
}

/* Has our next entry carry this reply route. */
static void reply_route_change(StoredMatch *match, RouteText shared) {
    match->ledger.reply.shared = shared;
    match->ledger.reply.shared_from = stored_chain_length(match, stored_signing_seat(match)) + 1;
}

/* Changing a person's routes */

bool routing_change_contact(Contact *contact, const ContactChange *change, Error *error) {
    Route old;
    contact->is_chosen = true;
    FOR_EACH (route, &change->removed)
        contact_drop_route(contact, route);
    if (change->guest.target[0]) {
        if (route_from_address(&old, contact->guest.text, IGNORED))
            contact_drop_route(contact, &old);
        if (!address_parse(change->guest.target, &contact->guest, error))
            return false;
    } else if (change->added.reply.text[0]) {
        contact->shared = change->added.reply;
    }
    return routes_add_all(&contact->routes, &change->added.named, error);
}

/* A match that has ended gains no route, since that route would announce the end once more. Nor
 * does an invitation that we have yet to answer. */
static bool takes_new_routes(const StoredMatch *match) {
    bool awaits_our_answer =
        match->game.phase == PHASE_INVITED && !stored_plays(match, match->game.host);
    return (stored_is_live(match) && !awaits_our_answer) || delivery_is_pending(match);
}

/* Gives the guest named `person` a new address, if there is one. They get a mail there only if
 * `tells`. */
static bool move_guest(StoredMatch *match, const char *person, const Route *address, bool tells,
                       Error *error) {
    Side seat = seat_of_guest_named(match, person);
    Guest *guest = seat_guest(match, seat);
    if (!address->target[0] || seat == NOBODY || guest->stopped ||
        seat_of_guest_at(match, address) != NOBODY)
        return true;
    if (!guest_move_to(match, seat, address, error))
        return false;
    if (!tells)
        guest->answer_count = 0; /* the match is over, and the address is kept for a rematch */
    return true;
}

bool routing_change_match(StoredMatch *match, const char *person, const ContactChange *change,
                          Error *error) {
    Ledger *ledger = &match->ledger;
    bool takes_routes = takes_new_routes(match);
    if (stored_is_in_event(match)) /* its other routes are the event's */
        return move_guest(match, person, &change->guest, takes_routes, error);
    FOR_EACH (route, &change->removed) {
        ledger_remove(ledger, route);
        if (route_is_shared_as(route, ledger->reply.shared))
            ledger->reply.shared = (RouteText){""}; /* we would no longer fetch from it */
    }
    if (!move_guest(match, person, &change->guest, takes_routes, error))
        return false;
    if (!takes_routes)
        return true;
    /* The opponent cannot know a topic that was made up, so our next turn tells them. */
    if (change->added.made.target[0] && seat_of_peer(match) != NOBODY &&
        !ledger_has_two_way_route(ledger)) {
        reply_route_change(match, route_shared_spec(&change->added.made));
        ledger->routes.last_arrival = 0;
    }
    return delivery_add_routes(match, &change->added.named, error);
}

/* The user's own address */

#define TO_OPPONENT "I have a new mail address."
#define TO_GUEST "I have a new mail address. Please reply to this mail, not to an earlier one."

/* The file has the spec of a route on each line. */
static bool parse_list(Buffer *text, Names *specs) {
    Route route;
    if (!text_decode(text, IGNORED) || text->length == 0 || text->data[text->length - 1] != '\n')
        return false;
    char *rest = text->data;
    for (const char *line; (line = text_next_line(&rest));) {
        if (!line[0])
            continue;
        if (!route_from_spec(&route, line, IGNORED) || route.kind != ROUTE_MAIL)
            return false;
        names_add(specs, line);
    }
    return true;
}

bool own_addresses_load(OwnAddresses *own, const Store *store, const Settings *settings,
                        Error *error) {
    const char *from = settings_text(settings, SETTING_MAIL_FROM);
    AUTO(Buffer) text = {0};
    Route current;
    if (!from)
        return true;
    if (!route_from_address(&current, from, error))
        return false;
    own->current = route_spec(&current);
    if (!store_read(store, FILE_ADDRESSES, "", &text, error))
        return false;
    if (!parse_list(&text, &own->known))
        names_release(&own->known); /* a damaged list shows no change, and is written anew */
    return true;
}

void own_addresses_release(OwnAddresses *own) {
    names_release(&own->known);
}

bool own_address_is_new(const OwnAddresses *own) {
    const char *latest = own->known.count ? own->known.items[own->known.count - 1] : "";
    return !text_equal_folded(latest, own->current.text);
}

bool own_addresses_save(const Txn *txn, const OwnAddresses *own, Error *error) {
    AUTO(Buffer) text = {0};
    FOR_EACH_NAME (spec, &own->known)
        buffer_printf(&text, "%s\n", spec);
    buffer_printf(&text, "%s\n", own->current.text);
    return store_write(txn->store, FILE_ADDRESSES, "", text.data, error);
}

static bool is_former(const OwnAddresses *own, const RouteText *spec) {
    FOR_EACH_NAME (known, &own->known)
        if (text_equal_folded(known, spec->text))
            return !text_equal_folded(spec->text, own->current.text);
    return false;
}

bool own_address_is_news_to(const OwnAddresses *own, const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    const RouteText *shared = &ledger->reply.shared;
    if (own->known.count == 0 || !stored_is_live(match) || stored_seat(match) == NOBODY)
        return false;
    if (match->game.has_guest)
        return ledger->guest.address.text[0] && !ledger->guest.stopped &&
               !same_text(shared->text, own->current.text);
    if (!stored_is_remote(match) || stored_is_in_event(match))
        return false;
    if (shared->text[0])
        return is_former(own, shared);
    /* Whoever invited us by mail typed our address in, and was given no reply route. */
    return ledger_has_route_to(ledger, TARGET_ADDRESS) && !ledger_has_two_way_route(ledger);
}

/* A reply route is taken only from a turn that brings a new entry, so that an old turn cannot undo
 * a change. The remark is that entry. */
bool own_address_tell(Txn *txn, StoredMatch *match, const OwnAddresses *own, Error *error) {
    reply_route_change(match, own->current);
    return txn_add_notice(txn, match, match->game.has_guest ? TO_GUEST : TO_OPPONENT, error);
}

bool own_address_update(RouteText *shared, const Store *store, const Settings *settings,
                        Error *error) {
    AUTO(OwnAddresses) own = {0};
    if (!own_addresses_load(&own, store, settings, error))
        return false;
    if (is_former(&own, shared))
        *shared = own.current;
    return true;
}
