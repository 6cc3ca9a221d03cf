/* Candidates for the shell's completion, from the tables of commands and options. The scripts in
 * cmd/completion only pass the words on. */
#include "cmd/commands.h"
#include "store/event/stored_event.h"

void names_add_words(Names *names, const char *words) {
    char *rest = formatted("%s", words ? words : "");
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        names_add(names, word);
}

void complete_add_commands(Names *words, unsigned without_flags) {
    FOR_EACH (command, &commands)
        if (!(command->flags & without_flags))
            names_add(words, command->name);
}

void complete_add_moves(Names *words, const StoredMatch *match) {
    Move moves[MAX_MOVES];
    int count = position_moves(game_position(&match->game), moves);
    for (int i = 0; i < count; i++)
        names_add(words, move_text(moves[i]).text);
}

/* Adds the matches or the people that a command may be given. A name that the shell would take
 * apart, or run, is left to be typed. */
static void add_names(Names *words, Store *store, ArgKind args) {
    AUTO(Names) names = {0};
    if (args == ARG_CONTACT)
        person_list_known(store, &names);
    else if (args == ARG_REMOVED_MATCH)
        (void)store_list_removed(store, &names, IGNORED);
    else
        (void)store_list_matches(store, args == ARG_MATCH_AND_MOVE ? LIVE_MATCHES : ALL_MATCHES,
                                 &names, IGNORED);
    FOR_EACH_NAME (name, &names)
        if (name_is_valid(name))
            names_add(words, name);
}

static void add_events(Names *words, const Store *store) {
    AUTO(Names) ids = {0};
    StoredEvent stored;
    (void)stored_event_list(store, &ids, IGNORED);
    FOR_EACH_NAME (id, &ids)
        if (stored_event_load(store, id, &stored, IGNORED) && !stored.is_removed)
            names_add(words, stored.name);
}

/* Adds what may be the command's first argument or, after `first`, its second. */
static void add_arguments(Names *words, App *app, const Command *command, const char *first) {
    ArgKind args = command->args;
    bool takes_match = args < ARG_OTHER;
    if (!first && takes_match)
        add_names(words, &app->store, args);
    /* A match may be left out, so what follows it may come first too. */
    if (!first || (takes_match && name_is_possible(first))) {
        MatchFilter filter = args == ARG_MATCH_AND_MOVE ? stored_awaits_move : stored_is_live;
        AUTO(StoredMatch) match = {0};
        names_add_words(words, command->verbs);
        if ((args == ARG_MATCH_AND_MOVE || args == ARG_MATCH_AND_PLAN) &&
            pick_quietly(app, first, filter, &match) && filter(&match))
            complete_add_moves(words, &match);
    }
    if (args == ARG_PLAYERS)
        names_add(words, "computer");
    else if (args == ARG_COMMAND && !first)
        complete_add_commands(words, 0);
    else if (args == ARG_CONTACT && first)
        add_names(words, &app->store, args);
    else if (args == ARG_EVENT && first)
        add_events(words, &app->store);
    else if (args == ARG_SETTING && first)
        for (SettingKey key = 0; key < SETTING_COUNT; key++)
            names_add(words, setting_specs[key].name);
}

/* What the words before the last one say. */
typedef struct {
    const Command *command;
    const char *first;        /* its first argument, or NULL */
    int count;                /* of its arguments */
    const OptionSpec *option; /* whose value is being typed, or NULL */
} Typed;

static void read_word(Typed *typed, const char *word) {
    if (typed->option) {
        if (!same_text(word, "=")) /* bash cuts --format=svg into three words */
            typed->option = NULL;
    } else if (*word == '-') {
        const OptionSpec *spec = option_find(word, IGNORED);
        if (spec && spec->value && !strchr(word, '='))
            typed->option = spec;
    } else if (!typed->command) {
        typed->command = command_find(word, IGNORED);
    } else if (++typed->count == 1) {
        typed->first = word;
    }
}

/* It never fails: a complaint would land in the middle of the user's line. */
bool cmd_complete(App *app) {
    Typed typed = {0};
    AUTO(Names) words = {0};
    while (app->args.count > 1)
        read_word(&typed, app_shift(app));
    const char *start = app_words(app);
    if (typed.option) {
        names_add_words(&words, typed.option->choices);
        if (same_text(start, "="))
            start = "";
    } else if (*start == '-') {
        OptionSet options = COMMON_OPTIONS | (typed.command ? command_options(typed.command) : 0);
        for (OptionId id = 0; id < OPTION_COUNT; id++)
            if (options >> id & 1)
                names_add(&words, formatted("--%s", option_specs[id].name));
    } else if (!typed.command) {
        complete_add_commands(&words, 0);
    } else if (typed.count < 2 && store_open(&app->store, IGNORED)) {
        add_arguments(&words, app, typed.command, typed.first);
    }
    app_reply(app, cJSON_CreateArray());
    FOR_EACH_NAME (word, &words)
        if (strncmp(word, start, strlen(start)) == 0) {
            app_print(app, "%s\n", word);
            json_append(app->reply, json_text(word));
        }
    return true;
}
