#include "cmd/view/why_words.h"

#include "core/rules/notation.h"

enum { SHOWN_PLIES = 6 };

const char *why_words_moves(const Line *line, int first, int most) {
    const char *moves = "";
    for (int i = first; i < line->length && i < first + most; i++)
        moves = formatted("%s%s%s", moves, i > first ? " " : "", move_text(line->moves[i]).text);
    return moves;
}

/* "two of Black's singles" */
static const char *singles(int count, Side side) {
    static const char *const numbers[] = {"none", "one", "two", "three", "four", "five", "six"};
    return formatted("%s of %s's singles",
                     count < (int)COUNT_OF(numbers) ? numbers[count] : formatted("%d", count),
                     side_title(side));
}

static const char *winning(const Position *position, Side side) {
    return position->last_scorer == side ? "again" : "twice running";
}

/* These give what follows "It". */

static const char *runs_out(const Position *position, const Line *line, Why why) {
    Position then = line_position(line, position, why.plies);
    return formatted("uses up a spare move: after %s, %s must %s",
                     why_words_moves(line, 0, why.plies), side_title(position->turn),
                     position_must_pass(&then) ? "pass" : "open a wall");
}

static const char *fault(const Position *position, const Line *line, Why why) {
    Side us = position->turn, them = opponent(us);
    Position after = line_position(line, position, 1);
    const char *other = side_title(them);
    MoveText move = move_text(why.move);
    int partner = why.point - QUADRANT_SIZE;
    switch (why.kind) {
    case WHY_LETS_WIN:
        return formatted("lets %s score %s and win, as in %s", other, winning(&after, them),
                         why_words_moves(line, 0, MAX_LINE));
    case WHY_OPENS_WALL:
        return formatted("opens the wall on %d, which held %s", why.point,
                         singles(why.count, them));
    case WHY_ALLOWS_HOME:
        return formatted("lets %s build a wall at home with %s, ready to score", other, move.text);
    case WHY_ALLOWS_HOLD:
        return formatted("lets %s build a wall with %s, which holds %s", other, move.text,
                         singles(why.count, us));
    case WHY_DESERTS:
        return formatted(
            "takes the partner away from the single on %d, which only a checker from %d can join",
            why.point, partner);
    case WHY_STRANDS:
        return formatted("leaves the single on %d with no partner, since %s %s %d", why.point,
                         other, position_owner(&after, partner) == them ? "has" : "takes", partner);
    case WHY_HOLDS_OWN:
        return formatted("builds a wall on %d that holds %s", why.point, singles(why.count, us));
    case WHY_SCORES_EARLY:
        return formatted(
            "scores too soon: %s answers, and is then one point from winning, as in %s", other,
            why_words_moves(line, 0, why.plies));
    case WHY_SKIPS_ENTRY:
        return formatted("passes up the chance to enter, and %s enters on %d", other, why.point);
    case WHY_GOES_HOME:
        return formatted("sends a single home to %d, where it has no move until another joins it",
                         why.point);
    case WHY_RUNS_OUT:
        return runs_out(position, line, why);
    case WHY_BREAKS_PAIR:
        return formatted("gives up the chance to build a wall with %s", move.text);
    case WHY_MEETS_WALL:
        return formatted("lets %s build a wall on %d that holds %s, as in %s", other, why.point,
                         singles(why.count, us), why_words_moves(line, 0, why.plies));
    case WHY_LETS_IN:
        return formatted("lets %s, who was shut out, enter on %d", other, why.point);
    default:
        return formatted("gives up a tempo: %s scores first, as in %s", other,
                         why_words_moves(line, 0, why.plies));
    }
}

static const char *merit(const Position *position, const Line *line, Why why) {
    Side us = position->turn, them = opponent(us);
    const char *other = side_title(them);
    MoveText move = move_text(why.move);
    switch (why.kind) {
    case WHY_ONLY_MOVE:
        return formatted("is the only move");
    case WHY_WINS:
        return line->length == 1
                   ? formatted("scores again, and wins")
                   : formatted("wins by force, as in %s", why_words_moves(line, 0, MAX_LINE));
    case WHY_STOPS_WIN:
        return formatted("scores before %s can score again and win", other);
    case WHY_SCORES:
        return formatted("scores, so that one more point wins unless %s scores first", other);
    case WHY_BUILDS_HOME:
        return formatted("builds a wall at home on %d, ready to score", why.point);
    case WHY_HOLDS:
        return formatted("builds a wall on %d that holds %s", why.point, singles(why.count, them));
    case WHY_CUTS_OFF:
        return formatted("takes %d, the one point from which %s's single on %d could be joined",
                         why.point - QUADRANT_SIZE, other, why.point);
    case WHY_PARTNERS:
        return formatted("gives the single on %d a partner, six points behind it", why.point);
    case WHY_FREES:
        return formatted("opens the wall on %d, which held %s", why.point, singles(why.count, us));
    case WHY_PREVENTS:
        return formatted("keeps %s from building a wall with %s", other, move.text);
    case WHY_PREPARES:
        return formatted("prepares a wall, to be built with %s%s",
                         move_equal(why.move, line->moves[0]) ? "a second " : "", move.text);
    case WHY_LEADS_TO_WALL:
        return formatted("leads to a wall on %d that holds %s, as in %s", why.point,
                         singles(why.count, them), why_words_moves(line, 0, why.plies));
    case WHY_SHUTS_OUT:
        return formatted("takes %d, the last point on which %s could enter", why.point, other);
    case WHY_ENTERS:
        return formatted("enters while there is room, and saves the other moves for later");
    case WHY_FROM_BACK:
        return formatted("moves from the back, and saves the moves further on for later");
    default:
        return formatted("keeps the wall on %d, which holds %s", why.point,
                         singles(why.count, them));
    }
}

static const char *bare_line(const Line *line) {
    return formatted("The engine's line is %s.", why_words_moves(line, 0, SHOWN_PLIES));
}

const char *why_words_good(const Position *position, const Line *line) {
    Why why = why_good(position, line, NULL);
    return why.kind ? formatted("It %s.", merit(position, line, why)) : bare_line(line);
}

const char *why_words_bad(const Position *position, const Line *line, const Line *better) {
    Why why = why_bad(position, line, better);
    return why.kind ? formatted("It %s.", fault(position, line, why)) : bare_line(line);
}

const char *why_words_mistake(const Position *position, const Line *line, const Line *better) {
    Why missed = why_good(position, better, line);
    if (!missed.kind || (missed.kind != WHY_WINS && why_bad(position, line, better).kind))
        return why_words_bad(position, line, better);
    return formatted("It misses %s, which %s.", move_text(better->moves[0]).text,
                     merit(position, better, missed));
}
