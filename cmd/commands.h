/* The one table of commands, which dispatch, help, completion and `play` all read. It brings
 * what nearly every command needs. */
#ifndef CMD_COMMANDS_H
#define CMD_COMMANDS_H

#include "cmd/cli/act.h"
#include "cmd/cli/link_show.h"
#include "cmd/cli/pick_each.h"
#include "cmd/cli/setup.h"
#include "cmd/view/state.h"

enum {
    PLAIN = 0,
    DAILY = 1 << 0,       /* the overview explains it, and only names the others */
    NO_STORE = 1 << 1,    /* it may run without a home, and opens the store itself if it needs it */
    AT_PROMPT = 1 << 2,   /* `play` takes it, and names the match if it takes one */
    FETCHES = 1 << 3,     /* so `play` shows the board again */
    STARTS_NEXT = 1 << 4, /* so `play` goes on to the match that it has made */
    VERBATIM = 1 << 5,    /* it prints data, which is not folded to a terminal */
};

/* What a command's words are, for completion and `play`. A match comes first. */
enum {
    NO_ARGS = 0,
    ARG_MATCH = 1 << 0,
    ARG_LIVE_MATCH = 1 << 1,
    ARG_REMOVED_MATCH = 1 << 2,
    ARG_MOVE = 1 << 3,     /* of the side to move */
    ARG_OWN_MOVE = 1 << 4, /* only if that side is ours */
    ARG_PLAYERS = 1 << 5,
    ARG_COMMAND = 1 << 6,
    ARG_SETTING = 1 << 7, /* after a verb */
    ARG_TEXT = 1 << 8,    /* all the rest, as it was typed */
    ARG_CONTACT = 1 << 9, /* after a verb */
    ARG_EVENT = 1 << 10,  /* after a verb */
    ARG_OTHER = 1 << 11,
    ARG_ANY_MATCH = ARG_MATCH | ARG_LIVE_MATCH | ARG_REMOVED_MATCH,
};

enum { ANY_NUMBER = 1 << 30 };

typedef bool CommandFunction(App *app);

typedef struct {
    const char *name;
    CommandFunction *run; /* NULL in the light program, if it needs the heavy libraries */
    const char *usage, *summary, *example; /* for people: no code reads them */
    unsigned flags, args;
    int min_words, max_words;
    OptionSet options; /* beside the common ones */
    const char *verbs; /* with spaces between them; or NULL */
    const char *group; /* the title of the group that it opens in the overview; or NULL */
} Command;

extern const Command commands[];
extern const size_t command_count;

/* The command that a wrong word may stand for; or NULL. */
const char *command_suggest(const char *name);

/* NULL where there is no such command. The letter case counts, so that the first word of a pasted
 * sentence is none. */
const Command *command_named(const char *name);

/* In any letter case. Fails with a suggestion where there is no such command. */
const Command *command_find(const char *name, Error *error);

/* Runs a whole command line, prints its result, and returns its exit status. */
Status command_line_run(char **argv, Caller caller);

void help_command(App *app, const Command *command);

/* All that `receive` does with an input, but for showing the boards. Adds the names of the matches
 * that have changed. */
bool receive_pasted(App *app, const Buffer *text, Names *changed);

/* link_show, for `invite`; NULL in the light program. */
extern LinkShower *const link_shower;

/* For the App; NULL in the light program. */
extern const Fetching *const fetching;

/* Each is in the file of its name, but resume is with pause, version with help, and event and play
 * have folders.
 */
CommandFunction cmd_accept, cmd_analyze, cmd_backup, cmd_claim, cmd_code, cmd_complete, cmd_config,
    cmd_contact, cmd_decline, cmd_draw, cmd_event, cmd_export, cmd_help, cmd_hint, cmd_import,
    cmd_invite, cmd_link, cmd_log, cmd_move, cmd_moves, cmd_new, cmd_pause, cmd_perft, cmd_plan,
    cmd_play, cmd_practice, cmd_receive, cmd_rematch, cmd_remove, cmd_rename, cmd_resign,
    cmd_restore, cmd_resume, cmd_route, cmd_rules, cmd_say, cmd_send, cmd_solve, cmd_stats,
    cmd_status, cmd_sync, cmd_takeback, cmd_verify, cmd_version;

#endif
