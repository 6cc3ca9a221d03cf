/* The part of the inbox that takes taps from the pages of links. */
#include "cmd/sync/inbox.h"

#include "cmd/cli/other_device.h"
#include "cmd/sync/intent.h"
#include "cmd/sync/lost_taps.h"
#include "core/text/text.h"
#include "store/delivery/linked.h"
#include "store/match/devices.h"
#include "store/match/observe.h"
#include "store/match/tap_play.h"

/* From one link at one time. A page sends again what has had no answer. */
enum { MOST_TAPS = 200 };

/* Good or bad, in one text. */
enum { MAX_TAPS_READ = 5000 };

/* One tap being dealt with. */
typedef struct {
    Inbox *inbox;
    Link link;
    TapPlay play;
    StoredMatch match;
    Txn txn;
    Error *error;
} Task;

static bool need_links(Inbox *inbox) {
    Error *error = &inbox->app->error;
    if (inbox->links.count > 0)
        return true;
    return links_load(&inbox->app->store, &inbox->links, error) || error->code == ERR_DAMAGED;
}

static bool fail_unknown(Error *error) {
    error_set(error, ERR_FORGED, "the text was not made by a link that can play in this store");
    return FAIL_HINT(error, "it may be damaged, or its link revoked; 'grasshopper link' gives one");
}

/* An unknown tap may be of a link whose file is damaged. `sync` reports those by itself. */
static bool check_link_files(Task *task) {
    Links links = {0};
    bool ok = task->inbox->polling || links_load(&task->inbox->app->store, &links, task->error);
    free(links.items);
    return ok;
}

static bool find_link(Task *task) {
    const Links *links = &task->inbox->links;
    const Tap *tap = task->play.tap;
    if (!need_links(task->inbox))
        return false;
    for (const Link *link = links->items; link < links->items + links->count; link++)
        if (link->kind != LINK_WATCH &&
            strcmp(secret_name(&link->secret).text, tap->link.text) == 0 &&
            tap_is_genuine(tap, &link->secret)) {
            task->link = *link;
            task->play.kind = link->kind;
            return true;
        }
    return check_link_files(task) && fail_unknown(task->error);
}

static bool check_no_flood(Task *task) {
    Names *heard = &task->inbox->heard;
    const char *name = task->play.tap->link.text;
    size_t count = 0;
    for (size_t i = 0; i < heard->count; i++)
        count += strcmp(heard->items[i], name) == 0;
    if (count >= MOST_TAPS)
        return FAIL(task->error, ERR_LIMIT, "there is a limit of %d taps at once", MOST_TAPS);
    names_add(heard, name);
    return true;
}

/* The link may have been revoked since it was found, and the match may be another guest's. */
static bool open_match(Task *task) {
    if (!txn_begin(&task->txn, &task->inbox->app->store, task->error) ||
        !txn_load(&task->txn, task->play.tap->match.text, &task->match, task->error))
        return false;
    if (task->link.kind == LINK_GUEST &&
        strcmp(task->match.links[LINK_SECOND_GUEST].secret.text, task->link.secret.text) == 0)
        task->link.kind = task->play.kind = LINK_SECOND_GUEST;
    return strcmp(task->match.links[task->link.kind].secret.text, task->link.secret.text) == 0 ||
           fail_unknown(task->error);
}

/* Other devices. A store whose key another may have looks for that one's turns before it signs. */

static bool may_fork(const Task *task) {
    const App *app = task->inbox->app;
    return task->link.kind == LINK_OWN && stored_is_remote(&task->match) &&
           ledger_has_two_way_route(&task->match.ledger) &&
           devices_load(&app->store, &app->settings).copied;
}

static bool check_routes_were_read(const Task *task) {
    const Ledger *ledger = &task->match.ledger;
    for (const RouteState *state = ledger->routes.items;
         state < ledger->routes.items + ledger->routes.count; state++)
        if (route_type(&state->route)->two_way &&
            !names_contain(task->inbox->read_before, route_spec(&state->route).text))
            return FAIL(task->error, ERR_UNREACHED,
                        "your other device's turns could not be fetched, so nothing was signed");
    return true;
}

static bool look_for_other_device(Task *task) {
    App *app = task->inbox->app;
    txn_end(&task->txn);
    /* The tap names the board that it was made on, so no news can make it mean something else. */
    return intent_refresh(app, &task->match, &(Names){0}, NO_INTENT) &&
           other_device_check(app, &task->match, false) && open_match(task);
}

/* Playing and answering */

static const char *holder_of(const Task *task) {
    return task->link.kind == LINK_OWN ? "your phone" : task->link.subject;
}

static bool answer(Task *task, const char *refusal, bool *answered) {
    *answered = linked_answer(&task->match, task->link.kind, task->play.tap, refusal);
    if (!txn_save(&task->txn, &task->match, task->error))
        return false;
    names_include(&task->inbox->answered, task->match.name);
    return true;
}

static bool refuse(Task *task) {
    Error refusal = *task->error;
    AUTO(Buffer) words = {0};
    bool answered = false;
    text_add_tidy(&words, refusal.message);
    bool ok = txn_load(&task->txn, task->play.tap->match.text, &task->match, task->error) &&
              answer(task, buffer_text(&words), &answered);
    const char *sentence =
        formatted("a tap from %s played nothing: %s", holder_of(task), buffer_text(&words));
    if (!ok || !task->inbox->polling)
        return ok && FAIL(task->error, refusal.code, "%s: %.900s", task->match.name, sentence);
    if (answered)
        inbox_tell(task->inbox, &task->match, formatted("%s.", sentence));
    return true;
}

static void tell(Task *task, EntryCounts before) {
    Inbox *inbox = task->inbox;
    const StoredMatch *match = &task->match;
    const char *rematch = task->play.rematch;
    if (rematch[0]) {
        inbox_tell(inbox, match, formatted("a rematch from your phone is called %s.", rematch));
        names_include(&inbox->changed, rematch);
        return;
    }
    if (counts_equal(before, match_counts(&match->copy.log))) {
        names_include(&inbox->known, match->name);
        return;
    }
    inbox_note_news(inbox, match, before, false);
    if (task->play.tap->wants_rematch && !inbox->app->at_prompt)
        inbox_tell(inbox, match, formatted("to agree: grasshopper rematch %s", match->name));
}

/* A page that asks again once the state has expired has missed the answer. */
static bool take_repeat(Task *task) {
    StoredMatch *match = &task->match;
    Time expires = match->ledger.links[task->link.kind].progress.expires;
    if (expires && expires <= task->txn.now)
        linked_show_again(match, task->link.kind);
    if (!txn_save(&task->txn, match, task->error))
        return false;
    names_include(&task->inbox->known, match->name);
    return true;
}

/* The answer is saved after the match, so that it never tells of an entry that was lost. */
static bool play(Task *task) {
    Inbox *inbox = task->inbox;
    if (linked_find_answer(&task->match, task->link.kind, task->play.tap))
        return take_repeat(task);
    bool is_risky = may_fork(task);
    /* A fetch for another match has not tried this one's routes, so the tap waits for the next. */
    if (is_risky && inbox->from_relay &&
        (!inbox->read_before || (inbox->is_brief && !check_routes_were_read(task)))) {
        inbox->postponed++;
        return true;
    }
    if (is_risky && !inbox->from_relay && !look_for_other_device(task))
        return false;
    EntryCounts before = match_counts(&task->match.copy.log);
    if ((is_risky && inbox->from_relay && !check_routes_were_read(task)) ||
        !tap_play(&task->txn, &task->match, &task->play, task->error))
        return !error_is_fault(task->error) && refuse(task);
    if (!answer(task, NULL, &(bool){false}))
        return false;
    tell(task, before);
    return true;
}

static bool take_tap(Task *task) {
    const Store *store = &task->inbox->app->store;
    if (!find_link(task) || !check_no_flood(task))
        return false;
    if (task->inbox->from_relay) /* it was not there before */
        task->play.arrived = time_max(task->play.arrived, link_last_fetch(store, &task->link));
    if (names_contain(&task->inbox->stalled, task->play.tap->match.text)) {
        task->inbox->postponed++;
        return true;
    }
    bool ok = open_match(task) && play(task);
    txn_end(&task->txn);
    stored_release(&task->match);
    return ok;
}

static bool check_count(unsigned count, Error *error) {
    return count < MAX_TAPS_READ ||
           FAIL(error, ERR_LIMIT, "one input has a limit of %d taps", MAX_TAPS_READ);
}

/* Anyone who knows a topic or an address can send nonsense, which is not worth a word. */
bool inbox_take_taps(Inbox *inbox, const char *text, Time arrived) {
    Error *error = &inbox->app->error;
    bool sound = true;
    for (unsigned count = 0; sound && count <= MAX_TAPS_READ && (text = tap_find(text)); count++) {
        Tap tap = {0};
        Task task = {inbox, .play = {&tap, .arrived = arrived, .settings = &inbox->app->settings},
                     .error = error};
        bool ok = check_count(count, error) && tap_parse(&text, &tap, error) && take_tap(&task);
        inbox->found++;
        if (!ok && error_is_fault(error))
            inbox_stall(inbox, tap.match.text);
        if (!ok && (!inbox->polling || error_is_fault(error)))
            sound = inbox_refuse(inbox);
    }
    return sound;
}

/* Looks */

static bool note_look(App *app, const Link *link, Time time) {
    Time last = link_last_fetch(&app->store, link);
    LostTaps lost = {link->subject, last, time - (link->memory ? link->memory : 12 * HOUR),
                     "the relay may have forgotten a move while nothing was fetched",
                     .page_resends = true};
    Txn txn;
    if (!observe_is_new_fetch(last, time))
        return true;
    if (lost.from < lost.until && !lost_taps_note_in_all(app, lost))
        return false;
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              link_save_last_fetch(&app->store, link, time, &app->error);
    txn_end(&txn);
    return ok;
}

bool inbox_note_fetch(Inbox *inbox, const char *spec, Time time) {
    const Links *links = &inbox->links;
    if (!topic_is_for_requests(spec))
        return true;
    if (!need_links(inbox))
        return false;
    for (const Link *link = links->items; link < links->items + links->count; link++) {
        if (link->kind != LINK_GUEST || !link_has_relay(link))
            continue;
        Route requests = link_route(link, TOPIC_REQUESTS);
        if (strcmp(route_spec(&requests).text, spec) == 0)
            return note_look(inbox->app, link, time);
    }
    return true;
}
