#include "store/match/intake.h"

#include "core/protocol/code.h"
#include "core/protocol/privacy.h"
#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/delivery/findings.h"
#include "store/match/match_files.h"
#include "store/match/next_game.h"
#include "store/match/observe.h"
#include "store/match/person.h"
#include "store/match/routing.h"
#include "store/match/sources.h"
#include "store/match/unread.h"

/* One arrival on its way into one match. */
typedef struct {
    Intake *intake;
    Txn *txn;
    Store *store;
    const Arrival *arrival;
    MergeResult merged;
} Work;

/* Refusals */

/* Adds the next step to the error of a merge that has failed. Returns false. */
static bool hint_at_remedy(const Store *store, const StoredMatch *match, Error *error) {
    if (match->ledger.is_observed)
        return false;
    if (error->code == ERR_FORKED && stored_is_in_event(match))
        return FAIL_HINT(error, "the event's organiser decides the game, so tell them");
    if (error->code == ERR_FORKED)
        return FAIL_HINT(
            error,
            "go on from the last position that both share: grasshopper rematch %s --continue",
            match->name);
    if (error->code != ERR_SEAT_TAKEN)
        return false;
    if (!store->key.public.text[0])
        error_set(error, ERR_SEAT_TAKEN,
                  "the match has been accepted already, and this device has no signing key");
    if (stored_signs_for(match, stored_header(match)->host))
        return FAIL_HINT(
            error,
            "the output of 'grasshopper code %s' tells the latecomer so; if the wrong person came "
            "first, give them another name with 'contact rename', and invite again",
            match->name);
    return FAIL_HINT(error, "if that was you, restore your key; if not, ask for a new invitation, "
                            "or look on with 'grasshopper receive --observe'");
}

/* Keeps the opponent's signed turn or file, in a form that can be received again. */
static bool save_evidence(const Store *store, const Arrival *arrival, Error *error) {
    AUTO(Buffer) code = {0};
    if (arrival->turn)
        code_wrap(&code, arrival->bytes);
    return file_save(store_path(store, FILE_EVIDENCE, arrival->id),
                     arrival->turn ? &code : arrival->bytes, error);
}

static bool has_claim_by(const Arrival *arrival, Side seat) {
    if (!arrival->turn)
        return game_is_won_on_time(&arrival->copy->game) && arrival->copy->game.winner == seat;
    const Tail *tail = &arrival->turn->tails[seat];
    for (unsigned i = 0; i < tail->count; i++)
        if (entry_is_claim(tail->entries[i].kind))
            return true;
    return false;
}

/* Saves what a refused turn has shown: that this copy lacks entries, a lasting conflict for
 * `status` to report, and the evidence of a fork. If saving fails, that error replaces the refusal.
 */
static void save_refusal(const Work *work, StoredMatch *match, Error *error) {
    Conflict *conflict = &match->ledger.conflict;
    if (conflict->is_fork)
        return;
    if (error->code == ERR_BEHIND || error->code == ERR_MISSING_TURN)
        observe_known(match, &work->merged);
    if (work->merged.lasting) {
        text_copy_cut(conflict->warning, sizeof conflict->warning,
                      formatted("%s%s%s", error->message, error->hint[0] ? "; " : "", error->hint));
        conflict->is_fork = error->code == ERR_FORKED;
        conflict->has_claim = conflict->is_fork && match->role &&
                              has_claim_by(work->arrival, opponent(stored_signing_seat(match)));
        conflict->common = work->merged.common;
    }
    if (!conflict->is_fork || save_evidence(work->store, work->arrival, error))
        (void)txn_save_ledger(work->txn, match, error);
}

/* Whether the arrival brings nothing but a claim that is dated ahead. Refusing such a claim loses
 * nothing if the user handed it over, since they still have it. */
static bool is_bare_early_claim(const StoredMatch *match, EntryCounts before) {
    Side other = opponent(stored_signing_seat(match));
    return match->dispute.kind == DISPUTE_AHEAD && match->dispute.entry == before.of[other] + 1 &&
           match->dispute.entry == stored_chain_length(match, other) &&
           game_entries(&match->game) == before.of[WHITE] + before.of[BLACK];
}

/* Returns false. */
static bool refuse_early_claim(const Work *work, StoredMatch *match, Error *error) {
    match->clock_notes.early_claim = match->dispute.entry;
    match->clock_notes.changed = true;
    if (!save_evidence(work->store, work->arrival, error) ||
        !txn_save_ledger(work->txn, match, error))
        return false;
    error_set(error, ERR_WRONG_TIME, "a win on time is claimed for %s, which is in the future",
              timestamp_text(match->copy.game.ended).text);
    if (stored_is_in_event(match))
        return FAIL_HINT(error, "if it is your opponent's clock that is wrong, tell the organiser");
    return FAIL_HINT(error, "if it is your opponent's clock that is wrong, they can go on with "
                            "'grasshopper rematch --continue'");
}

/* Matches that are new to the store */

static bool has_our_key(const Work *work) {
    const Arrival *arrival = work->arrival;
    const Header *header = arrival->header;
    const char *ours = work->store->key.public.text;
    Side invited = opponent(header->host);
    const ChainSignature *answer = arrival->turn ? &arrival->turn->tails[invited].signed_by
                                                 : &arrival->copy->signatures[invited];
    return ours[0] && (same_text(ours, header->host_key) || same_text(ours, answer->key.text) ||
                       same_text(ours, header->invited_key));
}

static bool is_for_us(const Work *work, const Header *header) {
    const char *our_name = work->intake->only_for;
    char name[NAME_SIZE] = "";
    AUTO(StoredMatch) earlier = {0};
    if (!our_name || work->intake->observes ||
        (!work->arrival->turn && header->kind != MATCH_REMOTE))
        return true;
    if (header->host != NOBODY &&
        (has_our_key(work) || text_equal_folded(our_name, header->players[opponent(header->host)])))
        return true;
    store_find_mapped(work->store, header->follows, name);
    return header->follows[0] && (name[0] || !work->intake->polled) &&
           store_load_by_id(work->store, header->follows, &earlier, IGNORED) &&
           (!earlier.ledger.is_observed || header_is_agreed(header));
}

/* Makes a match without entries from the arrival's header. */
static bool start_match(const Work *work, StoredMatch *match, Error *error) {
    Intake *intake = work->intake;
    Store *store = work->store;
    const Arrival *arrival = work->arrival;
    const Header *header = arrival->header;
    const char *name = arrival->turn ? arrival->turn->name : NULL;
    stored_release(match);
    if (!store_load_key(store, error))
        return false;
    intake->is_for_others = header && !is_for_us(work, header);
    if (intake->is_for_others)
        return FAIL(error, ERR_NO_MATCH, "%s v %s", header->players[WHITE], header->players[BLACK]);
    if (!header || intake->known_only ||
        (intake->polled && store_was_removed(store, arrival->id))) {
        error_set(error, ERR_NO_MATCH, "the turn belongs to a match that is not on this device");
        if (intake->observes)
            return FAIL_HINT(error, "ask a player for the output of 'grasshopper code --all'");
        return FAIL_HINT(error, "if it is yours, 'grasshopper restore' may have it; or else ask "
                                "your opponent for the output of 'grasshopper code --all'");
    }
    /* The caller may have gone by an old list of ids, and another process been quicker. */
    char twin[NAME_SIZE];
    if (!store_find_id(store, ALL_MATCHES, arrival->id, "", twin, error))
        return false;
    intake->is_early = twin[0];
    if (intake->is_early)
        return FAIL(error, ERR_NAME_TAKEN, "the match has just come another way, as %s", twin);
    if (!signed_start(&match->copy, (Match){*header}, error))
        return FAIL_WRAP(error, ERR_BAD_CODE, "the invitation is malformed");
    if (!same_text(stored_id(match), arrival->id))
        return FAIL(error, ERR_FORGED, "the invitation does not fit its id: forged or altered");
    store_choose_name(store, name && name_is_valid(name) ? name : name_from_header(header),
                      match->name);
    intake->created = true;
    match->ledger.is_observed = intake->observes && !has_our_key(work);
    return stored_find_role(match, store, error);
}

/* Anybody can send a match that says that we have agreed to it. So we take one only if we have the
 * game before it, which is then left in `earlier`, or if it has entries of our own. */
static bool check_agreed(const Work *work, StoredMatch *match, StoredMatch *earlier, Error *error) {
    const Header *header = stored_header(match);
    Side seat = stored_signing_seat(match);
    if (!stored_is_remote(match) || !match->copy.game.is_agreed)
        return true;
    if (header->event[0] && !match->ledger.is_observed) {
        error_set(error, ERR_NO_MATCH,
                  "the turn is for a game of the event %s, which has not begun here",
                  header->event_name);
        return FAIL_HINT(error, "receive the organiser's 'grasshopper event code', and then this "
                                "again; or look on with --observe");
    }
    if (header->follows[0] && txn_load(work->txn, header->follows, earlier, error)) {
        bool follows = next_game_adopt(work->store, earlier, match, error);
        work->intake->is_early = !follows && error->code == ERR_MISSING_TURN;
        return follows;
    }
    if (header->follows[0] && error->code != ERR_NO_MATCH)
        return false;
    if (seat == NOBODY || stored_chain_length(match, seat) > 0)
        return true;
    error_set(error, ERR_NO_MATCH, "the turn goes on with a series that is not on this device");
    return FAIL_HINT(error, "'grasshopper restore' may have the game before it");
}

/* A match that was removed and has come again gets back its routes, plans and guest. The rest of
 * its old ledger may not be true of this copy. */
static bool recover_ledger(Store *store, StoredMatch *match, Error *error) {
    Ledger old;
    Routes routes;
    if (!record_load(store, &ledger_record, stored_id(match), &old, error))
        return error->code == ERR_DAMAGED;
    match->ledger.plans = old.plans;
    match->ledger.guest = old.guest;
    ledger_routes(&old, &routes);
    return delivery_add_routes(match, &routes, error);
}

/* What a merge has shown */

/* `last_fetch` is when the match's routes were last read before this arrival. */
static void note_merge(const Work *work, StoredMatch *match, Time last_fetch) {
    const MergeResult *merged = &work->merged;
    const Turn *turn = work->arrival->turn;
    RouteStates *routes = &match->ledger.routes;
    bool polled = work->intake->polled;
    bool has_grown = !counts_equal(merged->before, stored_counts(match));
    bool is_opponents = turn && !stored_signs_for(match, turn->sender);
    match->now = work->txn->now;
    observe_store_fetch(match, last_fetch);
    if (has_grown && polled)
        routes->last_arrival = match->now;
    /* A turn that is known already still shows that the opponent uses the folder or the topic. */
    if (!routes->last_arrival && polled && work->intake->only_for && is_opponents)
        routes->last_arrival = stored_last_change(match);
    if (is_opponents && turn->away)
        routes->away[turn->sender] = turn->away;
    observe_arrival(match, merged, polled);
    if (turn && !is_opponents && turn->anew)
        observe_new_start(match, opponent(turn->sender), time_min(turn->anew, match->now));
    if (is_opponents && turn->anew && counts_equal(turn->has, stored_counts(match)))
        observe_granted_time(match, turn->anew);
    delivery_note_merge(match, merged);
    if (merged->takes_reply)
        reply_route_note(match, turn_reply(turn, &match->copy, &work->store->key), merged->before);
    stored_update(match, match->now);
}

/* An invitation that was found in a folder is answered there. So is one on a topic by a new key,
 * which gets no route from its contact. */
static bool adopt_source(const Work *work, StoredMatch *match, Error *error) {
    const Route *source = work->intake->source;
    Side seat = stored_seat(match);
    bool was_invited = stored_is_remote(match) && seat != NOBODY && seat != match->game.host &&
                       !match->game.is_agreed && work->merged.before.of[seat] == 0;
    if (!source || (route_type(source)->target == TARGET_TOPIC && !match->ledger.keys.is_new) ||
        !was_invited || ledger_find(&match->ledger, source))
        return true;
    return delivery_add_route(match, source, error);
}

/* If our own entries or our own invitation have arrived, another device has our key. A match that
 * the other device began has its routes there, so here it gets those of the contact. */
static bool note_other_device(const Work *work, StoredMatch *match, Error *error) {
    Side seat = stored_signing_seat(match);
    if (!stored_is_remote(match) || seat == NOBODY)
        return true;
    bool is_agreed = match->game.is_agreed;
    unsigned had = work->merged.before.of[seat];
    bool began_there = seat == match->game.host ? work->intake->created : had == 0;
    bool is_our_invitation = began_there && seat == match->game.host && !is_agreed;
    if (!is_our_invitation && had == stored_chain_length(match, seat))
        return true;
    /* A match that was removed here, and has come again, has left its ledger. */
    bool was_here = work->intake->created && store_has(work->store, FILE_LEDGER, stored_id(match));
    if (!devices_note(work->store, match->now, !was_here, error))
        return false;
    if (!began_there || is_agreed || !work->intake->polled)
        return true;
    RouteFacts facts = {FOR_OTHER_DEVICE};
    return routing_load_for(&facts, work->store, match, error) &&
           routing_apply(&facts, match, error);
}

/* Notes the key that has answered our invitation. That of an inviter is saved only when we accept.
 */
static bool note_opponent(const Work *work, StoredMatch *match, Error *error) {
    const Game *game = &match->copy.game;
    Side seat = opponent(stored_signing_seat(match));
    if (!stored_is_remote(match) || match->ledger.is_observed || game->is_agreed)
        return true;
    bool is_answer =
        seat != game->host && work->merged.before.of[seat] == 0 && game->taken.of[seat] > 0;
    if (!is_answer || work->intake->created)
        return true;
    if (game->phase != PHASE_DECLINED)
        return person_note_answer(work->txn, match, error);
    person_identify(work->store, match);
    return true;
}

/* Taking a turn or a file */

static void read_remarks(const Work *work, StoredMatch *match) {
    const Turn *turn = work->arrival->turn;
    const Key *key = &work->store->key;
    EntryCounts known = work->merged.before;
    FOR_EACH_SIDE (seat)
        if (seat_is_blocked(match, seat))
            known.of[seat] = MAX_ENTRIES;
    remarks_decrypt(&match->copy, known, key);
    if (match->ledger.person.is_blocked)
        return;
    unsigned first =
        turn && turn->early_key ? early_remarks_decrypt(&match->copy, key, turn->early_key) : 0;
    if (!first)
        return;
    unread_note_from(match, first);
    buffer_release(&match->saved_text); /* so that it is saved, even without a new entry */
}

static bool merge(Work *work, StoredMatch *match, Error *error) {
    const Arrival *arrival = work->arrival;
    const KeyText *ours = &work->store->key.public;
    bool ok =
        arrival->turn
            ? merge_turn(&match->copy, match->signs, ours, arrival->turn, &work->merged, error)
            : merge_copy(&match->copy, match->signs, ours, arrival->copy, &work->merged, error);
    if (ok)
        read_remarks(work, match);
    return ok;
}

static bool note_sender(const Work *work, StoredMatch *match, Error *error) {
    const Intake *intake = work->intake;
    if (intake->created && stored_is_remote(match) && !match->copy.game.is_agreed)
        person_identify(work->store, match);
    if (!adopt_source(work, match, error) || !note_other_device(work, match, error))
        return false;
    if (intake->source && work->arrival->turn)
        delivery_note_found(match, intake->source, work->arrival->turn, intake->held);
    return note_opponent(work, match, error);
}

static bool check_seat_is_ours(const Store *store, const StoredMatch *match, Error *error) {
    Side host = match->copy.game.host;
    bool is_unanswered =
        stored_is_remote(match) && !signed_has_joined(&match->copy, opponent(host));
    if (!stored_lacks_key(match))
        return !is_unanswered || stored_signs_for(match, host) ||
               person_check_inviter(store, match, error);
    if (!is_unanswered) {
        error_set(error, ERR_SEAT_TAKEN, SEAT_TAKEN_MESSAGE);
        return hint_at_remedy(store, match, error);
    }
    error_set(
        error, ERR_NEW_KEY,
        "the invitation is for the key that %s knows as %s's, and this device does not have it",
        stored_player(match, host), stored_player(match, opponent(host)));
    return FAIL_HINT(error,
                     "if that is you, load your backup; or start afresh: invite them yourself, "
                     "with --new-key if your key is lost, and they confirm the new one");
}

static bool take_new(Work *work, StoredMatch *match, Error *error) {
    AUTO(StoredMatch) earlier = {0};
    Store *store = work->store;
    if (!start_match(work, match, error))
        return false;
    if (!merge(work, match, error) || !check_agreed(work, match, &earlier, error))
        return hint_at_remedy(store, match, error);
    if (!check_seat_is_ours(store, match, error))
        return false;
    /* If the match was here before and was removed, its clock notes are still true. */
    if (!clock_notes_load(store, &match->copy.id, &match->clock_notes, error) &&
        error->code != ERR_DAMAGED)
        return false;
    clock_notes_trim(&match->clock_notes, stored_counts(match));
    note_merge(work, match, earlier.synced); /* a series' next game comes by the same routes */
    if (!note_sender(work, match, error) || !recover_ledger(store, match, error) ||
        !txn_create(work->txn, match, error))
        return false;
    return !earlier.name[0] || txn_save(work->txn, &earlier, error);
}

bool intake_take(Intake *intake, Txn *txn, const Arrival *arrival, StoredMatch *match,
                 Error *error) {
    Work work = {intake, txn, txn->store, arrival};
    Time last_fetch = 0;
    if (!match->name[0])
        return take_new(&work, match, error);
    if (!stored_check_key(match, work.store, error))
        return false;
    if (match->ledger.person.has_left_key)
        return FAIL(error, ERR_BLOCKED, "it takes no more turns, since its key has been given up");
    if (!merge(&work, match, error)) {
        (void)hint_at_remedy(work.store, match, error);
        if (!error_is_fault(error))
            save_refusal(&work, match, error);
        return false;
    }
    if (!store_load_last_fetch(work.store, &last_fetch, error))
        return false;
    note_merge(&work, match, last_fetch);
    if (!intake->polled && is_bare_early_claim(match, work.merged.before))
        return refuse_early_claim(&work, match, error);
    return note_sender(&work, match, error) && txn_save(txn, match, error);
}

Arrival arrival_of_turn(const Turn *turn) {
    return (Arrival){.bytes = &turn->bytes,
                     .id = turn->id.text,
                     .header = turn->has_header ? &turn->header : NULL,
                     .turn = turn};
}

bool arrival_of_file(Arrival *arrival, const Buffer *text, SignedMatch *copy, Error *error) {
    *arrival =
        (Arrival){.bytes = text, .id = copy->id.text, .header = &copy->log.header, .copy = copy};
    if (text->length > MAX_MATCH_BYTES)
        return FAIL(error, ERR_LIMIT, "a match file has a limit of 8 MB");
    if (match_json_parse(copy, buffer_text(text), error)) {
        remarks_forget(copy);
        return true;
    }
    /* These two codes would blame our own store, but the file is the sender's. */
    if (error->code == ERR_NEWER_FORMAT)
        error->code = ERR_NEWER_CODE;
    else if (error->code == ERR_DAMAGED)
        error->code = ERR_BAD_INPUT;
    return FAIL_WRAP(error, error->code, "the match file is refused");
}
