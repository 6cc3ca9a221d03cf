/* What comes in at the prompt of `play`, from a terminal or a pipe: lines, and whole pastes. A
 * process has only one standard input, so there is only one reader, and it needs no handle. */
#ifndef CMD_PLAY_READER_H
#define CMD_PLAY_READER_H

#include "cmd/cli/app.h"

enum { MAX_LINE_BYTES = 2 * MAX_REMARK_BYTES };

typedef enum {
    READ_LINE,
    READ_PASTE,
    READ_END,      /* the input has ended, or Ctrl-C was typed on an empty line */
    READ_TOO_MUCH, /* a paste was cut at the limit. Read no further: its lines must not be run */
} Reading;

/* Adds the words that may follow `before`, which is the line up to the word at the cursor. */
typedef void Completer(void *context, const char *before, Names *words);

/* On a terminal, lines are read with editing, history and completion. Returns whether standard
 * input is a terminal. */
bool reader_open(App *app, Completer *complete, void *context);
void reader_close(void);

/* Prints the App's output and the prompt, and reads into the empty `text`. A line has no blanks
 * around it. No line of a paste is ever returned by itself. */
Reading reader_next(const char *prompt, Buffer *text);

/* Returns the answer to a question, which may be any words, as a formatted() string. NULL at the
 * end of the input, or for a paste. */
const char *reader_ask(const char *question);

/* On a terminal, drops lines that were typed ahead, unless they are a paste or begin with "quit".
 * Returns whether it has dropped any. */
bool reader_drop_typed(void);

/* From here on, Ctrl-C breaks off a wait in place of ending the process. */
void reader_catch_interrupt(void);

#endif
