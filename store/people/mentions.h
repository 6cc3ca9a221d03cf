/* Whom a chat pings: a user for each player, when it is that player's turn, and one for every post.
 */
#ifndef STORE_PEOPLE_MENTIONS_H
#define STORE_PEOPLE_MENTIONS_H

#include "core/match/header.h"
#include "core/text/json.h"
#include "store/people/kind.h"

typedef struct {
    char player[PLAYER_SIZE]; /* empty for every post */
    char id[96];
} Mention;

/* Start from {0}. */
typedef struct {
    char lines[400]; /* each as PLAYER, a tab and ID */
} Mentions;

/* From what a user gave to --mention: PLAYER=ID, or an ID alone. */
bool mention_parse(Mention *mention, const char *text, Error *error);

/* Refuses an ID that the chat cannot have. */
bool mentions_add(Mentions *mentions, const RouteType *chat, const Mention *mention, Error *error);

/* `player` is empty for the one of every post. False where there is none. */
bool mentions_find(const Mentions *mentions, const char *player, Mention *found);

/* As keys of a route's object. */
void mentions_to_json(const Mentions *mentions, cJSON *object);
bool mentions_from_json(Mentions *mentions, const RouteType *chat, const cJSON *object,
                        Error *error);

#endif
