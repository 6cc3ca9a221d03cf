#include "cmd/cli/setup.h"

#include <pwd.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "core/engine/level.h"
#include "core/text/text.h"
#include "store/match/next_game.h"

bool setup_position(App *app, Position *position) {
    const char *text = args_value(&app->args, OPT_POSITION);
    return !text || position_parse(text, position, &app->error);
}

static bool set_terms(App *app, Header *header) {
    const char *clock = args_value(&app->args, OPT_CLOCK);
    const char *series = args_value(&app->args, OPT_SERIES);
    header->auto_pass = args_has(&app->args, OPT_AUTO_PASS);
    header->engine_allowed = args_has(&app->args, OPT_ENGINE_ALLOWED);
    if (clock && !control_parse(clock, &header->clock))
        return FAIL(
            &app->error, ERR_USAGE,
            "--clock takes weeks, days or hours, up to a year: 3d a move, or 10d+1d; not '%.40s'",
            clock);
    if (series && !series_parse_goal(series, &header->series))
        return FAIL(&app->error, ERR_USAGE,
                    "--series takes the wins that it needs, up to %d: 3, or else 4games or 3points",
                    MAX_SERIES_GOAL);
    return args_duration(&app->args, OPT_LEAVE, IN_DAYS, 0, MAX_LEAVE_DAYS, &header->leave_days,
                         &app->error);
}

bool setup_header(App *app, Header *header) {
    int64_t checkers = MAX_CHECKERS;
    if (!args_number(&app->args, OPT_CHECKERS, MIN_CHECKERS, MAX_CHECKERS, &checkers, &app->error))
        return false;
    if (checkers % 2)
        return FAIL(&app->error, ERR_USAGE, "--checkers takes an even number from 4 to 14");
    if (args_has(&app->args, OPT_CHECKERS) && args_has(&app->args, OPT_POSITION))
        return FAIL(&app->error, ERR_USAGE,
                    "a position has its own number of checkers; drop --checkers");
    *header = header_blank();
    header->start = position_start((int)checkers);
    header->created = time_now();
    copy_text(header->nonce, sizeof header->nonce, id_random().text);
    return set_terms(app, header) && setup_position(app, &header->start);
}

bool setup_and_run(App *app, bool (*run)(App *app, StoredMatch *match)) {
    AUTO(StoredMatch) match = {0};
    return setup_header(app, &match.copy.log.header) && run(app, &match);
}

/* "computer", "Computer:2", "computer2" or "computer 2": the digits of its level, which may be
 * none. NULL for a person's name. */
static const char *find_level(const char *name) {
    if (!scan_word(&name, "computer"))
        return NULL;
    const char *level = name + strspn(name, " :-_=#");
    return name[0] == ':' || !level[strspn(level, ASCII_DIGITS)] ? level : NULL;
}

bool setup_player(App *app, Header *header, Side seat, const char *name) {
    const char *typed_level = find_level(name);
    int64_t level = USUAL_LEVEL;
    if (!typed_level)
        return player_check(name, &app->error) &&
               copy_text(header->players[seat], PLAYER_SIZE, name);
    if (header->host != NOBODY) {
        error_set(&app->error, ERR_BAD_NAME, "the name 'computer' is the engine's");
        return FAIL_HINT(&app->error, "to play it: grasshopper new YOURS computer");
    }
    if (!is_among(name, "computer") && !(parse_number(typed_level, MAX_LEVEL, &level) && level > 0))
        return FAIL(&app->error, ERR_BAD_NAME, "the computer's levels are 1 to %d", MAX_LEVEL);
    snprintf(header->players[seat], PLAYER_SIZE, "computer:%d", (int)level);
    return true;
}

const char *setup_own_name(const App *app) {
    const char *name = settings_text(&app->settings, SETTING_NAME);
    name = name ? name : getenv("USER");
    name = name ? name : getenv("LOGNAME");
    const struct passwd *account = name ? NULL : getpwuid(getuid());
    return name ? name : account ? account->pw_name : "";
}

bool setup_save(App *app, StoredMatch *match) {
    Txn txn;
    if (!setup_check_mentions(app, &match->copy.log.header))
        return false;
    bool created = txn_begin(&txn, &app->store, &app->error) &&
                   txn_start(&txn, match, args_value(&app->args, OPT_NAME), &app->error);
    bool forgotten = created && !person_note_start(&txn, match, &app->error);
    txn_end(&txn);
    if (forgotten)
        app_warn(app, "saved, but the routes are not remembered: %s", app->error.message);
    return created;
}

bool setup_check_only_rematch(App *app, const char *id, const char *except) {
    char other[NAME_SIZE];
    if (!next_game_find_live(&app->store, id, except, other, &app->error))
        return false;
    if (other[0] && app_is_interactive(app))
        return app_ask(app, "There is a rematch already, %s. Start this one too?", other);
    if (other[0])
        app_warn(app, "there is another rematch of the same game: %s", other);
    return true;
}
