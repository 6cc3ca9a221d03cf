/* A match as every copy has it, whoever holds the copy: its log, its identity and, between two
 * stores, the signatures over it. */
#ifndef CORE_PROTOCOL_SIGNED_MATCH_H
#define CORE_PROTOCOL_SIGNED_MATCH_H

#include "core/match/match.h"
#include "core/protocol/crypto.h"

/* Signatures over a remote match's chains.
 *
 * An entry's hash covers its own line, the entry before it, and the last of the opponent's entries
 * that its author had seen. So one signature, on a chain's last hash, vouches for all before it. */

typedef struct {
    KeyText key;         /* empty while the invited seat is free */
    Signature signature; /* empty while the chain is */
} ChainSignature;

/* Signs the seat's chain as it stands at `counts`. */
bool chain_sign(const Match *match, const ChainSignature signatures[2], Side seat,
                EntryCounts counts, const Key *key, Signature *signature, Error *error);

/* Checks that a seat's signature, or with NOBODY both, fit the chains as they stand at `counts`. A
 * missing signature passes only if its chain is empty. Fails with ERR_FORGED. */
bool chain_verify(const Match *match, const ChainSignature signatures[2], Side only,
                  EntryCounts counts, Error *error);

typedef struct {
    char text[5 * 5];
} Fingerprint;

/* What two players compare, by voice say, to know that nobody stands between them. */
Fingerprint fingerprint_of(const ChainSignature signatures[2]);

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

void signed_id_of(const Header *header, Id *id);

/* Takes over `log`, even on failure, and checks its header. Any entries in it must be legal. */
bool signed_start(SignedMatch *copy, Match log, Error *error);
void signed_release(SignedMatch *copy);
#define RELEASE_SignedMatch signed_release

bool signed_is_remote(const SignedMatch *copy);

/* The role that goes with the key, which may be empty. An open invitation is to whoever has it. */
Role signed_role(const SignedMatch *copy, const KeyText *ours);

/* The header of the series' next game, for a game that has one. Every copy with the same result
 * derives the same, so no crash or second device can make two. */
Header signed_next_game(const SignedMatch *copy);

/* Adds an entry if the rules allow it. In a remote match, signed_sign must follow. */
bool signed_add(SignedMatch *copy, Entry entry, Error *error);
bool signed_sign(SignedMatch *copy, Side seat, const Key *key, Error *error);

/* As signed_add, for an entry that takes account of only the opponent's first `seen`. */
bool signed_add_crossing(SignedMatch *copy, Entry entry, unsigned seen, Error *error);

/* A match file's JSON, in match_json.c. grasshopper(5) describes it. */
enum { MAX_MATCH_BYTES = 8 * MEGABYTE };

/* Checks all of it: form, signatures and rules. `copy` starts as {0}. */
bool match_json_parse(SignedMatch *copy, const char *text, Error *error);
void match_json_format(const SignedMatch *copy, Buffer *out);

#endif
