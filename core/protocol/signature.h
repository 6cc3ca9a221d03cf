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

#endif
