#include "store/match/person.h"

#include "core/text/text.h"

const char *person_name(const StoredMatch *match) {
    Side seat = seat_of_user(match);
    return seat == NOBODY ? NULL : stored_player(match, opponent(seat));
}

bool person_list_known(const Store *store, Names *names, Error *error) {
    AUTO(Names) paths = {0};
    Links links = {0};
    Contact contact;
    if (!contact_list_files(store, &paths, error))
        return false;
    FOR_EACH_NAME (path, &paths)
        if (contact_load_file(path, &contact, IGNORED) && contact.is_stored)
            names_include(names, contact.name);
    (void)links_load(store, &links, IGNORED);
    FOR_EACH (link, &links)
        if (link->kind == LINK_GUEST)
            names_include(names, link->subject);
    free(links.items);
    return true;
}

static const KeyText *key_of(const StoredMatch *match) {
    return &match->copy.signatures[opponent(stored_seat(match))].key;
}

static bool has_other_key(const Contact *contact, const StoredMatch *match) {
    const char *key = key_of(match)->text;
    return key[0] && contact->key.text[0] && !same_text(key, contact->key.text);
}

bool person_plays(const Contact *contact, const StoredMatch *match) {
    const char *name = person_name(match);
    return name && text_equal_folded(name, contact->name) && !has_other_key(contact, match);
}

static bool load_and_compare(const Store *store, StoredMatch *match, Contact *contact,
                             Error *error) {
    if (!contact_load(store, person_name(match), contact, error))
        return false;
    if (key_of(match)->text[0] && contact->key.text[0]) {
        match->ledger.keys.is_new = has_other_key(contact, match);
        match->ledger.keys.is_known = !match->ledger.keys.is_new;
    }
    return true;
}

bool person_compare_key(const Store *store, StoredMatch *match, Error *error) {
    Contact contact;
    return load_and_compare(store, match, &contact, error);
}

/* Gives the contact the match's routes, apart from the default ones, which are the user's own. */
static bool take_routes(const Store *store, Contact *contact, const Ledger *ledger, Error *error) {
    Routes defaults;
    if (!default_routes_load(store, &defaults, error))
        return false;
    ledger_routes(ledger, &contact->routes);
    FOR_EACH (route, &defaults)
        if (!route_leads_to(route, &ledger->guest.address))
            routes_remove(&contact->routes, route);
    contact->shared = ledger->reply.shared;
    contact->asked = ledger_route_to_them(ledger);
    contact->guest = ledger->guest.address;
    return true;
}

/* Takes specs. One that is empty or cannot be read stands for no route. */
static bool replace_route(Contact *contact, const char *from, const char *to, Error *error) {
    Route route;
    if (route_from_spec(&route, from, IGNORED))
        contact_drop_route(contact, &route);
    if (!route_from_spec(&route, to, IGNORED) ||
        routes_index(&contact->routes, &route) < contact->routes.count)
        return true;
    return routes_add(&contact->routes, &route, error);
}

/* For a contact whose routes the user has chosen. Those stay, but the reply routes and the guest's
 * address follow the latest match. */
static bool take_reply_routes(Contact *contact, const Ledger *ledger, Error *error) {
    RouteText asked = ledger_route_to_them(ledger);
    Route shared;
    if (asked.text[0]) {
        if (!replace_route(contact, contact->asked.text, asked.text, error))
            return false;
        contact->asked = asked;
    }
    if (ledger->guest.address.text[0]) {
        if (!replace_route(contact, formatted("mail+%s", contact->guest.text),
                           formatted("mail+%s", ledger->guest.address.text), error))
            return false;
        contact->guest = ledger->guest.address;
    }
    if (!route_from_spec(&shared, ledger->reply.shared.text, IGNORED))
        return true;
    contact->shared = ledger->reply.shared;
    return !route_type(&shared)->two_way ||
           replace_route(contact, "", ledger->reply.shared.text, error);
}

bool person_note_start(Txn *txn, StoredMatch *match, Error *error) {
    Contact contact;
    if (!person_name(match))
        return true;
    if (!load_and_compare(txn->store, match, &contact, error))
        return false;
    if (has_other_key(&contact, match))
        contact.is_chosen = false; /* the routes were chosen for somebody else of that name */
    bool taken = contact.is_chosen ? take_reply_routes(&contact, &match->ledger, error)
                                   : take_routes(txn->store, &contact, &match->ledger, error);
    if (!taken)
        return false;
    if (key_of(match)->text[0]) {
        contact.key = *key_of(match);
        memcpy(contact.our_name, stored_player(match, stored_seat(match)), PLAYER_SIZE);
    }
    if (!contact.is_stored && !contact.key.text[0] && contact.routes.count == 0)
        return true; /* there is nothing to remember */
    return contact_save(txn->store, &contact, error);
}

bool person_note_answer(Txn *txn, StoredMatch *match, Error *error) {
    Contact contact;
    if (!load_and_compare(txn->store, match, &contact, error))
        return false;
    contact.key = *key_of(match);
    if (!contact.is_chosen && contact.routes.count == 0 &&
        !take_routes(txn->store, &contact, &match->ledger, error))
        return false;
    return contact_save(txn->store, &contact, error);
}

/* `*follows` says whether the contact's routes change with those of the match. */
static bool load_follower(Txn *txn, const StoredMatch *match, Contact *contact, bool *follows,
                          Error *error) {
    *follows = false;
    if (!person_name(match) || stored_is_in_event(match))
        return true;
    if (!contact_load(txn->store, person_name(match), contact, error))
        return false;
    *follows = !contact->is_chosen && !has_other_key(contact, match);
    return true;
}

bool person_note_routes(Txn *txn, const StoredMatch *match, const Routes *added, Error *error) {
    Contact contact;
    bool follows;
    if (match->game.phase != PHASE_PLAYING)
        return true;
    if (!load_follower(txn, match, &contact, &follows, error))
        return false;
    if (!follows || !routes_add_all(&contact.routes, added, IGNORED))
        return true; /* a contact that is full stays as it was */
    return contact_save(txn->store, &contact, error);
}

bool person_forget_routes(Txn *txn, const StoredMatch *match, const Routes *removed, Error *error) {
    Contact contact;
    bool follows;
    if (!load_follower(txn, match, &contact, &follows, error))
        return false;
    if (!follows || !contact.is_stored)
        return true;
    FOR_EACH (route, removed)
        if (route_is_source(route))
            contact_drop_route(&contact, route);
    return contact_save(txn->store, &contact, error);
}

bool person_note_move(Txn *txn, const StoredMatch *match, const char *from, const char *to,
                      Error *error) {
    Contact contact;
    if (stored_is_in_event(match))
        return true;
    if (!contact_load(txn->store, person_name(match), &contact, error))
        return false;
    if (has_other_key(&contact, match))
        return true;
    if (!replace_route(&contact, from, to, error))
        return false;
    if (!match->game.has_guest)
        contact.asked = ledger_route_to_them(&match->ledger);
    else if (to[0])
        contact.guest = match->ledger.guest.address;
    return contact_save(txn->store, &contact, error);
}

void person_note_fingerprint_shown(StoredMatch *match) {
    match->ledger.keys.is_known = true;
}
