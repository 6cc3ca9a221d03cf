#include <string.h>

#include "cmd/cli/act.h"
#include "cmd/cli/setup.h"
#include "cmd/commands.h"
#include "core/base/scan.h"

static bool continue_from(App *app, const StoredMatch *earlier, Header *header) {
    Game game = earlier->copy.game;
    if (earlier->ledger.forked)
        match_replay(&earlier->copy.log, earlier->ledger.common, &game);
    header->start = *game_position(&game);
    header->continues = true;
    if (!position_is_over(&header->start))
        return true;
    error_set(&app->error, ERR_MATCH_OVER, "%s was played to its end", earlier->name);
    return FAIL_HINT(&app->error, "leave out --continue to start afresh");
}

static bool swap_colours(App *app, const StoredMatch *earlier, Header *header) {
    const Header *old = &earlier->copy.log.header;
    if (stored_is_live(earlier)) {
        error_set(&app->error, ERR_NOT_OVER, "%s is not over yet", earlier->name);
        return FAIL_HINT(&app->error, "finish it first, or start another with 'new' or 'invite'");
    }
    for (Side seat = WHITE; seat <= BLACK; seat++)
        memcpy(header->players[seat], old->players[opponent(seat)], PLAYER_SIZE);
    if (header->host != NOBODY)
        header->host = opponent(header->host);
    if (old->continues)
        header->start = position_start(position_checkers(&old->start, WHITE));
    header->continues = false;
    return true;
}

static bool start_rematch(App *app, StoredMatch *earlier) {
    bool continuing = args_has(&app->args, OPT_CONTINUE);
    Header header = earlier->copy.log.header;
    Routes routes;
    Ledger ledger = {.shared = earlier->ledger.shared,
                     .guest.address = earlier->ledger.guest.address};
    if (earlier->ledger.guest.stopped)
        return FAIL(&app->error, ERR_BAD_ROUTE, "your guest has asked for no more mail");
    if (!act_seat(app, &header.host))
        return false;
    if (header.kind == MATCH_GUEST)
        ledger.guest.secret = id_random();
    if (header.kind == MATCH_LOCAL)
        header.host = NOBODY;
    header.created = app->now;
    copy_text(header.nonce, sizeof header.nonce, id_random().text);
    copy_text(header.follows, sizeof header.follows, earlier->copy.id.text);
    ledger_routes(&earlier->ledger, &routes);
    return (continuing ? continue_from : swap_colours)(app, earlier, &header) &&
           setup_open(app, &header, &routes, &ledger) &&
           (!continuing || shelf_supersede(&app->store, earlier, app->now, &app->error)) &&
           act_announce(app);
}

static bool was_cut_short(const StoredMatch *file) {
    return file->ledger.forked || game_is_won_on_time(&file->copy.game);
}

static bool is_over(const StoredMatch *file) {
    return !stored_is_live(file);
}

bool cmd_rematch(App *app) {
    StoredMatch earlier = {0};
    bool ok = act_begin(app, args_shift(&app->args),
                        args_has(&app->args, OPT_CONTINUE) ? was_cut_short : is_over) &&
              store_load_match(&app->store, app->file.name, &earlier, &app->error) &&
              start_rematch(app, &earlier);
    stored_release(&earlier);
    return ok;
}
