#include "cmd/sync/intent.h"

#include "cmd/sync/announce.h"
#include "cmd/view/screen.h"
#include "cmd/view/summary.h"
#include "store/match/unread.h"

/* Surprises */

static bool has_acted_elsewhere(const StoredMatch *match, const Game *before) {
    FOR_EACH_SIDE (seat) {
        unsigned taken = match->game.taken.of[seat];
        if (!stored_plays(match, seat) || taken <= before->taken.of[seat])
            continue;
        /* The store begins an event's game by itself, so that is no act of the user's. */
        if (!stored_is_in_event(match) ||
            match_entry(&match->copy.log, seat, taken)->kind != ENTRY_ACCEPT)
            return true;
    }
    return false;
}

static bool has_unanswered_offer(const StoredMatch *match, const Game *before, EntryKind intent) {
    for (OfferKind offer = 0; offer < OFFER_KIND_COUNT; offer++) {
        bool is_new = memcmp(before->open[offer], match->game.open[offer], sizeof *before->open);
        bool is_answered = entry_is_answer(intent) && entry_offer(intent) == offer;
        if (is_new && !is_answered && stored_has_offer(match, offer))
            return true;
    }
    return false;
}

static bool check_no_surprise(const StoredMatch *match, const Game *before, EntryKind intent,
                              Error *error) {
    const Game *game = &match->game;
    Side turn = game_turn(before);
    bool was_ours = stored_plays(match, turn) && game_may_move(before, turn);
    if (has_acted_elsewhere(match, before))
        return FAIL(error, ERR_BEHIND,
                    "you had gone on with %s in another window, or on your phone or another "
                    "device; this one has caught up, and has added nothing",
                    match->name);
    if (intent == ENTRY_REMARK || intent == ENTRY_PAUSE || intent == ENTRY_RESUME)
        return true; /* they mean the same on any board */
    if (game_is_over(game) && !game_is_over(before))
        return FAIL(error, ERR_MATCH_OVER, "%s has ended meanwhile; nothing has been added",
                    match->name);
    if (game->takebacks != before->takebacks || (was_ours && game->ply != before->ply))
        error_set(error, ERR_WRONG_PLY, "the board of %s has changed; nothing has been added",
                  match->name);
    else if (has_unanswered_offer(match, before, intent))
        error_set(error, ERR_WRONG_PLY, "%s has a new offer for you; nothing has been added",
                  match->name);
    else
        return true;
    return FAIL_HINT(error, "if you still mean it, give the same command again");
}

static bool show_and_fail(App *app, StoredMatch *match) {
    announce_state(app, match);
    announce_screen_printed(app, match);
    return false;
}

/* A script is taken to have looked for itself. Under a flood of remarks the screen leaves the match
 * unread, which must not stop every command. */
static bool would_be_read(const App *app, const StoredMatch *match) {
    return app_is_watched(app) && !app->json && screen_has_room_for_unread(match);
}

/* `known` is how far the match had got before the fetch. A person has not seen what cron fetched
 * either. */
static bool check_still_meant(App *app, StoredMatch *match, EntryCounts known, EntryKind intent) {
    Game before;
    if (would_be_read(app, match))
        known = unread_limit(match, known);
    if (intent == NO_INTENT || counts_equal(known, match->game.taken))
        return true;
    match_replay(&match->copy.log, known, &before);
    return check_no_surprise(match, &before, intent, &app->error) || show_and_fail(app, match);
}

/* What a person types for one game of a series must not land in the next. */
static bool check_earlier_game_was_seen(App *app, const StoredMatch *match, EntryKind intent) {
    const Header *header = stored_header(match);
    AUTO(StoredMatch) earlier = {0};
    if (intent == NO_INTENT || intent == ENTRY_REMARK || !match->game.is_agreed ||
        !header->follows[0] || match->game.ply > 1)
        return true;
    if (!store_load_by_id(&app->store, header->follows, &earlier, IGNORED) ||
        !unread_has_result(&earlier) || !would_be_read(app, &earlier))
        return true;
    error_set(&app->error, ERR_MATCH_OVER, "%s has ended meanwhile; nothing has been added",
              earlier.name);
    error_hint(&app->error, "the next game is %s", match->name);
    return show_and_fail(app, &earlier);
}

bool intent_refresh(App *app, StoredMatch *match, EntryKind intent) {
    EntryCounts known = match->game.taken;
    fetch_add_match(app, match);
    return fetch_briefly(app, (FetchScope){0}) && store_reload(&app->store, match, &app->error) &&
           check_still_meant(app, match, known, intent);
}

/* Picking. The fetch may change which match fits, so the store is searched before and after it. */

typedef struct {
    char name[NAME_SIZE];
    EntryCounts entries;
    unsigned ply;
    bool is_live, fits;
} KnownMatch;

/* What was known before the fetch. */
typedef struct {
    const char *word;
    MatchFilter filter;
    EntryKind intent;
    Names candidates;
    KnownMatch *items; /* all that the user may mean afterwards */
    size_t count, capacity;
    bool has_any_source; /* even in a match that cannot be meant */
    FetchScope scope;
} Survey;

static void survey_release(Survey *survey) {
    names_release(&survey->candidates);
    free(survey->items);
}
#define RELEASE_Survey survey_release

static const KnownMatch *find_known(const Survey *survey, const char *name) {
    FOR_EACH (known, survey)
        if (same_text(known->name, name))
            return known;
    return NULL;
}

static void add_known(App *app, Survey *survey, const StoredMatch *match) {
    KnownMatch known = {.entries = match->game.taken,
                        .ply = match->game.ply,
                        .is_live = stored_is_live(match),
                        .fits = survey->filter(match)};
    COPY_TEXT(known.name, match->name);
    ARRAY_APPEND(survey, known);
    fetch_add_match(app, match);
}

static bool survey_match(App *app, const StoredMatch *match, bool is_named, void *context) {
    Survey *survey = context;
    bool goes_on = stored_is_live(match) || stored_awaits_next_game(match);
    survey->has_any_source |= !match->archived && fetch_has_source(app, match);
    if (is_named && goes_on && !stored_is_others_in_event(match))
        add_known(app, survey, match);
    return true;
}

/* Where nothing is being played that the user could mean, they may mean what is yet to come. */
static bool needs_whole_store(App *app, const Survey *survey) {
    if (survey->word && store_has_match(&app->store, survey->word))
        return false;
    FOR_EACH (known, survey)
        if (known->fits || (known->is_live && survey->intent != ENTRY_ACCEPT))
            return false;
    return survey->has_any_source || fetch_may_bring_matches(app);
}

/* Notes how the matches stand that the user could mean, and fetches for them. Where there is just
 * one candidate, it is left in `match` as it was before the fetch. */
static bool survey_and_fetch(App *app, Survey *survey, StoredMatch *match) {
    const Names *names = &survey->candidates;
    if (!pick_survey(app, survey->word, survey->filter, survey_match, survey,
                     &survey->candidates) &&
        app->error.code != ERR_NO_MATCH)
        return false;
    if (names->count == 1) {
        if (!store_load_match(&app->store, names->items[0], match, &app->error))
            return false;
        if (!find_known(survey, match->name))
            add_known(app, survey, match);
    }
    survey->scope.is_whole_store = needs_whole_store(app, survey);
    return fetch_briefly(app, survey->scope);
}

static bool pick_as_before(App *app, const Survey *survey, StoredMatch *match) {
    if (survey->candidates.count == 0)
        return pick_as_stored(app, survey->word, survey->filter, match); /* which says why */
    return survey->candidates.count == 1 || pick_fail_with_many(app, &survey->candidates);
}

/* A choice that was the user's to make is not made for them by the end of one of the matches. */
static bool pick_again(App *app, const Survey *survey, StoredMatch *match) {
    const Names *names = &survey->candidates;
    const KnownMatch *first = names->count > 0 ? find_known(survey, names->items[0]) : NULL;
    EntryKind intent = survey->intent;
    bool was_live = first && first->is_live;
    if (was_live && names->count > 1 && (survey->word || first->fits))
        return pick_fail_with_many(app, names);
    if (was_live && names->count == 1 && (first->fits || intent != ENTRY_ACCEPT)) {
        if (!store_reload(&app->store, match, &app->error) ||
            !check_still_meant(app, match, first->entries, intent))
            return false;
        if (!stored_is_live(match) || (first->fits && !survey->filter(match)))
            return true; /* the rules then say why it no longer fits */
    }
    if (!pick_as_stored(app, survey->word, survey->filter, match))
        return false;
    const KnownMatch *known = find_known(survey, match->name);
    bool is_named = survey->word && same_text(survey->word, match->name);
    return (is_named || check_earlier_game_was_seen(app, match, intent)) &&
           check_still_meant(app, match, known ? known->entries : (EntryCounts){{0}}, intent);
}

/* The command's own match is about to be shown, but without the move that it answers. */
static void tell_news(App *app, const Survey *survey, const char *picked) {

    AUTO(StoredMatch) match = {0};
    size_t start = app->out.length;
    if (app->at_prompt)
        return;
    FOR_EACH_NAME (name, &app->sync->changed) {
        const KnownMatch *known = find_known(survey, name);
        bool is_picked = same_text(name, picked);
        if (!store_load_match(&app->store, name, &match, IGNORED) || !match.role)
            continue;
        bool is_known = known && (is_picked ? known->ply == match.game.ply
                                            : counts_equal(known->entries, match.game.taken));
        if (!is_known && !(is_picked && survey->scope.only_shows))
            news_add_latest(&app->out, app->style, &match, is_picked);
    }
    if (app->out.length > start)
        app_print(app, "\n");
}

static bool pick_after_fetch(App *app, const Survey *survey, StoredMatch *match) {
    if (!fetch_is_needed(app, survey->scope))
        return pick_as_before(app, survey, match);
    if (!pick_again(app, survey, match))
        return false;
    tell_news(app, survey, match->name);
    return true;
}

/* Asking the user to choose among matches that are over would only lead to another refusal. All
 * the candidates fit equally well, so the first speaks for them. */
static bool fail_if_all_over(App *app, const Survey *survey) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) first = {0};
    if (app->error.code != ERR_AMBIGUOUS_MATCH || survey->intent == NO_INTENT ||
        survey->intent == ENTRY_REMARK)
        return false;
    if (!pick_survey(app, survey->word, survey->filter, NULL, NULL, &names) ||
        !store_load_match(&app->store, names.items[0], &first, IGNORED) || stored_is_live(&first) ||
        survey->filter(&first))
        return false;
    return app_refuse(app, ERR_AMBIGUOUS_MATCH,
                      formatted("%zu matches fit, but all of them are over", names.count),
                      "'grasshopper rematch' or 'grasshopper invite' starts another");
}

bool intent_fetch(App *app, const char *word) {
    AUTO(Survey) survey = {word, stored_is_live, NO_INTENT};
    AUTO(StoredMatch) match = {0};
    return survey_and_fetch(app, &survey, &match);
}

bool intent_pick(App *app, const char *word, MatchFilter filter, EntryKind intent,
                 StoredMatch *match) {
    AUTO(Survey) survey = {word, filter, intent};
    if (!survey_and_fetch(app, &survey, match))
        return false;
    return pick_after_fetch(app, &survey, match) || fail_if_all_over(app, &survey);
}

bool intent_pick_to_show(App *app, const char *word, void (*after_fetch)(App *app),
                         StoredMatch *match) {
    AUTO(Survey) survey = {word, stored_is_live, NO_INTENT, .scope.only_shows = true};
    if (!survey_and_fetch(app, &survey, match))
        return false;
    after_fetch(app);
    return pick_after_fetch(app, &survey, match);
}
