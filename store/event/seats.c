#include "store/event/seats.h"

#include "core/text/text.h"
#include "store/people/contact.h"

enum { MAX_JOININGS = 10 * MAX_ENTRANTS }; /* so that requests leave room for other decisions */

static bool check_newcomer(const Event *event, const char *name, Error *error) {
    Roster roster = event->roster;
    if (!roster.is_open)
        return FAIL(error, ERR_NOT_INVITED, "%s is not among the event's members", name);
    if (roster.count == MAX_ENTRANTS || event->decision_count >= MAX_JOININGS)
        return FAIL(error, ERR_LIMIT, "the event is full");
    return roster_add(&roster, ENTRANT_MEMBER, name, error);
}

bool seats_check(const Event *event, const char *name, const KeyText *key, Error *error) {
    const Roster *roster = &event->roster;
    unsigned player = roster_find(roster, name), joined_as = event_member_with(event, key);
    if (joined_as != NO_ENTRANT && joined_as != player &&
        (event_open_rounds(event) || event->decision_count >= MAX_JOININGS))
        return FAIL(error, ERR_SEAT_TAKEN, "it is too late for %s to play as %s instead",
                    roster->entrants[joined_as].name, name);
    if (player == NO_ENTRANT && event_open_rounds(event))
        return FAIL(error, ERR_NOT_INVITED, "the event has started without %s", name);
    if (player == NO_ENTRANT)
        return check_newcomer(event, name, error);
    if (roster->entrants[player].kind != ENTRANT_MEMBER)
        return FAIL(error, ERR_SEAT_TAKEN, "the place is taken: %s is a guest or the computer",
                    name);
    if (joined_as != player && event_key(event, player))
        return FAIL(error, ERR_SEAT_TAKEN, "the place is taken: another key has joined as %s",
                    name);
    return event_pairs(event, player) ||
           (!event_is_listed(event, player) && !event_open_rounds(event)) ||
           FAIL(error, ERR_NOT_INVITED, "%s has been withdrawn from the event", name);
}

bool seats_are_denied(const StoredEvent *stored, Error *why) {
    const Event *event = &stored->event;
    const char *name = stored_event_asked_name(stored);
    if (!name || stored_event_is_ours(stored))
        return false;
    if (seats_check(event, name, &stored->key, why)) {
        if (stored_event_own_player(stored) != NO_ENTRANT ||
            !event_refusal(event, &stored->key, name))
            return false;
        error_set(why, ERR_NOT_INVITED, "the organiser's device has not let you in as %s", name);
    }
    if (event_open_rounds(event))
        error_hint(why, "'grasshopper event remove %s' puts it away", stored->name);
    else if (event->roster.is_open && why->code != ERR_LIMIT)
        error_hint(why, "ask %s, or take another name: grasshopper event join %s --as NAME",
                   event->roster.organiser, stored->name);
    else
        error_hint(why, "ask %s", event->roster.organiser);
    return true;
}

bool seats_give(Event *event, const char *name, const KeyText *key, Time time, Error *error) {
    unsigned former = event_member_with(event, key);
    if (roster_find(&event->roster, name) == NO_ENTRANT &&
        !event_add_player(event, (Decision){DECISION_SIGN_UP, .time = time}, ENTRANT_MEMBER, name,
                          error))
        return false;
    unsigned player = roster_find(&event->roster, name);
    if (player == former)
        return true;
    if (!event_is_listed(event, player) &&
        !event_decide(event, (Decision){DECISION_REOPEN, player, .time = time - 1}, error))
        return false;
    if (!event_decide(event, (Decision){DECISION_JOIN, player, .key = *key, .time = time}, error))
        return false;
    /* Nobody else is expected under a name that they had chosen themselves. */
    return former == NO_ENTRANT || !event_has_signed_up(event, former) ||
           event_withdrawal(event, former) ||
           event_decide(event, (Decision){DECISION_WITHDRAW, former, .time = time}, error);
}

/* Anyone who has the invitation can sign an answer to it, so a contact must use their known key.
 * One who is blocked gets only the seat that the organiser has listed them for. */
static bool check_person(const Store *store, const Event *event, const char *name,
                         const KeyText *key, Error *error) {
    AUTO(Contacts) contacts = {0};
    Contact named;
    if (!contact_load(store, name, &named, error))
        return false;
    (void)contacts_load(store, &contacts, IGNORED); /* a damaged one is left to `verify` */
    const Contact *owner = contacts_find_key(&contacts, key->text);
    bool is_listed = owner && text_equal_folded(owner->name, name) &&
                     roster_find(&event->roster, name) != NO_ENTRANT;
    if (owner && owner->is_blocked && !is_listed)
        return FAIL(error, ERR_BLOCKED, "%s asks to join as %s, and is blocked", owner->name, name);
    if (!named.key.text[0] || contact_has_key(&named, key->text))
        return true;
    error_set(error, ERR_FORGED, "somebody asks to join as %s, with a key that is not theirs",
              name);
    return FAIL_HINT(error, "ask them; if it is their new one, 'grasshopper contact remove NAME' "
                            "forgets the old, and 'event start' or 'receive' lets them in");
}

/* Routes bring old codes again. A request to join is outdated if it is from before its writer
 * changed or lost a seat, or if a route brings it after the start. A change of seat that was
 * refused stays so, even once that seat is free. */
static bool is_outdated(const Event *event, const char *name, const EventCode *code,
                        bool is_polled) {
    unsigned asked = roster_find(&event->roster, name), held = event_member_with(event, &code->key);
    Decision unseating = event_unseating(event, asked, &code->key);
    const Decision *refusal = event_refusal(event, &code->key, name);
    if ((is_polled && event_open_rounds(event)) ||
        (unseating.number && code->time <= unseating.time))
        return true;
    return held != NO_ENTRANT && (held == asked || code->time < event_joining(event, held)->time ||
                                  (refusal && code->time <= refusal->time));
}

/* Records the refusal of a request that is not outdated, and returns false. One who has a seat gets
 * a new refusal each time, since its date is what outdates their request. */
static bool refuse(Event *event, const char *name, const EventCode *code) {
    Decision refusal = {DECISION_REFUSE, .value = event_request_tag(&code->key, name),
                        .time = code->time};
    bool is_known = event_refusal(event, &code->key, name) &&
                    event_member_with(event, &code->key) == NO_ENTRANT;
    if (!is_known && event->decision_count < MAX_JOININGS)
        (void)event_decide(event, refusal, IGNORED); /* there is room for it */
    return false;
}

bool seats_decide(const Store *store, Event *event, const EventCode *code, bool is_polled,
                  Error *error) {
    const Roster *roster = &event->roster;
    if (code->sender != NEWCOMER &&
        (code->sender >= roster->count || roster->entrants[code->sender].kind != ENTRANT_MEMBER))
        return FAIL(error, ERR_NOT_YOUR_SEAT, "that place is for no member of the event");
    const char *name = code->sender == NEWCOMER ? code->name : roster->entrants[code->sender].name;
    if (is_outdated(event, name, code, is_polled))
        return true;
    if (!seats_check(event, name, &code->key, error)) {
        if (error->code == ERR_SEAT_TAKEN && !event_open_rounds(event))
            error_hint(error,
                       "ask who it was; if the first was wrong, 'event reopen' frees the place");
        bool would_change_seat =
            event_member_with(event, &code->key) != NO_ENTRANT && !event_open_rounds(event);
        return would_change_seat && refuse(event, name, code);
    }
    /* This refusal is recorded, since the member could not work it out. */
    if (!check_person(store, event, name, &code->key, error))
        return !error_is_fault(error) && refuse(event, name, code);
    return seats_give(event, name, &code->key, code->time, error);
}
