/* event: finds the verb and the event that are meant. Showing and removing one are here too. */
#include "cmd/event/event.h"

#include "store/match/match_files.h"

/* Showing and removing */

static bool show(App *app, StoredEvent *stored) {
    if (!event_show(app, stored))
        return false;
    Time synced = 0;
    if (app_has(app, OPT_OFFLINE) && stored_event_route(stored) && !stored->ended &&
        store_load_last_fetch(&app->store, &synced, IGNORED))
        app_say(app, "This is %s.", fetch_age(synced));
    return true;
}

/* As `status` does. */
static bool fetch_first(App *app) {
    if (!fetch_is_wanted_to_show(app))
        return true;
    if (!fetch_briefly(app, (FetchScope){.is_whole_store = true, .only_shows = true}))
        return false;
    loop_follow_up_all(app);
    return true;
}

/* Gives each event a line; or shows it whole, if there is only one. */
static bool list(App *app) {
    AUTO(Names) ids = {0};
    StoredEvent stored;
    Progress progress;
    const char *last = NULL;
    AUTO_JSON cJSON *states = cJSON_CreateArray();
    if (!stored_event_list(&app->store, &ids, &app->error))
        return false;
    FOR_EACH_NAME (id, &ids) {
        if (!stored_event_load(&app->store, id, &stored, &app->error)) {
            app_complain(app);
        } else if (!stored.is_removed) {
            if (!event_survey(app, &stored, &progress))
                return false;
            app_say(app, "%s: %s", stored.name, event_words_standing(&stored.event, &progress));
            json_append(states, event_state(&stored, &progress));
            last = id;
        }
    }
    if (cJSON_GetArraySize(states) == 1) {
        buffer_release(&app->out);
        if (!stored_event_load(&app->store, last, &stored, &app->error) || !show(app, &stored))
            return false;
    }
    if (!last)
        app_print(app, "There is no event. 'grasshopper event new' starts one, and "
                       "'receive' takes\nin an invitation; 'man grasshopper-events' has more.\n");
    app_reply(app, states);
    states = NULL;
    return true;
}

static bool remove_event(App *app, StoredEvent *stored) {
    AUTO(Txn) txn = {0};
    if (stored_event_is_ours(stored) && event_open_rounds(&stored->event) && !stored->ended)
        return app_refuse(app, ERR_NOT_OVER,
                          formatted("%s is being played, and needs its organiser", stored->name),
                          "to end it early, withdraw its players");
    if (!stored_event_open(&txn, &app->store, stored, &app->error))
        return false;
    stored->is_removed = true;
    if (!stored_event_save(&txn, stored, &app->error))
        return false;
    app_say(app,
            "%s is put away, and nobody has been told. Any games of it stay, "
            "and receiving its code again brings it back.",
            stored->name);
    if (stored_event_is_ours(stored) && !event_open_rounds(&stored->event))
        app_say(app, "If you make it anew, everybody has to join again, by the new invitation.");
    return true;
}

/* The verbs */

typedef struct {
    const char *name;
    EventFunction *run;
    const char *usage; /* of the words after the event's name */
    int words;         /* how many of those there are, or ANY_NUMBER */
    OptionSet options;
} Verb;

static const Verb verbs[] = {
    {"status", show, "", .options = OPTION(FETCH) | OPTION(OFFLINE)},
    {"new", event_new, " PLAYER PLAYER...", .words = ANY_NUMBER,
     .options = SETUP_OPTIONS | ROUTE_OPTIONS | OPTION(DOUBLE) | OPTION(ROUNDS) | OPTION(OPEN) |
                OPTION(NEW_KEY)},
    {"add", event_add, " PLAYER...", .words = ANY_NUMBER, .options = OPTION(WEBHOOK)},
    {"code", event_code, ""},
    {"join", event_join, "", .options = TARGET_OPTIONS | OPTION(AS) | OPTION(NEW_KEY)},
    {"start", event_start, ""},
    {"export", event_export, " -o FILE",
     .options = OPTION(OUTPUT) | OPTION(FORMAT) | OPTION(REMARKS)},
    {"link", event_link, "", .options = OPTION(QR) | OPTION(REVOKE)},
    {"withdraw", event_withdraw, " PLAYER", .words = 1},
    {"reopen", event_reopen, " PLAYER", .words = 1},
    {"rule", event_rule, " MATCH RESULT", .words = 2},
    {"remove", remove_event, ""},
};

static bool check_form(App *app, const Verb *verb, const char *name) {
    OptionSet strays = app->args.given & ~(COMMON_OPTIONS | verb->options);
    int count = app->args.count;
    if (strays)
        return FAIL(&app->error, ERR_USAGE, "event %s takes no --%s", verb->name,
                    option_specs[__builtin_ctzll(strays)].name);
    if ((name || verb->run == show) && (verb->words == ANY_NUMBER || count == verb->words))
        return true;
    error_set(&app->error, ERR_USAGE, "event %s is given too %s words", verb->name,
              count > verb->words ? "many" : "few");
    return FAIL_HINT(&app->error, "grasshopper event %s NAME%s", verb->name, verb->usage);
}

static bool take_name(App *app, const char *name, StoredEvent *stored) {
    if (name_is_valid(name))
        return copy_text(stored->name, NAME_SIZE, name);
    return app_refuse(
        app, ERR_BAD_NAME,
        formatted("'%.80s' cannot name an event, whose name begins those of its matches", name),
        "use one short word, or several with hyphens, such as spring-cup");
}

/* Whoever joins through a folder or a repository needs no code, since the invitation lies there. */
static bool find_event(App *app, const Verb *verb, const char *name, StoredEvent *stored) {
    AUTO(Names) matches = {0};
    if (stored_event_find(&app->store, name, stored, &app->error))
        return true;
    bool names_folder = app_has(app, OPT_FOLDER) || app_has(app, OPT_GIT);
    if (verb->run != event_join || !names_folder || app->error.code != ERR_NO_EVENT)
        return false;
    return fetch_named_folder(app, &matches, IGNORED) &&
           stored_event_find(&app->store, name, stored, &app->error);
}

static bool fail_without_verb(App *app, const char *word) {
    error_set(&app->error, ERR_USAGE, "'event %.40s' is no command", word);
    if (is_among(word, "invite"))
        return FAIL_HINT(&app->error, "to add a player: grasshopper event add NAME PLAYER");
    return FAIL_HINT(
        &app->error,
        "say what to do, before the event's name; 'grasshopper help event' lists that");
}

bool cmd_event(App *app) {
    const char *word = app_shift(app), *name = app_shift(app);
    StoredEvent stored = {0};
    const Verb *verb = verbs;
    while (word && !is_among(word, verb->name)) {
        verb++;
        if (verb == verbs + COUNT_OF(verbs))
            return fail_without_verb(app, word);
    }
    if (!check_form(app, verb, name) || !app_load_settings(app))
        return false;
    if (verb->run == show && !fetch_first(app))
        return false;
    if (!name)
        return list(app);
    if (!setup_note_lost_key(app))
        return false;
    bool is_named = verb->run == event_new ? take_name(app, name, &stored)
                                           : find_event(app, verb, name, &stored);
    if (!is_named)
        return false;
    json_set_text(app->reply, "event", stored.name);
    return verb->run(app, &stored);
}
