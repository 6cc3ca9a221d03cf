#include "cmd/sync/visit.h"

#include "cmd/cli/think.h"
#include "cmd/sync/advance.h"

/* One match */

bool pick_match(App *app, const char *word, MatchFilter filter, StoredMatch *match) {
    return pick_as_stored(app, word, filter, match) && advance_if_interrupted(app, match);
}

bool pick_and_run(App *app, MatchFilter filter, bool (*run)(App *app, StoredMatch *match)) {
    const char *word = app_shift(app);
    AUTO(StoredMatch) match = {0};
    return pick_match(app, word, filter, &match) && run(app, &match);
}

bool pick_position(App *app, StoredMatch *match, Position *position) {
    const char *word = app_shift(app), *text = app_value(app, OPT_POSITION);
    if (text && word)
        return app_misused(app, "give a match or a position, not both");
    if (text)
        return position_parse(text, position, &app->error);
    if (!store_open(&app->store, &app->error) || !pick_match(app, word, stored_is_live, match))
        return false;
    *position = *game_position(&match->game);
    return true;
}

bool pick_engine_position(App *app, Position *position) {
    AUTO(StoredMatch) match = {0};
    return pick_position(app, &match, position) &&
           (app_has(app, OPT_POSITION) || think_check_allowed(app, &match));
}

/* Many matches */

typedef struct {
    App *app;
    unsigned flags;
    Visit visit;
    void *context;
    Recall recall; /* with the index; or both NULL */
    Index *index;
} Walk;

/* Whether the match has not been met under another name. `ids` are those that have been. */
static bool is_first_file(const Walk *walk, Names *ids, const char *name, const Id *id) {
    if ((walk->flags & PICK_COPIES) || !names_contain(ids, id->text)) {
        names_add(ids, id->text);
        return true;
    }
    if (!(walk->flags & PICK_QUIETLY))
        app_warn(walk->app, "%s is a second file of one match; see 'grasshopper verify'", name);
    return false;
}

static void report_unloaded(const Walk *walk) {
    App *app = walk->app;
    if (app->error.code == ERR_NO_MATCH)
        return; /* it has been removed since it was listed */
    if (walk->flags & PICK_QUIETLY)
        app_raise(app, STATUS_STORE);
    else
        app_complain(app);
}

static bool go_through(const Walk *walk, const Names *names) {
    App *app = walk->app;
    AUTO(StoredMatch) match = {0};
    AUTO(Names) ids = {0}; /* of the live matches alone, which keeps a long archive fast */
    for (size_t i = 0; i < names->count; i++) {
        STRING_SCOPE;
        const char *name = names->items[i];
        MatchSummary summary;
        bool is_indexed = walk->index && index_recall(walk->index, i, &summary);
        if (is_indexed && (!is_first_file(walk, &ids, name, &summary.id) ||
                           walk->recall(name, &summary, walk->context)))
            continue;
        bool ok = store_load_match(&app->store, name, &match, &app->error);
        if (ok && walk->index && !is_indexed)
            index_remember(walk->index, i, &match);
        /* A game between two computers keeps nobody waiting, and might hold up a list for minutes.
         */
        if (ok && !(walk->flags & PICK_AS_STORED) && match.role != ROLE_OBSERVER)
            ok = advance_if_interrupted(app, &match);
        if (!ok) {
            report_unloaded(walk);
            continue;
        }
        bool is_first =
            is_indexed || match.archived || is_first_file(walk, &ids, name, &match.copy.id);
        if (is_first && !walk->visit(app, &match, walk->context))
            return false;
    }
    return true;
}

bool pick_each_of(App *app, const Names *names, unsigned flags, Visit visit, void *context) {
    AUTO(Names) all = {0};
    if (!names && !store_list_matches(&app->store, flags & PICK_ALL ? ALL_MATCHES : LIVE_MATCHES,
                                      &all, &app->error))
        return false;
    return go_through(&(Walk){app, flags, visit, context}, names ? names : &all);
}

bool pick_each(App *app, unsigned flags, Visit visit, void *context) {
    return pick_each_of(app, NULL, flags, visit, context);
}

bool pick_each_by_index(App *app, unsigned flags, Recall recall, Visit visit, void *context) {
    AUTO(Names) names = {0};
    AUTO(Index) index = {0};
    index_open(&index, &app->store, app_settings_or_defaults(app));
    return index_list(&index, &names, &app->error) &&
           go_through(&(Walk){app, flags, visit, context, recall, &index}, &names);
}

/* The matches that wait for the user */

static bool recall_waiting(const char *name, const MatchSummary *summary, void *agenda) {
    if (summary->due & (DUE_COMPUTER | DUE_NEXT_GAME))
        return false; /* it may have been interrupted */
    if (summary->awaits_us)
        agenda_add_name(agenda, name, WAITS_FOR_US, summary->deadline, summary->last_change);
    return true;
}

static bool add_if_waiting(App *app, StoredMatch *match, void *agenda) {
    (void)app;
    if (stored_awaits_us(match))
        agenda_add(agenda, match, "");
    return true;
}

bool agenda_add_waiting(App *app, unsigned flags, Agenda *agenda) {
    bool ok = pick_each_by_index(app, flags, recall_waiting, add_if_waiting, agenda);
    agenda_sort(agenda);
    return ok;
}
