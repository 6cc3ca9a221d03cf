/* The board, the score and the legal moves as lines of text. */
#ifndef CMD_VIEW_BOARD_H
#define CMD_VIEW_BOARD_H

#include "cmd/view/style.h"
#include "core/match/game.h"

/* The last move that a player chose; a pass where there is none. */
Move board_last_move(const Game *game);

/* A backgammon board: 1 is at the bottom right, and both sides travel clockwise. */
void board_draw(Buffer *out, Style style, const Position *position, Move last);

/* The same in one row, or two on a narrow terminal, in which an empty point shows its number. */
void board_draw_row(Buffer *out, Style style, const Position *position);

/* The same in emoji, a quadrant a line, for apps that have no fixed-width font. */
void board_draw_emoji(Buffer *out, const Position *position);

/* A line for each player: checker, name, bar and score; and one for their series. */
void board_add_scores(Buffer *out, Style style, const Header *header, const Game *game);

/* The legal moves, grouped by checker. */
void board_add_moves(Buffer *out, Style style, const Position *position);

#endif
