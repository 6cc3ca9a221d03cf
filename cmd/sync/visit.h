/* Loading the matches that a command works on, one or many. Unless it is told not to, each of these
 * lets an interrupted computer catch up first (advance_if_interrupted). */
#ifndef CMD_SYNC_VISIT_H
#define CMD_SYNC_VISIT_H

#include "cmd/cli/agenda.h"
#include "cmd/cli/pick.h"

/* One match. The caller releases it, even after a failure. */

/* As pick_as_stored. */
bool pick_match(App *app, const char *word, MatchFilter filter, StoredMatch *match);

/* As pick_match for the next word, and then runs a command that needs no more than that match. */
bool pick_and_run(App *app, MatchFilter filter, bool (*run)(App *app, StoredMatch *match));

/* The position of --position, or else of the match in the next word. Opens the store for that. */
bool pick_position(App *app, StoredMatch *match, Position *position);

/* The same, for a position that the engine may be asked about. */
bool pick_engine_position(App *app, Position *position);

/* Many matches */

enum {
    PICK_LIVE = 0,
    PICK_ALL = 1,       /* the archive too */
    PICK_AS_STORED = 2, /* an interrupted computer is left to the visit */
    PICK_QUIETLY = 4,   /* a match that cannot be loaded only raises the exit status */
    PICK_COPIES = 8,    /* a second file of one match is visited too, and not warned of */
};

/* Loads each match and visits it, until a visit fails. One that cannot be loaded is reported and
 * passed over. Each visit has a STRING_SCOPE of its own. Without `names`, the second is the first.
 */
typedef bool (*Visit)(App *app, StoredMatch *match, void *context);
bool pick_each(App *app, unsigned flags, Visit visit, void *context);
bool pick_each_of(App *app, const Names *names, unsigned flags, Visit visit, void *context);

/* As pick_each for the live matches, by way of the index. A match that the index knows is shown to
 * `recall`, and is loaded and visited only if that returns false. */
typedef bool (*Recall)(const char *name, const MatchSummary *summary, void *context);
bool pick_each_by_index(App *app, unsigned flags, Recall recall, Visit visit, void *context);

/* Adds the matches that wait for the user, and sorts. It is fast enough for a shell's prompt. */
bool agenda_add_waiting(App *app, unsigned flags, Agenda *agenda);

#endif
