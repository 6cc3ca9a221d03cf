#include "cmd/respond.h"

#include "store/shelf.h"

static bool has_planned_move(const MatchFile *file, Move *move) {
    return matchfile_is_live(file) && !file->ledger.trouble[0] && matchfile_awaits_move(file) &&
           plans_choose(&file->ledger.plans, &file->game, move);
}

bool respond_is_due(const MatchFile *file) {
    Move move;
    return has_planned_move(file, &move);
}

bool respond_and_save(App *app) {
    MatchFile *file = &app->file;
    Buffer told = {0};
    bool ok = true;
    for (Entry entry = {.kind = ENTRY_MOVE}; ok && has_planned_move(file, &entry.move);) {
        entry.seat = game_turn(&file->game);
        entry.time = time_now();
        buffer_printf(&told, "%s: %s follows by plan.\n", file->name, move_text(entry.move).text);
        ok = matchfile_act(file, &app->store, entry, &app->error);
    }
    ok = ok && shelf_save(&app->store, file, time_now(), &app->error);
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
