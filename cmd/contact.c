/* contact: the people whom the user plays, and their routes.
 *
 * A change goes to a person's matches first and to their contact last, so that running the command
 * again finishes one that was interrupted. */

#include "cmd/cli/relabel.h"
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

/* Changing */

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
        !contact_find_in_matches(app, contact))
        return false;
    if (!contact->is_stored)
        return app_refuse(app, ERR_BAD_NAME, formatted("there is no contact '%s'", name),
                          "'grasshopper contact' lists them");
    if (is_among(verb, "remove"))
        return drop(app, &change);
    if (new_name && !contact_rename(app, contact, new_name))
        return false;
    if (is_among(verb, "block unblock") && !contact_block(app, contact, is_among(verb, "block")))
        return false;
    return show(app, contact);
}
