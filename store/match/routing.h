/* A reply route: where one player asks the other to send turns. The opponent's is only an offer
 * until the user agrees. Nothing here saves. */
#ifndef STORE_MATCH_ROUTING_H
#define STORE_MATCH_ROUTING_H

#include "core/protocol/merge.h"
#include "store/match/stored_match.h"

/* Notes the one that a turn asks for, if any. One that cannot be used is passed over. */
void reply_route_note(StoredMatch *match, const MergeResult *result);

/* Has our next turn ask the opponent to use a topic that was made up for a match without one. Call
 * it before the route is added. */
void reply_route_offer_topic(StoredMatch *match, const Route *topic);

/* Agrees to the opponent's reply route, if one is on offer, in place of their last. */
bool reply_route_adopt(StoredMatch *match, Error *error);

#endif
