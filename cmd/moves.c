/* The commands that list and count legal moves: moves and perft. */
#include "cmd/commands.h"
#include <inttypes.h>

bool cmd_moves(App *app) {
    AUTO(StoredMatch) match = {0};
    Position position;
    if (!pick_position(app, &match, &position))
        return false;
    bool over = stored_is_over(&match) || position_is_over(&position);
    if (over) {
        app_print(app, "The game is over, so there are no moves.\n");
    } else {
        app_print(app, "%s to move:\n", side_title(position.turn));
        board_add_moves(&app->out, app->style, &position);
    }
    json_set_text(app->reply, "position", position_text(&position).text);
    json_set(app->reply, "legal_moves", over ? cJSON_CreateArray() : state_legal_moves(&position));
    return true;
}

bool cmd_perft(App *app) {
    Position position = position_start(MAX_CHECKERS);
    int64_t depth;
    if (!parse_number(app->args.words[0], MAX_PLIES, &depth))
        return app_misused(app, "DEPTH is a whole number from 0 to 252");
    if (!setup_position(app, &position))
        return false;
    uint64_t leaves = position_perft(&position, (int)depth);
    app_print(app, "%" PRIu64 "\n", leaves);
    json_set_count(app->reply, "leaves", leaves);
    return true;
}
