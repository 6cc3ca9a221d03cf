#include "store/match/match_files.h"

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/json_fields.h"
#include "store/cursor.h"
#include "store/match/ledger.h"
#include "store/people/kind.h"
#include "store/private_file.h"

/* The part of a ledger that is about its file. */

const JsonField route_state_fields[] = {
    JSON_FIELD(RouteState, "opened", FIELD_BOOL, opened),
    JSON_FIELD(RouteState, "served_white", FIELD_UNSIGNED, sent.of[WHITE]),
    JSON_FIELD(RouteState, "served_black", FIELD_UNSIGNED, sent.of[BLACK]),
    JSON_FIELD(RouteState, "receipted", FIELD_UNSIGNED, receipted),
    JSON_FIELD(RouteState, "owes_whole", FIELD_BOOL, needs_whole),
    JSON_FIELD(RouteState, "expires", FIELD_TIME, expires),
    JSON_FIELD(RouteState, "lapses", FIELD_TIME, lapses),
    JSON_FIELD(RouteState, "repeating", FIELD_UNSIGNED, repeating),
    JSON_FIELD(RouteState, "again", FIELD_TEXT, again.text),
    JSON_FIELD(RouteState, "reminded", FIELD_TIME, reminded),
    JSON_FIELD(RouteState, "told", FIELD_TIME, told),
    JSON_FIELD(RouteState, "problem", FIELD_TEXT, problem),
    JSON_FIELD(RouteState, "failures", FIELD_UNSIGNED, failures),
    JSON_FIELD(RouteState, "tried", FIELD_TIME, tried),
    JSON_FIELD(RouteState, "not_before", FIELD_TIME, not_before),
    JSON_FIELD(RouteState, "disabled", FIELD_BOOL, disabled),
    JSON_FIELD(RouteState, "bounced", FIELD_BOOL, bounced),
    {0},
};

static const JsonField answer_fields[] = {
    JSON_FIELD(Answer, "id", FIELD_TEXT, id.text),
    JSON_FIELD(Answer, "text", FIELD_TEXT, text),
    JSON_FIELD(Answer, "message_id", FIELD_TEXT, message_id),
    JSON_FIELD(Answer, "teaches", FIELD_BOOL, teaches),
    JSON_FIELD(Answer, "asks", FIELD_BOOL, asks),
    {0},
};

static const JsonField link_fields[] = {
    JSON_FIELD(LinkState, "link", FIELD_TEXT, link.text),
    JSON_FIELD(LinkState, "shown", FIELD_TEXT, shown.text),
    JSON_FIELD(LinkState, "serial", FIELD_TIME, serial),
    JSON_FIELD(LinkState, "used", FIELD_BOOL, is_used),
    JSON_FIELD(LinkState, "has_rematch", FIELD_BOOL, has_rematch),
    JSON_FIELD(LinkState, "unheard", FIELD_TIME, unheard),
    JSON_FIELD(LinkState, "answered", FIELD_UNSIGNED, answered),
    JSON_FIELD(LinkState, "entries", FIELD_UNSIGNED, entries),
    {0},
};

static const char *const link_keys[LINK_KIND_COUNT] = {"guest_link", "own_link", "watch_link",
                                                       "second_guest_link"};

static const JsonField tap_fields[] = {
    JSON_FIELD(TapAnswer, "tap", FIELD_TEXT, tap.text),
    JSON_FIELD(TapAnswer, "refusal", FIELD_TEXT, refusal),
    {0},
};

static const JsonField plan_fields[] = {
    JSON_FIELD(Plan, "ply", FIELD_UNSIGNED, ply),
    JSON_FIELD(Plan, "takebacks", FIELD_UNSIGNED, takebacks),
    {0},
};

static const JsonField guest_fields[] = {
    JSON_FIELD(Guest, "guest", FIELD_TEXT, address.text),
    JSON_FIELD(Guest, "guest_secret", FIELD_TEXT, secret.text),
    JSON_FIELD(Guest, "guest_stopped", FIELD_BOOL, stopped),
    JSON_FIELD(Guest, "guest_answered", FIELD_UNSIGNED, answered),
    JSON_FIELD(Guest, "guest_ply", FIELD_UNSIGNED, ply),
    JSON_FIELD(Guest, "guest_takebacks", FIELD_UNSIGNED, takebacks),
    JSON_FIELD(Guest, "guest_acts", FIELD_UNSIGNED, acts),
    JSON_FIELD(Guest, "guest_question", FIELD_TEXT, question.words),
    JSON_FIELD(Guest, "guest_question_id", FIELD_TEXT, question.id.text),
    JSON_FIELD(Guest, "guest_question_sent", FIELD_TIME, question.sent),
    {0},
};

static const JsonField ledger_fields[] = {
    JSON_FIELD(Ledger, "acknowledged", FIELD_UNSIGNED, routes.acknowledged),
    JSON_FIELD(Ledger, "shared", FIELD_TEXT, reply.shared.text),
    JSON_FIELD(Ledger, "shared_from", FIELD_UNSIGNED, reply.shared_from),
    JSON_FIELD(Ledger, "asked", FIELD_TEXT, reply.asked.text),
    JSON_FIELD(Ledger, "offered", FIELD_TEXT, reply.offered.text),
    JSON_FIELD(Ledger, "outdated", FIELD_TEXT, reply.outdated.text),
    JSON_FIELD(Ledger, "trouble", FIELD_TEXT, conflict.warning),
    JSON_FIELD(Ledger, "forked", FIELD_BOOL, conflict.is_fork),
    JSON_FIELD(Ledger, "fork_has_claim", FIELD_BOOL, conflict.has_claim),
    JSON_FIELD(Ledger, "common_white", FIELD_UNSIGNED, conflict.common.of[WHITE]),
    JSON_FIELD(Ledger, "common_black", FIELD_UNSIGNED, conflict.common.of[BLACK]),
    JSON_FIELD(Ledger, "superseded", FIELD_BOOL, next.superseded),
    JSON_FIELD(Ledger, "awaits_rematch", FIELD_BOOL, next.awaits_rematch),
    JSON_FIELD(Ledger, "sequel", FIELD_TEXT, next.game.text),
    JSON_FIELD(Ledger, "is_host", FIELD_BOOL, keys.is_host),
    JSON_FIELD(Ledger, "observed", FIELD_BOOL, is_observed),
    JSON_FIELD(Ledger, "new_key", FIELD_BOOL, keys.is_new),
    JSON_FIELD(Ledger, "known_key", FIELD_BOOL, keys.is_known),
    JSON_FIELD(Ledger, "synced", FIELD_TIME, routes.last_fetch),
    JSON_FIELD(Ledger, "fetched", FIELD_TIME, routes.last_arrival),
    JSON_FIELD(Ledger, "first_unread", FIELD_UNSIGNED, unread.first),
    JSON_FIELD(Ledger, "unseen_result", FIELD_BOOL, unread.has_result),
    JSON_FIELD(Ledger, "command_result", FIELD_BOOL, alerted[BY_COMMAND].result),
    JSON_FIELD(Ledger, "command_invitation", FIELD_BOOL, alerted[BY_COMMAND].invitation),
    JSON_FIELD(Ledger, "command_entries", FIELD_UNSIGNED, alerted[BY_COMMAND].entries),
    JSON_FIELD(Ledger, "command_dispute", FIELD_UNSIGNED, alerted[BY_COMMAND].dispute),
    JSON_FIELD(Ledger, "command_reminder", FIELD_TIME, alerted[BY_COMMAND].reminder),
    JSON_FIELD(Ledger, "webhook_result", FIELD_BOOL, alerted[BY_WEBHOOK].result),
    JSON_FIELD(Ledger, "webhook_invitation", FIELD_BOOL, alerted[BY_WEBHOOK].invitation),
    JSON_FIELD(Ledger, "webhook_entries", FIELD_UNSIGNED, alerted[BY_WEBHOOK].entries),
    JSON_FIELD(Ledger, "webhook_dispute", FIELD_UNSIGNED, alerted[BY_WEBHOOK].dispute),
    JSON_FIELD(Ledger, "webhook_reminder", FIELD_TIME, alerted[BY_WEBHOOK].reminder),
    JSON_FIELD(Ledger, "reminder", FIELD_TIME, reminder.time),
    JSON_FIELD(Ledger, "reminder_entries", FIELD_UNSIGNED, reminder.entries),
    JSON_FIELD(Ledger, "reminder_deadline", FIELD_TIME, reminder.deadline),
    JSON_FIELD(Ledger, "event", FIELD_TEXT, event.name),
    JSON_FIELD(Ledger, "ruling", FIELD_UNSIGNED, event.ruling),
    {0},
};

const char *ledger_path(const Store *store, const Id *id) {
    return formatted("%s/private/%s.ledger", store->data, id->text);
}

/* `object` may be NULL. */
static bool read_guest(const cJSON *object, Guest *guest, Error *error) {
    const cJSON *item, *answers = json_get(object, "answers");
    cJSON_ArrayForEach (item, answers) {
        if (guest->answer_count == MAX_ANSWERS)
            return FAIL(error, ERR_LIMIT, "it has more than %d answers", MAX_ANSWERS);
        if (!json_read_fields(item, answer_fields, &guest->answers[guest->answer_count++], error))
            return false;
    }
    return !object || json_read_fields(object, guest_fields, guest, error);
}

static cJSON *set_guest(cJSON *object, const Guest *guest) {
    cJSON *answers = cJSON_CreateArray();
    for (size_t i = 0; i < guest->answer_count; i++)
        json_append(answers,
                    json_set_fields(cJSON_CreateObject(), answer_fields, &guest->answers[i]));
    json_set(json_set_fields(object, guest_fields, guest), "answers", answers);
    return object;
}

static bool read_plans(const cJSON *items, Plans *plans, Error *error) {
    const cJSON *item;
    cJSON_ArrayForEach (item, items) {
        const char *start = json_string(item, "start"), *moves = json_string(item, "moves");
        Plan plan = {0};
        if (plans->count == MAX_PLANS || !start || !moves || !plan_parse_exact(&plan, moves))
            return FAIL(error, ERR_DAMAGED, "a plan cannot be read");
        if (!json_read_fields(item, plan_fields, &plan, error) ||
            !position_parse(start, &plan.start, error))
            return false;
        plans->items[plans->count++] = plan;
    }
    return true;
}

static cJSON *plans_json(const Plans *plans) {
    cJSON *items = cJSON_CreateArray();
    for (size_t i = 0; i < plans->count; i++) {
        cJSON *item = cJSON_CreateObject();
        AUTO(Buffer) moves = {0};
        plan_format(&plans->items[i], 0, &moves);
        json_set_buffer(item, "moves", &moves);
        json_set_text(item, "start", position_text(&plans->items[i].start).text);
        json_append(items, json_set_fields(item, plan_fields, &plans->items[i]));
    }
    return items;
}

/* `object` may be NULL. */
static bool read_link(const cJSON *object, LinkState *state, Error *error) {
    const cJSON *item, *answers = json_get(object, "answers");
    cJSON_ArrayForEach (item, answers) {
        if (state->answer_count == MAX_TAP_ANSWERS)
            return FAIL(error, ERR_LIMIT, "a link has more than %d answers", MAX_TAP_ANSWERS);
        if (!json_read_fields(item, tap_fields, &state->answers[state->answer_count++], error))
            return false;
    }
    return !object || (json_read_fields(object, link_fields, state, error) &&
                       json_read_fields(object, route_state_fields, &state->progress, error));
}

static cJSON *link_json(const LinkState *state) {
    cJSON *object = json_set_fields(cJSON_CreateObject(), link_fields, state);
    cJSON *answers = cJSON_CreateArray();
    for (size_t i = 0; i < state->answer_count; i++)
        json_append(answers, json_set_fields(cJSON_CreateObject(), tap_fields, &state->answers[i]));
    json_set(object, "answers", answers);
    return json_set_fields(object, route_state_fields, &state->progress);
}

bool ledger_from_json(Ledger *ledger, const cJSON *root, Error *error) {
    const cJSON *item, *routes = json_get(root, "routes");
    *ledger = (Ledger){0};
    cJSON_ArrayForEach (item, routes) {
        if (ledger->routes.count == MAX_ROUTES)
            return FAIL(error, ERR_LIMIT, "it has more than %d routes", MAX_ROUTES);
        RouteState *state = &ledger->routes.items[ledger->routes.count++];
        if (!route_from_json(&state->route, item, error) ||
            !json_read_fields(item, route_state_fields, state, error))
            return false;
    }
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (!read_link(json_get(root, link_keys[kind]), &ledger->links[kind], error))
            return false;
    return json_read_fields(root, ledger_fields, ledger, error) &&
           read_plans(json_get(root, "plans"), &ledger->plans, error) &&
           read_guest(root, &ledger->guest, error) &&
           read_guest(json_get(root, "second_guest"), &ledger->second_guest, error) &&
           (ledger->event.ruling < SCORE_COUNT ||
            FAIL(error, ERR_DAMAGED, "its ruling is unknown"));
}

bool ledger_load(const Store *store, const Id *id, Ledger *ledger, Error *error) {
    const char *path = ledger_path(store, id);
    *ledger = (Ledger){0};
    AUTO_JSON cJSON *root = private_file_load(path, LEDGER_FORMAT, error);
    bool ok = root && (ledger_from_json(ledger, root, error) ||
                       FAIL_WRAP(error, ERR_DAMAGED, "cannot use '%s'", path));
    if (!ok && error->code == ERR_DAMAGED)
        error_hint(error, "restore that file, or delete it and add the match's routes again");
    return ok;
}

cJSON *ledger_to_json(const Ledger *ledger) {
    const Guest *second = &ledger->second_guest;
    cJSON *root = json_set_fields(cJSON_CreateObject(), ledger_fields, ledger);
    cJSON *routes = cJSON_CreateArray();
    for (const RouteState *state = ledger->routes.items;
         state < ledger->routes.items + ledger->routes.count; state++)
        json_append(routes,
                    json_set_fields(route_to_json(&state->route), route_state_fields, state));
    json_set(root, "routes", routes);
    json_set(root, "plans", plans_json(&ledger->plans));
    set_guest(root, &ledger->guest);
    if (second->secret.text[0])
        json_set(root, "second_guest", set_guest(cJSON_CreateObject(), second));
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (ledger->links[kind].progress.opened)
            json_set(root, link_keys[kind], link_json(&ledger->links[kind]));
    return root;
}

static const JsonField note_fields[] = {
    JSON_FIELD(Note, "since", FIELD_TIME, since),
    JSON_FIELD(Note, "until", FIELD_TIME, until),
    JSON_FIELD(Note, "earlier", FIELD_TIME, earlier),
    JSON_FIELD(Note, "arrived", FIELD_TIME, arrived),
    {0},
};

static const JsonField clock_notes_fields[] = {
    JSON_FIELD(ClockNotes, "looked", FIELD_TIME, last_fetch),
    JSON_FIELD(ClockNotes, "confirmed", FIELD_UNSIGNED, confirmed),
    JSON_FIELD(ClockNotes, "known_white", FIELD_UNSIGNED, known.of[WHITE]),
    JSON_FIELD(ClockNotes, "known_black", FIELD_UNSIGNED, known.of[BLACK]),
    JSON_FIELD(ClockNotes, "early_claim", FIELD_UNSIGNED, early_claim),
    {0},
};

const char *clock_notes_path(const Store *store, const Id *id) {
    return formatted("%s/private/%s.witness", store->data, id->text);
}

static bool read_notes(const cJSON *root, Side seat, ClockNotes *clock_notes, Error *error) {
    const cJSON *item, *notes = json_get(root, side_name(seat));
    cJSON_ArrayForEach (item, notes) {
        int64_t number;
        Note note = {0};
        if (!json_number(item, "entry", MAX_ENTRIES, &number, error) ||
            !json_read_fields(item, note_fields, &note, error))
            return false;
        if (number == 0)
            return FAIL(error, ERR_DAMAGED, "there is no entry 0");
        clock_notes_set(clock_notes, seat, (unsigned)number, note);
    }
    return true;
}

bool clock_notes_from_json(ClockNotes *clock_notes, const cJSON *root, Error *error) {
    bool ok = json_read_fields(root, clock_notes_fields, clock_notes, error) &&
              read_notes(root, WHITE, clock_notes, error) &&
              read_notes(root, BLACK, clock_notes, error);
    clock_notes->changed = false;
    return ok;
}

bool clock_notes_load(const Store *store, const Id *id, ClockNotes *clock_notes, Error *error) {
    const char *path = clock_notes_path(store, id);
    clock_notes_release(clock_notes);
    AUTO_JSON cJSON *root = private_file_load(path, CLOCK_NOTES_FORMAT, error);
    bool ok = root && clock_notes_from_json(clock_notes, root, error);
    if (root && !ok)
        error_wrap(error, ERR_DAMAGED, "cannot use '%s'", path);
    if (!ok && error->code == ERR_DAMAGED)
        error_hint(error, "restore that file; or delete it, and the dates in entries will count");
    return ok;
}

static cJSON *notes_json(const Notes *notes) {
    cJSON *items = cJSON_CreateArray();
    for (unsigned i = 0; i < notes->count; i++) {
        if (!notes->items[i].since && !notes->items[i].arrived)
            continue;
        cJSON *item = cJSON_CreateObject();
        json_set_number(item, "entry", i + 1);
        json_append(items, json_set_fields(item, note_fields, &notes->items[i]));
    }
    return items;
}

bool clock_notes_save(const Store *store, const Id *id, ClockNotes *clock_notes, Error *error) {

    if (!clock_notes->changed)
        return true;
    cJSON *root = json_set_fields(cJSON_CreateObject(), clock_notes_fields, clock_notes);
    FOR_EACH_SIDE (seat)
        json_set(root, side_name(seat), notes_json(&clock_notes->notes[seat]));
    clock_notes->changed =
        !private_file_save(clock_notes_path(store, id), CLOCK_NOTES_FORMAT, root, error);
    return !clock_notes->changed;
}

static const char *last_fetch_path(const Store *store) {
    return formatted("%s/private/looked", store->data);
}

/* The file has a line for each. */
typedef struct {
    Time last, watched_since;
} Fetches;

/* A file that is absent or makes no sense tells of no look. */
static bool load_fetches(const Store *store, Fetches *fetches, Error *error) {
    const char *path = last_fetch_path(store);
    AUTO(Buffer) text = {0};
    bool ok =
        file_is_absent(path) || file_read(path, MEGABYTE, &text, error) || error->code == ERR_LIMIT;
    const char *at = buffer_text(&text);
    if (!ok || !scan_field(&at, TIME_MAX, "\n", &fetches->last))
        *fetches = (Fetches){0};
    else if (!scan_number(&at, TIME_MAX, &fetches->watched_since))
        fetches->watched_since = fetches->last;
    return ok;
}

bool store_load_last_fetch(const Store *store, Time *time, Error *error) {
    Fetches fetches;
    bool ok = load_fetches(store, &fetches, error);
    *time = fetches.last;
    return ok;
}

Time store_fetched_without_gap_since(const Store *store, Time now) {
    Fetches fetches;
    Time remembered = time_max(now - RELAY_MEMORY, 0);
    bool is_unbroken =
        load_fetches(store, &fetches, IGNORED) && fetches.last >= remembered && fetches.last <= now;
    return is_unbroken ? time_min(fetches.watched_since, remembered) : remembered;
}

bool store_save_last_fetch(const Store *store, Time time, Error *error) {
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "%lld\n%lld\n", (long long)time,
                  (long long)store_fetched_without_gap_since(store, time));
    return file_save(last_fetch_path(store), &text, error);
}

static const char *list_path(const Store *store, const Id *match) {
    return formatted("%s/private/%s.handled", store->data, match->text);
}

static bool load(const Store *store, const Id *match, Buffer *list, Error *error) {
    const char *path = list_path(store, match);
    return file_is_absent(path) ? cursor_load(store, match->text, list, error)
                                : file_read(path, (size_t)16 * MEGABYTE, list, error);
}

static bool save_with(const Store *store, const Id *match, const char *line, Error *error) {
    AUTO(Buffer) list = {0};
    bool ok = load(store, match, &list, error);
    buffer_add(&list, line);
    ok = ok && file_save(list_path(store, match), &list, error);
    return ok;
}

bool handled_has(const Store *store, const Id *match, Id mail, bool *listed, Error *error) {
    AUTO(Buffer) list = {0};
    bool ok = load(store, match, &list, error);
    *listed = strstr(buffer_text(&list), mail.text) != NULL;
    return ok;
}

bool handled_add(const Store *store, const Id *match, Id mail, Error *error) {
    return save_with(store, match, formatted("%s\n", mail.text), error);
}

bool handled_is_only_a_cursor(const Store *store, const Id *match) {
    return file_is_absent(list_path(store, match)) &&
           !file_is_absent(cursor_path(store, match->text));
}

bool handled_copy_from_cursor(const Store *store, const Id *match, Error *error) {
    return !handled_is_only_a_cursor(store, match) || save_with(store, match, "", error);
}
