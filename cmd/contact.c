/* contact: the people whom the user plays: their routes, their names, and who is blocked.
 *
 * A change goes to a person's matches first and to their contact last, so that running the command
 * again finishes one that was interrupted. */

#include "cmd/commands.h"
#include "cmd/view/people.h"
#include "store/match/guest.h"

/* Showing */

typedef struct {
    Person *items;
    size_t count, capacity;
} People;

static void people_release(People *people) {
    FOR_EACH (person, people)
        names_release(&person->matches);
    free(people->items);
}
#define RELEASE_People people_release

static bool count_match(App *app, StoredMatch *match, void *context) {
    (void)app;
    const People *people = context;
    FOR_EACH (person, people) {
        Side seat = person_seat(&person->contact, match);
        if (seat != NOBODY && stored_has_result(match))
            record_note(&person->record, opponent(seat), match->game.winner);
        if (seat != NOBODY && stored_is_live(match))
            names_include(&person->matches, match->name);
    }
    return true;
}

static bool list(App *app) {
    AUTO(Contacts) contacts = {0};
    AUTO(People) people = {0};
    if (!contacts_load(&app->store, &contacts, &app->error))
        app_complain(app);
    FOR_EACH (contact, &contacts)
        ARRAY_APPEND(&people, (Person){*contact});
    if (!pick_each(app, PICK_ALL | PICK_AS_STORED, count_match, &people))
        return false;
    if (people.count == 0)
        app_print(app, "Nobody yet. Whoever plays a match with you is listed here.\n");

    app_reply(app, cJSON_CreateArray());
    FOR_EACH (person, &people) {
        people_add_entry(&app->out, app->style, person);
        json_append(app->reply, people_json(person));
    }
    return true;
}

static bool show(App *app, const Contact *contact) {
    AUTO(People) people = {0};
    ARRAY_APPEND(&people, (Person){*contact});
    if (!store_load_key(&app->store, &app->error) ||
        !pick_each(app, PICK_ALL | PICK_AS_STORED, count_match, &people))
        return false;
    people_add_details(&app->out, app->style, people.items, &app->store.key.public);
    app_reply(app, people_json(people.items));
    return true;
}

/* Changing their routes */

typedef struct {
    Contact contact;
    ContactChange routes;
    bool has_pending; /* one of their matches has something to deliver */
} Change;

/* An event's guest is this person if they have the same address, or nobody else has the name. */
static bool is_guest_of_event(const Contact *contact, const StoredMatch *match) {
    Side seat = seat_of_guest_named(match, contact->name);
    return seat != NOBODY &&
           (!contact->is_stored ||
            (contact->guest.text[0] &&
             address_equal(contact->guest.text, seat_guest(match, seat)->address.text)));
}

static bool change_match(App *app, StoredMatch *match, void *context) {
    Change *change = context;
    Txn txn;
    if (!person_plays(&change->contact, match) && !is_guest_of_event(&change->contact, match))
        return true;
    bool ok = app_open(app, &txn, match) &&
              routing_change_match(match, change->contact.name, &change->routes, &app->error);
    if (!txn_close(&txn, match, ok, &app->error))
        return FAIL_WRAP(&app->error, app->error.code, "%s", match->name);
    change->has_pending |= delivery_is_pending(match);
    return true;
}

static bool carry_out(App *app, Change *change) {
    Contact contact = change->contact;
    AUTO(Txn) txn = {0};
    /* The change is tried on a copy first, so that a refusal leaves the matches alone. */
    if (!routing_change_contact(&contact, &change->routes, &app->error) ||
        !pick_each(app, PICK_ALL | PICK_AS_STORED, change_match, change))
        return false;
    if (!app_begin(app, &txn) ||
        !contact_load(&app->store, change->contact.name, &contact, &app->error) ||
        !routing_change_contact(&contact, &change->routes, &app->error) ||
        !contact_save(&app->store, &contact, &app->error))
        return false;
    txn_end(&txn);
    change->contact = contact;
    if (!show(app, &contact))
        return false;
    if (change->has_pending)
        app_print(app, "Deliver what is pending with: grasshopper send\n");
    return true;
}

static bool add(App *app, Change *change) {
    RouteWishes *added = &change->routes.added;
    bool is_guest = app_has(app, OPT_GUEST);
    if (!player_check(change->contact.name, &app->error) || !app_load_settings(app) ||
        !setup_wishes(app, added))
        return false;
    routing_reuse_topic(added, &change->contact);
    if (added->named.count == 0 || app->args.count > 0)
        return app_misused(app, "name the route with an option, such as --webhook URL");
    if (is_guest && !setup_guest_route(app, &change->routes.guest))
        return false;
    if (!carry_out(app, change))
        return false;
    if (!is_guest && change->contact.guest.text[0] && app_has(app, OPT_MAIL))
        app_print(app, "That address only watches. With --guest it replaces the guest's own.\n");
    if (added->made.target[0])
        app_print(
            app,
            "Your next turn asks them to use that topic; pass turns on as before until they do.\n");
    setup_tell_topic(app, &added->made);
    return true;
}

static bool forget(App *app, const Contact *contact) {
    AUTO(Txn) txn = {0};
    if (!app_begin(app, &txn) || !contact_forget(&app->store, contact, &app->error))
        return false;
    app_print(app, "%s is forgotten. Matches with them keep their routes.\n", contact->name);
    json_set_text(app->reply, "name", contact->name);
    return true;
}

static bool drop(App *app, Change *change) {
    RouteWishes wishes;
    if (!setup_routes(app, &wishes))
        return false;
    if (wishes.named.count == 0 && app->args.count == 0)
        return forget(app, &change->contact);
    return setup_choose_routes(app, &change->contact.routes, &wishes.named, "contact",
                               &change->routes.removed) &&
           carry_out(app, change);
}

/* Changing who they are to this store */

typedef bool Step(App *app, Txn *txn, StoredMatch *match, void *context);

/* Does the step for each match of the store, in one transaction: no turn comes in between. */
static bool for_each_match(App *app, Txn *txn, Step *step, void *context) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    if (!store_list_matches(&app->store, ALL_MATCHES, &names, &app->error))
        return false;
    FOR_EACH_NAME (name, &names) {
        STRING_SCOPE;
        bool is_loaded = txn_load_named(txn, name, &match, &app->error);
        /* One that is damaged is left to `verify`. */
        if (is_loaded ? !step(app, txn, &match, context) : app->error.code != ERR_DAMAGED)
            return false;
    }
    return true;
}

/* The same in a transaction of its own, for a step that only looks. */
static bool survey_matches(App *app, Step *step, void *context) {
    AUTO(Txn) txn = {0};
    return app_begin(app, &txn) && for_each_match(app, &txn, step, context);
}

/* For a name that no contact has. If an opponent has it in a match, as a stranger who has sent an
 * invitation does, this makes the contact theirs, but does not save it. */
static bool take_opponent(App *app, Txn *txn, StoredMatch *match, void *context) {
    Contact *contact = context, known;
    Side seat = opponent(seat_of_user(match));
    if (contact->is_stored || seat == NOBODY || stored_header(match)->hosted[seat] ||
        !text_equal_folded(stored_player(match, seat), contact->name))
        return true;
    if (!person_load(txn->store, match, &known, &app->error))
        return false;
    if (known.is_stored && person_seat(&known, match) != NOBODY)
        *contact = known;
    else
        contact->key = match->copy.signatures[seat].key;
    contact->is_stored = true;
    return true;
}

/* Blocking */

static bool block_in_match(App *app, Txn *txn, StoredMatch *match, void *context) {
    const Contact *contact = context;
    bool is_invitation = person_name(match) && match->game.phase == PHASE_INVITED &&
                         !signed_has_joined(&match->copy, stored_seat(match));
    if (contact->is_blocked && is_invitation &&
        text_equal_folded(person_name(match), contact->name)) {
        app_print(app, "Their invitation %s is removed.\n", match->name);
        return txn_remove(txn, match->name, &app->error);
    }
    if (person_seat(contact, match) == NOBODY)
        return true;
    person_note_block(match, contact);
    return txn_save_ledger(txn, match, &app->error);
}

/* Blocking also removes their invitations that wait for an answer. */
static bool block(App *app, Contact *contact, bool blocks) {
    AUTO(Txn) txn = {0};
    contact->is_blocked = blocks;
    return app_begin(app, &txn) && for_each_match(app, &txn, block_in_match, contact) &&
           contact_save(&app->store, contact, &app->error);
}

/* Renaming */

/* Which of two contacts the user has started a match with last. */
typedef struct {
    const Contact *both[2], *latest;
    Time started;
} Recency;

static bool note_recency(App *app, Txn *txn, StoredMatch *match, void *context) {
    Recency *recency = context;
    Time started = time_min(stored_header(match)->created, txn->now);
    (void)app;
    for (size_t i = 0; i < COUNT_OF(recency->both); i++)
        if (person_plays(recency->both[i], match) && started > recency->started) {
            recency->latest = recency->both[i];
            recency->started = started;
        }
    return true;
}

/* One person with two keys has started afresh, so the key of their later match is kept. */
static bool choose_key(App *app, const Contact *old, const Contact *other, KeyText *key) {
    Recency recency = {{old, other}, other};
    *key = other->key.text[0] ? other->key : old->key;
    if (!old->key.text[0] || same_text(key->text, old->key.text))
        return true;
    if (!survey_matches(app, note_recency, &recency))
        return false;
    *key = recency.latest->key;

    const char *doubt = formatted("%s and %s have different keys. Joining them keeps that of %s, "
                                  "from the later match, and refuses the other from now on",
                                  old->name, other->name, recency.latest->name);
    return app_confirm(app, formatted("%s. Are they one person?", doubt), ERR_NAME_TAKEN, doubt,
                       "add --yes if they are one person, or choose another name");
}

static void retire_unless_kept(Contact *kept, KeyText key) {
    if (!contact_has_key(kept, key.text))
        contact_retire_key(kept, key);
}

/* Gives `kept` that key, and all that it lacks of `old`. */
static bool join(Contact *kept, const Contact *old, KeyText key, Error *error) {
    KeyText own = kept->key;
    kept->key = key;
    retire_unless_kept(kept, own);
    retire_unless_kept(kept, old->key);
    FOR_EACH (former, &old->former)
        retire_unless_kept(kept, *former);
    if (!kept->shared.text[0])
        kept->shared = old->shared;
    if (!kept->asked.text[0])
        kept->asked = old->asked;
    if (!kept->guest.text[0])
        kept->guest = old->guest;
    kept->is_blocked |= old->is_blocked;
    kept->is_chosen |= old->is_chosen;
    return routes_include_all(&kept->routes, &old->routes, error);
}

/* A guest's link is kept under their name, and so is copied to the new one. */
static bool copy_link(const Store *store, const Link *link, const char *new_name, Error *error) {
    Link other, copy = *link;
    if (!link_load(store, LINK_GUEST, new_name, &other, error))
        return false;
    if (link_exists(&other) && !same_text(other.secret.text, link->secret.text)) {
        error_set(error, ERR_NAME_TAKEN, "%s and %s have a link each, and a person has only one",
                  link->subject, new_name);
        return FAIL_HINT(
            error, "first revoke the one that they can do without: grasshopper link NAME --revoke");
    }
    COPY_TEXT(copy.subject, new_name);
    return link_save(store, &copy, error);
}

typedef struct {
    const Contact *old, *kept;
} Renaming;

static bool rename_in_match(App *app, Txn *txn, StoredMatch *match, void *context) {
    const Renaming *renaming = context;
    if (person_seat(renaming->old, match) == NOBODY && person_seat(renaming->kept, match) == NOBODY)
        return true;
    person_note_label(match, renaming->kept);
    person_note_block(match, renaming->kept);
    return txn_save_ledger(txn, match, &app->error);
}

/* Onto the name of another contact, it joins the two. `contact` is left as it has been saved. */
static bool relabel(App *app, Contact *contact, const char *new_name) {
    Store *store = &app->store;
    Error *error = &app->error;
    AUTO(Txn) txn = {0};
    Contact old = *contact;
    KeyText key;
    Link link;
    bool is_respelling = text_equal_folded(old.name, new_name);
    if (!player_check(new_name, error) || !contact_load(store, new_name, contact, error) ||
        !choose_key(app, &old, contact, &key) || !join(contact, &old, key, error))
        return false;
    if (is_respelling || !contact->is_stored)
        COPY_TEXT(contact->name, new_name);

    if (!app_begin(app, &txn) || !link_load(store, LINK_GUEST, old.name, &link, error) ||
        (link_exists(&link) && !copy_link(store, &link, contact->name, error)) ||
        !for_each_match(app, &txn, rename_in_match, &(Renaming){&old, contact}) ||
        !person_close_matches(&txn, contact, error) || !contact_save(store, contact, error))
        return false;
    return is_respelling || ((!link_exists(&link) || link_revoke(store, &link, error)) &&
                             contact_forget(store, &old, error));
}

/* The command */

bool cmd_contact(App *app) {
    const char *verb = app->args.count ? app_shift(app) : "list", *name = app_shift(app);
    const char *new_name = is_among(verb, "rename") ? app_shift(app) : NULL;
    bool says_more = app->args.count > 0 || (app->args.given & ~COMMON_OPTIONS);
    bool is_whole = !says_more && (new_name || is_among(verb, "show block unblock"));
    Change change = {0};
    Contact *contact = &change.contact;
    if (is_among(verb, "list") && !name && !says_more)
        return list(app);
    if (!name || !(is_whole || is_among(verb, "add remove")))
        return app_misused(app, "that is none of the forms that contact takes");
    if (strlen(name) >= PLAYER_SIZE)
        return player_check(name, &app->error);
    if (!contact_load(&app->store, name, contact, &app->error))
        return false;
    if (is_among(verb, "add"))
        return add(app, &change);
    if (!contact->is_stored && is_among(verb, "block rename") &&
        !survey_matches(app, take_opponent, contact))
        return false;
    if (!contact->is_stored)
        return app_refuse(app, ERR_BAD_NAME, formatted("there is no contact '%s'", name),
                          "'grasshopper contact' lists them");
    if (is_among(verb, "remove"))
        return drop(app, &change);
    if (new_name && !relabel(app, contact, new_name))
        return false;
    if (is_among(verb, "block unblock") && !block(app, contact, is_among(verb, "block")))
        return false;
    return show(app, contact);
}
