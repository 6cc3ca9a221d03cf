/* Finding the match that the user means. */
#ifndef CMD_CLI_PICK_H
#define CMD_CLI_PICK_H

#include "cmd/cli/app.h"
#include "store/match/match_store.h"

/* Which matches a command could be meant for, when MATCH is left out. */
typedef bool (*MatchFilter)(const StoredMatch *file);

/* Loads the match into `app->file`. `word` is a name, a unique prefix, a player, or NULL for the
 * only match that fits. Matches that go on are preferred to those that are over. */
bool pick_match(App *app, const char *word, MatchFilter filter);

/* As pick_match, without letting an interrupted computer move. */
bool pick_as_stored(App *app, const char *word, MatchFilter filter);

/* As pick_match, for a `word` that is given, without needing the match to be sound. */
bool pick_name(App *app, const char *word, char name[static NAME_SIZE]);

/* Winds `app->file` back to the ply of --at, if that is given. It must not be saved then. */
bool pick_ply(App *app);

/* Loads each match on the shelf into `app->file` and visits it, until a visit fails. A match that
 * cannot be loaded is reported and passed over. */
typedef bool (*Visit)(App *app, void *context);
bool pick_each(App *app, MatchFolders folders, Visit visit, void *context);

#endif
