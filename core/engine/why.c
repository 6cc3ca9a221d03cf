#include "core/engine/why.h"

/* One move, with all that is said of it. */
typedef struct {
    const Line *line;
    Move move;
    Side us, them;
    Position before, after;
} Case;

/* Fills in the details, and returns whether it applies. */
typedef bool Test(const Case *of, Why *why);

static Case case_of(const Position *position, const Line *line) {
    return (Case){line,           line->moves[0],
                  position->turn, opponent(position->turn),
                  *position,      line_position(line, position, 1)};
}

/* Facts of a position */

static bool is_home(int point) {
    return point != OFF && point != BAR && quadrant_of(point) == HOME_QUADRANT;
}

static bool is_entry(Move move) {
    return move.from == BAR && !move_is_pass(move);
}

static bool has_single(const Position *position, Side side, int point) {
    return point <= POINT_COUNT && (position->held[side] & ~position->walls & point_bit(point));
}

static bool builds(const Position *position, Move move) {
    return has_single(position, position->turn, move.to);
}

Points why_stuck_singles(const Position *position, Side side) {
    return position->held[side] & ~position->walls & ~quadrant_points(HOME_QUADRANT) &
           ~position_runners(position) & ~position_builders(position, side);
}

/* Those that are stuck in the first position, and stand in the second with a move. */
static int count_freed(const Position *held, const Position *free, Side side, int wall) {
    Points behind = point_bit(wall) - 1;
    return count_points(behind & why_stuck_singles(held, side) & free->held[side] & ~free->walls &
                        ~why_stuck_singles(free, side));
}

static int count_held(const Position *position, Side side, int wall) {
    Position without = *position;
    without.walls &= ~point_bit(wall);
    return count_freed(position, &without, side, wall);
}

static bool is_partner(const Position *position, Side side, int point) {
    return is_home(point + QUADRANT_SIZE) && has_single(position, side, point + QUADRANT_SIZE);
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

/* Facts of a line */

static bool ends_in_win(const Case *of, Side side) {
    Position end = line_position(of->line, &of->before, MAX_LINE);
    int score = side == of->us ? of->line->choice.score : -of->line->choice.score;
    return score >= PROVEN && end.won && end.last_scorer == side;
}

static bool reply_builds(const Case *of, Why *why) {
    why->move = of->line->moves[1];
    why->point = why->move.to;
    return of->line->length > 1 && builds(&of->after, why->move);
}

/* By the side whose first move in the line is the one at `first`. */
static bool line_holds_singles(const Case *of, int first, Why *why) {
    for (int ply = first; ply < of->line->length; ply += 2) {
        Position before = line_position(of->line, &of->before, ply);
        Move move = of->line->moves[ply];
        Position after = position_after(&before, move);
        *why = (Why){why->kind, move.to, count_held(&after, after.turn, move.to), ply + 1, move};
        if (builds(&before, move) && why->count > 0)
            return true;
    }
    return false;
}

/* Faults */

static bool lets_win(const Case *of, Why *why) {
    (void)why;
    return ends_in_win(of, of->them);
}

static bool frees_singles(const Case *of, Side side, Why *why) {
    why->point = of->move.from;
    why->count = count_freed(&of->before, &of->after, side, why->point);
    return (of->before.walls & point_bit(why->point)) && why->count > 0;
}

static bool opens_wall(const Case *of, Why *why) {
    return frees_singles(of, of->them, why);
}

static bool allows_home(const Case *of, Why *why) {
    return reply_builds(of, why) && is_home(why->point);
}

static bool allows_hold(const Case *of, Why *why) {
    return line_holds_singles(of, 1, why) && why->plies == 2;
}

static bool deserts(const Case *of, Why *why) {
    why->point = of->move.from + QUADRANT_SIZE;
    return is_partner(&of->after, of->us, of->move.from) &&
           position_owner(&of->after, of->move.from) != of->us;
}

static bool strands(const Case *of, Why *why) {
    Position then = line_position(of->line, &of->before, 2);
    why->point = of->move.to;
    return is_home(why->point) && has_single(&of->after, of->us, why->point) &&
           position_owner(&then, why->point - QUADRANT_SIZE) == of->them;
}

static bool holds_singles(const Case *of, Side side, Why *why) {
    why->point = of->move.to;
    why->count = count_held(&of->after, side, why->point);
    return builds(&of->before, of->move) && why->count > 0;
}

static bool holds_own(const Case *of, Why *why) {
    return holds_singles(of, of->us, why);
}

/* Sets `plies` and `move` to the first score from that ply on, and returns whose it is. */
static Side find_score(const Case *of, int ply, Why *why) {
    while (ply < of->line->length && of->line->moves[ply].to != OFF)
        ply++;
    if (ply == of->line->length)
        return NOBODY;
    why->move = of->line->moves[ply];
    why->plies = ply + 1;
    return ply % 2 ? of->them : of->us;
}

static bool scores_early(const Case *of, Why *why) {
    return of->move.to == OFF && find_score(of, 1, why) == of->them;
}

static bool reply_enters(const Case *of) {
    return of->line->length > 1 && is_entry(of->line->moves[1]);
}

static bool skips_entry(const Case *of, Why *why) {
    why->point = of->line->moves[1].to;
    return position_targets(&of->before, of->us, BAR) && !is_entry(of->move) && reply_enters(of);
}

static bool goes_home(const Case *of, Why *why) {
    why->point = of->move.to;
    return is_home(why->point) && !builds(&of->before, of->move);
}

static bool runs_out(const Case *of, Why *why) {
    for (why->plies = 2; why->plies <= of->line->length; why->plies += 2) {
        Position then = line_position(of->line, &of->before, why->plies);
        if (must_open_wall_or_pass(&then))
            return true;
    }
    return false;
}

static bool loses_tempo(const Case *of, Why *why) {
    return find_score(of, 0, why) == of->them;
}

static bool stops_builder(const Case *of, Side side, Why *why) {
    Points stopped = position_builders(&of->before, side) & ~position_builders(&of->after, side);
    if (stopped)
        why->move =
            (Move){(uint8_t)first_point(stopped), (uint8_t)(first_point(stopped) + QUADRANT_SIZE)};
    return stopped != 0;
}

static bool breaks_pair(const Case *of, Why *why) {
    return !builds(&of->before, of->move) && stops_builder(of, of->us, why);
}

static bool meets_wall(const Case *of, Why *why) {
    return line_holds_singles(of, 1, why);
}

static bool lets_in(const Case *of, Why *why) {
    why->point = of->move.from;
    return !position_targets(&of->before, of->them, BAR) && reply_enters(of);
}

/* Merits */

static bool is_only_move(const Case *of, Why *why) {
    Move moves[MAX_MOVES];
    (void)why;
    return position_moves(&of->before, moves) == 1;
}

static bool wins(const Case *of, Why *why) {
    (void)why;
    return ends_in_win(of, of->us);
}

static bool scores(const Case *of, Why *why) {
    (void)why;
    return of->move.to == OFF && !of->after.won;
}

static bool stops_win(const Case *of, Why *why) {
    const Position *before = &of->before;
    return scores(of, why) && before->last_scorer == of->them && home_walls(before, of->them);
}

static bool builds_home(const Case *of, Why *why) {
    why->point = of->move.to;
    return is_home(why->point) && builds(&of->before, of->move);
}

static bool holds(const Case *of, Why *why) {
    return holds_singles(of, of->them, why);
}

static bool arrives_behind(const Case *of, Side side, Why *why) {
    why->point = of->move.to + QUADRANT_SIZE;
    return is_partner(&of->after, side, of->move.to) && !builds(&of->before, of->move);
}

static bool cuts_off(const Case *of, Why *why) {
    return arrives_behind(of, of->them, why);
}

static bool partners(const Case *of, Why *why) {
    return arrives_behind(of, of->us, why);
}

static bool frees(const Case *of, Why *why) {
    return frees_singles(of, of->us, why);
}

static bool prevents(const Case *of, Why *why) {
    return stops_builder(of, of->them, why);
}

static bool prepares(const Case *of, Why *why) {
    Points gained = position_builders(&of->after, of->us) & ~position_builders(&of->before, of->us);
    for (int ply = 2; ply < of->line->length; ply += 2) {
        Position then = line_position(of->line, &of->before, ply);
        why->move = of->line->moves[ply];
        if ((gained & point_bit(why->move.from)) && builds(&then, why->move))
            return true;
    }
    return false;
}

static bool leads_to_wall(const Case *of, Why *why) {
    return line_holds_singles(of, 2, why);
}

static bool shuts_out(const Case *of, Why *why) {
    why->point = of->move.to;
    return position_targets(&of->before, of->them, BAR) &&
           !position_targets(&of->after, of->them, BAR);
}

static bool waits(const Case *of, Why *why) {
    Points kept = of->before.held[of->us] & of->before.walls & of->after.walls;
    for (; kept; kept &= kept - 1) {
        int count = count_held(&of->after, of->them, first_point(kept));
        if (count > why->count) {
            why->count = count;
            why->point = first_point(kept);
        }
    }
    return why->count > 0;
}

static Points advancers(const Position *position) {
    Points own = position->held[position->turn] & ~quadrant_points(HOME_QUADRANT);
    return own & (position_runners(position) | position_builders(position, position->turn));
}

static bool enters(const Case *of, Why *why) {
    (void)why;
    return is_entry(of->move) && advancers(&of->before);
}

static bool moves_from_back(const Case *of, Why *why) {
    Points all = advancers(&of->before);
    (void)why;
    if (!all || position_targets(&of->before, of->us, BAR))
        return false;
    Points back = quadrant_points(quadrant_of(first_point(all)));
    return (back & point_bit(of->move.from)) && (all & ~back);
}

/* The weightiest first, among the faults and among the merits. */
static Test *const tests[WHY_KIND_COUNT] = {
    [WHY_LETS_WIN] = lets_win,
    [WHY_OPENS_WALL] = opens_wall,
    [WHY_ALLOWS_HOME] = allows_home,
    [WHY_ALLOWS_HOLD] = allows_hold,
    [WHY_DESERTS] = deserts,
    [WHY_STRANDS] = strands,
    [WHY_HOLDS_OWN] = holds_own,
    [WHY_SCORES_EARLY] = scores_early,
    [WHY_SKIPS_ENTRY] = skips_entry,
    [WHY_GOES_HOME] = goes_home,
    [WHY_RUNS_OUT] = runs_out,
    [WHY_LOSES_TEMPO] = loses_tempo,
    [WHY_BREAKS_PAIR] = breaks_pair,
    [WHY_MEETS_WALL] = meets_wall,
    [WHY_LETS_IN] = lets_in,
    [WHY_ONLY_MOVE] = is_only_move,
    [WHY_WINS] = wins,
    [WHY_STOPS_WIN] = stops_win,
    [WHY_SCORES] = scores,
    [WHY_BUILDS_HOME] = builds_home,
    [WHY_HOLDS] = holds,
    [WHY_CUTS_OFF] = cuts_off,
    [WHY_PARTNERS] = partners,
    [WHY_FREES] = frees,
    [WHY_PREVENTS] = prevents,
    [WHY_PREPARES] = prepares,
    [WHY_LEADS_TO_WALL] = leads_to_wall,
    [WHY_SHUTS_OUT] = shuts_out,
    [WHY_WAITS] = waits,
    [WHY_ENTERS] = enters,
    [WHY_FROM_BACK] = moves_from_back,
};

static Why find(WhyKind first, WhyKind end, const Case *of, const Case *rival) {
    for (WhyKind kind = first; kind < end; kind++) {
        Why why = {kind};
        if (tests[kind](of, &why) && !(rival && tests[kind](rival, &(Why){kind})))
            return why;
    }
    return (Why){WHY_LINE};
}

Why why_good(const Position *position, const Line *line, const Line *worse) {
    Case of = case_of(position, line), rival = case_of(position, worse ? worse : line);
    return find(WHY_WINS, WHY_KIND_COUNT, &of, worse ? &rival : NULL);
}

Why why_bad(const Position *position, const Line *line, const Line *better) {
    Case of = case_of(position, line), rival = case_of(position, better);
    return find(WHY_LETS_WIN, WHY_WINS, &of, &rival);
}
