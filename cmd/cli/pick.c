#include "cmd/cli/pick.h"

#include <string.h>

#include "cmd/cli/respond.h"
#include "core/base/scan.h"
#include "core/text/text.h"

enum { LISTED = 8 };

/* The best matches found so far. A higher rank pushes out all lower ones. */
typedef struct {
    int rank;
    size_t count;
    char names[LISTED][NAME_SIZE];
} Candidates;

enum { NO_FIT, OVER, LIVE, FITS };

static void consider(Candidates *found, const char *name, int rank) {
    if (rank > found->rank)
        *found = (Candidates){.rank = rank};
    if (rank == found->rank && rank != NO_FIT && found->count++ < LISTED)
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

static bool is_opponent(const StoredMatch *file, const char *word) {
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (role_seat(file->role) != seat &&
            (text_equal_folded(word, file->copy.log.header.players[seat]) ||
             (header_level(&file->copy.log.header, seat) && text_equal_folded(word, "computer"))))
            return true;
    return false;
}

/* A damaged match might be the one that is meant, so it counts as fitting. */
static int rank_of(App *app, const char *name, const char *word, MatchFilter filter) {
    bool sound = store_load_match(&app->store, name, &app->file, &app->error);
    if (word && !is_prefix(word, name) && !(sound && is_opponent(&app->file, word)))
        return NO_FIT;
    if (sound && !word && !app->file.ledger.superseded && filter(&app->file))
        return FITS;
    if (sound && !stored_is_live(&app->file))
        return OVER;
    return sound || word ? LIVE : FITS;
}

static bool search(App *app, MatchFolders folders, const char *word, MatchFilter filter,
                   Candidates *found, Suggestion *suggestion) {
    Names names = {0};
    bool ok = store_list_matches(&app->store, folders, &names, &app->error);
    for (size_t i = 0; ok && i < names.count; i++) {
        app->error.code = ERR_NO_MATCH;
        int rank = !word && folders == ARCHIVED_MATCHES
                       ? OVER
                       : rank_of(app, names.items[i], word, filter);
        ok = app->error.code != ERR_NO_MEMORY;
        consider(found, names.items[i], rank);
        suggestion_consider(suggestion, names.items[i]);
    }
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
    Buffer list = {0};
    for (size_t i = 0; i < found->count && i < LISTED; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", found->names[i]);
    if (found->count > LISTED)
        buffer_printf(&list, " and %zu more", found->count - LISTED);
    error_set(&app->error, ERR_AMBIGUOUS_MATCH, "%zu matches fit: %s", found->count,
              buffer_text(&list));
    buffer_release(&list);
    return FAIL_HINT(&app->error, "name one of them, straight after the command");
}

static bool find_name(App *app, const char *word, MatchFilter filter, char name[static NAME_SIZE]) {
    Candidates found = {0};
    Suggestion suggestion = {.typed = word ? word : ""};
    if (word && store_has_match(&app->store, word))
        consider(&found, word, FITS);
    else if (!search(app, LIVE_MATCHES, word, filter, &found, &suggestion) ||
             (found.rank <= OVER &&
              !search(app, ARCHIVED_MATCHES, word, filter, &found, &suggestion)))
        return false;
    if (found.count == 0)
        return fail_with_none(app, word, &suggestion);
    memcpy(name, found.names[0], NAME_SIZE);
    return found.count == 1 || fail_with_many(app, &found);
}

bool pick_name(App *app, const char *word, char name[static NAME_SIZE]) {
    return find_name(app, word, stored_is_live, name);
}

bool pick_match(App *app, const char *word, MatchFilter filter) {
    return pick_as_stored(app, word, filter) && respond_catch_up(app);
}

bool pick_as_stored(App *app, const char *word, MatchFilter filter) {
    char name[NAME_SIZE];
    return find_name(app, word, filter, name) &&
           store_load_match(&app->store, name, &app->file, &app->error);
}

bool pick_ply(App *app) {
    Game *game = &app->file.copy.game;
    int64_t ply = game->ply;
    if (!args_number(&app->args, OPT_AT, 0, INT32_MAX, &ply, &app->error))
        return false;
    if (ply > game->ply)
        return FAIL(&app->error, ERR_WRONG_PLY, "%s has only reached ply %u", app->file.name,
                    game->ply);
    if (ply < game->ply) {
        game_rewind(game, (unsigned)ply);
        game->clock = (Clock){0}; /* no deadline belongs to an earlier board */
    }
    return true;
}

bool pick_each(App *app, MatchFolders folders, Visit visit, void *context) {
    Names names = {0};
    bool ok = store_list_matches(&app->store, folders, &names, &app->error);
    for (size_t i = 0; ok && i < names.count; i++)
        if (store_load_match(&app->store, names.items[i], &app->file, &app->error))
            ok = (app->responds_itself || respond_catch_up(app)) && visit(app, context);
        else if (app->hush_damaged)
            app_raise(app, app->error.code == ERR_NO_MATCH ? STATUS_DONE : STATUS_STORE);
        else if (app->error.code != ERR_NO_MATCH) /* removed since it was listed */
            app_complain(app);
    names_release(&names);
    return ok;
}
