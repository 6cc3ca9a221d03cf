/* Signatures over a remote match's chains.
 *
 * An entry's hash covers its own line, the entry before it, and the last of the opponent's entries
 * that its author had seen. So one signature, on a chain's last hash, vouches for all before it. */
#ifndef CORE_PROTOCOL_SIGNATURE_H
#define CORE_PROTOCOL_SIGNATURE_H

#include "core/match/match.h"
#include "core/protocol/crypto.h"

typedef struct {
    KeyText key;         /* empty while the invited seat is free */
    Signature signature; /* empty while the chain is */
} Seal;

/* Signs the seat's chain as it stands at `extent`. */
bool seal_sign(const Match *match, const Seal seals[2], Side seat, Extent extent, const Key *key,
               Signature *signature, Error *error);

/* Checks that both seals fit the chains as they stand at `extent`. A chain's missing signature
 * passes only if the chain is empty. Fails with ERR_FORGED. */
bool seal_verify(const Match *match, const Seal seals[2], Extent extent, Error *error);

/* The same for one seat. */
bool seal_verify_seat(const Match *match, const Seal seals[2], Side seat, Extent extent,
                      Error *error);

typedef struct {
    char text[5 * 5];
} Fingerprint;

/* What two players compare, by voice say, to know that nobody stands between them. */
Fingerprint seal_fingerprint(const Seal seals[2]);

#endif
