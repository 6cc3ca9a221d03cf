/* The board, the score and the legal moves as lines of text. */
#ifndef CMD_VIEW_BOARD_H
#define CMD_VIEW_BOARD_H

#include "cmd/view/words.h"

/* The last move that a player chose; a pass where there is none. */
Move board_last_move(const Game *game);

/* How many checkers are on the point: 0, 1, or 2 for a wall. */
int board_height(const Position *position, int point);

/* A backgammon board, with the last move marked. Point 1 is at the bottom right, and both sides
 * travel clockwise. */
void board_draw(Buffer *out, Style style, const Position *position, Move last);

/* The board in one row, or two on a narrow terminal. An empty point shows its number. */
void board_draw_row(Buffer *out, Style style, const Position *position);

/* The board in emoji, with a line for each quadrant, for apps that have no fixed-width font. */
void board_draw_emoji(Buffer *out, const Position *position);

/* A line for each player, with checker, name, bar and score; and one for their series or event. */
void board_add_scores(Buffer *out, Style style, const Header *header, const Game *game);

/* The backgammon board, and below it the scores. */
void board_add_game(Buffer *out, Style style, const Header *header, const Game *game);

/* The legal moves, grouped by checker. */
void board_add_moves(Buffer *out, Style style, const Position *position);

#endif
