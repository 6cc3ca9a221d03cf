/* What comes in at the prompt of `play`, from a terminal or a pipe: lines, and whole pastes. */
#ifndef CMD_PLAY_READER_H
#define CMD_PLAY_READER_H

#include "cmd/cli/app.h"
#include "cmd/play/editor.h"

typedef enum { READ_LINE, READ_PASTE, READ_END, READ_TOO_MUCH } Reading;

/* The editor points into it, so it stays where it was opened. */
typedef struct {
    App *app;
    Keys keys;
    Editor *editor; /* or NULL */
    bool is_terminal, is_at_start;
    size_t searched; /* how many of the keys are known to hold no paste */
} Reader;

void reader_open(Reader *reader, App *app, Completer *complete, void *context);
void reader_close(Reader *reader);

/* Replaces `text`. A line has no blanks around it, and no line of a paste ever comes by itself. So
 * nothing more can be read after READ_TOO_MUCH. */
Reading reader_next(Reader *reader, const char *prompt, Buffer *text);

/* On a terminal, drops lines that were typed ahead, unless they are a paste or only quit. Returns
 * whether there were any. */
bool reader_drop_typed(Reader *reader);

/* For a question, whose answer may be any words. False at the end of the input, or for a paste. */
bool reader_ask(Reader *reader, const char *question, Buffer *answer);

#endif
