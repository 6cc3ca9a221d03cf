#include "core/protocol/privacy.h"

#include <sodium.h>

#include "core/rules/notation.h"
#include "core/text/text.h"

/* Ciphers */

enum { OVERHEAD = crypto_box_NONCEBYTES + crypto_box_MACBYTES };

typedef struct {
    bool is_known;
    uint8_t bytes[crypto_box_BEFORENMBYTES];
} BoxKey;

/* The nonce is a keyed hash of all that goes in, so it repeats only where the whole cipher does. */
static const char *box_text(const BoxKey *key, const char *occasion, const char *text) {
    if (!key->is_known)
        return NULL;
    const char *both = formatted("%s\n%s", occasion, text);
    size_t length = strlen(text);
    AUTO_FREE uint8_t *bytes = xmalloc(OVERHEAD + length);
    uint8_t nonce_key[crypto_generichash_KEYBYTES];
    crypto_kdf_derive_from_key(nonce_key, sizeof nonce_key, 0, "ghnonces", key->bytes);
    crypto_generichash(bytes, crypto_box_NONCEBYTES, (const uint8_t *)both, strlen(both), nonce_key,
                       sizeof nonce_key);
    crypto_box_easy_afternm(bytes + crypto_box_NONCEBYTES, (const uint8_t *)text, length, bytes,
                            key->bytes);
    return base64_text(bytes, OVERHEAD + length);
}

static const char *open_box(const BoxKey *key, const char *cipher) {
    uint8_t bytes[OVERHEAD + MAX_REMARK_BYTES], text[MAX_REMARK_BYTES + 1] = {0};
    size_t length;
    if (!key->is_known ||
        sodium_base642bin(bytes, sizeof bytes, cipher, strlen(cipher), NULL, &length, NULL,
                          UNPADDED_BASE64) != 0 ||
        length < OVERHEAD ||
        crypto_box_open_easy_afternm(text, bytes + crypto_box_NONCEBYTES,
                                     length - crypto_box_NONCEBYTES, bytes, key->bytes) != 0)
        return NULL;
    return strlen((char *)text) == length - OVERHEAD ? formatted("%s", (char *)text) : NULL;
}

/* Keys */

static BoxKey pair_key(const SignedMatch *copy, const Key *key) {
    uint8_t signing[crypto_sign_PUBLICKEYBYTES];
    uint8_t public[crypto_box_PUBLICKEYBYTES], secret[crypto_box_SECRETKEYBYTES];
    Role role = key->public.text[0] ? signed_role(copy, &key->public) : ROLE_OBSERVER;
    const KeyText *other = &copy->signatures[role_plays(role, WHITE) ? BLACK : WHITE].key;
    BoxKey pair = {0};
    pair.is_known = role != ROLE_OBSERVER && base64_exact(other->text, signing, sizeof signing) &&
                    crypto_sign_ed25519_pk_to_curve25519(public, signing) == 0 &&
                    crypto_sign_ed25519_sk_to_curve25519(secret, key->secret) == 0 &&
                    crypto_box_beforenm(pair.bytes, public, secret) == 0;
    return pair;
}

/* It follows from the host's secret, so all their devices have it, and no file needs to. */
static BoxKey early_key(const SignedMatch *copy, const Key *key) {
    const char *purpose = formatted("early remarks %s", copy->id.text);
    BoxKey early = {same_text(key->public.text, copy->log.header.host_key)};
    crypto_generichash(early.bytes, sizeof early.bytes, (const uint8_t *)purpose, strlen(purpose),
                       key->secret, crypto_sign_SEEDBYTES);
    return early;
}

const char *pair_encrypt(const SignedMatch *copy, const Key *key, const char *text) {
    BoxKey pair = pair_key(copy, key);
    return box_text(&pair, copy->id.text, text);
}

const char *pair_decrypt(const SignedMatch *copy, const Key *key, const char *cipher) {
    BoxKey pair = pair_key(copy, key);
    return open_box(&pair, cipher);
}

/* Remarks */

static bool is_early(const Header *header, const Entry *entry) {
    return entry->seat == header->host && entry->seen == 0 && !header->invited_key[0];
}

/* The keys of a match's remarks. Most turns have none, so the costly one is made when first needed.
 */
typedef struct {
    const SignedMatch *copy;
    const Key *key;
    BoxKey early, pair;
    bool has_tried_pair;
} Keyring;

static const BoxKey *key_for(Keyring *keys, const Entry *entry) {
    if (is_early(&keys->copy->log.header, entry)) {
        if (!keys->early.is_known)
            keys->early = early_key(keys->copy, keys->key);
        return &keys->early;
    }
    if (!keys->has_tried_pair)
        keys->pair = pair_key(keys->copy, keys->key);
    keys->has_tried_pair = true;
    return &keys->pair;
}

bool remark_encrypt_last(SignedMatch *copy, Side seat, const Key *key, Error *error) {
    Chain *chain = &copy->log.chains[seat];
    Entry *entry = &chain->entries[chain->length - 1];
    Keyring keys = {copy, key};
    const char *occasion = formatted("%s %s %u", copy->id.text, side_name(seat), entry->number);
    const char *cipher = box_text(key_for(&keys, entry), occasion, entry->text);
    if (!cipher)
        return FAIL(error, ERR_BAD_TEXT,
                    "no remark can be encrypted for %s's key, which is not a sound one",
                    copy->log.header.players[opponent(seat)]);
    entry->cipher = xstrdup(cipher);
    return true;
}

/* Returns whether the entry has gained a text. */
static bool decrypt_remark(Keyring *keys, Entry *entry) {
    STRING_SCOPE;
    const char *text =
        entry->cipher && !entry->text ? open_box(key_for(keys, entry), entry->cipher) : NULL;
    if (!text || !remark_check(text, IGNORED))
        return false;
    entry->text = xstrdup(text);
    return true;
}

void remarks_decrypt(SignedMatch *copy, EntryCounts known, const Key *key) {
    Keyring keys = {copy, key};
    FOR_EACH_SIDE (seat)
        for (unsigned i = known.of[seat]; i < copy->log.chains[seat].length; i++)
            decrypt_remark(&keys, &copy->log.chains[seat].entries[i]);
}

void remarks_forget(SignedMatch *copy) {
    FOR_EACH_SIDE (seat)
        for (unsigned i = 0; i < copy->log.chains[seat].length; i++) {
            Entry *entry = &copy->log.chains[seat].entries[i];
            if (!entry->cipher)
                continue;
            free((char *)entry->text);
            entry->text = NULL;
        }
}

static bool is_as_signed(Keyring *keys, const Entry *entry) {
    STRING_SCOPE;
    if (!entry->cipher || !entry->text || !key_for(keys, entry)->is_known)
        return true;
    const char *text = open_box(key_for(keys, entry), entry->cipher);
    return text && same_text(text, entry->text);
}

bool remarks_verify(const SignedMatch *copy, const Key *key, Error *error) {
    Keyring keys = {copy, key};
    FOR_EACH_SIDE (seat)
        for (unsigned n = 1; n <= copy->log.chains[seat].length; n++)
            if (!is_as_signed(&keys, match_entry(&copy->log, seat, n)))
                return FAIL(error, ERR_DAMAGED,
                            "the remark in %s's entry %u is not the one that was signed",
                            side_title(seat), n);
    return true;
}

/* Early remarks */

unsigned remarks_count_early(const SignedMatch *copy) {
    const Header *header = &copy->log.header;
    const Chain *chain = &copy->log.chains[header->host];
    unsigned count = 0;
    for (unsigned i = 0; i < chain->length && is_early(header, &chain->entries[i]); i++)
        if (chain->entries[i].cipher)
            count = i + 1;
    return count;
}

const char *early_key_encrypt(const SignedMatch *copy, const Key *key) {
    BoxKey early = early_key(copy, key);
    return early.is_known ? pair_encrypt(copy, key, base64_text(early.bytes, sizeof early.bytes))
                          : NULL;
}

unsigned early_remarks_decrypt(SignedMatch *copy, const Key *key, const char *cipher) {
    const char *text = pair_decrypt(copy, key, cipher);
    Keyring keys = {copy, key, .early.is_known = true};
    unsigned first = 0;
    if (!text || !base64_exact(text, keys.early.bytes, sizeof keys.early.bytes))
        return 0;
    for (unsigned n = remarks_count_early(copy); n > 0; n--)
        if (decrypt_remark(&keys, &copy->log.chains[copy->log.header.host].entries[n - 1]))
            first = n;
    return first;
}
