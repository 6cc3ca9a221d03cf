/* What hides a link's states and taps from its relay: AES-256-GCM, which every browser has, under
 * keys that follow from the link's secret. cmd/page/link.js does the same. */
#ifndef CMD_VIEW_LINK_CIPHER_H
#define CMD_VIEW_LINK_CIPHER_H

#include "core/link/tap.h"

typedef enum { FOR_STATES, FOR_TAPS } CipherPurpose;

/* Adds a random nonce, the encrypted bytes and their tag. */
void link_encrypt(Buffer *out, const Id *secret, CipherPurpose purpose, const Buffer *plain);

/* Adds the bytes, unless they were not encrypted with that secret and for that purpose. */
bool link_decrypt(Buffer *out, const Id *secret, CipherPurpose purpose, const uint8_t *bytes,
                  size_t length);

/* Puts what an encrypted tap holds in its place. A failure leaves it as it was. */
bool link_decrypt_tap(Tap *tap, const Id *secret);

#endif
