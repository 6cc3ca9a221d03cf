/* Finding a command in the table by what the user typed. */
#include "cmd/commands.h"

/* What other programs call our commands. These names are suggested, and never run. */
static const char *const other_names[][2] = {
    {"status", "list ls show board games matches"},
    {"takeback", "undo"},
    {"log", "history"},
    {"say", "chat message tell comment"},
    {"analyze", "review"},
    {"sync", "fetch pull update"},
    {"new", "start"},
    {"remove", "delete rm"},
};

const char *command_suggest(const char *name) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        if (is_among(name, other_names[i][1]))
            return other_names[i][0];
    for (size_t i = 0; i < command_count; i++)
        suggestion_consider(&suggestion, commands[i].name);
    return *suggestion.best ? formatted("%s", suggestion.best) : NULL;
}

const Command *command_named(const char *name) {
    for (size_t i = 0; i < command_count; i++)
        if (same_text(name, commands[i].name))
            return &commands[i];
    return NULL;
}

const Command *command_find(const char *name, Error *error) {
    for (size_t i = 0; i < command_count; i++)
        if (is_among(name, commands[i].name))
            return &commands[i];
    const char *meant = command_suggest(name);
    error_set(error, ERR_USAGE, "there is no command '%.60s'", name);
    if (meant)
        error_hint(error, "did you mean '%s'?", meant);
    else
        error_hint(error, "'grasshopper help' lists the commands");
    return NULL;
}
