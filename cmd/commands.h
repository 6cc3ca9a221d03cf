/* The one table of commands, which dispatch and help both read. */
#ifndef CMD_COMMANDS_H
#define CMD_COMMANDS_H

#include "cmd/cli/app.h"

enum { ANY_NUMBER = 1 << 30 };

typedef struct {
    const char *name;
    bool (*run)(App *app);
    const char *group; /* the heading that it opens in the overview, or NULL */
    const char *usage; /* what follows the name */
    const char *summary;
    const char *example;
    OptionSet options; /* beside the common ones */
    int min_words, max_words;
    bool storeless; /* it may run without a home, and opens the store itself if it needs it */
} Command;

extern const Command commands[];
extern const size_t command_count;

/* Fails with a suggestion where there is no such command. */
const Command *command_find(const char *name, Error *error);

/* Runs a whole command line, prints its result, and returns its exit status. */
Status command_line_run(char **argv, bool at_prompt);

bool cmd_accept(App *app);
bool cmd_analyze(App *app);
bool cmd_code(App *app);
bool cmd_complete(App *app);
bool cmd_config(App *app);
bool cmd_decline(App *app);
bool cmd_draw(App *app);
bool cmd_help(App *app);
bool cmd_hint(App *app);
bool cmd_import(App *app);
bool cmd_invite(App *app);
bool cmd_log(App *app);
bool cmd_move(App *app);
bool cmd_moves(App *app);
bool cmd_new(App *app);
bool cmd_pause(App *app);
bool cmd_perft(App *app);
bool cmd_plan(App *app);
bool cmd_play(App *app);
bool cmd_rematch(App *app);
bool cmd_remove(App *app);
bool cmd_rename(App *app);
bool cmd_resign(App *app);
bool cmd_restore(App *app);
bool cmd_resume(App *app);
bool cmd_rules(App *app);
bool cmd_say(App *app);
bool cmd_solve(App *app);
bool cmd_stats(App *app);
bool cmd_status(App *app);
bool cmd_takeback(App *app);
bool cmd_verify(App *app);
bool cmd_version(App *app);

/* These need the heavy libraries. The plain executable hands them over; see helper.h. */
bool cmd_claim(App *app);
bool cmd_export(App *app);
bool cmd_receive(App *app);
bool cmd_route(App *app);
bool cmd_send(App *app);
bool cmd_sync(App *app);

bool help_command(App *app, const Command *command);

#endif
