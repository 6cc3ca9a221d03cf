/* Telling others of an event: announcing a change, and the verbs code, export and link. */
#include "cmd/event/event.h"

#include "cmd/sync/link_sender.h"
#include "cmd/view/page.h"

bool event_announce(App *app, StoredEvent *stored) {
    AUTO(Sync) sync = {app};
    if (!event_advance(&sync, stored))
        return FAIL_WRAP(&app->error, app->error.code,
                         "saved, but 'grasshopper sync' must do the rest");
    return event_show(app, stored);
}

bool event_commit(App *app, StoredEvent *stored, Txn *txn) {
    if (!stored_event_save(txn, stored, &app->error))
        return false;
    txn_end(txn);
    return event_announce(app, stored);
}

bool event_give_code(App *app, const StoredEvent *stored, const char *reader) {
    Progress progress;
    AUTO(Buffer) code = {0};
    if (!event_survey(app, stored, &progress) ||
        !event_codes_write(&app->store, stored, &progress, &code, &app->error))
        return false;
    if (reader[0]) {
        app_print(app, "\n");
        app_say(app, "Send this to %s, by any messenger, for 'grasshopper receive':", reader);
        app_print(app, "\n%s", code.data);
    }
    json_set_buffer(app->reply, "code", &code);
    return true;
}

bool event_code(App *app, StoredEvent *stored) {
    Progress progress;
    if (!event_survey(app, stored, &progress) ||
        !event_codes_write(&app->store, stored, &progress, &app->out, &app->error))
        return false;
    app_reply(app, event_state(stored, &progress));
    json_set_buffer(app->reply, "code", &app->out);
    return true;
}

/* export */

static bool add_replay(App *app, const char *name, cJSON *game) {
    AUTO(StoredMatch) match = {0};
    if (!store_load_match(&app->store, name, &match, &app->error))
        return false;
    if (game_entries(&match.game) > 0)
        json_set(game, "replay",
                 page_data_game(&match, NULL, page_whole_game(&match, app_has(app, OPT_REMARKS))));
    return true;
}

static bool write_page(App *app, const Event *event, const Progress *progress, Buffer *out) {
    cJSON *table = event_page_table(event, progress, TABLE_WITH_DELAYS), *game;
    unsigned number = 0;
    cJSON_ArrayForEach (game, json_get(table, "games")) {
        while (progress->table.games[number].is_annulled)
            number++;
        const GameNote *note = &progress->notes[number++];
        if (note->entries > 0 && !add_replay(app, note->name, game)) {
            cJSON_Delete(table);
            return false;
        }
    }
    page_write_event(out, event->roster.name, table);
    return true;
}

bool event_export(App *app, StoredEvent *stored) {
    const char *path = app_value(app, OPT_OUTPUT), *format = app_value(app, OPT_FORMAT);
    AUTO(Buffer) file = {0};
    if (path && same_text(path, "-"))
        path = NULL;
    if (!format)
        format = path && strrchr(path, '.') ? strrchr(path, '.') + 1 : "";
    if (!is_among(format, "html htm csv"))
        return app_refuse(app, ERR_USAGE, "an event is written as a page or as a spreadsheet",
                          "give -o FILE.html or -o FILE.csv; or --format html or csv");
    bool as_page = !is_among(format, "csv");
    Buffer *out = path ? &file : &app->out;
    Progress progress;
    if (!event_survey(app, stored, &progress))
        return false;
    if (!as_page)
        event_add_csv(out, &stored->event, &progress.table);
    else if (!write_page(app, &stored->event, &progress, out))
        return false;
    if (path && !export_write(path, out, &app->error))
        return false;
    json_set_text(app->reply, "format", as_page ? "html" : "csv");
    json_set_text(app->reply, "text", app->out.data);
    app->is_verbatim = !path;
    return true;
}

/* link */

bool event_check_links(App *app, const StoredEvent *stored) {
    for (size_t i = 0; i < stored->route_count; i++)
        if (stored->routes[i].kind == EVENT_ROUTE_LINK)
            return link_sender_check(app);
    return true;
}

/* Has the table sent even if it has been sent before, since a relay may forget all when it
 * restarts. */
static bool renew_table(App *app, StoredEvent *stored) {
    AUTO(Txn) txn = {0};
    if (!stored_event_open(&txn, &app->store, stored, &app->error))
        return false;
    stored_event_set_route(stored, EVENT_ROUTE_WATCH, 0, NULL);
    return stored_event_save(&txn, stored, &app->error);
}

static bool show_link(App *app, const StoredEvent *stored, const Link *link) {
    Progress progress;
    AUTO(Buffer) state = {0}, url = {0};
    if (!event_survey(app, stored, &progress))
        return false;
    link_add_table(&state, link, &stored->event, &progress, time_now());
    link_add_url_with(&url, link, &state, &app->settings);
    app_say(app,
            link_has_relay(link)
                ? "Whoever has this can follow the table of %s, which each sync here keeps current:"
                : "This holds the present table of %s. With link.relay set, one link stays "
                  "current:",
            stored->name);
    return link_print_url(app, &url, app->reply);
}

bool event_link(App *app, StoredEvent *stored) {
    AUTO(Sync) sync = {app};
    Link link;
    if (app_has(app, OPT_REVOKE))
        return link_revoke_and_tell(app, LINK_WATCH, stored->event.id.text);
    if (!stored_event_takes_part(stored))
        return FAIL(&app->error, ERR_NOT_JOINED,
                    "this device takes no part in %s, so it has no table", stored->name);
    return link_setup_check_page(app) &&
           link_sender_set_up(app, LINK_WATCH, stored->event.id.text, &link) &&
           renew_table(app, stored) && event_advance(&sync, stored) &&
           show_link(app, stored, &link);
}
