/* Telling text that was pasted from lines that were typed, where no terminal has marked it. No line
 * of a paste may be run as a move or a command. */
#ifndef CMD_PLAY_PASTE_H
#define CMD_PLAY_PASTE_H

#include "core/base/memory.h"

/* The words that the prompt knows beside the commands. Tab completes only the first list. */
#define PROMPT_WORDS "back board computer forward friend list next quit try undo at"
#define PROMPT_SHORT_WORDS "q exit n ? b < f > grasshopper"

typedef enum { LINE_BLANK, LINE_MOVE, LINE_COMMAND, LINE_TEXT } LineKind;

/* What the first line of the text looks like. */
LineKind line_kind(const char *text);

/* Whether the text has a turn code, a tap, a mail or a board in it. */
bool paste_has_marks(const char *text);

/* Whether a turn code or a tap has begun in the text and not ended. */
bool paste_is_unfinished(const char *text);

/* Whether the text opens with a paste of which more is to come, however long that takes. */
bool paste_goes_on_in_pipe(const char *text);

/* These are given lines that have come at once. They return how many bytes at the start are one
 * paste, or 0 where the first line is to be run. On a terminal that is all or nothing. In a pipe, a
 * script's lines may stand around the paste, and the text must be known to have marks. */
size_t paste_length_on_terminal(const char *text);
size_t paste_length_in_pipe(const char *text);

#endif
