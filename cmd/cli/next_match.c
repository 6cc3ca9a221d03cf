#include "cmd/cli/next_match.h"

#include "cmd/cli/act.h"
#include "cmd/cli/new_address.h"
#include "cmd/cli/setup.h"
#include "core/base/scan.h"
#include "store/match/next_game.h"

/* A move that the claim made void counts again, as it does in a store that disputes the claim. */
static void undo_claim(const Match *log, Game *game) {
    EntryCounts counts = game->taken;
    unsigned claim = counts.of[game->winner];
    Game without;
    while (match_entry(log, game->winner, claim)->kind != ENTRY_CLAIM)
        claim--;
    counts.of[game->winner] = claim - 1;
    match_replay(log, counts, &without);
    if (!game_is_over(&without))
        *game = without;
}

static bool continue_from(App *app, const StoredMatch *earlier, Header *header) {
    Game game = earlier->game;
    if (earlier->ledger.conflict.is_fork)
        match_replay(&earlier->copy.log, earlier->ledger.conflict.common, &game);
    else if (game_is_won_on_time(&game))
        undo_claim(&earlier->copy.log, &game);
    header->start = *game_position(&game);
    header->continues = true;
    if (!position_is_over(&header->start))
        return true;
    error_set(&app->error, ERR_MATCH_OVER, "%s was played to its end", earlier->name);
    return FAIL_HINT(&app->error, "leave out --continue to start afresh");
}

static bool swap_colours(App *app, const StoredMatch *earlier, Header *header) {
    if (stored_is_live(earlier)) {
        error_set(&app->error, ERR_NOT_OVER, "%s is not over yet", earlier->name);
        return FAIL_HINT(&app->error, "finish it first, or start another with 'new' or 'invite'");
    }
    header_swap_colours(header);
    header->series = (Series){header->series.goal, header->series.kind};
    return true;
}

/* Two games would follow the same one. */
static bool check_no_next_game(App *app, const StoredMatch *earlier) {
    if (!game_has_next_game(&earlier->game) || earlier->dispute.kind ||
        earlier->ledger.conflict.is_fork)
        return true;
    error_set(&app->error, ERR_NOT_OVER,
              "%s is not the last game of its series, which goes on by itself until it is decided",
              earlier->name);
    return FAIL_HINT(&app->error, "'grasshopper status --all' lists the games");
}

bool next_match_create(App *app, Txn *txn, StoredMatch *earlier, bool continuing,
                       StoredMatch *next) {
    Header *header = &next->copy.log.header;
    Entry ours;
    Routes routes;
    if (stored_is_in_event(earlier)) {
        error_set(&app->error, ERR_NOT_OVER, "%s is a game of an event, and has no rematch",
                  earlier->name);
        return FAIL_HINT(&app->error,
                         "the organiser settles disputes; for a friendly game, 'invite'");
    }
    if (earlier->ledger.guest.stopped && !link_exists(&earlier->links[LINK_GUEST]))
        return FAIL(&app->error, ERR_BAD_ROUTE, "your guest has asked for no more mail");
    if (!act_seat(app, earlier, &ours) || !check_no_next_game(app, earlier))
        return false;
    *header = earlier->copy.log.header;
    header->host = header->kind == MATCH_LOCAL ? NOBODY : ours.seat;
    header->invited_key[0] = '\0';
    header->created = txn->now;
    copy_text(header->nonce, sizeof header->nonce, id_random().text);
    copy_text(header->follows, sizeof header->follows, earlier->copy.id.text);
    if (!(continuing ? continue_from : swap_colours)(app, earlier, header))
        return false;
    if (!next_game_inherit(&app->store, earlier, next, &routes, &app->error) ||
        !new_address_apply(app, &next->ledger.reply.shared))
        return false;
    ledger_start_routes(&next->ledger, &routes);
    earlier->ledger.next.superseded |=
        continuing && header->kind == MATCH_LOCAL; /* or once accepted */
    return setup_create(app, txn, next);
}

bool next_match_check_only(App *app, const char *id, const char *except) {
    char other[NAME_SIZE];
    if (!next_game_find_live(&app->store, id, except, other, &app->error))
        return false;
    if (other[0] && app_is_interactive(app))
        return app_ask(app, "There is a rematch already, %s. Start this one too?", other);
    if (other[0])
        app_warn(app, "there is another rematch of the same game: %s", other);
    return true;
}
