/* A list of moves as someone typed it or saved it from a table, cut into words. Only a title above
 * the moves and the columns that a heading calls something else are left out. Every other word goes
 * to movelist_parse, which reads it or refuses it. */
#ifndef CORE_RECORD_MOVELIST_H
#define CORE_RECORD_MOVELIST_H

#include "core/base/error.h"
#include "core/rules/rules.h"

enum { MAX_LIST_WORDS = 4000, MAX_COLUMNS = 64 };

typedef struct {
    char text[32];
    unsigned line, column;
    bool begins_cell;    /* so it is not the end of the move before it */
    Side side;           /* whose move it must be, by its column or label; or NOBODY */
    int number;          /* its value, if it could be a move's number; or 0 */
    bool marked;         /* it is written as a move's number: "3.", "3)" */
    bool resumes;        /* it is written as the number before Black's move: "3..." */
    bool is_filler;      /* a label, a bullet, dots or a dash */
    const char *result;  /* that it states, as from movelist_result; or NULL */
    const char *comment; /* that follows it, or NULL */
} ListWord;

/* Some neighbouring words of a list. */
typedef struct {
    ListWord *items;
    unsigned count;
} Row;

/* Start from {0}. */
typedef struct {
    ListWord items[MAX_LIST_WORDS];
    unsigned count;
    char separator; /* of columns, as in the heading or the first row; or 0 */
    bool in_quotes; /* where a separator is only text */
    ListWord next;  /* the place of the word to come */
} MoveList;

/* Adds the words of a line, or of the part of one between comments. Both fail only if it is full.
 */
bool movelist_add(MoveList *list, const char *text, unsigned line, Error *error);
bool movelist_add_word(MoveList *list, ListWord word, Error *error);

/* "1-0", "0-1", "1/2-1/2" or "resigns", where that is all that `text` says; or else NULL. */
const char *movelist_result(const char *text);

/* A set of columns, with the first in the lowest bit. */
typedef uint64_t Columns;

/* What the lines above the moves say of the columns. Start from {0}. */
typedef struct {
    unsigned width;         /* of the heading, or else of the last title */
    Columns moves;          /* those that hold moves; none if there is no heading */
    Columns white, black;   /* those among them that are headed with a colour */
    unsigned doubtful_line; /* of the last title, if that may be an entry in words; or 0 */
} Table;

/* The list holds one line, above which there are no moves. If that is a title or a heading, notes
 * it in the table and empties the list. A line that began with "#" is never left as a row. */
void table_read_title(Table *table, MoveList *list, bool is_remark);

bool table_is_black_first(const Table *table);

/* Leaves only moves, their numbers and results in the list, each with its side if that is known. */
bool table_read_rows(Table *table, MoveList *list, Error *error);

/* Puts White's move before Black's in each row. */
void table_put_white_first(MoveList *list);

typedef struct {
    Move moves[MAX_PLIES];            /* with the forced passes that the list leaves out */
    const ListWord *words[MAX_PLIES]; /* the last word of each; NULL for such a pass */
    unsigned count;
} ParsedMoves;

/* Finds the one legal game in a list that holds no filler and no result. Errors name the line and
 * the ply. It is in list_parser.c. */
bool movelist_parse(ParsedMoves *parsed, const MoveList *list, const Position *start,
                    bool may_be_numbered, Error *error);

#endif
