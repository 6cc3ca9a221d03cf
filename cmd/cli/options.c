#include "cmd/cli/options.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/match/clock.h"
#include "core/text/suggestion.h"

#define AS_SPEC(id, ...) {__VA_ARGS__},
const OptionSpec option_specs[OPTION_COUNT] = {OPTIONS(AS_SPEC)};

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
        if (word[1] == '-' ? is_among(name, spec->name) : word[1] == spec->letter && !word[2])
            return true;
        suggestion_consider(&suggestion, spec->name);
    }
    error_set(error, ERR_USAGE, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    return suggestion.best[0] ? FAIL_HINT(error, "did you mean '--%s'?", suggestion.best) : false;
}

/* Joins to `value` as many of the arguments after `*cursor` as make it a longer length of time, and
 * moves past them. A single letter is more likely a player than a unit. */
static const char *join_duration(Args *args, const char *value, char ***cursor) {
    enum { MOST_WORDS = 8 };
    char *joined = args->spare, *end = stpcpy(joined, value), *best = end, **words = *cursor + 1;
    for (int i = 0; i < MOST_WORDS && words[i] && !(is_letter(words[i][0]) && !words[i][1]); i++) {
        end = stpcpy(stpcpy(end, " "), words[i]);
        if (control_parse(joined, &(TimeControl){0}) ||
            parse_duration(joined, IN_MILLISECONDS, INT64_MAX, &(int64_t){0})) {
            best = end;
            *cursor = words + i;
        }
    }
    *best = '\0';
    args->spare = best + 1;
    return joined;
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
    const char *next = (*cursor)[1];
    bool takes_next =
        !equals && spec->value && (spec->value[0] != '[' || (next && is_digit(next[0])));
    if (takes_next && !next)
        return FAIL(error, ERR_USAGE, "--%s needs a value: %s", spec->name, spec->value);
    option.value = equals ? equals + 1 : takes_next ? *++*cursor : "";
    if (bit & DURATION_OPTIONS)
        option.value = join_duration(args, option.value, cursor);
    if (spec->value && (args->given & bit & ~ROUTE_OPTIONS))
        return FAIL(error, ERR_USAGE, "--%s is given twice", spec->name);
    args->given |= bit;
    args->options[args->option_count++] = option;
    return true;
}

bool args_parse(Args *args, char **argv, Error *error) {
    size_t room = 1, text_size = 0;
    for (; argv[room]; room++)
        text_size += strlen(argv[room]) + 1;
    size_t lists_size = room * (sizeof(Option) + sizeof(char *));
    *args = (Args){.argv = argv, .memory = xcalloc(1, lists_size + text_size)};
    args->options = args->memory;
    args->words = (const char **)(args->options + room);
    args->spare = (char *)args->memory + lists_size;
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

bool args_duration(const Args *args, OptionId id, DurationUnit unit, int64_t min, int64_t max,
                   int64_t *count, Error *error) {
    const char *value = args_value(args, id);
    if (!value || (parse_duration(value, unit, max, count) && *count >= min))
        return true;
    const char *name = unit == IN_DAYS ? "days" : unit == IN_SECONDS ? "seconds" : "milliseconds";
    return FAIL(error, ERR_USAGE,
                "--%s takes whole %s from %" PRId64 " to %" PRId64 ", such as %s; not '%.40s'",
                option_specs[id].name, name, min, max, unit == IN_DAYS ? "10d or 2 weeks" : "30s",
                value);
}

const char *args_shift(Args *args) {
    if (args->count == 0)
        return NULL;
    args->count--;
    return *args->words++;
}
