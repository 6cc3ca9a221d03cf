/* Keeping words between the two players of a remote match. Moves stay public, so that anybody can
 * check a match. A remark and a reply route are encrypted with crypto_box, under the X25519 forms
 * of the two seats' signing keys, so either player can read them on any device.
 *
 * The host of a first invitation has nobody's key yet. Their early remarks, which have seen no
 * answer, are encrypted with a key of their own, and that follows in the turns after the answer. */
#ifndef CORE_PROTOCOL_PRIVACY_H
#define CORE_PROTOCOL_PRIVACY_H

#include "core/protocol/signed_match.h"

/* A text for both seats. The same text gives the same cipher, so that a state which is posted again
 * is known for the same. Both return NULL where `key` has neither seat, or the other seat has no
 * key; the second also for a cipher that is not the pair's. */
const char *pair_encrypt(const SignedMatch *copy, const Key *key, const char *text);
const char *pair_decrypt(const SignedMatch *copy, const Key *key, const char *cipher);

/* Encrypts the remark of the seat's last entry, which has not been signed yet. */
bool remark_encrypt_last(SignedMatch *copy, Side seat, const Key *key, Error *error);

/* Gives their text to those encrypted remarks after `known` that `key` can read. One that is no
 * valid remark stays without. */
void remarks_decrypt(SignedMatch *copy, EntryCounts known, const Key *key);

/* Takes the text from all encrypted remarks, since no signature vouches for it. */
void remarks_forget(SignedMatch *copy);

/* Fails with ERR_DAMAGED where a remark's text is not what `key` finds in its cipher. */
bool remarks_verify(const SignedMatch *copy, const Key *key, Error *error);

/* Early remarks */

/* How many of the host's entries reach to the last early remark; 0 where there is none. */
unsigned remarks_count_early(const SignedMatch *copy);

/* Their key, as a cipher for both seats; NULL unless `key` is the host's and the other is known. */
const char *early_key_encrypt(const SignedMatch *copy, const Key *key);

/* Gives them their text with such a cipher. Returns the number of the first entry that has gained
 * one; or 0. */
unsigned early_remarks_decrypt(SignedMatch *copy, const Key *key, const char *cipher);

#endif
