/* event start, withdraw, reopen and rule: the organiser's decisions. Each fetches first, so that it
 * rests on all that the members have sent. */
#include "cmd/event/event.h"

#include "cmd/cli/pick.h"
#include "cmd/commands.h"
#include "cmd/sync/events.h"
#include "cmd/view/event_words.h"
#include "core/base/scan.h"

typedef struct {
    /* Fills in the decision for the event as it stands; or refuses. */
    bool (*choose)(App *app, const StoredEvent *stored, const Progress *progress,
                   Decision *decision);
    bool asks; /* on a terminal */
} Deciding;

static bool check_organiser(App *app, const StoredEvent *stored) {
    if (stored_event_is_ours(stored))
        return stored_event_check_key(&app->store, stored, &app->error);
    return FAIL(&app->error, ERR_NOT_ORGANISER, "only %s, who organises %s, can decide that",
                stored->event.roster.organiser, stored->name);
}

/* Somebody whose answer was refused may be let in by now. */
static bool fetch(App *app, StoredEvent *stored) {
    const Route *route = stored_event_route(stored);
    AUTO(Sync) sync = {app};
    Status status = app->status;
    Txn txn;
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              (!route || !event_words_absent(&stored->event)[0] ||
               source_read_again(&app->store, route, &app->error));
    txn_end(&txn);
    ok = ok && event_catch_up(&sync, stored);
    if (app->status == STATUS_REFUSED) /* which was said of what others have sent */
        app->status = status;
    return ok;
}

static bool choose(App *app, const StoredEvent *stored, Deciding deciding, Decision *decision) {
    Progress progress;
    return event_survey(app, stored, &progress) &&
           deciding.choose(app, stored, &progress, decision);
}

static bool confirm(App *app, const StoredEvent *stored, Deciding deciding) {
    Decision decision = {0};
    if (!choose(app, stored, deciding, &decision))
        return false;
    return app_ask(app, "Withdraw %s%s?", event_player(&stored->event, decision.subject),
                   event_open_rounds(&stored->event)
                       ? " for good, so that they lose each game whose result has not come here"
                       : "");
}

static bool decide(App *app, StoredEvent *stored, Deciding deciding) {
    Decision decision = {0};
    Txn txn;
    if (deciding.asks && app_is_interactive(app) && !confirm(app, stored, deciding))
        return false;
    bool ok = stored_event_open(&txn, &app->store, stored, &app->error) &&
              choose(app, stored, deciding, &decision);
    decision.time = time_max(decision.time, txn.now);
    stored->ended = 0;
    ok = ok && event_decide(&stored->event, decision, &app->error);
    return stored_event_close(&txn, stored, ok, &app->error) && event_announce(app, stored);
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
    if (progress->table.game_count == 0)
        return FAIL(&app->error, ERR_LIMIT, "an event needs at least %d players", MIN_ENTRANTS);
    *decision =
        (Decision){DECISION_OPEN, stored->event.roster.by_rounds ? 0 : progress->table.rounds - 1};
    return true;
}

/* A link without a relay holds one board, and `link` gives that. */
static bool show_links(App *app, const StoredEvent *stored) {
    cJSON *state = app->reply, *urls = cJSON_CreateObject();
    bool ok = true;
    for (const EventRoute *event_route = stored->routes;
         ok && event_route < stored->routes + stored->route_count; event_route++) {
        const char *name = event_player(&stored->event, event_route->number);
        Link link;
        if (event_route->kind != EVENT_ROUTE_LINK ||
            event_withdrawal(&stored->event, event_route->number))
            continue;
        app->reply = cJSON_CreateObject();
        buffer_add_char(&app->out, '\n');
        ok = link_load(&app->store, LINK_GUEST, name, &link, &app->error) &&
             (!link_has_relay(&link) || link_show(app, &link, NULL));
        if (ok && !link_has_relay(&link))
            buffer_printf(&app->out,
                          "For each move of %s, pass on what 'grasshopper link MATCH' prints.\n",
                          name);
        json_set_text(urls, name, json_string(app->reply, "url"));
        cJSON_Delete(app->reply);
    }
    app->reply = state;
    json_set(state, "links", urls);
    return ok;
}

/* Run again, it finishes a start that was cut short. */
bool event_start(App *app, StoredEvent *stored) {
    if (!check_organiser(app, stored) || !fetch(app, stored))
        return false;
    bool ok = event_open_rounds(&stored->event) ? event_announce(app, stored)
                                                : decide(app, stored, (Deciding){choose_start});
    return ok && show_links(app, stored);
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
    if (progress->open_rounds > 0)
        return FAIL(&app->error, ERR_SEAT_TAKEN, "%s has started, so its seats are final",
                    stored->name);
    if (!event_withdrawal(event, player) &&
        (!event_joining(event, player) || player == stored_event_own_player(stored)))
        return FAIL(&app->error, ERR_NOT_JOINED,
                    "nobody else has joined as %s, who has not been withdrawn either",
                    event_player(event, player));
    /* Its date voids the letters before it, so it is not before the one that joined. */
    const Decision *joining = event_joining(event, player);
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
    char name[NAME_SIZE];
    unsigned game = 0;
    Score score;
    if (!pick_name(app, app->args.words[0], stored_is_live, name))
        return false;
    while (game < table->game_count && strcmp(progress->notes[game].name, name) != 0)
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

bool event_withdraw(App *app, StoredEvent *stored) {
    return check_organiser(app, stored) && fetch(app, stored) &&
           decide(app, stored, (Deciding){choose_withdrawal, .asks = true});
}

bool event_reopen(App *app, StoredEvent *stored) {
    return check_organiser(app, stored) && fetch(app, stored) &&
           decide(app, stored, (Deciding){choose_reopening});
}

bool event_rule(App *app, StoredEvent *stored) {
    return check_organiser(app, stored) && fetch(app, stored) &&
           decide(app, stored, (Deciding){choose_ruling});
}
