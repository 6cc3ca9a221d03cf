#include "tests/fuzz/fuzz.h"

#include "cmd/commands.h"
#include "cmd/play/paste.h"
#include "core/protocol/code.h"

/* In place of main.c, whose main the fuzzer replaces. No command is run. */
Status command_line_run(char **argv, Caller caller) {
    (void)argv, (void)caller;
    __builtin_trap();
}

/* No line of a code may be run, whatever is pasted around it. */
static void check_with_code(const Buffer *text) {
    Buffer paste = {0};
    buffer_add(&paste, "Your turn.\n");
    code_wrap(&paste, text);
    size_t code_end = paste.length;
    assert(!paste_is_unfinished(paste.data));
    buffer_add(&paste, text->data);
    assert(paste_has_marks(paste.data));
    assert(paste_length_on_terminal(paste.data) == paste.length);
    assert(paste_length_in_pipe(paste.data) >= code_end);
    buffer_release(&paste);
}

/* A paste is whole lines, and never begins with one that could be run. */
static void check(Buffer *text) {
    size_t piped = paste_length_in_pipe(text->data), typed = paste_length_on_terminal(text->data);
    assert(typed == 0 || typed == text->length);
    assert(piped == 0 || piped == text->length || text->data[piped - 1] == '\n');
    assert((piped > 0) == (line_kind(text->data) == LINE_TEXT));
    assert(!paste_is_unfinished(text->data) || paste_has_marks(text->data));
    check_with_code(text);
}

FUZZ_TEXT(check)
