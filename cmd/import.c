#include <string.h>

#include "cmd/cli/act.h"
#include "cmd/cli/setup.h"
#include "cmd/commands.h"
#include "core/record/record.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

static bool read_file(App *app, const char *path, const Header *header) {
    Buffer text = {0};
    Match log = {*header};
    bool ok = input_read(path, MAX_RECORD_BYTES, &text, &app->error) &&
              ((text_decode(&text, &app->error) && record_read(&log, text.data, &app->error)) ||
               FAIL_WRAP(&app->error, app->error.code, "%.500s",
                         strcmp(path, "-") ? path : "standard input"));
    buffer_release(&text);
    if (ok)
        return signed_start(&app->file.copy, log, &app->error);
    match_release(&log);
    return false;
}

bool cmd_import(App *app) {
    const Header *read = &app->file.copy.log.header;
    char name[NAME_SIZE];
    Header header;
    if (!setup_header(app, &header) || !setup_player(app, &header, WHITE, "White") ||
        !setup_player(app, &header, BLACK, "Black"))
        return false;
    header.engine_allowed = true; /* it is here to be studied */
    if (!read_file(app, app->args.words[0], &header))
        return false;
    if ((app->args.given & (OPTION(CHECKERS) | OPTION(POSITION))) &&
        strcmp(position_text(&header.start).text, position_text(&read->start).text) != 0)
        return FAIL(&app->error, ERR_BAD_INPUT,
                    "the record names another start than the option; leave the option out");
    name_from_players(name, read->players[WHITE], read->players[BLACK]);
    return setup_create(app, name, &(Routes){.count = 0}) && act_announce(app);
}
