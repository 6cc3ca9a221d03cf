/* A whole match as the terminal shows it. */
#ifndef CMD_VIEW_SCREEN_H
#define CMD_VIEW_SCREEN_H

#include "cmd/view/style.h"
#include "store/match/stored_match.h"

/* The board and the score, as they stand in `game`. */
void screen_add_board(Buffer *out, Style style, const Header *header, const Game *game);

/* Title, board, the latest news, whose turn it is and the legal moves. */
void screen_add_match(Buffer *out, Style style, const StoredMatch *file);

/* Warnings, and the commands that answer what is open: an invitation, an offer, a reply route. */
void screen_add_advice(Buffer *out, Style style, const StoredMatch *file);

/* Adds `sentence` folded to the page, and releases it. */
void screen_add_sentence(Buffer *out, Style style, const char *indent, Buffer *sentence);

/* One line on how far a route has been served, without a line end. */
void screen_add_route(Buffer *out, const StoredMatch *file, const RouteState *state);

/* "not delivered", "delivered" or "the opponent has it"; NULL where there is nothing to tell. */
const char *screen_delivery(const StoredMatch *file);

#endif
