#include "cmd/cli/think.h"

#include <assert.h>
#include <sodium.h>
#include <unistd.h>

enum { QUIET_MS = 700, PROGRESS_MS = 200 };
enum { MAX_MEGABYTES = sizeof(size_t) > 4 ? 1 << 20 : 1 << 10 }; /* so sums of sizes cannot wrap */

/* It stays set, so that one Ctrl-C hurries all that the command has left to think about. */
static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = true;
}

int64_t think_elapsed(const Thinker *thinker) {
    return time_milliseconds() - thinker->began;
}

/* The line is short on a narrow terminal, since one that wraps could not be wiped. */
static void show_progress(const Thinker *thinker) {
    bool has_room = style_width(thinker->style) == PAGE_WIDTH;
    fprintf(stderr, "\r\033[KThinking: %.1f s", (double)thinker->shown / 1000);
    if (has_room && thinker->engine.last_node >= NO_LIMIT)
        fprintf(stderr, ", %.1f million positions", (double)thinker->engine.nodes / 1e6);
    fputs(has_room ? ". Ctrl-C ends it with the best so far." : ". Ctrl-C ends it.", stderr);
}

static bool should_stop(void *context) {
    Thinker *thinker = context;
    int64_t elapsed = think_elapsed(thinker);
    if (thinker->shows_progress && elapsed > QUIET_MS && elapsed > thinker->shown + PROGRESS_MS) {
        thinker->shown = elapsed;
        show_progress(thinker);
    }
    return interrupted || (thinker->limit && elapsed >= thinker->limit);
}

bool think_begin(App *app, const Args *limits, Thinker *thinker, int64_t usual_ms) {
    Error *error = &app->error;
    int64_t threads = 1, megabytes = USUAL_MEMORY / MEGABYTE, limit = usual_ms;
    assert(!app->store.locked);
    if (!args_duration(limits, OPT_TIME, IN_MILLISECONDS, 1, INT32_MAX, &limit, error) ||
        !args_number(limits, OPT_THREADS, 1, MAX_THREADS, &threads, error) ||
        !args_number(limits, OPT_MEMORY, 1, MAX_MEGABYTES, &megabytes, error))
        return false;
    thinker->limit = limit;
    thinker->began = time_milliseconds();
    thinker->style = app->style;
    thinker->shows_progress = isatty(STDERR_FILENO) && (app->style.colour || app->style.unicode);
    if (!engine_start(&thinker->engine, (int)threads, (size_t)megabytes * MEGABYTE))
        return FAIL(error, ERR_NO_MEMORY, "out of memory");
    thinker->engine.should_stop = should_stop;
    thinker->engine.context = thinker;
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    thinker->catches_ctrl_c = sigaction(SIGINT, &action, &thinker->before) == 0;
    return thinker->catches_ctrl_c || FAIL_ERRNO(error, "catch", "Ctrl-C");
}

void think_end(Thinker *thinker) {
    if (thinker->shown)
        fputs("\r\033[K", stderr);
    if (thinker->catches_ctrl_c)
        sigaction(SIGINT, &thinker->before, NULL);
    engine_release(&thinker->engine);
}

bool think_is_allowed(const StoredMatch *match) {
    const Header *header = stored_header(match);
    /* A superseded match is over, but its position lives on in the match that continues it. */
    return (stored_is_over(match) && !match->ledger.next.superseded) || header->engine_allowed ||
           (header_has_computer(header) && header->kind == MATCH_LOCAL &&
            !match->ledger.is_observed);
}

bool think_check_allowed(App *app, const StoredMatch *match) {
    if (think_is_allowed(match))
        return true;
    const char *whose = match->role == ROLE_OBSERVER ? "of other people" : "against a person";
    return app_refuse(app, ERR_ENGINE_NOT_ALLOWED,
                      formatted("%s is a live match %s, and was not started with --engine-allowed",
                                match->name, stored_is_in_event(match) ? "of an event" : whose),
                      formatted("once it is over: grasshopper analyze %s", match->name));
}

bool think_as_level(App *app, const Args *limits, int level, const Position *position,
                    Choice *choice) {
    AUTO(Thinker) thinker = {0};
    uint64_t seed;
    if (!think_begin(app, limits, &thinker, TOP_LEVEL_MS))
        return false;
    randombytes_buf(&seed, sizeof seed);
    *choice = level_choose(&thinker.engine, level, position, seed);
    return true;
}

bool think_review(App *app, const Game *game, Review *review) {
    AUTO(Thinker) thinker = {0};
    if (!think_begin(app, &app->args, &thinker, 0))
        return false;
    review_run(review, &thinker.engine, game, thinker.limit ? UINT32_MAX : REVIEW_NODES);
    return true;
}
