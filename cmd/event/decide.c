/* event start, withdraw, reopen and rule: the organiser's decisions. Each fetches first, so that it
 * rests on all that the members have sent. */
#include "cmd/event/event.h"

/* Fills in a decision for the event as it stands; or refuses. */
typedef bool Choice(App *app, const StoredEvent *stored, const Progress *progress,
                    Decision *decision);

/* While anybody may yet join, the route is read from its start, since a request that was refused
 * earlier may be acceptable now. */
bool event_prepare_decision(App *app, StoredEvent *stored) {
    const Route *route = stored_event_route(stored);
    AUTO(Sync) sync = {app};
    AUTO(Txn) txn = {0};
    Status status = app->status;
    if (!stored_event_is_ours(stored))
        return FAIL(&app->error, ERR_NOT_ORGANISER, "only %s, who organises %s, can decide that",
                    stored->event.roster.organiser, stored->name);
    if (!stored_event_check_key(&app->store, stored, &app->error) || !app_begin(app, &txn))
        return false;
    if (route && (event_words_absent(&stored->event)[0] || event_takes_sign_ups(&stored->event)) &&
        !source_read_again(&app->store, route, &app->error))
        return false;
    txn_end(&txn);
    bool is_current = event_catch_up(&sync, stored);
    if (app->status == STATUS_REFUSED) /* what others have sent was refused, not this command */
        app->status = status;
    return is_current;
}

static bool decide(App *app, StoredEvent *stored, Choice *choose) {
    Progress progress;
    Decision decision;
    AUTO(Txn) txn = {0};
    if (!stored_event_open(&txn, &app->store, stored, &app->error) ||
        !event_survey(app, stored, &progress) || !choose(app, stored, &progress, &decision))
        return false;
    decision.time = time_max(decision.time, txn.now);
    stored->ended = 0;
    return event_decide(&stored->event, decision, &app->error) && event_commit(app, stored, &txn);
}

/* start */

static bool choose_start(App *app, const StoredEvent *stored, const Progress *progress,
                         Decision *decision) {
    const char *absent = event_words_absent(&stored->event);
    if (absent[0]) {
        error_set(&app->error, ERR_NOT_JOINED, "not everybody has joined: %.900s", absent);
        return FAIL_HINT(&app->error,
                         "wait, or go on without them: grasshopper event withdraw %s PLAYER",
                         stored->name);
    }
    if (progress->table.game_count == 0) {
        error_set(&app->error, ERR_LIMIT, "an event needs at least %d players", MIN_ENTRANTS);
        return FAIL_HINT(&app->error, "%sgrasshopper event add %s PLAYER",
                         event_takes_sign_ups(&stored->event) ? "wait for more to sign up, or: "
                                                              : "",
                         stored->name);
    }
    *decision =
        (Decision){DECISION_OPEN, stored->event.roster.by_rounds ? 0 : progress->table.rounds - 1};
    return true;
}

static bool has_link(const StoredEvent *stored, unsigned player) {
    return stored_event_find_route(stored, EVENT_ROUTE_LINK, player) &&
           !event_withdrawal(&stored->event, player);
}

static bool make_links(App *app, const StoredEvent *stored) {
    Link link;
    if (!event_check_links(app, stored))
        return false;
    for (unsigned guest = 0; guest < MAX_ENTRANTS; guest++)
        if (has_link(stored, guest) &&
            !link_setup(app, LINK_GUEST, stored_event_link_subject(stored, guest), &link))
            return false;
    return true;
}

/* Shows each guest's link, and adds it to the reply. A link without a relay holds just one board,
 * so the user is sent to `link` for that. */
static bool show_links(App *app, const StoredEvent *stored) {
    cJSON *urls = cJSON_CreateObject();
    json_set(app->reply, "links", urls);
    for (unsigned guest = 0; guest < MAX_ENTRANTS; guest++) {
        Link link;
        if (!has_link(stored, guest))
            continue;
        const char *name = event_player(&stored->event, guest);
        AUTO_JSON cJSON *shown = cJSON_CreateObject();
        app_print(app, "\n");
        if (!link_load(&app->store, LINK_GUEST, stored_event_link_subject(stored, guest), &link,
                       &app->error))
            return false;
        if (!link_has_relay(&link))
            app_print(app, "For each move of %s, pass on what 'grasshopper link MATCH' prints.\n",
                      name);
        else if (!link_show(app, &link, NULL, shown))
            return false;
        json_set_text(urls, name, json_string(shown, "url"));
    }
    return true;
}

/* Run again, it finishes a start that was cut short. */
bool event_start(App *app, StoredEvent *stored) {
    if (!event_prepare_decision(app, stored))
        return false;
    if (event_open_rounds(&stored->event))
        return event_announce(app, stored) && show_links(app, stored);
    return make_links(app, stored) && decide(app, stored, choose_start) && show_links(app, stored);
}

/* withdraw and reopen */

static bool find_player(App *app, const StoredEvent *stored, unsigned *player) {
    const char *name = app->args.words[0];
    *player = roster_find_typed(&stored->event.roster, name);
    if (*player != NO_ENTRANT)
        return true;
    error_set(&app->error, ERR_BAD_NAME, "'%.130s' names no one player of %s", name, stored->name);
    return FAIL_HINT(&app->error, "'grasshopper event status %s' lists the players", stored->name);
}

static bool choose_reopening(App *app, const StoredEvent *stored, const Progress *progress,
                             Decision *decision) {
    const Event *event = &stored->event;
    unsigned player;
    if (!find_player(app, stored, &player))
        return false;
    const Decision *joining = event_joining(event, player);
    if (progress->open_rounds > 0)
        return FAIL(&app->error, ERR_SEAT_TAKEN, "%s has started, so its players are final",
                    stored->name);
    if (!event_withdrawal(event, player) && (!joining || player == stored_event_own_player(stored)))
        return FAIL(&app->error, ERR_NOT_JOINED,
                    "nobody else has joined as %s, who has not been withdrawn either",
                    event_player(event, player));
    /* A reopening voids the event codes before its date, which must include the one that joined. */
    *decision = (Decision){DECISION_REOPEN, player, .time = joining ? joining->time : 0};
    return true;
}

static bool choose_withdrawal(App *app, const StoredEvent *stored, const Progress *progress,
                              Decision *decision) {
    unsigned player;
    if (!find_player(app, stored, &player))
        return false;
    if (event_withdrawal(&stored->event, player))
        return FAIL(&app->error, ERR_NOT_INVITED, "%s has been withdrawn already",
                    event_player(&stored->event, player));
    if (progress->phase == PHASE_FINISHED)
        return FAIL(&app->error, ERR_MATCH_OVER,
                    "%s is over; 'event rule' can still change a result", stored->name);
    *decision =
        (Decision){DECISION_WITHDRAW, player, crosstable_rounds_played(&progress->table, player)};
    return true;
}

static bool confirm_withdrawal(App *app, const StoredEvent *stored) {
    Event after = stored->event;
    Progress progress;
    Decision decision;
    if (!event_survey(app, stored, &progress) ||
        !choose_withdrawal(app, stored, &progress, &decision) ||
        !event_decide(&after, decision, &app->error))
        return false;
    const char *name = event_player(&after, decision.subject);
    if (progress.phase == PHASE_INVITED)
        return app_ask(app, "Withdraw %s?", name);
    crosstable_start(&progress.table, &after);
    return app_ask(app, "Withdraw %s for good, so that %s?", name,
                   progress.table.is_left_out[decision.subject]
                       ? "none of their games counts in the table"
                       : "they lose each game whose result has not come here");
}

bool event_withdraw(App *app, StoredEvent *stored) {
    if (!event_prepare_decision(app, stored) ||
        (app_is_interactive(app) && !confirm_withdrawal(app, stored)))
        return false;
    return decide(app, stored, choose_withdrawal);
}

bool event_reopen(App *app, StoredEvent *stored) {
    return event_prepare_decision(app, stored) && decide(app, stored, choose_reopening);
}

/* rule */

static bool parse_score(const Event *event, Pairing pairing, const char *word, Score *score) {
    static const char *const words[SCORE_COUNT] = {"none", "1-0 1:0 white", "0-1 0:1 black",
                                                   "draw 1/2 1/2-1/2 \u00BD \u00BD-\u00BD 0.5-0.5",
                                                   "0-0 0:0"};
    unsigned winner = roster_find_typed(&event->roster, word);
    for (*score = 0; *score < SCORE_COUNT; ++*score)
        if (is_among(word, words[*score]))
            return true;
    *score = winner == pairing.players[WHITE] ? SCORE_WHITE : SCORE_BLACK;
    return winner == pairing.players[WHITE] || winner == pairing.players[BLACK];
}

static bool choose_ruling(App *app, const StoredEvent *stored, const Progress *progress,
                          Decision *decision) {
    const Crosstable *table = &progress->table;
    const char *name = pick_match_name(app, app->args.words[0], stored_is_live);
    unsigned game = 0;
    Score score;
    if (!name)
        return false;
    while (game < table->game_count && !same_text(progress->notes[game].name, name))
        game++;
    if (game == table->game_count)
        return FAIL(&app->error, ERR_NO_MATCH, "%s is no game of %s", name, stored->name);
    if (!parse_score(&stored->event, table->games[game].pairing, app->args.words[1], &score))
        return FAIL(&app->error, ERR_USAGE,
                    "a result is the winner's name, 1-0, 0-1, draw, 0-0, or none to lift a ruling; "
                    "not '%.40s'",
                    app->args.words[1]);
    *decision = (Decision){DECISION_RULE, game, score};
    return true;
}

bool event_rule(App *app, StoredEvent *stored) {
    return event_prepare_decision(app, stored) && decide(app, stored, choose_ruling);
}
