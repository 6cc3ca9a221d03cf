/* Takes what comes by links into the inbox: taps from their pages, and our own states. */
#include "cmd/sync/inbox.h"

#include "cmd/cli/act.h"
#include "cmd/sync/intent.h"
#include "cmd/sync/link_sender.h"
#include "cmd/sync/page_check.h"
#include "cmd/sync/sync.h"
#include "cmd/view/link_cipher.h"
#include "cmd/view/page.h"
#include "core/text/text.h"
#include "store/delivery/linked.h"
#include "store/match/intake.h"
#include "store/match/sources.h"

enum {
    MOST_TAPS = 200,      /* from one link at one time; a page sends again what has had no answer */
    MAX_TAPS_READ = 5000, /* good or bad, in one text */
};

typedef struct {
    Link link;
    TapPlay play;
    bool is_refused, is_answered;
    Error refusal;
} TakenTap;

/* Whose it is */

static bool fail_unknown(Error *error) {
    error_set(error, ERR_FORGED, "the text was not made by a link that can play on this device");
    return FAIL_HINT(error, "it may be damaged, or its link revoked; 'grasshopper link' gives one");
}

static bool load_links(Inbox *inbox, Error *error) {
    return inbox->links.count > 0 || links_load(&inbox->app->store, &inbox->links, error) ||
           error->code == ERR_DAMAGED;
}

static bool find_link(Inbox *inbox, Tap *tap, Link *found, Error *error) {
    const Store *store = &inbox->app->store;
    if (!load_links(inbox, error))
        return false;
    FOR_EACH (link, &inbox->links)
        if (link->kind != LINK_WATCH &&
            same_text(secret_name(&link->secret).text, tap->link.text) &&
            (!tap->is_encrypted || link_decrypt_tap(tap, &link->secret)) &&
            tap_is_genuine(tap, &link->secret)) {
            *found = *link;
            return true;
        }
    /* The tap may be of a link whose file is damaged. `sync` reports those by itself. */
    Links all = {0};
    bool is_whole = inbox->polling || links_load(store, &all, error);
    free(all.items);
    return is_whole && fail_unknown(error);
}

static bool check_no_flood(Inbox *inbox, const Tap *tap, Error *error) {
    size_t count = 0;
    FOR_EACH_NAME (link, &inbox->heard)
        count += same_text(link, tap->link.text);
    if (count >= MOST_TAPS)
        return FAIL(error, ERR_LIMIT, "there is a limit of %d taps at once", MOST_TAPS);
    names_add(&inbox->heard, tap->link.text);
    return true;
}

/* Other devices. A tap by the user's own link is signed, so it needs the same check as a command.
 */

static bool may_be_behind(const App *app, const StoredMatch *match, const Names *read) {
    return stored_is_remote(match) &&
           devices_doubt(&app->store, &app->settings, match, read) > DOUBT_UNLIKELY;
}

/* For a tap that has not come by a relay. It names the board that it was made on, so no news can
 * make it mean something else. */
static bool fetch_and_check_devices(App *app, const Tap *tap) {
    AUTO(StoredMatch) match = {0};
    const Names *read = &app->sync->read;
    if (!store_load_by_id(&app->store, tap->match.text, &match, IGNORED) ||
        linked_find_answer(&match, LINK_OWN, tap) || !may_be_behind(app, &match, read))
        return true;
    return intent_refresh(app, &match, NO_INTENT) && act_check_devices(app, &match, read);
}

/* Playing and answering */

/* The tap is offered again by a later run. */
static bool postpone(Incoming *incoming) {
    incoming->inbox->postponed++;
    incoming->is_dismissed = true;
    return true;
}

static bool apply_tap(Incoming *incoming, void *item) {
    Inbox *inbox = incoming->inbox;
    StoredMatch *match = &incoming->match;
    Error *error = incoming->error;
    TakenTap *taken = item;
    const Tap *tap = taken->play.tap;
    AUTO(Buffer) reason = {0};
    /* The link may have been revoked since it was found, and the match may be another guest's. */
    LinkKind kind = taken->play.kind = linked_kind_of(match, &taken->link);
    if (kind == LINK_KIND_COUNT)
        return fail_unknown(error);
    const char *reason_to_wait = linked_why_held_back(match, kind);
    if (reason_to_wait && !inbox->polling)
        return FAIL(error, ERR_BEHIND, "%s: %s", match->name, reason_to_wait);
    if (reason_to_wait)
        return postpone(incoming);
    /* Whatever the relay says, the tap was not there at the last fetch. */
    if (inbox->from_relay)
        taken->play.arrived = time_max(taken->play.arrived, time_min(match->synced, match->now));

    incoming->is_repeat = linked_find_answer(match, kind, tap);
    if (incoming->is_repeat) {
        linked_note_repeat(match, kind);
        return txn_save(&incoming->txn, match, error);
    }
    bool is_in_doubt =
        kind == LINK_OWN && inbox->from_relay &&
        may_be_behind(inbox->app, match, inbox->read_before ? inbox->read_before : &(Names){0});
    /* The match's routes have not been tried yet in the first run, or in a fetch for another match.
     */
    if (is_in_doubt && (!inbox->read_before || inbox->is_brief))
        return postpone(incoming);
    if (is_in_doubt)
        error_set(
            error, ERR_UNREACHED,
            "your other device may have played on, so nothing was signed; move at the terminal");
    taken->is_refused = is_in_doubt || !tap_play(&incoming->txn, match, &taken->play, error);
    if (taken->is_refused) {
        text_add_tidy(&reason, error->message);
        error_set(&taken->refusal, error->code, "%s", buffer_text(&reason));
        if (error_is_fault(error) || !txn_load(&incoming->txn, tap->match.text, match, error))
            return false;
    }
    /* The answer is saved after the match, so that it never tells of an entry that was lost. */
    taken->is_answered =
        linked_answer(match, kind, tap, taken->is_refused ? taken->refusal.message : NULL);
    incoming->is_repeat = !taken->is_refused && !taken->play.rematch[0];
    names_include(&inbox->answered, match->name);
    return txn_save(&incoming->txn, match, error);
}

static bool tell_of_tap(Incoming *incoming, void *item) {
    Inbox *inbox = incoming->inbox;
    const TakenTap *taken = item;
    const char *name = incoming->match.name;
    if (taken->is_refused) {
        const char *sentence =
            formatted("a tap from %s played nothing: %s",
                      taken->link.kind == LINK_OWN ? "your phone" : link_holder(&taken->link),
                      taken->refusal.message);
        if (!inbox->polling)
            return FAIL(incoming->error, taken->refusal.code, "%s: %.900s", name, sentence);
        if (taken->is_answered)
            inbox_tell(incoming, "%s.", sentence);
    } else if (taken->play.rematch[0]) {
        inbox_tell(incoming, "a rematch from your phone is called %s.", taken->play.rematch);
        names_include(&inbox->changed, taken->play.rematch);
    } else if (taken->play.tap->wants_rematch && !inbox->app->at_prompt) {
        inbox_tell(incoming, "to agree: grasshopper rematch %s", name);
    }
    return true;
}

/* Anyone who knows a topic or an address can send nonsense, which is not worth a word. */
static const InboxKind taps = {REFUSAL_IS_PASSED_OVER, .apply = apply_tap, .tell = tell_of_tap};

/* Reads the next tap, and checks all that needs no transaction. */
static bool read_tap(Inbox *inbox, const char **text, Tap *tap, TakenTap *taken) {
    App *app = inbox->app;
    if (!tap_parse(text, tap, &app->error))
        return false;
    bool is_from_new_page = tap->is_encrypted;
    if (!find_link(inbox, tap, &taken->link, &app->error) ||
        !check_no_flood(inbox, tap, &app->error))
        return false;
    if (is_from_new_page && !taken->link.readable && !page_check_note_new(app))
        return false;
    return inbox->from_relay || taken->link.kind != LINK_OWN || fetch_and_check_devices(app, tap);
}

bool inbox_take_taps(Inbox *inbox, const char *text, Time arrived) {
    Error *error = &inbox->app->error;
    bool sound = true;
    for (unsigned count = 0; sound && (text = tap_find(text)); count++) {
        STRING_SCOPE;
        Tap tap = {0};
        TakenTap taken = {
            .play = {.tap = &tap, .arrived = arrived, .settings = &inbox->app->settings}};
        inbox->found++;
        if (count == MAX_TAPS_READ) {
            error_set(error, ERR_LIMIT, "one input has a limit of %d taps", MAX_TAPS_READ);
            return inbox->polling || inbox_refuse(inbox);
        }
        if (read_tap(inbox, &text, &tap, &taken))
            sound = inbox_take(inbox, &taps, tap.match.text, &taken);
        else if (!inbox->polling || error_is_fault(error))
            sound = inbox_refuse(inbox);
    }
    return sound;
}

/* Our own states */

typedef struct {
    const Link *link;
    ShownState state;
} FoundState;

static bool apply_state(Incoming *incoming, void *item) {
    const FoundState *found = item;
    LinkKind kind = linked_kind_of(&incoming->match, found->link);
    if (kind == LINK_KIND_COUNT)
        return true;
    linked_note_state(&incoming->match, kind, found->state.entries, found->state.serial);
    return txn_save(&incoming->txn, &incoming->match, incoming->error);
}

/* The link is loaded afresh, since the user may have replaced it meanwhile. */
static bool revoke_again(App *app, const Link *link) {
    AUTO(Txn) txn = {0};
    Link present;
    if (!app_begin(app, &txn) ||
        !link_load(&app->store, link->kind, link->subject, &present, &app->error))
        return false;
    if (!same_text(present.secret.text, link->secret.text))
        return true;
    if (!last_word_of_link(&txn, link, &app->error))
        return false;
    app_say(app, "The ntfy server shows that %s has been revoked, so it is dead here too.",
            link_is_for_guest(link->kind) ? formatted("the link of %s", link_holder(link))
                                          : "a link");
    return true;
}

bool inbox_take_link_state(Inbox *inbox, const char *topic, const char *text) {
    static const InboxKind states = {REFUSAL_IS_PASSED_OVER, .apply = apply_state};
    if (!load_links(inbox, &inbox->app->error))
        return inbox_refuse(inbox);
    FOR_EACH (link, &inbox->links) {
        FoundState found = {link};
        if (!same_text(secret_topic(&link->secret, TOPIC_STATES), topic) ||
            !link_read_state(link, text, &found.state))
            continue;
        if (found.state.is_revoked)
            return revoke_again(inbox->app, link) || inbox_refuse(inbox);
        return inbox_take(inbox, &states, found.state.match.text, &found);
    }
    return true;
}
