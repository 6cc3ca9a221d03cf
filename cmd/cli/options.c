#include "cmd/cli/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/scan.h"
#include "core/text/text.h"

const OptionSpec option_specs[OPTION_COUNT] = {
    [OPT_NAME] = {"name", 0, "MATCH", "what to call the match here"},
    [OPT_CHECKERS] = {"checkers", 0, "N", "checkers a side: an even number from 4 to 14"},
    [OPT_POSITION] = {"position", 0, "POS", "a position, as BOARD:TURN:BAR:SCORE:LAST"},
    [OPT_CLOCK] = {"clock", 0, "SPEC", "3d a move, or a bank and an increment: 10d+1d"},
    [OPT_LEAVE] = {"leave", 0, "DAYS", "how long each player may pause in all (21)"},
    [OPT_AUTO_PASS] = {"auto-pass", 0, NULL, "record forced passes without waiting for them"},
    [OPT_ENGINE_ALLOWED] = {"engine-allowed", 0, NULL,
                            "let both players ask the engine while they play"},
    [OPT_UNTIL] = {"until", 0, "DATE", "2027-01-10, '2027-01-10 18:00', or a span such as 10d"},
    [OPT_WEBHOOK] = {"webhook", 0, "URL", "post turns there; slack+, discord+, ntfy+ set a style"},
    [OPT_MAIL] = {"mail", 0, "ADDRESS", "mail turns there"},
    [OPT_GUEST] = {"guest", 0, NULL, "the first --mail is an opponent who only answers mail"},
    [OPT_FOLDER] = {"folder", 0, "DIR", "exchange turns through a shared folder"},
    [OPT_MENTION] = {"mention", 0, "ID", "the one Slack or Discord user to ping"},
    [OPT_REPLY_TO] = {"reply-to", 0, "URL",
                      "ask the opponent to send turns there, or to an address"},
    [OPT_NO_REPLY_ROUTE] = {"no-reply-route", 0, NULL,
                            "do not use the route that the inviter asks for"},
    [OPT_OFFERED] = {"offered", 0, NULL, "the reply route that the opponent asks for"},
    [OPT_DEFAULT] = {"default", 0, NULL, "the routes that every new match starts with"},
    [OPT_AS] = {"as", 0, "COLOUR", "your seat: white or black; to invite, also random",
                "white black"},
    [OPT_PLY] = {"ply", 0, "N", "refuse unless exactly N plies have been played"},
    [OPT_DRY_RUN] = {"dry-run", 'n', NULL, "show what would come of it, and save nothing"},
    [OPT_SAY] = {"say", 0, "TEXT", "add a remark"},
    [OPT_ALL] = {"all", 'a', NULL, "everything, not only what is current"},
    [OPT_WAITING] = {"waiting", 0, NULL, "only the names of the matches that wait for you"},
    [OPT_AT] = {"at", 0, "PLY", "the board after that many plies"},
    [OPT_AGAIN] = {"again", 0, NULL, "send once more what may have been lost"},
    [OPT_CONTINUE] = {"continue", 0, NULL, "go on from the last position that both copies share"},
    [OPT_WATCH] = {"watch", 0, NULL, "keep running, and report turns as they come"},
    [OPT_INTERVAL] = {"interval", 0, "SECONDS", "the pause between the rounds of --watch"},
    [OPT_TIME] = {"time", 0, "MS", "how long to think, in milliseconds"},
    [OPT_THREADS] = {"threads", 0, "N", "how many threads to think with (1)"},
    [OPT_MEMORY] = {"memory", 0, "MB", "the most memory to think in (256)"},
    [OPT_DEPTH] = {"depth", 0, "PLIES", "think that far ahead, however long it takes"},
    [OPT_LEVEL] = {"level", 0, "N", "only the move that computer:N would play"},
    [OPT_FORMAT] = {"format", 0, "FORMAT", "record, svg, png or html", "record svg png html"},
    [OPT_OUTPUT] = {"output", 'o', "FILE", "write there; its name can stand for --format"},
    [OPT_REVIEW] = {"review", 0, NULL, "add the engine's review to the page"},
    [OPT_QUIET] = {"quiet", 'q', NULL, "let the exit code tell how it went"},
    [OPT_JSON] = {"json", 0, NULL, "print one JSON value"},
    [OPT_COLOR] = {"color", 0, "WHEN", "always, never or auto", "always never auto"},
    [OPT_YES] = {"yes", 'y', NULL, "ask no questions"},
    [OPT_HELP] = {"help", 'h', NULL, "explain the command"},
    [OPT_VERSION] = {"version", 0, NULL, "print the version"},
};

/* "-" and "->" are words, since moves are typed with them. */
static bool is_option(const char *word) {
    return word[0] == '-' && (word[1] == '-' ? is_letter(word[2]) : is_letter(word[1]));
}

static bool find_option(const char *word, OptionId *id, Error *error) {
    char name[32] = "";
    const char *cursor = word + strspn(word, "-");
    scan_until(&cursor, "=", name, sizeof name);
    Suggestion suggestion = {.typed = name};
    for (*id = 0; *id < OPTION_COUNT; ++*id) {
        const OptionSpec *spec = &option_specs[*id];
        if (word[1] == '-' ? strcmp(name, spec->name) == 0 : word[1] == spec->letter && !word[2])
            return true;
        suggestion_consider(&suggestion, spec->name);
    }
    error_set(error, ERR_USAGE, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    return suggestion.best[0] ? FAIL_HINT(error, "did you mean '--%s'?", suggestion.best) : false;
}

/* Moves `*cursor` on where the option's value is the next argument. */
static bool parse_option(Args *args, char ***cursor, Error *error) {
    Option option;
    if (!find_option(**cursor, &option.id, error))
        return false;
    const OptionSpec *spec = &option_specs[option.id];
    const char *equals = strchr(**cursor, '=');
    OptionSet bit = (OptionSet)1 << option.id;
    if (equals && !spec->value)
        return FAIL(error, ERR_USAGE, "--%s takes no value", spec->name);
    if (!equals && spec->value && !(*cursor)[1])
        return FAIL(error, ERR_USAGE, "--%s needs a value: %s", spec->name, spec->value);
    option.value = equals ? equals + 1 : spec->value ? *++*cursor : "";
    if (spec->value && (args->given & bit & ~REPEATABLE_OPTIONS))
        return FAIL(error, ERR_USAGE, "--%s is given twice", spec->name);
    args->given |= bit;
    args->options[args->option_count++] = option;
    return true;
}

bool args_parse(Args *args, char **argv, Error *error) {
    size_t room = 1;
    while (argv[room])
        room++;
    *args = (Args){.argv = argv, .memory = calloc(room, sizeof(Option) + sizeof(char *))};
    if (!args->memory)
        return FAIL_MEMORY(error);
    args->options = args->memory;
    args->words = (const char **)(args->options + room);
    bool ok = true, only_words = false;
    for (char **cursor = argv + 1; *cursor; cursor++)
        if (!only_words && strcmp(*cursor, "--") == 0)
            only_words = true;
        else if (only_words || !is_option(*cursor))
            args->words[args->count++] = *cursor;
        else if (!parse_option(args, &cursor, ok ? error : IGNORED))
            ok = false;
    return ok;
}

void args_release(Args *args) {
    free(args->memory);
    *args = (Args){0};
}

bool args_has(const Args *args, OptionId id) {
    return args->given >> id & 1;
}

const char *args_value(const Args *args, OptionId id) {
    for (int i = 0; i < args->option_count; i++)
        if (args->options[i].id == id)
            return args->options[i].value;
    return NULL;
}

bool args_number(const Args *args, OptionId id, int64_t min, int64_t max, int64_t *number,
                 Error *error) {
    const char *value = args_value(args, id);
    if (!value || (parse_number(value, max, number) && *number >= min))
        return true;
    return FAIL(error, ERR_USAGE,
                "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%.40s'",
                option_specs[id].name, min, max, value);
}

const char *args_shift(Args *args) {
    if (args->count == 0)
        return NULL;
    args->count--;
    return *args->words++;
}
