/* Looking before acting. A command that adds to a match, and a person's `status`, first reads the
 * match's sources. It waits three seconds at most, and then goes on with what it knows, and says
 * so.
 *
 * Where there is anything to read, the light program hands the whole command line to the helper,
 * which starts it afresh. So call these before a command has changed, asked or printed anything.
 * They fail only where the command cannot go on, never for a source. */
#ifndef CMD_SYNC_FETCH_H
#define CMD_SYNC_FETCH_H

#include "cmd/cli/app.h"
#include "store/match/stored_match.h"

enum { FETCH_SECONDS = 3 };

/* Start from {0}, and end with fetch_plan_release. */
typedef struct {
    bool is_whole_store; /* all that `sync` reads, in place of the two lists */
    Names matches;
    Names sources;   /* theirs, and perhaps more */
    bool only_shows; /* so a server that has just been asked many times is spared */
} FetchPlan;

/* The part that needs the network, in cmd/sync/brief_sync.c. */
struct Fetching {
    /* Fills in the App's `fetched`. */
    bool (*fetch)(App *app, const FetchPlan *plan);
    /* Takes all that is for us in a folder, and adds the names of its matches. `why_none` is what
     * to say if none of them is an invitation. */
    bool (*take_folder)(App *app, const Route *folder, Names *matches, Error *why_none);
    /* Plays and sends what has become due in these matches, or with NULL in all that were read. */
    void (*follow_up)(App *app, const Names *matches);
};

/* Adds the match, if it has a source. */
void fetch_plan_match(App *app, FetchPlan *plan, const StoredMatch *match);
bool fetch_plan_is_empty(const FetchPlan *plan);
void fetch_plan_release(FetchPlan *plan);
#define RELEASE_FetchPlan fetch_plan_release

/* What comes of it is no part of the command's exit status. If the command only shows, what has
 * become due is done at once. */
bool fetch_run(App *app, const FetchPlan *plan);
bool fetch_for_store(App *app, bool only_shows);

/* Whether a fetch could bring news of the match; and whether one could bring a new match. */
bool fetch_has_source(App *app, const StoredMatch *match);
bool fetch_may_bring_matches(App *app);

/* Ends every command: does what is due in the matches that it has fetched for, such as a plan, a
 * receipt or a turn that could not be delivered before. */
void fetch_follow_up(App *app);

/* "as of ...", for what was last fetched at that time, or with 0 never. */
const char *fetch_age(Time synced);

#endif
