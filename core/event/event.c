#include "core/event/event.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/text/decode.h"
#include "core/text/text.h"

/* The last of `places` stays put, and the others sit in a ring that turns by half each round. */
static Pairing pair_board(unsigned places, unsigned round, unsigned board) {
    unsigned ring = places - 1, top = round * places / 2 % ring;
    if (board > 0)
        return (Pairing){round + 1, {(top + board) % ring, (top + ring - board) % ring}};
    return round % 2 ? (Pairing){round + 1, {ring, top}} : (Pairing){round + 1, {top, ring}};
}

unsigned berger_pairings(unsigned players, bool is_double, Pairing pairings[static MAX_GAMES]) {
    unsigned places = players + players % 2, count = 0;
    for (unsigned round = 0; round + 1 < places; round++)
        for (unsigned board = players % 2; board < places / 2; board++)
            pairings[count++] = pair_board(places, round, board);
    for (unsigned i = 0; is_double && i < count; i++) {
        Pairing first = pairings[i];
        pairings[count + i] =
            (Pairing){first.round + places - 1, {first.players[1], first.players[0]}};
    }
    return is_double ? 2 * count : count;
}

const char *const entrant_kind_names[ENTRANT_KIND_COUNT] = {"member", "mail", "link", "computer"};

unsigned roster_find(const Roster *roster, const char *name) {
    for (unsigned i = 0; i < roster->count; i++)
        if (text_equal_folded(name, roster->entrants[i].name))
            return i;
    return NO_ENTRANT;
}

unsigned roster_find_typed(const Roster *roster, const char *typed) {
    unsigned exact = roster_find(roster, typed), loose = NO_ENTRANT, count = 0;
    for (unsigned i = 0; i < roster->count; i++)
        if (text_has_words(roster->entrants[i].name, typed) && count++ == 0)
            loose = i;
    return exact == NO_ENTRANT && count == 1 ? loose : exact;
}

bool entrant_is_guest(const Entrant *entrant) {
    return entrant->kind == ENTRANT_BY_MAIL || entrant->kind == ENTRANT_BY_LINK;
}

static bool names_computer(const char *name) {
    Header header = header_blank();
    copy_text(header.players[WHITE], PLAYER_SIZE, name);
    return header_level(&header, WHITE) > 0;
}

bool roster_add(Roster *roster, EntrantKind kind, const char *name, Error *error) {
    if (!player_check(name, error))
        return false;
    if (names_computer(name) != (kind == ENTRANT_COMPUTER))
        return FAIL(error, ERR_BAD_NAME, "only the engine plays as 'computer', and not by post");
    if (roster_find(roster, name) != NO_ENTRANT) {
        error_set(error, ERR_BAD_NAME, "two players are called %s", name);
        return FAIL_HINT(error, "the table goes by names, so give each their own");
    }
    if (roster->count == MAX_ENTRANTS) {
        error_set(error, ERR_LIMIT, "an event has a limit of %d players", MAX_ENTRANTS);
        return FAIL_HINT(error, "play in two groups, each an event of its own");
    }
    Entrant *entrant = &roster->entrants[roster->count++];
    entrant->kind = kind;
    return copy_text(entrant->name, sizeof entrant->name, name);
}

void roster_format(const Roster *roster, Buffer *out) {
    buffer_printf(out, "name %s\norganiser %s %s\n", roster->name, roster->key.text,
                  roster->organiser);
    buffer_add(out, roster->is_double ? "double\n" : "");
    buffer_add(out, roster->by_rounds ? "rounds\n" : "");
    if (roster->route[0])
        buffer_printf(out, "route %s\n", roster->route);
    header_add_text(&roster->terms, "header ", out);
    for (const Entrant *entrant = roster->entrants; entrant < roster->entrants + roster->count;
         entrant++)
        buffer_printf(out, "player %s %s\n", entrant_kind_names[entrant->kind], entrant->name);
}

static bool fail_unreadable(Error *error) {
    return FAIL(error, ERR_DAMAGED, "a line of the roster cannot be read");
}

static bool read_named_line(Roster *roster, bool is_player, const char *line, Error *error) {
    char word[24];
    if (!scan_until(&line, " ", word, sizeof word) || !scan_text(&line, " "))
        return fail_unreadable(error);
    if (!is_player)
        return header_set(&roster->terms, word, line, error);
    int kind = find_word(word, entrant_kind_names, ENTRANT_KIND_COUNT);
    return kind < 0 ? fail_unreadable(error) : roster_add(roster, (EntrantKind)kind, line, error);
}

static bool read_plain_line(Roster *roster, const char *line) {
    if (scan_text(&line, "name "))
        return copy_text(roster->name, sizeof roster->name, line);
    if (scan_text(&line, "organiser "))
        return scan_key(&line, &roster->key) && scan_text(&line, " ") &&
               copy_text(roster->organiser, sizeof roster->organiser, line);
    if (scan_text(&line, "route "))
        return text_is_clean(line) && copy_text(roster->route, sizeof roster->route, line);
    bool *flag = strcmp(line, "double") == 0   ? &roster->is_double
                 : strcmp(line, "rounds") == 0 ? &roster->by_rounds
                                               : NULL;
    if (flag)
        *flag = true;
    return flag != NULL;
}

bool roster_read_line(Roster *roster, const char *line, Error *error) {
    bool is_player = scan_text(&line, "player ");
    if (is_player || scan_text(&line, "header "))
        return read_named_line(roster, is_player, line, error);
    return read_plain_line(roster, line) || fail_unreadable(error);
}

bool roster_check(const Roster *roster, Error *error) {
    if (roster->count < MIN_ENTRANTS)
        return FAIL(error, ERR_LIMIT, "an event needs at least %d players", MIN_ENTRANTS);
    return player_check(roster->name, error) && player_check(roster->organiser, error) &&
           header_check(&roster->terms, error);
}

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
