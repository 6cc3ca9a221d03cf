#include "cmd/cli/pick.h"

#include <string.h>

#include "cmd/cli/respond.h"
#include "cmd/cli/think.h"
#include "core/base/scan.h"
#include "core/text/suggestion.h"
#include "core/text/text.h"

enum { LISTED = 8 };

/* The best matches found so far. A higher rank pushes out all lower ones. */
typedef struct {
    int rank;
    size_t count;
    char names[LISTED][NAME_SIZE];
} Candidates;

enum { UNRELATED, OTHERS_OVER, OVER, OTHERS_LIVE, LIVE, FITS_UNTIL_REMATCH, FITS };

static void consider(Candidates *found, const char *name, int rank) {
    if (rank > found->rank)
        *found = (Candidates){.rank = rank};
    if (rank == found->rank && rank != UNRELATED && found->count++ < LISTED)
        copy_text(found->names[found->count - 1], NAME_SIZE, name);
}

static bool is_prefix(const char *word, const char *name) {
    Buffer typed = {0}, whole = {0};
    text_add_folded(&typed, word);
    text_add_folded(&whole, name);
    bool prefix = typed.length > 0 && !typed.failed &&
                  strncmp(buffer_text(&typed), buffer_text(&whole), typed.length) == 0;
    buffer_release(&typed);
    buffer_release(&whole);
    return prefix;
}

static bool is_opponent(const StoredMatch *match, const char *word) {
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (role_seat(match->role) != seat &&
            (text_equal_folded(word, match->copy.log.header.players[seat]) ||
             (header_level(&match->copy.log.header, seat) && text_equal_folded(word, "computer"))))
            return true;
    return false;
}

/* `sound` is NULL for a damaged match, which might be the one that is meant and so counts as
 * fitting. */
static int rank_of(const StoredMatch *sound, const char *name, const char *word,
                   MatchFilter filter) {
    if (word && !is_prefix(word, name) && !(sound && is_opponent(sound, word)))
        return UNRELATED;
    if (sound && (sound->ledger.is_observed || stored_is_others_in_event(sound)))
        return stored_is_live(sound) ? OTHERS_LIVE : OTHERS_OVER;
    if (sound && !word && !sound->ledger.superseded && filter(sound))
        return sound->ledger.awaits_rematch ? FITS_UNTIL_REMATCH : FITS;
    if (sound && !stored_is_live(sound))
        return OVER;
    return sound || word ? LIVE : FITS;
}

static bool search(App *app, MatchFolders folders, const char *word, MatchFilter filter,
                   Candidates *found, Suggestion *suggestion) {
    Names names = {0};
    StoredMatch match = {0};
    bool ok = store_list_matches(&app->store, folders, &names, &app->error);
    bool reads = word || folders == LIVE_MATCHES; /* else all that matters is that they are over */
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        bool sound = reads && store_load_match(&app->store, name, &match, &app->error);
        ok = !reads || sound || app->error.code != ERR_NO_MEMORY;
        consider(found, name, reads ? rank_of(sound ? &match : NULL, name, word, filter) : OVER);
        suggestion_consider(suggestion, name);
    }
    stored_release(&match);
    names_release(&names);
    return ok;
}

static bool fail_with_none(App *app, const char *word, const Suggestion *suggestion) {
    Error *error = &app->error;
    if (!word) {
        error_set(error, ERR_NO_MATCH, "there are no matches yet");
        return FAIL_HINT(error, "start one: grasshopper new alice bob");
    }
    error_set(error, ERR_NO_MATCH, "there is no match '%.80s'", word);
    if (suggestion->best[0])
        return FAIL_HINT(error, "did you mean '%s'?", suggestion->best);
    return FAIL_HINT(error, "'grasshopper status --all' lists the matches");
}

static bool fail_with_many(App *app, const Candidates *found) {
    Formatted list = {""};
    for (size_t i = 0; i < found->count && i < LISTED; i++)
        list = formatted("%s%s%s", list.text, i ? ", " : "", found->names[i]);
    if (found->count > LISTED)
        list = formatted("%s and %zu more", list.text, found->count - LISTED);
    error_set(&app->error, ERR_AMBIGUOUS_MATCH, "%zu matches fit: %s", found->count, list.text);
    return FAIL_HINT(&app->error, "name one of them, straight after the command");
}

bool pick_name(App *app, const char *word, MatchFilter filter, char name[static NAME_SIZE]) {
    Candidates found = {0};
    Suggestion suggestion = {.typed = word ? word : ""};
    if (word && store_has_match(&app->store, word))
        consider(&found, word, FITS);
    else if (!search(app, LIVE_MATCHES, word, filter, &found, &suggestion))
        return false;
    if (found.rank <= OVER && !search(app, ARCHIVED_MATCHES, word, filter, &found, &suggestion))
        return false;
    if (found.count == 0)
        return fail_with_none(app, word, &suggestion);
    memcpy(name, found.names[0], NAME_SIZE);
    return found.count == 1 || fail_with_many(app, &found);
}

bool pick_as_stored(App *app, const char *word, MatchFilter filter, StoredMatch *match) {
    char name[NAME_SIZE];
    return pick_name(app, word, filter, name) &&
           store_load_match(&app->store, name, match, &app->error);
}

bool pick_match(App *app, const char *word, MatchFilter filter, StoredMatch *match) {
    return pick_as_stored(app, word, filter, match) && respond_catch_up(app, match);
}

bool pick_and_run(App *app, MatchFilter filter, bool (*run)(App *app, StoredMatch *match)) {
    const char *word = args_shift(&app->args);
    StoredMatch match = {0};
    bool ok = pick_match(app, word, filter, &match) && run(app, &match);
    stored_release(&match);
    return ok;
}

bool pick_position(App *app, StoredMatch *match, Position *position) {
    const char *word = args_shift(&app->args), *text = args_value(&app->args, OPT_POSITION);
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
    StoredMatch match = {0};
    bool ok = pick_position(app, &match, position) &&
              (args_has(&app->args, OPT_POSITION) || think_check_allowed(app, &match));
    stored_release(&match);
    return ok;
}

bool pick_ply(App *app, StoredMatch *match) {
    Game *game = &match->game;
    int64_t ply = game->ply;
    if (!args_number(&app->args, OPT_AT, 0, INT32_MAX, &ply, &app->error))
        return false;
    if (ply > game->ply)
        return FAIL(&app->error, ERR_WRONG_PLY, "%s has only reached ply %u", match->name,
                    game->ply);
    if (ply < game->ply) {
        game_rewind(game, (unsigned)ply);
        game->clock = (Clock){0}; /* no deadline belongs to an earlier board */
    }
    return true;
}
