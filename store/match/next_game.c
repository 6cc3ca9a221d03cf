#include "store/match/next_game.h"

#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/match/person.h"

/* Routes may have been chosen for the person since the match ended. */
static bool gather_routes(const Store *store, const StoredMatch *earlier, Routes *routes,
                          Error *error) {
    Contact contact = {0};
    ledger_routes(&earlier->ledger, routes);
    if (person_name(earlier) && !contact_load(store, person_name(earlier), &contact, error))
        return false;
    return !contact.is_chosen || !person_plays(&contact, earlier) ||
           routes_include_all(routes, &contact.routes, error);
}

bool next_game_inherit(const Store *store, const StoredMatch *earlier, StoredMatch *next,
                       Routes *routes, Error *error) {
    const Guest *guest = &earlier->ledger.guest;
    next->ledger.reply.shared = earlier->ledger.reply.shared;
    next->ledger.reply.asked = earlier->ledger.reply.asked;
    next->ledger.reply.offered = earlier->ledger.reply.offered;
    next->ledger.reply.outdated = earlier->ledger.reply.outdated;
    if (earlier->game.has_guest && !earlier->ledger.is_observed)
        next->ledger.guest = (Guest){guest->address, id_random(), guest->stopped};
    return gather_routes(store, earlier, routes, error);
}

bool next_game_find_live(Store *store, const char *id, const char *except,
                         char name[static NAME_SIZE], Error *error) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    name[0] = '\0';
    if (!id[0])
        return true;
    bool ok = store_list_matches(store, LIVE_MATCHES, &names, error);
    for (size_t i = 0; ok && !name[0] && i < names.count; i++)
        if (strcmp(names.items[i], except) != 0 &&
            store_load_match(store, names.items[i], &match, IGNORED) && stored_is_live(&match) &&
            strcmp(match.copy.log.header.follows, id) == 0)
            memcpy(name, match.name, NAME_SIZE);
    return ok;
}

/* "final" is followed by "final-2", and that by "final-3". */
static void choose_name(const Store *store, const StoredMatch *earlier, StoredMatch *next) {
    unsigned number = series_games_played(next->copy.log.header.series) + 1;
    const char *name = earlier->name, *dash = strrchr(name, '-');
    bool is_numbered = number > 2 && dash && strcmp(dash, formatted("-%u", number - 1)) == 0;
    size_t length = text_prefix(name, NAME_SIZE - sizeof "-200");
    if (is_numbered && (size_t)(dash - name) < length)
        length = (size_t)(dash - name);
    store_choose_name(store, formatted("%.*s-%u", (int)length, name, number), next->name);
}

/* Whoever followed the earlier game by a link for all their matches is shown this one too. */
static void inherit_link(const LinkState *earlier, LinkState *next) {
    *next = (LinkState){.link = earlier->link,
                        .progress.opened = earlier->progress.opened,
                        .is_used = earlier->is_used};
}

static bool set_up(Store *store, StoredMatch *earlier, StoredMatch *next, Error *error) {
    Routes routes;
    next->ledger.is_observed = earlier->ledger.is_observed;
    next->ledger.keys.is_known = true;
    if (!stored_find_role(next, store, error) ||
        !next_game_inherit(store, earlier, next, &routes, error))
        return false;
    delivery_start_agreed(next, &routes);
    inherit_link(&earlier->ledger.links[LINK_GUEST], &next->ledger.links[LINK_GUEST]);
    inherit_link(&earlier->ledger.links[LINK_OWN], &next->ledger.links[LINK_OWN]);
    choose_name(store, earlier, next);
    earlier->ledger.next.game = next->copy.id;
    return true;
}

static bool create(Txn *txn, StoredMatch *earlier, StoredMatch *next, Error *error) {
    if (!signed_start(&next->copy, (Match){signed_next_game(&earlier->copy)}, error) ||
        !set_up(txn->store, earlier, next, error))
        return false;
    Entry beginning = {role_seat(next->role), .time = txn->now, .kind = ENTRY_ACCEPT};
    return (next->copy.game.phase != PHASE_INVITED || txn_add(txn, next, beginning, error)) &&
           txn_create(txn, next, error);
}

bool next_game_start(Txn *txn, StoredMatch *earlier, StoredMatch *next, Error *error) {
    Header header = signed_next_game(&earlier->copy);
    Id *id = &earlier->ledger.next.game;
    signed_id_of(&header, id);
    return txn_load(txn, id->text, next, error) ||
           (error->code == ERR_NO_MATCH && create(txn, earlier, next, error));
}

bool next_game_adopt(Store *store, StoredMatch *earlier, StoredMatch *next, Error *error) {
    Header header = signed_next_game(&earlier->copy);
    Id id;
    if (!game_is_over(&earlier->game))
        return FAIL(error, ERR_MISSING_TURN,
                    "the turn begins the game after %s, which is not over here", earlier->name);
    signed_id_of(&header, &id);
    if (!game_has_next_game(&earlier->game) || strcmp(id.text, next->copy.id.text) != 0)
        return FAIL(error, ERR_FORGED,
                    "the turn begins a game that does not follow from the result of %s",
                    earlier->name);
    return set_up(store, earlier, next, error);
}
