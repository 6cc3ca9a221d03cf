/* `practice` sets puzzles: the user's own worst mistakes, or else wins that the engine finds. */
#include <sodium.h>
#include <unistd.h>

#include "cmd/cli/think.h"
#include "cmd/commands.h"
#include "cmd/view/report.h"

/* The positions of solved mistakes are kept as a cursor is, a line each and the latest first, since
 * losing them only brings puzzles back. */

enum {
    MOST_PUZZLES = 5,
    MOST_CANDIDATES = 2 * MOST_PUZZLES,
    LATEST_GAMES = 30,
    QUICK_NODES = 1 << 11, /* for each position of those games; the worst mistakes then get more */
    NEARBY_PLIES = 6,
    MOST_SOLVED_BYTES = 1 << 16,
};

typedef struct {
    Moment puzzle;

    /* Where the mistake was made. A puzzle that the engine has found has an empty name. */
    char match[NAME_SIZE];
    unsigned ply; /* how many were played before it */
    Move last;    /* the one that led to it, or a pass */
} Exercise;

typedef struct {
    Exercise items[MOST_CANDIDATES + 1]; /* the worst first; the last is room for `rank` */
    unsigned count;
} Exercises;

/* An interrupted engine judges wrongly, so its work counts only if it was left to finish. */
static bool check_finished(App *app, const Engine *engine) {
    return !engine_is_interrupted(engine) || FAIL(&app->error, ERR_CANCELLED, "interrupted");
}

/* Choosing the exercises */

/* One chance that was missed several times running is one puzzle. */
static bool is_repeat(const Exercise *a, const Exercise *b) {
    if (same_text(position_text(&a->puzzle.position).text, position_text(&b->puzzle.position).text))
        return true;
    return same_text(a->match, b->match) && abs((int)a->ply - (int)b->ply) <= NEARBY_PLIES &&
           move_equal(a->puzzle.best.choice.move, b->puzzle.best.choice.move);
}

/* Puts a mistake in its place by what it lost. Of two that are repeats, only the worse stays. */
static void rank(Exercises *exercises, const Exercise *new) {
    Exercise *items = exercises->items;
    double loss = moment_loss(&new->puzzle);
    unsigned place = 0;
    while (place < exercises->count && !is_repeat(&items[place], new))
        place++;
    if (place < exercises->count && moment_loss(&items[place].puzzle) >= loss)
        return;
    if (place == exercises->count && place < MOST_CANDIDATES)
        exercises->count++;
    for (; place > 0 && moment_loss(&items[place - 1].puzzle) < loss; place--)
        items[place] = items[place - 1];
    items[place] = *new;
}

typedef struct {
    Engine *engine;
    int64_t nodes;      /* for each position */
    const char *solved; /* the positions to leave out */
    Exercises candidates;
} Gathering;

/* Adds the user's mistakes in a match; or anybody's, where the user has no seat in it. */
static bool gather(App *app, StoredMatch *match, void *context) {
    Gathering *gathering = context;
    const Game *game = &match->game;
    Review review;
    (void)app;
    review_run(&review, gathering->engine, game, gathering->nodes);
    for (unsigned ply = 0; ply < game->ply; ply++) {
        const Position *position = &game->line[ply];
        Exercise exercise = {review.moments[ply], .ply = ply,
                             .last = ply > 0 ? game->plies[ply - 1].move : MOVE_PASS};
        COPY_TEXT(exercise.match, match->name);
        if (moment_is_mistake(&exercise.puzzle) &&
            (!match->role || stored_plays(match, position->turn)) &&
            !strstr(gathering->solved, position_text(position).text))
            rank(&gathering->candidates, &exercise);
    }
    return true;
}

/* Searches the worst candidates more deeply, and takes those that still prove to be mistakes. */
static bool confirm(App *app, Gathering *gathering, Exercises *exercises) {
    FOR_EACH (candidate, &gathering->candidates) {
        Moment *puzzle = &candidate->puzzle;
        Move played = puzzle->played.choice.move;
        *puzzle = puzzle_make(gathering->engine, &puzzle->position);
        puzzle_try(puzzle, gathering->engine, played);
        if (!puzzle_is_solved(puzzle))
            rank(exercises, candidate);
        if (exercises->count == MOST_PUZZLES)
            break;
    }
    return check_finished(app, gathering->engine);
}

static bool choose_from_match(App *app, Exercises *exercises) {
    AUTO(StoredMatch) match = {0};
    AUTO(Thinker) thinker = {0};
    Gathering gathering = {&thinker.engine, REVIEW_NODES, ""};
    if (!pick_match(app, app_shift(app), think_is_allowed, &match) ||
        !think_check_allowed(app, &match) || !think_begin(app, &app->args, &thinker, 0) ||
        !gather(app, &match, &gathering) || !confirm(app, &gathering, exercises))
        return false;
    if (exercises->count == 0)
        app_print(app, "The engine finds no mistake to practise in %s.\n", match.name);
    return true;
}

/* Lists a finished game of the user's as its end and then its name, so that the list sorts by date.
 */
static bool list_if_own(App *app, StoredMatch *match, void *dated) {
    (void)app;
    if (match->role && stored_has_result(match) && match->game.ply != 0)
        names_add(dated, formatted("%s %s", timestamp_text(match->game.ended).text, match->name));
    return true;
}

/* Takes the unsolved mistakes of the user's latest games. Without any, the engine finds wins. */
static bool choose_from_store(App *app, Exercises *exercises) {
    AUTO(Names) dated = {0}, latest = {0};
    AUTO(Buffer) solved = {0};
    AUTO(Thinker) thinker = {0};
    uint64_t seed;
    if (!pick_each(app, PICK_ALL | PICK_AS_STORED, list_if_own, &dated) ||
        !store_read(&app->store, FILE_SOLVED_PUZZLES, "", &solved, &app->error) ||
        !think_begin(app, &app->args, &thinker, 0))
        return false;
    names_sort(&dated);
    for (size_t i = dated.count; i-- > 0 && latest.count < LATEST_GAMES;)
        names_include(&latest, strchr(dated.items[i], ' ') + 1);
    Gathering gathering = {&thinker.engine, QUICK_NODES, buffer_text(&solved)};
    if (!pick_each_of(app, &latest, PICK_AS_STORED, gather, &gathering) ||
        !confirm(app, &gathering, exercises))
        return false;
    if (exercises->count > 0)
        return true;

    app_print(app, "There is no mistake of yours to practise, so here are wins to find.\n");
    randombytes_buf(&seed, sizeof seed);
    exercises->count = MOST_PUZZLES;
    FOR_EACH (exercise, exercises)
        if (!puzzle_find(&exercise->puzzle, &thinker.engine, &seed))
            return FAIL(&app->error, ERR_CANCELLED, "it was stopped before it had found a puzzle");
    return check_finished(app, &thinker.engine);
}

/* The dialogue */

typedef struct {
    App *app;
    char answer[NAME_SIZE];
    unsigned tries; /* at the present puzzle */
    unsigned finished, solved_at_once;
    bool has_quit;
} Practice;

/* Reads the next answer. It is false where the user quits. */
static bool ask(Practice *practice, const char *prompt) {
    App *app = practice->app;
    buffer_add(&app->out, prompt);
    app_flush(app);
    bool has_line = input_line(practice->answer, sizeof practice->answer);
    if (!has_line || !isatty(STDIN_FILENO)) /* no terminal has echoed the end of the line */
        app_print(app, "\n");
    practice->has_quit = !has_line || is_among(practice->answer, "quit q exit");
    return !practice->has_quit;
}

static void pose(App *app, const Exercise *exercise, unsigned number, unsigned count) {
    const Moment *puzzle = &exercise->puzzle;
    const char *mover = side_title(puzzle->position.turn);
    Buffer *out = &app->out;
    Header header = header_blank();
    Game game;
    header.start = puzzle->position;
    FOR_EACH_SIDE (side)
        copy_text(header.players[side], PLAYER_SIZE, side_title(side));
    game_start(&game, &header);
    buffer_add_char(out, '\n');
    board_draw(out, app->style, &header.start, exercise->last);
    buffer_add_char(out, '\n');
    board_add_scores(out, app->style, &header, &game);
    buffer_add_char(out, '\n');
    if (exercise->match[0])
        app_say(app, "Puzzle %u of %u. In %s, %s played %s at move %u, and %s. Find a better move.",
                number, count, exercise->match, mover, move_text(puzzle->played.choice.move).text,
                exercise->ply + 1, report_fall(puzzle));
    else
        app_say(app, "Puzzle %u of %u. %s to play and win.", number, count, mover);
    board_add_moves(out, app->style, &header.start);
}

/* Ends a puzzle with the reason for a right answer. */
static void explain(App *app, const Exercise *exercise, const char *opening, const Line *answer) {
    const Moment *puzzle = &exercise->puzzle;
    Move move = answer->choice.move, best = puzzle->best.choice.move;
    app_say(app, "%s %s gives %s. %s", opening, move_text(move).text, report_worth(answer->choice),
            report_merit(&puzzle->position, answer));
    if (!move_equal(move, best))
        app_say(app, "The engine's own move is %s.", move_text(best).text);
    if (exercise->match[0])
        app_say(app, "And %s, in the game? %s", move_text(puzzle->played.choice.move).text,
                report_fault(&puzzle->position, &puzzle->played, answer));
}

/* Has the engine judge a move, unless it is the game's own mistake, which has been judged. */
static bool try_move(App *app, Moment *attempt, Move move) {
    AUTO(Thinker) thinker = {0};
    if (attempt->played.length > 0 && move_equal(move, attempt->played.choice.move))
        return true;
    if (!think_begin(app, &app->args, &thinker, 0))
        return false;
    puzzle_try(attempt, &thinker.engine, move);
    return check_finished(app, &thinker.engine);
}

/* Takes the answer as a move, and sets `*is_solved`. An illegal move does not count as a try. */
static bool take_move(Practice *practice, Exercise *exercise, bool *is_solved) {
    App *app = practice->app;
    Moment attempt = exercise->puzzle;
    Error slip;
    Move move;
    if (!move_parse(practice->answer, &attempt.position, &move, &slip) ||
        !move_check(&attempt.position, move, &slip)) {
        app_warn(app, "%s", slip.message);
        return true;
    }
    if (!try_move(app, &attempt, move))
        return false;
    exercise->puzzle.best = attempt.best; /* the user may have found a better move */
    practice->tries++;
    *is_solved = puzzle_is_solved(&attempt);
    if (*is_solved)
        explain(app, exercise, "Right:", &attempt.played);
    else
        app_say(app, "Not %s: it gives %s, and the best move %s. %s", move_text(move).text,
                report_worth(attempt.played.choice), report_worth(attempt.best.choice),
                report_fault(&attempt.position, &attempt.played, &attempt.best));
    return true;
}

/* A hint counts as a try. */
static void give_hint(Practice *practice, Move best) {
    practice->tries++;
    if (best.from == BAR)
        app_say(practice->app, "The engine would enter a checker.");
    else
        app_say(practice->app, "The engine would move from %d.", best.from);
}

static bool save_as_solved(App *app, const Position *position) {
    AUTO(Buffer) earlier = {0}, solved = {0};
    AUTO(Txn) txn = {0};
    if (!app_begin(app, &txn) ||
        !store_read(&app->store, FILE_SOLVED_PUZZLES, "", &earlier, &app->error))
        return false;
    buffer_printf(&solved, "%s\n%.*s", position_text(position).text, MOST_SOLVED_BYTES,
                  buffer_text(&earlier));
    return store_write(&app->store, FILE_SOLVED_PUZZLES, "", buffer_text(&solved), &app->error);
}

/* Takes answers until the user solves the puzzle, gives up or quits. A mistake that is solved at
 * the first try does not come back. */
static bool work_on(Practice *practice, Exercise *exercise) {
    const Moment *puzzle = &exercise->puzzle;
    bool is_solved = false;
    practice->tries = 0;
    while (!is_solved) {
        if (!ask(practice, "(a move, hint, show or quit) > "))
            return true;
        if (is_among(practice->answer, "show skip next")) {
            explain(practice->app, exercise, "The answer:", &puzzle->best);
            break;
        }
        if (is_among(practice->answer, "hint help ?"))
            give_hint(practice, puzzle->best.choice.move);
        else if (practice->answer[0] && !take_move(practice, exercise, &is_solved))
            return false;
    }
    practice->finished++;
    if (!is_solved || practice->tries > 1)
        return true;
    practice->solved_at_once++;
    return !exercise->match[0] || save_as_solved(practice->app, &puzzle->position);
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
        app_print(app, "You solved %u of %u at the first try.\n", practice.solved_at_once,
                  practice.finished);
    return true;
}

static cJSON *exercise_json(const Exercise *exercise) {
    const Moment *puzzle = &exercise->puzzle;
    bool is_mistake = exercise->match[0];
    cJSON *object = cJSON_CreateObject();
    json_set_text(object, "position", position_text(&puzzle->position).text);
    json_set_text(object, "better", move_text(puzzle->best.choice.move).text);
    json_set_text(object, "proven", report_proven(puzzle->best.choice));
    json_set_text(object, "why", report_merit(&puzzle->position, &puzzle->best));
    json_set_text(object, "match", is_mistake ? exercise->match : NULL);
    if (is_mistake) {
        json_set_number(object, "ply", exercise->ply + 1);
        json_set_text(object, "move", move_text(puzzle->played.choice.move).text);
        json_set(object, "loss", report_fraction(moment_loss(puzzle)));
    }
    return object;
}

bool cmd_practice(App *app) {
    Exercises exercises = {0};
    if (!(app->args.count > 0 ? choose_from_match(app, &exercises)
                              : choose_from_store(app, &exercises)))
        return false;
    if (!app->json)
        return pose_all(app, &exercises);
    app_reply(app, cJSON_CreateArray());
    FOR_EACH (exercise, &exercises)
        json_append(app->reply, exercise_json(exercise));
    return true;
}
