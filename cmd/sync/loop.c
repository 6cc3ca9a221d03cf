#include "cmd/sync/loop.h"

#include "cmd/cli/act.h"
#include "cmd/cli/new_address.h"
#include "cmd/sync/events.h"
#include "cmd/sync/notify.h"
#include "cmd/sync/visit.h"
#include "cmd/view/screen.h"
#include "cmd/view/state.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "store/delivery/alert.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/delivery/reminder.h"
#include "store/match/clock_notes_file.h"
#include "store/match/handled.h"
#include "store/match/observe.h"
#include "store/match/sources.h"
#include "store/match/unread.h"
#include "store/people/contact.h"

/* What is done for each match between fetching and the last deliveries */

static void tell_standing(App *app, const StoredMatch *match, bool reminding) {
    const Game *game = &match->game;
    const char *line =
        formatted("%s: %s%s", match->name, words_standing(&match->copy.log.header, game),
                  screen_clock(" ", match));
    if (reminding && !game_deadline(game))
        line = formatted("%s Nothing has happened for %s.", line,
                         words_span(time_now() - match_last_change(&match->copy.log)));
    screen_add_sentence(&app->out, app->style, line);
    screen_add_advice(&app->out, app->style, match);
}

/* For a guest of an event, we only say that a member may claim. */
static bool wants_claim(const App *app, const StoredMatch *match) {
    return stored_owes_overdue(match) || (settings_is_on(&app->settings, SETTING_AUTO_CLAIM) &&
                                          stored_may_claim(match) && stored_can_vouch(match));
}

static bool claim_if_due(App *app, StoredMatch *match, SyncPass *pass, bool *claimed) {
    bool may_have_missed = sync_pass_may_have_missed(app, pass, match);
    Txn txn;
    if (pass->is_brief || may_have_missed || !wants_claim(app, match))
        return true;
    if (!sync_pass_look_for(app, match, &pass->changed, &may_have_missed))
        return false;
    bool ok = txn_open(&txn, &app->store, match, &app->error);
    Entry entry = {.seat = opponent(game_turn(&match->game)), .kind = ENTRY_CLAIM};
    if (stored_owes_overdue(match))
        entry = (Entry){.seat = game_turn(&match->game), .kind = ENTRY_OVERDUE};
    *claimed = ok && !may_have_missed && wants_claim(app, match);
    if (*claimed) {
        ok = act_add(app, &txn, match, entry);
        unread_note_own_result(match);
    }
    return txn_close(&txn, match, ok, &app->error);
}

static void tell_of_code(App *app, const StoredMatch *match) {
    if (match->ledger.routes.count == 0 && stored_is_remote(match))
        buffer_printf(&app->out, "Pass on its code: grasshopper code %s\n", match->name);
}

static bool play_what_is_due(App *app, StoredMatch *match, SyncPass *pass) {
    bool claimed = false;
    if (respond_is_due(match) && sync_pass_may_be_behind(app, pass, match))
        return true;
    if (!respond_is_due(match) && !claim_if_due(app, match, pass, &claimed))
        return false;
    unsigned before = game_entries(&match->game);
    if (respond_is_due(match) && !respond_if_due(app, match))
        return false;
    if (!claimed && game_entries(&match->game) == before)
        return true;
    if (stored_is_deadlocked(match))
        buffer_printf(&app->out, "%s: a remark tells your opponent of the dispute.\n", match->name);
    else if (!pass->is_brief &&
             (claimed || !stored_is_others_in_event(match) || !stored_is_live(match)))
        tell_standing(app, match, false);
    tell_of_code(app, match);
    names_include(&pass->changed, match->name);
    return true;
}

static bool take_along(App *app, StoredMatch *next, void *context) {
    SyncPass *pass = context;
    if (!respond_if_due(app, next))
        return false;
    app_say(app, "%s: %s", next->name, words_start(&next->copy.log.header));
    tell_of_code(app, next);
    names_include(&pass->changed, next->name);
    return sync_pass_add(app, next, pass);
}

static bool go_on_with_series(App *app, StoredMatch *match, SyncPass *pass) {
    return !stored_owes_next_game(match) || sync_pass_may_be_behind(app, pass, match) ||
           respond_with_next_games(app, match, take_along, pass);
}

static bool needs_keeping_up(const App *app, const StoredMatch *match) {
    return reminder_is_due(match, &app->settings, match->now) ||
           delivery_needs_renewal(match, match->now) || delivery_is_settled(match, match->now);
}

/* Reminds, feeds a relay again, and puts a settled match away. */
static bool keep_up(App *app, StoredMatch *match, const SyncPass *pass) {
    Txn txn;
    if (!needs_keeping_up(app, match))
        return true;
    bool opened = txn_open(&txn, &app->store, match, &app->error);
    bool reminding = reminder_raise(match, &app->settings, txn.now);
    if (delivery_needs_renewal(match, txn.now))
        delivery_renew(match, txn.now);
    if (!txn_close(&txn, match, opened, &app->error))
        return false;
    if (reminding && !app->at_prompt && !pass->is_brief && !stored_is_others_in_event(match))
        tell_standing(app, match, true);
    return true;
}

static bool secure_handled_mails(App *app, const StoredMatch *match) {
    Txn txn;
    if (!handled_is_only_a_cursor(&app->store, &match->copy.id))
        return true;
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              handled_copy_from_cursor(&app->store, &match->copy.id, &app->error);
    txn_end(&txn);
    return ok;
}

static bool advance(App *app, StoredMatch *match, void *context) {
    SyncPass *pass = context;
    /* A brief sync does not go by time alone, so it leaves a match that it has not read. */
    if (pass->is_brief && !names_contain(&pass->changed, match->name) &&
        !sources_were_read(match, &app->settings, &pass->read))
        return true;
    if (!play_what_is_due(app, match, pass) || !keep_up(app, match, pass) ||
        !secure_handled_mails(app, match))
        app_complain(app);
    if (alert_is_due(match, &app->settings))
        names_include(&pass->alerting, match->name);
    if (!sync_pass_add(app, match, pass)) /* so that a result is sent before the next game */
        return false;
    if (!go_on_with_series(app, match, pass))
        app_complain(app);
    return true;
}

/* A match that needs none of that, and owes nothing, is not loaded. Its note lists its sources. */

static bool describe_idle(const App *app, const StoredMatch *match, Buffer *note) {
    for (size_t i = 0; i < match->ledger.routes.count; i++) {
        const RouteState *state = &match->ledger.routes.items[i];
        if (delivery_is_due(match, state))
            return false;
        if (stored_is_remote(match) && route_type(&state->route)->two_way)
            buffer_printf(note, "%s\t", route_spec(&state->route).text);
    }
    return !linked_is_any_due(match) && !respond_is_due(match) && !stored_owes_next_game(match) &&
           !wants_claim(app, match) && !needs_keeping_up(app, match) &&
           !alert_is_due(match, &app->settings) &&
           !handled_is_only_a_cursor(&app->store, &match->copy.id);
}

static bool recall_sources(App *app, const char *name, const char *note, void *context) {
    (void)name;
    SyncPass *pass = context;
    Route route;
    for (RouteText spec; pass->fetch && scan_until(&note, "\t", spec.text, sizeof spec.text);
         scan_text(&note, "\t")) {
        if (!route_from_spec(&route, spec.text, &app->error))
            return false;
        sync_pass_add_source(pass, &route);
    }
    return true;
}

static bool visit_busy(App *app, unsigned flags, Visit visit, SyncPass *pass) {
    static const Shortcut idle = {"sync", describe_idle, recall_sources};
    return pick_each_by_index(app, PICK_AS_STORED | flags, &idle, visit, pass);
}

/* Noting the look */

/* `sync` may run every minute, and a store may have hundreds of matches. So a look is noted only
 * now and then, unless a person's command can do so in a single file. */
static bool is_worth_noting(const SyncPass *pass, Time last, bool is_one_file) {
    return pass->is_brief && is_one_file ? last != pass->first_run
                                         : observe_is_new_fetch(last, pass->first_run);
}

/* Returns whether it has changed anything. */
static bool add_look(const App *app, const SyncPass *pass, StoredMatch *match, bool is_alone) {
    bool is_synced = sources_were_read(match, &app->settings, &pass->read);
    bool is_new = is_synced && is_worth_noting(pass, match->synced, is_alone);
    if (is_new)
        match->synced = match->ledger.routes.last_fetch = pass->first_run;
    if (pass->is_brief ? !is_synced : sync_pass_may_have_missed(app, pass, match))
        return is_new;
    return observe_fetch(match, pass->first_run) || is_new;
}

static bool save_look(App *app, const SyncPass *pass, StoredMatch *match, bool is_alone) {
    Txn txn;
    /* Trying it on this copy spares most matches the lock. */
    if (!add_look(app, pass, match, is_alone))
        return true;
    bool opened = txn_open(&txn, &app->store, match, &app->error);
    add_look(app, pass, match, is_alone);
    return txn_close(&txn, match, opened, &app->error);
}

static bool note_own_look(App *app, StoredMatch *match, void *pass) {
    if (!save_look(app, pass, match, false))
        app_complain(app);
    return true;
}

static bool note_only_look(App *app, StoredMatch *match, void *pass) {
    return save_look(app, pass, match, true);
}

bool sync_note_read(App *app, SyncPass *pass, const Names *matches) {
    return pick_each_of(app, matches, PICK_AS_STORED | PICK_QUIETLY,
                        matches->count == 1 ? note_only_look : note_own_look, pass);
}

/* Where a source or a match could not be read, each of the other matches notes it by itself. */
bool sync_note_look(App *app, SyncPass *pass) {
    Txn txn;
    Time last;
    if (pass->is_partial || file_is_absent(app->store.data))
        return true;
    if (store_load_last_fetch(&app->store, &last, IGNORED) && !is_worth_noting(pass, last, true))
        return true;
    if (app->status == STATUS_STORE || !sync_pass_has_read_all(pass))
        return pick_each(app, PICK_AS_STORED | PICK_QUIETLY, note_own_look, pass);
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              store_save_last_fetch(&app->store, pass->first_run, &app->error);
    txn_end(&txn);
    return ok;
}

/* The whole */

static bool add_chosen_routes(App *app, SyncPass *pass) {
    AUTO(Names) specs = {0};
    return contacts_add_sources(&specs, &app->store, &app->error) &&
           sync_pass_add_specs(app, pass, &specs);
}

static bool add_links(App *app, SyncPass *pass) {
    Links links = {0};
    bool ok = true;
    if (!links_load(&app->store, &links, &app->error) && !pass->quiet)
        app_complain(app);
    for (size_t i = 0; ok && i < links.count; i++) {
        sync_pass_add_link(pass, &links.items[i]);
        ok = true;
    }
    free(links.items);
    return ok;
}

bool sync_add_store(App *app, SyncPass *pass) {
    Routes routes;
    if (!visit_busy(app, pass->quiet ? PICK_QUIETLY : 0, sync_pass_add, pass))
        return false;
    if (!default_routes_load(&app->store, &routes, &app->error))
        return false;
    sync_pass_add_sources(pass, &routes);
    if (!add_chosen_routes(app, pass))
        return false;
    if (!add_links(app, pass) || !events_add_sources(app, pass))
        return false;
    routes_of_mailboxes(&routes, &app->settings);
    sync_pass_add_sources(pass, &routes);
    return true;
}

static bool add_state(App *app, StoredMatch *match, void *states) {
    (void)app;
    json_append(states, state_full(match));
    return true;
}

static bool has_rested_route(const StoredMatch *match, const SyncPass *pass) {
    for (size_t i = 0; i < match->ledger.routes.count; i++) {
        const RouteState *state = &match->ledger.routes.items[i];
        if (delivery_count_pending(match, state) && state->failures && !state->disabled &&
            !state->not_before && state->tried < pass->first_run)
            return true;
    }
    return false;
}

static bool report_owed(App *app, StoredMatch *match, void *context) {
    const SyncPass *pass = context;
    if (!pass->quiet)
        announce_pending(app, match);
    else if (delivery_is_pending(match))
        app_raise(app, STATUS_UNDELIVERED);
    if (!pass->quiet && has_rested_route(match, pass))
        app_warn(app, "after so many failures, sync waits; 'grasshopper send %s' tries now",
                 match->name);
    return true;
}

void sync_fetch(App *app, SyncPass *pass) {
    sync_pass_run(app, pass);
    pass->fetch = pass->has_postponed;
    if (pass->fetch)
        sync_pass_run(app, pass);
}

bool sync_advance(App *app, SyncPass *pass, const Names *matches) {
    const unsigned flags = PICK_AS_STORED | PICK_QUIETLY; /* damage has been reported by now */
    names_release(&pass->matches);
    if (!events_advance(app, pass, false))
        return false;
    if (matches ? !pick_each_of(app, matches, flags, advance, pass)
                : !visit_busy(app, flags, advance, pass))
        return false;
    sync_pass_run(app, pass);
    return events_advance(app, pass, !pass->is_brief); /* for the games that have only now ended */
}

bool sync_once(App *app, SyncPass *pass) {
    const unsigned again = PICK_AS_STORED | PICK_QUIETLY; /* damage has been reported by then */
    if (!new_address_tell(app) && !pass->quiet)
        app_complain(app);
    if (!sync_add_store(app, pass))
        return false;
    sync_fetch(app, pass);
    if (!sync_note_look(app, pass))
        app_complain(app);
    if (!sync_advance(app, pass, NULL))
        return false;
    names_include_all(&pass->alerting, &pass->changed); /* some may be archived */
    notify_user(app, &pass->alerting, pass->is_partial);
    app_reply(app, cJSON_CreateArray());
    return pick_each_of(app, &pass->changed, again, add_state, app->reply) &&
           pick_each_of(app, &pass->matches, again, report_owed, pass);
}
