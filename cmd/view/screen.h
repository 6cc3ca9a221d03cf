/* A whole match as the terminal shows it. */
#ifndef CMD_VIEW_SCREEN_H
#define CMD_VIEW_SCREEN_H

#include "cmd/view/style.h"
#include "store/match/stored_match.h"

/* The board and the score, as they stand in `game`. */
void screen_add_board(Buffer *out, Style style, const Header *header, const Game *game);

/* Title, board, the latest news, whose turn it is and the legal moves. */
void screen_add_match(Buffer *out, Style style, const StoredMatch *match);

/* Whether that has the fingerprint, and whether it has every unread remark. */
bool screen_has_fingerprint(const StoredMatch *match);
bool screen_has_room_for_unread(const StoredMatch *match);

/* The part of it with the last move, a refusal, and the recent and unread remarks. */
void screen_add_latest(Buffer *out, Style style, const StoredMatch *match);

/* Warnings, and the commands that answer what is open: an invitation, an offer, a reply route. */
void screen_add_advice(Buffer *out, Style style, const StoredMatch *match);

/* Adds `sentence` folded to the page; nothing if it is empty. */
void screen_add_sentence(Buffer *out, Style style, const char *sentence);

/* How the user would type the command for this match. */
const char *screen_command(Style style, const char *command, const StoredMatch *match);

/* One line on how far a route has been served, without a line end. */
const char *screen_route(const StoredMatch *match, const RouteState *state);

/* The same for a link that shows the match on a relay. */
const char *screen_link(const StoredMatch *match, LinkKind kind);

/* A line for each route and link that is owed nothing, or for all. */
void screen_add_routes(Buffer *out, Style style, const StoredMatch *match, bool owed_too);

/* How all deliveries stand, and what to do about them. */
void screen_add_delivery(Buffer *out, Style style, const StoredMatch *match);

/* "not delivered", "delivered" or "the opponent has it"; NULL where there is nothing to tell. */
const char *screen_delivery(const StoredMatch *match);

/* As words_standing, for the match as it stands in this store. */
const char *screen_standing(const StoredMatch *match);

/* As words_clock, but with the user's own claim as this store would allow it. */
const char *screen_clock(const char *joint, const StoredMatch *match);

#endif
