#include "cmd/view/link_cipher.h"

#include <openssl/evp.h>
#include <sodium.h>

enum { NONCE_BYTES = 12, TAG_BYTES = 16 };

/* With a cipher that every build has, OpenSSL fails only for lack of memory. */
static void check(int result) {
    if (result != 1)
        out_of_memory();
}

/* Runs all of `input` through the cipher. The caller finishes the context, and frees it. */
static EVP_CIPHER_CTX *run(const Id *secret, CipherPurpose purpose, bool encrypts,
                           const uint8_t *nonce, const uint8_t *input, uint8_t *output,
                           size_t length) {
    const char *seed = formatted("%s %s", purpose == FOR_STATES ? "states" : "taps", secret->text);
    Hash key = hash_of(seed, strlen(seed));
    EVP_CIPHER_CTX *context = memory_check(EVP_CIPHER_CTX_new());
    int written;
    check(EVP_CipherInit_ex(context, EVP_aes_256_gcm(), NULL, key.bytes, nonce, encrypts));
    check(EVP_CipherUpdate(context, output, &written, input, (int)length));
    return context;
}

void link_encrypt(Buffer *out, const Id *secret, CipherPurpose purpose, const Buffer *plain) {
    size_t length = NONCE_BYTES + plain->length + TAG_BYTES;
    AUTO_FREE uint8_t *bytes = xmalloc(length);
    uint8_t *tag = bytes + length - TAG_BYTES;
    int written;
    randombytes_buf(bytes, NONCE_BYTES);
    EVP_CIPHER_CTX *context = run(secret, purpose, true, bytes, (const uint8_t *)plain->data,
                                  bytes + NONCE_BYTES, plain->length);
    check(EVP_CipherFinal_ex(context, tag, &written));
    check(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_GET_TAG, TAG_BYTES, tag));
    EVP_CIPHER_CTX_free(context);
    buffer_add_bytes(out, bytes, length);
}

bool link_decrypt(Buffer *out, const Id *secret, CipherPurpose purpose, const uint8_t *bytes,
                  size_t length) {
    if (length <= NONCE_BYTES + TAG_BYTES)
        return false;
    size_t size = length - NONCE_BYTES - TAG_BYTES;
    AUTO_FREE uint8_t *plain = xmalloc(size + 1);
    uint8_t tag[TAG_BYTES];
    int written;
    memcpy(tag, bytes + length - TAG_BYTES, TAG_BYTES);
    EVP_CIPHER_CTX *context = run(secret, purpose, false, bytes, bytes + NONCE_BYTES, plain, size);
    check(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_TAG, TAG_BYTES, tag));
    bool is_sound = EVP_CipherFinal_ex(context, plain + size, &written) == 1;
    EVP_CIPHER_CTX_free(context);
    if (is_sound)
        buffer_add_bytes(out, plain, size);
    return is_sound;
}

bool link_decrypt_tap(Tap *tap, const Id *secret) {
    uint8_t bytes[MAX_TAP_BYTES];
    AUTO(Buffer) fields = {0};
    Tap plain;
    size_t length;
    if (sodium_base642bin(bytes, sizeof bytes, tap->proven, strlen(tap->proven), NULL, &length,
                          NULL, UNPADDED_BASE64) != 0 ||
        !link_decrypt(&fields, secret, FOR_TAPS, bytes, length) ||
        !tap_parse_fields(fields.data, &plain, IGNORED))
        return false;
    *tap = plain;
    return true;
}
