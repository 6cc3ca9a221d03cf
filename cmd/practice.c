#include "cmd/cli/app.h"
#include "cmd/cli/pick_each.h"
#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/board.h"
#include "cmd/view/report.h"
#include "core/base/scan.h"
#include "core/engine/review.h"
#include "core/rules/move_check.h"
#include "store/cursor.h"
#include "store/match/stored_match.h"
#include "store/match/txn.h"
#include "store/user_file.h"
#include <sodium.h>
#include <unistd.h>

/* Choosing the puzzles of one run of `practice`. All of it ends as cancelled on Ctrl-C. */

enum { MOST_PUZZLES = 5, LATEST_GAMES = 30 };

typedef struct {
    Puzzle puzzle;

    /* Of a mistake. A puzzle that the engine has found has an empty name. */
    char match[NAME_SIZE];
    unsigned ply; /* how many were played before it */
    Move last;    /* the one that led to it, or a pass */
    Line played;
} Exercise;

typedef struct {
    Exercise items[2 * MOST_PUZZLES]; /* the worst first; the rest is room for candidates */
    unsigned count;
} Exercises;

/* The user's mistakes in one match; or anybody's, where the user has no seat in it. */
bool exercises_from_match(App *app, StoredMatch *match, Exercises *exercises);

/* Those in the user's latest finished games, but for any that have been solved. */
bool exercises_from_store(App *app, Exercises *exercises);

/* Positions to play and win. */
bool exercises_from_engine(App *app, Exercises *exercises);

bool exercise_try(App *app, Exercise *exercise, Move move, Line *line);

/* The note is kept as a cursor is, since losing it only brings a puzzle back. */
bool exercise_note_solved(App *app, const Exercise *exercise);

#define SOLVED_CURSOR "practice"

enum {
    QUICK_NODES = 1 << 11, /* for each position of many games; the worst get a closer look */
    NEARBY_PLIES = 6,
    MOST_SOLVED_BYTES = 1 << 16,
};

/* A hurried engine would judge wrongly, so its work counts only if it was left to finish. */
static bool finish_thinking(App *app, Thinker *thinker, bool ok) {
    ok = ok && (!engine_is_interrupted(&thinker->engine) ||
                FAIL(&app->error, ERR_CANCELLED, "interrupted"));
    think_end(thinker);
    return ok;
}

/* Ranking */

static double loss_of(const Exercise *exercise) {
    return puzzle_loss(&exercise->puzzle, &exercise->played);
}

/* One chance that was missed several times running is one puzzle. */
static bool is_repeat(const Exercise *a, const Exercise *b) {
    if (strcmp(position_text(&a->puzzle.position).text, position_text(&b->puzzle.position).text) ==
        0)
        return true;
    return strcmp(a->match, b->match) == 0 && abs((int)a->ply - (int)b->ply) <= NEARBY_PLIES &&
           move_equal(a->puzzle.best.choice.move, b->puzzle.best.choice.move);
}

static void rank(Exercises *exercises, const Exercise *new) {
    Exercise *items = exercises->items;
    unsigned place = 0;
    while (place < exercises->count && !is_repeat(&items[place], new))
        place++;
    if (place == exercises->count && place < COUNT_OF(exercises->items))
        exercises->count++;
    else if (place == exercises->count && loss_of(&items[place - 1]) < loss_of(new))
        place--;
    else if (place == exercises->count || loss_of(&items[place]) >= loss_of(new))
        return;
    for (; place > 0 && loss_of(&items[place - 1]) < loss_of(new); place--)
        items[place] = items[place - 1];
    items[place] = *new;
}

/* Mistakes */

typedef struct {
    uint64_t nodes; /* for each position */
    Thinker thinker;
    Buffer solved; /* their positions, a line each */
    Exercises candidates;
} Gathering;

static bool gather(App *app, StoredMatch *match, void *context) {
    Gathering *gathering = context;
    const Game *game = &match->game;
    Review review;
    if (!review_run(&review, &gathering->thinker.engine, game, gathering->nodes, &app->error))
        return false;
    for (unsigned ply = 0; ply < game->ply; ply++) {
        const Position *position = &game->line[ply];
        Exercise exercise = {
            {*position, review.best[ply]}, .ply = ply, .played = review_played(&review, game, ply)};
        exercise.last = ply > 0 ? game->plies[ply - 1].move : MOVE_PASS;
        copy_text(exercise.match, sizeof exercise.match, match->name);
        if (review_loss(&review, game, ply) > 0 &&
            (!match->role || role_plays(match->role, position->turn)) &&
            !strstr(buffer_text(&gathering->solved), position_text(position).text))
            rank(&gathering->candidates, &exercise);
    }
    return true;
}

static bool confirm(App *app, Gathering *gathering, Exercises *exercises) {
    Engine *engine = &gathering->thinker.engine;
    for (unsigned i = 0; i < gathering->candidates.count && exercises->count < MOST_PUZZLES; i++) {
        const Exercise *candidate = &gathering->candidates.items[i];
        Exercise exercise = *candidate;
        if (!puzzle_make(&exercise.puzzle, engine, &candidate->puzzle.position, &app->error) ||
            !puzzle_try(&exercise.puzzle, engine, candidate->played.choice.move, &exercise.played,
                        &app->error))
            return false;
        if (!puzzle_is_solved_by(&exercise.puzzle, &exercise.played))
            rank(exercises, &exercise);
    }
    return true;
}

bool exercises_from_match(App *app, StoredMatch *match, Exercises *exercises) {
    Gathering gathering = {REVIEW_NODES};
    if (!think_check_allowed(app, match) || !think_begin(app, &app->args, &gathering.thinker, 0))
        return false;
    bool ok = gather(app, match, &gathering) && confirm(app, &gathering, exercises);
    return finish_thinking(app, &gathering.thinker, ok);
}

/* Each is its end, at a fixed width, and then its name. */
static bool list_if_own(App *app, StoredMatch *match, void *dated) {
    (void)app;
    if (match->role && stored_has_result(match) && match->game.ply != 0)
        names_include(dated,
                      formatted("%s %s", timestamp_text(match->game.ended).text, match->name));
    return true;
}

static bool list_latest(App *app, Names *latest) {
    AUTO(Names) dated = {0};
    bool ok = pick_each(app, PICK_ALL | PICK_AS_STORED, list_if_own, &dated);
    names_sort(&dated);
    for (size_t i = dated.count; ok && i-- > 0 && latest->count < LATEST_GAMES;)
        names_include(latest, strchr(dated.items[i], ' ') + 1);
    return ok;
}

static bool gather_from(App *app, const Names *names, Gathering *gathering, Exercises *exercises) {
    if (!think_begin(app, &app->args, &gathering->thinker, 0))
        return false;
    bool ok = pick_each_of(app, names, PICK_AS_STORED, gather, gathering) &&
              confirm(app, gathering, exercises);
    return finish_thinking(app, &gathering->thinker, ok);
}

bool exercises_from_store(App *app, Exercises *exercises) {
    Gathering gathering = {QUICK_NODES};
    AUTO(Names) latest = {0};
    bool ok = list_latest(app, &latest) &&
              cursor_load(&app->store, SOLVED_CURSOR, &gathering.solved, &app->error) &&
              gather_from(app, &latest, &gathering, exercises);
    buffer_release(&gathering.solved);
    return ok;
}

/* The rest */

bool exercises_from_engine(App *app, Exercises *exercises) {
    Thinker thinker;
    uint64_t seed;
    bool ok = true;
    if (!think_begin(app, &app->args, &thinker, 0))
        return false;
    randombytes_buf(&seed, sizeof seed);
    for (; ok && exercises->count < MOST_PUZZLES; exercises->count++)
        ok = puzzle_find(&exercises->items[exercises->count].puzzle, &thinker.engine, &seed,
                         &app->error);
    return finish_thinking(app, &thinker, ok);
}

bool exercise_try(App *app, Exercise *exercise, Move move, Line *line) {
    Thinker thinker;
    *line = exercise->played;
    if (line->length > 0 && move_equal(move, line->choice.move))
        return true;
    return think_begin(app, &app->args, &thinker, 0) &&
           finish_thinking(app, &thinker,
                           puzzle_try(&exercise->puzzle, &thinker.engine, move, line, &app->error));
}

bool exercise_note_solved(App *app, const Exercise *exercise) {
    AUTO(Buffer) earlier = {0}, solved = {0};
    Txn txn;
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              cursor_load(&app->store, SOLVED_CURSOR, &earlier, &app->error);
    buffer_printf(&solved, "%s\n%.*s", position_text(&exercise->puzzle.position).text,
                  MOST_SOLVED_BYTES, buffer_text(&earlier));
    ok = ok && cursor_save(&app->store, SOLVED_CURSOR, &solved, &app->error);
    txn_end(&txn);
    return ok;
}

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
