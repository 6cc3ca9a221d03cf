#include "core/protocol/crypto.h"

#include <sodium.h>

enum { ID_BYTES = (ID_SIZE - 1) / 2 };

Hash hash_of(const void *bytes, size_t length) {
    Hash hash;
    crypto_hash_sha256(hash.bytes, bytes, length);
    return hash;
}

Id id_of(const char *text) {
    Id id;
    Hash hash = hash_of(text, strlen(text));
    sodium_bin2hex(id.text, sizeof id.text, hash.bytes, ID_BYTES);
    return id;
}

const char *base64_text(const void *bytes, size_t length) {
    size_t size = sodium_base64_encoded_len(length, UNPADDED_BASE64);
    AUTO_FREE char *text = xmalloc(size);
    return formatted("%s", sodium_bin2base64(text, size, bytes, length, UNPADDED_BASE64));
}

bool base64_exact(const char *text, uint8_t *bytes, size_t length) {
    size_t decoded;
    return sodium_base642bin(bytes, length, text, strlen(text), NULL, &decoded, NULL,
                             UNPADDED_BASE64) == 0 &&
           decoded == length;
}

bool scan_key(const char **cursor, KeyText *key) {
    return strspn(*cursor, ASCII_LETTERS ASCII_DIGITS "+/") == KEY_TEXT_SIZE - 1 &&
           scan_until(cursor, " ", key->text, sizeof key->text);
}

bool key_from_seed(Key *key, const char *seed) {
    uint8_t bytes[crypto_sign_SEEDBYTES], public[crypto_sign_PUBLICKEYBYTES];
    if (!base64_exact(seed, bytes, sizeof bytes) ||
        crypto_sign_seed_keypair(public, key->secret, bytes) != 0)
        return false;
    sodium_bin2base64(key->public.text, sizeof key->public.text, public, sizeof public,
                      UNPADDED_BASE64);
    return true;
}

Signature key_sign(const Key *key, const void *bytes, size_t length) {
    Signature text;
    uint8_t signature[crypto_sign_BYTES];
    crypto_sign_detached(signature, NULL, bytes, length, key->secret);
    sodium_bin2base64(text.text, sizeof text.text, signature, sizeof signature, UNPADDED_BASE64);
    return text;
}

bool key_verify(const char *public_key, const char *signature, const void *bytes, size_t length) {
    uint8_t public[crypto_sign_PUBLICKEYBYTES], raw[crypto_sign_BYTES];
    return base64_exact(public_key, public, sizeof public) &&
           base64_exact(signature, raw, sizeof raw) &&
           crypto_sign_verify_detached(raw, bytes, length, public) == 0;
}
