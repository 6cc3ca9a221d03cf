#include "cmd/view/report.h"
#include "cmd/view/words.h"
#include "core/rules/notation.h"
#include "core/text/columns.h"
#include <math.h>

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

enum { CHART_ROWS = 6, CHART_MARGIN = 9, EIGHTHS = 8, NAME_COLUMNS = 12, MOMENTS = 3 };

#define INDENT "       "

const char *report_percent(double chance) {
    double percent = chance > 0 && chance < 1 ? fmin(fmax(100 * chance, 1), 99) : 100 * chance;
    return formatted("%d%%", (int)lround(percent));
}

const char *report_value(Value value) {
    return value == WIN ? "win" : value == DRAW ? "draw" : "loss";
}

const char *report_proven(Choice choice) {
    return !choice_is_proven(choice) ? NULL
                                     : report_value(choice.is_draw     ? DRAW
                                                    : choice.score > 0 ? WIN
                                                                       : LOSS);
}

const char *report_worth(Choice choice) {
    return report_proven(choice) ? formatted("a proven %s", report_proven(choice))
                                 : report_percent(score_chance(choice.score));
}

cJSON *report_fraction(double chance) {
    return cJSON_CreateNumber(round(1000 * chance) / 1000);
}

static void add_chart(Buffer *out, Style style, const Game *game, const Review *review, Side side) {
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {" ", " ", ".", ".", ":", ":", ":", "#", "#"};
    unsigned step = game->ply / (unsigned)(style_width(style) - CHART_MARGIN) + 1,
             columns = game->ply / step + 1;
    for (int row = CHART_ROWS - 1; row >= 0; row--) {
        buffer_printf(out, "%5s |",
                      row == CHART_ROWS - 1       ? "100%"
                      : row == CHART_ROWS / 2 - 1 ? "50%"
                                                  : "");
        for (unsigned column = 0; column < columns; column++) {
            double whites =
                review_chance(review, game, column + 1 < columns ? column * step : game->ply);
            double chance = side == WHITE ? whites : 1 - whites;
            long height = lround(fmin(fmax(chance * CHART_ROWS - row, 0), 1) * EIGHTHS);
            buffer_add(out, (style.unicode ? blocks : letters)[height]);
        }
        buffer_add_char(out, '\n');
    }
    buffer_add(out, "  ply ");
    for (unsigned column = 0; column < columns; column += 10)
        buffer_printf(out, " %-*u", column + 10 < columns ? 9 : 0, column * step);
    buffer_add_char(out, '\n');
}

const char *report_fall(Choice best, Choice played) {
    return formatted("%s fell to %s", report_worth(best), report_worth(played));
}

static const char *reason_for(const Review *review, const Game *game, unsigned index) {
    Line played = review_played(review, game, index);
    return why_words_mistake(&game->line[index], &played, &review->best[index]);
}

static const char *verdict_on(const Review *review, const Game *game, unsigned index) {
    Choice best = review->best[index].choice;
    return formatted("%s was better: %s.", move_text(best.move).text,
                     report_fall(best, review_played(review, game, index).choice));
}

const char *report_mistake(const Review *review, const Game *game, unsigned index) {
    return formatted("%s %s", reason_for(review, game, index), verdict_on(review, game, index));
}

/* The turning point matters most, and the computer's mistakes least. */
static double weight_of(const Header *header, const Game *game, const Review *review,
                        unsigned index) {
    double loss = review_loss(review, game, index);
    if (review->has_turning_point && index == review->turning_point)
        return 3;
    return loss == 0 || header_level(header, game->line[index].turn) ? loss : 1 + loss;
}

static bool is_moment(const Header *header, const Game *game, const Review *review,
                      unsigned index) {
    double weight = weight_of(header, game, review, index);
    unsigned weightier = 0;
    for (unsigned i = 0; i < game->ply; i++) {
        double other = weight_of(header, game, review, i);
        weightier += other > weight || (other == weight && i < index);
    }
    return weight > 0 && weightier < MOMENTS;
}

/* Lists those that are moments, or else the others. Returns how many. */
static unsigned add_mistakes(Buffer *out, Style style, const Header *header, const Game *game,
                             const Review *review, bool moments) {
    unsigned count = 0;
    for (unsigned i = 0; i < game->ply; i++) {
        if (review_loss(review, game, i) == 0 || is_moment(header, game, review, i) != moments)
            continue;
        buffer_printf(out, "%5u. ", i + 1);
        text_add_cut(out, header->players[game->line[i].turn], NAME_COLUMNS);
        buffer_printf(out, " played %s.\n", move_text(game->plies[i].move).text);
        text_add_wrapped(out, INDENT, reason_for(review, game, i), style_width(style));
        text_add_wrapped(out, INDENT, verdict_on(review, game, i), style_width(style));
        count++;
    }
    return count;
}

static const char *proven_result(const Review *review, const Game *game, unsigned ply) {
    if (!choice_is_proven(review->best[ply].choice))
        return NULL;
    return review->best[ply].choice.is_draw
               ? "draw"
               : side_name(review_chance(review, game, ply) > 0 ? WHITE : BLACK);
}

static void add_proof(Buffer *out, const Game *game, const Review *review) {
    const char *result = proven_result(review, game, game->ply);
    unsigned ply = game->ply;
    while (result && ply > 0 && proven_result(review, game, ply - 1) &&
           strcmp(result, proven_result(review, game, ply - 1)) == 0)
        ply--;
    if (!result || (ply == game->ply && position_is_over(game_position(game))))
        return;
    if (review->best[ply].choice.is_draw)
        buffer_printf(out, "From ply %u on, it is a proven draw.\n", ply);
    else
        buffer_printf(out, "From ply %u on, it is a proven win for %s.\n", ply,
                      side_title(review_chance(review, game, ply) > 0 ? WHITE : BLACK));
}

void report_add(Buffer *out, Style style, const Header *header, const Game *game,
                const Review *review, Side side, bool whole) {
    AUTO(Buffer) moments = {0}, others = {0};
    unsigned count = add_mistakes(&others, style, header, game, review, false);
    if (add_mistakes(&moments, style, header, game, review, true) > 0)
        buffer_printf(out, "What mattered most:\n%s\n", buffer_text(&moments));
    else
        buffer_add(out, "The engine has found no mistake.\n\n");
    text_add_cut(out, header->players[side], NAME_COLUMNS);
    buffer_printf(out, "'s chances as %s, a draw counting half:\n\n", side_title(side));
    add_chart(out, style, game, review, side);
    buffer_add_char(out, '\n');
    if (count > 0 && whole)
        buffer_printf(out, "The other mistakes:\n%s\n", buffer_text(&others));
    else if (count > 0)
        buffer_printf(out, "With --all, it lists %u more mistake%s.\n", count, plural(count));
    if (review->has_turning_point)
        buffer_printf(out, "The game turned at ply %u, with %s.\n", review->turning_point + 1,
                      move_text(game->plies[review->turning_point].move).text);
    add_proof(out, game, review);
}

void report_set(cJSON *object, const Game *game, const Review *review) {
    cJSON *chances = cJSON_CreateArray(), *proven = cJSON_CreateArray(),
          *mistakes = cJSON_CreateArray();
    for (unsigned i = 0; i <= game->ply; i++) {
        json_append(chances, report_fraction(review_chance(review, game, i)));
        json_append(proven, json_text(proven_result(review, game, i)));
        if (i == game->ply || review_loss(review, game, i) == 0)
            continue;
        cJSON *mistake = cJSON_CreateObject();
        json_set_number(mistake, "ply", i + 1);
        json_set_text(mistake, "seat", side_name(game->line[i].turn));
        json_set_text(mistake, "move", move_text(game->plies[i].move).text);
        json_set_text(mistake, "better", move_text(review->best[i].choice.move).text);
        json_set(mistake, "loss", report_fraction(review_loss(review, game, i)));
        json_set_text(mistake, "why", reason_for(review, game, i));
        json_append(mistakes, mistake);
    }
    json_set(object, "chances", chances);
    json_set(object, "proven", proven);
    json_set(object, "mistakes", mistakes);
    json_set(object, "turning_point",
             review->has_turning_point ? cJSON_CreateNumber(review->turning_point + 1)
                                       : cJSON_CreateNull());
}
