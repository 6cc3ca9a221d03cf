#include "cmd/cli/pick.h"

#include "cmd/cli/agenda.h"
#include "cmd/view/event_table.h"
#include "cmd/view/summary.h"
#include "core/text/text.h"

enum { LISTED = 8, MOST_SHOWN = 40 };

/* How well a match fits what the user has typed, from worst to best. */
enum { UNRELATED, OTHERS_OVER, OVER, OTHERS_LIVE, NOT_BEGUN, LIVE, FITS_UNTIL_REMATCH, FITS };

/* The best matches found so far. A higher rank pushes out all lower ones. */
typedef struct {
    const char *word; /* or NULL */
    MatchFilter filter;
    PickSurvey *survey; /* or NULL */
    void *context;
    bool is_loose; /* a part of a name will do */
    int rank;
    Names names;
    Suggestion suggestion;
} Candidates;

static void consider(Candidates *found, const char *name, int rank) {
    if (rank > found->rank) {
        names_release(&found->names);
        found->rank = rank;
    }
    if (rank == found->rank && rank != UNRELATED)
        names_add(&found->names, name);
}

static bool is_prefix(const char *word, const char *name) {
    AUTO(Buffer) typed = {0}, whole = {0};
    text_add_folded(&typed, word);
    text_add_folded(&whole, name);
    return typed.length > 0 && strncmp(buffer_text(&typed), buffer_text(&whole), typed.length) == 0;
}

static bool names_opponent(Candidates *found, const StoredMatch *match) {
    const Header *header = stored_header(match);
    FOR_EACH_SIDE (seat) {
        if (stored_seat(match) == seat)
            continue;
        const char *label = seat_label(match, seat);
        if (found->is_loose ? text_has_words(label, found->word)
                            : text_equal_folded(found->word, label))
            return true;
        if (header_level(header, seat) && text_equal_folded(found->word, "computer"))
            return true;
        suggestion_consider(&found->suggestion, label);
    }
    return false;
}

static bool is_named(Candidates *found, const StoredMatch *sound, const char *name) {
    return (found->is_loose ? text_has_words(name, found->word) : is_prefix(found->word, name)) ||
           (sound && names_opponent(found, sound));
}

/* `sound` is NULL for a damaged match, which might be the one that is meant and so counts as
 * fitting. */
static int rank_of(Candidates *found, const StoredMatch *sound, const char *name) {
    const char *word = found->word;
    if (word && !is_named(found, sound, name))
        return UNRELATED;
    if (!sound)
        return word ? LIVE : FITS;
    if (sound->ledger.is_observed || stored_is_others_in_event(sound))
        return stored_is_live(sound) ? OTHERS_LIVE : OTHERS_OVER;
    if (!word && !sound->ledger.next.superseded && found->filter(sound))
        return sound->ledger.next.awaits_rematch ? FITS_UNTIL_REMATCH : FITS;
    if (!stored_is_live(sound))
        return OVER;
    /* Among games that have begun, the user chooses: whose turn it is may have changed unseen. */
    if (word && sound->game.phase == PHASE_INVITED && !found->filter(sound))
        return NOT_BEGUN;
    return LIVE;
}

static bool search_in(App *app, MatchFolders folders, Candidates *found) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    /* Without a word to compare, it is enough to know that archived matches are over. */
    bool loads = found->word || folders == LIVE_MATCHES;
    if (!store_list_matches(&app->store, folders, &names, &app->error))
        return false;
    FOR_EACH_NAME (name, &names) {
        STRING_SCOPE;
        bool sound = loads && store_load_match(&app->store, name, &match, &app->error);
        suggestion_consider(&found->suggestion, name);
        int rank = loads ? rank_of(found, sound ? &match : NULL, name) : OVER;
        consider(found, name, rank);
        if (sound && found->survey &&
            !found->survey(app, &match, rank != UNRELATED, found->context))
            return false;
    }
    return true;
}

static bool search_everywhere(App *app, Candidates *found) {
    if (!search_in(app, LIVE_MATCHES, found))
        return false;
    return found->rank > OVER || search_in(app, ARCHIVED_MATCHES, found);
}

/* Compares word by word. A whole name still wins, even that of a match which is over. */
static bool search_loosely(App *app, Candidates *found) {
    AUTO(Names) names = {0};
    if (!store_list_matches(&app->store, ALL_MATCHES, &names, &app->error))
        return false;
    FOR_EACH_NAME (name, &names)
        if (text_has_same_words(name, found->word))
            consider(found, name, FITS);
    found->is_loose = true;
    return found->names.count > 0 || search_everywhere(app, found);
}

/* The user may have taken an event for a match. */
static const char *hint_for_none(App *app, const char *word, const Suggestion *suggestion) {
    StoredEvent stored;
    bool means_event = stored_event_find(&app->store, word, &stored, IGNORED);
    if (means_event && event_awaits_answer(&stored))
        return formatted("to play in the event: grasshopper event join %s", stored.name);
    if (means_event)
        return formatted("%s is an event; see 'grasshopper help event'", stored.name);
    if (!word)
        return "start one: grasshopper new alice bob; or take in an invitation: grasshopper "
               "receive";
    if (suggestion->best[0])
        return formatted("did you mean '%s'?", suggestion->best);
    return "'grasshopper status --all' lists the matches";
}

static bool fail_with_none(App *app, const char *word, const Suggestion *suggestion) {
    const char *message =
        word ? formatted("there is no match '%.80s'", word) : "there are no matches yet";
    return app_refuse(app, ERR_NO_MATCH, message, hint_for_none(app, word, suggestion));
}

/* The whole name of a removed match must not be taken for the start of another's, such as that of
 * its rematch. */
static bool check_not_removed(App *app, const char *word, const Names *found) {
    if (!word || found->count == 0 || !is_prefix(word, found->items[0]) ||
        store_count_removed(&app->store, word) == 0)
        return true;
    return app_refuse(app, ERR_AMBIGUOUS_MATCH, formatted("%s has been removed", word),
                      formatted("did you mean '%s'? To bring that one back: grasshopper restore %s",
                                found->items[0], word));
}

bool pick_survey(App *app, const char *word, MatchFilter filter, PickSurvey *survey, void *context,
                 Names *names) {
    Candidates found = {word, filter, survey, context, .suggestion.typed = word ? word : ""};
    bool ok = true;
    if (word && store_has_match(&app->store, word))
        consider(&found, word, FITS);
    else
        ok = search_everywhere(app, &found) && check_not_removed(app, word, &found.names);
    if (ok && found.names.count == 0 && word && name_is_possible(word))
        ok = search_loosely(app, &found);
    *names = found.names;
    return ok && (names->count > 0 || fail_with_none(app, word, &found.suggestion));
}

bool pick_finds(App *app, const char *word, MatchFilter filter) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) match = {0};
    return pick_survey(app, word, filter, NULL, NULL, &names) &&
           store_load_match(&app->store, names.items[0], &match, IGNORED) && filter(&match);
}

bool pick_knows(App *app, const char *word) {
    AUTO(Names) names = {0};
    return pick_survey(app, word, stored_is_live, NULL, NULL, &names) ||
           app->error.code != ERR_NO_MATCH;
}

/* Shows how each stands, so that the user has more than their names to choose by. */
static void show_candidates(App *app, const Names *names) {
    AUTO(Agenda) agenda = {0};
    AUTO(StoredMatch) match = {0};
    FOR_EACH_NAME (name, names) {
        AUTO(Buffer) text = {0};
        if (!store_load_match(&app->store, name, &match, IGNORED))
            continue;
        summary_add(&text, app->style, &match);
        agenda_add(&agenda, &match, buffer_text(&text));
    }
    agenda_sort(&agenda);
    agenda_show(app, &agenda);
}

static bool fail_with_many(App *app, const Names *names) {
    const char *list = "";
    for (size_t i = 0; i < names->count && i < LISTED; i++)
        list = words_list_with(list, names->items[i]);
    if (names->count > LISTED)
        list = formatted("%s and %zu more", list, names->count - LISTED);
    return app_refuse(
        app, ERR_AMBIGUOUS_MATCH, formatted("%zu matches fit: %s", names->count, list),
        formatted("name one of them, as in: grasshopper %s %s", app->command, names->items[0]));
}

bool pick_fail_with_many(App *app, const Names *names) {
    if (names->count <= MOST_SHOWN && app_is_watched(app))
        show_candidates(app, names);
    return fail_with_many(app, names);
}

const char *pick_match_name(App *app, const char *word, MatchFilter filter) {
    AUTO(Names) names = {0};
    if (!pick_survey(app, word, filter, NULL, NULL, &names))
        return NULL;
    if (names.count == 1)
        return formatted("%s", names.items[0]);
    pick_fail_with_many(app, &names);
    return NULL;
}

bool pick_as_stored(App *app, const char *word, MatchFilter filter, StoredMatch *match) {
    const char *name = pick_match_name(app, word, filter);
    return name && store_load_match(&app->store, name, match, &app->error);
}

bool pick_quietly(App *app, const char *word, MatchFilter filter, StoredMatch *match) {
    AUTO(Names) names = {0};
    if (!pick_survey(app, word, filter, NULL, NULL, &names))
        return false;
    if (names.count > 1)
        return fail_with_many(app, &names);
    return store_load_match(&app->store, names.items[0], match, &app->error);
}

bool pick_ply(App *app, StoredMatch *match) {
    Game *game = &match->game;
    int64_t ply = game->ply;
    if (!args_number(&app->args, OPT_AT, 0, INT32_MAX, &ply, &app->error))
        return false;
    if (ply > game->ply)
        return FAIL(&app->error, ERR_WRONG_PLY, "%s has only reached move %u", match->name,
                    game->ply);
    if (ply < game->ply) {
        game_rewind(game, (unsigned)ply);
        game->clock = (Clock){0}; /* no deadline belongs to an earlier board */
    }
    return true;
}
