#include "core/engine/why.h"

/* A move with the line that follows it, played out. */
typedef struct {
    const Line *line;
    Move move, reply; /* the reply is a pass where the line has none */
    Side us, them;
    Position at[MAX_LINE + 1]; /* after each number of plies; the line's end fills the rest */
} Case;

static Case case_of(const Position *position, const Line *line) {
    Case of = {
        .line = line,
        .move = line->moves[0],
        .reply = line->moves[1],
        .us = position->turn,
        .them = opponent(position->turn),
    };
    for (int ply = 0; ply <= MAX_LINE; ply++)
        of.at[ply] = line_position(line, position, ply);
    return of;
}

/* Facts of a position */

static bool is_home(int point) {
    return point_bit(point) & quadrant_points(HOME_QUADRANT);
}

static bool is_entry(Move move) {
    return move.from == BAR && !move_is_pass(move);
}

static bool can_enter(const Position *position, Side side) {
    return position_targets(position, side, BAR);
}

static bool has_home_single(const Position *position, Side side, int point) {
    return is_home(point) && (singles_of(position, side) & point_bit(point));
}

static bool builds(const Position *position, Move move) {
    return singles_of(position, position->turn) & point_bit(move.to);
}

/* The points short of home from which the side can advance. */
static Points advancers(const Position *position, Side side) {
    return travellers(position, side) &
           (position_runners(position) | position_builders(position, side));
}

Points why_stuck_singles(const Position *position, Side side) {
    return singles_of(position, side) & ~quadrant_points(HOME_QUADRANT) &
           ~advancers(position, side);
}

/* Counts the side's singles behind the wall that are stuck in one position, and have a move in the
 * other. */
static int count_freed(const Position *stuck, const Position *free, Side side, int wall) {
    Points behind = point_bit(wall) - 1;
    return count_points(behind & why_stuck_singles(stuck, side) & singles_of(free, side) &
                        advancers(free, side));
}

static int count_held(const Position *position, Side side, int wall) {
    Position without = *position;
    without.walls &= ~point_bit(wall);
    return count_freed(position, &without, side, wall);
}

static bool must_open_wall_or_pass(const Position *position) {
    Move moves[MAX_MOVES];
    int count = position_moves(position, moves);
    for (int i = 0; i < count; i++)
        if (!move_is_pass(moves[i]) &&
            (moves[i].to == OFF || !(position->walls & point_bit(moves[i].from))))
            return false;
    return count > 0;
}

/* Facts of a line. Each function that takes a Why puts the details there. */

static bool ends_in_win(const Case *of, Side side) {
    const Position *end = &of->at[MAX_LINE];
    int score = side == of->us ? of->line->choice.score : -of->line->choice.score;
    return score >= PROVEN && end->won && end->last_scorer == side;
}

/* Whether the line's move at that index builds a wall that holds some of the side's singles. */
static bool builds_and_holds(const Case *of, int index, Side side, Why *why) {
    why->move = of->line->moves[index];
    why->point = why->move.to;
    why->count = count_held(&of->at[index + 1], side, why->point);
    why->plies = index + 1;
    return builds(&of->at[index], why->move) && why->count > 0;
}

/* The same for any later move of the side's opponent. */
static bool is_held_later(const Case *of, Side side, Why *why) {
    for (int index = side == of->us ? 1 : 2; index < of->line->length; index += 2)
        if (builds_and_holds(of, index, side, why))
            return true;
    return false;
}

/* Whether the move opens a wall that held some of the side's singles. */
static bool frees_singles(const Case *of, Side side, Why *why) {
    why->point = of->move.from;
    why->count = count_freed(&of->at[0], &of->at[1], side, why->point);
    return (of->at[0].walls & point_bit(why->point)) && why->count > 0;
}

/* Whether the move takes away a wall that the side could have built. */
static bool stops_builder(const Case *of, Side side, Why *why) {
    Points stopped = position_builders(&of->at[0], side) & ~position_builders(&of->at[1], side);
    if (!stopped)
        return false;
    int from = first_point(stopped);
    why->move = (Move){(uint8_t)from, (uint8_t)(from + QUADRANT_SIZE)};
    return true;
}

/* Whether the next score, from the move at that index on, is the opponent's. */
static bool they_score_next(const Case *of, int index, Why *why) {
    for (; index < of->line->length; index++) {
        why->move = of->line->moves[index];
        why->plies = index + 1;
        if (why->move.to == OFF)
            return index % 2;
    }
    return false;
}

static bool runs_out(const Case *of, Why *why) {
    for (why->plies = 2; why->plies <= of->line->length; why->plies += 2)
        if (must_open_wall_or_pass(&of->at[why->plies]))
            return true;
    return false;
}

static bool prepares_wall(const Case *of, Why *why) {
    Points gained = position_builders(&of->at[1], of->us) & ~position_builders(&of->at[0], of->us);
    for (int index = 2; index < of->line->length; index += 2) {
        why->move = of->line->moves[index];
        if ((gained & point_bit(why->move.from)) && builds(&of->at[index], why->move))
            return true;
    }
    return false;
}

/* Finds the wall, of those that the move leaves standing, that holds the most singles. */
static bool keeps_wall(const Case *of, Why *why) {
    Points kept = of->at[0].held[of->us] & of->at[0].walls & of->at[1].walls;
    for (; kept; kept &= kept - 1) {
        int count = count_held(&of->at[1], of->them, first_point(kept));
        if (count > why->count) {
            why->count = count;
            why->point = first_point(kept);
        }
    }
    return why->count > 0;
}

static bool moves_from_back(const Case *of) {
    Points all = advancers(&of->at[0], of->us);
    if (!all || can_enter(&of->at[0], of->us))
        return false;
    Points back = quadrant_points(quadrant_of(first_point(all)));
    return (back & point_bit(of->move.from)) && (all & ~back);
}

/* These two test the kind that `why` names. Its point is the move's end, unless they change it. */

static bool has_fault(const Case *of, Why *why) {
    const Position *before = &of->at[0], *after = &of->at[1];
    Move move = of->move, reply = of->reply;
    Side us = of->us, them = of->them;
    switch (why->kind) {
    case WHY_LETS_WIN:
        return ends_in_win(of, them);
    case WHY_OPENS_WALL:
        return frees_singles(of, them, why);
    case WHY_ALLOWS_HOME:
        why->move = reply;
        return builds(after, reply) && is_home(reply.to);
    case WHY_ALLOWS_HOLD:
        return builds_and_holds(of, 1, us, why);
    case WHY_DESERTS:
        why->point = move.from + QUADRANT_SIZE;
        return has_home_single(after, us, why->point) && position_owner(after, move.from) != us;
    case WHY_STRANDS:
        return has_home_single(after, us, move.to) &&
               position_owner(&of->at[2], move.to - QUADRANT_SIZE) == them;
    case WHY_HOLDS_OWN:
        return builds_and_holds(of, 0, us, why);
    case WHY_SCORES_EARLY:
        return move.to == OFF && they_score_next(of, 1, why);
    case WHY_SKIPS_ENTRY:
        why->point = reply.to;
        return can_enter(before, us) && !is_entry(move) && is_entry(reply);
    case WHY_GOES_HOME:
        return has_home_single(after, us, move.to);
    case WHY_RUNS_OUT:
        return runs_out(of, why);
    case WHY_LOSES_TEMPO:
        return they_score_next(of, 0, why);
    case WHY_BREAKS_PAIR:
        return !builds(before, move) && stops_builder(of, us, why);
    case WHY_MEETS_WALL:
        return is_held_later(of, us, why);
    case WHY_LETS_IN:
        why->point = move.from;
        return !can_enter(before, them) && is_entry(reply);
    default:
        return false;
    }
}

static bool has_merit(const Case *of, Why *why) {
    const Position *before = &of->at[0], *after = &of->at[1];
    Move move = of->move, moves[MAX_MOVES];
    Side us = of->us, them = of->them;
    bool scores = move.to == OFF && !after->won;
    switch (why->kind) {
    case WHY_WINS:
        return ends_in_win(of, us);
    case WHY_ONLY_MOVE:
        return position_moves(before, moves) == 1;
    case WHY_STOPS_WIN:
        return scores && before->last_scorer == them && home_walls(before, them);
    case WHY_SCORES:
        return scores;
    case WHY_BUILDS_HOME:
        return is_home(move.to) && builds(before, move);
    case WHY_HOLDS:
        return builds_and_holds(of, 0, them, why);
    case WHY_CUTS_OFF:
    case WHY_PARTNERS:
        why->point += QUADRANT_SIZE;
        return has_home_single(after, why->kind == WHY_PARTNERS ? us : them, why->point) &&
               !builds(before, move);
    case WHY_FREES:
        return frees_singles(of, us, why);
    case WHY_PREVENTS:
        return stops_builder(of, them, why);
    case WHY_PREPARES:
        return prepares_wall(of, why);
    case WHY_LEADS_TO_WALL:
        return is_held_later(of, them, why);
    case WHY_SHUTS_OUT:
        return can_enter(before, them) && !can_enter(after, them);
    case WHY_WAITS:
        return keeps_wall(of, why);
    case WHY_ENTERS:
        return is_entry(move) && advancers(before, us);
    case WHY_FROM_BACK:
        return moves_from_back(of);
    default:
        return false;
    }
}

/* The weightiest kind that passes the test for the line, and not for its rival, if it has one. */
static Why find(bool (*test)(const Case *of, Why *why), const Position *position, const Line *line,
                const Line *rival) {
    Case of = case_of(position, line), other = case_of(position, rival ? rival : line);
    for (WhyKind kind = WHY_LINE; kind < WHY_KIND_COUNT; kind++) {
        Why why = {kind, of.move.to};
        if (test(&of, &why) && !(rival && test(&other, &(Why){kind, other.move.to})))
            return why;
    }
    return (Why){WHY_LINE};
}

Why why_good(const Position *position, const Line *line, const Line *worse) {
    return find(has_merit, position, line, worse);
}

Why why_bad(const Position *position, const Line *line, const Line *better) {
    return find(has_fault, position, line, better);
}
