/* Alerts and reminders.
 *
 * An alert tells the user of one thing that newly waits for them, by notify.command or
 * notify.webhook. What is due follows from the match, and from how far the ledger says that each of
 * those channels has got. A reminder tells the side to move that time is passing. Nothing here
 * saves. */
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
    ALERT_HOLDUP, /* of an event, to its organiser */
} AlertKind;

typedef struct {
    AlertKind kind;
    const Entry *entry; /* the opponent's entry that it is about, within the match; or NULL */
    Alerted then;       /* how far the channel will have got once it has sent this */
} Alert;

/* The name that scripts see. */
const char *alert_name(AlertKind kind);

/* The channel's command or URL; NULL where the user has not set it up. */
const char *alert_target(const Settings *settings, AlertChannel channel);

/* Finds the channel's next alert. False where none is due. */
bool alert_next(const StoredMatch *match, AlertChannel channel, Alert *alert);

/* Notes that the alert has been sent. */
void alert_note_told(StoredMatch *match, AlertChannel channel, const Alert *alert);

/* Whether any channel that is set up has an alert to send. */
bool alert_is_due(const StoredMatch *match, const Settings *settings);

/* When the side to move is reminded: at each step before the deadline, at the deadline, and when a
 * win can be claimed; or once after a long silence, where there is no clock. */

/* Whether a reminder has newly fallen due. The second then notes it in the ledger, for the routes
 * to send. Of several that were missed, only the last counts. */
bool reminder_is_due(const StoredMatch *match, const Settings *settings);
void reminder_raise(StoredMatch *match, const Settings *settings);

/* Whether the route has not sent the last reminder, and no entry or message has made it
 * needless. */
bool reminder_is_new_to(const StoredMatch *match, const RouteState *state);

/* The same, but only for a route that reminds the side to move. */
bool reminder_is_pending(const StoredMatch *match, const RouteState *state);

#endif
