/* An alert: one thing that newly waits for the user, and of which they have asked to be told. What
 * is due follows from the match and from how far the ledger says that a channel has got. */
#ifndef STORE_DELIVERY_ALERT_H
#define STORE_DELIVERY_ALERT_H

#include "store/match/stored_match.h"

typedef enum {
    ALERT_INVITATION,
    ALERT_MOVE,
    ALERT_OFFER,
    ALERT_REMARK,
    ALERT_DEADLINE,
    ALERT_DISPUTE,
    ALERT_RESULT,
} AlertKind;

typedef struct {
    AlertKind kind;
    const Entry *entry; /* the opponent's, with any remark; or NULL. It is in the match */
    Alerted then;       /* how far the channel has got once it has told this */
} Alert;

/* As scripts see it. */
const char *alert_name(AlertKind kind);

/* NULL where the user has not set that channel up. */
const char *alert_target(const Settings *settings, AlertChannel channel);

/* False where nothing is due. */
bool alert_next(const StoredMatch *match, AlertChannel channel, Alert *alert);

/* Saves nothing. */
void alert_note_told(StoredMatch *match, AlertChannel channel, const Alert *alert);

/* On any channel that is set up. */
bool alert_is_due(const StoredMatch *match, const Settings *settings);

/* When the side to move is reminded: at each step before the deadline, at the deadline, and when a
 * win can be claimed; or once after a long silence, where there is no clock. */

/* Notes in the ledger a reminder that has newly fallen due, and returns whether there was one. Of
 * several that were missed, only the last counts. Saves nothing. */
bool reminder_raise(StoredMatch *match, const Settings *settings, Time now);
bool reminder_is_due(const StoredMatch *match, const Settings *settings, Time now);

/* Whether the route has yet to carry the last reminder, which nothing has overtaken. */
bool reminder_is_new_to(const StoredMatch *match, const RouteState *state);

/* The same, if the route is one that reminds the side to move. */
bool reminder_is_pending(const StoredMatch *match, const RouteState *state);

#endif
