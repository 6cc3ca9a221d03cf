/* A list of moves as someone typed it or saved it from a table, cut into words. Only a title above
 * the moves and the columns that a heading calls something else are left out. Every other word goes
 * to list_parser.h, which reads it or refuses it. */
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
    int number;          /* what it is as a move's number; or 0 */
    bool marked;         /* as a number: "3.", "3)" */
    bool resumes;        /* as a number before Black's move: "3..." */
    bool is_filler;      /* a label, a bullet, dots or a dash */
    const char *result;  /* that it states, as from movelist_result; or NULL */
    const char *comment; /* that follows it, or NULL */
} ListWord;

/* Start from {0}. */
typedef struct {
    ListWord words[MAX_LIST_WORDS];
    unsigned count;
    char separator; /* of columns, as in the heading or the first row; or 0 */
    bool in_quotes; /* where a separator is only text */
    ListWord next;  /* the place of the word to come */
} MoveList;

/* Adds a line, or the part of one up to a comment. */
bool movelist_add(MoveList *list, const char *text, unsigned line, Error *error);
bool movelist_add_word(MoveList *list, ListWord word, Error *error);

/* "1-0", "0-1", "1/2-1/2" or "resigns", where that is all that `text` says; or else NULL. */
const char *movelist_result(const char *text);

/* Whether the words, which are one line, are a title: no move, number or slip of one is in them. */
bool movelist_is_title(const MoveList *list);

/* Whether such a title ends as "I played 3" does, and not as "Game 3". */
bool movelist_ends_in_entry(const MoveList *list);

/* The rest is in table.c. */

/* What the lines above the moves say of the columns. Start from {0}. */
typedef struct {
    unsigned width;      /* of the heading, or else of the last title */
    uint64_t columns[3]; /* a bit for each with White's moves, Black's, or those of either */
} Table;

/* Takes the list's words, which are one line, as the heading. False where they are none. */
bool table_read_heading(Table *table, const MoveList *list);
bool table_has_heading(const Table *table);
bool table_is_black_first(const Table *table);

/* Leaves only moves, their numbers and results in the list, each with its side if that is known. */
bool table_read_rows(Table *table, MoveList *list, Error *error);

/* Puts White's move before Black's in each row. */
void table_put_white_first(MoveList *list);

/* Finding the game in a list's words.
 *
 * Spaces part moves but also stand inside them ("3 9"), and a numeral may be a move or its number.
 * So every way of reading the list is tried against the rules, and exactly one must be legal. */

typedef struct {
    Move moves[MAX_PLIES];            /* with the forced passes that the list leaves out */
    const ListWord *words[MAX_PLIES]; /* the last word of each; NULL for such a pass */
    unsigned count;
} ParsedMoves;

/* The list holds no filler and no result. Errors name the line and the ply. */
bool movelist_parse(ParsedMoves *parsed, const MoveList *list, const Position *start,
                    bool may_be_numbered, Error *error);

#endif
