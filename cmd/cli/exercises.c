#include "cmd/cli/exercises.h"

#include <sodium.h>

#include "cmd/cli/pick_each.h"
#include "cmd/cli/think.h"
#include "core/base/scan.h"
#include "store/cursor.h"
#include "store/match/txn.h"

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
