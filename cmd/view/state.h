/* A match as JSON. These keys are a promise to scripts: add to them, but never change one.
 * The caller owns each result. */
#ifndef CMD_VIEW_STATE_H
#define CMD_VIEW_STATE_H

#include "store/match/stored_match.h"

/* Sets the key to the text, or to null if the text is empty. */
void state_set_optional(cJSON *object, const char *key, const char *text);

/* An array of the moves as text. */
cJSON *state_legal_moves(const Position *position);

/* An array of the open offers. If `header` is not NULL, each also has its sentence, as "text". */
cJSON *state_offers(const Game *game, const Header *header);

/* The match as it stands in `game` at that time. It has nothing that others may not see. */
cJSON *state_public(const StoredMatch *match, const Game *game, Time now);

/* The match as it stands now, with what only this store knows, such as its deliveries. */
cJSON *state_full(const StoredMatch *match);

/* An array with what is left of each plan, as an array of moves. */
cJSON *state_plans(const StoredMatch *match);

/* An array of routes that belong to no match. */
cJSON *state_routes(const Routes *routes);

/* A string for a message that may quote any bytes. */
cJSON *state_clean_text(const char *text);

/* {"code", "message", "hint"} */
cJSON *state_error(const Error *error);

#endif
