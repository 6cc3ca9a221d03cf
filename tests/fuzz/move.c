#include "tests/fuzz/fuzz.h"

#include "core/rules/notation.h"

static void check(Buffer *text) {
    Position position;
    Move move, again, moves[MAX_MOVES];
    Error error;
    assert(position_parse(".wb.../.W.b../.B.w.b/.W.wW.:w:5-9:0-0:-", &position, &error));
    if (!move_parse(text->data, &position, &move, &error))
        return;
    assert(move_parse_exact(move_text(move).text, &again) && move_equal(move, again));
    bool listed = false;
    for (int i = 0, count = position_moves(&position, moves); i < count; i++)
        listed |= move_equal(move, moves[i]);
    assert(move_check(&position, move, &error) == listed);
}

FUZZ_TEXT(check)
