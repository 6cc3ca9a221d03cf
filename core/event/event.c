#include "core/event/event.h"

#include <inttypes.h>

#include "core/text/decode.h"
#include "core/text/text.h"

enum { TAG_DIGITS = 12 }; /* hexadecimal ones */

/* The roster */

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
        if (text_has_words(roster->entrants[i].name, typed)) {
            loose = i;
            count++;
        }
    return exact == NO_ENTRANT && count == 1 ? loose : exact;
}

bool roster_add(Roster *roster, EntrantKind kind, const char *name, Error *error) {
    if (!player_check(name, error))
        return false;
    if ((computer_level(name) > 0) != (kind == ENTRANT_COMPUTER))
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
    return COPY_TEXT(entrant->name, name);
}

bool roster_check(const Roster *roster, Error *error) {
    if (roster->count < MIN_ENTRANTS && !roster->is_open) {
        error_set(error, ERR_LIMIT, "an event needs at least %d players", MIN_ENTRANTS);
        return FAIL_HINT(error, "name them, or add --open to let people sign up");
    }
    return player_check(roster->name, error) && player_check(roster->organiser, error) &&
           header_check(&roster->terms, error);
}

/* What has been decided */

/* The first decision of that kind about that subject that follows `after`, or with NULL the first
 * of all. NULL if there is none. */
static const Decision *find_next(const Event *event, const Decision *after, DecisionKind kind,
                                 unsigned subject) {
    for (const Decision *each = after ? after + 1 : event->decisions;
         each < event->decisions + event->decision_count; each++)
        if (each->kind == kind && each->subject == subject)
            return each;
    return NULL;
}

/* As find_next, but it passes over what a reopening of the player's seat has undone. */
static const Decision *find_standing(const Event *event, const Decision *after, DecisionKind kind,
                                     unsigned player) {
    do
        after = find_next(event, after, kind, player);
    while (after && find_next(event, after, DECISION_REOPEN, player));
    return after;
}

const Decision *event_unseating(const Event *event, unsigned player, const KeyText *key) {
    const Decision *joining = NULL, *last = NULL;
    while ((joining = find_next(event, joining, DECISION_JOIN, player))) {
        const Decision *reopening = find_next(event, joining, DECISION_REOPEN, player);
        if (reopening && same_text(joining->key.text, key->text))
            last = reopening;
    }
    return last;
}

static bool has_joined_again(const Event *event, const Decision *joining) {
    for (const Decision *later = joining + 1; later < event->decisions + event->decision_count;
         later++)
        if (later->kind == DECISION_JOIN && same_text(later->key.text, joining->key.text))
            return true;
    return false;
}

const Decision *event_joining(const Event *event, unsigned player) {
    const Decision *joining = NULL;
    do
        joining = find_standing(event, joining, DECISION_JOIN, player);
    while (joining && has_joined_again(event, joining));
    return joining;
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
        if (joining && same_text(joining->key.text, key->text))
            return player;
    }
    return NO_ENTRANT;
}

int64_t event_request_tag(const KeyText *key, const char *name) {
    Id hash = id_of(formatted("%s %s", key->text, name));
    return strtoll(formatted("%.*s", TAG_DIGITS, hash.text), NULL, 16);
}

const Decision *event_refusal(const Event *event, const KeyText *key, const char *name) {
    const Decision *last = NULL;
    for (const Decision *each = NULL; (each = find_next(event, each, DECISION_REFUSE, 0));)
        if (each->value == event_request_tag(key, name))
            last = each;
    return last;
}

bool event_takes_sign_ups(const Event *event) {
    return event->roster.is_open && !event_open_rounds(event) && event->roster.count < MAX_ENTRANTS;
}

bool event_has_signed_up(const Event *event, unsigned player) {
    return find_next(event, NULL, DECISION_SIGN_UP, player);
}

bool event_is_listed(const Event *event, unsigned player) {
    return event_pairs(event, player) || event_key(event, player) ||
           !event_has_signed_up(event, player);
}

unsigned event_open_rounds(const Event *event) {
    unsigned open = 0;
    for (unsigned i = 0; i < event->decision_count; i++)
        if (event->decisions[i].kind == DECISION_OPEN && event->decisions[i].subject >= open)
            open = event->decisions[i].subject + 1;
    return open;
}

Time event_round_began(const Event *event, unsigned round) {
    for (unsigned i = 0; i < event->decision_count; i++)
        if (event->decisions[i].kind == DECISION_OPEN && event->decisions[i].subject + 1 >= round)
            return event->decisions[i].time;
    return 0;
}

const Decision *event_withdrawal(const Event *event, unsigned player) {
    return find_standing(event, NULL, DECISION_WITHDRAW, player);
}

bool event_pairs(const Event *event, unsigned player) {
    const Decision *leaving = event_withdrawal(event, player);
    for (const Decision *earlier = event->decisions; leaving && earlier < leaving; earlier++)
        if (earlier->kind == DECISION_OPEN)
            return true;
    return !leaving;
}

/* The games */

/* Which row of the Berger table a round has, both from 0. A cycle has `rows` rounds. */
static unsigned table_row(const Roster *roster, unsigned round, unsigned rows) {
    bool is_swapped =
        roster->is_double && roster->is_customary && rows > 1 && round < rows && round + 2 >= rows;
    if (is_swapped)
        return round + 1 == rows ? round - 1 : round + 1;
    return round % rows;
}

unsigned event_pairings(const Event *event, Pairing pairings[static MAX_GAMES]) {
    unsigned field[MAX_ENTRANTS] = {0}, size = 0, count = 0;
    for (unsigned player = 0; player < event->roster.count; player++)
        if (event_pairs(event, player))
            field[size++] = player;
    if (size < MIN_ENTRANTS)
        return 0;

    /* The last place stays put, and the others sit in a ring that turns by half each round. With an
     * odd number of players the last place is empty, so the first board is not played. */
    unsigned places = size + size % 2, ring = places - 1;
    unsigned rounds = event->roster.is_double ? 2 * ring : ring;
    for (unsigned round = 0; round < rounds; round++) {
        unsigned row = table_row(&event->roster, round, ring), top = row * places / 2 % ring;
        for (unsigned board = size % 2; board < places / 2; board++) {
            unsigned first = field[(top + board) % ring];
            unsigned second = field[board ? (top + ring - board) % ring : ring];
            bool is_reversed = (board == 0 && row % 2) != (round >= ring);
            pairings[count++] = is_reversed ? (Pairing){round + 1, {second, first}}
                                            : (Pairing){round + 1, {first, second}};
        }
    }
    return count;
}

bool event_game_header(const Event *event, Pairing pairing, Header *header) {
    const Roster *roster = &event->roster;
    const Header *terms = &roster->terms;
    EntrantKind white = roster->entrants[pairing.players[WHITE]].kind;
    *header = (Header){
        .kind = MATCH_REMOTE,
        .start = terms->start,
        .created = terms->created,
        /* A guest sits opposite the host, as in any match. */
        .host = white == ENTRANT_BY_MAIL || white == ENTRANT_BY_LINK ? BLACK : WHITE,
        .clock = terms->clock,
        .leave_days = terms->leave_days,
        .auto_pass = terms->auto_pass,
        .engine_allowed = terms->engine_allowed,
        .event_round = pairing.round,
    };
    memcpy(header->nonce, event->id.text, ID_SIZE);
    memcpy(header->event, event->id.text, ID_SIZE);
    memcpy(header->event_name, roster->name, PLAYER_SIZE);
    FOR_EACH_SIDE (seat) {
        const Entrant *entrant = &roster->entrants[pairing.players[seat]];
        const KeyText *key = event_key(event, pairing.players[seat]);
        if (!key)
            return false;
        memcpy(header->players[seat], entrant->name, PLAYER_SIZE);
        memcpy(seat == header->host ? header->host_key : header->invited_key, key, KEY_TEXT_SIZE);
        header->hosted[seat] = entrant->kind != ENTRANT_MEMBER;
    }
    return pairing.round <= event_open_rounds(event);
}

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

static bool is_same_entrant(const Entrant *a, const Entrant *b) {
    return a->kind == b->kind && same_text(a->name, b->name);
}

/* Whether the players of one are the first of the other's. */
static bool have_same_players(const Roster *a, const Roster *b) {
    for (unsigned player = 0; player < a->count && player < b->count; player++)
        if (!is_same_entrant(&a->entrants[player], &b->entrants[player]))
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
                "the organiser's word contradicts the start that this store has had from them");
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

static bool parse_entrant(const char *text, Entrant *entrant) {
    char word[12];
    if (!scan_spaced_word(&text, word, sizeof word))
        return false;
    int kind = find_word(word, entrant_kind_names, ENTRANT_KIND_COUNT);
    entrant->kind = (EntrantKind)kind;
    return kind >= 0 && COPY_TEXT(entrant->name, text);
}

/* An organiser who has restored a backup may add the same player twice. */
static bool parse_added_player(Roster *roster, unsigned player, const char *text) {
    Entrant entrant;
    if (!parse_entrant(text, &entrant))
        return false;
    if (player < roster->count)
        return is_same_entrant(&roster->entrants[player], &entrant);
    roster->added++;
    return roster_add(roster, entrant.kind, entrant.name, IGNORED);
}

static bool parse_decision(Roster *roster, const char *line, Decision *decision) {
    const struct {
        unsigned subject;
        int64_t value;
    } highest[DECISION_KIND_COUNT] = {
        [DECISION_JOIN] = {roster->count},
        [DECISION_OPEN] = {MAX_ROUNDS},
        [DECISION_WITHDRAW] = {roster->count, (INT64_C(1) << MAX_ROUNDS) - 1},
        [DECISION_RULE] = {MAX_GAMES, SCORE_COUNT - 1},
        [DECISION_REOPEN] = {roster->count},
        [DECISION_ADD] = {roster->count + 1},
        [DECISION_SIGN_UP] = {roster->count + 1},
        [DECISION_REFUSE] = {1, (INT64_C(1) << 4 * TAG_DIGITS) - 1},
    };
    char name[12];
    if (!scan_unsigned(&line, MAX_DECISIONS, " ", &decision->number) ||
        !scan_field(&line, TIME_MAX, " ", &decision->time) ||
        !scan_spaced_word(&line, name, sizeof name))
        return false;
    int kind = find_word(name, decision_names, DECISION_KIND_COUNT);
    unsigned subject;
    if (kind < 0 || !scan_unsigned(&line, highest[kind].subject, " ", &subject) || subject == 0)
        return false;
    decision->kind = (DecisionKind)kind;
    decision->subject = subject - 1;
    if (adds_player(decision))
        return parse_added_player(roster, decision->subject, line);
    return kind == DECISION_JOIN ? scan_key(&line, &decision->key) && !*line
                                 : parse_number(line, highest[kind].value, &decision->value);
}

/* Reads a line of the roster other than a player or a field of its terms. */
static bool parse_setting(Roster *roster, const char *line) {
    if (scan_text(&line, "name "))
        return copy_text(roster->name, PLAYER_SIZE, line);
    if (scan_text(&line, "organiser "))
        return scan_key(&line, &roster->key) && scan_text(&line, " ") &&
               copy_text(roster->organiser, PLAYER_SIZE, line);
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
        Entrant entrant;
        if (roster->added == 0 && parse_entrant(line, &entrant))
            return roster_add(roster, entrant.kind, entrant.name, error);
    } else if (parse_setting(roster, line))
        return true;
    return FAIL(error, ERR_DAMAGED, "a line of the roster cannot be read");
}

/* Decisions are sorted as they are read, and their text must be readable in that order too. */
static bool adds_players_first(const Event *event) {
    unsigned count = event->roster.count - event->roster.added;
    for (unsigned i = 0; i < event->decision_count; i++) {
        const Decision *decision = &event->decisions[i];
        bool is_about_player = decision->kind != DECISION_OPEN && decision->kind != DECISION_RULE &&
                               decision->kind != DECISION_REFUSE;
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
