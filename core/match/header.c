#include "core/match/header.h"

#include "core/rules/notation.h"

/* Series */

static const char *const units[] = {
    [SERIES_OF_WINS] = "win", [SERIES_OF_GAMES] = "game", [SERIES_OF_POINTS] = "point"};

bool series_parse_goal(const char *text, Series *series) {
    if (!scan_unsigned(&text, MAX_SERIES_GOAL, "", &series->goal) || series->goal == 0)
        return false;
    scan_text(&text, " ");
    series->kind = SERIES_OF_WINS;
    for (SeriesKind kind = 0; kind < COUNT_OF(units); kind++)
        if (scan_word(&text, units[kind])) {
            series->kind = kind;
            scan_word(&text, "s");
            break;
        }
    return *text == '\0';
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

/* Fields */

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
    size_t offset; /* of its member, for the types that several fields have */
} Field;

/* A new field goes at the end and is left out by default, so that no match's id changes. A reader
 * of signed text cannot skip a field, so it also needs a new MATCH_FORMAT and TURN_FORMAT. */
static const Field fields[] = {
    {"rules", RULES},
    {"kind", KIND},
    {"white", PLAYER, offsetof(Header, players[WHITE])},
    {"black", PLAYER, offsetof(Header, players[BLACK])},
    {"start", POSITION},
    {"created", TIME},
    {"nonce", ID, offsetof(Header, nonce)},
    {"host", SIDE},
    {"host-key", KEY, offsetof(Header, host_key)},
    {"follows", ID, offsetof(Header, follows)},
    {"continues", SWITCH, offsetof(Header, continues)},
    {"clock", CLOCK},
    {"leave", LEAVE},
    {"auto-pass", SWITCH, offsetof(Header, auto_pass)},
    {"engine-allowed", SWITCH, offsetof(Header, engine_allowed)},
    {"invited-key", KEY, offsetof(Header, invited_key)},
    {"series", GOAL},
    {"series-results", RESULTS},
    {"event", ID, offsetof(Header, event)},
    {"event-name", PLAYER, offsetof(Header, event_name)},
    {"event-round", ROUND},
    {"white-hosted", SWITCH, offsetof(Header, hosted[WHITE])},
    {"black-hosted", SWITCH, offsetof(Header, hosted[BLACK])},
    {"needs-answer", SWITCH, offsetof(Header, needs_answer)},
};

static const char *const kind_names[] = {
    [MATCH_LOCAL] = "local", [MATCH_REMOTE] = "remote", [MATCH_GUEST] = "guest"};

bool is_id(const char *text) {
    return strspn(text, HEX_DIGITS) == ID_SIZE - 1 && !text[ID_SIZE - 1];
}

/* A field's value as text; empty where the header leaves the field out. */
static const char *value_text(const Header *header, const Field *field) {
    const void *member = (const char *)header + field->offset;
    Series series = header->series;
    switch (field->type) {
    case RULES:
        return formatted("%d", RULES_VERSION);
    case KIND:
        return kind_names[header->kind];
    case POSITION:
        return formatted("%s", position_text(&header->start).text);
    case TIME:
        return formatted("%s", timestamp_text(header->created).text);
    case SIDE:
        return header->host == NOBODY ? "" : side_name(header->host);
    case SWITCH:
        return *(const bool *)member ? "yes" : "";
    case CLOCK:
        return control_format(header->clock);
    case LEAVE:
        return header->leave_days == USUAL_LEAVE_DAYS ? ""
                                                      : formatted("%d", (int)header->leave_days);
    case GOAL:
        return series.goal ? formatted("%u%ss", series.goal, units[series.kind]) : "";
    case RESULTS:
        return series_games_played(series)
                   ? formatted("%u-%u-%u", series.won[WHITE], series.won[BLACK], series.won[NOBODY])
                   : "";
    case ROUND:
        return header->event_round ? formatted("%d", (int)header->event_round) : "";
    default:
        return member;
    }
}

void header_add_text(const Header *header, const char *prefix, Buffer *out) {
    STRING_SCOPE;
    for (const Field *field = fields; field < fields + COUNT_OF(fields); field++) {
        const char *value = value_text(header, field);
        if (value[0])
            buffer_printf(out, "%s%s %s\n", prefix, field->name, value);
    }
}

Header header_blank(void) {
    return (Header){.host = NOBODY, .leave_days = USUAL_LEAVE_DAYS};
}

static bool read_value(Header *header, const Field *field, const char *value) {
    void *member = (char *)header + field->offset;
    unsigned *won = header->series.won;
    int kind = find_word(value, kind_names, COUNT_OF(kind_names));
    int64_t version;
    switch (field->type) {
    case RULES:
        return parse_number(value, RULES_VERSION, &version) && version == RULES_VERSION;
    case KIND:
        header->kind = kind < 0 ? MATCH_LOCAL : (MatchKind)kind;
        return kind >= 0;
    case PLAYER:
        return copy_text(member, PLAYER_SIZE, value);
    case POSITION:
        return position_parse(value, &header->start, IGNORED);
    case TIME:
        return timestamp_parse(value, &header->created);
    case ID:
        return is_id(value) && copy_text(member, ID_SIZE, value);
    case SIDE:
        return side_parse_exact(value, &header->host);
    case KEY:
        return strspn(value, ASCII_LETTERS ASCII_DIGITS "+/") == KEY_TEXT_SIZE - 1 &&
               copy_text(member, KEY_TEXT_SIZE, value);
    case SWITCH:
        *(bool *)member = true;
        return same_text(value, "yes");
    case CLOCK:
        return control_parse(value, &header->clock);
    case GOAL:
        return series_parse_goal(value, &header->series);
    case RESULTS:
        return scan_unsigned(&value, MAX_SERIES_GAMES, "-", &won[WHITE]) &&
               scan_unsigned(&value, MAX_SERIES_GAMES, "-", &won[BLACK]) &&
               scan_unsigned(&value, MAX_SERIES_GAMES, "", &won[NOBODY]) && *value == '\0';
    case ROUND:
        return parse_number(value, MAX_ROUNDS, &header->event_round);
    default:
        return parse_number(value, MAX_LEAVE_DAYS, &header->leave_days);
    }
}

bool header_set(Header *header, const char *name, const char *value, Error *error) {
    for (const Field *field = fields; field < fields + COUNT_OF(fields); field++)
        if (same_text(name, field->name))
            return read_value(header, field, value) ||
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

void header_invite_key(Header *header, const char *key) {
    copy_text(header->invited_key, KEY_TEXT_SIZE, key);
    header->needs_answer = key[0];
}

bool header_is_agreed(const Header *header) {
    return header->kind == MATCH_REMOTE
               ? header->invited_key[0] && !header->needs_answer
               : series_games_played(header->series) > 0 && !header->continues;
}

static bool fits_event(const Header *header) {
    if (header->event[0])
        return header->event_name[0] && header->event_round && header_is_agreed(header) &&
               !header->series.goal && !header->follows[0];
    return !header->event_name[0] && !header->event_round && !header->hosted[WHITE] &&
           !header->hosted[BLACK];
}

bool header_check(const Header *header, Error *error) {
    Series series = header->series;
    bool is_remote = header->kind == MATCH_REMOTE, has_key = header->host_key[0];
    if (!header->nonce[0] || position_checkers(&header->start, WHITE) == 0 ||
        (header->kind == MATCH_LOCAL) != (header->host == NOBODY) || is_remote != has_key ||
        (!is_remote && header->invited_key[0]) || (header->needs_answer && !header->invited_key[0]))
        return FAIL(error, ERR_DAMAGED, "the header is incomplete");
    if (position_is_over(&header->start))
        return FAIL(error, ERR_BAD_POSITION, "neither side can move in the starting position");
    if (series_games_played(series) > 0 &&
        (!series.goal || series_is_over(series) || !header->follows[0]))
        return FAIL(error, ERR_DAMAGED, "the header's results fit no series that goes on");
    if (series.goal && same_text(header->players[WHITE], header->players[BLACK]))
        return FAIL(error, ERR_BAD_NAME,
                    "a series keeps its score by name, so the names must differ");
    return fits_event(header) || FAIL(error, ERR_DAMAGED, "the header fits no game of an event");
}

int computer_level(const char *name) {
    int64_t level;
    return scan_text(&name, "computer:") && parse_number(name, MAX_LEVEL, &level) ? (int)level : 0;
}

int header_level(const Header *header, Side seat) {
    bool may_be_engine = header->kind == MATCH_LOCAL || header->hosted[seat];
    return may_be_engine ? computer_level(header->players[seat]) : 0;
}

bool header_has_computer(const Header *header) {
    return header_level(header, WHITE) || header_level(header, BLACK);
}

bool header_has_guest_at(const Header *header, Side seat) {
    return header->kind == MATCH_GUEST ? seat != header->host
                                       : header->hosted[seat] && !header_level(header, seat);
}
