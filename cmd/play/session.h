/* One session of `play`: the match that is open, if any, and what the prompt can do. play.c has the
 * loop, and gives each line to line.c. That calls on board.c and first_game.c, and all of them on
 * session.c. A function that returns false has set the App's error, unless it says otherwise. */
#ifndef CMD_PLAY_SESSION_H
#define CMD_PLAY_SESSION_H

#include "cmd/commands.h"

/* What is on the screen, where that is not the ply of an earlier board. */
enum { PRESENT = -1, A_PREVIEW = -2 };

/* It outlasts the STRING_SCOPE of each line, so it holds no formatted() string. */
typedef struct {
    App *app;
    char name[NAME_SIZE]; /* of the open match; empty between matches */
    StoredMatch match;    /* as it stood when the prompt was shown; {0} between matches */
    int shown;            /* the ply of an earlier board, PRESENT or A_PREVIEW */
    Position board;       /* the one on the screen, unless that is the present one */
    bool is_terminal;     /* standard input is one, so a person is typing */
    bool stays;           /* the user chose this match, so Enter does not leave it */
    bool offers_game;     /* Enter starts a game against the computer */
    bool has_sources;     /* something can be fetched */
    bool keeps_screen;    /* the next board goes below what is there */
    bool is_over;
    Names passed; /* the matches that were left while they still waited */
} Session;

/* session.c: running commands */

/* A command's name and arguments, and then NULL. */
typedef const char *Words[];

/* Runs a command in a process of its own, so that Ctrl-C ends the command and not the session.
 * Returns whether it was done; if not, the command has said why. */
bool session_run(Session *session, const Words words);

/* Runs a command that may make a match, which is then the open one. It is no failure here if the
 * command refuses. */
bool session_run_start(Session *session, const Words words);

/* Shows the present board of the open match; the second opens another match first. */
void session_show(Session *session);
void session_open(Session *session, const char *name);

/* session.c: the day's round, from one match that waits to the next */

/* Gives servers only a moment, and goes on without those that need more. */
void round_fetch(Session *session);

/* Tells what is new, and opens the most urgent match, unless the news should be read first. With
 * `is_first`, it may offer a game against the computer where nothing waits. */
bool round_begin(Session *session, bool is_first);

/* Whether a match waits for the user that they have not passed over. */
bool round_has_next(Session *session);

/* Leaves the open match for the next that waits, or for none. */
bool round_go_on(Session *session);

/* Shows how things stand after a fetch that the user asked for. */
bool round_refresh(Session *session);

/* Takes in the turns in a paste, and shows or opens a match that they have changed. */
bool round_take_paste(Session *session, const Buffer *text);

/* first_game.c: starting a game, for someone who has read no manual */

/* `level` is as typed, and may be empty for the easiest. */
bool first_game_with_computer(Session *session, const char *level);

/* The same from the earlier or tried board that is shown, as a new match in which the user keeps
 * their seat and name. It is refused where the engine is. */
bool first_game_from_board(Session *session, const char *level);

/* Asks whom to invite and by what way, and invites them. */
bool first_game_with_friend(Session *session);

/* board.c: what is typed about the open match's board */

/* `text` is a move, perhaps with a remark after a comma. */
bool board_move(Session *session, const char *text);

/* Shows where the moves in `text` would lead from the board that is shown, or after an earlier
 * preview from the present one. */
bool board_preview(Session *session, const char *text);

/* Takes "board", "at N", or a step back or forward with perhaps a number of plies. It shows that
 * board, or the nearest that there is. */
bool board_step(Session *session, const char *word, const char *rest);

/* line.c */

/* Does what a line that was typed at the prompt asks. */
bool line_run(Session *session, const char *text);

#endif
