#include "cmd/post/chores.h"

#include "cmd/cli/act.h"
#include "cmd/cli/respond.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "store/match/delivery.h"
#include "store/match/reminder.h"

static bool is_to_claim(const App *app, bool fetched) {
    return fetched && settings_is_on(&app->settings, SETTING_AUTO_CLAIM) &&
           stored_may_claim(&app->file, app->now) && !delivery_leaves_opponent_untold(&app->file);
}

static void tell_standing(App *app, bool reminding) {
    const StoredMatch *file = &app->file;
    Buffer line = {0};
    buffer_printf(&line, "%s: ", file->name);
    words_add_standing(&line, &file->copy.log.header, &file->copy.game);
    words_add_clock(&line, " ", &file->copy.game, app->now);
    if (reminding && !game_deadline(&file->copy.game))
        buffer_printf(&line, " Nothing has happened for %s.",
                      words_span(app->now - match_last_change(&file->copy.log)).text);
    screen_add_sentence(&app->out, app->style, "", &line);
    screen_add_advice(&app->out, app->style, file);
}

static bool play(App *app, bool claiming) {
    Entry claim = {.kind = ENTRY_CLAIM, .seat = opponent(game_turn(&app->file.copy.game))};
    if ((claiming && !act_add(app, claim)) || !respond_and_save(app))
        return false;
    tell_standing(app, false);
    if (app->file.ledger.route_count == 0 && stored_is_remote(&app->file))
        buffer_printf(&app->out, "Pass on its code: grasshopper code %s\n", app->file.name);
    return true;
}

static bool do_locked(App *app, bool fetched, bool *changed) {
    StoredMatch *file = &app->file;
    bool planned = respond_is_due(file) && !respond_awaits_computer(file);
    bool playing = planned || is_to_claim(app, fetched);
    if (playing && !play(app, !planned))
        return false;
    *changed |= playing;
    bool reminding = reminder_raise(file, &app->settings, app->now);
    if (!delivery_renew(file, app->now) && !reminding)
        return shelf_tidy(&app->store, file, app->now, &app->error);
    if (!shelf_save_ledger(&app->store, file, app->now, &app->error))
        return false;
    if (reminding)
        tell_standing(app, true);
    return true;
}

bool chores_do(App *app, bool fetched, bool *changed) {
    StoredMatch *file = &app->file;
    *changed = respond_awaits_computer(file);
    if (*changed && !respond_as_computer(app))
        return false;
    if (*changed)
        tell_standing(app, false);
    app->now = time_now();
    /* A trial on this copy spares most matches the lock. */
    if (!respond_is_due(file) && !is_to_claim(app, fetched) &&
        !reminder_raise(file, &app->settings, app->now) && !delivery_renew(file, app->now) &&
        !delivery_is_settled(file, app->now))
        return true;
    bool ok = store_lock(&app->store, &app->error) &&
              store_load_match(&app->store, file->name, file, &app->error) &&
              do_locked(app, fetched, changed);
    store_unlock(&app->store);
    return ok;
}
