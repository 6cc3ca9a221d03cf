#include "core/rules/move_check.h"

#include "core/rules/notation.h"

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
