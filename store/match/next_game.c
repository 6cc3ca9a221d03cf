#include "store/match/next_game.h"

#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/person.h"
#include "store/match/routing.h"

/* Gives a new match the earlier one's routes and guest. */
static bool inherit(const Store *store, const StoredMatch *earlier, StoredMatch *next,
                    Error *error) {
    const Guest *guest = &earlier->ledger.guest;
    RouteFacts facts = {FOR_NEXT_MATCH, .earlier = &earlier->ledger};
    next->ledger.person = earlier->ledger.person;
    next->ledger.person.has_left_key = false; /* a rematch is for their present one */
    if (earlier->game.has_guest && !earlier->ledger.is_observed)
        next->ledger.guest = (Guest){guest->address, id_random(), guest->stopped};
    return routing_load_for(&facts, store, earlier, error) && routing_apply(&facts, next, error);
}

bool next_game_find_live(Store *store, const char *id, const char *except,
                         char name[static NAME_SIZE], Error *error) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    name[0] = '\0';
    if (!id[0])
        return true;
    if (!store_list_matches(store, LIVE_MATCHES, &names, error))
        return false;
    FOR_EACH_NAME (other, &names)
        if (!name[0] && !same_text(other, except) &&
            store_load_match(store, other, &match, IGNORED) && stored_is_live(&match) &&
            same_text(stored_header(&match)->follows, id))
            copy_text(name, NAME_SIZE, other);
    return true;
}

/* "final" is followed by "final-2", and that by "final-3". */
static void choose_name(const Store *store, const StoredMatch *earlier, StoredMatch *next) {
    unsigned number = series_games_played(stored_header(next)->series) + 1;
    const char *name = earlier->name, *dash = strrchr(name, '-');
    bool is_numbered = number > 2 && dash && same_text(dash, formatted("-%u", number - 1));
    size_t length = text_prefix(name, NAME_SIZE - sizeof "-200");
    if (is_numbered && (size_t)(dash - name) < length)
        length = (size_t)(dash - name);
    store_choose_name(store, formatted("%.*s-%u", (int)length, name, number), next->name);
}

/* A link that showed the earlier game shows the next one too. */
static LinkState inherit_link(const LinkState *earlier) {
    return (LinkState){.link = earlier->link,
                       .progress.opened = earlier->progress.opened,
                       .is_used = earlier->is_used};
}

static bool set_up(Store *store, StoredMatch *earlier, StoredMatch *next, Error *error) {
    Routes routes;
    next->ledger.is_observed = earlier->ledger.is_observed;
    next->ledger.keys.is_known = true;
    if (!stored_find_role(next, store, error) || !inherit(store, earlier, next, error))
        return false;
    ledger_routes(&next->ledger, &routes);
    delivery_start_agreed(next, &routes);
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        next->ledger.links[kind] = inherit_link(&earlier->ledger.links[kind]);
    COPY_TEXT(next->ledger.watched_as.text, linked_subject(earlier, LINK_WATCH));
    choose_name(store, earlier, next);
    earlier->ledger.next.game = next->copy.id;
    return true;
}

bool next_game_start(Txn *txn, StoredMatch *earlier, StoredMatch *next, Error *error) {
    Header header = signed_next_game(&earlier->copy);
    earlier->ledger.next.game = header_id(&header);
    if (txn_load(txn, earlier->ledger.next.game.text, next, error))
        return true;
    if (error->code != ERR_NO_MATCH || !signed_start(&next->copy, (Match){header}, error) ||
        !set_up(txn->store, earlier, next, error))
        return false;
    Entry beginning = {stored_seat(next), .time = earlier->game.ended, .kind = ENTRY_ACCEPT};
    if (next->copy.game.phase == PHASE_INVITED && !txn_add_unasked(txn, next, beginning, error))
        return false;
    return txn_create(txn, next, error);
}

bool next_game_adopt(Store *store, StoredMatch *earlier, StoredMatch *next, Error *error) {
    Header header = signed_next_game(&earlier->copy);
    if (!stored_is_over(earlier))
        return FAIL(error, ERR_MISSING_TURN,
                    "the turn begins the game after %s, which is not over here", earlier->name);

    if (!game_has_next_game(&earlier->game) || !same_text(header_id(&header).text, stored_id(next)))
        return FAIL(error, ERR_FORGED,
                    "the turn begins a game that does not follow from the result of %s",
                    earlier->name);
    return set_up(store, earlier, next, error);
}

/* Rematches */

/* Takes the game back to before the claim that won it. A move that the claim made void then counts
 * again, as it does in a store that disputes the claim. */
static void undo_claim(const Match *log, Game *game) {
    EntryCounts counts = game->taken;
    unsigned claim = counts.of[game->winner];
    Game without;
    while (!entry_is_claim(match_entry(log, game->winner, claim)->kind))
        claim--;
    counts.of[game->winner] = claim - 1;
    match_replay(log, counts, &without);
    if (!game_is_over(&without))
        *game = without;
}

static bool continue_from(const StoredMatch *earlier, Header *header, Error *error) {
    Game game = earlier->game;
    if (earlier->ledger.conflict.is_fork)
        match_replay(&earlier->copy.log, earlier->ledger.conflict.common, &game);
    else if (game_is_won_on_time(&game))
        undo_claim(&earlier->copy.log, &game);
    header->start = *game_position(&game);
    header->continues = true;
    if (!position_is_over(&header->start))
        return true;
    error_set(error, ERR_MATCH_OVER, "%s was played to its end", earlier->name);
    return FAIL_HINT(error, "leave out --continue to start afresh");
}

static bool swap_colours(const StoredMatch *earlier, Header *header, Error *error) {
    if (stored_is_live(earlier)) {
        error_set(error, ERR_NOT_OVER, "%s is not over yet", earlier->name);
        return FAIL_HINT(error, "finish it first, or start another with 'new' or 'invite'");
    }
    header_swap_colours(header);
    header->series = (Series){header->series.goal, header->series.kind};
    return true;
}

bool rematch_check(const StoredMatch *earlier, Error *error) {
    if (stored_is_in_event(earlier)) {
        error_set(error, ERR_NOT_OVER, "%s is a game of an event, and has no rematch",
                  earlier->name);
        return FAIL_HINT(error, "the organiser settles disputes; for a friendly game, 'invite'");
    }
    if (earlier->ledger.guest.stopped && !link_exists(&earlier->links[LINK_GUEST]))
        return FAIL(error, ERR_BAD_ROUTE, "your guest has asked for no more mail");
    if (!game_has_next_game(&earlier->game) || earlier->dispute.kind ||
        earlier->ledger.conflict.is_fork || earlier->ledger.person.has_left_key)
        return true;
    error_set(error, ERR_NOT_OVER,
              "%s is not the last game of its series, which goes on by itself until it is decided",
              earlier->name);
    return FAIL_HINT(error, "'grasshopper status --all' lists the games");
}

/* A rematch is for the opponent's present key. */
static bool address(const Store *store, const StoredMatch *earlier, Header *header, Error *error) {
    Contact contact;
    if (!person_name(earlier))
        return true;
    if (!person_load(store, earlier, &contact, error))
        return false;
    if (person_seat(&contact, earlier) == NOBODY || !contact.key.text[0])
        contact.key = earlier->copy.signatures[seat_of_opponent(earlier)].key;
    return person_address(&contact, header, error);
}

bool rematch_start(Txn *txn, StoredMatch *earlier, Rematch rematch, StoredMatch *next,
                   Error *error) {
    Header *header = &next->copy.log.header;
    *header = earlier->copy.log.header;
    header->host = header->kind == MATCH_LOCAL ? NOBODY : rematch.seat;

    header->created = txn->now;
    COPY_TEXT(header->nonce, id_random().text);
    COPY_TEXT(header->follows, stored_id(earlier));
    bool has_terms = rematch.continues ? continue_from(earlier, header, error)
                                       : swap_colours(earlier, header, error);
    if (!has_terms || !address(txn->store, earlier, header, error) ||
        !inherit(txn->store, earlier, next, error) ||
        !own_address_update(&next->ledger.reply.shared, txn->store, rematch.settings, error))
        return false;
    /* Against somebody else, the earlier match stands until they have accepted. */
    if (rematch.continues && header->kind == MATCH_LOCAL)
        earlier->ledger.next.superseded = true;
    return txn_start(txn, next, rematch.name, error);
}
