/* The one table of commands, which dispatch, help, completion and `play` all read. It brings
 * what nearly every command needs. */
#ifndef CMD_COMMANDS_H
#define CMD_COMMANDS_H

#include "cmd/cli/setup.h"
#include "cmd/sync/loop.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "store/delivery/delivery.h"

/* The flags of a command. */
enum {
    DAILY = 1 << 0,      /* the overview explains it, and only names the others */
    NO_STORE = 1 << 1,   /* it may run without a home, and opens the store itself if it needs it */
    SHELL_ONLY = 1 << 2, /* the prompt of `play` does not take it */
    STARTS_MATCH = 1 << 3, /* `play` goes on to the match that it has made */
    VERBATIM = 1 << 4,     /* it prints data, which is not folded to a terminal */
};

/* What a command's words are, for completion and `play`. */
typedef enum {
    /* These begin with a match, and `play` supplies the open one. */
    ARG_MATCH,
    ARG_MATCH_AND_MOVE, /* a live match, and a move of ours */
    ARG_MATCH_AND_PLAN, /* moves, beginning with the side to move */
    ARG_MATCH_AND_TEXT, /* all the rest, as it was typed */
    ARG_REMOVED_MATCH,

    /* These take no match. */
    ARG_OTHER,
    ARG_PLAYERS,
    ARG_COMMAND,
    ARG_SETTING, /* after a verb, like the next two */
    ARG_CONTACT,
    ARG_EVENT,
} ArgKind;

enum { ANY_NUMBER = 1 << 30 };

typedef bool CommandFunction(App *app);

typedef struct {
    const char *name;
    CommandFunction *run; /* NULL in the light program, if it needs the heavy libraries */
    const char *usage, *summary, *example; /* for people: no code reads them */
    unsigned flags;
    ArgKind args;
    int min_words, max_words; /* of the words that are not options; the most is 1 unless given */
    const char *options;      /* the names of its own, with spaces between them; or NULL */
    OptionSet shares;         /* the sets of options that it has in common with other commands */
    const char *verbs;        /* with spaces between them; or NULL */
    const char *other_names;  /* what other programs call it: suggested, and never run; or NULL */
    const char *group;        /* the title of the group that it opens in the overview; or NULL */
} Command;

typedef struct {
    const Command *items;
    size_t count;
} Commands;

extern const Commands commands;

/* command_lookup.c */

/* The name of the command that a wrong word may stand for; or NULL. */
const char *command_suggest(const char *name);

/* NULL where there is no such command. The letter case counts, so that the first word of a pasted
 * sentence is none. */
const Command *command_named(const char *name);

/* In any letter case. Fails with a suggestion where there is no such command. */
const Command *command_find(const char *name, Error *error);

/* All that it takes, beside COMMON_OPTIONS. */
OptionSet command_options(const Command *command);

/* help.c */

/* On a terminal, shows what is in the App's `out` through the user's pager, and empties it.
 * Elsewhere, or where no pager runs, it is left to be printed as usual. */
void pager_show(App *app);

/* complete.c: the words that the shell's completion and the prompt of `play` share */

/* Adds each of `words`, which have spaces between them. NULL is none. */
void names_add_words(Names *names, const char *words);

/* Adds the names of the commands that have none of `without_flags`. */
void complete_add_commands(Names *words, unsigned without_flags);

/* Adds the legal moves of the side to move. */
void complete_add_moves(Names *words, const StoredMatch *match);

/* The commands */

/* Runs a whole command line, prints its result, and returns its exit status. */
Status command_line_run(char **argv, Caller caller);

/* All that `receive` does with an input, but for showing the boards. Adds the names of the matches
 * that have changed. */
bool receive_pasted(App *app, const Buffer *text, Names *changed);

/* In export.c: as output_write, but it refuses to replace a backup. */
bool export_write(const char *path, const Buffer *contents, Error *error);

/* These two are in link.c, and add the link to `reply` too. The first prints it with what its
 * holder needs to know; `match` is as in link_add_url. The second prints only the address, and with
 * --qr its code. */
typedef bool LinkShower(App *app, const Link *link, const StoredMatch *match, cJSON *reply);
LinkShower link_show;
bool link_print_url(App *app, const Buffer *url, cJSON *reply);

/* link_show, for `invite`; NULL in the light program. */
extern LinkShower *const link_shower;

/* For the App; NULL in the light program. */
extern const NetworkCalls *const network_calls;

/* Each is in the file of its name, or of a command that it goes with: decline is with accept,
 * resume with pause, import with new, send with sync, restore with rename, and draw, takeback and
 * resign with say. A command that is not HEAVY must not share a file with one that is, since the
 * linker takes whole files. */
CommandFunction cmd_accept, cmd_analyze, cmd_backup, cmd_claim, cmd_code, cmd_complete, cmd_config,
    cmd_contact, cmd_decline, cmd_draw, cmd_event, cmd_export, cmd_help, cmd_hint, cmd_import,
    cmd_invite, cmd_link, cmd_log, cmd_move, cmd_moves, cmd_new, cmd_pause, cmd_perft, cmd_plan,
    cmd_play, cmd_practice, cmd_receive, cmd_rematch, cmd_remove, cmd_rename, cmd_resign,
    cmd_restore, cmd_resume, cmd_route, cmd_rules, cmd_say, cmd_send, cmd_solve, cmd_stats,
    cmd_status, cmd_sync, cmd_takeback, cmd_verify, cmd_version;

#endif
