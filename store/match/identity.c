#include "store/match/identity.h"

#include "core/text/text.h"

bool identities_load(Identities *identities, Store *store, const char *own_name, Error *error) {
    if (!store_load_key(store, error) || !contacts_load(store, &identities->contacts, error))
        return false;
    identities->own_key = store->key.public;
    identities->own_name = own_name;
    return true;
}

void identities_release(Identities *identities) {
    contacts_release(&identities->contacts);
    names_release(&identities->strangers);
    names_release(&identities->first_names);
}

/* No name has a tab, so an identity with one is nobody's name. */

static const char *folded(const char *name) {
    AUTO(Buffer) text = {0};
    text_add_folded(&text, name);
    return formatted("%s", buffer_text(&text));
}

/* `spelling` serves where the user has no name. */
static PlayerName the_user(const Identities *identities, const char *spelling) {
    const char *name = identities->own_name[0] ? identities->own_name : spelling;
    return (PlayerName){formatted("%s\tuser", folded(name)), name};
}

static PlayerName labelled(const Identities *identities, const char *label) {
    bool is_namesake = text_equal_folded(label, identities->own_name);
    return (PlayerName){folded(label), is_namesake ? formatted("%s (contact)", label) : label};
}

/* One who has gone by several names keeps the first. */
static PlayerName stranger(Identities *identities, const char *name, const char *identity) {
    Names *names = &identities->first_names;
    size_t place = names_include(&identities->strangers, identity);
    if (place == names->count)
        names_add(names, name);
    name = formatted("%s", names->items[place]);

    unsigned number = 1 + text_equal_folded(name, identities->own_name);
    FOR_EACH (contact, &identities->contacts)
        number += text_equal_folded(name, contact->name);
    for (size_t i = 0; i < place; i++)
        number += text_equal_folded(name, names->items[i]);
    return (PlayerName){formatted("%s\t%s", folded(name), identity),
                        number > 1 ? formatted("%s (%u)", name, number) : name};
}

/* After a change of our key, the seat that was ours is known by the other's key, or by our name. */
static bool was_ours(const Identities *identities, const StoredMatch *match, Side seat) {
    const char *other = match->copy.signatures[opponent(seat)].key.text;
    return stored_lacks_key(match) &&
           (contacts_find_key(&identities->contacts, other) ||
            text_equal_folded(stored_player(match, seat), identities->own_name));
}

static PlayerName signer_of(Identities *identities, const StoredMatch *match, Side seat) {
    const char *name = stored_player(match, seat), *key = match->copy.signatures[seat].key.text;
    if (stored_header(match)->hosted[seat])
        return stranger(identities, name, formatted("%s %s", key, folded(name)));
    const Contact *contact = contacts_find_key(&identities->contacts, key);
    if (same_text(key, identities->own_key.text) || (!contact && was_ours(identities, match, seat)))
        return the_user(identities, name);
    return contact ? labelled(identities, contact->name) : stranger(identities, name, key);
}

PlayerName identity_of(Identities *identities, const StoredMatch *match, Side seat) {
    const char *name = stored_player(match, seat);
    if (header_level(stored_header(match), seat))
        return (PlayerName){name, name};
    if (stored_is_remote(match))
        return signer_of(identities, match, seat);
    if (match->ledger.is_observed)
        return stranger(identities, name, folded(name));
    bool is_user = stored_is_local(match) ? text_equal_folded(name, identities->own_name)
                                          : stored_plays(match, seat);
    return is_user ? the_user(identities, name) : labelled(identities, seat_label(match, seat));
}
