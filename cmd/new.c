#include "cmd/commands.h"
#include "store/people/contact.h"

static bool start(App *app, StoredMatch *match) {
    Header *header = &match->copy.log.header;
    RouteFacts facts = {FOR_NEW_MATCH};
    Move moves[MAX_MOVES];
    if (!setup_player(app, header, WHITE, app->args.words[0]) ||
        !setup_player(app, header, BLACK, app->args.words[1]))
        return false;
    if (!routing_load(&facts, &app->store, NULL, &app->error) ||
        !setup_routes(app, &facts.wishes.named, &facts.wishes.made) ||
        !routing_apply(&facts, match, &app->error))
        return false;
    if (!setup_save(app, match) || !loop_announce(app, match))
        return false;
    if (!app->at_prompt && stored_awaits_move(match) &&
        position_moves(game_position(&match->game), moves) > 0)
        buffer_printf(&app->out, "\nPlay with: grasshopper move %s %s\n", match->name,
                      move_text(moves[0]).text);
    setup_tell_topic(app, &facts.wishes.made);
    return true;
}

bool cmd_new(App *app) {
    return setup_and_run(app, start);
}
