#include <unistd.h>

#include "cmd/cli/exercises.h"
#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/board.h"
#include "cmd/view/report.h"
#include "cmd/view/why_words.h"
#include "core/base/scan.h"
#include "core/rules/move_check.h"
#include "store/user_file.h"

typedef struct {
    App *app;
    char answer[NAME_SIZE];
    unsigned tries; /* at the present puzzle */
    unsigned finished, solved_at_once;
    bool has_quit;
} Practice;

/* False once the user has quit. */
static bool ask(Practice *practice, const char *prompt) {
    App *app = practice->app;
    buffer_add(&app->out, prompt);
    app_flush(app);
    bool has_line = input_line(practice->answer, sizeof practice->answer);
    buffer_add(&app->out, has_line && isatty(STDIN_FILENO) ? "" : "\n");
    practice->has_quit = !has_line || is_among(practice->answer, "quit q exit");
    return !practice->has_quit;
}

static const char *task_of(const Exercise *exercise) {
    const char *side = side_title(exercise->puzzle.position.turn);
    if (!exercise->match[0])
        return formatted("%s to play and win.", side);
    return formatted("In %s, %s played %s at ply %u, and %s. Find a better move.", exercise->match,
                     side, move_text(exercise->played.choice.move).text, exercise->ply + 1,
                     report_fall(exercise->puzzle.best.choice, exercise->played.choice));
}

static void pose(App *app, const Exercise *exercise, unsigned number, unsigned count) {
    Header header = header_blank();
    Game game;
    header.start = exercise->puzzle.position;
    FOR_EACH_SIDE (side)
        copy_text(header.players[side], PLAYER_SIZE, side_title(side));
    game_start(&game, &header);
    buffer_add_char(&app->out, '\n');
    board_draw(&app->out, app->style, &header.start, exercise->last);
    buffer_add_char(&app->out, '\n');
    board_add_scores(&app->out, app->style, &header, &game);
    buffer_add_char(&app->out, '\n');
    app_say(app, "Puzzle %u of %u. %s", number, count, task_of(exercise));
    board_add_moves(&app->out, app->style, &header.start);
}

static void explain(App *app, const Exercise *exercise, const char *opening, const Line *line) {
    const Puzzle *puzzle = &exercise->puzzle;
    Move move = line->choice.move, best = puzzle->best.choice.move;
    app_say(app, "%s %s gives %s. %s", opening, move_text(move).text, report_worth(line->choice),
            why_words_good(&puzzle->position, line));
    if (!move_equal(move, best))
        app_say(app, "The engine's own move is %s.", move_text(best).text);
    if (exercise->match[0])
        app_say(app, "And %s, in the game? %s", move_text(exercise->played.choice.move).text,
                why_words_bad(&puzzle->position, &exercise->played, line));
}

/* Sets `*is_solved`. An illegal move counts for no try. */
static bool take_move(Practice *practice, Exercise *exercise, bool *is_solved) {
    App *app = practice->app;
    const Puzzle *puzzle = &exercise->puzzle;
    Error slip;
    Move move;
    Line line;
    if (!move_parse(practice->answer, &puzzle->position, &move, &slip) ||
        !move_check(&puzzle->position, move, &slip)) {
        app_warn(app, "%s", slip.message);
        return true;
    }
    if (!exercise_try(app, exercise, move, &line))
        return false;
    practice->tries++;
    *is_solved = puzzle_is_solved_by(puzzle, &line);
    if (*is_solved)
        explain(app, exercise, "Right:", &line);
    else
        app_say(app, "Not %s: it gives %s, and the best move %s. %s", move_text(move).text,
                report_worth(line.choice), report_worth(puzzle->best.choice),
                why_words_bad(&puzzle->position, &line, &puzzle->best));
    return true;
}

/* It counts as a try. */
static void nudge(Practice *practice, Move best) {
    practice->tries++;
    if (best.from == BAR)
        app_say(practice->app, "The engine would enter a checker.");
    else
        app_say(practice->app, "The engine would move from %d.", best.from);
}

static bool work_on(Practice *practice, Exercise *exercise) {
    bool is_solved = false, gives_up = false;
    practice->tries = 0;
    while (!is_solved && !gives_up && ask(practice, "(a move, hint, show or quit) > ")) {
        gives_up = is_among(practice->answer, "show skip next");
        if (gives_up)
            explain(practice->app, exercise, "The answer:", &exercise->puzzle.best);
        else if (is_among(practice->answer, "hint help ?"))
            nudge(practice, exercise->puzzle.best.choice.move);
        else if (practice->answer[0] && !take_move(practice, exercise, &is_solved))
            return false;
    }
    practice->finished += is_solved || gives_up;
    if (!is_solved || practice->tries > 1)
        return true;
    practice->solved_at_once++;
    return !exercise->match[0] || exercise_note_solved(practice->app, exercise);
}

static bool pose_all(App *app, Exercises *exercises) {
    Practice practice = {app};
    for (unsigned i = 0; i < exercises->count && !practice.has_quit; i++) {
        if (i > 0 && !ask(&practice, "(Enter goes on, or quit) > "))
            break;
        pose(app, &exercises->items[i], i + 1, exercises->count);
        if (!work_on(&practice, &exercises->items[i]))
            return false;
    }
    if (practice.finished > 0)
        buffer_printf(&app->out, "You solved %u of %u at the first try.\n", practice.solved_at_once,
                      practice.finished);
    return true;
}

static cJSON *exercise_json(const Exercise *exercise) {
    const Puzzle *puzzle = &exercise->puzzle;
    bool is_mistake = exercise->match[0];
    cJSON *object = cJSON_CreateObject();
    json_set_text(object, "position", position_text(&puzzle->position).text);
    json_set_text(object, "better", move_text(puzzle->best.choice.move).text);
    json_set_text(object, "proven", report_proven(puzzle->best.choice));
    json_set_text(object, "why", why_words_good(&puzzle->position, &puzzle->best));
    json_set_text(object, "match", is_mistake ? exercise->match : NULL);
    if (!is_mistake)
        return object;
    json_set_number(object, "ply", exercise->ply + 1);
    json_set_text(object, "move", move_text(exercise->played.choice.move).text);
    json_set(object, "loss", report_fraction(puzzle_loss(puzzle, &exercise->played)));
    return object;
}

static bool serve(App *app, Exercises *exercises) {
    app_reply(app, cJSON_CreateArray());
    for (unsigned i = 0; i < exercises->count; i++)
        json_append(app->reply, exercise_json(&exercises->items[i]));
    return app->json || pose_all(app, exercises);
}

static bool practise_match(App *app, StoredMatch *match) {
    Exercises exercises = {0};
    if (!exercises_from_match(app, match, &exercises))
        return false;
    if (exercises.count == 0)
        buffer_printf(&app->out, "The engine finds no mistake to practise in %s.\n", match->name);
    return serve(app, &exercises);
}

bool cmd_practice(App *app) {
    Exercises exercises = {0};
    if (app->args.count > 0)
        return pick_and_run(app, think_is_allowed, practise_match);
    if (!exercises_from_store(app, &exercises))
        return false;
    if (exercises.count > 0)
        return serve(app, &exercises);
    buffer_add(&app->out, "There is no mistake of yours to practise, so here are wins to find.\n");
    return exercises_from_engine(app, &exercises) && serve(app, &exercises);
}
