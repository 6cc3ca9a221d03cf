#include "core/guest/token.h"

#include <sodium.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"

enum { PROOF_DIGITS = 16, BOARD_DIGITS = 4 };

static TokenText without_board(const SignedMatch *copy, const Id *secret, unsigned entries) {
    Id proof = id_of(formatted("%s %s %u", secret->text, copy->id.text, entries));
    TokenText token;
    snprintf(token.text, sizeof token.text, "%.8s-%u-%.16s", copy->id.text, entries % 100000,
             proof.text);
    return token;
}

TokenText token_make(const SignedMatch *copy, const Id *secret, const Game *shown) {
    TokenText token = without_board(copy, secret, game_entries(shown));
    Id board = id_of(formatted("%s %u %u", position_text(game_position(shown)).text,
                               shown->open[OFFER_DRAW][shown->host],
                               shown->open[OFFER_TAKEBACK][shown->host]));
    memcpy(token.text + strlen(token.text) - BOARD_DIGITS, board.text, BOARD_DIGITS);
    return token;
}

static bool skip_hex(const char **cursor, size_t digits) {
    for (size_t i = 0; i < digits; i++)
        if (!(*cursor)[i] || !strchr(HEX_DIGITS, (*cursor)[i]))
            return false;
    *cursor += digits;
    return true;
}

static bool scan_token(const char *start, Token *token) {
    const char *end = start;
    int64_t entries;
    if (!skip_hex(&end, TOKEN_MATCH_DIGITS) || !scan_text(&end, "-") ||
        !scan_field(&end, (int64_t)2 * MAX_ENTRIES, "-", &entries) ||
        !skip_hex(&end, PROOF_DIGITS) || (size_t)(end - start) >= sizeof token->whole.text)
        return false;
    *token = (Token){.entries = (unsigned)entries};
    memcpy(token->match, start, TOKEN_MATCH_DIGITS);
    memcpy(token->whole.text, start, (size_t)(end - start));
    return true;
}

bool token_find(const char *text, Token *token) {
    bool found = false;
    for (Token next; *text; text++)
        if (scan_token(text, &next) && (!found || next.entries > token->entries)) {
            *token = next;
            found = true;
        }
    return found;
}

bool token_is_genuine(const SignedMatch *copy, const Id *secret, const Token *token) {
    TokenText expected = without_board(copy, secret, token->entries);
    return secret->text[0] && sodium_memcmp(expected.text, token->whole.text,
                                            strlen(expected.text) - BOARD_DIGITS) == 0;
}

bool token_replay(const SignedMatch *copy, Side guest, const Id *secret, const Token *token,
                  Game *shown) {
    const Match *match = &copy->log;
    game_start(shown, &match->header);
    shown->host = opponent(guest);
    for (unsigned i = 0; i < token->entries; i++) {
        const Entry *entry = match_next(match, shown->taken, match_counts(match));
        if (!entry)
            return false;
        game_take(shown, entry);
    }
    return strcmp(token->whole.text, token_make(copy, secret, shown).text) == 0 ||
           strcmp(token->whole.text, without_board(copy, secret, token->entries).text) == 0;
}
