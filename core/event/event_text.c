/* An event as the lines that are signed and stored. Those also give its decisions their order, so
 * adding and merging them is here too. */
#include "core/event/event.h"

#include <inttypes.h>

#include "core/text/decode.h"
#include "core/text/text.h"

/* Writing */

static const char *const decision_names[DECISION_KIND_COUNT] = {
    "join", "open", "withdraw", "rule", "reopen", "add", "sign-up", "refuse"};

static bool adds_player(const Decision *decision) {
    return decision->kind == DECISION_ADD || decision->kind == DECISION_SIGN_UP;
}

/* "KIND NAME" */
static const char *entrant_text(const Entrant *entrant) {
    return formatted("%s %s", entrant_kind_names[entrant->kind], entrant->name);
}

/* "NUMBER TIME KIND SUBJECT VALUE" */
static const char *decision_text(const Roster *roster, const Decision *decision) {
    const char *value = formatted("%" PRId64, decision->value);
    if (decision->kind == DECISION_JOIN)
        value = decision->key.text;
    else if (adds_player(decision))
        value = entrant_text(&roster->entrants[decision->subject]);
    return formatted("%u %" PRId64 " %s %u %s", decision->number, decision->time,
                     decision_names[decision->kind], decision->subject + 1, value);
}

static void format_roster(const Roster *roster, Buffer *out) {
    buffer_printf(out, "name %s\norganiser %s %s\n%s%s", roster->name, roster->key.text,
                  roster->organiser, roster->is_double ? "double\n" : "",
                  roster->by_rounds ? "rounds\n" : "");
    if (roster->is_open)
        buffer_add(out, "open\n");
    if (roster->is_customary)
        buffer_add(out, "customary\n");
    if (roster->route[0])
        buffer_printf(out, "route %s\n", roster->route);
    header_add_text(&roster->terms, "header ", out);
    for (unsigned i = 0; i < roster->count - roster->added; i++)
        buffer_printf(out, "player %s\n", entrant_text(&roster->entrants[i]));
}

bool event_identify(Event *event, Error *error) {
    AUTO(Buffer) text = {0};
    format_roster(&event->roster, &text);
    event->id = id_of(text.data);
    return roster_check(&event->roster, error);
}

void event_format(const Event *event, Buffer *out) {
    STRING_SCOPE;
    format_roster(&event->roster, out);
    for (unsigned i = 0; i < event->decision_count; i++)
        buffer_printf(out, "%s\n", decision_text(&event->roster, &event->decisions[i]));
}

/* Adding decisions */

static int compare_decisions(const Roster *roster, const Decision *a, const Decision *b) {
    STRING_SCOPE;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return strcmp(decision_text(roster, a), decision_text(roster, b));
}

/* Puts a decision in its place, unless the event has it already. */
static bool include(Event *event, const Decision *decision, Error *error) {
    Decision *end = event->decisions + event->decision_count, *at = end;
    for (; at > event->decisions; at--) {
        int order = compare_decisions(&event->roster, at - 1, decision);
        if (order == 0)
            return true;
        if (order < 0)
            break;
    }
    if (event->decision_count == MAX_DECISIONS || decision->number > MAX_DECISIONS)
        return FAIL(error, ERR_LIMIT, "an event has a limit of %d decisions", MAX_DECISIONS);
    memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
    *at = *decision;
    event->decision_count++;
    return true;
}

bool event_decide(Event *event, Decision decision, Error *error) {
    unsigned count = event->decision_count;
    decision.number = count ? event->decisions[count - 1].number + 1 : 1;
    return include(event, &decision, error);
}

bool event_add_player(Event *event, Decision decision, EntrantKind kind, const char *name,
                      Error *error) {
    decision.subject = event->roster.count;
    if (!roster_add(&event->roster, kind, name, error))
        return false;
    event->roster.added++;
    return event_decide(event, decision, error);
}

/* Whether the players of one are the first of the other's. */
static bool have_same_players(const Roster *a, const Roster *b) {
    for (unsigned player = 0; player < a->count && player < b->count; player++)
        if (!same_text(entrant_text(&a->entrants[player]), entrant_text(&b->entrants[player])))
            return false;
    return true;
}

static Time last_decided(const Event *event) {
    Time last = 0;
    for (unsigned i = 0; i < event->decision_count; i++)
        last = time_max(last, event->decisions[i].time);
    return last;
}

/* Whether the keys and the pairings are the same, so that no game changes. */
static bool keeps_games(const Event *before, const Event *after) {
    if (before->roster.count != after->roster.count)
        return false;

    for (unsigned player = 0; player < before->roster.count; player++) {
        const KeyText *key = event_key(before, player), *new_key = event_key(after, player);
        if ((key && (!new_key || !same_text(key->text, new_key->text))) ||
            event_pairs(before, player) != event_pairs(after, player))
            return false;
    }
    return true;
}

static bool fail_contradiction(Error *error) {
    return FAIL(error, ERR_FORKED,
                "the organiser's word contradicts the start that this device has had from them");
}

bool event_merge(Event *event, const Event *other, Error *error) {
    bool has_started = event_open_rounds(event) > 0;
    bool has_same_players = have_same_players(&event->roster, &other->roster);
    if (!has_started && (event_open_rounds(other) || !has_same_players)) {
        if (event_open_rounds(other) || last_decided(other) > last_decided(event))
            *event = *other;
        return true;
    }
    if (!has_same_players)
        return fail_contradiction(error);

    Event merged = *event;
    if (other->roster.count > merged.roster.count)
        merged.roster = other->roster;
    for (unsigned i = 0; i < other->decision_count; i++)
        if (!include(&merged, &other->decisions[i], error))
            return false;
    if (has_started && !keeps_games(event, &merged))
        return fail_contradiction(error);
    *event = merged;
    return true;
}

/* Reading */

#define UNREADABLE_LINE "a line of the list of players cannot be read"

/* Adds the player of a text from entrant_text. */
static bool parse_entrant(Roster *roster, const char *text, Error *error) {
    char word[12] = "";
    scan_spaced_word(&text, word, sizeof word);
    int kind = find_word(word, entrant_kind_names, ENTRANT_KIND_COUNT);
    if (kind < 0 || strlen(text) >= PLAYER_SIZE)
        return FAIL(error, ERR_DAMAGED, UNREADABLE_LINE);
    return roster_add(roster, (EntrantKind)kind, text, error);
}

/* An organiser who has restored a backup may add the same player twice. */
static bool parse_added_player(Roster *roster, unsigned player, const char *text) {
    if (player < roster->count)
        return same_text(text, entrant_text(&roster->entrants[player]));
    roster->added++;
    return parse_entrant(roster, text, IGNORED);
}

/* The highest subject, counted from 1, and the highest value of each kind of decision. A kind
 * without the first is about a player. */
static const struct {
    unsigned subject;
    int64_t value;
} highest[DECISION_KIND_COUNT] = {
    [DECISION_OPEN] = {MAX_ROUNDS},
    [DECISION_WITHDRAW] = {0, (INT64_C(1) << MAX_ROUNDS) - 1},
    [DECISION_RULE] = {MAX_GAMES, SCORE_COUNT - 1},
    [DECISION_REFUSE] = {1, (INT64_C(1) << 4 * TAG_DIGITS) - 1},
};

static bool parse_decision(Roster *roster, const char *line, Decision *decision) {
    char name[12];
    if (!scan_unsigned(&line, MAX_DECISIONS, " ", &decision->number) ||
        !scan_field(&line, TIME_MAX, " ", &decision->time) ||
        !scan_spaced_word(&line, name, sizeof name))
        return false;
    int kind = find_word(name, decision_names, DECISION_KIND_COUNT);
    if (kind < 0)
        return false;
    decision->kind = (DecisionKind)kind;
    unsigned last = highest[kind].subject, subject;
    if (!last)
        last = roster->count + adds_player(decision);
    if (!scan_unsigned(&line, last, " ", &subject) || subject == 0)
        return false;
    decision->subject = subject - 1;
    if (adds_player(decision))
        return parse_added_player(roster, decision->subject, line);
    return kind == DECISION_JOIN ? scan_key(&line, &decision->key) && !*line
                                 : parse_number(line, highest[kind].value, &decision->value);
}

/* Reads a line of the roster other than a player or a field of its terms. */
static bool parse_setting(Roster *roster, const char *line) {
    if (scan_text(&line, "name "))
        return COPY_TEXT(roster->name, line);
    if (scan_text(&line, "organiser "))
        return scan_key(&line, &roster->key) && scan_text(&line, " ") &&
               COPY_TEXT(roster->organiser, line);
    if (scan_text(&line, "route "))
        return text_is_clean(line) && COPY_TEXT(roster->route, line);
    if (same_text(line, "double"))
        roster->is_double = true;
    else if (same_text(line, "rounds"))
        roster->by_rounds = true;
    else if (same_text(line, "open"))
        roster->is_open = true;
    else if (same_text(line, "customary"))
        roster->is_customary = true;
    else
        return false;
    return true;
}

static bool parse_line(Event *event, const char *line, Error *error) {
    Roster *roster = &event->roster;
    char word[24];
    if (is_digit(line[0])) {
        Decision decision = {0};
        if (!parse_decision(roster, line, &decision))
            return FAIL(error, ERR_DAMAGED, "a decision cannot be read");
        return include(event, &decision, error);
    }
    if (scan_text(&line, "header ")) {
        if (scan_spaced_word(&line, word, sizeof word))
            return header_set(&roster->terms, word, line, error);
    } else if (scan_text(&line, "player ")) {
        if (roster->added == 0)
            return parse_entrant(roster, line, error);
    } else if (parse_setting(roster, line))
        return true;
    return FAIL(error, ERR_DAMAGED, UNREADABLE_LINE);
}

/* Decisions are sorted as they are read, and their text must be readable in that order too. */
static bool adds_players_first(const Event *event) {
    unsigned count = event->roster.count - event->roster.added;
    for (unsigned i = 0; i < event->decision_count; i++) {
        const Decision *decision = &event->decisions[i];
        bool is_about_player = !highest[decision->kind].subject;
        if (adds_player(decision) && decision->subject == count)
            count++;
        if (is_about_player && decision->subject >= count)
            return false;
    }
    return true;
}

bool event_parse(Event *event, char *text, Error *error) {
    STRING_SCOPE;
    event->roster = (Roster){.terms = header_blank()};
    event->decision_count = 0;
    for (const char *line; (line = text_next_line(&text));)
        if (!parse_line(event, line, error))
            return false;
    if (!adds_players_first(event))
        return FAIL(error, ERR_DAMAGED, "a decision names a player who is added only later");
    return event_identify(event, error);
}
