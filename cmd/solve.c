#include <inttypes.h>

#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/report.h"
#include "cmd/view/words.h"
#include "core/engine/solver.h"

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
