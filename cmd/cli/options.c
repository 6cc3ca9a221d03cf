#include "cmd/cli/options.h"

#include <inttypes.h>

#include "core/match/clock.h"
#include "core/text/text.h"

#define AS_SPEC(id, ...) {__VA_ARGS__},
const OptionSpec option_specs[OPTION_COUNT] = {OPTIONS(AS_SPEC)};

/* "-" and "->" are words, since moves are typed with them. */
static bool is_option(const char *word) {
    return word[0] == '-' && is_letter(word[word[1] == '-' ? 2 : 1]);
}

const OptionSpec *option_find(const char *word, Error *error) {
    const char *typed = formatted("%.*s", (int)strcspn(word, "="), word);
    Suggestion suggestion = {.typed = typed + strspn(typed, "-")};
    const char *meant = NULL;
    for (const OptionSpec *spec = option_specs; spec < option_specs + OPTION_COUNT; spec++) {
        if (word[1] == '-' ? is_among(suggestion.typed, spec->name)
                           : spec->letter && word[1] == spec->letter && !word[2])
            return spec;
        if (spec->other_names && is_among(suggestion.typed, spec->other_names))
            meant = spec->name;
        suggestion_consider(&suggestion, spec->name);
    }
    error_set(error, ERR_USAGE, "unknown option '%s'", typed);
    if (meant || *suggestion.best)
        error_hint(error, "did you mean '--%s'?", meant ? meant : suggestion.best);
    return NULL;
}

/* Joins to `value` as many of the arguments after `*cursor` as make it a longer length of time, and
 * moves past them. A single letter is more likely a player than a unit. */
static const char *join_duration(const char *value, char ***cursor) {
    enum { MOST_WORDS = 8 };
    const char *joined = value;
    char **words = *cursor + 1;
    for (int i = 0; i < MOST_WORDS && words[i] && !(is_letter(words[i][0]) && !words[i][1]); i++) {
        joined = formatted("%s %s", joined, words[i]);
        if (control_parse(joined, &(TimeControl){0}) ||
            parse_duration(joined, IN_MILLISECONDS, INT64_MAX, &(int64_t){0})) {
            value = joined;
            *cursor = words + i;
        }
    }
    return value;
}

/* Reads the option at `*cursor`, and moves that on over any arguments that are its value. */
static bool parse_option(Args *args, char ***cursor, Error *error) {
    const OptionSpec *spec = option_find(**cursor, error);
    if (!spec)
        return false;
    OptionId id = (OptionId)(spec - option_specs);
    OptionSet bit = (OptionSet)1 << id;
    const char *equals = strchr(**cursor, '='), *next = (*cursor)[1], *value = "";
    if (equals) {
        if (!spec->value)
            return FAIL(error, ERR_USAGE, "--%s takes no value", spec->name);
        value = equals + 1;
    } else if (spec->value && (*spec->value != '[' || (next && is_digit(*next)))) {
        if (!next)
            return FAIL(error, ERR_USAGE, "--%s needs a value: %s", spec->name, spec->value);
        value = next;
        ++*cursor;
    }
    if (bit & DURATION_OPTIONS)
        value = join_duration(value, cursor);
    if (spec->value && (args->given & bit & ~ROUTE_OPTIONS))
        return FAIL(error, ERR_USAGE, "--%s is given twice", spec->name);
    args->given |= bit;
    ARRAY_APPEND(&args->options, (Option){id, value});
    return true;
}

bool args_parse(Args *args, char **argv, Error *error) {
    size_t room = 1;
    while (argv[room])
        room++;
    const char **words = xcalloc(room, sizeof *words);
    *args = (Args){argv, words, .memory = words};
    bool ok = true, only_words = false;
    for (char **cursor = argv + 1; *cursor; cursor++)
        if (!only_words && same_text(*cursor, "--"))
            only_words = true;
        else if (only_words || !is_option(*cursor))
            words[args->count++] = *cursor;
        else if (!parse_option(args, &cursor, ok ? error : IGNORED))
            ok = false; /* go on, since a later --json says how to report the first mistake */
    return ok;
}

void args_release(Args *args) {
    free(args->memory);
    free(args->options.items);
}

const char *args_value(const Args *args, OptionId id) {
    FOR_EACH (option, &args->options)
        if (option->id == id)
            return option->value;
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
