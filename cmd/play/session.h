#ifndef CMD_PLAY_SESSION_H
#define CMD_PLAY_SESSION_H

#include "cmd/commands.h"
#include "cmd/play/reader.h"

/* One session of `play`: the match that is open, if any, and running commands for it. */

enum { MAX_WORDS = 64 };

/* What is on the screen, where that is not the ply of an earlier board. */
enum { PRESENT = -1, A_PREVIEW = -2 };

typedef struct {
    App *app;
    bool is_terminal;
    char name[NAME_SIZE]; /* empty between matches */
    StoredMatch match;    /* as it stood when the prompt was shown */
    int shown;
    Position board;    /* the one on the screen, unless that is the present one */
    bool stays;        /* the user chose this match, so Enter does not leave it */
    bool offers_game;  /* Enter starts one against the computer */
    bool has_sources;  /* something can be fetched */
    bool keeps_screen; /* the next board goes below what is there */
    bool is_over;
    Names passed; /* the matches that were left while they still waited */
} Session;

/* Runs a command line that ends with NULL, and returns whether it was done. It gets a process of
 * its own, so that Ctrl-C ends the command and not the session. */
bool session_run(Session *session, const char *const *words);

/* The same for a command that may make a match, which is then the open one. */
bool session_run_start(Session *session, const char *const *words);

/* The same for `receive`. Adds the names of the matches that have changed. */
bool session_receive(Session *session, const Buffer *text, Names *changed);

void session_show(Session *session);
void session_open(Session *session, const char *name);

/* The day's round: fetching, telling what is new, and going from one match that waits to the next.
 */

/* Gives servers only a moment, and goes on without those that need more. */
void round_fetch(Session *session);

/* Tells what is new, and opens the most urgent match, unless the news should be read first. */
bool round_begin(Session *session);

/* Leaves the open match for the next that waits, or for none. */
bool round_go_on(Session *session);
bool round_has_next(Session *session);

/* For Enter between matches: goes on if anything waits, and otherwise fetches and begins again. */
bool round_resume(Session *session);

/* After a fetch that the user asked for. */
bool round_refresh(Session *session);

bool round_take_paste(Session *session, const Buffer *text);

/* Starting a game from the prompt, for someone who has read no manual. */

void first_game_offer(Session *session);

/* `level` is as typed, and may be empty for the first. */
bool first_game_with_computer(Session *session, const char *level);

/* The same from the earlier or tried board that is shown, as a new match in which the user keeps
 * their seat and name. It is refused where the engine is. */
bool first_game_from_board(Session *session, const char *level);

/* Asks who, and by what way, and invites them. */
bool first_game_with_friend(Session *session);

/* What is typed about the open match's board: a move, a line to try, a step through its history. */

/* `text` is a move, perhaps with a remark after a comma, and is cut up. */
bool session_move(Session *session, char *text);

/* From the board that is shown, or after an earlier preview from the present one. */
bool session_preview(Session *session, const char *text);

void session_show_ply(Session *session, int64_t ply);

/* What a line that is typed at the prompt means. */

/* `text` is cut up. */
bool line_run(Session *session, char *text);

/* `session` is untyped so that this can be a Completer. */
void line_complete(void *session, const char *before, Names *words);

#endif
