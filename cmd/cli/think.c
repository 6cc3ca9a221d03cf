#include "cmd/cli/think.h"

#include <assert.h>
#include <sodium.h>
#include <time.h>
#include <unistd.h>

#include "core/engine/evaluate.h"

enum { QUIET_MS = 700, PROGRESS_MS = 200 };
enum { MAX_MEGABYTES = sizeof(size_t) > 4 ? 1 << 20 : 1 << 10 }; /* lest sums of sizes wrap */

/* It stays set, so that one Ctrl-C hurries all that the command has left to think about. */
static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = true;
}

int64_t think_elapsed(const Thinker *thinker) {
    return time_milliseconds() - thinker->began;
}

static bool should_stop(void *context, uint64_t nodes) {
    Thinker *thinker = context;
    int64_t elapsed = think_elapsed(thinker);
    if (thinker->shows_progress && elapsed > QUIET_MS && elapsed > thinker->shown + PROGRESS_MS) {
        thinker->shown = elapsed;
        fprintf(stderr, "\r\033[KThinking: %.1f s", (double)elapsed / 1000);
        if (!thinker->engine.max_nodes && thinker->has_room)
            fprintf(stderr, ", %.1f million positions", (double)nodes / 1e6);
        fputs(thinker->has_room ? ". Ctrl-C ends it with the best so far." : ". Ctrl-C ends it.",
              stderr);
    }
    return interrupted || (thinker->limit && elapsed >= thinker->limit);
}

bool think_begin(App *app, const Args *limits, Thinker *thinker, int64_t usual_ms) {
    assert(!app->store.locked);
    *thinker = (Thinker){.engine = engine_new(), .limit = usual_ms, .began = time_milliseconds()};
    int64_t threads = 1, megabytes = (int64_t)(thinker->engine.memory / MEGABYTE);
    if (!args_duration(limits, OPT_TIME, IN_MILLISECONDS, 1, INT32_MAX, &thinker->limit,
                       &app->error) ||
        !args_number(limits, OPT_THREADS, 1, MAX_THREADS, &threads, &app->error) ||
        !args_number(limits, OPT_MEMORY, 1, MAX_MEGABYTES, &megabytes, &app->error))
        return false;
    thinker->engine.threads = (int)threads;
    thinker->engine.memory = (size_t)megabytes * MEGABYTE;
    thinker->engine.should_stop = should_stop;
    thinker->engine.context = thinker;
    thinker->has_room = style_width(app->style) == PAGE_WIDTH; /* a line that wraps is not wiped */
    thinker->shows_progress = isatty(STDERR_FILENO) && (app->style.colour || app->style.unicode);
    return sigaction(SIGINT,
                     &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
                     &thinker->before) == 0 ||
           FAIL_ERRNO(&app->error, "catch", "Ctrl-C");
}

void think_end(Thinker *thinker) {
    if (thinker->shown)
        fputs("\r\033[K", stderr);
    sigaction(SIGINT, &thinker->before, NULL);
    engine_release(&thinker->engine);
}

bool think_is_allowed(const StoredMatch *match) {
    const Header *header = &match->copy.log.header;
    /* A match that a rematch continues has that one's position. */
    return (game_is_over(&match->game) && !match->ledger.next.superseded) ||
           header->engine_allowed ||
           (header_has_computer(header) && header->kind == MATCH_LOCAL &&
            !match->ledger.is_observed);
}

bool think_check_allowed(App *app, const StoredMatch *match) {
    if (think_is_allowed(match))
        return true;
    error_set(&app->error, ERR_ENGINE_NOT_ALLOWED,
              "%s is a live match %s, and was not started with --engine-allowed", match->name,
              stored_is_in_event(match)      ? "of an event"
              : match->role == ROLE_OBSERVER ? "of other people"
                                             : "against a person");
    return FAIL_HINT(&app->error, "once it is over: grasshopper analyze %s", match->name);
}

bool think_as_level(App *app, const Args *limits, int level, const Position *position,
                    Choice *choice) {
    Thinker thinker;
    uint64_t seed;
    if (!think_begin(app, limits, &thinker, TOP_LEVEL_MS))
        return false;
    randombytes_buf(&seed, sizeof seed);
    bool ok = level_choose(choice, &thinker.engine, level, position, seed, &app->error);
    think_end(&thinker);
    return ok;
}

bool think_review(App *app, const Game *game, Review *review) {
    Thinker thinker;
    if (!think_begin(app, &app->args, &thinker, 0))
        return false;
    bool ok = review_run(review, &thinker.engine, game, thinker.limit ? UINT32_MAX : REVIEW_NODES,
                         &app->error);
    think_end(&thinker);
    return ok;
}
