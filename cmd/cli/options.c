#include "cmd/cli/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/scan.h"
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
    const char *next = (*cursor)[1];
    bool takes_next =
        !equals && spec->value && (spec->value[0] != '[' || (next && is_digit(next[0])));
    if (takes_next && !next)
        return FAIL(error, ERR_USAGE, "--%s needs a value: %s", spec->name, spec->value);
    option.value = equals ? equals + 1 : takes_next ? *++*cursor : "";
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
