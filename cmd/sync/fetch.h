/* The loop's first step: reading the sources of news, and noting when they were read. A source that
 * cannot be read makes none of these fail. */
#ifndef CMD_SYNC_FETCH_H
#define CMD_SYNC_FETCH_H

#include "cmd/sync/sync.h"

/* A person's command fetches briefly, into the App's Sync. It waits this long at most, and then
 * goes on with what it knows, and says so. */
enum { FETCH_SECONDS = 3 };

/* Has the next brief fetch read the match's sources, if it has any. */
void fetch_add_match(App *app, const StoredMatch *match);

/* Whether that fetch has anything to read. */
bool fetch_is_needed(const App *app, FetchScope scope);

/* If it has, the light program hands the whole command line to the helper, which starts it afresh.
 * So call this before the command has changed, asked or printed anything. */
bool fetch_briefly(App *app, FetchScope scope);

/* Whether a fetch could bring news of the match; and whether one could bring a new match. */
bool fetch_has_source(App *app, const StoredMatch *match);
bool fetch_may_bring_matches(App *app);

/* "as of ...", for what was last fetched at that time, or with 0 never. */
const char *fetch_age(Time fetched);

/* Whether a command that only shows is to fetch first. Prompts and scripts contact nobody unasked,
 * and `play` has just fetched. */
bool fetch_is_wanted_to_show(const App *app);

/* Adds the sources in which an invitation may come while no match is being played. */
bool fetch_add_standing_sources(App *app, Names *specs, Error *error);

/* Takes in what lies where --folder or --git says, and adds the matches that it has there.
 * `why_none` is the error for a caller who misses an invitation among them. Like fetch_briefly, it
 * may hand the command line to the helper. */
bool fetch_named_folder(App *app, Names *matches, Error *why_none);

/* The rest needs the network's libraries, and is in gather.c. */

/* What fetch_briefly does in the helper. */
bool fetch_briefly_here(App *app, FetchScope scope);

/* For `sync`: reads every source of the store, and sends what is pending. */
bool fetch_store(Sync *sync);

/* Reads the match's sources and the mailboxes, beside any that have been added, and reloads it. */
bool fetch_match(Sync *sync, StoredMatch *match);

/* A Visit (visit.h). If the match's sources have all been read, it notes when that was. It reports
 * its own failure. */
bool fetch_note_read(App *app, StoredMatch *match, void *sync);

/* A win on time is final, so a claim needs a fetch of its own, which reads a mailbox's other
 * folders too. It adds what it has read and changed to `outer`, and reloads the match.
 * `*is_complete` says whether it has read everywhere that a move could be. */
bool fetch_before_claim(Sync *outer, StoredMatch *match, bool *is_complete);

#endif
