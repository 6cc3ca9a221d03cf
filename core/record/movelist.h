/* A list of moves as someone typed it or copied it from a table, cut into words. Titles, labels,
 * bullets and the result are taken out here; what the words mean is for list_parser.h. */
#ifndef CORE_RECORD_MOVELIST_H
#define CORE_RECORD_MOVELIST_H

#include "core/base/error.h"

#define CELL_BREAKS "\t,;|"

enum { MAX_LIST_WORDS = 4000 };

typedef struct {
    char text[24];
    unsigned line;
    bool begins_cell;    /* so it is not the end of the move before it */
    int number;          /* what it is as a move's number; or 0 */
    bool marked;         /* as a number: "3.", "3)" */
    bool resumes;        /* as a number before Black's move: "3..." */
    const char *comment; /* that follows it, or NULL */
} ListWord;

/* Start from {0}. */
typedef struct {
    ListWord words[MAX_LIST_WORDS];
    unsigned count;
    const char *result; /* "1-0", "0-1", "1/2-1/2", "resigns" or NULL */
} MoveList;

/* Adds a line, or the part of one up to a comment. */
bool movelist_add(MoveList *list, const char *text, unsigned line, Error *error);
bool movelist_add_word(MoveList *list, ListWord word, Error *error);

/* "bar/3", "3-9", or a slip such as "bra/3"; but not "12/5" or "3". */
bool movelist_is_surely_a_move(const char *word);

/* Columns after the players' two, such as a round's number or a note. Start from {0}. */
typedef struct {
    char mark;          /* between cells */
    unsigned kept, all; /* cells in a row */
} SpareColumns;

/* Sets `spare` if the line heads a table that has some. */
void movelist_find_spare_columns(const char *line, SpareColumns *spare);

/* Cuts them off a row that has as many cells as the heading. A comment or a result stays. */
void movelist_cut_spare_columns(char *row, const SpareColumns *spare);

/* Whether the line heads a table in which Black's column comes before White's. */
bool movelist_is_black_first(const char *line);

/* For such a table of a game that White opened: puts the moves in the order of play. */
bool movelist_put_white_first(MoveList *list, Error *error);

/* As MoveList's `result`, where that is all that `text` says. */
const char *movelist_result(const char *text);

#endif
