/* The loop's third step: doing what is due in a match (store/match/due.h). Every command advances a
 * match through here, and they differ only in what they allow and how they tell of it. Call these
 * outside any transaction. */
#ifndef CMD_SYNC_ADVANCE_H
#define CMD_SYNC_ADVANCE_H

#include "cmd/sync/sync.h"
#include "store/match/advance.h"

/* What has been done in one game. */
typedef struct {
    Due done;
    bool is_new; /* it is the next game of a series, and has just been started */
} Advanced;

typedef struct {
    Due allowed;
    /* The run that is to send the result; or NULL. With one, nothing is signed while it cannot tell
     * what another device has done. */
    Sync *sync;
    /* Is given each game once it has been advanced. May be NULL. */
    void (*tell)(App *app, StoredMatch *match, Advanced advanced, Sync *sync);
    /* The user's own change has just been saved. So the computer's answer is waited for, even if
     * another command is thinking of it. */
    bool follows_change;
} Advance;

/* Advances the match, and then each next game of its series that this starts. */
bool advance_match(App *app, StoredMatch *match, Advance how);

/* Only lets the computer act, or waits for the command in which it is thinking already. */
bool advance_computer(App *app, StoredMatch *match);

/* A match that is played from here alone has nobody else to advance it. So any command that looks
 * at one lets an interrupted computer answer, or its series go on, and says so on standard error.
 */
bool advance_if_interrupted(App *app, StoredMatch *match);

#endif
