#include "store/match/intake.h"

#include "core/base/scan.h"
#include "core/protocol/code.h"
#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/clock_notes_file.h"
#include "store/match/next_game.h"
#include "store/match/observe.h"
#include "store/match/person.h"
#include "store/match/routing.h"
#include "store/match/sources.h"
#include "store/match/unread.h"

/* Refusals */

/* Adds the next step to the error of a merge that has failed. */
static void hint_at_remedy(const Store *store, const StoredMatch *match, Error *error) {
    if (match->ledger.is_observed)
        return;
    if (error->code == ERR_SEAT_TAKEN && !store->key.public.text[0])
        error_set(error, ERR_SEAT_TAKEN,
                  "the match has been accepted already, and this store has no signing key");
    if (error->code == ERR_FORKED)
        error_hint(
            error,
            "go on from the last position that both share: grasshopper rematch %s --continue",
            match->name);
    else if (error->code == ERR_SEAT_TAKEN &&
             stored_signs_for(match, stored_match_header(match)->host))
        error_hint(error, "the output of 'grasshopper code %s' tells the latecomer so",
                   match->name);
    else if (error->code == ERR_SEAT_TAKEN)
        error_hint(error, "if that was you, restore your key; if not, ask for a new invitation, "
                          "or look on with 'grasshopper receive --observe'");
}

/* In a form that can be received again. */
static bool save_evidence(const Store *store, const Arrival *arrival, Error *error) {
    const char *path = formatted("%s/private/%s.evidence", store->data, arrival->id);
    AUTO(Buffer) code = {0};
    if (arrival->turn)
        code_wrap(&code, arrival->bytes);
    return file_save(path, arrival->turn ? &code : arrival->bytes, error);
}

static bool has_claim_by(const Arrival *arrival, Side seat) {
    if (!arrival->turn)
        return game_is_won_on_time(&arrival->copy->game) && arrival->copy->game.winner == seat;
    const Tail *tail = &arrival->turn->tails[seat];
    for (unsigned i = 0; i < tail->count; i++)
        if (tail->entries[i].kind == ENTRY_CLAIM)
            return true;
    return false;
}

/* Keeps what a refused turn has shown: that this copy lacks entries; for `status`, any lasting
 * error; and of a fork, the other side's signed word. Should that fail, the fault takes the error's
 * place. */
static void note_refusal(Txn *txn, const Arrival *arrival, StoredMatch *match,
                         const MergeResult *result, Error *error) {
    Ledger *ledger = &match->ledger;
    if (ledger->conflict.is_fork)
        return;
    if (error->code == ERR_BEHIND || error->code == ERR_MISSING_TURN)
        observe_known(match, result);
    if (result->lasting) {
        text_copy_cut(ledger->conflict.warning, sizeof ledger->conflict.warning,
                      formatted("%s%s%s", error->message, error->hint[0] ? "; " : "", error->hint));
        ledger->conflict.is_fork = error->code == ERR_FORKED;
        ledger->conflict.has_claim = ledger->conflict.is_fork && match->role &&
                                     has_claim_by(arrival, opponent(stored_signing_seat(match)));
        ledger->conflict.common = result->common;
    }
    if (!ledger->conflict.is_fork || save_evidence(txn->store, arrival, error))
        (void)txn_save_ledger(txn, match, error);
}

/* For a claim that is dated ahead. Returns false. */
static bool refuse_early_claim(Txn *txn, const Arrival *arrival, StoredMatch *match, Error *error) {
    match->clock_notes.early_claim = match->dispute.entry;
    match->clock_notes.changed = true;
    if (!save_evidence(txn->store, arrival, error) || !txn_save_ledger(txn, match, error))
        return false;
    error_set(error, ERR_WRONG_TIME, "a win on time is claimed for %s, which is in the future",
              timestamp_text(match->copy.game.ended).text);
    return FAIL_HINT(error, "if it is your opponent's clock that is wrong, they can go on with "
                            "'grasshopper rematch --continue'");
}

/* Matches that are new to the store */

static bool has_our_key(const Arrival *arrival, const KeyText *ours) {
    const Header *header = arrival->header;
    Side invited = opponent(header->host);
    const KeyText *theirs = arrival->turn ? &arrival->turn->tails[invited].signed_by.key
                                          : &arrival->copy->signatures[invited].key;
    return ours->text[0] &&
           (strcmp(ours->text, header->host_key) == 0 || strcmp(ours->text, theirs->text) == 0 ||
            strcmp(ours->text, header->invited_key) == 0);
}

static bool invites_us(const Intake *intake, const Header *header) {
    const char *invited = header->players[opponent(header->host)];
    Contact host;
    return text_equal_folded(intake->only_for, invited) ||
           (contact_load(intake->store, header->players[header->host], &host, IGNORED) &&
            strcmp(host.key.text, header->host_key) == 0 &&
            text_equal_folded(host.our_name, invited));
}

static bool is_for_us(const Intake *intake, const Arrival *arrival, Error *error) {
    const Header *header = arrival->header;
    AUTO(StoredMatch) earlier = {0};
    if (!intake->only_for || intake->observes || (!arrival->turn && header->kind != MATCH_REMOTE))
        return true;
    if (header->host != NOBODY &&
        (has_our_key(arrival, &intake->store->key.public) || invites_us(intake, header)))
        return true;
    return header->follows[0] &&
           store_load_by_id(intake->store, header->follows, &earlier, error) &&
           (!earlier.ledger.is_observed || header_is_agreed(header));
}

static bool start_match(Intake *intake, const Arrival *arrival, StoredMatch *match, Error *error) {
    const Header *header = arrival->header;
    const char *name = arrival->turn ? arrival->turn->name : NULL;
    char derived[NAME_SIZE];
    stored_release(match);
    if (!store_load_key(intake->store, error))
        return false;
    intake->is_for_others = header && !is_for_us(intake, arrival, error);
    if (intake->is_for_others)
        return FAIL(error, ERR_NO_MATCH, "%s v %s", header->players[WHITE], header->players[BLACK]);
    if (!header || intake->known_only ||
        (intake->polled && store_was_removed(intake->store, arrival->id))) {
        error_set(error, ERR_NO_MATCH, "the turn belongs to a match that is not in this store");
        if (intake->observes)
            return FAIL_HINT(error, "ask a player for the output of 'grasshopper code --all'");
        return FAIL_HINT(error, "if it is yours, 'grasshopper restore' may have it; or else ask "
                                "your opponent for the output of 'grasshopper code --all'");
    }
    if (!signed_start(&match->copy, (Match){*header}, error))
        return FAIL_WRAP(error, ERR_BAD_CODE, "the invitation is malformed");
    if (strcmp(match->copy.id.text, arrival->id) != 0)
        return FAIL(error, ERR_FORGED, "the invitation does not fit its id: forged or altered");
    name_from_header(derived, header);
    store_choose_name(intake->store, name && name_is_valid(name) ? name : derived, match->name);
    intake->created = true;
    match->ledger.is_observed =
        intake->observes && !has_our_key(arrival, &intake->store->key.public);
    return stored_find_role(match, intake->store, error);
}

static bool merge(const Arrival *arrival, const KeyText *ours, StoredMatch *match,
                  MergeResult *result, Error *error) {
    return arrival->turn
               ? merge_turn(&match->copy, match->signs, ours, arrival->turn, result, error)
               : merge_copy(&match->copy, match->signs, ours, arrival->copy, result, error);
}

/* For a new match, whose entries may have shown that it has no seat for us. */
static bool check_seat(const StoredMatch *match, Error *error) {
    return !stored_lacks_key(match) || FAIL(error, ERR_SEAT_TAKEN, SEAT_TAKEN_MESSAGE);
}

/* A claim that is dated ahead is refused where that loses nothing: it brings no other news, and
 * whoever handed it over has it still. */
static bool is_bare_early_claim(const Intake *intake, const StoredMatch *match) {
    Side other = opponent(stored_signing_seat(match));
    return match->dispute.kind == DISPUTE_AHEAD && !intake->polled && !intake->created &&
           match->dispute.entry == intake->before.of[other] + 1 &&
           match->dispute.entry == stored_chain_length(match, other) &&
           game_entries(&match->game) == intake->before.of[WHITE] + intake->before.of[BLACK];
}

/* Notes the opponent's key, if this is the first that the match shows of it. */
static bool meet_opponent(const Intake *intake, Txn *txn, StoredMatch *match, Error *error) {
    const SignedMatch *copy = &match->copy;
    Side seat = opponent(stored_signing_seat(match));
    bool answered =
        seat != copy->game.host && intake->before.of[seat] == 0 && copy->game.taken.of[seat] > 0;
    if (!stored_is_remote(match) || match->ledger.is_observed || copy->game.is_agreed ||
        !(intake->created || answered))
        return true;
    /* Anyone can send an invitation, so it teaches us nothing until we accept it. */
    return intake->created || copy->game.phase == PHASE_DECLINED
               ? person_compare_key(intake->store, match, error)
               : person_note_answer(txn, match, error);
}

/* A match that was removed and has come again keeps its routes, plans and guest. How far it had got
 * may not be true of this copy. */
static bool recover_ledger(Store *store, StoredMatch *match, Error *error) {
    Ledger old;
    Routes routes;
    if (!ledger_load(store, &match->copy.id, &old, error))
        return error->code == ERR_DAMAGED;
    match->ledger.plans = old.plans;
    match->ledger.guest = old.guest;
    ledger_routes(&old, &routes);
    return delivery_add_routes(match, &routes, error);
}

/* What was seen of it then is still true. */
static bool recover_clock_notes(const Store *store, StoredMatch *match, Error *error) {
    if (!clock_notes_load(store, &match->copy.id, &match->clock_notes, error) &&
        error->code != ERR_DAMAGED)
        return false;
    clock_notes_trim(&match->clock_notes, stored_counts(match));
    return true;
}

/* Notes all that the merge has shown, but for who the opponent is. */
static void note_merge(Intake *intake, const Turn *turn, StoredMatch *match,
                       const MergeResult *result) {
    bool grown = !counts_equal(result->before, stored_counts(match));
    intake->before = result->before;
    if (grown && intake->polled)
        match->ledger.routes.last_arrival = match->now;
    /* A turn that is known already still shows that the opponent uses the folder or the topic. */
    if (!match->ledger.routes.last_arrival && intake->polled && intake->only_for && turn &&
        !stored_signs_for(match, turn->sender))
        match->ledger.routes.last_arrival = stored_last_change(match);
    observe_arrival(match, result, intake->polled);
    delivery_note_merge(match, result);
    reply_route_note(match, result);
    if (turn && !grown && !turn->has_header && turn->tails[turn->sender].count > 0 &&
        !stored_signs_for(match, turn->sender))
        delivery_note_repeat(&match->ledger);
    stored_update(match, match->now);
}

static bool adopt_folder(const Intake *intake, StoredMatch *match, Error *error) {
    Side seat = stored_seat(match);
    bool was_invited = stored_is_remote(match) && seat != NOBODY && seat != match->game.host &&
                       !match->game.is_agreed && intake->before.of[seat] == 0;
    if (!intake->folder || !was_invited || ledger_find(&match->ledger, intake->folder))
        return true;
    return delivery_add_route(match, intake->folder, error);
}

/* Our own entries, or our own invitation, have come from elsewhere. A match that the other device
 * began has its routes there, so here it gets the person's. */
static bool meet_ourselves(const Intake *intake, Txn *txn, StoredMatch *match, Error *error) {
    Side seat = stored_signing_seat(match);
    if (!stored_is_remote(match) || seat == NOBODY)
        return true;
    bool is_agreed = match->game.is_agreed;
    bool is_our_invitation = intake->created && seat == match->game.host && !is_agreed;
    if (!is_our_invitation && intake->before.of[seat] == stored_chain_length(match, seat))
        return true;
    bool began_there = seat == match->game.host ? intake->created : intake->before.of[seat] == 0;
    if (!devices_note(txn->store, (Devices){txn->now, txn->now}, error))
        return false;
    if (!began_there || is_agreed || !intake->polled)
        return true;
    RouteFacts facts = {FOR_OTHER_DEVICE};
    return routing_load_for(&facts, txn->store, match, error) &&
           routing_apply(&facts, match, error);
}

/* A match that says that it is agreed is taken only if this store can see so for itself: by the
 * game before it, which is then left in `earlier`, or by entries of our own in it. */
static bool check_agreed(Intake *intake, Txn *txn, StoredMatch *match, StoredMatch *earlier,
                         Error *error) {
    const Header *header = stored_match_header(match);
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
    if (header->follows[0] && txn_load(txn, header->follows, earlier, error)) {
        bool follows = next_game_adopt(txn->store, earlier, match, error);
        intake->is_early = !follows && error->code == ERR_MISSING_TURN;
        return follows;
    }
    if (header->follows[0] && error->code != ERR_NO_MATCH)
        return false;
    if (seat == NOBODY || stored_chain_length(match, seat) > 0)
        return true;
    error_set(error, ERR_NO_MATCH, "the turn goes on with a series that is not in this store");
    return FAIL_HINT(error, "'grasshopper restore' may have the game before it");
}

/* Of a match that has been merged. */
static bool note_and_save(Intake *intake, Txn *txn, const Arrival *arrival, StoredMatch *match,
                          const MergeResult *result, Error *error) {
    Time last_fetch = 0;
    match->now = txn->now;
    if (intake->created ? !recover_clock_notes(txn->store, match, error)
                        : !store_load_last_fetch(txn->store, &last_fetch, error))
        return false;
    observe_store_fetch(match, last_fetch);
    note_merge(intake, arrival->turn, match, result);
    if (is_bare_early_claim(intake, match))
        return refuse_early_claim(txn, arrival, match, error);
    if (!adopt_folder(intake, match, error) || !meet_ourselves(intake, txn, match, error) ||
        !meet_opponent(intake, txn, match, error))
        return false;
    if (!intake->created)
        return txn_save(txn, match, error);
    return recover_ledger(txn->store, match, error) && txn_create(txn, match, error);
}

static bool take_new(Intake *intake, Txn *txn, const Arrival *arrival, StoredMatch *match,
                     Error *error) {
    AUTO(StoredMatch) earlier = {0};
    MergeResult result;
    if (!start_match(intake, arrival, match, error))
        return false;
    bool ok = merge(arrival, &intake->store->key.public, match, &result, error) &&
              check_agreed(intake, txn, match, &earlier, error) && check_seat(match, error);
    if (!ok)
        hint_at_remedy(txn->store, match, error);
    ok = ok && note_and_save(intake, txn, arrival, match, &result, error);
    ok = ok && (!earlier.name[0] || txn_save(txn, &earlier, error));
    return ok;
}

bool intake_take(Intake *intake, Txn *txn, const Arrival *arrival, StoredMatch *match,
                 Error *error) {
    MergeResult result;
    intake->store = txn->store;
    if (!match->name[0])
        return take_new(intake, txn, arrival, match, error);
    if (!stored_check_key(match, txn->store, error))
        return false;
    if (merge(arrival, &txn->store->key.public, match, &result, error))
        return note_and_save(intake, txn, arrival, match, &result, error);
    hint_at_remedy(txn->store, match, error);
    if (!error_is_fault(error))
        note_refusal(txn, arrival, match, &result, error);
    return false;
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
    if (match_json_parse(copy, buffer_text(text), error))
        return true;
    /* The fault is the sender's, and not our store's. */
    if (error->code == ERR_NEWER_FORMAT)
        error->code = ERR_NEWER_CODE;
    else if (error->code == ERR_DAMAGED)
        error->code = ERR_BAD_INPUT;
    return FAIL_WRAP(error, error->code, "the match file is refused");
}

/* Taps */

/* Only the host starts a match, so a guest asks for it. */
#define REMATCH_WISH "I would like a rematch."

/* A guest's clock stops when the tap arrived, however late it is fetched, and the host's starts
 * then. The user's own entries may be signed, and bear the time at which they are. */
static Time time_of(const Txn *txn, const StoredMatch *match, const TapPlay *play,
                    const Game *shown) {
    const Match *log = &match->copy.log;
    const Entry *news = match_last_entry(log, shown->taken);
    if (play->kind == LINK_OWN || !play->arrived)
        return txn->now;
    return time_min(time_max(play->arrived, news ? news->time : log->header.created), txn->now);
}

static bool add_entries(Txn *txn, StoredMatch *match, const Tap *tap, Occasion occasion,
                        Error *error) {
    bool was_invited = match->game.phase == PHASE_INVITED;
    Steps steps;
    if (tap_is_done(tap, &match->copy.log, occasion.seat))
        return true;
    if (!tap_steps(tap, &occasion, &steps, error))
        return false;
    for (size_t i = 0; i < steps.count; i++)
        if (!txn_add(txn, match, steps.entries[i], error))
            return false;
    bool has_accepted = was_invited && match->game.phase != PHASE_DECLINED &&
                        stored_is_remote(match) && !match->game.is_agreed;
    return !has_accepted || routing_accept(txn, match, &(RouteWishes){0}, error);
}

static bool start_rematch(Txn *txn, StoredMatch *match, TapPlay *play, Error *error) {
    AUTO(StoredMatch) next = {0};
    char other[NAME_SIZE];
    if (!next_game_find_live(txn->store, match->copy.id.text, "", other, error))
        return false;
    if (other[0] || match->ledger.links[LINK_OWN].has_rematch)
        return true;
    Rematch rematch = {linked_seat(match, LINK_OWN, &match->game), .settings = play->settings};
    if (!rematch_check(match, error) || !rematch_start(txn, match, rematch, &next, error))
        return false;
    copy_text(play->rematch, sizeof play->rematch, next.name);
    linked_show_again(&next, LINK_OWN);
    return txn_save(txn, &next, error);
}

static bool ask_for_rematch(Txn *txn, StoredMatch *match, Tap tap, Occasion occasion,
                            Error *error) {
    if (stored_is_in_event(match))
        return FAIL(error, ERR_NOT_OVER, "a game of an event has no rematch");
    if (stored_is_live(match))
        return FAIL(error, ERR_NOT_OVER, "the match is not over yet");
    tap.kind = ENTRY_REMARK;
    copy_text(tap.remark, sizeof tap.remark, REMATCH_WISH);
    return add_entries(txn, match, &tap, occasion, error);
}

static bool carry_out(Txn *txn, StoredMatch *match, TapPlay *play, const Game *shown,
                      Error *error) {
    const Tap *tap = play->tap;
    Occasion occasion = {linked_seat(match, play->kind, shown), &match->game, shown,
                         time_of(txn, match, play, shown)};
    if (play->kind == LINK_OWN && !tap->wants_rematch && tap->kind == ENTRY_CLAIM)
        return FAIL(error, ERR_NOT_YOUR_SEAT, "a claim needs a last look, by 'claim'");
    if (!tap->wants_rematch)
        return add_entries(txn, match, tap, occasion, error);
    return play->kind == LINK_OWN ? start_rematch(txn, match, play, error)
                                  : ask_for_rematch(txn, match, *tap, occasion, error);
}

bool tap_play(Txn *txn, StoredMatch *match, TapPlay *play, Error *error) {
    LinkState *state = &match->ledger.links[play->kind];
    Game shown;
    if (!tap_replay(play->tap, &match->copy.log, &shown, error) ||
        !carry_out(txn, match, play, &shown, error))
        return false;
    state->is_used = state->progress.opened = true;
    state->has_rematch |= play->tap->wants_rematch;
    if (play->kind == LINK_OWN)
        unread_note_shown(match, shown.taken);
    return txn_save(txn, match, error);
}
