#include "cmd/respond.h"

#include "cmd/think.h"
#include "store/shelf.h"

enum { JUDGING_LEVEL = MAX_LEVEL - 1 }; /* whatever its level, the computer judges a draw soberly */

static bool has_planned_move(const MatchFile *file, Move *move) {
    return matchfile_is_live(file) && !file->ledger.trouble[0] && matchfile_awaits_move(file) &&
           plans_choose(&file->ledger.plans, &file->game, move);
}

static Side awaited_computer(const MatchFile *file) {
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (header_level(&file->match.header, seat) && matchfile_is_live(file) &&
            game_awaits(&file->game, seat))
            return seat;
    return NOBODY;
}

bool respond_is_due(const MatchFile *file) {
    Move move;
    return has_planned_move(file, &move) || awaited_computer(file) != NOBODY;
}

/* It grants every takeback, and takes a draw unless it stands better. */
static bool choose_for_computer(App *app, Entry *entry) {
    const Game *game = &app->file.game;
    Side seat = entry->seat, other = opponent(seat);
    bool offered_draw = game->open[OFFER_DRAW][other];
    Choice choice;
    if (game->open[OFFER_TAKEBACK][other]) {
        entry->kind = ENTRY_TAKEBACK_ACCEPT;
        return true;
    }
    if (!think_as_level(app, &(Args){0},
                        offered_draw ? JUDGING_LEVEL : header_level(&app->file.match.header, seat),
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

static bool respond(App *app, Buffer *told) {
    MatchFile *file = &app->file;
    Entry entry = {.seat = awaited_computer(file), .kind = ENTRY_MOVE};
    if (entry.seat == NOBODY && has_planned_move(file, &entry.move)) {
        entry.seat = game_turn(&file->game);
        buffer_printf(told, "%s: after %s, %s follows by plan.\n", file->name,
                      move_text(file->game.plies[file->game.ply - 1].move).text,
                      move_text(entry.move).text);
    } else if (!choose_for_computer(app, &entry)) {
        return false;
    }
    entry.time = time_now();
    return matchfile_act(file, &app->store, entry, &app->error);
}

bool respond_and_save(App *app) {
    Buffer told = {0};
    bool ok = true;
    while (ok && respond_is_due(&app->file))
        ok = respond(app, &told);
    ok = ok && shelf_save(&app->store, &app->file, time_now(), &app->error);
    if (ok)
        buffer_add(&app->out, buffer_borrow(&app->out, &told));
    buffer_release(&told);
    return ok;
}

bool respond_if_due(App *app) {
    MatchFile *file = &app->file;
    bool ok = !respond_is_due(file) ||
              (store_lock(&app->store, &app->error) &&
               shelf_load(&app->store, file->name, file, &app->error) && respond_and_save(app));
    store_unlock(&app->store);
    return ok;
}

bool respond_awaits_computer(const MatchFile *file) {
    return awaited_computer(file) != NOBODY;
}

bool respond_catch_up(App *app) {
    if (!respond_awaits_computer(&app->file) || respond_if_due(app))
        return true;
    app_warn(app, "the computer has not moved in %s: %s", app->file.name, app->error.message);
    return shelf_load(&app->store, app->file.name, &app->file, &app->error);
}
