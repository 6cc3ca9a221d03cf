/* Finding the moves in a list as someone typed it or copied it from a table.
 *
 * Spaces part moves but also stand inside them ("3 9"), and a number may be a move's or a move. So
 * every way of reading the list is tried against the rules, and exactly one must be legal. */
#ifndef STORE_MOVELIST_H
#define STORE_MOVELIST_H

#include "core/error.h"
#include "core/rules.h"

enum { MAX_LIST_WORDS = 4000 };

typedef struct {
    char text[24];
    unsigned line;
    bool begins_cell;    /* so it is not the end of the move before it */
    bool is_row_number;  /* if the rows are numbered without full stops */
    const char *comment; /* that follows it, or NULL */
} ListWord;

/* Start from {0}. */
typedef struct {
    ListWord words[MAX_LIST_WORDS];
    unsigned count;
    unsigned rows, numbered_rows; /* the second, while every row begins with its number */
    unsigned last_number;         /* of those with a full stop */
    char result[8];               /* "1-0", "0-1", "1/2-1/2", "resigns" or empty */
} MoveList;

/* Adds a line, or the part of one up to a comment. A title above the first move is passed over. */
bool movelist_add(MoveList *list, const char *text, unsigned line, Error *error);

typedef struct {
    Move moves[MAX_PLIES];            /* with the forced passes that the list leaves out */
    const ListWord *words[MAX_PLIES]; /* the last word of each; NULL for such a pass */
    unsigned count;
} Reading;

bool movelist_read(const MoveList *list, const Position *start, Reading *reading, Error *error);

#endif
