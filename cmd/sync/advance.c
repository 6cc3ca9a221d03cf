#include "cmd/sync/advance.h"

#include "cmd/cli/act.h"
#include "cmd/cli/think.h"
#include "store/match/next_game.h"

enum {
    COMPUTER_PATIENCE = 5
}; /* seconds; it thinks for two, unless its command has been stopped */

/* The computer */

/* It thinks with the store unlocked, so its answer is dropped if the match has changed meanwhile.
 */
static bool answer_once(App *app, StoredMatch *match, Due *done) {
    EntryCounts seen = stored_counts(match);
    int level = computer_thinking_level(match);
    Choice choice = {0};
    Txn txn;
    if (level && !think_as_level(app, &(Args){0}, level, game_position(&match->game), &choice))
        return false;
    Entry entry = computer_entry(match, choice.move, choice.score);
    bool ok = app_open(app, &txn, match);
    entry.time = txn.now;
    if (ok && stored_is_live(match) && counts_equal(seen, stored_counts(match))) {
        ok = txn_add(&txn, match, entry, &app->error);
        *done |= DUE_COMPUTER;
    }
    return act_close(app, &txn, match, ok, DUE_ENTRIES, done);
}

/* One command at a time thinks for a match. Another waits for it at most `seconds`. */
static bool answer_all(App *app, StoredMatch *match, int seconds, Due *done) {
    if (match_awaited_computer(match) == NOBODY)
        return true;
    const char *job = formatted("computer %s", stored_id(match));
    if (!store_lock_job(&app->store, job, seconds, &app->error))
        return !error_is_fault(&app->error);
    bool ok = store_reload(&app->store, match, &app->error);
    while (ok && match_awaited_computer(match) != NOBODY) {
        STRING_SCOPE;
        ok = answer_once(app, match, done);
    }
    store_unlock_job(&app->store, job);
    return ok || app->error.code == ERR_NO_MATCH; /* removed meanwhile */
}

bool advance_computer(App *app, StoredMatch *match) {
    return answer_all(app, match, COMPUTER_PATIENCE, &(Due){0});
}

/* One game */

static bool save_if_due(App *app, StoredMatch *match, Due allowed, Due *done) {
    Txn txn;
    if (!match_due(match, &app->settings, allowed))
        return true;
    bool opened = app_open(app, &txn, match);
    return act_close(app, &txn, match, opened, allowed, done);
}

static bool fail_in(App *app, Advance how, const char *step) {
    return FAIL_WRAP(&app->error, app->error.code, "%s%s", how.follows_change ? "saved, but " : "",
                     step);
}

static bool advance_game(App *app, StoredMatch *match, Advance how, Due *done) {
    if (!save_if_due(app, match, how.allowed & (DUE_ENTRIES | DUE_CLAIM), done))
        return false;
    if ((how.allowed & DUE_COMPUTER) &&
        !answer_all(app, match, how.follows_change ? COMPUTER_PATIENCE : 0, done))
        return fail_in(app, how, "the computer cannot answer");
    return save_if_due(app, match, how.allowed & DUE_UPKEEP, done);
}

/* The series */

/* Leaves `next` as {0} where another command has been quicker. */
static bool start_next_game(App *app, StoredMatch *match, StoredMatch *next) {
    AUTO(Txn) txn = {0};
    if (!app_open(app, &txn, match))
        return false;
    if (stored_owes_next_game(match) && !next_game_start(&txn, match, next, &app->error))
        return false;
    return txn_save(&txn, match, &app->error);
}

bool advance_match(App *app, StoredMatch *match, Advance how) {
    AUTO(StoredMatch) latest = {0};
    Advanced advanced = {0};
    Due due = how.sync ? match_due(match, &app->settings, how.allowed & (DUE_PLAY | DUE_CLAIM)) : 0;
    if (due)
        how.allowed = sync_limit_to_safe(how.sync, match, how.allowed);
    if ((due & ~how.allowed & DUE_PLANNED_MOVE) && names_contain(&how.sync->changed, match->name))
        app_warn(app, "%s: your plan is not played, since another device may have played on",
                 match->name);
    while (match->name[0]) {
        bool ok = advance_game(app, match, how, &advanced.done);
        if (how.sync) /* now, so that a result is sent before the next game */
            sync_add_sending(how.sync, match);
        if (!ok)
            return false;
        if (how.tell)
            how.tell(app, match, advanced, how.sync);
        if (!match_due(match, &app->settings, how.allowed & DUE_NEXT_GAME))
            break;
        AUTO(StoredMatch) next = {0};
        if (!start_next_game(app, match, &next))
            return fail_in(app, how, "the series cannot go on");
        stored_move(&latest, &next);
        match = &latest;
        advanced = (Advanced){.is_new = true};
    }
    return true;
}

/* Catching up */

static void tell_of_interruption(App *app, StoredMatch *match, Advanced advanced, Sync *sync) {
    (void)sync;
    if (advanced.is_new)
        app_warn(app, "the series was interrupted, and goes on now in %s", match->name);
    else if (advanced.done & DUE_COMPUTER)
        app_warn(app, "%s: the computer was interrupted, and has answered now", match->name);
}

bool advance_if_interrupted(App *app, StoredMatch *match) {
    Advance how = {DUE_COMPUTER | DUE_NEXT_GAME, .tell = tell_of_interruption};
    if (stored_is_remote(match) || !match_due(match, &app->settings, how.allowed))
        return true;
    if (advance_match(app, match, how))
        return true;
    app_warn(app, "%s: %s", match->name, app->error.message);
    return store_reload(&app->store, match, &app->error);
}
