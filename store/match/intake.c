#include "store/match/intake.h"

#include <string.h>

#include "core/base/scan.h"
#include "core/protocol/code.h"
#include "core/protocol/match_json.h"
#include "core/protocol/merge.h"
#include "core/text/text.h"
#include "store/match/delivery.h"
#include "store/match/match_store.h"
#include "store/route/contact.h"

static bool is_for_us(const Intake *intake, const Header *header, Error *error) {
    StoredMatch earlier = {0};
    bool ours = !intake->only_for ||
                (header->host != NOBODY &&
                 text_equal_folded(intake->only_for, header->players[opponent(header->host)])) ||
                (header->follows[0] &&
                 store_load_by_id(intake->store, ALL_MATCHES, header->follows, &earlier, error));
    stored_release(&earlier);
    return ours;
}

static bool is_wanted(const Intake *intake, const Header *header, const char *id, Error *error) {
    return is_for_us(intake, header, error) &&
           !(intake->polled && store_was_removed(intake->store, id));
}

/* Loads the match, or starts it from `header`, which may be NULL. */
static bool find_match(Intake *intake, const char *id, const Header *header, const char *name,
                       StoredMatch *file, Error *error) {
    intake->created = false;
    bool found = store_load_by_id(intake->store, ALL_MATCHES, id, file, error);
    intake->before = match_counts(&file->copy.log);
    if (found || error->code != ERR_NO_MATCH)
        return found;
    stored_release(file);
    if (!header || !is_wanted(intake, header, id, error)) {
        error_set(error, ERR_NO_MATCH, "the turn belongs to a match that is not in this store");
        return FAIL_HINT(error, "if it is yours, 'grasshopper restore' may have it; or else ask "
                                "your opponent for the output of 'grasshopper code --all'");
    }
    if (!signed_start(&file->copy, (Match){*header}, error))
        return FAIL_WRAP(error, ERR_BAD_CODE, "the invitation is malformed");
    if (strcmp(file->copy.id.text, id) != 0)
        return FAIL(error, ERR_FORGED, "the invitation does not fit its id: forged or altered");
    char derived[NAME_SIZE];
    Side first = header->host == NOBODY ? WHITE : header->host;
    name_from_players(derived, header->players[first], header->players[opponent(first)]);
    store_choose_name(intake->store, name && name_is_valid(name) ? name : derived, file->name);
    intake->created = true;
    intake->before = (EntryCounts){{0}};
    return stored_find_role(file, intake->store, error);
}

/* Called when the opponent's key is first seen in this match. */
static bool meet_opponent(const Intake *intake, StoredMatch *file, Error *error) {
    Side seat = opponent(role_seat(file->role));
    Contact contact;
    if (!contact_load(intake->store, file->copy.log.header.players[seat], &contact, error))
        return false;
    file->ledger.new_key =
        contact.key.text[0] && strcmp(contact.key.text, file->copy.signatures[seat].key.text) != 0;
    /* Anyone can send an invitation, so it teaches us nothing until we accept it. */
    return intake->created || file->copy.game.phase == PHASE_DECLINED ||
           contact_remember(intake->store, file, error);
}

/* A claim is final, so it cannot rest on a time that has not come. Other entries may be dated
 * ahead, which costs only their author time. */
static bool check_claim(const Intake *intake, const StoredMatch *file, Error *error) {
    const Game *game = &file->copy.game;
    if (!game_is_won_on_time(game) || game->ended <= intake->now + CLOCK_TOLERANCE ||
        counts_equal(intake->before, match_counts(&file->copy.log)))
        return true;
    error_set(error, ERR_WRONG_TIME, "a win on time is claimed for %s, which is in the future",
              timestamp_text(game->ended).text);
    return FAIL_HINT(error, "if it is your opponent's clock that is wrong, they can go on with "
                            "'grasshopper rematch --continue'");
}

static bool save(const Intake *intake, StoredMatch *file, const Ledger *before, Error *error) {
    Side host = file->copy.log.header.host;
    EntryCounts after = match_counts(&file->copy.log);
    bool answered = host != NOBODY && role_plays(file->role, host) &&
                    intake->before.of[opponent(host)] == 0 && after.of[opponent(host)] > 0;
    if (!check_claim(intake, file, error))
        return false;
    if (stored_is_remote(file) && (intake->created || answered) &&
        !meet_opponent(intake, file, error))
        return false;
    if (intake->created)
        return shelf_create(intake->store, file, intake->now, error);
    /* The ledger goes first. Should the match then fail to be saved, the turn is taken again; the
     * other way round it would be known, and what it says beside its entries would be lost. */
    return (ledger_equal(before, &file->ledger) ||
            ledger_save(intake->store, file->copy.id.text, &file->ledger, error)) &&
           (counts_equal(intake->before, after) ||
            shelf_save(intake->store, file, intake->now, error));
}

static void hint_at_remedy(const StoredMatch *file, Error *error) {
    if (error->code == ERR_FORKED)
        error_hint(
            error,
            "go on from the last position that both share: grasshopper rematch %s --continue",
            file->name);
    else if (error->code == ERR_SEAT_TAKEN && role_plays(file->role, file->copy.game.host))
        error_hint(error, "the output of 'grasshopper code %s' tells the latecomer so", file->name);
    else if (error->code == ERR_SEAT_TAKEN)
        error_hint(error, "if that was you, restore your key; if not, ask for a new invitation");
}

/* Keeps a lasting failure for `status` to show and, of a fork, the other side's signed word. */
static bool refuse(const Intake *intake, StoredMatch *file, const MergeResult *result,
                   const Buffer *source, Error *error) {
    Ledger *ledger = &file->ledger;
    Path path = path_of("%s/private/%s.evidence", intake->store->data.text, file->copy.id.text);
    hint_at_remedy(file, error);
    if (intake->created || !result->lasting || ledger->forked)
        return false;
    text_copy_cut(ledger->warning, sizeof ledger->warning,
                  formatted("%s; %s", error->message, error->hint).text);
    ledger->forked = error->code == ERR_FORKED;
    ledger->common = result->common;
    if (!ledger->forked || file_save(path.text, source, error))
        ledger_save(intake->store, file->copy.id.text, ledger, error);
    return false;
}

/* A store keeps only the matches that it plays. */
static bool check_seated(const StoredMatch *file, MergeResult *result, Error *error) {
    result->lasting = stored_is_remote(file) && file->role == ROLE_OBSERVER;
    return !result->lasting || FAIL(error, ERR_SEAT_TAKEN, SEAT_TAKEN_MESSAGE);
}

/* A turn that comes again on a relay shows that our receipt did not get through. */
static void renew_receipts(const Intake *intake, const Turn *turn, StoredMatch *file) {
    if (role_plays(file->role, turn->sender) || turn->tails[turn->sender].count == 0 ||
        turn->has_header || !counts_equal(intake->before, match_counts(&file->copy.log)))
        return;
    for (size_t i = 0; i < file->ledger.route_count; i++)
        if (file->ledger.routes[i].route.kind == ROUTE_NTFY)
            file->ledger.routes[i].receipted = 0;
}

bool intake_turn(Intake *intake, const Turn *turn, StoredMatch *file, Error *error) {
    if (!find_match(intake, turn->id.text, turn->has_header ? &turn->header : NULL, turn->name,
                    file, error))
        return false;
    Ledger before = file->ledger;
    MergeResult result;
    if (merge_turn(&file->copy, file->role, &intake->store->key.public, turn, &result, error) &&
        check_seated(file, &result, error)) {
        delivery_note_merge(file, &result);
        renew_receipts(intake, turn, file);
        return save(intake, file, &before, error);
    }
    Buffer code = {0};
    code_wrap(&code, &turn->bytes);
    refuse(intake, file, &result, &code, error);
    buffer_release(&code);
    return false;
}

static bool take_copy(Intake *intake, const SignedMatch *copy, const Buffer *text,
                      StoredMatch *file, Error *error) {
    if (!find_match(intake, copy->id.text, &copy->log.header, NULL, file, error))
        return false;
    Ledger before = file->ledger;
    MergeResult result;
    if (!merge_copy(&file->copy, file->role, &intake->store->key.public, copy, &result, error) ||
        !check_seated(file, &result, error))
        return refuse(intake, file, &result, text, error);
    delivery_note_merge(file, &result);
    return save(intake, file, &before, error);
}

bool intake_match_file(Intake *intake, const Buffer *text, StoredMatch *file, Error *error) {
    SignedMatch copy = {0};
    bool ok = match_json_parse(&copy, buffer_text(text), error);
    if (!ok) /* the fault is the sender's, not our store's */
        error_wrap(error,
                   error->code == ERR_NEWER_FORMAT ? ERR_NEWER_CODE
                   : error->code == ERR_DAMAGED    ? ERR_BAD_INPUT
                                                   : error->code,
                   "the match file is refused");
    ok = ok && take_copy(intake, &copy, text, file, error);
    signed_release(&copy);
    return ok;
}
