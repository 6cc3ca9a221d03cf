/* Finding the matches that the user means. The caller releases `match`, even after a failure. */
#ifndef CMD_CLI_PICK_H
#define CMD_CLI_PICK_H

#include "cmd/cli/app.h"
#include "store/match/match_store.h"

/* Which matches a command could be meant for, when MATCH is left out. Never NULL. */
typedef bool (*MatchFilter)(const StoredMatch *match);

/* `word` is a name, a unique prefix, a player, or NULL for the only match that passes the filter.
 * Matches that go on are preferred to those that are over, and the user's own to other people's. */
bool pick_as_stored(App *app, const char *word, MatchFilter filter, StoredMatch *match);

/* The same, and lets a computer that was interrupted move first. */
bool pick_match(App *app, const char *word, MatchFilter filter, StoredMatch *match);

/* As pick_match for the next word, and then runs a command that needs no more than that match. */
bool pick_and_run(App *app, MatchFilter filter, bool (*run)(App *app, StoredMatch *match));

/* Only the name, so the match may be damaged. */
bool pick_name(App *app, const char *word, MatchFilter filter, char name[static NAME_SIZE]);

/* The position of --position, or else of the match in the next word. Opens the store for that. */
bool pick_position(App *app, StoredMatch *match, Position *position);

/* The same, for a position that the engine may be asked about. */
bool pick_engine_position(App *app, Position *position);

/* Winds the match back to the ply of --at, if that is given. */
bool pick_ply(App *app, StoredMatch *match);

enum {
    PICK_LIVE = 0,
    PICK_ALL = 1,       /* the archive too */
    PICK_AS_STORED = 2, /* an interrupted computer is left to the visit */
    PICK_QUIETLY = 4,   /* a match that cannot be loaded only raises the exit status */
    PICK_COPIES = 8,    /* a second file of one match is visited too, and not warned of */
};

/* Loads each match and visits it, until a visit fails. One that cannot be loaded is reported and
 * passed over. */
typedef bool (*Visit)(App *app, StoredMatch *match, void *context);
bool pick_each(App *app, unsigned flags, Visit visit, void *context);
bool pick_each_of(App *app, const Names *names, unsigned flags, Visit visit, void *context);

/* What a command can do with a match by a note in an index of its own (store/match/index.h). */
typedef struct {
    const char *subject; /* the index's name */
    /* Words the note, from nothing but the match at its `now` and the settings. False where the
     * match must be visited. What time has changed about the answer, more time must not undo. */
    bool (*describe)(const App *app, const StoredMatch *match, Buffer *note);
    /* Stands in for the visit. */
    bool (*recall)(App *app, const char *name, const char *note, void *context);
} Shortcut;

/* As pick_each for the live matches, but loads only those without a note. */
bool pick_each_by_index(App *app, unsigned flags, const Shortcut *shortcut, Visit visit,
                        void *context);

#endif
