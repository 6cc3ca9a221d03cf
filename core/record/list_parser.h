/* Finding the game in a list's words.
 *
 * Spaces part moves but also stand inside them ("3 9"), and a numeral may be a move or its number.
 * So every way of reading the list is tried against the rules, and exactly one must be legal. */
#ifndef CORE_RECORD_LIST_PARSER_H
#define CORE_RECORD_LIST_PARSER_H

#include "core/record/movelist.h"
#include "core/rules/rules.h"

typedef struct {
    Move moves[MAX_PLIES];            /* with the forced passes that the list leaves out */
    const ListWord *words[MAX_PLIES]; /* the last word of each; NULL for such a pass */
    unsigned count;
} ParsedMoves;

/* The list holds no filler and no result. Errors name the line and the ply. */
bool movelist_parse(ParsedMoves *parsed, const MoveList *list, const Position *start,
                    bool may_be_numbered, Error *error);

#endif
