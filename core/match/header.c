#include "core/match/header.h"

#include "core/base/error.h"
#include "core/base/scan.h"
#include "core/rules/notation.h"

static const char *const units[] = {
    [SERIES_OF_WINS] = "win", [SERIES_OF_GAMES] = "game", [SERIES_OF_POINTS] = "point"};

bool series_parse_goal(const char *text, Series *series) {
    int64_t goal;
    if (!scan_number(&text, MAX_SERIES_GOAL, &goal) || goal == 0)
        return false;
    scan_text(&text, " ");
    series->goal = (unsigned)goal;
    series->kind = SERIES_OF_WINS;
    for (size_t kind = 0; kind < COUNT_OF(units); kind++)
        if (scan_word(&text, units[kind])) {
            series->kind = (SeriesKind)kind;
            scan_word(&text, "s");
            break;
        }
    return *text == '\0';
}

SeriesText series_goal_text(Series series) {
    SeriesText out = {""};
    if (series.goal)
        snprintf(out.text, sizeof out.text, "%u%ss", series.goal, units[series.kind]);
    return out;
}

bool series_parse_results(const char *text, Series *series) {
    for (size_t side = 0; side < COUNT_OF(series->won); side++) {
        int64_t count;
        if ((side > 0 && !scan_text(&text, "-")) || !scan_number(&text, MAX_SERIES_GAMES, &count))
            return false;
        series->won[side] = (unsigned)count;
    }
    return *text == '\0';
}

SeriesText series_results_text(Series series) {
    SeriesText out = {""};
    if (series_games_played(series) > 0)
        snprintf(out.text, sizeof out.text, "%u-%u-%u", series.won[WHITE], series.won[BLACK],
                 series.won[NOBODY]);
    return out;
}

unsigned series_games_played(Series series) {
    return series.won[WHITE] + series.won[BLACK] + series.won[NOBODY];
}

double series_score(Series series, Side side) {
    return series.won[side] + (series.kind == SERIES_OF_WINS ? 0 : series.won[NOBODY] / 2.0);
}

static Side leader(Series series) {
    if (series.won[WHITE] == series.won[BLACK])
        return NOBODY;
    return series.won[WHITE] > series.won[BLACK] ? WHITE : BLACK;
}

bool series_is_over(Series series) {
    unsigned played = series_games_played(series);
    if (series.given_up[WHITE] || series.given_up[BLACK] || played >= MAX_SERIES_GAMES)
        return true;
    if (series.kind == SERIES_OF_GAMES)
        return played >= series.goal;
    return leader(series) != NOBODY && series_score(series, leader(series)) >= series.goal;
}

Side series_winner(Series series) {
    if (series.given_up[WHITE] || series.given_up[BLACK])
        return series.given_up[WHITE] ? BLACK : WHITE;
    return series_is_over(series) ? leader(series) : NOBODY;
}

typedef enum {
    RULES,
    KIND,
    PLAYER,
    POSITION,
    TIME,
    ID,
    SIDE,
    KEY,
    SWITCH,
    CLOCK,
    LEAVE,
    GOAL,
    RESULTS,
    ROUND
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    size_t offset;
} Field;

/* A new field goes at the end and is left out by default, so that no identity changes. Signed text
 * cannot pass over a field, so it also needs a new MATCH_FORMAT and TURN_FORMAT. */
static const Field fields[] = {
    {"rules", RULES, 0},
    {"kind", KIND, offsetof(Header, kind)},
    {"white", PLAYER, offsetof(Header, players[WHITE])},
    {"black", PLAYER, offsetof(Header, players[BLACK])},
    {"start", POSITION, offsetof(Header, start)},
    {"created", TIME, offsetof(Header, created)},
    {"nonce", ID, offsetof(Header, nonce)},
    {"host", SIDE, offsetof(Header, host)},
    {"host-key", KEY, offsetof(Header, host_key)},
    {"follows", ID, offsetof(Header, follows)},
    {"continues", SWITCH, offsetof(Header, continues)},
    {"clock", CLOCK, offsetof(Header, clock)},
    {"leave", LEAVE, offsetof(Header, leave_days)},
    {"auto-pass", SWITCH, offsetof(Header, auto_pass)},
    {"engine-allowed", SWITCH, offsetof(Header, engine_allowed)},
    {"invited-key", KEY, offsetof(Header, invited_key)},
    {"series", GOAL, offsetof(Header, series)},
    {"series-results", RESULTS, offsetof(Header, series)},
    {"event", ID, offsetof(Header, event)},
    {"event-name", PLAYER, offsetof(Header, event_name)},
    {"event-round", ROUND, offsetof(Header, event_round)},
    {"white-hosted", SWITCH, offsetof(Header, hosted[WHITE])},
    {"black-hosted", SWITCH, offsetof(Header, hosted[BLACK])},
};

static const char *const kind_names[] = {
    [MATCH_LOCAL] = "local", [MATCH_REMOTE] = "remote", [MATCH_GUEST] = "guest"};

bool is_id(const char *text) {
    return strspn(text, HEX_DIGITS) == ID_SIZE - 1 && !text[ID_SIZE - 1];
}

static bool write_value(FieldType type, const void *member, char *out, size_t size) {
    switch (type) {
    case RULES:
        return snprintf(out, size, "%d", RULES_VERSION) > 0;
    case KIND:
        return copy_text(out, size, kind_names[*(const MatchKind *)member]);
    case POSITION:
        return copy_text(out, size, position_text(member).text);
    case TIME:
        return copy_text(out, size, timestamp_text(*(const Time *)member).text);
    case SIDE:
        return *(const Side *)member == NOBODY ||
               copy_text(out, size, side_name(*(const Side *)member));
    case SWITCH:
        return !*(const bool *)member || copy_text(out, size, "yes");
    case CLOCK:
        return copy_text(out, size, control_text(*(const TimeControl *)member).text);
    case LEAVE:
        return *(const int64_t *)member == USUAL_LEAVE_DAYS ||
               snprintf(out, size, "%d", (int)*(const int64_t *)member) > 0;
    case GOAL:
        return copy_text(out, size, series_goal_text(*(const Series *)member).text);
    case RESULTS:
        return copy_text(out, size, series_results_text(*(const Series *)member).text);
    case ROUND:
        return *(const int64_t *)member == 0 ||
               snprintf(out, size, "%d", (int)*(const int64_t *)member) > 0;
    default:
        return copy_text(out, size, member);
    }
}

bool header_field(const Header *header, unsigned index, HeaderField *out) {
    if (index >= COUNT_OF(fields))
        return false;
    const Field *field = &fields[index];
    *out = (HeaderField){field->name};
    return write_value(field->type, (const char *)header + field->offset, out->value,
                       sizeof out->value);
}

Header header_blank(void) {
    return (Header){.host = NOBODY, .leave_days = USUAL_LEAVE_DAYS};
}

static bool read_value(FieldType type, void *member, const char *value) {
    int kind = find_word(value, kind_names, COUNT_OF(kind_names));
    int64_t version;
    switch (type) {
    case RULES:
        return parse_number(value, RULES_VERSION, &version) && version == RULES_VERSION;
    case KIND:
        *(MatchKind *)member = kind < 0 ? MATCH_LOCAL : (MatchKind)kind;
        return kind >= 0;
    case PLAYER:
        return copy_text(member, PLAYER_SIZE, value);
    case POSITION:
        return position_parse(value, member, IGNORED);
    case TIME:
        return timestamp_parse(value, member);
    case ID:
        return is_id(value) && copy_text(member, ID_SIZE, value);
    case SIDE:
        return side_parse_exact(value, member);
    case KEY:
        return strspn(value, ASCII_LETTERS ASCII_DIGITS "+/") == KEY_TEXT_SIZE - 1 &&
               copy_text(member, KEY_TEXT_SIZE, value);
    case SWITCH:
        *(bool *)member = true;
        return strcmp(value, "yes") == 0;
    case CLOCK:
        return control_parse(value, member);
    case GOAL:
        return series_parse_goal(value, member);
    case RESULTS:
        return series_parse_results(value, member);
    case ROUND:
        return parse_number(value, MAX_ROUNDS, member);
    default:
        return parse_number(value, MAX_LEAVE_DAYS, member);
    }
}

bool header_set(Header *header, const char *name, const char *value, Error *error) {
    for (const Field *field = fields; field < fields + COUNT_OF(fields); field++)
        if (strcmp(name, field->name) == 0)
            return read_value(field->type, (char *)header + field->offset, value) ||
                   FAIL(error, ERR_DAMAGED, "the header's %s cannot be '%.60s'", name, value);
    return FAIL(error, ERR_DAMAGED, "the header has an unknown field '%.40s'", name);
}

void header_swap_colours(Header *header) {
    Header old = *header;
    FOR_EACH_SIDE (seat)
        memcpy(header->players[seat], old.players[opponent(seat)], PLAYER_SIZE);
    if (old.host != NOBODY)
        header->host = opponent(old.host);
    if (old.continues)
        header->start = position_start(position_checkers(&old.start, WHITE));
    header->continues = false;
}

bool header_is_agreed(const Header *header) {
    return header->kind == MATCH_REMOTE
               ? header->invited_key[0] != '\0'
               : series_games_played(header->series) > 0 && !header->continues;
}

static bool check_series(const Header *header, Error *error) {
    Series series = header->series;
    if (series_games_played(series) > 0 &&
        (!series.goal || series_is_over(series) || !header->follows[0]))
        return FAIL(error, ERR_DAMAGED, "the header's results fit no series that goes on");
    return !series.goal || strcmp(header->players[WHITE], header->players[BLACK]) != 0 ||
           FAIL(error, ERR_BAD_NAME, "a series keeps its score by name, so the names must differ");
}

static bool check_event(const Header *header, Error *error) {
    bool fits = header->event[0]
                    ? header->event_name[0] && header->event_round && header->invited_key[0] &&
                          !header->series.goal && !header->follows[0]
                    : !header->event_name[0] && !header->event_round && !header->hosted[WHITE] &&
                          !header->hosted[BLACK];
    return fits || FAIL(error, ERR_DAMAGED, "the header fits no game of an event");
}

bool header_check(const Header *header, Error *error) {
    if (!header->nonce[0] || position_checkers(&header->start, WHITE) == 0 ||
        (header->kind == MATCH_LOCAL) != (header->host == NOBODY) ||
        (header->kind == MATCH_REMOTE) != (header->host_key[0] != '\0') ||
        (header->kind != MATCH_REMOTE && header->invited_key[0]))
        return FAIL(error, ERR_DAMAGED, "the header is incomplete");
    if (position_is_over(&header->start))
        return FAIL(error, ERR_BAD_POSITION, "neither side can move in the starting position");
    return check_series(header, error) && check_event(header, error);
}

int header_level(const Header *header, Side seat) {
    const char *name = header->players[seat];
    int64_t level;
    return (header->kind == MATCH_LOCAL || header->hosted[seat]) && scan_text(&name, "computer:") &&
                   parse_number(name, MAX_LEVEL, &level)
               ? (int)level
               : 0;
}

bool header_has_computer(const Header *header) {
    return header_level(header, WHITE) || header_level(header, BLACK);
}

bool header_has_guest_at(const Header *header, Side seat) {
    return header->kind == MATCH_GUEST ? seat != header->host
                                       : header->hosted[seat] && !header_level(header, seat);
}

void header_add_text(const Header *header, const char *prefix, Buffer *out) {
    HeaderField field;
    for (unsigned i = 0; header_field(header, i, &field); i++)
        if (field.value[0])
            buffer_printf(out, "%s%s %s\n", prefix, field.name, field.value);
}
