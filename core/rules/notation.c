#include "core/rules/notation.h"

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
    return side_parse(text, side) && same_text(text, side_name(*side));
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

/* Skips what stands between the two places of a move. Returns whether it was more than spaces. */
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

/* The read_ functions are like scan_ functions, but may move the cursor even when they fail. */

static bool read_point(const char **cursor, uint8_t *place) {
    int64_t point = 0;
    scan_number(cursor, POINT_COUNT, &point);
    *place = (uint8_t)point;
    return point > 0;
}

/* Reads a point, "bar" or "off". */
static bool read_place(const char **cursor, uint8_t *place) {
    *place = BAR;
    if (scan_word(cursor, "bar"))
        return true;
    *place = OFF;
    return scan_word(cursor, "off") || read_point(cursor, place);
}

/* Reads "3/9", "off 20", or one place alone: "3" or "off". */
static bool read_places(const char **cursor, Move *move) {
    uint8_t first, second;
    if (!read_place(cursor, &first))
        return false;
    const char *after = *cursor;
    skip_joint(&after);
    if (read_place(&after, &second) && second != BAR) {
        *move = first == OFF ? (Move){second, OFF} : (Move){first, second};
        if (move->from != OFF && !move_equal(*move, MOVE_BARE_OFF)) {
            *cursor = after;
            return true;
        }
    }
    *move = (Move){BAR, first};
    return first != BAR;
}

/* Reads a move in any form. Words such as "enter" must fit the places that follow them. */
static bool read_move(const char **cursor, Move *move) {
    static const char *const entering[] = {"enter on ", "enter at ", "enter "};
    const char *start = *cursor;
    *move = MOVE_PASS;
    if (scan_word(cursor, "pass"))
        return true;
    if (scan_any(cursor, entering, COUNT_OF(entering)))
        return read_places(cursor, move) && move->from == BAR && move->to != OFF;
    if (scan_word(cursor, "bear "))
        return read_places(cursor, move) && move->to == OFF;
    if (scan_word(cursor, "from "))
        return read_places(cursor, move) && (move->from != BAR || scan_word(&start, "from bar"));
    /* "b/3" and "b3" are entries. In "b 3", the letter could name a match or a colour. */
    if (!scan_word(&start, "bar") && scan_word(cursor, "b"))
        return (is_digit(**cursor) || skip_joint(cursor)) && read_point(cursor, &move->to);
    return read_places(cursor, move);
}

bool scan_move(const char **cursor, Move *move) {
    const char *at = *cursor;
    if (!read_move(&at, move))
        return false;
    *cursor = at;
    return true;
}

static bool is_one_move(const char *text, Move *move) {
    skip_spaces(&text);
    if (!read_move(&text, move))
        return false;
    skip_spaces(&text);
    scan_text(&text, ".");
    skip_spaces(&text);
    return *text == '\0';
}

bool looks_like_move(const char *text) {
    Move move;
    return is_one_move(text, &move);
}

bool move_parse_exact(const char *text, Move *move) {
    return is_one_move(text, move) && same_text(move_text(*move).text, text);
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
    AUTO(Buffer) choices = {0};
    for (Points rest = walls; rest; rest &= rest - 1)
        buffer_printf(&choices, "%s%d/off", rest == walls ? "" : " or ", first_point(rest));
    return FAIL(error, ERR_AMBIGUOUS_MOVE, "'off' could mean %s; say which", choices.data);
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

static bool read_board(const char **cursor, Position *position) {
    for (int point = 1; point <= POINT_COUNT; point++) {
        char letter = *(*cursor)++;
        if (letter == '\0' || !strchr(".wbWB", letter))
            return false;
        if (letter != '.')
            position->held[strchr("wW", letter) ? WHITE : BLACK] |= point_bit(point);
        if (strchr("WB", letter))
            position->walls |= point_bit(point);
        if (point % QUADRANT_SIZE == 0 && !scan_text(cursor, point < POINT_COUNT ? "/" : ":"))
            return false;
    }
    return true;
}

static bool read_side(const char **cursor, uint8_t *side) {
    const char *found = strchr(side_letters, *(*cursor)++);
    if (!found || !*found)
        return false;
    *side = (uint8_t)(found - side_letters);
    return true;
}

static bool read_pair(const char **cursor, uint8_t pair[2]) {
    int64_t white, black;
    if (!scan_field(cursor, 99, "-", &white) || !scan_field(cursor, 99, ":", &black))
        return false;
    pair[WHITE] = (uint8_t)white;
    pair[BLACK] = (uint8_t)black;
    return true;
}

/* Returns what is wrong with the first field that cannot be read, or NULL. */
static const char *read_position(const char *text, Position *position) {
    if (!read_board(&text, position))
        return "BOARD must be four groups of six of . w b W B, joined by /";
    if (!read_side(&text, &position->turn) || position->turn == NOBODY || !scan_text(&text, ":"))
        return "TURN must be w or b";
    if (!read_pair(&text, position->bar))
        return "BAR must be two counts, such as 14-14";
    if (!read_pair(&text, position->score))
        return "SCORE must be two counts, such as 0-0";
    if (!read_side(&text, &position->last_scorer) || *text)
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

bool position_parse(const char *text, Position *position, Error *error) {
    *position = (Position){0};
    const char *problem = read_position(text, position);
    if (problem) {
        Position start = position_start(MAX_CHECKERS);
        error_set(error, ERR_BAD_POSITION, "cannot read the position '%.60s': %s", text, problem);
        return FAIL_HINT(error, "the form is BOARD:TURN:BAR:SCORE:LAST, as in %s",
                         position_text(&start).text);
    }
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

/* Illegal moves */

/* "7, 8 or 11", with "the bar" for the bit BAR. */
static const char *points_text(Points points) {
    Points rest = points & (points - 1);
    int first = first_point(points);
    const char *name = first == BAR ? "the bar" : formatted("%d", first);
    if (!rest)
        return name;
    return formatted("%s%s%s", name, count_points(rest) > 1 ? ", " : " or ", points_text(rest));
}

/* The points, and the bar, from which the side to move has a move. */
static Points movable(const Position *position) {
    Points starts = 0;
    for (int from = BAR; from <= POINT_COUNT; from++)
        if (position_targets(position, position->turn, from))
            starts |= point_bit(from);
    return starts;
}

/* Sets the error to the rule that an illegal move breaks. */
static void explain(const Position *position, int from, int to, Error *error) {
    Side side = position->turn, occupant = position_owner(position, to);
    int next = quadrant_of(from) + 1;
    if (to == BAR)
        error_set(error, ERR_CANNOT_PASS, "a player passes only when there is no move");
    else if (from == BAR && position->bar[side] == 0)
        error_set(error, ERR_BAR_EMPTY, "%s has no checker left on the bar", side_title(side));
    else if (from == BAR && quadrant_of(to) != 0)
        error_set(error, ERR_WRONG_QUADRANT, "a checker enters on 1-6, not on %d", to);
    else if (from == BAR)
        error_set(error, ERR_POINT_TAKEN,
                  "%d is taken, and a checker enters only on an empty point", to);
    else if (position_owner(position, from) != side)
        error_set(error, ERR_NO_CHECKER, "%s has no checker on %d", side_title(side), from);
    else if (to == OFF && next > HOME_QUADRANT)
        error_set(error, ERR_CANNOT_BEAR_OFF, "only a wall is borne off, and %d holds a single",
                  from);
    else if (to == OFF)
        error_set(error, ERR_CANNOT_BEAR_OFF, "walls are borne off from 19-24, not from %d", from);
    else if (next > HOME_QUADRANT)
        error_set(error, ERR_WRONG_QUADRANT, "a checker in 19-24 only leaves, as half of a wall");
    else if (quadrant_of(to) != next)
        error_set(error, ERR_WRONG_QUADRANT, "a checker on %d goes to the next quadrant, %d-%d",
                  from, next * QUADRANT_SIZE + 1, (next + 1) * QUADRANT_SIZE);
    else if (occupant == opponent(side))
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

/* Says what can be played instead of an illegal move, whose checker can go to `targets`. */
static const char *advise(const Position *position, Move move, Points targets) {
    const char *player = side_title(position->turn);
    Points sources = move.from == BAR ? position_sources(position, move.to) : 0;
    if (sources)
        return formatted("to get there from %s, write both points, as in %d/%d",
                         points_text(sources), first_point(sources), move.to);
    if (targets == point_bit(OFF))
        return formatted("play %d/off", move.from);
    if (targets && move.from == BAR)
        return formatted("%s can enter on %s", player, points_text(targets));
    if (targets)
        return formatted("%d can go to %s", move.from, points_text(targets));
    if (movable(position))
        return formatted("%s can move from %s", player, points_text(movable(position)));
    return formatted("%s has no move and must pass", player);
}

bool move_check(const Position *position, Move move, Error *error) {
    if (position_is_over(position))
        return FAIL(error, ERR_MATCH_OVER, "the game is over");
    Points targets = move_is_pass(move) ? 0 : position_targets(position, position->turn, move.from);
    if (targets & point_bit(move.to) || (move_is_pass(move) && position_must_pass(position)))
        return true;
    STRING_SCOPE;
    Error rule;
    explain(position, move.from, move.to, &rule);
    return FAIL(error, rule.code, "%s; %s", rule.message, advise(position, move, targets));
}
