#include "core/protocol/signature.h"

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

/* Fills hashes[seat][0 .. counts], and returns whether every entry could be reached. */
static bool hash_chains(const Match *match, const ChainSignature signatures[2], EntryCounts counts,
                        Hash *hashes[2], Buffer *text) {
    FOR_EACH_SIDE (seat) {
        header_add_text(&match->header, "", text);
        buffer_printf(text, "seat %s %s\n", side_name(seat), signatures[seat].key.text);
        hashes[seat][0] = hash_and_clear(text);
    }
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = match_next(match, done, counts)); done.of[entry->seat]++) {
        buffer_add_bytes(text, &hashes[entry->seat][entry->number - 1], sizeof(Hash));
        if (entry->seen > 0)
            buffer_add_bytes(text, &hashes[opponent(entry->seat)][entry->seen], sizeof(Hash));
        entry_format(entry, text);
        hashes[entry->seat][entry->number] = hash_and_clear(text);
    }
    return counts_equal(done, counts);
}

static bool make_statements(const Match *match, const ChainSignature signatures[2],
                            EntryCounts counts, Statement statements[2], Error *error) {
    AUTO_FREE Hash *all = xcalloc(counts.of[WHITE] + counts.of[BLACK] + 2, sizeof *all);
    Hash *hashes[2] = {all, all + counts.of[WHITE] + 1};
    AUTO(Buffer) text = {0};
    bool ok = (hash_chains(match, signatures, counts, hashes, &text) ||
               FAIL(error, ERR_FORGED, "an entry follows another that is missing"));
    FOR_EACH_SIDE (seat) {
        memcpy(statements[seat].context, CONTEXT, sizeof statements[seat].context);
        statements[seat].hash = hashes[seat][counts.of[seat]];
    }
    return ok;
}

bool chain_sign(const Match *match, const ChainSignature signatures[2], Side seat,
                EntryCounts counts, const Key *key, Signature *signature, Error *error) {
    Statement statements[2];
    if (!make_statements(match, signatures, counts, statements, error))
        return false;
    *signature = key_sign(key, &statements[seat], sizeof(Statement));
    return true;
}

static bool check_seat(const Header *header, const ChainSignature *chain, Side seat,
                       unsigned length, const Statement *statement, Error *error) {
    const char *named = seat == header->host ? header->host_key : header->invited_key;
    bool key_fits = named[0] ? strcmp(chain->key.text, named) == 0
                             : (chain->key.text[0] != '\0') == (length > 0);
    if (key_fits && (length == 0 ? !chain->signature.text[0]
                                 : key_verify(chain->key.text, chain->signature.text, statement,
                                              sizeof *statement)))
        return true;
    return FAIL(error, ERR_FORGED, "%s's entries do not fit their signature: forged or altered",
                side_title(seat));
}

bool chain_verify(const Match *match, const ChainSignature signatures[2], Side only,
                  EntryCounts counts, Error *error) {
    Statement statements[2];
    if (!make_statements(match, signatures, counts, statements, error))
        return false;
    FOR_EACH_SIDE (seat)
        if ((only == NOBODY || seat == only) &&
            !check_seat(&match->header, &signatures[seat], seat, counts.of[seat], &statements[seat],
                        error))
            return false;
    return true;
}

Fingerprint fingerprint_of(const ChainSignature signatures[2]) {
    Fingerprint print;
    Id id = id_of(formatted("%s %s", signatures[WHITE].key.text, signatures[BLACK].key.text));
    snprintf(print.text, sizeof print.text, "%.4s %.4s %.4s %.4s %.4s", id.text, id.text + 4,
             id.text + 8, id.text + 12, id.text + 16);
    return print;
}
