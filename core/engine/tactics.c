#include "core/engine/tactics.h"

#include "core/base/cpu.h"

enum { NEVER = 100 };

static ALWAYS_INLINE Points home_singles(const Position *position, Side side) {
    return singles_of(position, side) & quadrant_points(HOME_QUADRANT);
}

/* The side's checkers that stand six points behind one of its singles at home. */
static ALWAYS_INLINE Points partners(const Position *position, Side side) {
    return position->held[side] & home_singles(position, side) >> QUADRANT_SIZE;
}

static ALWAYS_INLINE int scores_to_win(const Position *position, Side side) {
    return position->last_scorer == side ? 1 : 2;
}

/* A single at home never moves, so each new wall there takes at least one checker from outside. */
static ALWAYS_INLINE bool has_checkers_to_win(const Position *position, Side side) {
    int outside =
        position->bar[side] + count_checkers(position, side, ~quadrant_points(HOME_QUADRANT));
    int to_build = scores_to_win(position, side) - count_points(home_walls(position, side));
    return outside >= to_build &&
           outside + count_points(home_singles(position, side)) >= 2 * to_build;
}

/* Every home point holds a single, and the one point from which it could be joined is held for good
 * by the other colour. */
static ALWAYS_INLINE bool is_jammed(const Position *position) {
    Points private = (home_singles(position, WHITE) & position->held[BLACK] << QUADRANT_SIZE) |
                     (home_singles(position, BLACK) & position->held[WHITE] << QUADRANT_SIZE);
    return private == quadrant_points(HOME_QUADRANT);
}

/* The fewest moves in which the side could score, even on an empty road. It counts only up to 3,
 * since moves_to_win finds no longer win to compare it with. */
static ALWAYS_INLINE int moves_to_score(const Position *position, Side side) {
    return home_walls(position, side) ? 1 : partners(position, side) ? 2 : 3;
}

static ALWAYS_INLINE bool can_build_at_home(const Position *position, Side side) {
    for (Points rest = partners(position, side); rest; rest &= rest - 1) {
        Points road = position->walls >> first_point(rest) & 0x3F;
        if (road == 0 || (road & 1))
            return true;
    }
    return false;
}

/* In how many moves the side wins, with nothing but a score by the opponent to stop it. A wall that
 * must still be built can be blocked, so that counts only for the side to move. */
static ALWAYS_INLINE int moves_to_win(const Position *position, Side side) {
    int scores = scores_to_win(position, side), ready = count_points(home_walls(position, side));
    if (ready >= scores)
        return scores;
    return ready + 1 == scores && side == position->turn && can_build_at_home(position, side)
               ? scores + 1
               : NEVER;
}

FOR_EACH_CPU static Bounds find_bounds(const Position *position) {
    Side us = position->turn, them = opponent(us);
    if (position->won)
        return (Bounds){LOSS, LOSS, 0};
    int ours = moves_to_win(position, us), theirs = moves_to_win(position, them);
    if (ours <= moves_to_score(position, them))
        return (Bounds){WIN, WIN, 2 * ours - 1};
    if (theirs < moves_to_score(position, us))
        return (Bounds){LOSS, LOSS, 2 * theirs};
    if (is_jammed(position))
        return (Bounds){DRAW, DRAW, 0};
    return (Bounds){has_checkers_to_win(position, them) ? LOSS : DRAW,
                    has_checkers_to_win(position, us) ? WIN : DRAW, 0};
}

Bounds tactics_bounds(const Position *position) {
    return find_bounds(position);
}

/* Each score takes one move, and two checkers at home. The checkers that are missing there are
 * brought from the nearest quadrants, at one move for each quadrant that they cross. */
FOR_EACH_CPU static int count_moves_needed(const Position *position, Side side) {
    int moves = scores_to_win(position, side);
    int walls = moves - count_points(home_walls(position, side));
    int singles = count_points(home_singles(position, side));
    int missing = walls + (walls > singles ? walls - singles : 0);
    if (missing == 1 && !partners(position, side))
        moves += count_checkers(position, side, quadrant_points(HOME_QUADRANT - 1)) > 0;
    for (int distance = 1; distance <= HOME_QUADRANT && missing > 0; distance++) {
        moves += missing;
        missing -= count_checkers(position, side, quadrant_points(HOME_QUADRANT - distance));
    }
    return moves + (missing > 0 ? missing : 0);
}

int tactics_moves_needed(const Position *position, Side side) {
    return count_moves_needed(position, side);
}

/* Where the opponent is about to score again and win, only a score of our own stops that. */
int tactics_moves(const Position *position, Move moves[static MAX_MOVES]) {
    Side them = opponent(position->turn);
    Points ours = home_walls(position, position->turn);
    int count = 0;
    if (position->won || !ours || position->last_scorer != them || !home_walls(position, them))
        return position_moves(position, moves);
    for (; ours; ours &= ours - 1)
        moves[count++] = (Move){(uint8_t)first_point(ours), OFF};
    return count;
}
