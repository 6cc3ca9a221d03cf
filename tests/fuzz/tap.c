#include "tests/fuzz/fuzz.h"

#include <sodium.h>

#include "cmd/view/link_cipher.h"

/* The guest has White, and is to move with a draw on offer. */
static Game guests_turn(void) {
    const Entry entries[] = {
        {WHITE, 1, 0, .kind = ENTRY_ACCEPT},
        {BLACK, 1, 1, .kind = ENTRY_DRAW_OFFER},
    };
    return guest_game(entries, COUNT_OF(entries));
}

/* It comes to the entry that it names, for its own seat, or to nothing. */
static void check_steps(const Tap *tap) {
    Game game = guests_turn();
    Steps steps;
    if (tap->wants_rematch || !tap_steps(tap, &(Occasion){WHITE, &game, &game}, &steps, IGNORED))
        return;
    assert(steps.count == 1 && steps.entries[0].kind == tap->kind &&
           steps.entries[0].seat == WHITE);
    assert(tap->kind != ENTRY_MOVE || move_equal(steps.entries[0].move, tap->move));
    assert(tap->kind != ENTRY_REMARK || remark_check(steps.entries[0].text, IGNORED));
}

/* Only the proof that follows from the secret will do. */
static void check_proof(const Tap *tap) {
    Id secret = id_of("a secret"), other = id_of("another");
    Buffer text = {0};
    Tap proven;
    assert(!tap_is_genuine(tap, &secret));
    buffer_printf(&text, TAP_START "%s,%s]", tap->proven, secret_prove(&secret, tap->proven).text);
    assert(tap_parse(&(const char *){text.data}, &proven, IGNORED));
    assert(tap_is_genuine(&proven, &secret) && !tap_is_genuine(&proven, &other));
    buffer_release(&text);
}

/* Whatever the holder of the link encrypts is read as the same fields would be in the open. */
static void check_as_fields(const Buffer *text) {
    STRING_SCOPE;
    Id secret = id_of("a secret");
    AUTO(Buffer) bytes = {0};
    Tap open, tap = {.is_encrypted = true};
    if (text->length == 0 || text->length > 2 * MAX_REMARK_BYTES + 128)
        return;
    link_encrypt(&bytes, &secret, FOR_TAPS, text);
    sodium_bin2base64(tap.proven, sizeof tap.proven, (uint8_t *)bytes.data, bytes.length,
                      UNPADDED_BASE64);
    bool is_read = link_decrypt_tap(&tap, &secret);
    assert(is_read == tap_parse_fields(text->data, &open, IGNORED));
    if (is_read)
        check_steps(&tap);
}

static void check(Buffer *text) {
    check_as_fields(text);
    for (const char *rest = text->data, *start; (rest = start = tap_find(rest));) {
        Tap tap;
        bool is_whole = tap_parse(&rest, &tap, IGNORED);
        assert(rest > start);
        if (is_whole && tap.is_encrypted)
            assert(!link_decrypt_tap(&tap, &(Id){"a secret"}));
        if (!is_whole || tap.is_encrypted)
            continue;
        check_proof(&tap);
        check_steps(&tap);
    }
}

FUZZ_TEXT(check)
