#include "tests/unit/support.h"

#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/file.h"

Move draw_move(uint64_t *seed, const Position *position) {
    Move moves[MAX_MOVES];
    int count = position_moves(position, moves);
    assert_true(count > 0);
    return moves[random_below(seed, (unsigned)count)];
}

Position position_of(const char *text) {
    Position position;
    Error error;
    if (!position_parse(text, &position, &error))
        fail_msg("%s", error.message);
    return position;
}

Move move_of(const char *text) {
    Move move;
    assert_true(move_parse_exact(text, &move));
    return move;
}

int each_case(const char *name, void (*check)(const cJSON *item)) {
    Buffer text = {0};
    Error error;
    int count = 0;
    assert_true(file_read(formatted("tests/cases/%s", name), MEGABYTE, &text, &error));
    char *rest = text.data;
    for (const char *line; (line = text_next_line(&rest)); count++) {
        cJSON *item = json_parse(line, &error);
        assert_non_null(item);
        check(item);
        cJSON_Delete(item);
    }
    buffer_release(&text);
    return count;
}
