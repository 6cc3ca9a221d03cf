/* The secret in each mail to a guest. A reply that has it comes from someone who got that mail, and
 * shows how much of the match they had seen.
 *
 * It reads MATCH-COUNT-PROOF: the start of the match's id, the number of entries, and a hash of
 * both with the guest's secret. The hash's last digits stand for the board, since after restoring a
 * backup the same number can come again; the first release's mails lack that. */
#ifndef CORE_GUEST_TOKEN_H
#define CORE_GUEST_TOKEN_H

#include "core/protocol/signed_match.h"

enum { TOKEN_MATCH_DIGITS = 8 };

typedef struct {
    char text[TOKEN_MATCH_DIGITS + sizeof "-99999-0123456789abcdef"];
} TokenText;

typedef struct {
    char match[TOKEN_MATCH_DIGITS + 1];
    unsigned entries;
    TokenText whole;
} Token;

/* The token for a mail that shows `shown` to the guest with that secret. */
TokenText token_make(const SignedMatch *copy, const Id *secret, const Game *shown);

/* Finds the token of the latest mail among any that `text` holds. */
bool token_find(const char *text, Token *token);

/* Whether the token was made with that secret. Its board is not checked. */
bool token_is_genuine(const SignedMatch *copy, const Id *secret, const Token *token);

/* Replays the match as the mail with that genuine token showed it. False where this copy has never
 * stood so. */
bool token_replay(const SignedMatch *copy, Side guest, const Id *secret, const Token *token,
                  Game *shown);

#endif
