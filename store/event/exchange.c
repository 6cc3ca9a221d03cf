#include "store/event/exchange.h"

#include <unistd.h>

#include "store/delivery/delivery.h"
#include "store/event/seats.h"
#include "store/people/contact.h"

/* Writing this store's code */

bool event_codes_write(Store *store, const StoredEvent *stored, const Progress *progress,
                       Buffer *out, Error *error) {
    bool is_organisers = stored_event_is_ours(stored);
    EventCode code = {.sender = NO_ENTRANT};
    if (!is_organisers)
        code.sender = stored->seat ? stored->seat - 1 : NEWCOMER;
    COPY_TEXT(code.name, stored->signs_up_as);
    code.away = holiday_load(store).until;
    /* Whatever our clock says, the code must not look older than the loss of our seat. */
    code.time = time_max(time_now(), stored_event_unseating(stored).time + 1);
    if (!is_organisers && !stored_event_asked_name(stored)) {
        error_set(error, ERR_NOT_JOINED, "you have not joined %s", stored->name);
        return FAIL_HINT(error, "to play in it: grasshopper event join %s", stored->name);
    }
    if (!stored_event_check_key(store, stored, error))
        return false;
    /* It says how many entries we have of each game, and asks for none of a game that we lack. */
    for (unsigned i = 0; i < progress->table.game_count; i++)
        if (progress->table.games[i].pairing.round <= progress->open_rounds)
            code.has[code.has_count++] =
                progress->notes[i].name[0] ? progress->notes[i].entries : 2 * MAX_ENTRIES;
    event_code_write(&code, &stored->event, &store->key, out);
    return true;
}

/* A member's file is named by their key, so that two who ask for one seat do not share one. */
static const char *file_name(const StoredEvent *stored, bool is_organisers) {
    return formatted(FOLDER_FILE_PREFIX "%.*s-%.9s.txt", FILE_ID_DIGITS, stored->event.id.text,
                     is_organisers ? "organiser" : id_of(stored->key.text).text);
}

const char *event_codes_file_name(const StoredEvent *stored) {
    return file_name(stored, stored_event_is_ours(stored));
}

bool event_codes_are_in_folder(const StoredEvent *stored, const Route *folder) {
    return access(formatted("%s/%s", folder->target, file_name(stored, true)), R_OK) == 0;
}

/* Finding the games that a code's sender lacks. A relay forgets, so whoever has been away needs
 * them sent again. */

typedef struct {
    Txn *txn;
    const EventCode *code;
    const Route *route;
} Comparison;

/* The entries that the sender of a code with that date should have had. */
static unsigned count_older(const Match *log, Time time) {
    unsigned count = 0;
    FOR_EACH_SIDE (seat)
        for (unsigned n = 1; n <= log->chains[seat].length; n++)
            count += match_entry(log, seat, n)->time < time - CLOCK_TOLERANCE;
    return count;
}

static bool offer_if_lacking(void *context, unsigned game, StoredMatch *match, Error *error) {
    const Comparison *comparison = context;
    const EventCode *code = comparison->code;
    RouteState *state = ledger_find(&match->ledger, comparison->route);
    if (!state || !match->signs || game >= code->has_count ||
        count_older(&match->copy.log, code->time) <= code->has[game])
        return true;
    state->needs_whole = true;
    return txn_save(comparison->txn, match, error);
}

static bool compare_games(Txn *txn, StoredEvent *stored, const EventCode *code, Error *error) {
    Comparison comparison = {txn, code, stored_event_route(stored)};
    Time *heard = &stored->heard[code->sender];
    Progress progress;
    /* A date in the future came from a wrong clock, and must not silence later codes. */
    bool is_old = code->time <= *heard && *heard <= txn->now + CLOCK_TOLERANCE;
    if (!is_old || code->time == *heard)
        stored->away[event_member_with(&stored->event, &code->key)] = code->away;
    if (is_old || !comparison.route || code->has_count == 0 ||
        same_text(code->key.text, stored->key.text))
        return true;
    *heard = code->time;
    GameWalk walk = {txn->store, txn, .visit = offer_if_lacking, .context = &comparison};
    return games_survey(walk, stored, &progress, error);
}

/* Taking a code in */

static bool invites(const Store *store, const Event *event, const char *name) {
    AUTO(Contacts) contacts = {0};
    if (!seats_check(event, name, &(KeyText){""}, IGNORED))
        return false;
    (void)contacts_load(store, &contacts, IGNORED); /* a damaged one is left to `verify` */
    const Contact *organiser = contacts_find_key(&contacts, event->roster.key.text);
    return !organiser || !organiser->is_blocked;
}

/* An organiser has one event of a name at a time, so an earlier one that has not started is off. */
static bool replaces(const Event *later, const Event *earlier) {
    const Roster *new = &later->roster, *old = &earlier->roster;
    return same_text(old->key.text, new->key.text) && same_text(old->name, new->name) &&
           old->terms.created < new->terms.created && !event_open_rounds(earlier);
}

/* Loads the code's event, or else adopts `sent` as a new one, or brings it back from being removed.
 * `sent` is the organiser's copy of the event, and NULL for a member's code. */
static bool find_event(EventIntake *intake, const Txn *txn, const char *id, const Event *sent,
                       StoredEvent *stored, Error *error) {
    bool is_known = stored_event_load(txn->store, id, stored, error);
    if (is_known && !stored->is_removed)
        return true;
    if (!is_known && error->code != ERR_NO_EVENT)
        return false;
    StoredEvent other;
    bool has_other = sent && stored_event_find(txn->store, sent->roster.name, &other, IGNORED);
    /* What a route brings unasked must be new, for us, and not replaced by a later event. */
    if (!sent || (intake->only_for && (is_known || !invites(txn->store, sent, intake->only_for) ||
                                       (has_other && replaces(&other.event, sent)))))
        return FAIL(error, ERR_NO_EVENT, "the code answers an event that is not on this device");
    if (!is_known)
        *stored = (StoredEvent){*sent, .announced = sent->decision_count};
    stored->is_removed = false;
    stored->must_reread = true;
    intake->is_new = true;
    if (has_other && replaces(sent, &other.event) && !stored_event_is_ours(&other)) {
        other.is_removed = true;
        if (!stored_event_save(txn, &other, error))
            return false;
    }
    return stored_event_choose_name(txn->store, stored, error);
}

static bool take_decisions(EventIntake *intake, const Event *sent, StoredEvent *stored,
                           Error *error) {
    const char *asked = stored_event_asked_name(stored);
    bool was_denied = seats_are_denied(stored, IGNORED);
    if (!stored_event_merge(stored, sent, error))
        return false;
    if (asked && !stored_event_takes_part(stored)) {
        error_set(&intake->denial, ERR_SEAT_TAKEN, "the organiser has taken back the place of %s",
                  asked);
        error_hint(&intake->denial, "to play after all: grasshopper event join %s", stored->name);
        intake->is_denied = true;
    } else {
        intake->is_denied = !was_denied && seats_are_denied(stored, &intake->denial);
    }
    unsigned held = stored_event_own_player(stored);
    if (intake->is_denied && held != NO_ENTRANT && event_pairs(&stored->event, held))
        stored_event_ask_for(stored, stored->event.roster.entrants[held].name);
    return true;
}

/* Only the organiser's store decides on it. */
static bool take_request(const EventIntake *intake, const Txn *txn, const EventCode *code,
                         StoredEvent *stored, Error *error) {
    Error refusal = {0};
    if (!stored_event_is_ours(stored) ||
        seats_decide(txn->store, &stored->event, code, intake->only_for, &refusal))
        return true;
    if (stored_event_save(txn, stored, error))
        *error = refusal;
    return false;
}

bool event_codes_take(EventIntake *intake, const Buffer *bytes, StoredEvent *stored, Error *error) {
    AUTO(Txn) txn = {0};
    Event theirs;
    EventCode code;
    if (!event_code_parse(bytes, &code, &theirs, error) || !txn_begin(&txn, intake->store, error))
        return false;
    const Event *sent = code.sender == NO_ENTRANT ? &theirs : NULL;
    if (!find_event(intake, &txn, code.event.text, sent, stored, error))
        return false;
    bool is_taken = sent ? take_decisions(intake, sent, stored, error)
                         : take_request(intake, &txn, &code, stored, error);
    if (!is_taken)
        return FAIL_WRAP(error, error->code, "%s", stored->name);
    unsigned member = event_member_with(&stored->event, &code.key);
    if (code.sender == NEWCOMER)
        code.sender = member;
    bool is_from_player = sent || (member != NO_ENTRANT && member == code.sender);
    if (is_from_player && !compare_games(&txn, stored, &code, error))
        return false;
    return stored_event_save(&txn, stored, error);
}
