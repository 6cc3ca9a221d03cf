#ifndef CMD_PLAY_READER_H
#define CMD_PLAY_READER_H

#include "cmd/cli/app.h"
#include "core/base/buffer.h"
#include "core/base/names.h"
#include "core/base/sizes.h"

/* The bytes that have come on standard input and have not been used yet. */

/* Start from {0}, and release `bytes`. */
typedef struct {
    Buffer bytes;
    size_t used;
    bool has_ended;      /* the input */
    bool has_overflowed; /* more has come at once than can be held, so that it is cut somewhere */
    bool is_interrupted; /* by Ctrl-C; nothing is read until this is cleared */
} Keys;

enum { WAIT_FOREVER = -1, WAIT_A_MOMENT = 50, WAIT_FOR_REST = 1000 }; /* milliseconds */

/* From here on, Ctrl-C breaks off a wait in place of ending the process. So does coming back from
 * Ctrl-Z. */
void keys_catch_interrupt(void);

/* Those not used yet. */
const char *keys_text(const Keys *keys);

/* Waits that long for more, and returns whether any came. */
bool keys_read(Keys *keys, int wait);

/* For when the terminal has just been made raw. A Ctrl-D from before then has become a null byte,
 * and is turned back. */
void keys_read_typed_ahead(Keys *keys);

/* Whether more may come. */
bool keys_are_open(const Keys *keys);

/* Reads on until nothing more comes for that long. */
void keys_gather(Keys *keys, int wait);

/* Reading a line on a terminal with libedit: history, editing and completion. It also knows the
 * marks that a terminal puts around a paste. */

enum { MAX_LINE_BYTES = 2 * MAX_REMARK_BYTES };

typedef struct Editor Editor;

/* Adds the words that may follow `before`, which is the line up to the word at the cursor. */
typedef void Completer(void *context, const char *before, Names *words);

/* NULL where it cannot be set up. It reads through `keys`. */
Editor *editor_open(Keys *keys, int width, Completer *complete, void *context);
void editor_close(Editor *editor);

/* Adds a line without its end; or, setting `*is_paste`, a paste that is more than a short line.
 * False at Ctrl-C on an empty line, or the end of the input. */
bool editor_read(Editor *editor, const char *prompt, Buffer *text, bool *is_paste);

/* What comes in at the prompt of `play`, from a terminal or a pipe: lines, and whole pastes. */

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
