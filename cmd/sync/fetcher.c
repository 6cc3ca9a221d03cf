#include "cmd/sync/fetcher.h"

#include "cmd/sync/lost_taps.h"

/* One source */

typedef struct {
    Inbox *inbox;
    Fetch fetch;
} Reading;

/* Returns whether the message has been dealt with. One that is postponed is offered again, but does
 * not count as a turn that could have been missed. */
static bool take_message(Reading *reading, const char *text, size_t length, Time arrived,
                         bool is_taps) {
    STRING_SCOPE;
    Inbox *inbox = reading->inbox;
    unsigned postponed = inbox->postponed;
    bool sound;
    inbox->arrived = arrived;
    inbox->from_relay = is_taps;
    if (is_taps)
        sound = inbox_take_taps(inbox, text, arrived);
    else if (inbox->personal)
        sound = inbox_take_mail(inbox, text, length);
    else
        sound = inbox_take_codes(inbox, text, length);
    app_flush(inbox->app);
    reading->fetch.left_some |= !sound;
    return sound && inbox->postponed == postponed;
}

static bool take(void *reading, const char *text, size_t length, Time arrived) {
    return take_message(reading, text, length, arrived, false);
}

static bool take_taps(void *reading, const char *text, Time arrived) {
    return take_message(reading, text, 0, arrived, true);
}

/* The cursor moves only past what has been dealt with, so a failure here loses no turn. */
static bool read_from_cursor(Fetcher *fetcher, const Route *route, const char *source, Fetch *fetch,
                             Outcome *outcome) {
    App *app = fetcher->inbox->app;
    AUTO(Buffer) old = {0};
    int patience =
        fetcher->sender->sync->backs_off ? 0 : settings_number(&app->settings, SETTING_TIMEOUT);
    fetch->left_some = !store_lock_job(&app->store, source, patience, &outcome->error);
    if (fetch->left_some)
        return !error_is_fault(&outcome->error); /* another command is reading it */
    bool ok = store_read(&app->store, FILE_CURSOR, source, &old, &outcome->error);
    fetch->old_cursor = buffer_text(&old);
    ok = ok && post_fetch(&fetcher->sender->post, route, fetch, outcome);
    if (!inbox_take_replies(fetcher->inbox))
        fetch->left_some = true;
    else if (fetch->cursor.data && !buffer_equal(&fetch->cursor, &old) &&
             !store_write(&app->store, FILE_CURSOR, source, fetch->cursor.data, &app->error))
        app_complain(app);
    store_unlock_job(&app->store, source);
    buffer_release(&fetch->cursor);
    return ok;
}

/* Sets `*is_whole` if it has been read to its end. `topics` is empty unless the route is the first
 * of them. */
static bool read_source(Fetcher *fetcher, const Route *route, Topics topics, bool *is_whole,
                        Outcome *outcome) {
    Sender *sender = fetcher->sender;
    Inbox *inbox = fetcher->inbox;
    Reading reading = {inbox,
                       {.take = take,
                        .take_taps = take_taps,
                        .context = &reading,
                        .topics = topics,
                        .thorough = sender->sync->thorough}};
    *is_whole = false;
    if (sender->failure.host_down) {
        *outcome = sender->failure;
        return false;
    }
    /* However long the sending took, one source is tried. */
    if (fetcher->tries++ > 0 && !post_has_time(&sender->post, outcome))
        return false;
    inbox->personal = route_type(route)->target == TARGET_MAILBOX;
    inbox->folder = route_type(route)->target == TARGET_FOLDER ? route : NULL;
    bool ok = read_from_cursor(fetcher, route,
                               topics.count ? topics_relay(topics) : route_spec(route).text,
                               &reading.fetch, outcome);
    inbox->folder = NULL;
    *is_whole = ok && !reading.fetch.left_some;
    return ok;
}

static void report_failure(Fetcher *fetcher, const Route *route, const Outcome *outcome) {
    App *app = fetcher->inbox->app;
    fetcher->sender->failure = *outcome;
    app_raise(app, STATUS_UNDELIVERED);
    if (fetcher->sender->sync->quiet)
        return;
    app_warn(app, "cannot fetch from %s: %s", route_label(route).text, outcome_text(outcome));
    if (topic_is_of_link(route->target))
        app_warn(app, "a link has that relay; if it is gone for good, set link.relay to another, "
                      "and replace the link with 'grasshopper link --revoke'");
    if (route_type(route)->target == TARGET_FOLDER && file_is_absent(route->target))
        app_warn(app, "if it has moved: 'grasshopper contact' shows whose it is, 'contact add NAME "
                      "--folder DIR' adds the new one, and 'contact remove NAME N' drops the old");
}

/* Topics */

/* If the topic is where a guest's link sends its taps, their clock depends on when it is read. */
static bool note_topic_read(Inbox *inbox, const char *spec, Time time) {
    App *app = inbox->app;
    if (!topic_is_for_requests(spec))
        return true;
    if (inbox->links.count == 0 && !links_load(&app->store, &inbox->links, &app->error) &&
        app->error.code != ERR_DAMAGED)
        return false;
    FOR_EACH (link, &inbox->links) {
        if (link->kind != LINK_GUEST || !link_has_relay(link))
            continue;
        Route taps = link_route(link, TOPIC_REQUESTS);
        if (same_text(route_spec(&taps).text, spec))
            return link_note_fetch(app, link, time);
    }
    return true;
}

/* One topic that the relay refuses spoils the request for all, and is found by halving. */
static void read_topics(void *context, Topics topics) {
    Fetcher *fetcher = context;
    Outcome outcome = {0};
    Route route;
    bool is_whole;
    size_t half = topics.count / 2;
    Time began = time_now();
    if (route_from_spec(&route, topics.specs[0], &outcome.error) &&
        read_source(fetcher, &route, topics, &is_whole, &outcome)) {
        for (size_t i = 0; is_whole && i < topics.count; i++)
            if (note_topic_read(fetcher->inbox, topics.specs[i], began))
                names_add(fetcher->read, topics.specs[i]);
            else
                app_complain(fetcher->inbox->app);
    } else if (outcome.bad_topic && half > 0) {
        read_topics(fetcher, (Topics){topics.specs, half});
        read_topics(fetcher, (Topics){topics.specs + half, topics.count - half});
    } else {
        report_failure(fetcher, &route, &outcome);
    }
}

/* Folders and mailboxes. These return whether all has been read. */

static bool read_whole(Fetcher *fetcher, const Route *route) {
    Outcome outcome = {0};
    bool is_whole;
    if (!read_source(fetcher, route, (Topics){0}, &is_whole, &outcome))
        report_failure(fetcher, route, &outcome);
    return is_whole;
}

/* What lies in a mailbox's junk or archive folder may move a match on, but starts none. */
static bool read_spare_folders(Fetcher *fetcher, const Route *mailbox) {
    AUTO(Names) targets = {0};
    Outcome outcome = {0};
    bool is_whole = post_list_spares(&fetcher->sender->post, mailbox, &targets, &outcome);
    if (!is_whole)
        report_failure(fetcher, mailbox, &outcome);
    fetcher->inbox->known_only = true;
    FOR_EACH_NAME (target, &targets) {
        Route spare = {mailbox->kind};
        is_whole = is_whole && COPY_TEXT(spare.target, target) && read_whole(fetcher, &spare);
    }
    fetcher->inbox->known_only = false;
    return is_whole;
}

/* A host's sources are all of one kind. */
void fetcher_read(Fetcher *fetcher, const Names *specs) {
    App *app = fetcher->inbox->app;
    Route route;
    FOR_EACH_NAME (spec, specs) {
        if (!route_from_spec(&route, spec, &app->error)) {
            app_complain(app);
        } else if (route_type(&route)->target == TARGET_TOPIC) {
            topics_each(specs, read_topics, fetcher);
            break;
        } else if (read_whole(fetcher, &route) &&
                   (!fetcher->sender->sync->thorough || read_spare_folders(fetcher, &route))) {
            names_add(fetcher->read, spec);
        }
    }
    inbox_sum_up(fetcher->inbox);
}

/* A folder that the user names */

bool fetcher_read_folder(Inbox *inbox, const Route *folder) {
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

bool fetcher_find_invitations(Sync *sync, const Route *folder, Names *matches, Error *why_none) {
    AUTO(Inbox) inbox = {sync->app};
    Status status = sync->app->status;
    bool ok = fetcher_read_folder(&inbox, folder);
    sync->app->status = status; /* what is refused there is not what the user is after */
    names_include_all(matches, &inbox.changed);
    names_include_all(matches, &inbox.known);
    names_include_all(&sync->changed, &inbox.changed);
    names_include_all(&sync->to_advance, &inbox.changed);
    inbox_explain_empty_folder(&inbox, folder, "invitation", why_none);
    return ok;
}
