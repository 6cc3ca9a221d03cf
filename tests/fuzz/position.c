#include "tests/fuzz/fuzz.h"

#include "core/engine/search.h"

static void check(Buffer *text) {
    Position position, again;
    Move moves[MAX_MOVES];
    Error error;
    if (!position_parse(text->data, &position, &error))
        return;
    assert(position_parse(position_text(&position).text, &again, &error));
    assert(position_key(&position) == position_key(&again));
    uint64_t replies = 0;
    for (int i = 0, count = position_moves(&position, moves); i < count; i++) {
        Position next = position_after(&position, moves[i]);
        assert(position_checkers(&next, position.turn) == position_checkers(&position, WHITE));
        replies += position_perft(&next, 1);
    }
    assert(position_perft(&position, 2) == replies);
    Engine engine;
    assert(engine_start(&engine, 1, USUAL_MEMORY));
    assert(position_is_over(&position) ||
           search_run(&(Search){.wanted = 2, .max_depth = 2}, &engine, &position, NO_LIMIT));
    engine_release(&engine);
}

FUZZ_TEXT(check)
