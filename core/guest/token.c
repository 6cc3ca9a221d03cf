#include "core/guest/token.h"

#include <sodium.h>

#include "core/rules/notation.h"

enum { PROOF_DIGITS = 16, BOARD_DIGITS = 4 };

/* The token before its last digits are replaced by those of the board. */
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

/* Scans the token that begins at `start`, if there is one. */
static bool scan_token(const char *start, Token *token) {
    const char *proof = start;
    int64_t entries;
    if (!scan_hex(&proof, token->match, sizeof token->match) || !scan_text(&proof, "-") ||
        !scan_field(&proof, 2L * MAX_ENTRIES, "-", &entries) ||
        strspn(proof, HEX_DIGITS) < PROOF_DIGITS)
        return false;
    token->entries = (unsigned)entries;
    return COPY_TEXT(token->whole.text,
                     formatted("%.*s", (int)(proof - start) + PROOF_DIGITS, start));
}

bool token_find(const char *text, Token *token) {
    bool found = false;
    Token next;
    for (const char *dash = text; (dash = strchr(dash, '-')); dash++)
        if (dash - text >= TOKEN_MATCH_DIGITS && scan_token(dash - TOKEN_MATCH_DIGITS, &next) &&
            (!found || next.entries > token->entries)) {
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
    return same_text(token->whole.text, token_make(copy, secret, shown).text) ||
           same_text(token->whole.text, without_board(copy, secret, token->entries).text);
}
