#include <string.h>

#include "cmd/cli/pick.h"
#include "cmd/cli/setup.h"
#include "cmd/commands.h"
#include "cmd/sitting.h"
#include "core/base/scan.h"

static bool note_if_waiting(App *app, StoredMatch *match, void *names) {
    return !stored_awaits_us(match) ||
           names_add(names, match->name, strlen(match->name), &app->error);
}

/* False for a no. */
static bool ask_level(App *app, int64_t *level) {
    Line line;
    buffer_add(&app->out, "No match waits for you. If the game is new to you, type 'rules'.\n");
    while (sitting_read(
        app, "Play the computer? Enter for level 1, a level up to 6, or quit: ", &line)) {
        const char *answer = line.text;
        if (!*answer || scan_word(&answer, "y") ||
            (parse_number(answer, MAX_LEVEL, level) && *level > 0))
            return true;
        if (scan_word(&answer, "q") || scan_word(&answer, "n"))
            return false;
        *level = 1;
        if (scan_word(&answer, "rules"))
            sitting_run(app, (const char *[]){"rules", NULL});
    }
    return false;
}

static bool offer_computer(App *app) {
    char stem[NAME_SIZE], name[NAME_SIZE];
    int64_t level = 1;
    SitEnd end;
    if (!app_load_settings(app))
        return false;
    if (!ask_level(app, &level))
        return true;
    const char *own = setup_own_name(app)[0] ? setup_own_name(app) : "you";
    name_from_players(stem, own, "computer");
    store_choose_name(&app->store, stem, name);
    if (sitting_run(app, (const char *[]){"new", "--name", name, "--", own,
                                          formatted("computer:%d", (int)level).text, NULL}))
        return sitting_hold(app, name, false, &end);
    app_raise(app, STATUS_REFUSED);
    return true;
}

static bool go_round(App *app) {
    Names waiting = {0};
    SitEnd end = SIT_NEXT;
    bool ok = pick_each(app, PICK_LIVE, note_if_waiting, &waiting) &&
              (waiting.count > 0 || offer_computer(app));
    for (size_t i = 0; ok && end == SIT_NEXT && i < waiting.count; i++)
        ok = sitting_hold(app, waiting.items[i], true, &end);
    if (ok && end == SIT_NEXT && waiting.count > 0)
        buffer_add(&app->out, "That was the last match that waited for you.\n");
    names_release(&waiting);
    return ok;
}

bool cmd_play(App *app) {
    const char *word = args_shift(&app->args);
    char name[NAME_SIZE];
    SitEnd end;
    if (app->json)
        return app_misused(app, "a sitting is for a person, and has no --json");
    app->at_prompt = true;
    return word ? pick_name(app, word, name) && sitting_hold(app, name, false, &end)
                : go_round(app);
}
