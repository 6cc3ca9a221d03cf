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

static inline int fuzz_with(void (*check)(Buffer *), bool as_text, const uint8_t *bytes,
                            size_t length) {
    STRING_SCOPE;
    Buffer input = {0};
    buffer_add(&input, "");
    buffer_add_bytes(&input, length ? (const void *)bytes : "", length);
    if ((!as_text || text_decode(&input, IGNORED)) && input.data)
        check(&input);
    buffer_release(&input);
    return 0;
}

/* These define the target as `check`, which is given the input as a file's text, or as it is. */
#define FUZZ_TEXT(check) FUZZ_TARGET(check, true)
#define FUZZ_BYTES(check) FUZZ_TARGET(check, false)
#define FUZZ_TARGET(check, as_text)                                                                \
    int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {                              \
        return fuzz_with(check, as_text, bytes, length);                                           \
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
