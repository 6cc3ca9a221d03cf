#include "core/rules/notation.h"

#include "core/base/scan.h"

static const char *const side_names[] = {"white", "black"};

const char *side_name(Side side) {
    return side_names[side];
}

const char *side_title(Side side) {
    return side == WHITE ? "White" : "Black";
}

bool side_parse(const char *text, Side *side) {
    int found = find_keyword(text, side_names, COUNT_OF(side_names));
    if (found >= 0)
        *side = (Side)found;
    return found >= 0;
}

bool side_parse_exact(const char *text, Side *side) {
    return side_parse(text, side) && strcmp(text, side_name(*side)) == 0;
}

PointsText points_text(Points points) {
    PointsText out = {""};
    size_t used = 0;
    for (Points rest = points; rest; rest &= rest - 1) {
        const char *joint = rest == points ? "" : rest & (rest - 1) ? ", " : " or ";
        size_t room = sizeof out.text - used;
        if (first_point(rest) == BAR)
            snprintf(out.text + used, room, "the bar");
        else
            snprintf(out.text + used, room, "%s%d", joint, first_point(rest));
        used = strlen(out.text);
    }
    return out;
}

/* Moves */

MoveText move_text(Move move) {
    MoveText out = {"pass"};
    if (move.to == OFF)
        snprintf(out.text, sizeof out.text, "%d/off", move.from);
    else if (move.from != BAR)
        snprintf(out.text, sizeof out.text, "%d/%d", move.from, move.to);
    else if (!move_is_pass(move))
        snprintf(out.text, sizeof out.text, "bar/%d", move.to);
    return out;
}

static void skip_spaces(const char **cursor) {
    static const char *const spaces[] = {" ",      "\t",     "\r",     "\n",     "\u00A0",
                                         "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"};
    while (scan_any(cursor, spaces, COUNT_OF(spaces)))
        continue;
}

/* Returns whether it was more than spaces. */
static bool skip_joint(const char **cursor) {
    /* Longer joints come before their prefixes. Phones and word processors supply the dashes. */
    static const char *const joints[] = {
        "-->",    "->",     "=>",     "\u2013>", "\u2014>", "--",     "-",      "/",
        "\\",     ">",      "to",     "\u2010",  "\u2011",  "\u2012", "\u2013", "\u2014",
        "\u2044", "\u2212", "\u2215", "\u2192",  "\u21D2",  "\u27F6", "\u2794", "\u27A1\uFE0F",
        "\u27A1",
    };
    skip_spaces(cursor);
    bool found = scan_any(cursor, joints, COUNT_OF(joints));
    skip_spaces(cursor);
    return found;
}

static bool scan_end(const char *cursor) {
    skip_spaces(&cursor);
    scan_text(&cursor, ".");
    skip_spaces(&cursor);
    return *cursor == '\0';
}

/* A point, "bar" or "off". */
static bool scan_place(const char **cursor, uint8_t *place) {
    int64_t point = 0;
    if (scan_word(cursor, "off"))
        point = OFF;
    else if (!scan_word(cursor, "bar") && !(scan_number(cursor, POINT_COUNT, &point) && point))
        return false;
    *place = (uint8_t)point;
    return true;
}

/* What follows a move's first place. */
static bool scan_second_place(const char **cursor, uint8_t first, Move *move) {
    const char *at = *cursor;
    uint8_t second;
    skip_joint(&at);
    if (!scan_place(&at, &second) || second == BAR)
        return false;
    Move whole = first == OFF ? (Move){second, OFF} : (Move){first, second};
    if (whole.from == OFF || move_equal(whole, MOVE_BARE_OFF))
        return false;
    *move = whole;
    *cursor = at;
    return true;
}

/* "3/9", "off 20", or one place alone: "3" or "off". */
static bool scan_places(const char **cursor, Move *move) {
    const char *at = *cursor;
    uint8_t first;
    if (!scan_place(&at, &first))
        return false;
    *move = (Move){BAR, first};
    if (!scan_second_place(&at, first, move) && first == BAR)
        return false;
    *cursor = at;
    return true;
}

/* "b/3" or "b3". With only a space, the letter could be a match or a colour. */
static bool scan_short_entry(const char **cursor, Move *move) {
    const char *at = *cursor;
    int64_t point;
    if (!scan_word(&at, "b") || !(is_digit(*at) || skip_joint(&at)) ||
        !scan_number(&at, POINT_COUNT, &point) || point == 0)
        return false;
    *move = (Move){BAR, (uint8_t)point};
    *cursor = at;
    return true;
}

/* "enter 3", "bear off 20" or "from 3 to 9", where the words fit the move. */
static bool scan_sentence(const char **cursor, Move *move) {
    static const char *const entering[] = {"enter on ", "enter at ", "enter "};
    const char *at = *cursor;
    bool fits = false;
    if (scan_any(&at, entering, COUNT_OF(entering)))
        fits = scan_places(&at, move) && move->from == BAR && move->to != OFF;
    else if (scan_word(&at, "bear "))
        fits = scan_places(&at, move) && move->to == OFF;
    else if (scan_word(&at, "from ")) {
        bool names_bar = scan_word(&(const char *){at}, "bar");
        fits = scan_places(&at, move) && (move->from != BAR || names_bar);
    }
    if (fits)
        *cursor = at;
    return fits;
}

bool scan_move(const char **cursor, Move *move) {
    *move = MOVE_PASS;
    return scan_word(cursor, "pass") || scan_places(cursor, move) || scan_sentence(cursor, move) ||
           scan_short_entry(cursor, move);
}

static bool is_one_move(const char *text, Move *move) {
    skip_spaces(&text);
    return scan_move(&text, move) && scan_end(text);
}

bool looks_like_move(const char *text) {
    Move move;
    return is_one_move(text, &move);
}

bool move_parse_exact(const char *text, Move *move) {
    return is_one_move(text, move) && strcmp(move_text(*move).text, text) == 0;
}

bool move_complete(const Position *position, Move *move, Error *error) {
    if (!move_equal(*move, MOVE_BARE_OFF))
        return true;
    Points walls = home_walls(position, position->turn);
    if (!walls)
        return FAIL(error, ERR_CANNOT_BEAR_OFF,
                    "%s has no wall in 19-24 to bear off; build one there first",
                    side_title(position->turn));
    move->from = (uint8_t)first_point(walls);
    if (count_points(walls) == 1)
        return true;
    char candidates[QUADRANT_SIZE * sizeof " or 24/off"] = "";
    for (Points rest = walls; rest; rest &= rest - 1) {
        size_t used = strlen(candidates);
        snprintf(candidates + used, sizeof candidates - used, "%s%d/off", used ? " or " : "",
                 first_point(rest));
    }
    return FAIL(error, ERR_AMBIGUOUS_MOVE, "'off' could mean %s; say which", candidates);
}

bool move_parse(const char *text, const Position *position, Move *move, Error *error) {
    if (!is_one_move(text, move)) {
        error_set(error, ERR_UNREADABLE_MOVE, "cannot read '%.60s' as a move", text);
        return FAIL_HINT(error, "write bar/3, 3/9, 20/off or pass; the points are 1 to 24");
    }
    return move_complete(position, move, error);
}

/* Positions */

static const char side_letters[] = "wb-";

PositionText position_text(const Position *position) {
    PositionText out = {""};
    size_t used = 0;
    for (int point = 1; point <= POINT_COUNT; point++) {
        const char *letters = position->walls & point_bit(point) ? "WB." : "wb.";
        out.text[used++] = letters[position_owner(position, point)];
        if (point % QUADRANT_SIZE == 0 && point < POINT_COUNT)
            out.text[used++] = '/';
    }
    snprintf(out.text + used, sizeof out.text - used, ":%c:%d-%d:%d-%d:%c",
             side_letters[position->turn], position->bar[WHITE], position->bar[BLACK],
             position->score[WHITE], position->score[BLACK], side_letters[position->last_scorer]);
    return out;
}

static bool scan_board(const char **cursor, Position *position) {
    for (int point = 1; point <= POINT_COUNT; point++) {
        char letter = **cursor;
        if (letter == '\0' || !strchr(".wbWB", letter))
            return false;
        if (letter != '.')
            position->held[letter == 'w' || letter == 'W' ? WHITE : BLACK] |= point_bit(point);
        if (letter == 'W' || letter == 'B')
            position->walls |= point_bit(point);
        ++*cursor;
        if (point % QUADRANT_SIZE == 0 && !scan_text(cursor, point < POINT_COUNT ? "/" : ":"))
            return false;
    }
    return true;
}

static bool scan_side(const char **cursor, Side last, uint8_t *side) {
    for (*side = WHITE; *side <= last; ++*side)
        if (**cursor == side_letters[*side]) {
            ++*cursor;
            return true;
        }
    return false;
}

static bool scan_pair(const char **cursor, uint8_t pair[2]) {
    int64_t white, black;
    if (!scan_field(cursor, 99, "-", &white) || !scan_field(cursor, 99, ":", &black))
        return false;
    pair[WHITE] = (uint8_t)white;
    pair[BLACK] = (uint8_t)black;
    return true;
}

/* Returns the first field that cannot be read, or NULL. */
static const char *scan_position(const char *cursor, Position *position) {
    if (!scan_board(&cursor, position))
        return "BOARD must be four groups of six of . w b W B, joined by /";
    if (!scan_side(&cursor, BLACK, &position->turn) || !scan_text(&cursor, ":"))
        return "TURN must be w or b";
    if (!scan_pair(&cursor, position->bar))
        return "BAR must be two counts, such as 14-14";
    if (!scan_pair(&cursor, position->score))
        return "SCORE must be two counts, such as 0-0";
    if (!scan_side(&cursor, NOBODY, &position->last_scorer) || *cursor)
        return "LAST must be w, b or -";
    return NULL;
}

/* Until someone wins, the sides score by turns. */
static bool score_is_possible(const Position *position) {
    Side last = position->last_scorer;
    if (last == NOBODY)
        return position->score[WHITE] == 0 && position->score[BLACK] == 0;
    int lead = position->score[last] - position->score[opponent(last)];
    return position->score[last] > 0 && (lead == 0 || lead == 1);
}

static bool check_position(const Position *position, Error *error) {
    int white = position_checkers(position, WHITE), black = position_checkers(position, BLACK);
    if (position->walls & quadrant_points(0))
        return FAIL(error, ERR_BAD_POSITION, "there is a wall on %d, but none can stand in 1-6",
                    first_point(position->walls));
    if (white != black || white % 2 || white < MIN_CHECKERS || white > MAX_CHECKERS)
        return FAIL(error, ERR_BAD_POSITION,
                    "White has %d checkers and Black %d, counting bar, board and two a point "
                    "scored; both need the same even number from 4 to 14",
                    white, black);
    if (!score_is_possible(position))
        return FAIL(error, ERR_BAD_POSITION,
                    "the score %d-%d with last scorer '%c' cannot arise in an unfinished game, "
                    "where the sides score by turns",
                    position->score[WHITE], position->score[BLACK],
                    side_letters[position->last_scorer]);
    return true;
}

bool position_parse(const char *text, Position *position, Error *error) {
    *position = (Position){0};
    const char *problem = scan_position(text, position);
    if (!problem)
        return check_position(position, error);
    Position start = position_start(MAX_CHECKERS);
    error_set(error, ERR_BAD_POSITION, "cannot read the position '%.60s': %s", text, problem);
    return FAIL_HINT(error, "the form is BOARD:TURN:BAR:SCORE:LAST, as in %s",
                     position_text(&start).text);
}

/* The points, and the bar, from which the side to move has a move. */
static Points movable(const Position *position) {
    Points starts = 0;
    for (int from = BAR; from <= POINT_COUNT; from++)
        if (position_targets(position, position->turn, from))
            starts |= point_bit(from);
    return starts;
}

static void explain_entry(const Position *position, int to, Error *error) {
    if (position->bar[position->turn] == 0)
        error_set(error, ERR_BAR_EMPTY, "%s has no checker left on the bar",
                  side_title(position->turn));
    else if (quadrant_of(to) != 0)
        error_set(error, ERR_WRONG_QUADRANT, "a checker enters on 1-6, not on %d", to);
    else
        error_set(error, ERR_POINT_TAKEN,
                  "%d is taken, and a checker enters only on an empty point", to);
}

static void explain_bearing_off(int from, Error *error) {
    if (quadrant_of(from) == HOME_QUADRANT)
        error_set(error, ERR_CANNOT_BEAR_OFF, "only a wall is borne off, and %d holds a single",
                  from);
    else
        error_set(error, ERR_CANNOT_BEAR_OFF, "walls are borne off from 19-24, not from %d", from);
}

static void explain_advance(const Position *position, int from, int to, Error *error) {
    int next = quadrant_of(from) + 1;
    Side occupant = position_owner(position, to);
    if (next > HOME_QUADRANT)
        error_set(error, ERR_WRONG_QUADRANT, "a checker in 19-24 only leaves, as half of a wall");
    else if (quadrant_of(to) != next)
        error_set(error, ERR_WRONG_QUADRANT, "a checker on %d goes to the next quadrant, %d-%d",
                  from, next * QUADRANT_SIZE + 1, (next + 1) * QUADRANT_SIZE);
    else if (occupant == opponent(position->turn))
        error_set(error, ERR_POINT_TAKEN, "%s holds %d, and nothing is ever hit",
                  side_title(occupant), to);
    else if (position->walls & point_bit(to))
        error_set(error, ERR_POINT_TAKEN, "%d is full: a point holds two checkers at most", to);
    else if (occupant != NOBODY && to != from + QUADRANT_SIZE)
        error_set(error, ERR_NOT_SIX_APART, "a wall needs two checkers exactly six points apart");
    else
        error_set(error, ERR_BLOCKED_BY_WALL, "the single on %d cannot cross the wall on %d", from,
                  first_point(position->walls >> from << from));
}

static void explain(const Position *position, Move move, Error *error) {
    const char *player = side_title(position->turn);
    if (move_is_pass(move))
        error_set(error, ERR_CANNOT_PASS, "a player passes only when there is no move");
    else if (move.from == BAR)
        explain_entry(position, move.to, error);
    else if (position_owner(position, move.from) != position->turn)
        error_set(error, ERR_NO_CHECKER, "%s has no checker on %d", player, move.from);
    else if (move.to == OFF)
        explain_bearing_off(move.from, error);
    else
        explain_advance(position, move.from, move.to, error);
}

static void add_way_forward(const Position *position, Move move, Error *error) {
    char *end = error->message + strlen(error->message);
    size_t room = sizeof error->message - strlen(error->message);
    const char *player = side_title(position->turn);
    Points targets = move_is_pass(move) ? 0 : position_targets(position, position->turn, move.from);
    Points sources = move.from == BAR ? position_sources(position, move.to) : 0;
    if (sources)
        snprintf(end, room, "; to get there from %s, write both points, as in %d/%d",
                 points_text(sources).text, first_point(sources), move.to);
    else if (targets == point_bit(OFF))
        snprintf(end, room, "; play %d/off", move.from);
    else if (targets && move.from == BAR)
        snprintf(end, room, "; %s can enter on %s", player, points_text(targets).text);
    else if (targets)
        snprintf(end, room, "; %d can go to %s", move.from, points_text(targets).text);
    else if (movable(position))
        snprintf(end, room, "; %s can move from %s", player, points_text(movable(position)).text);
    else
        snprintf(end, room, "; %s has no move and must pass", player);
}

bool move_check(const Position *position, Move move, Error *error) {
    if (position_is_over(position))
        return FAIL(error, ERR_MATCH_OVER, "the game is over");
    if (move_is_pass(move)
            ? !movable(position)
            : (position_targets(position, position->turn, move.from) & point_bit(move.to)) != 0)
        return true;
    explain(position, move, error);
    add_way_forward(position, move, error);
    return false;
}
