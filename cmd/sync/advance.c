#include "cmd/sync/advance.h"

#include "cmd/cli/think.h"
#include "cmd/view/words.h"
#include "store/match/next_game.h"
#include "store/match/unread.h"

enum {
    DRAW_LEVEL = MAX_LEVEL - 1, /* whatever its own level, the computer weighs a draw soberly */
    PATIENCE = 5, /* seconds; it thinks for two, unless its command has been stopped */
};

static bool has_planned_move(const StoredMatch *match, Move *move) {
    return stored_is_live(match) && !match->ledger.conflict.warning[0] &&
           !stored_is_behind(match) && stored_awaits_move(match) &&
           plans_choose(&match->ledger.plans, &match->game, move);
}

static bool owes_objection(const StoredMatch *match) {
    Side seat = role_seat(match->role);
    if (!stored_is_deadlocked(match) || match->ledger.next.superseded || stored_is_behind(match) ||
        match->game.remarks[seat] >= MAX_REMARKS)
        return false;
    return !fair_has_objection(&match->copy.log, seat);
}

static bool object(Txn *txn, StoredMatch *match, Error *error) {
    const char *text = formatted(
        OBJECTION ", since by my store's notes %s.%s", words_dispute(match->dispute.kind),
        game_is_over(&match->game) || stored_is_in_event(match)
            ? ""
            : " Either of us can offer to play on, with 'grasshopper rematch --continue'.");
    Entry entry = {role_seat(match->role), .time = txn->now, .kind = ENTRY_REMARK, .text = text};
    return txn_add(txn, match, entry, error);
}

static Side awaited_computer(const StoredMatch *match) {
    if (match->ledger.is_observed || stored_is_behind(match))
        return NOBODY;
    for (Side seat = WHITE; stored_is_live(match) && seat <= BLACK; seat++)
        if (header_level(&match->copy.log.header, seat) && game_awaits(&match->game, seat) &&
            (!stored_is_remote(match) || role_plays(match->signs, seat)))
            return seat;
    return NOBODY;
}

bool respond_awaits_computer(const StoredMatch *match) {
    return awaited_computer(match) != NOBODY;
}

static bool owes_entry(const StoredMatch *match) {
    return stored_owed_beginning(match) != NOBODY || has_planned_move(match, &(Move){0}) ||
           owes_objection(match);
}

bool respond_is_due(const StoredMatch *match) {
    return owes_entry(match) || respond_awaits_computer(match);
}

bool respond_and_close(App *app, Txn *txn, StoredMatch *match, bool ok) {
    const Game *game = &match->game;
    Entry beginning = {stored_owed_beginning(match), .time = txn->now, .kind = ENTRY_ACCEPT};
    if (ok && beginning.seat != NOBODY)
        ok = txn_add(txn, match, beginning, &app->error);
    unsigned first = game->ply;
    for (Move move; ok && has_planned_move(match, &move);) {
        Entry entry = {game_turn(game), .time = txn->now, .kind = ENTRY_MOVE, .move = move};
        ok = txn_add(txn, match, entry, &app->error);
        unread_note_own_result(match);
    }
    if (ok && owes_objection(match))
        ok = object(txn, match, &app->error);
    if (!txn_close(txn, match, ok, &app->error))
        return false;
    for (const Ply *ply = &game->plies[first]; ply < &game->plies[game->ply]; ply++)
        if (ply->entry)
            buffer_printf(&app->out, "%s: after %s, %s follows by plan.\n", match->name,
                          move_text(ply[-1].move).text, move_text(ply->move).text);
    return true;
}

/* It grants every takeback but in an event, and takes a draw unless it stands better. */
static bool choose_for_computer(App *app, const SignedMatch *copy, Entry *entry) {
    const Game *game = &copy->game;
    Side seat = entry->seat, other = opponent(seat);
    bool offered_draw = game->open[OFFER_DRAW][other];
    int level = offered_draw ? DRAW_LEVEL : header_level(&copy->log.header, seat);
    Choice choice;
    if (game->open[OFFER_TAKEBACK][other]) {
        entry->kind = copy->log.header.event[0] ? ENTRY_TAKEBACK_DECLINE : ENTRY_TAKEBACK_ACCEPT;
        return true;
    }
    if (!think_as_level(app, &(Args){0}, level, game_position(game), &choice))
        return false;
    if (!offered_draw)
        entry->move = choice.move;
    else if ((game_turn(game) == seat ? choice.score : -choice.score) <= 0)
        entry->kind = ENTRY_DRAW_ACCEPT;
    else
        entry->kind = ENTRY_DRAW_DECLINE;
    return true;
}

/* The answer is dropped if the match has changed while the computer thought. */
static bool answer_once(App *app, StoredMatch *match) {
    Entry entry = {.seat = awaited_computer(match), .kind = ENTRY_MOVE};
    EntryCounts seen = match_counts(&match->copy.log);
    Txn txn;
    if (!choose_for_computer(app, &match->copy, &entry))
        return false;
    bool ok = txn_open(&txn, &app->store, match, &app->error);
    entry.time = txn.now;
    if (ok && stored_is_live(match) && counts_equal(seen, match_counts(&match->copy.log)))
        ok = txn_add(&txn, match, entry, &app->error);
    return respond_and_close(app, &txn, match, ok);
}

/* One command at a time thinks for a match; another waits for it at most `seconds`. */
static bool answer_all(App *app, StoredMatch *match, int seconds) {
    if (!respond_awaits_computer(match))
        return true;
    const char *job = formatted("computer %s", match->copy.id.text);
    if (!store_lock_job(&app->store, job, seconds, &app->error))
        return !error_is_fault(&app->error);
    bool ok = store_reload(&app->store, match, &app->error);
    while (ok && respond_awaits_computer(match))
        ok = answer_once(app, match);
    store_unlock_job(&app->store, job);
    return ok || app->error.code == ERR_NO_MATCH; /* removed meanwhile */
}

bool respond_as_computer(App *app, StoredMatch *match) {
    return answer_all(app, match, PATIENCE);
}

bool respond_if_due(App *app, StoredMatch *match) {
    Txn txn;
    if (owes_entry(match)) {
        bool opened = txn_open(&txn, &app->store, match, &app->error);
        if (!respond_and_close(app, &txn, match, opened))
            return false;
    }
    return answer_all(app, match, 0);
}

/* Leaves `next` as {0} where another command has been quicker. */
static bool start_next_game(App *app, StoredMatch *match, StoredMatch *next) {
    Txn txn;
    bool ok = txn_open(&txn, &app->store, match, &app->error) &&
              (!stored_owes_next_game(match) || next_game_start(&txn, match, next, &app->error));
    return txn_close(&txn, match, ok, &app->error);
}

bool respond_with_next_games(App *app, StoredMatch *match,
                             bool (*visit)(App *app, StoredMatch *next, void *context),
                             void *context) {
    StoredMatch latest = {0};
    bool ok = true;
    while (ok && stored_owes_next_game(match)) {
        StoredMatch next = {0};
        ok = start_next_game(app, match, &next) && (!next.name[0] || visit(app, &next, context));
        stored_release(&latest);
        latest = next;
        match = &latest;
    }
    stored_release(&latest);
    return ok;
}

bool respond_was_interrupted(const StoredMatch *match) {
    return !stored_is_remote(match) &&
           (respond_awaits_computer(match) || stored_owes_next_game(match));
}

static bool tell_of_late_next_game(App *app, StoredMatch *next, void *context) {
    (void)context;
    app_warn(app, "the series was interrupted, and goes on now in %s", next->name);
    return answer_all(app, next, 0);
}

bool respond_catch_up(App *app, StoredMatch *match) {
    unsigned before = game_entries(&match->game);
    if (!respond_was_interrupted(match))
        return true;
    if (!answer_all(app, match, 0)) {
        app_warn(app, "%s: the computer cannot answer: %s", match->name, app->error.message);
        return store_reload(&app->store, match, &app->error);
    }
    if (game_entries(&match->game) > before)
        app_warn(app, "%s: the computer was interrupted, and has answered now", match->name);
    if (respond_with_next_games(app, match, tell_of_late_next_game, NULL))
        return true;
    app_warn(app, "%s: the series cannot go on: %s", match->name, app->error.message);
    return store_reload(&app->store, match, &app->error);
}
