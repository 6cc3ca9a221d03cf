/* Telling text that was pasted from lines that were typed, where no terminal has marked it. */
#ifndef CMD_PLAY_PASTE_H
#define CMD_PLAY_PASTE_H

#include <stdbool.h>
#include <stddef.h>

/* The words that the prompt knows beside the commands. */
#define PROMPT_WORDS "back board computer forward friend list next quit try undo at"
#define PROMPT_SHORT_WORDS "q exit n ? b < f > grasshopper"

typedef enum { LINE_BLANK, LINE_MOVE, LINE_COMMAND, LINE_TEXT } LineKind;

/* Of the first line. */
LineKind line_kind(const char *text);

/* Whether the text has a turn code, a mail or a board in it. */
bool paste_has_marks(const char *text);

/* Whether a turn code has begun in it and not ended. */
bool paste_is_unfinished(const char *text);

/* Whether the text opens with a paste of which more is to come, however long that takes. */
bool paste_goes_on_in_pipe(const char *text);

/* These are given lines that have come at once, and return how much of them is one paste; or 0
 * where the first is to be run. A script's lines may stand around a paste in a pipe, which has
 * marks. */
size_t paste_length_on_terminal(const char *text);
size_t paste_length_in_pipe(const char *text);

#endif
