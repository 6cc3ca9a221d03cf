/* Telling the user of what waits for them, by notify.command and notify.webhook. */
#ifndef CMD_SYNC_NOTIFY_H
#define CMD_SYNC_NOTIFY_H

#include "cmd/cli/app.h"

/* Sends the alerts that are due in these matches, unless the user is at `play`. One that
 * fails is reported and stays due, and no exit status changes for it. With `backs_off`, a channel
 * that has lately failed is left alone. */
void notify_user(App *app, const Names *matches, bool backs_off);

#endif
