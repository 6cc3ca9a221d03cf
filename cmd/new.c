/* new and import: starting a match whose seats are both played here. */
#include "cmd/commands.h"

#include "core/record/record.h"
#include "core/text/decode.h"
#include "store/backup/backup.h"

/* new */

bool cmd_new(App *app) {
    AUTO(StoredMatch) match = {0};
    Header *header = &match.copy.log.header;
    RouteFacts facts = {FOR_NEW_MATCH};
    Move moves[MAX_MOVES];
    if (!setup_header(app, header) || !setup_player(app, header, WHITE, app->args.words[0]) ||
        !setup_player(app, header, BLACK, app->args.words[1]))
        return false;
    if (!routing_load(&facts, &app->store, NULL, &app->error) ||
        !setup_routes(app, &facts.wishes) || !routing_apply(&facts, &match, &app->error))
        return false;
    if (!setup_save(app, &match) || !loop_announce(app, &match))
        return false;
    if (!app->at_prompt && stored_awaits_move(&match) &&
        position_moves(game_position(&match.game), moves) > 0)
        app_print(app, "\nPlay with: grasshopper move %s %s\n", match.name,
                  move_text(moves[0]).text);
    setup_tell_topic(app, &facts.wishes.made);
    return true;
}

/* import */

static bool read_record(const char *path, StoredMatch *match, Error *error) {
    Score ruling = SCORE_NONE;
    AUTO(Buffer) text = {0};
    if (!input_read(path, MAX_RECORD_BYTES, &text, error))
        return false;
    if (looks_like_backup(buffer_text(&text))) {
        error_set(error, ERR_BAD_INPUT, "that is a backup, and no record of a game");
        return FAIL_HINT(error, BACKUP_HINT);
    }
    if (!text_decode(&text, error) || !record_read(&match->copy.log, text.data, &ruling, error))
        return FAIL_WRAP(error, error->code, "%.500s", strcmp(path, "-") ? path : "standard input");
    stored_set_ruling(match, ruling);
    return true;
}

bool cmd_import(App *app) {
    AUTO(StoredMatch) match = {0};
    Header *header = &match.copy.log.header;
    if (!setup_header(app, header) || !setup_player(app, header, WHITE, "White") ||
        !setup_player(app, header, BLACK, "Black"))
        return false;
    PositionText asked_for = position_text(&header->start);
    header->engine_allowed = true; /* it is here to be studied */
    if (!read_record(app->args.words[0], &match, &app->error))
        return false;
    if ((app->args.given & (OPTION(CHECKERS) | OPTION(POSITION))) &&
        !same_text(asked_for.text, position_text(&header->start).text))
        return FAIL(&app->error, ERR_BAD_INPUT,
                    "the record names another start than the option; leave the option out");
    return setup_save(app, &match) && loop_announce(app, &match);
}
