/* Finding the matches that the user means. The caller releases `match`, even after a failure. */
#ifndef CMD_CLI_PICK_H
#define CMD_CLI_PICK_H

#include "cmd/cli/app.h"
#include "store/match/match_store.h"

/* Which matches a command could be meant for, when MATCH is left out. Never NULL. */
typedef bool (*MatchFilter)(const StoredMatch *match);

/* `word` is a name, a unique prefix or a player; failing that, whole words of a name or a player;
 * or NULL for the only match that passes the filter. Matches that go on are preferred to those that
 * are over, and the user's own to other people's. Where several fit, a person is shown them. */
bool pick_as_stored(App *app, const char *word, MatchFilter filter, StoredMatch *match);

/* The same without showing any, for a caller that can go on after a failure. */
bool pick_quietly(App *app, const char *word, MatchFilter filter, StoredMatch *match);

/* Finds only the name, so the match may be damaged. Returns a formatted string, or NULL. */
const char *pick_match_name(App *app, const char *word, MatchFilter filter);

/* Finds all that fit equally well, and at least one. The caller releases `names`, even after a
 * failure. `survey`, unless it is NULL, is shown each sound match that is loaded on the way, with
 * whether the word names it. A match's exact name needs no search. */
typedef bool PickSurvey(App *app, const StoredMatch *match, bool is_named, void *context);
bool pick_survey(App *app, const char *word, MatchFilter filter, PickSurvey *survey, void *context,
                 Names *names);

/* Asks the user to name one of several candidates, and shows a person how they stand. */
bool pick_fail_with_many(App *app, const Names *names);

/* Whether the word, or NULL, leads to matches that pass the filter. */
bool pick_finds(App *app, const char *word, MatchFilter filter);

/* For a word that could also be a move: whether it names any match. It is true too where the store
 * cannot be read, so that picking the match then reports why. */
bool pick_knows(App *app, const char *word);

/* Winds the match back to the ply of --at, if that is given. */
bool pick_ply(App *app, StoredMatch *match);

#endif
