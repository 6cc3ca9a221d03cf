#include "cmd/cli/act.h"
#include "cmd/cli/setup.h"
#include "cmd/commands.h"
#include "core/rules/notation.h"
#include "store/route/contact.h"

bool cmd_new(App *app) {
    const char *white = app->args.words[0], *black = app->args.words[1];
    Header header;
    Routes routes;
    Route made = {0};
    if (!setup_header(app, &header) || !setup_player(app, &header, WHITE, white) ||
        !setup_player(app, &header, BLACK, black) ||
        !default_routes_load(&app->store, &routes, &app->error) ||
        !setup_routes(app, &routes, &made) || !setup_open(app, &header, &routes, &(Ledger){0}) ||
        !act_announce(app))
        return false;
    Move moves[MAX_MOVES];
    if (stored_awaits_move(&app->file) &&
        position_moves(game_position(&app->file.copy.game), moves) > 0)
        buffer_printf(&app->out, "\nPlay with: grasshopper move %s %s\n", app->file.name,
                      move_text(moves[0]).text);
    setup_tell_topic(app, &made);
    return true;
}
