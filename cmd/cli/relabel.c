#include "cmd/cli/relabel.h"

#include "core/text/text.h"
#include "store/match/match_store.h"
#include "store/match/person.h"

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

bool contact_find_in_matches(App *app, Contact *contact) {
    AUTO(Txn) txn = {0};
    return app_begin(app, &txn) && for_each_match(app, &txn, take_opponent, contact);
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

bool contact_block(App *app, Contact *contact, bool blocks) {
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
    AUTO(Txn) txn = {0};
    *key = other->key.text[0] ? other->key : old->key;
    if (!old->key.text[0] || same_text(key->text, old->key.text))
        return true;
    if (!app_begin(app, &txn) || !for_each_match(app, &txn, note_recency, &recency))
        return false;
    txn_end(&txn);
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

bool contact_rename(App *app, Contact *contact, const char *new_name) {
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
