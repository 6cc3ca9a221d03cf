#include "store/match/match_files.h"

/* The two rows of an array with a value for each side. */
#define BY_SIDE(Struct, key, array)                                                                \
    JSON_VALUE(Struct, key "_white", array[WHITE]), JSON_VALUE(Struct, key "_black", array[BLACK])

/* The ledger. Its keys keep the names that they were released with. */

/* Format 1 has no marks. What it had posted to a relay counts as having run out, and a file as
 * lost unless it is found. */
static bool read_format_1_posts(const cJSON *object, void *record, Error *error) {
    RouteState *state = record;
    const char *reminded = json_string(object, "reminded");
    Time time;
    (void)error;
    if (json_get(object, "receipted") || json_get(object, "expires")) {
        held_doubt(&state->held);
        state->held.until = state->route.kind == ROUTE_FOLDER ? 0 : RELAY_MEMORY;
    }
    if (reminded && timestamp_parse(reminded, &time))
        state->told = time_max(state->told, time);
    return true;
}

const JsonField route_state_fields[] = {
    JSON_VALUE(RouteState, "opened", opened),
    BY_SIDE(RouteState, "served", sent.of),
    JSON_VALUE(RouteState, "again", again.text),
    JSON_VALUE(RouteState, "told", told),
    JSON_VALUE(RouteState, "shown", held.state.text),
    JSON_VALUE(RouteState, "mark", held.mark.text),
    JSON_VALUE(RouteState, "posted", held.posted),
    JSON_VALUE(RouteState, "until", held.until),
    JSON_VALUE(RouteState, "lost_from", lost_from),
    JSON_VALUE(RouteState, "lost", lost),
    JSON_VALUE(RouteState, "owes_whole", needs_whole),
    JSON_CUSTOM(read_format_1_posts, NULL),
    JSON_VALUE(RouteState, "problem", problem),
    JSON_VALUE(RouteState, "failures", failures),
    JSON_VALUE(RouteState, "tried", tried),

    JSON_VALUE(RouteState, "disabled", disabled),
    JSON_VALUE(RouteState, "bounced", bounced),
    {0},
};

static const JsonField ledger_route_fields[] = {
    JSON_INLINE(RouteState, route, route_fields),
    {FIELD_INLINE, .fields = route_state_fields},
    {0},
};

static const JsonField answer_fields[] = {
    JSON_VALUE(Answer, "id", id.text),
    JSON_VALUE(Answer, "text", text),
    JSON_VALUE(Answer, "message_id", message_id),
    JSON_VALUE(Answer, "teaches", teaches),
    JSON_VALUE(Answer, "asks", asks),
    {0},
};

static const JsonField guest_fields[] = {
    JSON_VALUE(Guest, "guest", address.text),
    JSON_VALUE(Guest, "guest_secret", secret.text),
    JSON_VALUE(Guest, "guest_stopped", stopped),
    JSON_VALUE(Guest, "guest_link_subject", link_subject),
    JSON_VALUE(Guest, "guest_answered", answered),
    JSON_VALUE(Guest, "guest_ply", ply),
    JSON_VALUE(Guest, "guest_takebacks", takebacks),
    JSON_VALUE(Guest, "guest_acts", acts),
    JSON_VALUE(Guest, "guest_question", question.words),
    JSON_VALUE(Guest, "guest_question_id", question.id.text),
    JSON_VALUE(Guest, "guest_question_sent", question.sent),
    JSON_LIST(Guest, "answers", answers, answer_count, answer_fields, "it has more than 8 answers"),
    {0},
};

static const JsonField tap_fields[] = {
    JSON_VALUE(TapAnswer, "tap", tap.text),
    JSON_VALUE(TapAnswer, "refusal", refusal),
    {0},
};

static const JsonField link_fields[] = {
    JSON_VALUE(LinkState, "link", link.text),

    JSON_VALUE(LinkState, "serial", serial),
    JSON_VALUE(LinkState, "used", is_used),
    JSON_VALUE(LinkState, "has_rematch", has_rematch),
    JSON_VALUE(LinkState, "unreadable", was_unreadable),
    JSON_VALUE(LinkState, "restored", is_restored),
    BY_SIDE(LinkState, "seen", seen.of),
    JSON_VALUE(LinkState, "answered", answered),
    JSON_VALUE(LinkState, "entries", entries),
    JSON_LIST(LinkState, "answers", answers, answer_count, tap_fields,
              "a link has more than 12 answers"),
    JSON_INLINE(LinkState, progress, route_state_fields),
    {0},
};

static bool read_plan(const cJSON *object, void *record, Error *error) {
    Plan *plan = record;
    const char *start = json_string(object, "start"), *moves = json_string(object, "moves");
    if (!start || !moves || !plan_parse_exact(plan, moves))
        return FAIL(error, ERR_DAMAGED, "a plan cannot be read");
    return position_parse(start, &plan->start, error);
}

static void write_plan(cJSON *object, const void *record) {
    const Plan *plan = record;
    AUTO(Buffer) moves = {0};
    plan_format(plan, 0, &moves);
    json_set_buffer(object, "moves", &moves);
    json_set_text(object, "start", position_text(&plan->start).text);
}

static const JsonField plan_fields[] = {
    JSON_CUSTOM(read_plan, write_plan),
    JSON_VALUE(Plan, "ply", ply),
    JSON_VALUE(Plan, "takebacks", takebacks),
    {0},
};

static bool check_notes(const cJSON *object, void *record, Error *error) {
    const Ledger *ledger = record;
    (void)object;
    if (ledger->watched_as.text[0] && !is_id(ledger->watched_as.text))
        return FAIL(error, ERR_DAMAGED, "the id of its watchers' link is not whole");
    if (ledger->event.holdup.kind >= HOLDUP_KIND_COUNT || ledger->event.holdup.seat > BLACK)
        return FAIL(error, ERR_DAMAGED, "what holds it up is unknown");
    return ledger->event.ruling < SCORE_COUNT || FAIL(error, ERR_DAMAGED, "its ruling is unknown");
}

#define ALERTED(key, channel)                                                                      \
    JSON_VALUE(Ledger, key "_result", alerted[channel].result),                                    \
        JSON_VALUE(Ledger, key "_invitation", alerted[channel].invitation),                        \
        JSON_VALUE(Ledger, key "_entries", alerted[channel].entries),                              \
        JSON_VALUE(Ledger, key "_dispute", alerted[channel].dispute),                              \
        JSON_VALUE(Ledger, key "_reminder", alerted[channel].reminder),                            \
        JSON_VALUE(Ledger, key "_holdup", alerted[channel].holdup)

static const JsonField ledger_fields[] = {
    JSON_VALUE(Ledger, "acknowledged", routes.acknowledged),
    JSON_VALUE(Ledger, "shared", reply.shared.text),
    JSON_VALUE(Ledger, "shared_from", reply.shared_from),
    JSON_VALUE(Ledger, "asked", reply.asked.text),
    JSON_VALUE(Ledger, "offered", reply.offered.text),
    JSON_VALUE(Ledger, "outdated", reply.outdated.text),
    JSON_VALUE(Ledger, "trouble", conflict.warning),
    JSON_VALUE(Ledger, "forked", conflict.is_fork),
    JSON_VALUE(Ledger, "fork_has_claim", conflict.has_claim),
    BY_SIDE(Ledger, "common", conflict.common.of),
    JSON_VALUE(Ledger, "superseded", next.superseded),
    JSON_VALUE(Ledger, "awaits_rematch", next.awaits_rematch),
    JSON_VALUE(Ledger, "sequel", next.game.text),
    JSON_VALUE(Ledger, "watched_as", watched_as.text),
    JSON_VALUE(Ledger, "is_host", keys.is_host),
    JSON_VALUE(Ledger, "observed", is_observed),
    JSON_VALUE(Ledger, "has_witness", has_clock_notes),
    JSON_VALUE(Ledger, "incomplete", is_incomplete),
    JSON_VALUE(Ledger, "new_key", keys.is_new),
    JSON_VALUE(Ledger, "known_key", keys.is_known),
    JSON_VALUE(Ledger, "label", person.label),
    JSON_VALUE(Ledger, "blocked", person.is_blocked),
    JSON_VALUE(Ledger, "left_key", person.has_left_key),
    JSON_VALUE(Ledger, "synced", routes.last_fetch),
    JSON_VALUE(Ledger, "fetched", routes.last_arrival),
    BY_SIDE(Ledger, "unheard", routes.unheard),
    JSON_VALUE(Ledger, "first_unread", unread.first),
    JSON_VALUE(Ledger, "unseen_result", unread.has_result),
    ALERTED("command", BY_COMMAND),
    ALERTED("webhook", BY_WEBHOOK),
    JSON_VALUE(Ledger, "reminder", reminder.time),
    JSON_VALUE(Ledger, "reminder_entries", reminder.entries),
    JSON_VALUE(Ledger, "reminder_deadline", reminder.deadline),
    JSON_VALUE(Ledger, "event", event.name),
    JSON_VALUE(Ledger, "ruling", event.ruling),
    JSON_VALUE(Ledger, "round_began", event.began),
    JSON_VALUE(Ledger, "made", event.made),
    JSON_VALUE(Ledger, "begins_event", event.begins_event),
    JSON_VALUE(Ledger, "holdup", event.holdup.kind),
    JSON_VALUE(Ledger, "holdup_seat", event.holdup.seat),
    BY_SIDE(Ledger, "away", routes.away),
    JSON_CUSTOM(check_notes, NULL),
    JSON_LIST(Ledger, "routes", routes.items, routes.count, ledger_route_fields,
              "it has more than 12 routes"),
    JSON_LIST(Ledger, "plans", plans.items, plans.count, plan_fields, "a plan cannot be read"),
    JSON_INLINE(Ledger, guest, guest_fields),
    JSON_OBJECT(Ledger, "second_guest", second_guest, guest_fields, "guest_secret"),
    JSON_OBJECT(Ledger, "guest_link", links[LINK_GUEST], link_fields, "opened"),
    JSON_OBJECT(Ledger, "own_link", links[LINK_OWN], link_fields, "opened"),
    JSON_OBJECT(Ledger, "watch_link", links[LINK_WATCH], link_fields, "opened"),
    JSON_OBJECT(Ledger, "second_guest_link", links[LINK_SECOND_GUEST], link_fields, "opened"),
    {0},
};

const RecordType ledger_record = {FILE_LEDGER, ledger_fields, sizeof(Ledger)};

cJSON *ledger_to_json(const Ledger *ledger) {
    return json_set_fields(cJSON_CreateObject(), ledger_fields, ledger);
}

/* Clock notes */

static const JsonField note_fields[] = {
    JSON_VALUE(Note, "since", since),
    JSON_VALUE(Note, "until", until),
    JSON_VALUE(Note, "earlier", earlier),
    JSON_VALUE(Note, "arrived", arrived),
    {0},
};

/* Each side has a list of only those entries that have a note, so each item gives its number. */
static bool read_notes(const cJSON *object, void *record, Error *error) {
    ClockNotes *notes = record;
    FOR_EACH_SIDE (seat) {
        const cJSON *item, *items = json_get(object, side_name(seat));
        cJSON_ArrayForEach (item, items) {
            int64_t number;
            Note note = {0};
            if (!json_number(item, "entry", MAX_ENTRIES, &number, error) ||
                !json_read_fields(item, note_fields, &note, error))
                return false;
            if (number == 0)
                return FAIL(error, ERR_DAMAGED, "there is no entry 0");
            clock_notes_set(notes, seat, (unsigned)number, note);
        }
    }
    notes->changed = false;
    return true;
}

static void write_notes(cJSON *object, const void *record) {
    const ClockNotes *notes = record;
    FOR_EACH_SIDE (seat) {
        cJSON *items = cJSON_AddArrayToObject(object, side_name(seat));
        for (unsigned number = 1; number <= notes->notes[seat].count; number++) {
            Note note = clock_notes_get(notes, seat, number);
            if (!note.since && !note.arrived)
                continue;
            cJSON *item = cJSON_CreateObject();
            json_set_number(item, "entry", number);
            json_append(items, json_set_fields(item, note_fields, &note));
        }
    }
}

static const JsonField clock_notes_fields[] = {
    JSON_VALUE(ClockNotes, "looked", last_fetch),
    JSON_VALUE(ClockNotes, "confirmed", confirmed),
    BY_SIDE(ClockNotes, "known", known.of),
    JSON_VALUE(ClockNotes, "early_claim", early_claim),
    JSON_CUSTOM(read_notes, write_notes),
    {0},
};

const RecordType clock_notes_record = {FILE_CLOCK_NOTES, clock_notes_fields, sizeof(ClockNotes)};

bool clock_notes_load(const Store *store, const Id *id, ClockNotes *notes, Error *error) {
    clock_notes_release(notes);
    return record_load(store, &clock_notes_record, id->text, notes, error);
}

/* Handled mails, with one id on each line */

bool handled_is_only_a_cursor(const Store *store, const Id *match) {
    return !store_has(store, FILE_HANDLED, match->text) &&
           store_has(store, FILE_OLD_HANDLED, match->text);
}

static bool read_handled(const Store *store, const Id *match, Buffer *list, Error *error) {
    FileKind kind = handled_is_only_a_cursor(store, match) ? FILE_OLD_HANDLED : FILE_HANDLED;
    return store_read(store, kind, match->text, list, error);
}

static bool append_handled(const Store *store, const Id *match, const char *lines, Error *error) {
    AUTO(Buffer) list = {0};
    return read_handled(store, match, &list, error) &&
           store_write(store, FILE_HANDLED, match->text,
                       formatted("%s%s", buffer_text(&list), lines), error);
}

bool handled_copy_from_cursor(const Store *store, const Id *match, Error *error) {
    return append_handled(store, match, "", error);
}

bool handled_add(const Store *store, const Id *match, Id mail, Error *error) {
    return append_handled(store, match, formatted("%s\n", mail.text), error);
}

bool handled_has(const Store *store, const Id *match, Id mail, bool *listed, Error *error) {
    AUTO(Buffer) list = {0};
    bool ok = read_handled(store, match, &list, error);
    *listed = strstr(buffer_text(&list), mail.text);
    return ok;
}

/* The last fetch */

/* A file that is absent, too large or makes no sense counts as no fetch. */
bool store_load_last_fetch(const Store *store, Time *time, Error *error) {
    AUTO(Buffer) text = {0};
    *time = 0;
    if (!store_read(store, FILE_LAST_FETCH, "", &text, error))
        return error->code == ERR_LIMIT;
    const char *at = buffer_text(&text);
    if (!scan_field(&at, TIME_MAX, "\n", time))
        *time = 0;
    return true;
}

bool store_save_last_fetch(const Store *store, Time time, Error *error) {
    return store_write(store, FILE_LAST_FETCH, "", formatted("%lld\n", (long long)time), error);
}
