#include "cmd/cli/act.h"

#include "cmd/cli/setup.h"
#include "cmd/view/screen.h"
#include "core/text/text.h"
#include "store/delivery/findings.h"
#include "store/match/person.h"
#include "store/match/sources.h"

/* Seats */

Side act_own_seat(App *app, const StoredMatch *match) {
    if (match->role != ROLE_BOTH)
        return stored_seat(match);
    app_settings_or_defaults(app);
    return seat_named(stored_header(match), setup_own_name(app));
}

static bool hint_at_seats(App *app, const StoredMatch *match) {
    const Header *header = stored_header(match);
    Side other = opponent(app->seat);
    return FAIL_HINT(&app->error, "add --as %s for %s, or --as %s for %s", side_name(app->seat),
                     header->players[app->seat], side_name(other), header->players[other]);
}

/* With two players at one keyboard, a command usually comes from the side to move. But the store's
 * owner may be typing out of turn, so that case is not guessed. */
bool act_settle_seat(App *app, const StoredMatch *match, bool asks_later) {
    const Header *header = stored_header(match);
    Side turn = game_position(&match->game)->turn, waiting = opponent(turn);
    if (match->role != ROLE_BOTH || app_has(app, OPT_AS) || act_own_seat(app, match) != waiting)
        return true;
    app->seat = waiting;
    if (!app_is_interactive(app)) {
        error_set(&app->error, ERR_USAGE,
                  "both sides of %s are played here, and it is not clear who this is: %s, or %s, "
                  "whose turn it is",
                  match->name, header->players[waiting], header->players[turn]);
        return hint_at_seats(app, match);
    }
    if (asks_later || app_ask(app, "It is %s's turn. Is this for %s (%s)?", header->players[turn],
                              header->players[waiting], side_title(waiting)))
        return true;
    return hint_at_seats(app, match);
}

/* `usual` is the seat to take where nothing else decides. */
static bool choose_seat(App *app, const StoredMatch *match, Side usual, Entry *entry) {
    const Header *header = stored_header(match);
    const char *named = app_value(app, OPT_AS);
    Side seat = stored_seat(match);
    if (seat == NOBODY)
        seat = app->seat != NOBODY ? app->seat : usual;
    if (named && !side_parse(named, &seat))
        seat = seat_named(header, named);
    if (seat == NOBODY)
        return FAIL(&app->error, ERR_USAGE,
                    "--as takes white, black or a player's name, not '%.40s'", named);
    entry->seat = seat;
    if (stored_plays(match, seat))
        return true;
    if (stored_check_not_observed(match, &app->error) &&
        stored_check_key(match, &app->store, &app->error))
        return FAIL(&app->error, ERR_NOT_YOUR_SEAT,
                    "%s is %s's side, and is not played on this device", side_title(seat),
                    header->players[seat]);
    app->error.code = ERR_NOT_YOUR_SEAT;
    return false;
}

bool act_seat(App *app, const StoredMatch *match, Entry *entry) {
    return choose_seat(app, match, game_position(&match->game)->turn, entry);
}

bool act_waiting_seat(App *app, const StoredMatch *match, Entry *entry) {
    return choose_seat(app, match, opponent(game_position(&match->game)->turn), entry);
}

/* Other devices */

bool act_take_risk(App *app, const char *subject, const char *cause) {
    const char *risk = formatted("%s: %s. If you have played on another device since, acting here "
                                 "too forks the match, and it can then go no further as it is",
                                 subject, cause);
    if (app_has(app, OPT_YES))
        return true;
    if (!app_is_interactive(app))
        return app_refuse(app, ERR_BEHIND, risk,
                          "if you have not, add --yes; if you play only here: "
                          "grasshopper config set key.shared no");
    app_warn(app, "%s", risk);
    app_warn(app, "if you play only here: grasshopper config set key.shared no");
    return app_ask(app, "Go on?");
}

bool act_check_devices(App *app, const StoredMatch *match, const Names *read) {
    static const char *const causes[] = {
        [DOUBT_NOT_FETCHED] = "its latest turns could not be fetched",
        [DOUBT_NO_ROUTE] = "no route here shows your own turns",
        [DOUBT_FORGOTTEN] = "its route may have forgotten turns before this device fetched them"};
    /* A copy that is known to be behind signs nothing anyway. */
    if (stored_is_local(match) || stored_seat(match) == NOBODY || stored_is_behind(match))
        return true;
    Doubt doubt = devices_doubt(&app->store, app_settings_or_defaults(app), match, read);
    if (doubt == DOUBT_UNLIKELY)
        app_warn(app,
                 "%s: no route here shows your own turns, so play it on one device only; acting on "
                 "both forks the match",
                 match->name);
    return doubt <= DOUBT_UNLIKELY || act_take_risk(app, match->name, causes[doubt]);
}

/* Adding the entry */

static void hint_at_offers(App *app, const StoredMatch *match) {
    const char *commands = "";
    for (OfferKind offer = 0; offer < OFFER_KIND_COUNT; offer++)
        if (stored_has_offer(match, offer))
            commands = formatted("%s%s%s accept|decline", commands, commands[0] ? ", or " : "",
                                 screen_command(app->style, offer_name(offer), match));
    if (commands[0])
        error_hint(&app->error, "to answer an offer: %.400s", commands);
}

/* Adds a hint to a refusal by the rules, which know nothing of match names, people or commands. */
static void add_next_step(App *app, const StoredMatch *match, Side seat) {
    Error *error = &app->error;
    if ((error->code == ERR_NO_OFFER || error->code == ERR_NO_MOVE) && match->role == ROLE_BOTH)
        error_hint(error, "to act for the other side, add --as %s", side_name(opponent(seat)));
    else if (error->code == ERR_MATCH_OVER && match->ledger.next.game.text[0])
        error_hint(
            error,
            "its series has a later game, which 'grasshopper status' lists while it is played");
    else if (error->code == ERR_MATCH_OVER)
        error_hint(error, "that is %s; 'grasshopper status' lists those that are being played",
                   match->name);
    else if (error->code == ERR_NOT_INVITED)
        hint_at_offers(app, match);
    else if ((error->code == ERR_NOT_YOUR_TURN || error->code == ERR_NOT_STARTED) &&
             person_name(match) && !stored_awaits_us(match))
        error_hint(error, "%s waits for %s", match->name, person_name(match));
}

bool act_add(App *app, Txn *txn, StoredMatch *match, Entry entry) {
    AUTO(Buffer) remark = {0};
    const char *text = entry.text ? entry.text : app_value(app, OPT_SAY);
    text_add_tidy(&remark, text ? text : "");
    entry.text = remark.data;
    entry.time = txn ? txn->now : time_now();
    if (txn ? txn_add(txn, match, entry, &app->error) : stored_add(match, entry, &app->error)) {
        delivery_vouch(match);
        return true;
    }
    add_next_step(app, match, entry.seat);
    return false;
}

bool act_preview(App *app, StoredMatch *match, Act act) {
    return act.choose(app, match, &act.entry) && act_add(app, NULL, match, act.entry);
}

static bool confirm(App *app, StoredMatch *match, Act act) {
    if (!act_preview(app, match, act))
        return false;
    if (act.question(app, match))
        return true;
    return app->seat != NOBODY && hint_at_seats(app, match);
}

bool act_save(App *app, StoredMatch *match, Act act) {
    bool asks = act.question && app_is_interactive(app);
    EntryCounts seen = stored_counts(match);
    AUTO(Txn) txn = {0};
    if (asks && !confirm(app, match, act))
        return false;
    if (!app_open(app, &txn, match))
        return false;
    if (asks && !counts_equal(seen, stored_counts(match)))
        return FAIL(&app->error, ERR_WRONG_PLY, "%s changed while you were asked; look again",
                    match->name);
    if (!act.choose(app, match, &act.entry))
        return false;
    bool added = act.add ? act.add(app, &txn, match, &act) : act_add(app, &txn, match, act.entry);
    return act_close(app, &txn, match, added, DUE_ENTRIES, &(Due){0});
}

bool act_close(App *app, Txn *txn, StoredMatch *match, bool ok, Due allowed, Due *done) {
    const Game *game = &match->game;
    unsigned first = game->ply;
    ok = ok && match_advance(txn, match, &app->settings, allowed, done, &app->error);
    if (!txn_close(txn, match, ok, &app->error))
        return false;
    for (unsigned ply = first; (*done & DUE_PLANNED_MOVE) && ply < game->ply; ply++)
        if (game->plies[ply].entry) /* a forced pass has none */
            app_print(app, "%s: after %s, %s follows by plan.\n", match->name,
                      move_text(game->plies[ply - 1].move).text,
                      move_text(game->plies[ply].move).text);
    return true;
}
