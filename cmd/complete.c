/* Candidates for the shell's completion, from the tables of commands and options. The scripts in
 * cmd/completion only pass the words on. */

#include "cmd/commands.h"
#include "core/base/scan.h"
#include "store/event/stored_event.h"
#include "store/match/person.h"

typedef struct {
    App *app;
    const char *prefix;
    const Command *command;
    const char *words[3]; /* after the command, without options */
    int count;
    const OptionSpec *option; /* whose value is being typed */
} Completion;

static void offer(const Completion *completion, const char *candidate) {
    if (strncmp(candidate, completion->prefix, strlen(completion->prefix)) != 0)
        return;
    buffer_printf(&completion->app->out, "%s\n", candidate);
    json_append(completion->app->reply, json_text(candidate));
}

/* `words` has spaces between them, and may be NULL. */
static void offer_each(const Completion *completion, const char *words) {
    for (char word[24]; words && scan_until(&words, " ", word, sizeof word); scan_text(&words, " "))
        offer(completion, word);
}

static void offer_commands(const Completion *completion) {
    for (size_t i = 0; i < command_count; i++)
        offer(completion, commands[i].name);
}

static void offer_options(const Completion *completion) {
    OptionSet options = COMMON_OPTIONS | (completion->command ? completion->command->options : 0);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (options >> id & 1)
            offer(completion, formatted("--%s", option_specs[id].name));
}

static void offer_matches(const Completion *completion, unsigned args) {
    App *app = completion->app;
    MatchFolders folders = args & ARG_LIVE_MATCH ? LIVE_MATCHES : ALL_MATCHES;
    AUTO(Names) names = {0};
    bool ok = args & ARG_REMOVED_MATCH
                  ? store_list_removed(&app->store, &names, &app->error)
                  : store_list_matches(&app->store, folders, &names, &app->error);
    for (size_t i = 0; ok && i < names.count; i++)
        if (name_is_valid(names.items[i]))
            offer(completion, names.items[i]);
}

/* A name that the shell would take apart, or run, is left to be typed. */
static void offer_contacts(const Completion *completion) {
    AUTO(Names) known = {0};
    (void)person_list_known(&completion->app->store, &known, IGNORED);
    for (size_t i = 0; i < known.count; i++)
        if (name_is_valid(known.items[i]))
            offer(completion, known.items[i]);
}

static void offer_events(const Completion *completion) {
    const Store *store = &completion->app->store;
    AUTO(Names) ids = {0};
    StoredEvent stored;
    (void)stored_event_list(store, &ids, IGNORED);
    for (size_t i = 0; i < ids.count; i++)
        if (stored_event_load(store, ids.items[i], &stored, IGNORED) && !stored.is_removed)
            offer(completion, stored.name);
}

static void offer_moves(const Completion *completion, MatchFilter filter) {
    App *app = completion->app;
    Move moves[MAX_MOVES];
    AUTO(StoredMatch) match = {0};
    bool ok = pick_quietly(app, completion->count ? completion->words[0] : NULL, filter, &match) &&
              filter(&match);
    int count = ok ? position_moves(game_position(&match.game), moves) : 0;
    for (int i = 0; i < count; i++)
        offer(completion, move_text(moves[i]).text);
}

static void offer_arguments(const Completion *completion) {
    unsigned args = completion->command->args;
    int count = completion->count;
    bool after_match =
        count == 1 && (args & ARG_ANY_MATCH) && name_is_possible(completion->words[0]);
    if (count == 0 && (args & ARG_ANY_MATCH))
        offer_matches(completion, args);
    if (count == 0 || after_match)
        offer_each(completion, completion->command->verbs);
    if ((count == 0 || after_match) && (args & (ARG_MOVE | ARG_OWN_MOVE)))
        offer_moves(completion, args & ARG_OWN_MOVE ? stored_awaits_move : stored_is_live);
    if (count < 2 && (args & ARG_PLAYERS))
        offer(completion, "computer");
    if (count == 0 && (args & ARG_COMMAND))
        offer_commands(completion);
    if (count == 1 && (args & ARG_CONTACT))
        offer_contacts(completion);
    if (count == 1 && (args & ARG_EVENT))
        offer_events(completion);
    for (SettingKey key = 0; count == 1 && (args & ARG_SETTING) && key < SETTING_COUNT; key++)
        offer(completion, setting_specs[key].name);
}

static const OptionSpec *option_with_value(const char *word) {
    for (const OptionSpec *spec = option_specs; spec < option_specs + OPTION_COUNT; spec++)
        if (spec->value && (word[1] == '-' ? strcmp(word + 2, spec->name) == 0
                                           : word[1] && word[1] == spec->letter))
            return spec;
    return NULL;
}

static void read_word(Completion *completion, const char *word) {
    if (completion->option && strcmp(word, "=") == 0)
        return; /* bash cuts --format=svg into three words */
    if (completion->option || word[0] == '-')
        completion->option = completion->option ? NULL : option_with_value(word);
    else if (!completion->command)
        completion->command = command_find(word, &completion->app->error);
    else if (completion->count < (int)COUNT_OF(completion->words))
        completion->words[completion->count++] = word;
}

/* It never fails: a complaint would land in the middle of the user's line. */
bool cmd_complete(App *app) {
    const Args *args = &app->args;
    Completion completion = {.app = app, .prefix = args->count ? args->words[args->count - 1] : ""};
    app_reply(app, cJSON_CreateArray());
    for (int i = 0; i + 1 < args->count; i++)
        read_word(&completion, args->words[i]);
    if (completion.option && strcmp(completion.prefix, "=") == 0)
        completion.prefix = "";
    if (completion.option)
        offer_each(&completion, completion.option->choices);
    else if (completion.prefix[0] == '-')
        offer_options(&completion);
    else if (!completion.command)
        offer_commands(&completion);
    else if (store_open(&app->store, &app->error))
        offer_arguments(&completion);
    return true;
}
