/* A match as every copy has it, whoever holds the copy: its log, its id and, between two stores,
 * the signatures over it. This is also what a match file holds.
 *
 * An entry's hash covers its own line, the entry before it, and the last of the opponent's entries
 * that its author had seen. So one signature, on a chain's last hash, vouches for all before it. */
#ifndef CORE_PROTOCOL_SIGNED_MATCH_H
#define CORE_PROTOCOL_SIGNED_MATCH_H

#include "core/match/match.h"
#include "core/protocol/crypto.h"

typedef struct {
    KeyText key;         /* empty while the invited seat is free */
    Signature signature; /* empty while the chain has no entry */
} ChainSignature;

/* Start from {0} and end with signed_release, whatever happened in between. */
typedef struct {
    Id id;
    Match log;
    ChainSignature signatures[2]; /* in a remote match */
    Game game;                    /* the replay of the whole log */
} SignedMatch;

/* The seats that the holder of a copy plays. */
typedef enum { ROLE_OBSERVER, ROLE_WHITE = 1 << WHITE, ROLE_BLACK = 1 << BLACK, ROLE_BOTH } Role;

/* False for NOBODY. */
static inline bool role_plays(Role role, Side seat) {
    return role >> seat & 1;
}

/* The role's one seat; NOBODY where it has both or neither. */
static inline Side role_seat(Role role) {
    return role == ROLE_WHITE ? WHITE : role == ROLE_BLACK ? BLACK : NOBODY;
}

/* The id of the match that has this header. */
Id header_id(const Header *header);

/* Takes over `log`, even on failure, and checks its header. Any entries in it must be legal. */
bool signed_start(SignedMatch *copy, Match log, Error *error);
void signed_release(SignedMatch *copy);
#define RELEASE_SignedMatch signed_release

bool signed_is_remote(const SignedMatch *copy);

/* The role that goes with our key, which may be empty. While a first invitation is open, anyone but
 * the host has the invited seat. */
Role signed_role(const SignedMatch *copy, const KeyText *ours);

/* False for a seat that has yet to answer the invitation. */
bool signed_has_joined(const SignedMatch *copy, Side seat);

/* The header of the series' next game, for a game that has one. Every copy with the same result
 * derives the same header, so no crash or second device can make two. */
Header signed_next_game(const SignedMatch *copy);

/* Adds an entry if the rules allow it. In a remote match, signed_sign_chain must follow. */
bool signed_add(SignedMatch *copy, Entry entry, Error *error);

/* As signed_add, for an entry whose author has seen only the opponent's first `seen` entries. */
bool signed_add_crossing(SignedMatch *copy, Entry entry, unsigned seen, Error *error);

/* Signatures */

/* Binds the seat to `key`, and signs its whole chain. */
void signed_sign_chain(SignedMatch *copy, Side seat, const Key *key);

/* The signature on the seat's chain as it stood at `counts`, a moment in the match's history. */
Signature chain_sign(const SignedMatch *copy, Side seat, EntryCounts counts, const Key *key);

/* Checks that the signature of the seat `only`, or with NOBODY both, fit the chains as they stand
 * at `counts`. A missing signature passes only if its chain is empty. Fails with ERR_FORGED. */
bool chain_verify(const SignedMatch *copy, Side only, EntryCounts counts, Error *error);

typedef struct {
    char text[5 * 5];
} Fingerprint;

/* What two players compare, perhaps by voice, to know that nobody stands between them. */
Fingerprint fingerprint_of(const ChainSignature signatures[2]);

/* Match files, which grasshopper(5) describes */

enum { MAX_MATCH_BYTES = 8 * MEGABYTE };

/* Reads a file's text, and checks its form, its signatures and the rules. `copy` starts as {0}. */
bool match_json_parse(SignedMatch *copy, const char *text, Error *error);
void match_json_format(const SignedMatch *copy, Buffer *out);

#endif
