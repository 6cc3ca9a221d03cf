#include "cmd/cli/respond.h"

#include "cmd/cli/think.h"
#include "store/match/match_store.h"

enum { JUDGING_LEVEL = MAX_LEVEL - 1 }; /* whatever its level, the computer judges a draw soberly */

static bool has_planned_move(const StoredMatch *file, Move *move) {
    return stored_is_live(file) && !file->ledger.warning[0] && stored_awaits_move(file) &&
           plans_choose(&file->ledger.plans, &file->copy.game, move);
}

static Side awaited_computer(const StoredMatch *file) {
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (header_level(&file->copy.log.header, seat) && stored_is_live(file) &&
            game_awaits(&file->copy.game, seat))
            return seat;
    return NOBODY;
}

bool respond_is_due(const StoredMatch *file) {
    Move move;
    return has_planned_move(file, &move) || awaited_computer(file) != NOBODY;
}

/* It grants every takeback, and takes a draw unless it stands better. */
static bool choose_for_computer(App *app, Entry *entry) {
    const Game *game = &app->file.copy.game;
    Side seat = entry->seat, other = opponent(seat);
    bool offered_draw = game->open[OFFER_DRAW][other];
    Choice choice;
    if (game->open[OFFER_TAKEBACK][other]) {
        entry->kind = ENTRY_TAKEBACK_ACCEPT;
        return true;
    }
    if (!think_as_level(app, &(Args){0},
                        offered_draw ? JUDGING_LEVEL
                                     : header_level(&app->file.copy.log.header, seat),
                        game_position(game), &choice))
        return false;
    if (!offered_draw)
        entry->move = choice.move;
    else if ((game_turn(game) == seat ? choice.score : -choice.score) <= 0)
        entry->kind = ENTRY_DRAW_ACCEPT;
    else
        entry->kind = ENTRY_DRAW_DECLINE;
    return true;
}

bool respond_and_save(App *app) {
    StoredMatch *file = &app->file;
    Buffer told = {0};
    bool ok = true;
    for (Entry entry = {.kind = ENTRY_MOVE}; ok && has_planned_move(file, &entry.move);) {
        entry.seat = game_turn(&file->copy.game);
        entry.time = time_now();
        buffer_printf(&told, "%s: after %s, %s follows by plan.\n", file->name,
                      move_text(file->copy.game.plies[file->copy.game.ply - 1].move).text,
                      move_text(entry.move).text);
        ok = stored_act(file, &app->store, entry, &app->error);
    }
    ok = ok && shelf_save(&app->store, file, time_now(), &app->error);
    if (ok)
        buffer_add(&app->out, buffer_borrow(&app->out, &told));
    buffer_release(&told);
    return ok;
}

/* The answer is dropped if the match has changed while the computer thought. */
static bool answer_once(App *app) {
    StoredMatch *file = &app->file;
    Entry entry = {.seat = awaited_computer(file), .kind = ENTRY_MOVE};
    EntryCounts seen = match_counts(&file->copy.log);
    Id id = file->copy.id;
    if (!choose_for_computer(app, &entry) || !store_lock(&app->store, &app->error))
        return false;
    entry.time = time_now();
    bool ok = store_load_by_id(&app->store, id.text, file, &app->error);
    if (ok && counts_equal(seen, match_counts(&file->copy.log)))
        ok = stored_act(file, &app->store, entry, &app->error) && respond_and_save(app);
    store_unlock(&app->store);
    return ok;
}

/* Only one command at a time thinks for a match; another waits for it at most `seconds`. */
static bool answer_all(App *app, int seconds) {
    StoredMatch *file = &app->file;
    Formatted job = formatted("computer %s", file->copy.id.text);
    if (!respond_awaits_computer(file))
        return true;
    if (!store_lock_job(&app->store, job.text, seconds, &app->error))
        return !error_is_fault(&app->error);
    bool ok = store_load_match(&app->store, file->name, file, &app->error);
    while (ok && respond_awaits_computer(file))
        ok = answer_once(app);
    store_unlock_job(&app->store, job.text);
    return ok;
}

bool respond_as_computer(App *app) {
    return answer_all(app, 30);
}

bool respond_if_due(App *app) {
    StoredMatch *file = &app->file;
    Move move;
    bool ok =
        !has_planned_move(file, &move) ||
        (store_lock(&app->store, &app->error) &&
         store_load_match(&app->store, file->name, file, &app->error) && respond_and_save(app));
    store_unlock(&app->store);
    return ok && answer_all(app, 0);
}

bool respond_awaits_computer(const StoredMatch *file) {
    return awaited_computer(file) != NOBODY;
}

bool respond_catch_up(App *app) {
    if (answer_all(app, 0))
        return true;
    app_warn(app, "the computer has not moved in %s: %s", app->file.name, app->error.message);
    return store_load_match(&app->store, app->file.name, &app->file, &app->error);
}
