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

#endif
