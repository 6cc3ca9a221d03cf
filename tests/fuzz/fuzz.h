/* What the libFuzzer targets share. Each checks more than that nothing crashes: what is accepted
 * must be written and read back the same. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <assert.h>
#include <string.h>

#include "core/protocol/signed_match.h"
#include "core/rules/notation.h"
#include "core/text/decode.h"
#include "core/text/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* Defines the target as `check`, which is given the input as a file's text. */
#define FUZZ_TEXT(check)                                                                           \
    int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {                              \
        Buffer text = {0};                                                                         \
        Error error;                                                                               \
        buffer_add(&text, "");                                                                     \
        buffer_add_bytes(&text, length ? (const void *)bytes : "", length);                        \
        if (text_decode(&text, &error) && text.data)                                               \
            check(&text);                                                                          \
        buffer_release(&text);                                                                     \
        return 0;                                                                                  \
    }

/* A guest's game after some entries. The guest has White. */
static inline Game guest_game(const Entry *entries, size_t count) {
    Header header = {.kind = MATCH_GUEST, .host = BLACK, .leave_days = 21};
    Game game;
    header.start = position_start(MAX_CHECKERS);
    game_start(&game, &header);
    for (size_t i = 0; i < count; i++)
        assert(game_take(&game, &entries[i]));
    return game;
}

/* Whatever a store accepts, it must be able to save and load again. */
static inline void check_saved_form(const SignedMatch *file) {
    Buffer first = {0}, second = {0};
    SignedMatch copy = {0};
    Error error;
    match_json_format(file, &first);
    assert(match_json_parse(&copy, first.data, &error));
    match_json_format(&copy, &second);
    assert(strcmp(first.data, second.data) == 0);
    signed_release(&copy);
    buffer_release(&first);
    buffer_release(&second);
}

#endif
