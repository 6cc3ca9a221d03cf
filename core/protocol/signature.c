#include "core/protocol/signature.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/rules/notation.h"

#define CONTEXT "grasshopper chain\n"

/* What is signed. The context keeps it apart from a turn code, which the same key signs. */
typedef struct {
    char context[sizeof CONTEXT - 1];
    Hash hash;
} Statement;

static Hash hash_and_clear(Buffer *text) {
    Hash hash = hash_of(buffer_text(text), text->length);
    buffer_truncate(text, 0);
    return hash;
}

/* Fills hashes[seat][0 .. extent], and returns whether every entry could be reached. */
static bool hash_chains(const Match *match, const Seal seals[2], Extent extent, Hash *hashes[2],
                        Buffer *text) {
    for (Side seat = WHITE; seat <= BLACK; seat++) {
        header_format(&match->header, text);
        buffer_printf(text, "seat %s %s\n", side_name(seat), seals[seat].key.text);
        hashes[seat][0] = hash_and_clear(text);
    }
    Extent done = {{0}};
    for (const Entry *entry; (entry = match_next(match, done, extent)); done.of[entry->seat]++) {
        buffer_add_bytes(text, &hashes[entry->seat][entry->number - 1], sizeof(Hash));
        if (entry->seen > 0)
            buffer_add_bytes(text, &hashes[opponent(entry->seat)][entry->seen], sizeof(Hash));
        entry_format(entry, text);
        hashes[entry->seat][entry->number] = hash_and_clear(text);
    }
    return extent_equal(done, extent);
}

static bool make_statements(const Match *match, const Seal seals[2], Extent extent,
                            Statement statements[2], Error *error) {
    Hash *all = calloc(extent.of[WHITE] + extent.of[BLACK] + 2, sizeof *all);
    if (!all)
        return FAIL_MEMORY(error);
    Hash *hashes[2] = {all, all + extent.of[WHITE] + 1};
    Buffer text = {0};
    bool ok = (hash_chains(match, seals, extent, hashes, &text) ||
               FAIL(error, ERR_FORGED, "an entry follows another that is missing")) &&
              buffer_check(&text, error);
    for (Side seat = WHITE; seat <= BLACK; seat++) {
        memcpy(statements[seat].context, CONTEXT, sizeof statements[seat].context);
        statements[seat].hash = hashes[seat][extent.of[seat]];
    }
    buffer_release(&text);
    free(all);
    return ok;
}

bool seal_sign(const Match *match, const Seal seals[2], Side seat, Extent extent, const Key *key,
               Signature *signature, Error *error) {
    Statement statements[2];
    if (!make_statements(match, seals, extent, statements, error))
        return false;
    *signature = key_sign(key, &statements[seat], sizeof(Statement));
    return true;
}

static bool check_seat(const Header *header, const Seal *seal, Side seat, unsigned length,
                       const Statement *statement, Error *error) {
    bool key_fits = seat == header->host ? strcmp(seal->key.text, header->host_key) == 0
                                         : (seal->key.text[0] != '\0') == (length > 0);
    if (key_fits && (length == 0 ? !seal->signature.text[0]
                                 : key_verify(seal->key.text, seal->signature.text, statement,
                                              sizeof *statement)))
        return true;
    return FAIL(error, ERR_FORGED, "%s's entries do not fit their signature: forged or altered",
                side_title(seat));
}

static bool verify_seats(const Match *match, const Seal seals[2], Side first, Side last,
                         Extent extent, Error *error) {
    Statement statements[2];
    if (!make_statements(match, seals, extent, statements, error))
        return false;
    for (Side seat = first; seat <= last; seat++)
        if (!check_seat(&match->header, &seals[seat], seat, extent.of[seat], &statements[seat],
                        error))
            return false;
    return true;
}

bool seal_verify(const Match *match, const Seal seals[2], Extent extent, Error *error) {
    return verify_seats(match, seals, WHITE, BLACK, extent, error);
}

bool seal_verify_seat(const Match *match, const Seal seals[2], Side seat, Extent extent,
                      Error *error) {
    return verify_seats(match, seals, seat, seat, extent, error);
}

Fingerprint seal_fingerprint(const Seal seals[2]) {
    char keys[2 * KEY_TEXT_SIZE];
    Fingerprint print;
    snprintf(keys, sizeof keys, "%s %s", seals[WHITE].key.text, seals[BLACK].key.text);
    Id id = id_of(keys);
    snprintf(print.text, sizeof print.text, "%.4s %.4s %.4s %.4s %.4s", id.text, id.text + 4,
             id.text + 8, id.text + 12, id.text + 16);
    return print;
}
