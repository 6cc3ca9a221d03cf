/* Finding a command in the table by what the user typed. */
#include "cmd/commands.h"

const char *command_suggest(const char *name) {
    Suggestion suggestion = {.typed = name};
    FOR_EACH (command, &commands) {
        if (command->other_names && is_among(name, command->other_names))
            return command->name;
        suggestion_consider(&suggestion, command->name);
    }
    return *suggestion.best ? formatted("%s", suggestion.best) : NULL;
}

const Command *command_named(const char *name) {
    FOR_EACH (command, &commands)
        if (same_text(name, command->name))
            return command;
    return NULL;
}

const Command *command_find(const char *name, Error *error) {
    FOR_EACH (command, &commands)
        if (is_among(name, command->name))
            return command;
    const char *meant = command_suggest(name);
    error_set(error, ERR_USAGE, "there is no command '%.60s'", name);
    if (meant)
        error_hint(error, "did you mean '%s'?", meant);
    else
        error_hint(error, "'grasshopper help' lists the commands");
    return NULL;
}

OptionSet command_options(const Command *command) {
    OptionSet options = command->shares;
    for (OptionId id = 0; command->options && id < OPTION_COUNT; id++)
        if (is_among(option_specs[id].name, command->options))
            options |= (OptionSet)1 << id;
    return options;
}
