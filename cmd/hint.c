/* The commands that ask the engine for its opinion: hint, solve and analyze. */
#include <inttypes.h>

#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/report.h"
#include "core/engine/solver.h"

enum {
    HINT_MS = 2000,
    SOLVE_MS = 60000,
    SHOWN_MOVES = 3,
    SHOWN_PLIES = 8,
    WORTH_COLUMNS = 13,
    PROOF_NODES = 1 << 20, /* for each move but the best */
};

/* hint */

/* Puts another move in its place after the best, above which it may not score. Where the best move
 * is proven, the other may well be too. */
static void add_other(Search *search, Engine *engine, const Position *position, Choice other) {
    Choice *choices = search->choices;
    if (choice_is_proven(choices[0]))
        other = evaluate_prove(engine, position, other, PROOF_NODES);
    if (other.score > choices[0].score)
        other = (Choice){other.move, choices[0].score};
    int place = search->wanted++;
    for (; choices[place - 1].score < other.score; place--)
        choices[place] = choices[place - 1];
    choices[place] = other;
}

/* Finds the moves to show, and returns the nodes that the two searches took. Scoring several moves
 * is slow, so they get a tenth of the time and half the depth, and the best one gets the rest. */
static int64_t find_hints(Search *search, Thinker *thinker, const Position *position) {
    Engine *engine = &thinker->engine;
    Search few = {.wanted = SHOWN_MOVES, .max_depth = (search->max_depth + 1) / 2};
    int64_t whole_limit = thinker->limit;
    thinker->limit = (whole_limit + 9) / 10;
    search_run(&few, engine, position, NO_LIMIT);
    if (few.count > 1)
        thinker->limit = whole_limit;
    evaluate_search(search, engine, position, NO_LIMIT);
    int64_t nodes = engine->nodes;
    if (search->depth < few.depth && !choice_is_proven(search->choices[0])) /* it was cut short */
        *search = few;
    for (int i = 0; i < few.wanted && search->wanted < few.wanted; i++)
        if (!move_equal(few.choices[i].move, search->choices[0].move))
            add_other(search, engine, position, few.choices[i]);
    return nodes;
}

/* Adds the move's row to the text, and returns its object for the reply. */
static cJSON *show_choice(Buffer *out, const Engine *engine, const Position *position,
                          Choice choice) {
    Line line = line_expect(engine, position, choice);
    double chance = score_chance(choice.score);
    double draw = line_draw_chance(&line, engine->network, position);
    const char *proven = report_proven(choice);
    const char *worth =
        proven ? formatted("proven %s", proven)
               : formatted("%s, draw %s", report_percent(chance), report_percent(draw));
    if (line.length > 1)
        worth =
            formatted("%-*s  then %s", WORTH_COLUMNS, worth, report_moves(&line, 1, SHOWN_PLIES));
    buffer_printf(out, "  %-7s %s\n", move_text(choice.move).text, worth);

    cJSON *object = cJSON_CreateObject();
    json_set_text(object, "move", move_text(choice.move).text);
    json_set(object, "chance", report_fraction(chance));
    json_set(object, "draw", report_fraction(draw));
    json_set_text(object, "proven", proven);
    cJSON *moves = cJSON_AddArrayToObject(object, "line");
    for (int i = 0; i < line.length; i++)
        json_append(moves, json_text(move_text(line.moves[i]).text));
    return object;
}

static bool hint_with_reasons(App *app, int depth, const Position *position) {
    AUTO(Thinker) thinker = {0};
    Search search = {.wanted = 1, .max_depth = depth};
    if (!think_begin(app, &app->args, &thinker, depth ? 0 : HINT_MS))
        return false;
    int64_t nodes = find_hints(&search, &thinker, position);
    Line best = line_expect(&thinker.engine, position, search.choices[0]);
    MoveText move = move_text(best.choice.move);
    const char *why = report_merit(position, &best);
    json_set_text(app->reply, "move", move.text);
    json_set_text(app->reply, "why", why);
    cJSON *choices = cJSON_AddArrayToObject(app->reply, "moves");
    app_print(app, "%s's best moves and chances, a draw counting half:\n",
              side_title(position->turn));
    for (int i = 0; i < search.wanted; i++)
        json_append(choices, show_choice(&app->out, &thinker.engine, position, search.choices[i]));
    app_say(app, "Play %s. %s", move.text, why);
    json_set_number(app->reply, "depth", search.depth);
    json_set_number(app->reply, "nodes", nodes);
    return true;
}

bool cmd_hint(App *app) {
    Position position;
    Choice choice;
    int64_t depth = 0, level = 0;
    if (!args_number(&app->args, OPT_DEPTH, 1, MAX_DEPTH, &depth, &app->error) ||
        !args_number(&app->args, OPT_LEVEL, 1, MAX_LEVEL, &level, &app->error) ||
        !pick_engine_position(app, &position))
        return false;
    if (position_is_over(&position))
        return FAIL(&app->error, ERR_MATCH_OVER,
                    "the game is over, so there is no move to suggest");
    if (!level)
        return hint_with_reasons(app, (int)depth, &position);
    if (!think_as_level(app, &app->args, (int)level, &position, &choice))
        return false;
    app_print(app, "%s\n", move_text(choice.move).text);
    json_set_text(app->reply, "move", move_text(choice.move).text);
    return true;
}

/* solve */

static void add_partial_proof(App *app, const Solution *solution, Side side, bool cannot_win) {
    int moves = solution->no_win_within[side];
    if (cannot_win)
        app_print(app, "Proven so far: %s cannot force a win.\n", side_title(side));
    else if (moves > 0)
        app_print(app, "Proven so far: %s cannot force a win in %d move%s.\n", side_title(side),
                  moves, plural((unsigned)moves));
}

bool cmd_solve(App *app) {
    AUTO(Thinker) thinker = {0};
    Position position;
    if (!pick_engine_position(app, &position) || !think_begin(app, &app->args, &thinker, SOLVE_MS))
        return false;
    Solution solution = solver_run(&thinker.engine, &position, NO_LIMIT);
    int64_t nodes = thinker.engine.nodes;
    Side us = position.turn;
    bool solved = solution.least == solution.most;
    bool has_move = solved && !position_is_over(&position);
    const char *value = solved ? report_value(solution.least) : "unknown";
    MoveText move = move_text(solution.move);
    if (!solved) {
        app_print(app,
                  "unknown: it was stopped before a proof. --time and --memory give it more.\n");
        add_partial_proof(app, &solution, us, solution.most < WIN);
        add_partial_proof(app, &solution, opponent(us), solution.least > LOSS);
    } else if (has_move && solution.least != LOSS) {
        app_print(app, "%s: proven for %s, by %s.\n", value, side_title(us), move.text);
    } else {
        app_print(app, "%s: proven for %s%s.\n", value, side_title(us),
                  has_move ? ", whatever is played" : "");
    }
    app_print(app, "%" PRId64 " positions in %.2f s.\n", nodes,
              (double)think_elapsed(&thinker) / 1000);
    json_set_text(app->reply, "value", value);
    json_set_text(app->reply, "move", has_move ? move.text : NULL);
    json_set_text(app->reply, "at_least", report_value(solution.least));
    json_set_text(app->reply, "at_most", report_value(solution.most));
    json_set_number(app->reply, "nodes", nodes);
    return true;
}

/* analyze */

static bool analyze(App *app, StoredMatch *match) {
    Review review;
    if (!think_check_allowed(app, match) || !think_review(app, &match->game, &review))
        return false;
    app_reply(app, state_full(match));
    report_set(app->reply, &review);
    if (review.plies == 0) {
        app_print(app, "%s has no move to review.\n", match->name);
        return true;
    }
    app_print(app, "%s, reviewed\n\n", match->name);
    report_add(&app->out, app->style, stored_header(match), &review, report_side(match),
               app_has(app, OPT_ALL));
    if (review.has_turning_point && app->at_prompt)
        app_print(
            app,
            "'at %u' shows the board before the game turned, and 'practice' lets you try again.\n",
            review.turning_point);
    else if (review.has_turning_point)
        app_print(app,
                  "To see where it turned: grasshopper log %s --at %u\n"
                  "To try again: grasshopper practice %s\n",
                  match->name, review.turning_point, match->name);
    app_print(app, "As a page, on the board: %sexport %s --review -o review.html\n",
              app->at_prompt ? "" : "grasshopper ", match->name);
    return true;
}

static bool can_be_reviewed(const StoredMatch *match) {
    return think_is_allowed(match) && match->game.ply > 0;
}

bool cmd_analyze(App *app) {
    return pick_and_run(app, can_be_reviewed, analyze);
}
