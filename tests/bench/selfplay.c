/* Measures, by the engine's games against itself, how well its chances match results, and what the
 * principles in grasshopper(6) are worth. The seed is fixed, and so are the figures. */
#include <math.h>

#include "core/base/random.h"
#include "core/engine/why.h"

enum { RANDOM_PLIES = 4 };

static Engine engine;
static uint64_t seed = 2;

static Position opening(void) {
    Position position = position_start(MAX_CHECKERS);
    Move moves[MAX_MOVES];
    for (int ply = 0; ply < RANDOM_PLIES; ply++)
        position = position_after(
            &position, moves[random_below(&seed, (unsigned)position_moves(&position, moves))]);
    return position;
}

/* Chances */

enum { GAMES = 600, NODES = 1 << 13, BANDS = 5 };

typedef struct {
    double count, chance, points, draw_chance, draws, draw_error;
} Tally;

static void note(Tally *tally, double chance, double draw_chance, double points) {
    bool is_drawn = points > 0 && points < 1;
    tally->count++;
    tally->chance += chance;
    tally->points += points;
    tally->draw_chance += draw_chance;
    tally->draws += is_drawn;
    tally->draw_error += pow(draw_chance - is_drawn, 2);
}

/* Each estimate is noted for the side that it favours. */
static void play_and_note(Tally *bands) {
    double chances[MAX_PLIES], draws[MAX_PLIES];
    Position position = opening();
    Line line;
    int count = 0;
    for (; !choice_is_proven((line = evaluate_position(&engine, &position, NODES)).choice);
         count++) {
        chances[count] = score_chance(line.choice.score);
        draws[count] = line_draw_chance(&line, engine.network, &position);
        position = position_after(&position, line.choice.move);
    }
    for (double points = score_chance(line.choice.score); count-- > 0;) {
        double chance = fmax(chances[count], 1 - chances[count]);
        points = 1 - points;
        note(&bands[(int)((chance - 0.5) * 2 * BANDS)], chance, draws[count],
             chances[count] >= 0.5 ? points : 1 - points);
    }
}

static void measure_chances(void) {
    Tally bands[BANDS] = {{0}};
    double count = 0, error = 0, error_by_band = 0;
    for (int game = 0; game < GAMES; game++)
        play_and_note(bands);
    printf("estimates and results, in %d games at %d positions a move\n", GAMES, NODES);
    for (const Tally *band = bands; band < bands + BANDS; band++) {
        printf("    chances %.0f%%, points %.0f%%; draw %.0f%%, drawn %.0f%%; %.0f positions\n",
               100 * band->chance / band->count, 100 * band->points / band->count,
               100 * band->draw_chance / band->count, 100 * band->draws / band->count, band->count);
        count += band->count;
        error += band->draw_error;
        error_by_band += band->draws * (1 - band->draws / band->count);
    }
    printf("    squared error on draws %.3f; from the chances alone %.3f\n", error / count,
           error_by_band / count);
}

/* Principles. Every move of a position is played out, so that a move is compared only with its
 * rivals. */

enum { POSITIONS = 6000, PLAYOUT_NODES = NODES_A_POLL };

typedef enum { NEITHER, KEEPS, BREAKS } Conduct;

static bool is_home(int point) {
    return point_bit(point) & quadrant_points(HOME_QUADRANT);
}

static bool advances(Move move) {
    return move.from != BAR && move.to != OFF;
}

static bool builds(const Position *position, Move move) {
    return position->held[position->turn] & point_bit(move.to);
}

/* How many more of the opponent's singles have no move afterwards. */
static int count_stopped(const Position *position, Move move) {
    Position after = position_after(position, move);
    return count_points(why_stuck_singles(&after, after.turn)) -
           count_points(why_stuck_singles(position, after.turn));
}

static Conduct enter(const Position *position, Move move) {
    return move.from == BAR ? KEEPS : BREAKS;
}

static Conduct build(const Position *position, Move move) {
    if (move.from == BAR)
        return NEITHER;
    return builds(position, move) && count_stopped(position, move) > 0 ? KEEPS : BREAKS;
}

static Conduct keep(const Position *position, Move move) {
    if (!advances(move))
        return NEITHER;
    bool opens = position->walls & point_bit(move.from);
    return opens && count_stopped(position, move) < 0 ? BREAKS : KEEPS;
}

static Conduct move_from_back(const Position *position, Move move) {
    if (!advances(move) || builds(position, move))
        return NEITHER;
    return is_home(move.to) ? BREAKS : KEEPS;
}

static Conduct wait_to_score(const Position *position, Move move) {
    Side side = position->turn;
    Points ready = home_walls(position, side);
    Points coming = position_builders(position, side) & quadrant_points(HOME_QUADRANT - 1);
    if (position->last_scorer == side || count_points(ready | coming) != 1)
        return NEITHER;
    return move.to == OFF ? BREAKS : KEEPS;
}

static const struct {
    const char *name;
    Conduct (*judge)(const Position *position, Move move);
} principles[] = {
    {"enter while you can", enter},   {"build a wall that holds singles", build},
    {"keep such a wall", keep},       {"move from the back", move_from_back},
    {"wait to score", wait_to_score},
};

typedef struct {
    double count, points[3], squares;
} Contrast;

static double play_out(Position position) {
    Side side = opponent(position.turn);
    Line line;
    while (!choice_is_proven((line = evaluate_position(&engine, &position, PLAYOUT_NODES)).choice))
        position = position_after(&position, line.choice.move);
    return score_chance(position.turn == side ? line.choice.score : -line.choice.score);
}

static void contrast(const Position *position, Contrast *contrasts) {
    Move moves[MAX_MOVES];
    double points[MAX_MOVES];
    int count = position_moves(position, moves);
    for (int i = 0; i < count; i++)
        points[i] = play_out(position_after(position, moves[i]));
    for (size_t p = 0; p < COUNT_OF(principles); p++) {
        double sums[3] = {0}, counts[3] = {0};
        for (int i = 0; i < count; i++) {
            Conduct conduct = principles[p].judge(position, moves[i]);
            sums[conduct] += points[i];
            counts[conduct]++;
        }
        if (counts[KEEPS] == 0 || counts[BREAKS] == 0)
            continue;
        contrasts[p].count++;
        contrasts[p].points[KEEPS] += sums[KEEPS] / counts[KEEPS];
        contrasts[p].points[BREAKS] += sums[BREAKS] / counts[BREAKS];
        contrasts[p].squares += pow(sums[KEEPS] / counts[KEEPS] - sums[BREAKS] / counts[BREAKS], 2);
    }
}

/* One position in seven, until the game is proven. */
static void measure_principles(void) {
    Contrast contrasts[COUNT_OF(principles)] = {{0}};
    for (int count = 0; count < POSITIONS;) {
        Position position = opening();
        for (Line line; !choice_is_proven(
                 (line = evaluate_position(&engine, &position, PLAYOUT_NODES)).choice);
             position = position_after(&position, line.choice.move))
            if (random_below(&seed, 7) == 0) {
                contrast(&position, contrasts);
                count++;
            }
    }
    printf("points after a move that keeps a principle, and after one that breaks it\n");
    for (size_t p = 0; p < COUNT_OF(principles); p++) {
        const Contrast *each = &contrasts[p];
        printf("    %s: %.0f%% and %.0f%%, give or take %.1f, in %.0f positions\n",
               principles[p].name, 100 * each->points[KEEPS] / each->count,
               100 * each->points[BREAKS] / each->count, 100 * sqrt(each->squares) / each->count,
               each->count);
    }
}

int main(void) {
    if (!engine_start(&engine, 1, USUAL_MEMORY))
        return 1;
    measure_chances();
    measure_principles();
    engine_release(&engine);
    return 0;
}
