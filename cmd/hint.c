#include <stdlib.h>

#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/report.h"
#include "core/engine/line.h"

enum { HINT_MS = 2000, SHOWN_MOVES = 3 };

/* Scoring several moves is slow, so they get a fifth of the time and the best one the rest. */
static bool think(App *app, Thinker *thinker, const Position *position, Search *best,
                  uint64_t *nodes) {
    Search few = {.wanted = SHOWN_MOVES, .max_depth = (best->max_depth + 1) / 2};
    int64_t limit = thinker->limit;
    thinker->limit = (limit + 4) / 5;
    if (!search_run(&few, &thinker->engine, position, &app->error))
        return false;
    *nodes = thinker->engine.nodes;
    thinker->limit = few.count > 1 ? limit : thinker->limit;
    if (!search_run(best, &thinker->engine, position, &app->error))
        return false;
    *nodes += thinker->engine.nodes;
    if (best->depth < few.depth) /* it was cut short */
        *best = few;
    for (int i = 0; i < few.wanted && best->wanted < few.wanted; i++) {
        Choice other = few.choices[i];
        other.score = other.score < best->choices[0].score ? other.score : best->choices[0].score;
        if (!move_equal(other.move, best->choices[0].move))
            best->choices[best->wanted++] = other;
    }
    return true;
}

static cJSON *add_choice(Buffer *out, const Engine *engine, const Position *position,
                         Choice choice) {
    cJSON *object = cJSON_CreateObject(), *moves = cJSON_CreateArray();
    Line expected = line_expect(engine, position, choice);
    const Move *line = expected.moves;
    bool proven = abs(choice.score) >= PROVEN;
    buffer_printf(out, "  %-7s", move_text(choice.move).text);
    if (proven)
        buffer_add(out, choice.score > 0 ? " proven win " : " proven loss");
    else
        buffer_printf(out, " %10s ", report_percent(score_chance(choice.score)).text);
    for (int i = 0; i < expected.length; i++) {
        if (i > 0 && i < MAX_LINE - 2)
            buffer_printf(out, "%s %s", i == 1 ? "  then" : "", move_text(line[i]).text);
        json_append(moves, json_text(move_text(line[i]).text));
    }
    buffer_add_char(out, '\n');
    json_set_text(object, "move", move_text(choice.move).text);
    json_set(object, "chance", report_fraction(score_chance(choice.score)));
    json_set_text(object, "proven", proven ? report_value(choice.score > 0 ? WIN : LOSS) : NULL);
    json_set(object, "line", moves);
    return object;
}

static void show_hint(App *app, const Engine *engine, const Position *position,
                      const Search *search) {
    cJSON *choices = cJSON_CreateArray();
    buffer_printf(&app->out, "%s's best moves and chances, a draw counting half:\n",
                  side_title(position->turn));
    for (int i = 0; i < search->wanted; i++)
        json_append(choices, add_choice(&app->out, engine, position, search->choices[i]));
    json_set_text(app->reply, "move", move_text(search->choices[0].move).text);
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
