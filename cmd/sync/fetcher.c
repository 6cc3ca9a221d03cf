#include "cmd/sync/fetcher.h"

#include "store/delivery/delivery.h"
#include "store/delivery/findings.h"
#include "store/delivery/last_word.h"
#include "store/event/pending.h"

/* One host being read. */
typedef struct {
    Sender *sender;
    Inbox *inbox;
    Names *read;
    unsigned tries;
    Names marks;       /* of all the messages that it has */
    Time intact_since; /* see Loss */
} Fetcher;

/* One source */

typedef struct {
    Inbox *inbox;
    const Route *route;
    Fetch fetch;
} Reading;

/* What comes by a link's topic is never taken as turns, since a turn code from the link's holder
 * could start a match. */
static bool take_by_source(Inbox *inbox, const Found *found) {
    const char *topic = found->topic ? found->topic : "";
    inbox->from_relay = topic_is_for_requests(topic);
    inbox->arrived = found->arrived;
    if (inbox->from_relay)
        return inbox_take_taps(inbox, found->text, found->arrived);
    if (topic_is_of_link(topic))
        return inbox_take_link_state(inbox, topic, found->text);
    if (inbox->personal)
        return inbox_take_mail(inbox, found->text, found->length);
    return inbox_take_codes(inbox, found->text, found->length) &&
           inbox_take_asking(inbox, found->text);
}

/* A message that is postponed is offered again, but does not count as a turn that could have been
 * missed. */
static bool take(void *context, const Found *found) {
    STRING_SCOPE;
    Reading *reading = context;
    Inbox *inbox = reading->inbox;
    unsigned postponed = inbox->postponed;
    Route topic;
    inbox->personal = route_type(reading->route)->target == TARGET_MAILBOX;
    if (found->topic) {
        const char *spec = topics_find(reading->fetch.topics, found->topic);
        inbox->source = spec && route_from_spec(&topic, spec, IGNORED) ? &topic : NULL;
    } else if (!inbox->personal) {
        inbox->source = reading->route;
    }
    inbox->held = found->held;

    bool sound = take_by_source(inbox, found);
    inbox->source = NULL;
    inbox->held = NULL;
    app_flush(inbox->app);
    reading->fetch.left_some |= !sound;
    return sound && inbox->postponed == postponed;
}

/* Other people's files, and those of a match that goes on, are asked about again after a time. */
static Time needed_until(void *context, const char *name) {
    Inbox *inbox = ((Reading *)context)->inbox;
    const char *id = formatted("%.*s", FILE_ID_DIGITS, name + strlen(FOLDER_FILE_PREFIX));
    AUTO(StoredMatch) match = {0};
    Time until = time_now() + FILE_PATIENCE;
    if (inbox_may_have(inbox, id) && store_load_by_id(&inbox->app->store, id, &match, IGNORED) &&
        stored_is_remote(&match) && same_text(name, delivery_file_name(&match)))
        until = time_min(until, delivery_file_needed_until(&match));
    return until;
}

/* The cursor moves only past what has been dealt with, so a failure here loses no turn. */
static bool read_from_cursor(Fetcher *fetcher, const Route *route, Fetch *fetch, Outcome *outcome) {
    App *app = fetcher->inbox->app;
    CursorFile file = source_cursor(route);
    AUTO(Buffer) old = {0};
    int patience =
        fetcher->sender->sync->backs_off ? 0 : settings_number(&app->settings, SETTING_TIMEOUT);
    fetch->left_some = !store_lock_job(&app->store, file.stem, patience, &outcome->error);
    if (fetch->left_some)
        return !error_is_fault(&outcome->error); /* another command is reading it */

    bool ok = store_read(&app->store, file.kind, file.stem, &old, &outcome->error);
    /* Stores of format 2 kept a relay's listing as a cursor, in the same form. */
    if (ok && fetch->topics.count && !store_has(&app->store, file.kind, file.stem))
        ok = store_read(&app->store, FILE_CURSOR, topics_relay(fetch->topics), &old,
                        &outcome->error);
    fetch->old_cursor = buffer_text(&old);
    ok = ok && post_fetch(&fetcher->sender->post, route, fetch, outcome);
    if (!inbox_take_replies(fetcher->inbox))
        fetch->left_some = true;
    else if (fetch->cursor.data && !buffer_equal(&fetch->cursor, &old) &&
             !store_write(&app->store, file.kind, file.stem, fetch->cursor.data, &app->error))
        app_complain(app);
    store_unlock_job(&app->store, file.stem);
    buffer_release(&fetch->cursor);
    return ok;
}

static void report_failure(Fetcher *fetcher, const Route *route, const Outcome *outcome) {
    App *app = fetcher->inbox->app;
    fetcher->sender->failure = *outcome;
    app_raise(app, STATUS_UNDELIVERED);
    if (fetcher->sender->sync->quiet)
        return;
    app_warn(app, "cannot fetch from %s: %s", route_label(route).text, outcome_text(outcome));
    if (topic_is_of_link(route->target) && !outcome->wait && !outcome->limit)
        app_warn(app, "a link uses that server; if it is gone for good, set link.relay to another, "
                      "and replace the link with 'grasshopper link --revoke'");
    if (route->target[0] == '/' && route_has_files(route) && file_is_absent(route->target))
        app_warn(app,
                 "if it has moved: 'grasshopper contact' shows whose it is, 'contact add NAME "
                 "--%s DIR' adds the new one, and 'contact remove NAME N' drops the old",
                 route_type(route)->name);
}

/* One topic that the relay refuses spoils the request for all, and is found by halving. */
static bool must_halve(Topics topics, const Outcome *outcome) {
    return outcome->bad_topic && topics.count > 1;
}

/* Returns whether it has been read to its end, and reports a failure. `topics` is empty unless the
 * route is the first of them. */
static bool read_source(Fetcher *fetcher, const Route *route, Topics topics, Outcome *outcome) {
    Sender *sender = fetcher->sender;
    Reading reading = {fetcher->inbox,
                       route,
                       {.take = take,
                        .needed_until = sender->sync->is_brief ? NULL : needed_until,
                        .context = &reading,
                        .topics = topics,
                        .thorough = sender->sync->thorough,
                        .marks = &fetcher->marks}};
    bool ok = false;
    /* However little time is left, one source is tried. */
    if (sender->failure.host_down)
        *outcome = sender->failure;
    else if (fetcher->tries++ == 0 || post_has_time(&sender->post, outcome))
        ok = read_from_cursor(fetcher, route, &reading.fetch, outcome);
    if (!ok && !must_halve(topics, outcome))
        report_failure(fetcher, route, outcome);
    /* An entry is dated a moment before it is posted. */
    if (reading.fetch.oldest > MINUTE)
        fetcher->intact_since = time_min(fetcher->intact_since, reading.fetch.oldest - MINUTE);
    return ok && !reading.fetch.left_some;
}

/* Topics */

static void read_topics(void *context, Topics topics) {
    Fetcher *fetcher = context;
    Outcome outcome = {0};
    Route route;
    size_t half = topics.count / 2;
    if (!route_from_spec(&route, topics.specs[0], &outcome.error)) {
        report_failure(fetcher, &route, &outcome);
    } else if (read_source(fetcher, &route, topics, &outcome)) {
        for (size_t i = 0; i < topics.count; i++)
            names_add(fetcher->read, topics.specs[i]);
    } else if (must_halve(topics, &outcome)) {
        read_topics(fetcher, (Topics){topics.specs, half});
        read_topics(fetcher, (Topics){topics.specs + half, topics.count - half});
    }
}

/* Mailboxes */

/* What lies in a mailbox's other folders, such as junk, may move a match on, but starts none. */
static bool read_other_folders(Fetcher *fetcher, const Route *mailbox) {
    AUTO(Names) targets = {0};
    Outcome outcome = {0};
    bool is_whole = post_list_folders(&fetcher->sender->post, mailbox, &targets, &outcome);
    if (!is_whole)
        report_failure(fetcher, mailbox, &outcome);
    fetcher->inbox->known_only = true;
    FOR_EACH_NAME (target, &targets) {
        Route folder = {mailbox->kind};
        is_whole = is_whole && COPY_TEXT(folder.target, target) &&
                   read_source(fetcher, &folder, (Topics){0}, &(Outcome){0});
    }
    fetcher->inbox->known_only = false;
    return is_whole;
}

/* Our own messages */

static bool note_loss_in_match(App *app, Txn *txn, const char *name, const Loss *loss) {
    AUTO(StoredMatch) match = {0};
    if (!txn_load_named(txn, name, &match, &app->error))
        return app->error.code == ERR_NO_MATCH; /* removed meanwhile */
    Unheard unheard = delivery_note_loss(&match, loss);
    if (!txn_save(txn, &match, &app->error))
        return false;
    if (unheard.seat != stored_turn(&match) || unheard.seat == NOBODY)
        return true;

    const char *player = stored_player(&match, unheard.seat);
    bool is_guest = seat_has_guest(&match, unheard.seat);
    if (unheard.begins_anew)
        app_say(app, CLOCK_STARTS_ANEW, name, is_guest ? "your guest" : player,
                "the route may have lost a move before this device fetched it");
    if (is_guest)
        app_say(app,
                "%s: the ntfy server has forgotten what it had. If %s has moved meanwhile, their "
                "page sends it again when they open their link.",
                name, player);
    return true;
}

static bool note_loss(App *app, const Watched *watched, const Loss *loss) {
    STRING_SCOPE;
    AUTO(Txn) txn = {0};
    StoredEvent event;
    LastWord word;
    if (!app_begin(app, &txn))
        return false;
    if (watched->kind == OF_MATCH)
        return note_loss_in_match(app, &txn, watched->owner, loss);
    if (watched->kind == OF_EVENT) {
        if (!stored_event_load(&app->store, watched->owner, &event, &app->error))
            return false;
        event_note_loss(&event, loss);
        return stored_event_save(&txn, &event, &app->error);
    }
    if (!last_word_load(&app->store, watched->owner, &word, &app->error))
        return false;
    last_word_note_loss(&word, loss);
    return !word.until || last_word_save(&app->store, &word, &app->error);
}

/* A loss that cannot be noted must not pass for a complete fetch, or a clock would run on. */
static void note_losses(Fetcher *fetcher, const Host *host, Time began) {
    App *app = fetcher->inbox->app;
    names_sort(&fetcher->marks);
    FOR_EACH (watched, &host->watched)
        if (!names_find_start(&fetcher->marks, watched->mark.text) &&
            names_contain(fetcher->read, host->sources.items[watched->source]) &&
            !note_loss(app, watched, &(Loss){watched->mark, began, fetcher->intact_since})) {
            app_complain(app);
            names_release(fetcher->read);
        }
}

/* A host's sources are all of one kind. */
void fetcher_read(Sender *sender, Inbox *inbox, const Host *host, Names *read) {
    App *app = inbox->app;
    Time began = time_now();
    Fetcher fetcher = {sender, inbox, read, .intact_since = began};
    Route route;
    FOR_EACH_NAME (spec, &host->sources) {
        if (!route_from_spec(&route, spec, &app->error)) {
            app_complain(app);
        } else if (route_type(&route)->target == TARGET_TOPIC) {
            topics_each(&host->sources, (size_t)(began / DAY), read_topics, &fetcher);
            break;
        } else if (read_source(&fetcher, &route, (Topics){0}, &(Outcome){0}) &&
                   (!sender->sync->thorough || read_other_folders(&fetcher, &route))) {
            names_add(read, spec);
        }
    }
    note_losses(&fetcher, host, began);
    names_release(&fetcher.marks);
    inbox_sum_up(inbox);
}

/* A folder that the user names */

bool fetcher_read_folder(Inbox *inbox, const Route *folder) {
    AUTO(Post) post = {&inbox->app->store, &inbox->app->settings};
    AUTO(Names) marks = {0};
    Reading reading = {
        inbox, folder, {take, .context = &reading, .old_cursor = "", .marks = &marks}};
    Outcome outcome = {0};
    inbox->polling = inbox->is_brief = true;

    bool ok = post_fetch(&post, folder, &reading.fetch, &outcome);
    inbox->polling = inbox->is_brief = false;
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
