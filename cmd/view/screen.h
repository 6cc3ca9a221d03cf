/* A whole match as the terminal shows it: the board, the news, what to do next, and how its turns
 * are being delivered. Functions that add to a buffer add whole lines. */
#ifndef CMD_VIEW_SCREEN_H
#define CMD_VIEW_SCREEN_H

#include "cmd/view/board.h"

/* The title, the board, the latest news, whose turn it is, the legal moves and the advice. */
void screen_add_match(Buffer *out, Style style, const StoredMatch *match);

/* Whether screen_add_match shows the fingerprint; and whether it shows every unread remark. */
bool screen_has_fingerprint(const StoredMatch *match);
bool screen_has_room_for_unread(const StoredMatch *match);

/* Warnings, and the commands that answer what is open, such as an invitation or an offer. */
void screen_add_advice(Buffer *out, Style style, const StoredMatch *match);

/* How the user would type the command for this match. */
const char *screen_command(Style style, const char *command, const StoredMatch *match);

/* As words_standing, but it tells of a dispute that has stopped the match. */
const char *screen_standing(const StoredMatch *match);

/* As words_clock, but with the user's own claim as this store would allow it. */
const char *screen_clock(const char *joint, const StoredMatch *match);

/* Deliveries */

/* Whether a route, or a link that has a relay, has been sent everything: one line without its end.
 */
const char *screen_route(const StoredMatch *match, const RouteState *state);
const char *screen_link(const StoredMatch *match, LinkKind kind);

/* That line for each route and link on which nothing is pending, or for all of them. */
void screen_add_routes(Buffer *out, Style style, const StoredMatch *match, bool pending_too);

/* How all deliveries stand, and what to do about them. */
void screen_add_delivery(Buffer *out, Style style, const StoredMatch *match);

/* "not delivered", "delivered" or "the opponent has it"; NULL where there is nothing to tell. */
const char *screen_delivery(const StoredMatch *match);

#endif
