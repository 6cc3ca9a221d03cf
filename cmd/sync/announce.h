/* Telling the user, and through their routes the opponent, of what has been saved. Saving comes
 * first, so a turn is never lost to a route, and nothing here fails for one. */
#ifndef CMD_SYNC_ANNOUNCE_H
#define CMD_SYNC_ANNOUNCE_H

#include "cmd/sync/advance.h"

/* A match as it stands */

/* Shows the match as `status MATCH` does, as text and as the reply. */
void announce_state(App *app, StoredMatch *match);

/* Only the reply, for a match that may be damaged and so have a name but no state. */
void announce_by_name(App *app, const char *name);

/* These print what is in `out`, which has all the match's entries or its screen, and note that the
 * user has seen that; under --json nobody has. They may load the match afresh. */
void announce_entries_seen(App *app, StoredMatch *match);
void announce_screen_seen(App *app, StoredMatch *match);

/* The same for a screen that the user did not ask for. Off a terminal nobody may read it, so its
 * news stays unread. */
void announce_screen_printed(App *app, StoredMatch *match);

/* Sending */

/* Sends what is pending in the named match, or with NULL in all. */
void announce_send(App *app, const char *name);

/* Tells how that went, for a match that has been loaded since. Its state becomes the reply. */
void announce_sent(App *app, const StoredMatch *match);

/* Adds a line for each route and link on which something is pending: to `failed` if a try has. */
void announce_list_pending(const StoredMatch *match, Names *failed, Names *waiting);

/* Reports the routes on which something is still pending, and raises the exit status. The second
 * does so for the matches that the Sync has sent, and has not summed up. */
void announce_pending(App *app, const StoredMatch *match);
bool announce_pending_of(Sync *sync);

/* In a remote match, adds the turn code to the reply, and prints it unless a route took it. */
void announce_code(App *app, const StoredMatch *match);

/* Prints the guest's link, where only a new one can tell them of the match. */
void announce_link(App *app, const StoredMatch *match);

/* If mail.from is new, adds a remark with the new reply route to each live match that is played by
 * mail, and says so. Sends nothing. */
bool new_address_tell(App *app);

/* For Advance */

/* After the user's change: shows the board, sends what is pending, and tells how that went. */
void announce_change(App *app, StoredMatch *match, Advanced advanced, Sync *sync);

/* In a sync: says in a line what has been done, and notes the match as changed. */
void announce_progress(App *app, StoredMatch *match, Advanced advanced, Sync *sync);

#endif
