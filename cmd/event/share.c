/* event code, export and link: what is handed to others. */
#include "cmd/event/event.h"

#include "cmd/commands.h"
#include "cmd/sync/events.h"
#include "cmd/sync/lost_taps.h"
#include "cmd/view/event_data.h"
#include "cmd/view/event_screen.h"
#include "cmd/view/link_text.h"
#include "cmd/view/page.h"
#include "cmd/view/page_data.h"
#include "core/base/scan.h"
#include "store/event/codes.h"
#include "store/user_file.h"

bool event_announce(App *app, StoredEvent *stored) {
    AUTO(Sync) sync = {app};
    bool ok =
        event_advance(&sync, stored) ||
        FAIL_WRAP(&app->error, app->error.code, "saved, but 'grasshopper sync' must do the rest");
    return ok && event_show(app, stored);
}

bool event_give_code(App *app, const StoredEvent *stored, const char *reader) {
    Progress progress;
    AUTO(Buffer) code = {0};
    bool ok = event_survey(app, stored, &progress) &&
              event_codes_write(&app->store, stored, &progress, &code, &app->error);
    if (ok && reader) {
        buffer_add_char(&app->out, '\n');
        app_say(app, "Send this to %s, by any messenger, for 'grasshopper receive':", reader);
        buffer_printf(&app->out, "\n%s", code.data);
    }
    json_set_buffer(app->reply, "code", &code);
    return ok;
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

static bool keep_replay(void *replays, unsigned game, StoredMatch *match, Error *error) {
    (void)error;
    if (match->name[0] && game_entries(&match->game) > 0)
        json_set(replays, formatted("%u", game),
                 page_data_game(match, NULL, (Detail){game_entries(&match->game), MAX_PLIES}));
    return true;
}

static void write_page(Buffer *out, const Event *event, const Progress *progress, cJSON *replays) {
    cJSON *table = event_page_table(event, progress, TABLE_WITH_DELAYS), *game;
    unsigned number = 0;
    cJSON_ArrayForEach (game, cJSON_GetObjectItemCaseSensitive(table, "games")) {
        cJSON *replay = cJSON_DetachItemFromObjectCaseSensitive(replays, formatted("%u", number++));
        if (replay)
            json_set(game, "replay", replay);
    }

    page_write_event(out, event->roster.name, table);
}

static bool render(App *app, const StoredEvent *stored, bool as_page, Buffer *out) {
    AUTO_JSON cJSON *replays = cJSON_CreateObject();
    Progress progress;
    GameWalk walk = {&app->store, NULL, as_page ? keep_replay : NULL, replays};
    bool ok = games_survey(walk, stored, &progress, &app->error);
    if (ok && as_page)
        write_page(out, &stored->event, &progress, replays);
    else if (ok)
        event_add_csv(out, &stored->event, &progress.table);
    return ok;
}

bool event_export(App *app, StoredEvent *stored) {
    const char *path = args_value(&app->args, OPT_OUTPUT),
               *format = args_value(&app->args, OPT_FORMAT);
    AUTO(Buffer) contents = {0};
    path = path && strcmp(path, "-") == 0 ? NULL : path;
    format = format ? format : path && strrchr(path, '.') ? strrchr(path, '.') + 1 : "";
    if (!is_among(format, "html htm csv")) {
        error_set(&app->error, ERR_USAGE, "an event is written as a page or as a spreadsheet");
        return FAIL_HINT(&app->error, "give -o FILE.html or -o FILE.csv; or --format html or csv");
    }
    bool as_page = !is_among(format, "csv");
    bool ok = render(app, stored, as_page, &contents) &&
              (!path || output_write(path, &contents, SHARED_FILE, &app->error));
    app_reply(app, cJSON_CreateObject());
    json_set_text(app->reply, "event", stored->name);
    json_set_text(app->reply, "format", as_page ? "html" : "csv");
    json_set_text(app->reply, "text", path ? NULL : contents.data);
    app->is_verbatim = !path;
    buffer_add(&app->out, ok && !path ? contents.data : "");
    return ok;
}

/* link */

/* Even one that has been sent, since a relay may forget all when it restarts. */
static bool publish(App *app, StoredEvent *stored) {
    AUTO(Sync) sync = {app};
    Txn txn;
    bool ok = stored_event_open(&txn, &app->store, stored, &app->error);
    const EventRoute *old = stored_event_find_route(stored, EVENT_ROUTE_WATCH, 0);
    Time serial = old ? old->serial : 0;
    stored_event_set_route(stored, EVENT_ROUTE_WATCH, 0, NULL);
    stored_event_find_route(stored, EVENT_ROUTE_WATCH, 0)->serial = serial;
    ok = stored_event_close(&txn, stored, ok, &app->error) && event_advance(&sync, stored);
    return ok;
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
    return link_print_url(app, &url);
}

bool event_link(App *app, StoredEvent *stored) {
    Link link;
    app_reply(app, cJSON_CreateObject());
    json_set_text(app->reply, "event", stored->name);
    if (args_has(&app->args, OPT_REVOKE))
        return link_revoke_and_tell(app, LINK_WATCH, stored->event.id.text);
    if (!stored_event_takes_part(stored))
        return FAIL(&app->error, ERR_NOT_JOINED,
                    "this store takes no part in %s, so it has no table", stored->name);
    return link_setup_check_page(app) &&
           link_setup(app, LINK_WATCH, stored->event.id.text, &link) && publish(app, stored) &&
           show_link(app, stored, &link);
}
