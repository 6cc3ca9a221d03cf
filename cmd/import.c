
#include "cmd/commands.h"
#include "core/record/record.h"
#include "core/text/decode.h"
#include "store/backup/backup.h"
#include "store/user_file.h"

static bool read_file(const char *path, StoredMatch *match, Error *error) {
    Score ruling = SCORE_NONE;
    AUTO(Buffer) text = {0};
    bool ok = input_read(path, MAX_RECORD_BYTES, &text, error);
    if (ok && looks_like_backup(buffer_text(&text))) {
        error_set(error, ERR_BAD_INPUT, "that is a backup, and no record of a game");
        ok = FAIL_HINT(error, BACKUP_HINT);
    }
    if (ok &&
        !(text_decode(&text, error) && record_read(&match->copy.log, text.data, &ruling, error)))
        ok = FAIL_WRAP(error, error->code, "%.500s", strcmp(path, "-") ? path : "standard input");
    stored_set_ruling(match, ruling);
    return ok;
}

static bool import(App *app, StoredMatch *match) {
    Header *header = &match->copy.log.header;
    if (!setup_player(app, header, WHITE, "White") || !setup_player(app, header, BLACK, "Black"))
        return false;
    PositionText asked_for = position_text(&header->start);
    header->engine_allowed = true; /* it is here to be studied */
    if (!read_file(app->args.words[0], match, &app->error))
        return false;
    if ((app->args.given & (OPTION(CHECKERS) | OPTION(POSITION))) &&
        strcmp(asked_for.text, position_text(&header->start).text) != 0)
        return FAIL(&app->error, ERR_BAD_INPUT,
                    "the record names another start than the option; leave the option out");
    return setup_save(app, match) && loop_announce(app, match);
}

bool cmd_import(App *app) {
    return setup_and_run(app, import);
}
