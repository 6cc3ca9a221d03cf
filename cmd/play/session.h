/* One session of `play`: the match that is open, if any, and running commands for it. */
#ifndef CMD_PLAY_SESSION_H
#define CMD_PLAY_SESSION_H

#include "cmd/commands.h"
#include "cmd/play/reader.h"

enum { MAX_WORDS = 64 };

/* What is on the screen, where that is not the ply of an earlier board. */
enum { PRESENT = -1, A_PREVIEW = -2 };

typedef struct {
    App *app;
    Reader reader;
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

#endif
