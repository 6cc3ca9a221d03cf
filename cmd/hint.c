#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/report.h"
#include "cmd/view/words.h"
#include "core/engine/evaluate.h"
#include "core/engine/solver.h"
#include <inttypes.h>

enum {
    HINT_MS = 2000,
    SHOWN_MOVES = 3,
    SHOWN_PLIES = 7,
    WORTH_COLUMNS = 13,
    PROOF_NODES = 1 << 20
};

/* Where the best move is proven, the others may well be too. None can be better than it. */
static bool add_other(App *app, Engine *engine, const Position *position, Search *best,
                      Choice other) {
    Choice *choices = best->choices;
    if (choice_is_proven(choices[0]) &&
        !evaluate_prove(&other, engine, position, PROOF_NODES, &app->error))
        return false;
    if (other.score > choices[0].score)
        other = (Choice){other.move, choices[0].score};
    int place = best->wanted++;
    for (; choices[place - 1].score < other.score; place--)
        choices[place] = choices[place - 1];
    choices[place] = other;
    return true;
}

/* Scoring several moves is slow, so they get a tenth of the time and the best one the rest. */
static bool think(App *app, Thinker *thinker, const Position *position, Search *best,
                  uint64_t *nodes) {
    Search few = {.wanted = SHOWN_MOVES, .max_depth = (best->max_depth + 1) / 2};
    int64_t limit = thinker->limit;
    thinker->limit = (limit + 9) / 10;
    if (!search_run(&few, &thinker->engine, position, &app->error))
        return false;
    *nodes = thinker->engine.nodes;
    thinker->limit = few.count > 1 ? limit : thinker->limit;
    if (!evaluate_search(best, &thinker->engine, position, &app->error))
        return false;
    *nodes += thinker->engine.nodes;
    if (best->depth < few.depth && !choice_is_proven(best->choices[0])) /* it was cut short */
        *best = few;
    for (int i = 0; i < few.wanted && best->wanted < few.wanted; i++)
        if (!move_equal(few.choices[i].move, best->choices[0].move) &&
            !add_other(app, &thinker->engine, position, best, few.choices[i]))
            return false;
    return true;
}

static void add_line(Buffer *out, const Line *line, double draw) {
    Choice choice = line->choice;
    const char *worth =
        formatted("%s, draw %s", report_percent(score_chance(choice.score)), report_percent(draw));
    if (report_proven(choice))
        worth = formatted("proven %s", report_proven(choice));
    buffer_printf(out, "  %-7s %*s", move_text(choice.move).text,
                  line->length > 1 ? -WORTH_COLUMNS : 0, worth);
    if (line->length > 1)
        buffer_printf(out, "  then %s", why_words_moves(line, 1, SHOWN_PLIES));
    buffer_add_char(out, '\n');
}

static cJSON *line_json(const Line *line, double draw) {
    cJSON *object = cJSON_CreateObject(), *moves = cJSON_CreateArray();
    for (int i = 0; i < line->length; i++)
        json_append(moves, json_text(move_text(line->moves[i]).text));
    json_set_text(object, "move", move_text(line->choice.move).text);
    json_set(object, "chance", report_fraction(score_chance(line->choice.score)));
    json_set(object, "draw", report_fraction(draw));
    json_set_text(object, "proven", report_proven(line->choice));
    json_set(object, "line", moves);
    return object;
}

static void show_hint(App *app, const Engine *engine, const Position *position,
                      const Search *search) {
    cJSON *choices = cJSON_CreateArray();
    Line best = line_expect(engine, position, search->choices[0]);
    const char *why = why_words_good(position, &best);
    buffer_printf(&app->out, "%s's best moves and chances, a draw counting half:\n",
                  side_title(position->turn));
    for (int i = 0; i < search->wanted; i++) {
        Line line = line_expect(engine, position, search->choices[i]);
        double draw = line_draw_chance(&line, engine->network, position);
        add_line(&app->out, &line, draw);
        json_append(choices, line_json(&line, draw));
    }
    app_say(app, "Play %s. %s", move_text(best.choice.move).text, why);
    json_set_text(app->reply, "move", move_text(best.choice.move).text);
    json_set_text(app->reply, "why", why);
    json_set(app->reply, "moves", choices);
    json_set_number(app->reply, "depth", search->depth);
}

static bool hint_as_level(App *app, int level, const Position *position) {
    Choice choice;
    if (!think_as_level(app, &app->args, level, position, &choice))
        return false;
    buffer_printf(&app->out, "%s\n", move_text(choice.move).text);
    json_set_text(app->reply, "move", move_text(choice.move).text);
    return true;
}

bool cmd_hint(App *app) {
    Position position;
    Thinker thinker;
    int64_t depth = 0, level = 0;
    uint64_t nodes = 0;
    if (!args_number(&app->args, OPT_DEPTH, 1, MAX_DEPTH, &depth, &app->error) ||
        !args_number(&app->args, OPT_LEVEL, 1, MAX_LEVEL, &level, &app->error) ||
        !pick_engine_position(app, &position))
        return false;
    if (position_is_over(&position))
        return FAIL(&app->error, ERR_MATCH_OVER,
                    "the game is over, so there is no move to suggest");
    app_reply(app, cJSON_CreateObject());
    if (level)
        return hint_as_level(app, (int)level, &position);
    if (!think_begin(app, &app->args, &thinker, depth ? 0 : HINT_MS))
        return false;
    Search search = {.wanted = 1, .max_depth = (int)depth};
    bool ok = think(app, &thinker, &position, &search, &nodes);
    if (ok)
        show_hint(app, &thinker.engine, &position, &search);
    json_set_count(app->reply, "nodes", nodes);
    think_end(&thinker);
    return ok;
}

enum { SOLVE_MS = 60000 };

static void add_partial_proof(Buffer *out, const Solution *solution, Side side, bool cannot_win) {
    int moves = solution->no_win_within[side];
    if (cannot_win)
        buffer_printf(out, "Proven so far: %s cannot force a win.\n", side_title(side));
    else if (moves > 0)
        buffer_printf(out, "Proven so far: %s cannot force a win in %d move%s.\n", side_title(side),
                      moves, plural((unsigned)moves));
}

static void show_solution(App *app, const Position *position, const Solution *solution) {
    Buffer *out = &app->out;
    Side us = position->turn;
    bool solved = solution->least == solution->most;
    const char *value = solved ? report_value(solution->least) : "unknown";
    MoveText move = move_text(solution->move);
    bool has_move = solved && !position_is_over(position);
    if (!solved) {
        buffer_add(out,
                   "unknown: it was stopped before a proof. --time and --memory give it more.\n");
        add_partial_proof(out, solution, us, solution->most < WIN);
        add_partial_proof(out, solution, opponent(us), solution->least > LOSS);
    } else if (has_move && solution->least != LOSS) {
        buffer_printf(out, "%s: proven for %s, by %s.\n", value, side_title(us), move.text);
    } else {
        buffer_printf(out, "%s: proven for %s%s.\n", value, side_title(us),
                      has_move ? ", whatever is played" : "");
    }
    app_reply(app, cJSON_CreateObject());
    json_set_text(app->reply, "value", value);
    json_set_text(app->reply, "move", has_move ? move.text : NULL);
    json_set_text(app->reply, "at_least", report_value(solution->least));
    json_set_text(app->reply, "at_most", report_value(solution->most));
}

bool cmd_solve(App *app) {
    Position position;
    Solution solution;
    Thinker thinker;
    if (!pick_engine_position(app, &position) || !think_begin(app, &app->args, &thinker, SOLVE_MS))
        return false;
    bool ok = solver_run(&solution, &thinker.engine, &position, &app->error);
    if (ok) {
        show_solution(app, &position, &solution);
        buffer_printf(&app->out, "%" PRIu64 " positions in %.2f s.\n",
                      (uint64_t)thinker.engine.nodes, (double)think_elapsed(&thinker) / 1000);
        json_set_count(app->reply, "nodes", thinker.engine.nodes);
    }
    think_end(&thinker);
    return ok;
}

static bool analyze(App *app, StoredMatch *match) {
    const Game *game = &match->game;
    Review review;
    if (!think_check_allowed(app, match) || !think_review(app, game, &review))
        return false;
    buffer_printf(&app->out, "%s%s\n", match->name,
                  game->ply ? ", reviewed\n" : " has no move to review.");
    if (game->ply > 0)
        report_add(&app->out, app->style, &match->copy.log.header, game, &review,
                   role_seat(match->role) == BLACK ? BLACK : WHITE, args_has(&app->args, OPT_ALL));
    if (review.has_turning_point && app->at_prompt)
        buffer_printf(
            &app->out,
            "'at %u' shows the board before the game turned, and 'practice' lets you try again.\n",
            review.turning_point);
    else if (review.has_turning_point)
        buffer_printf(&app->out,
                      "To see where it turned: grasshopper log %s --at %u\nTo try again: "
                      "grasshopper practice %s\n",
                      match->name, review.turning_point, match->name);
    app_reply(app, state_full(match));
    report_set(app->reply, game, &review);
    return true;
}

bool cmd_analyze(App *app) {
    return pick_and_run(app, think_is_allowed, analyze);
}
