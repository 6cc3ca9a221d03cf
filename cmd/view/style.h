/* Colour, width and folding: how text is laid out for the place where it will be read.
 * Colour only ever repeats what the characters say. */
#ifndef CMD_VIEW_STYLE_H
#define CMD_VIEW_STYLE_H

#include "core/base/buffer.h"

typedef struct {
    bool colour;
    bool unicode;
    bool narrow;    /* for a phone, or a terminal that has no room for the full board */
    int columns;    /* of the terminal; 0 for any other reader */
    bool at_prompt; /* in `play`, a command needs neither the program's name nor the match's */
} Style;

#define STYLE_NARROW ((Style){.narrow = true})

enum { PAGE_WIDTH = 79, NARROW_WIDTH = 44, FULL_BOARD_WIDTH = 64 };

/* An ink is the parameters of a terminal's SGR sequence. These suit light and dark backgrounds. */
#define INK_BOLD "1"
#define INK_HIGHLIGHT "1;38;5;16;48;5;220"

/* The text in that ink, or the text itself where the style has no colour. */
const char *style_inked(Style style, const char *ink, const char *text);

/* The width to which sentences are folded. */
int style_width(Style style);

/* Adds a sentence as whole lines of that width. An empty sentence adds nothing. */
void style_add_sentence(Buffer *out, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* Adds lines that may have colours. Those that are wider than `columns` are folded between words,
 * since a terminal would cut a word. A command that ends a line can still be copied and run. */
void style_add_fitted(Buffer *out, const char *text, int columns);

#endif
