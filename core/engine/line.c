#include "core/engine/line.h"

#include <math.h>

#include "core/engine/tactics.h"

/* For the side that has moved there: the sooner a win and the later a loss, the better. */
static int merit_by_tactics(const Position *position) {
    Bounds bounds = tactics_bounds(position);
    return bounds.least == bounds.most ? -bounds.least * (WON - bounds.plies) : 0;
}

/* The tables keep no move for what tactics settle. */
static Move best_by_tactics(const Position *position, const Move *moves, int count) {
    int best = 0, best_merit = -WON;
    for (int i = 0; i < count; i++) {
        Position next = position_after(position, moves[i]);
        int merit = merit_by_tactics(&next);
        if (merit > best_merit) {
            best_merit = merit;
            best = i;
        }
    }
    return moves[best];
}

static bool expect_move(const Engine *engine, const Position *position, Move *move) {
    Move moves[MAX_MOVES];
    int count = tactics_moves(position, moves);
    uint64_t key = position_key(position);
    TableEntry entry;
    if (count == 0)
        return false;
    if (count == 1 || merit_by_tactics(position) != 0) {
        *move = best_by_tactics(position, moves, count);
        return true;
    }
    bool is_won =
        engine->proofs.slots && table_find(&engine->proofs, key, &entry) && entry.least == WIN;
    if (!is_won && !table_find(&engine->table, key, &entry))
        return false;
    *move = entry.move;
    return true;
}

Line line_expect(const Engine *engine, const Position *position, Choice choice) {
    Line line = {choice};
    Position at = *position;
    Move move = choice.move;
    do {
        line.moves[line.length++] = move;
        at = position_after(&at, move);
    } while (line.length < MAX_LINE && expect_move(engine, &at, &move));
    return line;
}

Line line_before(Move move, const Line *rest) {
    Line line = {{move, -rest->choice.score, rest->choice.is_draw}, {move}, 1};
    for (; line.length < MAX_LINE && line.length <= rest->length; line.length++)
        line.moves[line.length] = rest->moves[line.length - 1];
    return line;
}

Position line_position(const Line *line, const Position *position, int plies) {
    Position at = *position;
    for (int i = 0; i < plies && i < line->length; i++)
        at = position_after(&at, line->moves[i]);
    return at;
}

/* A draw is worth a half, so the score leaves room for only so many. */
double line_draw_chance(const Line *line, const Network *network, const Position *position) {
    Position end = line_position(line, position, line->length);
    int deficit = -abs(line->choice.score);
    if (choice_is_proven(line->choice))
        return line->choice.is_draw;
    double draw = position_is_over(&end) ? !end.won : network_draw_chance(network, &end);
    /* Draws give the side that is behind this part of its points, on either scale. */
    double part = fmin(draw / 2 / score_chance_in_training(deficit), 1);
    return 2 * part * score_chance(deficit);
}
