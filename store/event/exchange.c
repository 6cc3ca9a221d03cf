#include "store/event/exchange.h"

#include <unistd.h>

#include "store/delivery/delivery.h"
#include "store/event/seats.h"
#include "store/people/contact.h"

/* How often an event code is sent again, to say how much of each game we have. */
#define EVENT_CODE_INTERVAL (2 * DAY)

/* Writing this store's code */

bool event_codes_write(Store *store, const StoredEvent *stored, const Progress *progress,
                       Buffer *out, Error *error) {
    bool is_organisers = stored_event_is_ours(stored);
    EventCode code = {.sender = NO_ENTRANT, .time = time_now()};
    if (!is_organisers)
        code.sender = stored->seat ? stored->seat - 1 : NEWCOMER;
    COPY_TEXT(code.name, stored->signs_up_as);

    code.away = holiday_load(store).until;
    /* Whatever our clock says, the code must not look older than the loss of our seat. */
    const Decision *unseating = stored_event_unseating(stored);
    if (unseating)
        code.time = time_max(code.time, unseating->time + 1);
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
        return FAIL(error, ERR_NO_EVENT, "the code answers an event that is not in this store");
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
    const char *name = formatted("%s", asked ? asked : "");
    bool was_denied = seats_are_denied(stored, IGNORED);
    if (!stored_event_merge(stored, sent, error))
        return false;
    if (asked && !stored_event_takes_part(stored)) {
        error_set(&intake->denial, ERR_SEAT_TAKEN, "the organiser has taken back the seat of %s",
                  name);
        error_hint(&intake->denial, "to play after all: grasshopper event join %s", stored->name);
        intake->is_denied = true;
    } else {
        intake->is_denied = !was_denied && seats_are_denied(stored, &intake->denial);
    }
    return true;
}

static bool take_request(const EventIntake *intake, const Txn *txn, const EventCode *code,
                         StoredEvent *stored, Error *error) {
    if (seats_decide(txn->store, &stored->event, code, intake->only_for, error))
        return true;
    Error refusal = *error;
    if (stored_event_save(txn, stored, error))
        *error = refusal;
    return false;
}

bool event_codes_take(EventIntake *intake, const Buffer *bytes, StoredEvent *stored, Error *error) {
    AUTO(Txn) txn = {0};
    Event *event = &stored->event, theirs;
    EventCode code;
    if (!event_code_parse(bytes, &code, &theirs, error) || !txn_begin(&txn, intake->store, error))
        return false;
    const Event *sent = code.sender == NO_ENTRANT ? &theirs : NULL;
    if (!find_event(intake, &txn, code.event.text, sent, stored, error))
        return false;
    if (sent && !take_decisions(intake, sent, stored, error))
        return FAIL_WRAP(error, error->code, "%s", stored->name);
    if (!sent && stored_event_is_ours(stored) && !take_request(intake, &txn, &code, stored, error))
        return FAIL_WRAP(error, error->code, "%s", stored->name);
    if (code.sender == NEWCOMER)
        code.sender = event_member_with(event, &code.key);
    bool is_from_player =
        sent || (code.sender != NO_ENTRANT && event_member_with(event, &code.key) == code.sender);
    if (is_from_player && !compare_games(&txn, stored, &code, error))
        return false;
    return stored_event_save(&txn, stored, error);
}

/* What is pending on a route */

static bool is_kind(const EventRouteView *view, EventRouteKind kind) {
    return view->event_route->kind == kind;
}

static bool is_link(const EventRouteView *view) {
    return is_kind(view, EVENT_ROUTE_LINK) || is_kind(view, EVENT_ROUTE_WATCH);
}

static bool is_over(const EventRouteView *view) {
    return view->progress->phase == PHASE_FINISHED;
}

/* A link that is damaged counts as none, and is left to `sync` and `verify` to report. */
EventRouteView event_route_view(const Store *store, const StoredEvent *stored,
                                const Progress *progress, const EventRoute *event_route) {
    EventRouteView view = {stored, progress, event_route, .now = time_now()};
    if (event_route->kind == EVENT_ROUTE_SHARED)
        view.away = holiday_load(store).until;
    if (event_route->kind == EVENT_ROUTE_LINK)
        (void)link_load(store, LINK_GUEST, stored_event_link_subject(stored, event_route->number),
                        &view.link, IGNORED);
    if (event_route->kind == EVENT_ROUTE_WATCH)
        (void)link_load(store, LINK_WATCH, stored->event.id.text, &view.link, IGNORED);
    return view;
}

Route event_route_target(const EventRouteView *view) {
    return is_link(view) ? link_route(&view->link, TOPIC_STATES)
                         : view->event_route->progress.route;
}

bool event_route_is_a_leavers(const EventRouteView *view) {
    return is_kind(view, EVENT_ROUTE_MAIL) &&
           event_withdrawal(&view->stored->event, view->event_route->number);
}

/* The digests are stored, so a change to these texts would send every message again. */
Id event_route_digest(const EventRouteView *view) {
    const StoredEvent *stored = view->stored;
    const Crosstable *table = &view->progress->table;
    unsigned decisions = stored->event.decision_count;
    char scores[MAX_GAMES + 1] = "";
    for (unsigned i = 0; i < table->game_count; i++) {
        const Fixture *game = &table->games[i];
        scores[i] = (char)(game->is_disputed && !game->decided ? '?' : '0' + fixture_score(game));
    }
    if (is_kind(view, EVENT_ROUTE_SHARED))
        return id_of(formatted("%s %s%u%.0lld", stored->key.text, stored->signs_up_as,
                               stored_event_is_ours(stored) ? decisions : stored->seat,
                               (long long)view->away));
    if (is_link(view))
        return id_of(formatted("%s %u %s", view->link.secret.text, decisions, scores));
    if (is_over(view))
        return id_of(scores);
    return id_of(event_route_is_a_leavers(view) ? "withdrawn" : "");
}

static bool has_other_digest(const EventRouteView *view) {
    return !same_text(view->event_route->progress.held.state.text, event_route_digest(view).text);
}

bool event_route_has_milestone(const EventRouteView *view) {
    if (is_over(view)) /* an end that a ruling has changed is told again */
        return !view->event_route->has_had_end || has_other_digest(view);
    return view->progress->phase == PHASE_PLAYING &&
           (!view->event_route->progress.opened ||
            (event_route_is_a_leavers(view) && has_other_digest(view)));
}

/* A request that the organiser's store has turned down stays, since the organiser may relent. */
static bool is_heeded(const StoredEvent *stored) {
    const char *name = stored_event_asked_name(stored);
    return name && seats_check(&stored->event, name, &stored->key, IGNORED);
}

static bool is_in_use(const EventRouteView *view) {
    if (is_kind(view, EVENT_ROUTE_SHARED))
        return stored_event_is_ours(view->stored) || is_heeded(view->stored);
    if (event_route_is_guests(view->event_route) &&
        (view->event_route->stopped || view->progress->phase == PHASE_INVITED ||
         !event_pairs(&view->stored->event, view->event_route->number)))
        return false;
    return !is_link(view) || link_has_relay(&view->link);
}

bool event_route_is_pending(const EventRouteView *view) {
    if (!is_in_use(view))
        return false;
    if (is_kind(view, EVENT_ROUTE_SHARED) || is_kind(view, EVENT_ROUTE_WATCH))
        return has_other_digest(view);
    return event_route_has_milestone(view);
}

bool event_route_is_due(const EventRouteView *view) {
    const RouteState *state = &view->event_route->progress;
    Time age = view->now - state->told;
    if (!is_in_use(view))
        return false;
    if (event_route_is_pending(view))
        return true;
    /* A link's table is sent again before the relay forgets it, and for mere scores once a day, to
     * spare the relay. An age below zero means that the last time was noted under a wrong clock. */
    if (is_link(view))
        return age < 0 || held_needs_renewal(&state->held, view->now) ||
               (age >= DAY && has_other_digest(view));
    /* Otherwise only codes are repeated, and a member who has the final table needs to send none.
     */
    if (!is_kind(view, EVENT_ROUTE_SHARED) ||
        (is_over(view) && !stored_event_is_ours(view->stored)))
        return false;
    return age < 0 || age >= EVENT_CODE_INTERVAL || held_needs_renewal(&state->held, view->now);
}

Time event_route_next_serial(const EventRouteView *view) {
    return time_max(view->now, view->event_route->serial + 1);
}

void event_route_note_result(EventRoute *route, const EventRouteView *view, Id digest,
                             const SendResult *result) {
    if (result->is_sent) {
        route->serial = event_route_next_serial(view);
        route->has_had_end = is_over(view);
        route->progress.opened = view->progress->phase != PHASE_INVITED;
        route->progress.told = view->now;
    }
    route_note_result(&route->progress, result, digest, view->now);
    route->progress.disabled = false; /* nothing could switch it on again */
}

void event_note_loss(StoredEvent *stored, const Loss *loss) {
    for (size_t i = 0; i < stored->route_count; i++)
        if (held_is_lost(&stored->routes[i].progress.held, loss))
            stored->routes[i].progress.held.mark = (Id){""};
}
