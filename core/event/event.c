#include "core/event/event.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/text/decode.h"

/* What has been decided */

/* The next decision to reopen the seat that `decision` is about; or NULL. */
static const Decision *find_reopening(const Event *event, const Decision *decision) {
    for (const Decision *later = decision + 1; later < event->decisions + event->decision_count;
         later++)
        if (later->kind == DECISION_REOPEN && later->subject == decision->subject)
            return later;
    return NULL;
}

const Decision *event_unseating(const Event *event, unsigned player, const KeyText *key) {
    const Decision *last = NULL;
    for (const Decision *each = event->decisions; each < event->decisions + event->decision_count;
         each++)
        if (each->kind == DECISION_JOIN && each->subject == player &&
            strcmp(each->key.text, key->text) == 0 && find_reopening(event, each))
            last = find_reopening(event, each);
    return last;
}

static bool has_joined_again(const Event *event, const Decision *joining) {
    for (const Decision *later = joining + 1; later < event->decisions + event->decision_count;
         later++)
        if (later->kind == DECISION_JOIN && strcmp(later->key.text, joining->key.text) == 0)
            return true;
    return false;
}

const Decision *event_joining(const Event *event, unsigned player) {
    for (const Decision *each = event->decisions; each < event->decisions + event->decision_count;
         each++)
        if (each->kind == DECISION_JOIN && each->subject == player &&
            !has_joined_again(event, each) && !find_reopening(event, each))
            return each;
    return NULL;
}

const KeyText *event_key(const Event *event, unsigned player) {
    if (event->roster.entrants[player].kind != ENTRANT_MEMBER)
        return &event->roster.key;
    const Decision *joining = event_joining(event, player);
    return joining ? &joining->key : NULL;
}

unsigned event_member_with(const Event *event, const KeyText *key) {
    for (unsigned player = 0; player < event->roster.count; player++) {
        const Decision *joining = event_joining(event, player);
        if (joining && strcmp(joining->key.text, key->text) == 0)
            return player;
    }
    return NO_ENTRANT;
}

unsigned event_open_rounds(const Event *event) {
    unsigned open = 0;
    for (unsigned i = 0; i < event->decision_count; i++)
        if (event->decisions[i].kind == DECISION_OPEN && event->decisions[i].subject >= open)
            open = event->decisions[i].subject + 1;
    return open;
}

const Decision *event_withdrawal(const Event *event, unsigned player) {
    for (unsigned i = 0; i < event->decision_count; i++)
        if (event->decisions[i].kind == DECISION_WITHDRAW &&
            event->decisions[i].subject == player && !find_reopening(event, &event->decisions[i]))
            return &event->decisions[i];
    return NULL;
}

bool event_pairs(const Event *event, unsigned player) {
    const Decision *leaving = event_withdrawal(event, player);
    for (const Decision *earlier = event->decisions; leaving && earlier < leaving; earlier++)
        if (earlier->kind == DECISION_OPEN)
            return true;
    return !leaving;
}

/* The games */

unsigned event_pairings(const Event *event, Pairing pairings[static MAX_GAMES]) {
    unsigned field[MAX_ENTRANTS] = {0}, size = 0;
    for (unsigned player = 0; player < event->roster.count; player++)
        if (event_pairs(event, player))
            field[size++] = player;
    unsigned count = berger_pairings(size, event->roster.is_double, pairings);
    for (unsigned i = 0; i < count; i++)
        FOR_EACH_SIDE (seat)
            pairings[i].players[seat] = field[pairings[i].players[seat]];
    return count;
}

static Header header_from_terms(const Event *event) {
    const Header *terms = &event->roster.terms;
    Header header = {.kind = MATCH_REMOTE,
                     .start = terms->start,
                     .created = terms->created,
                     .clock = terms->clock,
                     .leave_days = terms->leave_days,
                     .auto_pass = terms->auto_pass,
                     .engine_allowed = terms->engine_allowed};
    memcpy(header.nonce, event->id.text, ID_SIZE);
    memcpy(header.event, event->id.text, ID_SIZE);
    memcpy(header.event_name, event->roster.name, PLAYER_SIZE);
    return header;
}

bool event_game_header(const Event *event, Pairing pairing, Header *header) {
    const Entrant *entrants = event->roster.entrants;
    *header = header_from_terms(event);
    header->event_round = pairing.round;
    /* A guest sits opposite the host, as in any match. */
    header->host = entrant_is_guest(&entrants[pairing.players[WHITE]]) ? BLACK : WHITE;
    FOR_EACH_SIDE (seat) {
        const Entrant *entrant = &entrants[pairing.players[seat]];
        const KeyText *key = event_key(event, pairing.players[seat]);
        if (!key)
            return false;
        memcpy(header->players[seat], entrant->name, PLAYER_SIZE);
        memcpy(seat == header->host ? header->host_key : header->invited_key, key, KEY_TEXT_SIZE);
        header->hosted[seat] = entrant->kind != ENTRANT_MEMBER;
    }
    return pairing.round <= event_open_rounds(event);
}

/* Text */

static const char *const decision_names[DECISION_KIND_COUNT] = {"join", "open", "withdraw", "rule",
                                                                "reopen"};

/* "NUMBER TIME KIND SUBJECT VALUE" */
static const char *decision_text(const Decision *decision) {
    return formatted("%u %" PRId64 " %s %u %s", decision->number, decision->time,
                     decision_names[decision->kind], decision->subject + 1,
                     decision->kind == DECISION_JOIN ? decision->key.text
                                                     : formatted("%" PRId64, decision->value));
}

static bool parse_decision(const Roster *roster, const char *line, Decision *decision) {
    const int64_t subjects[] = {roster->count, MAX_ROUNDS, roster->count, MAX_GAMES, roster->count};
    const int64_t values[] = {0, 0, (INT64_C(1) << MAX_ROUNDS) - 1, SCORE_COUNT - 1, 0};
    int64_t number, subject;
    char name[12];
    *decision = (Decision){0};
    if (!scan_field(&line, MAX_DECISIONS, " ", &number) ||
        !scan_field(&line, TIME_MAX, " ", &decision->time) ||
        !scan_until(&line, " ", name, sizeof name) || !scan_text(&line, " "))
        return false;
    int kind = find_word(name, decision_names, DECISION_KIND_COUNT);
    if (kind < 0 || !scan_field(&line, subjects[kind], " ", &subject) || subject == 0)
        return false;
    decision->kind = (DecisionKind)kind;
    decision->number = (unsigned)number;
    decision->subject = (unsigned)subject - 1;
    return kind == DECISION_JOIN ? scan_key(&line, &decision->key) && !*line
                                 : parse_number(line, values[kind], &decision->value);
}

static int compare_decisions(const Decision *a, const Decision *b) {
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return strcmp(decision_text(a), decision_text(b));
}

/* In its place, unless it is there already. */
static bool include(Event *event, const Decision *decision, Error *error) {
    unsigned at = event->decision_count;
    while (at > 0 && compare_decisions(&event->decisions[at - 1], decision) > 0)
        at--;
    if (at > 0 && compare_decisions(&event->decisions[at - 1], decision) == 0)
        return true;
    if (event->decision_count == MAX_DECISIONS || decision->number > MAX_DECISIONS)
        return FAIL(error, ERR_LIMIT, "an event has a limit of %d decisions", MAX_DECISIONS);
    memmove(&event->decisions[at + 1], &event->decisions[at],
            (event->decision_count++ - at) * sizeof *decision);
    event->decisions[at] = *decision;
    return true;
}

bool event_identify(Event *event, Error *error) {
    AUTO(Buffer) text = {0};
    roster_format(&event->roster, &text);
    event->id = id_of(buffer_text(&text));
    return roster_check(&event->roster, error);
}

void event_format(const Event *event, Buffer *out) {
    roster_format(&event->roster, out);
    for (unsigned i = 0; i < event->decision_count; i++)
        buffer_printf(out, "%s\n", decision_text(&event->decisions[i]));
}

static bool read_line(Event *event, const char *line, Error *error) {
    Decision decision;
    if (!is_digit(line[0]))
        return roster_read_line(&event->roster, line, error);
    return parse_decision(&event->roster, line, &decision)
               ? include(event, &decision, error)
               : FAIL(error, ERR_DAMAGED, "a decision cannot be read");
}

bool event_parse(Event *event, char *text, Error *error) {
    event->roster = (Roster){.terms = header_blank()};
    event->decision_count = 0;
    for (const char *line; (line = text_next_line(&text));)
        if (!read_line(event, line, error))
            return false;
    return event_identify(event, error);
}

/* Changing */

bool event_decide(Event *event, Decision decision, Error *error) {
    unsigned count = event->decision_count;
    decision.number = count ? event->decisions[count - 1].number + 1 : 1;
    return include(event, &decision, error);
}

static bool keeps_games(const Event *before, const Event *after) {
    for (unsigned player = 0; player < before->roster.count; player++) {
        const KeyText *key = event_key(before, player), *new_key = event_key(after, player);
        if ((key && (!new_key || strcmp(key->text, new_key->text) != 0)) ||
            event_pairs(before, player) != event_pairs(after, player))
            return false;
    }
    return true;
}

bool event_merge(Event *event, const Event *other, Error *error) {
    Event merged = *event;
    for (unsigned i = 0; i < other->decision_count; i++)
        if (!include(&merged, &other->decisions[i], error))
            return false;
    if (event_open_rounds(event) && !keeps_games(event, &merged))
        return FAIL(error, ERR_FORKED,
                    "the organiser's word contradicts the start that this store has had from them");
    *event = merged;
    return true;
}
