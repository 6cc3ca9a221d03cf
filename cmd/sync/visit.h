/* Going through many matches. */
#ifndef CMD_SYNC_VISIT_H
#define CMD_SYNC_VISIT_H

#include "cmd/cli/app.h"
#include "store/match/match_store.h"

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
