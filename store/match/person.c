#include "store/match/person.h"

#include "core/text/text.h"

const char *person_name(const StoredMatch *match) {
    Side seat = seat_of_user(match);
    return seat == NOBODY ? NULL : seat_label(match, opponent(seat));
}

void person_list_known(const Store *store, Names *names) {
    AUTO(Contacts) contacts = {0};
    Links links = {0};
    (void)contacts_load(store, &contacts, IGNORED);
    FOR_EACH (contact, &contacts)
        names_include(names, contact->name);
    (void)links_load(store, &links, IGNORED);
    FOR_EACH (link, &links)
        if (link->kind == LINK_GUEST && same_text(link_holder(link), link->subject))
            names_include(names, link->subject);
    free(links.items);
}

/* Who is who */

/* The key of a seat that is hosted is the organiser's, and says nothing of its player. */
static KeyText key_in(const StoredMatch *match, Side seat) {
    return stored_header(match)->hosted[seat] ? (KeyText){""} : match->copy.signatures[seat].key;
}

static KeyText key_of(const StoredMatch *match) {
    return key_in(match, seat_of_opponent(match));
}

static bool has_other_key(const Contact *contact, const StoredMatch *match) {
    KeyText key = key_of(match);
    return key.text[0] && contact->key.text[0] && !contact_has_key(contact, key.text);
}

/* An event's players are named by its organiser, so there a name proves nothing. */
bool person_plays(const Contact *contact, const StoredMatch *match) {
    const char *name = person_name(match);
    return name && (contact_has_key(contact, key_of(match).text) ||
                    (text_equal_folded(name, contact->name) && !has_other_key(contact, match) &&
                     !stored_is_in_event(match)));
}

Side person_seat(const Contact *contact, const StoredMatch *match) {
    if (person_plays(contact, match))
        return seat_of_opponent(match);
    if (!stored_is_remote(match) || !(match->role || stored_lacks_key(match)))
        return NOBODY;
    FOR_EACH_SIDE (seat) {
        KeyText key = key_in(match, seat);
        if (!stored_plays(match, seat) &&
            (contact_has_key(contact, key.text) || contact_had_key(contact, key.text)))
            return seat;
    }
    return NOBODY;
}

/* A damaged contact is left to whoever needs it, and to `verify`. */
static bool find_by_key(const Store *store, const StoredMatch *match, Contact *contact) {
    AUTO(Contacts) contacts = {0};
    KeyText key = key_of(match);
    if (!key.text[0])
        return false;
    /* Where two contacts have one key, the one that the match names is meant. */
    if (contact_load(store, person_name(match), contact, IGNORED) &&
        contact_has_key(contact, key.text))
        return true;
    (void)contacts_load(store, &contacts, IGNORED);
    const Contact *found = contacts_find_key(&contacts, key.text);
    if (found)
        *contact = *found;
    return found;
}

bool person_load(const Store *store, const StoredMatch *match, Contact *contact, Error *error) {
    return find_by_key(store, match, contact) ||
           contact_load(store, person_name(match), contact, error);
}

void person_identify(const Store *store, StoredMatch *match) {
    Ledger *ledger = &match->ledger;
    Contact contact;
    if (!person_name(match) || !person_load(store, match, &contact, IGNORED))
        return;
    if (person_seat(&contact, match) != NOBODY) {
        bool is_spelt_so =
            text_equal_folded(contact.name, stored_player(match, seat_of_opponent(match)));
        COPY_TEXT(ledger->person.label, is_spelt_so ? "" : contact.name);
        ledger->person.is_blocked = contact.is_blocked;
    }
    if (stored_is_in_event(match))
        return; /* the organiser vouches for the key */
    ledger->keys.is_new = has_other_key(&contact, match);
    if (key_of(match).text[0] && contact.key.text[0])
        ledger->keys.is_known = !ledger->keys.is_new;
}

void person_note_label(StoredMatch *match, const Contact *contact) {
    COPY_TEXT(match->ledger.person.label, contact->name);
}

void person_note_block(StoredMatch *match, const Contact *contact) {
    match->ledger.person.is_blocked = contact->is_blocked;
}

static bool fail_blocked(const Contact *contact, Error *error) {
    error_set(error, ERR_BLOCKED, "%s is blocked", contact->name);
    return FAIL_HINT(error, "to play them again: grasshopper contact unblock NAME");
}

bool person_check_inviter(const Store *store, const StoredMatch *match, Error *error) {
    Contact contact;
    if (!person_name(match) || !person_load(store, match, &contact, IGNORED))
        return true;
    if (contact.is_blocked)
        return fail_blocked(&contact, error);
    if (!contact_had_key(&contact, key_of(match).text))
        return true;
    error_set(error, ERR_FORGED, "the invitation is signed with a key that %s has given up",
              contact.name);
    return FAIL_HINT(error, "somebody else may have that key; if it is theirs again, 'grasshopper "
                            "contact remove NAME' forgets both");
}

bool person_address(const Contact *contact, Header *header, Error *error) {
    if (header->kind == MATCH_REMOTE)
        header_invite_key(header, contact->key.text);
    return !contact->is_blocked || fail_blocked(contact, error);
}

/* What a contact learns */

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

bool person_close_matches(Txn *txn, const Contact *contact, Error *error) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    if (!store_list_matches(txn->store, ALL_MATCHES, &names, error))
        return false;
    FOR_EACH_NAME (name, &names) {
        STRING_SCOPE;
        if (!txn_load_named(txn, name, &match, IGNORED) || !person_name(&match) ||
            stored_is_in_event(&match) || !contact_had_key(contact, key_of(&match).text))
            continue;
        match.ledger.person.has_left_key = true;
        if (!txn_save_ledger(txn, &match, error))
            return false;
    }
    return true;
}

static bool replace_key(Txn *txn, Contact *contact, bool confirms, Error *error) {
    if (!confirms) {
        error_set(error, ERR_NEW_KEY,
                  "%s has another key than before. Either they have started afresh, or this is "
                  "somebody else",
                  contact->name);
        return FAIL_HINT(error,
                         "ask them in some other way. If it is them, 'grasshopper accept --yes'; "
                         "for a namesake, first 'grasshopper contact rename' the one you know");
    }
    contact_retire_key(contact, contact->key);
    contact->is_chosen = false; /* whoever has the old key knows the old routes */
    return person_close_matches(txn, contact, error);
}

bool person_note_start(Txn *txn, StoredMatch *match, bool confirms, Error *error) {
    Contact contact;
    if (!person_name(match))
        return true;
    person_identify(txn->store, match);
    if (!person_load(txn->store, match, &contact, error))
        return false;
    if (has_other_key(&contact, match) && !(person_check_inviter(txn->store, match, error) &&
                                            replace_key(txn, &contact, confirms, error)))
        return false;
    bool taken = contact.is_chosen ? take_reply_routes(&contact, &match->ledger, error)
                                   : take_routes(txn->store, &contact, &match->ledger, error);
    if (!taken)
        return false;
    if (key_of(match).text[0])
        contact.key = key_of(match);
    if (!contact.is_stored && !contact.key.text[0] && contact.routes.count == 0 &&
        !match->game.has_guest)
        return true; /* there is nothing to remember */
    return contact_save(txn->store, &contact, error);
}

bool person_note_fellow_member(Txn *txn, const StoredMatch *match, const char *event,
                               Error *error) {
    Contact contact;
    Link link;
    if (!person_name(match) || !key_of(match).text[0] || find_by_key(txn->store, match, &contact))
        return true;
    const char *labels[] = {person_name(match), formatted("%s (%s)", person_name(match), event)};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        bool is_free =
            player_check(labels[i], IGNORED) &&
            contact_load(txn->store, labels[i], &contact, IGNORED) && !contact.is_stored &&
            link_load(txn->store, LINK_GUEST, labels[i], &link, IGNORED) && !link_exists(&link);
        if (is_free) {
            contact.key = key_of(match);
            return contact_save(txn->store, &contact, error);
        }
    }
    return true;
}

/* Inviting a known person under another name has made a contact that is nobody. */
static bool forget_other_spelling(Txn *txn, const StoredMatch *match, const Contact *known,
                                  Error *error) {
    Contact invited;
    if (!contact_load(txn->store, stored_player(match, seat_of_opponent(match)), &invited, error))
        return false;
    bool is_nobody =
        invited.is_stored && !invited.key.text[0] && !invited.is_chosen && !invited.guest.text[0];
    return !is_nobody || text_equal_folded(invited.name, known->name) ||
           contact_forget(txn->store, &invited, error);
}

bool person_note_answer(Txn *txn, StoredMatch *match, Error *error) {
    Contact contact;
    person_identify(txn->store, match);
    if (!person_load(txn->store, match, &contact, error))
        return false;
    if (has_other_key(&contact, match))
        return true; /* anybody may answer a first invitation, and the known key stays */
    if (!forget_other_spelling(txn, match, &contact, error))
        return false;
    contact.key = key_of(match);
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
