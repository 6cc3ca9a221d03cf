#include "cmd/sync/visit.h"

#include "cmd/sync/advance.h"
#include "store/match/index.h"

typedef struct {
    App *app;
    unsigned flags;
    Visit visit;
    void *context;
    const Shortcut *shortcut; /* or NULL */
    Index index;              /* with that */
    StoredMatch match;
    Names ids; /* of the live matches so far. The archive is left out, to keep a long list fast */
} Walk;

/* Sets `*is_first` unless the match has been met under another name. */
static void note_id(Walk *walk, const char *name, const Id *id, bool *is_first) {
    App *app = walk->app;
    *is_first = (walk->flags & PICK_COPIES) || !names_contain(&walk->ids, id->text);
    if (!*is_first && !(walk->flags & PICK_QUIETLY))
        app_warn(app, "%s is a second file of one match; see 'grasshopper verify'", name);
    if (!(!*is_first))
        names_add(&walk->ids, id->text);
}

static bool is_same_at(Walk *walk, Time time, const Buffer *note) {
    AUTO(Buffer) later = {0};
    stored_update(&walk->match, time);
    return walk->shortcut->describe(walk->app, &walk->match, &later) &&
           strcmp(buffer_text(&later), buffer_text(note)) == 0;
}

/* How long a note holds is found by trying it ahead, so no rule about time is written twice. */
static void remember(Walk *walk) {
    static const Time spans[] = {10 * MINUTE, HOUR, 6 * HOUR, DAY};
    StoredMatch *match = &walk->match;
    Time now = match->now, until = 0;
    AUTO(Buffer) note = {0};
    bool has_note = walk->index.fd >= 0 && walk->shortcut->describe(walk->app, match, &note);
    for (size_t i = 0; has_note && i < COUNT_OF(spans) && is_same_at(walk, now + spans[i], &note);
         i++)
        until = now + spans[i];
    stored_update(match, now);
    if (until)
        index_remember(&walk->index, match, buffer_text(&note), until);
}

static bool load(Walk *walk, const char *name) {
    App *app = walk->app;
    StoredMatch *match = &walk->match;
    if (!store_load_match(&app->store, name, match, &app->error))
        return false;
    if (walk->shortcut)
        remember(walk);
    /* A game between two computers keeps nobody waiting, and might hold up a list for minutes. */
    return (walk->flags & PICK_AS_STORED) || match->role == ROLE_OBSERVER ||
           respond_catch_up(app, match);
}

static bool load_and_visit(Walk *walk, const char *name) {
    App *app = walk->app;
    StoredMatch *match = &walk->match;
    bool is_first = true;
    if (load(walk, name)) {
        if (!match->archived)
            note_id(walk, match->name, &match->copy.id, &is_first);
        return !is_first || walk->visit(app, match, walk->context);
    }
    if (app->error.code == ERR_NO_MATCH)
        return true; /* removed since it was listed */
    if (walk->flags & PICK_QUIETLY)
        app_raise(app, STATUS_STORE);
    else
        app_complain(app);
    return true;
}

static bool recall_or_visit(Walk *walk, const char *name) {
    STRING_SCOPE;
    AUTO(Buffer) note = {0};
    Id id;
    bool is_first, ok;
    if (walk->shortcut && index_recall(&walk->index, name, &id, &note)) {
        note_id(walk, name, &id, &is_first);
        ok = (!is_first ||
              walk->shortcut->recall(walk->app, name, buffer_text(&note), walk->context));
    } else
        ok = load_and_visit(walk, name);
    return ok;
}

static bool go_through(Walk *walk, const Names *names) {
    bool ok = true;
    for (size_t i = 0; ok && i < names->count; i++)
        ok = recall_or_visit(walk, names->items[i]);
    names_release(&walk->ids);
    stored_release(&walk->match);
    return ok;
}

bool pick_each_of(App *app, const Names *names, unsigned flags, Visit visit, void *context) {
    return go_through(&(Walk){app, flags, visit, context}, names);
}

bool pick_each(App *app, unsigned flags, Visit visit, void *context) {
    MatchFolders folders = flags & PICK_ALL ? ALL_MATCHES : LIVE_MATCHES;
    AUTO(Names) names = {0};
    return store_list_matches(&app->store, folders, &names, &app->error) &&
           pick_each_of(app, &names, flags, visit, context);
}

bool pick_each_by_index(App *app, unsigned flags, const Shortcut *shortcut, Visit visit,
                        void *context) {
    Walk walk = {app, flags, visit, context, shortcut};
    AUTO(Names) names = {0};
    index_open(&walk.index, &app->store, shortcut->subject, settings_hash(&app->settings).text);
    bool ok = store_list_matches(&app->store, LIVE_MATCHES, &names, &app->error) &&
              go_through(&walk, &names);
    index_close(&walk.index);
    return ok;
}
