#include "cmd/cli/act.h"

#include <string.h>

#include "cmd/cli/helper.h"
#include "cmd/cli/respond.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "core/rules/notation.h"
#include "core/text/text.h"
#include "store/match/delivery.h"

bool act_begin(App *app, const char *word, MatchFilter filter) {
    if (!store_lock(&app->store, &app->error))
        return false;
    app->now = time_now();
    if (!pick_as_stored(app, word, filter))
        return false;
    if (!respond_awaits_computer(&app->file))
        return true;
    store_unlock(&app->store);
    if (!respond_as_computer(app) || !store_lock(&app->store, &app->error))
        return false;
    app->now = time_now();
    return store_load_match(&app->store, app->file.name, &app->file, &app->error);
}

static bool choose_seat(App *app, Side usual, Side *seat) {
    const StoredMatch *file = &app->file;
    const char *named = args_value(&app->args, OPT_AS);
    *seat = role_seat(file->role);
    if (*seat == NOBODY)
        *seat = usual;
    if (named && !side_parse(named, seat))
        return FAIL(&app->error, ERR_USAGE, "--as takes white or black, not '%.40s'", named);
    if (role_plays(file->role, *seat))
        return true;
    error_set(&app->error, ERR_NOT_YOUR_SEAT, "%s is %s's seat, and is not played from this store",
              side_title(*seat), file->copy.log.header.players[*seat]);
    if (stored_is_remote(file) && !role_plays(file->role, opponent(*seat)))
        error_hint(&app->error, "if one of the seats is yours, restore the file '%s/key'",
                   app->store.data.text);
    return false;
}

bool act_seat(App *app, Side *seat) {
    return choose_seat(app, game_position(&app->file.copy.game)->turn, seat);
}

bool act_waiting_seat(App *app, Side *seat) {
    return choose_seat(app, opponent(game_position(&app->file.copy.game)->turn), seat);
}

static bool check_unchanged(App *app) {
    StoredMatch *file = &app->file, saved = {0};
    bool ok = store_lock(&app->store, &app->error) &&
              store_load_match(&app->store, file->name, &saved, &app->error);
    if (ok && (strcmp(saved.copy.id.text, file->copy.id.text) != 0 ||
               game_entries(&saved.copy.game) + 1 != game_entries(&file->copy.game)))
        ok = FAIL(&app->error, ERR_WRONG_PLY, "%s changed while you were asked; look again",
                  file->name);
    file->ledger = saved.ledger;
    file->archived = saved.archived;
    stored_release(&saved);
    return ok;
}

bool act_confirm(App *app, Buffer *question) {
    bool ok = true;
    if (app_is_interactive(app)) {
        store_unlock(&app->store);
        ok = app_ask(app, question) && check_unchanged(app);
    }
    buffer_release(question);
    return ok;
}

bool act_add(App *app, Entry entry) {
    Buffer remark = {0};
    const char *text = entry.text ? entry.text : args_value(&app->args, OPT_SAY);
    text_add_tidy(&remark, text ? text : "");
    entry.text = remark.data;
    entry.time = app->now;
    bool ok = buffer_check(&remark, &app->error) &&
              stored_act(&app->file, &app->store, entry, &app->error);
    buffer_release(&remark);
    return ok;
}

static void add_deliveries(App *app, bool owed_too) {
    const StoredMatch *file = &app->file;
    for (size_t i = 0; i < file->ledger.route_count; i++) {
        Buffer line = {0};
        if (!owed_too && delivery_owed(file, &file->ledger.routes[i]))
            continue;
        screen_add_route(&line, file, &file->ledger.routes[i]);
        screen_add_sentence(&app->out, app->style, "", &line);
    }
}

static void add_standing_of_post(App *app) {
    const StoredMatch *file = &app->file;
    const char *delivery = screen_delivery(file);
    if (delivery)
        buffer_add_char(&app->out, '\n');
    add_deliveries(app, true);
    if (delivery_is_pending(file))
        buffer_printf(&app->out, "Try again with: grasshopper send %s\n", file->name);
    if (!delivery || !stored_is_remote(file))
        return;
    if (delivery_is_confirmed(file))
        buffer_add(&app->out, "Your last turn: the opponent has it.\n");
    else if (file->ledger.route_count == 0)
        buffer_printf(&app->out,
                      "Your last turn: not delivered, unless you have passed on its code.\n"
                      "  grasshopper code %s\n",
                      file->name);
}

void act_show(App *app) {
    app_clear_screen(app);
    screen_add_match(&app->out, app->style, &app->file);
    add_standing_of_post(app);
    if (app->json)
        app_reply(app, state_full(&app->file));
}

void act_report_owed(App *app) {
    const StoredMatch *file = &app->file;
    if (!delivery_is_pending(file))
        return;
    app_raise(app, STATUS_UNDELIVERED);
    for (size_t i = 0; !args_has(&app->args, OPT_QUIET) && i < file->ledger.route_count; i++) {
        Buffer line = {0};
        screen_add_route(&line, file, &file->ledger.routes[i]);
        if (delivery_owed(file, &file->ledger.routes[i]))
            app_warn(app, "%s: %s", file->name, buffer_text(&line));
        buffer_release(&line);
    }
}

/* The change is saved, so nothing that goes wrong here may look like a refusal. */
static void deliver(App *app) {
    StoredMatch *file = &app->file;
    Ledger after;
    buffer_add_char(&app->out, '\n');
    app_flush(app);
    if (!helper_send(app, file->name, &app->error))
        app_warn(app, "%s", app->error.message);
    if (ledger_load(&app->store, &file->copy.id, &after, &app->error))
        file->ledger = after;
    add_deliveries(app, false);
    act_report_owed(app);
    if (delivery_is_pending(file))
        app_warn(app, "saved all the same; 'grasshopper send %s' tries again", file->name);
}

/* Tells an inviter how the invitation can get to the other player, and back. */
static void explain_invitation(App *app) {
    const StoredMatch *file = &app->file;
    bool polled = settings_text(&app->settings, SETTING_MAIL_IMAP) ||
                  settings_text(&app->settings, SETTING_MAIL_MAILDIR);
    for (size_t i = 0; i < file->ledger.route_count; i++) {
        const Route *route = &file->ledger.routes[i].route;
        polled |= route_is_two_way(route);
        if (route->kind == ROUTE_FOLDER)
            buffer_printf(&app->out, "The code is also in the shared folder, as\n  %s\n",
                          strrchr(delivery_folder_file(file, route).text, '/') + 1);
    }
    buffer_printf(&app->out,
                  "They run 'grasshopper receive' with it, then 'grasshopper accept'.\n"
                  "You take in their answer with 'grasshopper %s'.\n",
                  polled ? "sync" : "receive");
}

static bool is_mailed(const StoredMatch *file) {
    for (size_t i = 0; i < file->ledger.route_count; i++)
        if (file->ledger.routes[i].route.kind == ROUTE_MAIL && file->ledger.routes[i].opened)
            return true;
    return false;
}

static bool has_no_working_route(const StoredMatch *file) {
    for (size_t i = 0; i < file->ledger.route_count; i++)
        if (!delivery_owed(file, &file->ledger.routes[i]))
            return false;
    return true;
}

/* An invitation is carried by hand too, unless it went by mail. */
void act_hand_over_code(App *app) {
    const StoredMatch *file = &app->file;
    if (!stored_is_remote(file))
        return;
    Buffer code = {0}, line = {0};
    bool inviting = file->copy.game.phase == PHASE_INVITED;
    bool by_hand = inviting ? !is_mailed(file) : has_no_working_route(file);
    if (!stored_write_turn(file, &app->store, TURN_LATEST, &code, &app->error)) {
        app_warn(app, "saved, but there is no turn code: %s", app->error.message);
    } else if (by_hand) {
        buffer_printf(&line, "Send this to %s, by any messenger:",
                      file->copy.log.header.players[opponent(role_seat(file->role))]);
        buffer_add_char(&app->out, '\n');
        screen_add_sentence(&app->out, app->style, "", &line);
        buffer_printf(&app->out, "\n%s%s", code.data, inviting ? "\n" : "");
    }
    if (inviting)
        explain_invitation(app);
    if (app->json)
        json_set_buffer(app->reply, "code", &code);
    buffer_release(&code);
}

void act_deliver(App *app) {
    store_unlock(&app->store);
    if (delivery_is_pending(&app->file))
        deliver(app);
    if (app->file.ledger.guest.stopped)
        buffer_add(&app->out, "\nYour guest has asked for no more mail, and has not been told.\n");
    if (app->json)
        app_reply(app, state_full(&app->file));
    act_hand_over_code(app);
}

bool act_announce(App *app) {
    store_unlock(&app->store);
    if (!respond_as_computer(app))
        return false;
    app_clear_screen(app);
    screen_add_match(&app->out, app->style, &app->file);
    act_deliver(app);
    return true;
}

bool act_finish(App *app) {
    return respond_and_save(app) && act_announce(app);
}
