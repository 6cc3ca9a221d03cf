#include "store/match/intake.h"

#include <string.h>

#include "core/base/scan.h"
#include "core/protocol/code.h"
#include "core/protocol/merge.h"
#include "core/text/text.h"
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
    intake->before = match_counts(&file->match);
    if (found || error->code != ERR_NO_MATCH)
        return found;
    stored_release(file);
    if (!header || !is_wanted(intake, header, id, error)) {
        error_set(error, ERR_NO_MATCH, "the turn belongs to a match that is not in this store");
        return FAIL_HINT(error, "if it is yours, 'grasshopper restore' may have it; or else ask "
                                "your opponent for the output of 'grasshopper code --all'");
    }
    if (!stored_start(file, header, error))
        return FAIL_WRAP(error, ERR_BAD_CODE, "the invitation is malformed");
    if (strcmp(file->id.text, id) != 0)
        return FAIL(error, ERR_FORGED, "the invitation does not fit its id: forged or altered");
    char derived[NAME_SIZE];
    Side first = header->host == NOBODY ? WHITE : header->host;
    name_from_players(derived, header->players[first], header->players[opponent(first)]);
    store_choose_name(intake->store, name && name_is_valid(name) ? name : derived, file->name);
    intake->created = true;
    intake->before = (EntryCounts){{0}};
    return stored_find_seats(file, intake->store, error);
}

/* Called when the opponent's key is first seen in this match. */
static bool meet_opponent(const Intake *intake, StoredMatch *file, Error *error) {
    Side seat = opponent(stored_seat(file));
    Contact contact;
    if (!contact_load(intake->store, file->match.header.players[seat], &contact, error))
        return false;
    file->ledger.new_key =
        contact.key.text[0] && strcmp(contact.key.text, file->signatures[seat].key.text) != 0;
    /* Anyone can send an invitation, so it teaches us nothing until we accept it. */
    return intake->created || file->game.phase == PHASE_DECLINED ||
           contact_remember(intake->store, file, error);
}

/* A claim is final, so it cannot rest on a time that has not come. Other entries may be dated
 * ahead, which costs only their author time. */
static bool check_claim(const Intake *intake, const StoredMatch *file, Error *error) {
    const Game *game = &file->game;
    if (!game_is_won_on_time(game) || game->ended <= intake->now + CLOCK_TOLERANCE ||
        counts_equal(intake->before, match_counts(&file->match)))
        return true;
    error_set(error, ERR_WRONG_TIME, "a win on time is claimed for %s, which is in the future",
              timestamp_text(game->ended).text);
    return FAIL_HINT(error, "if it is your opponent's clock that is wrong, they can go on with "
                            "'grasshopper rematch --continue'");
}

static bool save(const Intake *intake, StoredMatch *file, const Ledger *before, Error *error) {
    Side host = file->match.header.host;
    EntryCounts after = match_counts(&file->match);
    bool answered = host != NOBODY && file->mine[host] && intake->before.of[opponent(host)] == 0 &&
                    after.of[opponent(host)] > 0;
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
            ledger_save(intake->store, file->id.text, &file->ledger, error)) &&
           (counts_equal(intake->before, after) ||
            shelf_save(intake->store, file, intake->now, error));
}

/* Keeps the ledger's warning and, of a fork, the other side's signed word. Returns false. */
static bool refuse(const Intake *intake, StoredMatch *file, const Ledger *before,
                   const Buffer *source, Error *error) {
    Error fault;
    Path path = path_of("%s/private/%s.evidence", intake->store->data.text, file->id.text);
    if (intake->created || strcmp(before->warning, file->ledger.warning) == 0)
        return false;
    if ((file->ledger.forked && !file_save(path.text, source, &fault)) ||
        !ledger_save(intake->store, file->id.text, &file->ledger, &fault))
        *error = fault;
    return false;
}

/* A turn that comes again on a relay shows that our receipt did not get through. */
static void renew_receipts(const Intake *intake, const Turn *turn, StoredMatch *file) {
    if (file->mine[turn->sender] || turn->tails[turn->sender].count == 0 || turn->has_header ||
        !counts_equal(intake->before, match_counts(&file->match)))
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
    if (merge_turn(file, intake->store, turn, error)) {
        renew_receipts(intake, turn, file);
        return save(intake, file, &before, error);
    }
    Buffer code = {0};
    code_wrap(&code, &turn->bytes);
    refuse(intake, file, &before, &code, error);
    buffer_release(&code);
    return false;
}

static bool take_copy(Intake *intake, const StoredMatch *copy, const Buffer *text,
                      StoredMatch *file, Error *error) {
    if (!find_match(intake, copy->id.text, &copy->match.header, NULL, file, error))
        return false;
    Ledger before = file->ledger;
    return merge_copy(file, intake->store, copy, error)
               ? save(intake, file, &before, error)
               : refuse(intake, file, &before, text, error);
}

bool intake_match_file(Intake *intake, const Buffer *text, StoredMatch *file, Error *error) {
    StoredMatch copy = {0};
    bool ok = stored_parse(&copy, buffer_text(text), error);
    if (!ok) /* the fault is the sender's, not our store's */
        error_wrap(error,
                   error->code == ERR_NEWER_FORMAT ? ERR_NEWER_CODE
                   : error->code == ERR_DAMAGED    ? ERR_BAD_INPUT
                                                   : error->code,
                   "the match file is refused");
    ok = ok && take_copy(intake, &copy, text, file, error);
    stored_release(&copy);
    return ok;
}
