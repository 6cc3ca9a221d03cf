/* One holder of a remote match, with no store: what the protocol needs, and nothing else. */
#ifndef TESTS_UNIT_PLAYER_H
#define TESTS_UNIT_PLAYER_H

#include "core/protocol/merge.h"

/* Start with player_start, and end with signed_release on its copy. */
typedef struct {
    SignedMatch copy;
    Key key;
    Role role;
    unsigned confirmed;
    bool has_reply;     /* the last turn has brought a reply route that counts */
    MergeResult result; /* of the last turn that it was given */
} Player;

/* The same letter always gives the same key. */
Key key_of(char letter);

bool player_start(Player *player, Key key, const Header *header, Error *error);
bool player_act(Player *player, Entry entry, Error *error);
bool player_write(const Player *player, TurnScope scope, Buffer *code, Error *error);
bool player_take(Player *player, const Buffer *code, Error *error);

#endif
