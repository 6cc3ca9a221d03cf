/* What carries one match's turns: how it is set up, how it fails, and what is really on it. */
#ifndef TESTS_UNIT_SIM_CHANNEL_H
#define TESTS_UNIT_SIM_CHANNEL_H

#include "core/base/names.h"
#include "core/match/match.h"
#include "core/protocol/crypto.h"
#include "tests/unit/sim_relay.h"

typedef enum { BY_FOLDER, BY_NTFY, BY_HAND, BY_GIT, CHANNEL_KIND_COUNT } ChannelKind;

/* Start with channel_open and end with channel_release. */
typedef struct {
    ChannelKind kind;
    const char *option, *target; /* what `invite` is given; NULL by hand */
    Names letters[2];            /* by hand: all the codes that each side has been sent */
    Id seen;                     /* a summary of what channel_has_changed last found */
} Channel;

/* Makes the folder or repository in `root`. The strings last for the caller's STRING_SCOPE. */
void channel_open(Channel *channel, ChannelKind kind, const char *root);
void channel_release(Channel *channel);

/* Cuts the channel off for a command of a player who is offline, or brings it back. */
void channel_set_reachable(const Channel *channel, bool is_reachable);

/* The folder is tidied, the branch is deleted, or the relay restarts empty. A folder loses only the
 * files of `side`, unless that is NOBODY. */
void channel_lose_turns(const Channel *channel, Side side);

/* Whether anything has been added or taken away since the last call. Call it after each command,
 * since it also gives a folder's new files the simulated time. */
bool channel_has_changed(Channel *channel);

/* Calls `visit` for each text that could be fetched now. */
void channel_each(const Channel *channel, MessageVisitor *visit, void *context);

#endif
