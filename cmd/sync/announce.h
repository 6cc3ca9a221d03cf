/* Telling the user and the opponent of a match that is saved. Saving comes first, so a turn is
 * never lost to a route. */
#ifndef CMD_SYNC_ANNOUNCE_H
#define CMD_SYNC_ANNOUNCE_H

#include "cmd/cli/app.h"
#include "store/match/stored_match.h"

/* All that follows a change: the computer answers, the board is shown, and what is owed is sent. So
 * it goes on in the next game of a series. */
bool announce_change(App *app, StoredMatch *match);

/* Only the sending: for the named match, or with NULL for all. */
void announce_send(App *app, const char *name);

/* Tells how that went, for a match that has been loaded since. Its state becomes the reply. */
void announce_sent(App *app, const StoredMatch *match);

/* In a remote match, adds the turn code to the reply, and prints it unless a route took it. */
void announce_code(App *app, const StoredMatch *match);

/* Prints the guest's link, where only a new one can tell them of the match. */
void announce_link(App *app, const StoredMatch *match);

/* Shows the match as `status MATCH` does, as text and as the reply. It never fails. */
void announce_state(App *app, StoredMatch *match);

/* These print what is in `out`, which has all the match's entries or its screen, and note that the
 * user has seen that; under --json nobody has. They may load the match afresh, and never fail. */
void announce_entries_seen(App *app, StoredMatch *match);
void announce_screen_seen(App *app, StoredMatch *match);

/* The same for a screen that the user did not ask for. Off a terminal nobody may read it, so its
 * news stays unread. */
void announce_screen_printed(App *app, StoredMatch *match);

/* Only the reply, for a match that may be damaged and so have a name but no state. */
void announce_by_name(App *app, const char *name);

/* Reports the routes that are still owed something, and raises the exit status. */
void announce_pending(App *app, const StoredMatch *match);
bool announce_pending_in(App *app, const Names *matches);

#endif
