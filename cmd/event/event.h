/* The parts of `event`. Each is given the event that the command names, as it has been loaded; the
 * words that are left are its own. Settings have been loaded. */
#ifndef CMD_EVENT_EVENT_H
#define CMD_EVENT_EVENT_H

#include "cmd/cli/event_show.h"

typedef bool EventFunction(App *app, StoredEvent *stored);

/* In enter.c. event_new is given only a name, and fills in the rest. */
EventFunction event_new, event_join;

/* The organiser's, in decide.c */
EventFunction event_start, event_withdraw, event_reopen, event_rule;

/* In share.c */
EventFunction event_code, event_export, event_link;

/* All that follows a change: what is due is done and sent, and the event is shown. */
EventFunction event_announce;

/* Adds the code of our letter to the reply. With a `reader`, it is printed for them too. */
bool event_give_code(App *app, const StoredEvent *stored, const char *reader);

#endif
