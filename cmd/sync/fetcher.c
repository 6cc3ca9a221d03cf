#include "cmd/sync/fetcher.h"

#include "core/base/scan.h"
#include "store/cursor.h"

typedef struct {
    Inbox *inbox;
    Fetch fetch;
} Reading;

/* What is postponed is offered again, but is no turn that could have been missed. */
static bool take(void *context, const char *text, size_t length, Time arrived) {
    STRING_SCOPE;
    Reading *reading = context;
    Inbox *inbox = reading->inbox;
    unsigned postponed = inbox->postponed;
    inbox->arrived = arrived;
    bool sound = (inbox->personal ? inbox_take_mail : inbox_take_codes)(inbox, text, length);
    app_flush(inbox->app);
    reading->fetch.left_some |= !sound;
    return sound && inbox->postponed == postponed;
}

static bool take_taps(void *context, const char *text, Time arrived) {
    STRING_SCOPE;
    Reading *reading = context;
    Inbox *inbox = reading->inbox;
    unsigned postponed = inbox->postponed;
    inbox->from_relay = true;
    bool sound = inbox_take_taps(inbox, text, arrived);
    inbox->from_relay = false;
    app_flush(inbox->app);
    reading->fetch.left_some |= !sound;
    return sound && inbox->postponed == postponed;
}

/* The cursor moves only past what has been dealt with, so a failure here loses no turn. */
static bool read_from_cursor(Fetcher *fetcher, const Route *route, const char *source, Fetch *fetch,
                             Outcome *outcome) {
    App *app = fetcher->inbox.app;
    AUTO(Buffer) old = {0};
    int patience = fetcher->waits ? settings_number(&app->settings, SETTING_TIMEOUT) : 0;
    fetch->left_some = !store_lock_job(&app->store, source, patience, &outcome->error);
    if (fetch->left_some)
        return !error_is_fault(&outcome->error); /* another sync is reading it */
    bool ok = cursor_load(&app->store, source, &old, &outcome->error);
    fetch->old_cursor = buffer_text(&old);
    ok = ok && post_fetch(fetcher->post, route, fetch, outcome);
    bool has_taken_replies = inbox_take_replies(&fetcher->inbox);
    fetch->left_some |= !has_taken_replies;
    if (has_taken_replies && fetch->cursor.data &&
        strcmp(fetch->cursor.data, fetch->old_cursor) != 0 &&
        !cursor_save(&app->store, source, &fetch->cursor, &app->error))
        app_complain(app);
    store_unlock_job(&app->store, source);
    buffer_release(&fetch->cursor);
    return ok;
}

/* However long the sending took, one source gets its turn. */
static bool may_try(Fetcher *fetcher, Outcome *outcome) {
    if (fetcher->failure->host_down)
        *outcome = *fetcher->failure;
    return !outcome->host_down && (fetcher->tries++ == 0 || post_has_time(fetcher->post, outcome));
}

/* `topics` is empty unless the route is the first of them. */
static bool read_source(Fetcher *fetcher, const Route *route, Topics topics, bool *whole,
                        Outcome *outcome) {
    Reading reading = {&fetcher->inbox, {take, take_taps, &reading, topics, fetcher->thorough}};
    const char *source =
        topics.count ? topics_relay(topics) : formatted("%s", route_spec(route).text);
    fetcher->inbox.personal = route_type(route)->target == TARGET_MAILBOX;
    fetcher->inbox.folder = route_type(route)->target == TARGET_FOLDER ? route : NULL;
    bool ok = may_try(fetcher, outcome) &&
              read_from_cursor(fetcher, route, source, &reading.fetch, outcome);
    fetcher->inbox.folder = NULL;
    *whole = ok && !reading.fetch.left_some;
    return ok;
}

static void report_failure(Fetcher *fetcher, const Route *route, const Outcome *outcome) {
    App *app = fetcher->inbox.app;
    if (!fetcher->quiet)
        app_warn(app, "cannot fetch from %s: %s", route_label(route).text, outcome_text(outcome));
    if (!fetcher->quiet && topic_is_of_link(route->target))
        app_warn(app, "a link has that relay; if it is gone for good, set link.relay to another, "
                      "and replace the link with 'grasshopper link --revoke'");
    if (!fetcher->quiet && route_type(route)->target == TARGET_FOLDER &&
        file_is_absent(route->target))
        app_warn(app, "if it has moved: 'grasshopper contact' shows whose it is, 'contact add NAME "
                      "--folder DIR' adds the new one, and 'contact remove NAME N' drops the old");
    app_raise(app, STATUS_UNDELIVERED);
    *fetcher->failure = *outcome;
}

static void note_read(Fetcher *fetcher, const char *spec) {
    names_add(&fetcher->read, spec);
}

/* One topic that the relay refuses spoils the request for all, and is found by halving. */
static void read_topics(void *context, Topics topics) {
    Fetcher *fetcher = context;
    Outcome outcome = {0};
    Route route;
    bool whole = false;
    size_t half = topics.count / 2;
    Time began = time_now();
    if (route_from_spec(&route, topics.specs[0], &outcome.error) &&
        read_source(fetcher, &route, topics, &whole, &outcome)) {
        for (size_t i = 0; whole && i < topics.count; i++)
            if (inbox_note_fetch(&fetcher->inbox, topics.specs[i], began))
                note_read(fetcher, topics.specs[i]);
            else
                app_complain(fetcher->inbox.app);
    } else if (outcome.bad_topic && half > 0) {
        read_topics(fetcher, (Topics){topics.specs, half});
        read_topics(fetcher, (Topics){topics.specs + half, topics.count - half});
    } else {
        report_failure(fetcher, &route, &outcome);
    }
}

static bool read_whole(Fetcher *fetcher, const Route *route) {
    Outcome outcome = {0};
    bool whole = false;
    if (!read_source(fetcher, route, (Topics){0}, &whole, &outcome))
        report_failure(fetcher, route, &outcome);
    return whole;
}

/* What lies there may move a match on, but starts none. */
static bool read_spares(Fetcher *fetcher, const Route *mailbox) {
    AUTO(Names) targets = {0};
    Outcome outcome = {0};
    bool whole = post_list_spares(fetcher->post, mailbox, &targets, &outcome);
    if (!whole)
        report_failure(fetcher, mailbox, &outcome);
    fetcher->inbox.known_only = true;
    for (size_t i = 0; whole && i < targets.count; i++) {
        Route spare = {mailbox->kind};
        whole = copy_text(spare.target, sizeof spare.target, targets.items[i]) &&
                read_whole(fetcher, &spare);
    }
    fetcher->inbox.known_only = false;
    return whole;
}

static void read_alone(Fetcher *fetcher, const Route *route) {
    if (read_whole(fetcher, route) && (!fetcher->thorough || read_spares(fetcher, route)))
        note_read(fetcher, route_spec(route).text);
}

/* A host's sources are all of one kind. */
void fetcher_read(Fetcher *fetcher, const Names *specs) {
    App *app = fetcher->inbox.app;
    Route route;
    for (size_t i = 0; i < specs->count; i++) {
        if (!route_from_spec(&route, specs->items[i], &app->error)) {
            app_complain(app);
        } else if (route_type(&route)->target != TARGET_TOPIC) {
            read_alone(fetcher, &route);
        } else {
            topics_each(specs, read_topics, fetcher);
            break;
        }
    }
    inbox_sum_up(&fetcher->inbox);
}

bool inbox_take_folder(Inbox *inbox, const Route *folder) {
    Reading reading = {inbox, {take, take_taps, &reading, .old_cursor = ""}};
    Outcome outcome = {0};
    inbox->polling = inbox->is_brief = true;
    inbox->personal = false;
    inbox->folder = folder;
    bool ok = folder_fetch(NULL, folder, &reading.fetch, &outcome);
    inbox->polling = inbox->is_brief = false;
    inbox->folder = NULL;
    buffer_release(&reading.fetch.cursor);
    if (!ok)
        inbox->app->error = outcome.error;
    return ok;
}

void fetcher_release(Fetcher *fetcher) {
    inbox_release(&fetcher->inbox);
    names_release(&fetcher->read);
}
