#include "cmd/event/event.h"

#include "cmd/commands.h"
#include "cmd/sync/events.h"
#include "cmd/view/event_data.h"
#include "cmd/view/event_words.h"
#include "core/base/scan.h"
#include "store/event/codes.h"
#include "store/match/clock_notes_file.h"

/* Showing and removing */

static bool show(App *app, StoredEvent *stored) {
    if (!event_show(app, stored))
        return false;
    Time synced = 0;
    if (stored_event_route(stored) && !stored->ended && !app->at_prompt &&
        store_load_last_fetch(&app->store, &synced, IGNORED))
        app_say(app, "This is %s. For what is new: grasshopper sync", fetch_age(synced));
    return true;
}

static bool list_one(App *app, const StoredEvent *stored, cJSON *states) {
    Progress progress;
    if (!event_survey(app, stored, &progress))
        return false;
    app_say(app, "%s: %s", stored->name, event_words_standing(&stored->event, &progress));
    json_append(states, event_state(stored, &progress));
    return true;
}

/* The only one is shown whole. */
static bool list(App *app, StoredEvent *stored) {
    AUTO(Names) ids = {0};
    const char *last = NULL;
    cJSON *states = cJSON_CreateArray();
    bool ok = stored_event_list(&app->store, &ids, &app->error);
    for (size_t i = 0; ok && i < ids.count; i++)
        if (!stored_event_load(&app->store, ids.items[i], stored, &app->error))
            app_complain(app);
        else if (!stored->is_removed && (ok = list_one(app, stored, states)))
            last = ids.items[i];
    if (ok && cJSON_GetArraySize(states) == 1) {
        buffer_truncate(&app->out, 0);
        ok = stored_event_load(&app->store, last, stored, &app->error) && show(app, stored);
    }
    if (ok && !last)
        buffer_add(&app->out,
                   "There is no event. 'grasshopper event new' starts one, and "
                   "'receive' takes\nin an invitation; 'man grasshopper-events' has more.\n");
    app_reply(app, states);
    return ok;
}

static bool remove_event(App *app, StoredEvent *stored) {
    Txn txn;
    if (stored_event_is_ours(stored) && event_open_rounds(&stored->event) && !stored->ended) {
        error_set(&app->error, ERR_NOT_OVER, "%s is being played, and needs its organiser",
                  stored->name);
        return FAIL_HINT(&app->error, "to end it early, withdraw its players");
    }
    bool opened = stored_event_open(&txn, &app->store, stored, &app->error);
    stored->is_removed = true;
    if (!stored_event_close(&txn, stored, opened, &app->error))
        return false;
    app_say(app,
            "%s is put away, and nobody has been told. Any games of it stay, "
            "and receiving its code again brings it back.",
            stored->name);
    app_reply(app, cJSON_CreateObject());
    json_set_text(app->reply, "event", stored->name);
    return true;
}

/* The verbs */

static const struct {
    const char *name;
    EventFunction *run;
    const char *words; /* after the event's name */
    int min_words, max_words;
    OptionSet options;
} verbs[] = {
    {"status", show, "", 0, 0},
    {"new", event_new, " PLAYER PLAYER...", 0, ANY_NUMBER,
     SETUP_OPTIONS | ROUTE_OPTIONS | OPTION(DOUBLE) | OPTION(ROUNDS) | OPTION(NEW_KEY)},
    {"code", event_code, "", 0, 0},
    {"join", event_join, "", 0, 0, TARGET_OPTIONS | OPTION(AS) | OPTION(NEW_KEY)},
    {"start", event_start, "", 0, 0},
    {"export", event_export, " -o FILE", 0, 0, OPTION(OUTPUT) | OPTION(FORMAT)},
    {"link", event_link, "", 0, 0, OPTION(QR) | OPTION(REVOKE)},
    {"withdraw", event_withdraw, " PLAYER", 1, 1},
    {"reopen", event_reopen, " PLAYER", 1, 1},
    {"rule", event_rule, " MATCH RESULT", 2, 2},
    {"remove", remove_event, "", 0, 0},
};

static bool check_form(App *app, size_t verb, const char *name) {
    OptionSet strays = app->args.given & ~(COMMON_OPTIONS | verbs[verb].options);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (strays >> id & 1)
            return FAIL(&app->error, ERR_USAGE, "event %s takes no --%s", verbs[verb].name,
                        option_specs[id].name);
    if ((name || verbs[verb].run == show) && app->args.count >= verbs[verb].min_words &&
        app->args.count <= verbs[verb].max_words)
        return true;
    error_set(&app->error, ERR_USAGE, "event %s is given too %s words", verbs[verb].name,
              app->args.count > verbs[verb].max_words ? "many" : "few");
    return FAIL_HINT(&app->error, "grasshopper event %s NAME%s", verbs[verb].name,
                     verbs[verb].words);
}

static bool take_name(App *app, const char *name, StoredEvent *stored) {
    if (name_is_valid(name))
        return copy_text(stored->name, NAME_SIZE, name);
    error_set(&app->error, ERR_BAD_NAME,
              "'%.80s' cannot name an event, whose name begins those of its matches", name);
    return FAIL_HINT(&app->error,
                     "use one short word, or several with hyphens, such as spring-cup");
}

static bool fail_without_verb(App *app, const char *word) {
    error_set(&app->error, ERR_USAGE, "'event %.40s' is no command", word);
    if (is_among(word, "add invite"))
        return FAIL_HINT(&app->error, "the players are fixed; before the start, 'event remove' it, "
                                      "make it anew under the same name, and send the new code");
    return FAIL_HINT(
        &app->error,
        "say what to do, before the event's name; 'grasshopper help event' lists that");
}

bool cmd_event(App *app) {
    const char *word = args_shift(&app->args), *name = args_shift(&app->args);
    StoredEvent stored = {0};
    size_t verb = 0;
    while (word && verb < COUNT_OF(verbs) && !is_among(word, verbs[verb].name))
        verb++;
    if (verb == COUNT_OF(verbs))
        return fail_without_verb(app, word);
    if (!check_form(app, verb, name) || !app_load_settings(app))
        return false;
    if (!name)
        return list(app, &stored);
    app->store.key_is_lost = args_has(&app->args, OPT_NEW_KEY);
    bool is_named = verbs[verb].run == event_new
                        ? take_name(app, name, &stored)
                        : stored_event_find(&app->store, name, &stored, &app->error);
    return is_named && verbs[verb].run(app, &stored);
}
