/* The few things that we ask of libsodium, with keys and signatures as text: base64, unpadded.
 * Call sodium_init first. */
#ifndef CORE_PROTOCOL_CRYPTO_H
#define CORE_PROTOCOL_CRYPTO_H

#include "core/match/header.h"

typedef struct {
    uint8_t bytes[32];
} Hash;

typedef struct {
    char text[ID_SIZE];
} Id;

typedef struct {
    char text[KEY_TEXT_SIZE];
} KeyText;

typedef struct {
    char text[86 + 1];
} Signature;

enum { SIGNATURE_LENGTH = sizeof(Signature) - 1 };

typedef struct {
    KeyText public;
    uint8_t secret[64];
} Key;

Hash hash_of(const void *bytes, size_t length); /* SHA-256 */

/* The first 16 bytes of the text's hash, in hexadecimal. */
Id id_of(const char *text);

#define UNPADDED_BASE64 sodium_base64_VARIANT_ORIGINAL_NO_PADDING

/* The bytes in base64, as a formatted string. */
const char *base64_text(const void *bytes, size_t length);

/* Whether the text is just `length` bytes in base64. */
bool base64_exact(const char *text, uint8_t *bytes, size_t length);

/* Reads a public key; see scan.h. */
bool scan_key(const char **cursor, KeyText *key);

/* Derives a key pair. `seed` is 32 bytes in base64. */
bool key_from_seed(Key *key, const char *seed);

/* Ed25519 */
Signature key_sign(const Key *key, const void *bytes, size_t length);
bool key_verify(const char *public_key, const char *signature, const void *bytes, size_t length);

#endif
