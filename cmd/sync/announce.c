#include "cmd/sync/announce.h"

#include "cmd/sync/visit.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "cmd/view/words.h"
#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/person.h"
#include "store/match/routing.h"
#include "store/match/unread.h"

/* A match as it stands */

void announce_state(App *app, StoredMatch *match) {
    app_clear_screen(app);
    screen_add_match(&app->out, app->style, match);
    screen_add_delivery(&app->out, app->style, match);
    if (app->json)
        app_reply(app, state_full(match));
}

void announce_by_name(App *app, const char *name) {
    AUTO(StoredMatch) match = {0};
    bool sound = store_load_match(&app->store, name, &match, IGNORED);
    app_reply(app, sound ? state_full(&match) : cJSON_CreateObject());
    if (!sound)
        json_set_text(app->reply, "match", name);
}

static void note_seen(App *app, StoredMatch *match, bool entries, bool fingerprint) {
    EntryCounts shown = stored_counts(match);
    bool has_news = entries && (unread_has_any(match) || unread_has_result(match));
    AUTO(Txn) txn = {0};
    if (app->json || !(has_news || fingerprint))
        return;
    app_flush(app);
    if (app->status == STATUS_STORE || !txn_open(&txn, &app->store, match, IGNORED))
        return;
    if (has_news)
        unread_note_shown(match, shown);
    if (fingerprint)
        person_note_fingerprint_shown(match);
    (void)txn_save(&txn, match, IGNORED); /* the news is then shown again */
}

void announce_entries_seen(App *app, StoredMatch *match) {
    note_seen(app, match, true, false);
}

void announce_screen_seen(App *app, StoredMatch *match) {
    note_seen(app, match, screen_has_room_for_unread(match), screen_has_fingerprint(match));
}

void announce_screen_printed(App *app, StoredMatch *match) {
    note_seen(app, match, app_is_watched(app) && screen_has_room_for_unread(match),
              screen_has_fingerprint(match));
}

/* How an invitation gets to the other player, and their answer back */

/* Their store reads a topic for good once they have played there. After a failure the code is
 * printed, which does no harm. */
static bool is_listened_to(Store *store, const char *person, const Route *topic) {
    AUTO(Names) names = {0};
    AUTO(StoredMatch) other = {0};
    Contact contact;
    if (contact_load(store, person, &contact, IGNORED) && contact.key.text[0])
        (void)store_list_matches(store, ALL_MATCHES, &names, IGNORED);
    FOR_EACH_NAME (name, &names) {
        if (!store_load_match(store, name, &other, IGNORED) || !person_name(&other))
            continue;
        bool was_played = other.game.phase != PHASE_INVITED && other.game.phase != PHASE_DECLINED;
        if (was_played && text_equal_folded(person_name(&other), person) &&
            ledger_find(&other.ledger, topic))
            return true;
    }
    return false;
}

static bool reaches_them(App *app, const StoredMatch *match, const Route *route) {
    const ReplyRoutes *reply = &match->ledger.reply;
    bool is_theirs = route_is_shared_as(route, reply->asked);
    if (route_type(route)->target == TARGET_TOPIC)
        return (is_theirs || route_is_shared_as(route, reply->shared)) &&
               is_listened_to(&app->store, person_name(match), route);
    bool is_whole_in_chat = route_type(route)->is_chat &&
                            (stored_header(match)->invited_key[0] || !reply->shared.text[0] ||
                             !delivery_hides_reply(match, route));
    return route_has_files(route) || is_whole_in_chat || is_theirs;
}

static bool is_mailed(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (state->opened && route_type(&state->route)->target == TARGET_ADDRESS)
            return true;
    return false;
}

static bool invitation_is_carried(App *app, const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (state->opened && reaches_them(app, match, &state->route))
            return true;
    return is_mailed(match);
}

/* A mailbox holds the answer only if they have been given its address. */
static bool answer_is_fetched(App *app, const StoredMatch *match) {
    bool knows_address =
        scan_text(&(const char *){match->ledger.reply.shared.text}, "mail+") || is_mailed(match);
    return ledger_has_two_way_route(&match->ledger) ||
           (knows_address && settings_name_mailbox(&app->settings));
}

static void invitation_explain(App *app, const StoredMatch *match, bool by_hand) {
    bool is_fetched = answer_is_fetched(app, match);
    FOR_EACH (state, &match->ledger.routes)
        if (route_has_files(&state->route) && state->opened)
            app_print(app,
                      "The invitation is in the %s. To take it up, %s runs\n"
                      "  grasshopper accept --%s %s\n",
                      state->route.kind == ROUTE_FOLDER ? "folder" : "repository",
                      person_name(match), route_type(&state->route)->name,
                      words_for_shell(strchr(route_shared_spec(&state->route).text, '+') + 1));
    if (by_hand)
        app_print(app, "They paste it into 'grasshopper play' or 'grasshopper receive', "
                       "and accept.\n");
    else
        app_print(app, "Should it not reach them, give them the code: grasshopper code %s\n",
                  match->name);
    if (app->at_prompt)
        buffer_add(&app->out, is_fetched ? "'play' fetches their answer.\n"
                                         : "Paste their answer at this prompt.\n");
    else if (is_fetched)
        app_print(app, "'grasshopper status' and 'grasshopper move' fetch their answer.\n");
    else
        app_print(app, "You take in their answer with 'grasshopper receive', or in 'play'.\n");
    if (match->ledger.routes.count > 0 && ledger_has_only_chats(&match->ledger) &&
        !match->ledger.reply.shared.text[0])
        app_print(app, "To avoid pasting turns, add --git URL, --folder DIR or --webhook "
                       "ntfy+https://ntfy.sh\n");
}

/* Sending */

void announce_list_pending(const StoredMatch *match, Names *failed, Names *waiting) {
    FOR_EACH (state, &match->ledger.routes)
        if (delivery_count_pending(match, state) || delivery_has_lapsed(match, state))
            names_add(state->problem[0] ? failed : waiting,
                      formatted("%s: %s", match->name, screen_route(match, state)));
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_pending(match, kind))
            names_add(match->ledger.links[kind].progress.problem[0] ? failed : waiting,
                      formatted("%s: %s", match->name, screen_link(match, kind)));
}

void announce_pending(App *app, const StoredMatch *match) {
    AUTO(Names) lines = {0};
    if (delivery_is_pending(match))
        app_raise(app, STATUS_UNDELIVERED);
    if (!app_has(app, OPT_QUIET))
        announce_list_pending(match, &lines, &lines);
    FOR_EACH_NAME (line, &lines)
        app_warn(app, "%s", line);
}

static bool report_pending(App *app, StoredMatch *match, void *context) {
    const Sync *sync = context;
    if (sync_was_overtaken(sync, match))
        return true;
    if (sync->quiet || names_contain(&sync->summed_up, match->name)) {
        app_raise(app, delivery_is_pending(match) ? STATUS_UNDELIVERED : STATUS_DONE);
        return true;
    }
    announce_pending(app, match);
    if (sync->backs_off && delivery_is_backing_off(match, sync->started))
        app_warn(app, "after so many failures, sync waits; 'grasshopper send %s' tries now",
                 match->name);
    return true;
}

bool announce_pending_of(Sync *sync) {
    return pick_each_of(sync->app, &sync->sending, PICK_AS_STORED | PICK_QUIETLY, report_pending,
                        sync);
}

/* The ledgers then say how it went. */
void announce_send(App *app, const char *name) {
    if (!app->sync->failed_since)
        app->sync->failed_since = time_now();
    helper_run(app, "send", "--quiet", name);
}

static bool has_working_route(const StoredMatch *match) {
    FOR_EACH (state, &match->ledger.routes)
        if (!delivery_count_pending(match, state) && !delivery_has_lapsed(match, state) &&
            delivery_carries_turns(match, &state->route) &&
            !ledger_awaits_consent(&match->ledger, &state->route))
            return true;
    return false;
}

void announce_code(App *app, const StoredMatch *match) {
    if (seat_of_peer(match) == NOBODY)
        return;
    AUTO(Buffer) code = {0};
    bool inviting = match->game.phase == PHASE_INVITED && !match->game.is_agreed;
    bool by_hand = inviting ? !invitation_is_carried(app, match) : !has_working_route(match);
    if (!stored_write_turn(match, &app->store, TURN_LATEST, &code, &app->error)) {
        app_warn(app, "saved, but there is no turn code: %s", app->error.message);
    } else if (by_hand) {
        app_print(app, "\n");
        app_say(app,
                "Send this to %s, by any messenger:", stored_player(match, seat_of_peer(match)));
        app_print(app, "\n%s%s", code.data, inviting ? "\n" : "");
    }
    if (inviting)
        invitation_explain(app, match, by_hand);
    if (app->json)
        json_set_buffer(app->reply, "code", &code);
}

void announce_link(App *app, const StoredMatch *match) {
    if (!linked_goes_by_hand(match) || app->json || app->shows_link)
        return;
    app_print(app, "\n");
    helper_run(app, "link", NULL, match->name);
}

static void tell_if_guest_is_unreached(App *app, const StoredMatch *match) {
    const Guest *guest = &match->ledger.guest;
    if (linked_is_pending(match, LINK_GUEST) && !guest->address.text[0])
        app_print(app, "\nTo pass this board on by hand: grasshopper link %s\n", match->name);
    if (link_exists(&match->links[LINK_GUEST]))
        return;
    if (guest->stopped)
        app_print(app, "\nYour guest has asked for no more mail, and has not been told.\n");
    else if (guest->secret.text[0] && !guest->address.text[0])
        app_print(app, "\nYour guest has no link. For a new one: grasshopper link %s\n",
                  match->name);
}

/* Whether our last entry stops our clock, and has not reached the route that the opponent reads. */
static bool is_unheard_on_the_clock(const StoredMatch *match) {
    SeatView view = stored_view(match);
    if (!view.has_shared_route || !match->role || !stored_deadline(match))
        return false;
    unsigned length = stored_chain_length(match, view.seat);
    EntryKind last =
        view.sent < length ? stored_entry(match, view.seat, length)->kind : ENTRY_REMARK;
    return last == ENTRY_MOVE || (last == ENTRY_PAUSE && stored_turn(match) == view.seat);
}

void announce_sent(App *app, const StoredMatch *match) {
    announce_pending(app, match);
    if (delivery_is_pending(match))
        app_warn(app, "saved all the same; 'grasshopper send %s' tries again", match->name);
    if (is_unheard_on_the_clock(match))
        app_warn(app,
                 "until it is delivered your clock runs on for %s, who can claim a day after the "
                 "deadline; 'grasshopper code %s' gives a code to pass on",
                 person_name(match), match->name);
    tell_if_guest_is_unreached(app, match);
    if (app->json)
        app_reply(app, state_full(match));
    announce_code(app, match);
    announce_link(app, match);
}

/* A new mail address */

typedef struct {
    const OwnAddresses *addresses;
    unsigned count; /* of the matches that have been told */
} AddressNews;

static bool tell_of_address(App *app, StoredMatch *match, void *context) {
    AddressNews *news = context;
    Txn txn;
    if (!own_address_is_news_to(news->addresses, match))
        return true;
    bool ok = app_open(app, &txn, match);
    if (ok && own_address_is_news_to(news->addresses, match))
        ok = own_address_tell(&txn, match, news->addresses, &app->error);
    if (txn_close(&txn, match, ok, &app->error))
        news->count++;
    else if (error_is_fault(&app->error))
        return false;
    else
        app_warn(app, "%s: your opponent cannot be told of your new address: %s", match->name,
                 app->error.message);
    return true;
}

bool new_address_tell(App *app) {
    AUTO(OwnAddresses) own = {0};
    AUTO(Txn) txn = {0};
    if (!own_addresses_load(&own, &app->store, &app->settings, &app->error))
        return false;
    if (!own_address_is_new(&own))
        return true;
    AddressNews news = {&own};
    bool has_told_all =
        own.known.count == 0 || pick_each(app, PICK_AS_STORED, tell_of_address, &news);
    if (news.count > 0)
        app_print(app, "A remark tells of your new address in %u match%s.\n", news.count,
                  news.count == 1 ? "" : "es");
    return has_told_all && app_begin(app, &txn) && own_addresses_save(&txn, &own, &app->error);
}

/* What has been advanced */

/* What another command adds just after our sending is no failure of ours, so it is sent too. */
static void send_and_reload(App *app, StoredMatch *match) {
    unsigned length;
    do {
        length = game_entries(&match->game);
        announce_send(app, match->name);
        if (!store_reload(&app->store, match, &app->error)) {
            app_warn(app, "%s", app->error.message);
            return;
        }
    } while (delivery_is_pending(match) && game_entries(&match->game) != length);
}

void announce_change(App *app, StoredMatch *match, Advanced advanced, Sync *sync) {
    cJSON *first_reply = app->reply;
    (void)sync;
    if (advanced.is_new) {
        app->reply = NULL;
        app_print(app, "\n");
    }
    if (advanced.is_new && app->at_prompt) { /* which keeps the last board of the game before */
        app_print(app, "The next game is %s.\n", match->name);
    } else {
        app_clear_screen(app);
        screen_add_match(&app->out, app->style, match);
        announce_screen_printed(app, match);
    }
    if (delivery_is_pending(match)) {
        app_print(app, "\n");
        send_and_reload(app, match);
        screen_add_routes(&app->out, app->style, match, false);
    }
    announce_sent(app, match);
    if (advanced.is_new) /* the command's reply is the state of the game that it changed */
        app_reply(app, first_reply);
}

static void tell_standing(App *app, const StoredMatch *match, bool is_reminder) {
    const Game *game = &match->game;
    const char *line =
        formatted("%s: %s%s", match->name, words_standing(stored_header(match), game),
                  screen_clock(" ", match));
    if (is_reminder && !game_deadline(game))
        line = formatted("%s Nothing has happened for %s.", line,
                         words_span(time_now() - stored_last_change(match)));
    app_say(app, "%s", line);
    screen_add_advice(&app->out, app->style, match);
}

void announce_progress(App *app, StoredMatch *match, Advanced advanced, Sync *sync) {
    /* An event's other games may be hundreds, so only their ends are news. */
    bool is_others = stored_is_others_in_event(match);
    if (advanced.is_new || (advanced.done & (DUE_PLAY | DUE_CLAIM))) {
        if (advanced.is_new)
            app_say(app, "%s: %s", match->name, words_start(stored_header(match)));
        else if (stored_is_deadlocked(match))
            app_print(app, "%s: a remark tells your opponent of the dispute.\n", match->name);
        else if (!sync->is_brief &&
                 ((advanced.done & DUE_CLAIM) || !is_others || !stored_is_live(match)))
            tell_standing(app, match, false);
        if (match->ledger.routes.count == 0 && stored_is_remote(match))
            app_print(app, "Pass on its code: grasshopper code %s\n", match->name);
        names_include(&sync->changed, match->name);
    }
    if ((advanced.done & DUE_REMINDER) && !app->at_prompt && !sync->is_brief && !is_others)
        tell_standing(app, match, true);
}
