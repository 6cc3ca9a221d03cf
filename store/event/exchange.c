#include "store/event/exchange.h"

#include <unistd.h>

#include "core/event/event_code.h"
#include "store/delivery/delivery.h"
#include "store/people/contact.h"

/* Writing */

/* Whatever our clock says, a letter must not look older than the loss of our seat. */
static Time event_code_time(const StoredEvent *stored) {
    const Decision *unseating = stored_event_unseating(stored);
    return time_max(time_now(), unseating ? unseating->time + 1 : 0);
}

bool event_codes_write(Store *store, const StoredEvent *stored, const Progress *progress,
                       Buffer *code, Error *error) {
    bool is_organisers = stored_event_is_ours(stored);
    EventCode letter = {.sender = is_organisers ? NO_ENTRANT : stored->seat - 1,
                        .time = event_code_time(stored)};
    if (!is_organisers && !stored->seat) {
        error_set(error, ERR_NOT_JOINED, "you have not joined %s", stored->name);
        return FAIL_HINT(error, "to play in it: grasshopper event join %s", stored->name);
    }
    if (!stored_event_check_key(store, stored, error))
        return false;
    for (unsigned i = 0; i < progress->table.game_count; i++)
        if (progress->table.games[i].pairing.round <= progress->open_rounds)
            letter.has[letter.has_count++] =
                progress->notes[i].name[0] ? progress->notes[i].entries : 2 * MAX_ENTRIES;
    event_code_write(&letter, &stored->event, &store->key, code);
    return true;
}

/* The key is in a member's, so that two who ask for one seat do not write one file. */
static const char *folder_file(const StoredEvent *stored, const Route *folder, bool is_organisers) {
    return formatted("%s/" FOLDER_FILE_PREFIX "%.16s-%.9s.txt", folder->target,
                     stored->event.id.text,
                     is_organisers ? "organiser" : id_of(stored->key.text).text);
}

const char *event_codes_folder_file(const StoredEvent *stored, const Route *folder) {
    return folder_file(stored, folder, stored_event_is_ours(stored));
}

bool event_codes_are_in_folder(const StoredEvent *stored, const Route *folder) {
    return access(folder_file(stored, folder, true), R_OK) == 0;
}

/* Joining */

enum { MAX_JOININGS = 5 * MAX_ENTRANTS }; /* so that changes of seat leave room for decisions */

bool event_codes_check_seat(const Event *event, unsigned player, const KeyText *key, Error *error) {
    if (player >= event->roster.count || event->roster.entrants[player].kind != ENTRANT_MEMBER)
        return FAIL(error, ERR_NOT_YOUR_SEAT, "that seat is for no member of the event");
    const char *name = event->roster.entrants[player].name;
    unsigned joined_as = event_member_with(event, key);
    if (joined_as == player)
        return true;
    if (joined_as != NO_ENTRANT &&
        (event_open_rounds(event) || event->decision_count >= MAX_JOININGS))
        return FAIL(error, ERR_SEAT_TAKEN, "it is too late for %s to play as %s instead",
                    event->roster.entrants[joined_as].name, name);
    if (event_key(event, player))
        return FAIL(error, ERR_SEAT_TAKEN, "the seat is taken: another key has joined as %s", name);
    return !event_withdrawal(event, player) ||
           FAIL(error, ERR_NOT_INVITED, "%s has been withdrawn from the event", name);
}

/* Anyone who has the invitation can sign an answer to it. */
static bool check_known_key(const Store *store, const char *name, const KeyText *key,
                            Error *error) {
    Contact contact;
    if (!contact_load(store, name, &contact, error))
        return false;
    if (!contact.key.text[0] || strcmp(contact.key.text, key->text) == 0)
        return true;
    error_set(error, ERR_FORGED, "somebody asks to join as %s, with a key that is not theirs",
              name);
    return FAIL_HINT(error, "ask them; if it is their new one, 'grasshopper contact remove NAME' "
                            "forgets the old, and 'event start' or 'receive' lets them in");
}

/* Routes bring old letters again: from before their writer changed or lost a seat, or from before
 * the start. */
static bool is_outdated(const Event *event, const EventCode *letter, bool is_polled) {
    unsigned player = event_member_with(event, &letter->key);
    const Decision *unseating = event_unseating(event, letter->sender, &letter->key);
    return (is_polled && event_open_rounds(event)) ||
           (unseating && letter->time <= unseating->time) ||
           (player != NO_ENTRANT && letter->time < event_joining(event, player)->time);
}

static bool let_join(Txn *txn, StoredEvent *stored, const EventCode *letter, Error *error) {
    Event *event = &stored->event;
    Decision joining = {DECISION_JOIN, letter->sender, .key = letter->key, .time = letter->time};
    if (!event_codes_check_seat(event, letter->sender, &letter->key, error))
        return error->code == ERR_SEAT_TAKEN && !event_open_rounds(event) &&
               FAIL_HINT(error,
                         "ask who it was; if the first was wrong, 'event reopen' frees the seat");
    return event_key(event, letter->sender) ||
           (check_known_key(txn->store, event->roster.entrants[letter->sender].name, &letter->key,
                            error) &&
            event_decide(event, joining, error));
}

/* What the sender lacks. A relay forgets, so whoever has been away needs it sent again. */

typedef struct {
    Txn *txn;
    const EventCode *letter;
    const Route *route;
} Comparison;

static unsigned count_older(const Match *log, Time time) {
    unsigned count = 0;
    FOR_EACH_SIDE (seat)
        for (unsigned n = 1; n <= log->chains[seat].length; n++)
            count += match_entry(log, seat, n)->time < time - CLOCK_TOLERANCE;
    return count;
}

static bool offer_if_lacking(void *context, unsigned game, StoredMatch *match, Error *error) {
    const Comparison *comparison = context;
    const EventCode *letter = comparison->letter;
    RouteState *state = ledger_find(&match->ledger, comparison->route);
    if (!state || !match->signs || game >= letter->has_count ||
        count_older(&match->copy.log, letter->time) <= letter->has[game])
        return true;
    state->needs_whole = true;
    return txn_save(comparison->txn, match, error);
}

static bool compare_games(Txn *txn, StoredEvent *stored, const EventCode *letter, Error *error) {
    Comparison comparison = {txn, letter, stored_event_route(stored)};
    Time *heard = &stored->heard[letter->sender];
    Progress progress;
    if (!comparison.route || letter->has_count == 0 ||
        strcmp(letter->key.text, stored->key.text) == 0 ||
        (letter->time <= *heard && *heard <= txn->now + CLOCK_TOLERANCE))
        return true;
    *heard = letter->time;
    return games_survey((GameWalk){txn->store, txn, offer_if_lacking, &comparison}, stored,
                        &progress, error);
}

/* Taking a letter in */

static bool invites(const Event *event, const char *name) {
    unsigned player = roster_find(&event->roster, name);
    return player != NO_ENTRANT && event->roster.entrants[player].kind == ENTRANT_MEMBER &&
           !event_key(event, player) && !event_withdrawal(event, player);
}

/* An organiser has one event of a name at a time, so an earlier one that has not started is off. */
static bool replaces(const Event *later, const Event *earlier) {
    const Roster *new = &later->roster, *old = &earlier->roster;
    return strcmp(old->key.text, new->key.text) == 0 && strcmp(old->name, new->name) == 0 &&
           old->terms.created < new->terms.created && !event_open_rounds(earlier);
}

static bool is_replaced(const Store *store, const Event *sent) {
    StoredEvent other;
    return stored_event_find(store, sent->roster.name, &other, IGNORED) &&
           replaces(&other.event, sent);
}

static bool put_away_replaced(const Txn *txn, const Event *sent, Error *error) {
    StoredEvent other;
    if (!stored_event_find(txn->store, sent->roster.name, &other, IGNORED))
        return true;
    other.is_removed = replaces(sent, &other.event) && !stored_event_is_ours(&other);
    return !other.is_removed || stored_event_save(txn, &other, error);
}

/* What a route brings unasked must be new, and for us. */
static bool is_wanted(const EventIntake *intake, const Event *sent, bool is_known) {
    return !intake->only_for ||
           (!is_known && invites(sent, intake->only_for) && !is_replaced(intake->store, sent));
}

/* `sent` is NULL for a member's letter. */
static bool find_event(EventIntake *intake, const Txn *txn, const EventCode *letter,
                       const Event *sent, StoredEvent *stored, Error *error) {
    bool is_known = stored_event_load(intake->store, letter->event.text, stored, error);
    if (is_known ? !stored->is_removed : error->code != ERR_NO_EVENT)
        return is_known;
    if (!sent || !is_wanted(intake, sent, is_known))
        return FAIL(error, ERR_NO_EVENT, "the code answers an event that is not in this store");
    if (!is_known) {
        memset(stored, 0, sizeof *stored);
        stored->event = *sent;
        stored->announced = sent->decision_count;
    }
    stored->is_removed = false;
    stored->must_reread = intake->is_new = true;
    return put_away_replaced(txn, sent, error) &&
           stored_event_choose_name(intake->store, stored, error);
}

static bool take(EventIntake *intake, Txn *txn, const EventCode *letter, const Event *sent,
                 StoredEvent *stored, Error *error) {
    const Event *event = &stored->event;
    if (!find_event(intake, txn, letter, sent, stored, error))
        return false;
    bool asks_us =
        !sent && stored_event_is_ours(stored) && !is_outdated(event, letter, intake->only_for);
    bool ok = sent ? stored_event_merge(stored, sent, error)
                   : !asks_us || let_join(txn, stored, letter, error);
    if (!ok)
        return FAIL_WRAP(error, error->code, "%s", stored->name);
    bool is_from_player = sent || event_member_with(event, &letter->key) == letter->sender;
    return !is_from_player || compare_games(txn, stored, letter, error);
}

bool event_codes_take(EventIntake *intake, const Buffer *bytes, StoredEvent *stored, Error *error) {
    EventCode letter;
    Event sent;
    Txn txn;
    if (!event_code_parse(bytes, &letter, &sent, error))
        return false;
    bool ok =
        txn_begin(&txn, intake->store, error) &&
        take(intake, &txn, &letter, letter.sender == NO_ENTRANT ? &sent : NULL, stored, error);
    return stored_event_close(&txn, stored, ok, error);
}

static bool is_link(const EventRoute *event_route) {
    return event_route->kind == EVENT_ROUTE_LINK || event_route->kind == EVENT_ROUTE_WATCH;
}

/* A link that is damaged counts as none, and is left to `sync` and `verify` to report. */
EventRouteView event_route_view(const Store *store, const StoredEvent *stored,
                                const Progress *progress, const EventRoute *event_route) {
    EventRouteView view = {stored, progress, event_route, .now = time_now()};
    const Event *event = &stored->event;
    if (event_route->kind == EVENT_ROUTE_LINK)
        (void)link_load(store, LINK_GUEST, event->roster.entrants[event_route->number].name,
                        &view.link, IGNORED);
    if (event_route->kind == EVENT_ROUTE_WATCH)
        (void)link_load(store, LINK_WATCH, event->id.text, &view.link, IGNORED);
    return view;
}

Route event_route_target(const EventRouteView *view) {
    return is_link(view->event_route) ? link_route(&view->link, TOPIC_STATES)
                                      : view->event_route->progress.route;
}

static const char *scores_text(const Crosstable *table) {
    char scores[MAX_GAMES + 1] = "";
    for (unsigned i = 0; i < table->game_count; i++)
        scores[i] = (char)(table->games[i].is_disputed && !table->games[i].decided
                               ? '?'
                               : '0' + fixture_score(&table->games[i]));
    return formatted("%s", scores);
}

bool event_route_is_a_leavers(const EventRouteView *view) {
    return view->event_route->kind == EVENT_ROUTE_MAIL &&
           event_withdrawal(&view->stored->event, view->event_route->number);
}

Id event_route_digest(const EventRouteView *view) {
    const StoredEvent *stored = view->stored;
    const char *scores = scores_text(&view->progress->table);
    unsigned decisions = stored->event.decision_count;
    if (view->event_route->kind == EVENT_ROUTE_SHARED)
        return id_of(formatted("%s %u", stored->key.text,
                               stored_event_is_ours(stored) ? decisions : stored->seat));
    if (is_link(view->event_route))
        return id_of(formatted("%s %u %s", view->link.secret.text, decisions, scores));
    if (view->progress->phase == PHASE_FINISHED)
        return id_of(scores);
    return id_of(event_route_is_a_leavers(view) ? "withdrawn" : "");
}

static bool has_other_digest(const EventRouteView *view) {
    return strcmp(view->event_route->shown.text, event_route_digest(view).text) != 0;
}

/* An end that a ruling has changed is told again. */
bool event_route_has_milestone(const EventRouteView *view) {
    if (view->progress->phase == PHASE_FINISHED)
        return !view->event_route->has_had_end || has_other_digest(view);
    return view->progress->phase == PHASE_PLAYING &&
           (!view->event_route->progress.opened ||
            (event_route_is_a_leavers(view) && has_other_digest(view)));
}

static bool is_in_use(const EventRouteView *view) {
    const EventRoute *event_route = view->event_route;
    bool is_guests = event_route->kind == EVENT_ROUTE_MAIL || event_route->kind == EVENT_ROUTE_LINK;
    if (is_guests && (event_route->stopped || view->progress->phase == PHASE_INVITED ||
                      !event_pairs(&view->stored->event, event_route->number)))
        return false;
    return event_route->kind == EVENT_ROUTE_SHARED
               ? !stored_event_has_lost_seat(view->stored)
               : !is_link(event_route) || link_has_relay(&view->link);
}

bool event_route_is_pending(const EventRouteView *view) {
    EventRouteKind kind = view->event_route->kind;
    return is_in_use(view) && (kind == EVENT_ROUTE_SHARED || kind == EVENT_ROUTE_WATCH
                                   ? has_other_digest(view)
                                   : event_route_has_milestone(view));
}

/* A time from the future was noted under a wrong clock. */
static bool was_told_before(const EventRouteView *view, Time span) {
    Time told = view->event_route->progress.told;
    return view->now >= told + span || view->now < told;
}

/* A member who has the final table has nothing more to ask for. */
static bool event_code_is_stale(const EventRouteView *view) {
    const Route *route = &view->event_route->progress.route;
    if (view->progress->phase == PHASE_FINISHED && !stored_event_is_ours(view->stored))
        return false;
    return was_told_before(view, EVENT_CODE_INTERVAL) ||
           (route_type(route)->target == TARGET_FOLDER &&
            file_is_absent(event_codes_folder_file(view->stored, route)));
}

/* A guest's link gets a new table once a day, to spare the relay. */
static bool link_is_stale(const EventRouteView *view) {
    const RouteState *progress = &view->event_route->progress;
    return was_told_before(view, (progress->expires - progress->told) * 5 / 6) ||
           (has_other_digest(view) && was_told_before(view, DAY));
}

bool event_route_is_due(const EventRouteView *view) {
    if (!is_in_use(view) || event_route_is_pending(view))
        return is_in_use(view);
    return view->event_route->kind == EVENT_ROUTE_SHARED
               ? event_code_is_stale(view)
               : is_link(view->event_route) && link_is_stale(view);
}

Time event_route_next_serial(const EventRouteView *view) {
    return time_max(view->now, view->event_route->serial + 1);
}

void event_route_note_sent(EventRoute *event_route, const EventRouteView *view, Time kept) {
    event_route->serial = event_route_next_serial(view);
    event_route->shown = event_route_digest(view);
    event_route->has_had_end = view->progress->phase == PHASE_FINISHED;
    event_route->progress.opened = view->progress->phase != PHASE_INVITED;
    event_route->progress.told = view->now;
    event_route->progress.expires = kept ? time_min(view->now + kept, TIME_MAX) : 0;
    route_forget_failures(&event_route->progress);
}
