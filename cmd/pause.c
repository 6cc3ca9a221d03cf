/* pause and resume */
#include <string.h>
#include <time.h>

#include "cmd/cli/act.h"
#include "cmd/commands.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"

static bool parse_local_time(const char *text, Time *time) {
    struct tm parts = {.tm_isdst = -1};
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    if (rest && *rest)
        rest = strptime(rest + (*rest == 'T'), " %H:%M", &parts);
    int day = parts.tm_mday;
    *time = mktime(&parts);
    return rest && !*rest && *time > 0 && parts.tm_mday == day; /* mktime takes 31 February */
}

/* Leaves `*until` alone without --until. */
static bool read_until(App *app, Time *until) {
    const char *text = args_value(&app->args, OPT_UNTIL), *rest = text;
    if (text && scan_span(&rest, until) && !*rest) {
        *until += app->now;
        return true;
    }
    return !text || (timestamp_parse(text, until) && *until > 0) || parse_local_time(text, until) ||
           FAIL(&app->error, ERR_USAGE, "--until takes %s; not '%.40s'",
                option_specs[OPT_UNTIL].summary, text);
}

static bool is_on_leave(const StoredMatch *file, Side seat) {
    return stored_is_in_play(file) && role_plays(file->role, seat) &&
           clock_paused_until(&file->copy.game.clock, seat, time_now());
}

static bool may_resume(const StoredMatch *file) {
    return is_on_leave(file, WHITE) || is_on_leave(file, BLACK);
}

static bool may_pause(const StoredMatch *file) {
    return stored_is_in_play(file) && !header_has_computer(&file->copy.log.header);
}

static bool add_entry(App *app, const char *word, MatchFilter filter, Entry entry) {
    if (!act_begin(app, word, filter) || !act_seat(app, &entry.seat))
        return false;
    if (entry.kind == ENTRY_RESUME && !args_has(&app->args, OPT_AS) &&
        is_on_leave(&app->file, opponent(entry.seat)))
        entry.seat = opponent(entry.seat);
    /* A new pause replaces the one that is running. */
    Entry resume = {.seat = entry.seat, .kind = ENTRY_RESUME, .text = ""};
    bool replaces = entry.kind == ENTRY_PAUSE && is_on_leave(&app->file, entry.seat);
    if ((!replaces || act_add(app, resume)) && act_add(app, entry))
        return true;
    if (app->error.code == ERR_NO_LEAVE && entry.value)
        error_hint(&app->error, "choose an earlier date, or leave out --until to use all of it");
    return false;
}

typedef struct {
    MatchFilter filter;
    Entry entry;
    cJSON *states;
} Sweep;

/* One match that refuses does not keep the others running. */
static bool sweep_match(App *app, void *context) {
    Sweep *sweep = context;
    StoredMatch *file = &app->file;
    char name[NAME_SIZE];
    Buffer line = {0};
    memcpy(name, file->name, sizeof name);
    if (!sweep->filter(file))
        return true;
    if (!add_entry(app, name, sweep->filter, sweep->entry) ||
        !shelf_save(&app->store, file, app->now, &app->error)) {
        store_unlock(&app->store);
        error_wrap(&app->error, app->error.code, "%s", name);
        app_complain(app);
        return true;
    }
    buffer_printf(&line, "%s:%s", name, sweep->entry.kind == ENTRY_RESUME ? " Resumed." : "");
    words_add_clock(&line, " ", &file->copy.game, app->now);
    screen_add_sentence(&app->out, app->style, "", &line);
    act_deliver(app);
    json_append(sweep->states, app->json ? app->reply : cJSON_CreateNull());
    app->reply = NULL;
    return true;
}

static bool change_leave(App *app, const char *command, MatchFilter filter, Entry entry) {
    const char *word = args_shift(&app->args);
    if (!args_has(&app->args, OPT_ALL))
        return add_entry(app, word, filter, entry) && act_finish(app);
    if (word)
        return command_misused(app, command, "give a match or --all, not both");
    Sweep sweep = {filter, entry, cJSON_CreateArray()};
    bool ok = pick_each(app, LIVE_MATCHES, sweep_match, &sweep);
    if (cJSON_GetArraySize(sweep.states) == 0 && app->status == STATUS_DONE)
        buffer_printf(&app->out, "There is no match to %s.\n", command);
    app_reply(app, sweep.states);
    return ok;
}

bool cmd_pause(App *app) {
    Entry entry = {.kind = ENTRY_PAUSE};
    return read_until(app, &entry.value) && change_leave(app, "pause", may_pause, entry);
}

bool cmd_resume(App *app) {
    return change_leave(app, "resume", may_resume, (Entry){.kind = ENTRY_RESUME});
}
