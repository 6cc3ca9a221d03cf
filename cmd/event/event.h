/* The verbs of `event`, and what they all need. Each is given the event that the command names, as
 * it has been loaded; the words that are left are its own. Settings have been loaded, and the
 * reply names the event. */
#ifndef CMD_EVENT_EVENT_H
#define CMD_EVENT_EVENT_H

#include "cmd/cli/event_show.h"
#include "cmd/commands.h"
#include "cmd/sync/events.h"
#include "cmd/view/event_table.h"
#include "store/event/exchange.h"

typedef bool EventFunction(App *app, StoredEvent *stored);

/* In roster.c. event_new is given only a name, and fills in the rest. */
EventFunction event_new, event_add;

/* In join.c */
EventFunction event_join;

/* The organiser's, in decide.c */
EventFunction event_start, event_withdraw, event_reopen, event_rule;

/* In share.c */
EventFunction event_code, event_export, event_link;

/* Comes before every decision: checks that this store may decide, and fetches. */
EventFunction event_prepare_decision;

/* Does and sends what is due, and shows the event. */
EventFunction event_announce;

/* Follows every change: saves the event, ends the transaction, and announces it. */
bool event_commit(App *app, StoredEvent *stored, Txn *txn);

/* Adds our event code to the reply. Unless `reader` is empty, it is printed for them too. */
bool event_give_code(App *app, const StoredEvent *stored, const char *reader);

/* Checks the page and the relay, if a guest is to play by link. */
bool event_check_links(App *app, const StoredEvent *stored);

/* Finds the one route by which turns go both ways. Without one, `shared` has no target. */
bool event_find_shared_route(App *app, const Routes *routes, Route *shared);

#endif
