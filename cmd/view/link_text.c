#include "cmd/view/link_text.h"

#include <sodium.h>
#include <zlib.h>

#include "cmd/view/event_data.h"
#include "cmd/view/page_data.h"
#include "core/base/version.h"

#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING

enum { MAX_RELAYED_BYTES = 4000, MOST_RELAYED_REMARKS = 80 };

typedef struct {
    unsigned char public[crypto_sign_PUBLICKEYBYTES], secret[crypto_sign_SECRETKEYBYTES];
} Signer;

static Signer signer_of(const Link *link) {
    Signer signer;
    Hash seed = hash_of(link->signer.text, strlen(link->signer.text));
    crypto_sign_seed_keypair(signer.public, signer.secret, seed.bytes);
    return signer;
}

static void add_base64(Buffer *out, const void *bytes, size_t length) {
    size_t size = sodium_base64_ENCODED_LEN(length, BASE64);
    AUTO_FREE char *text = xmalloc(size);
    if (text)
        buffer_add(out, sodium_bin2base64(text, size, bytes, length, BASE64));
}

/* The signature, and then the compressed JSON that it is over. Deletes `state`. */
static void add_signed(Buffer *out, const Link *link, cJSON *state) {
    AUTO(Buffer) json = {0};
    json_print(&json, state);
    uLongf length = compressBound(json.length);
    AUTO_FREE unsigned char *bytes = xmalloc(crypto_sign_BYTES + length);
    bool packed = bytes && compress2(bytes + crypto_sign_BYTES, &length, (Bytef *)json.data,
                                     json.length, Z_BEST_COMPRESSION) == Z_OK;
    if (packed) {
        Signer signer = signer_of(link);
        crypto_sign_detached(bytes, NULL, bytes + crypto_sign_BYTES, length, signer.secret);
        add_base64(out, bytes, crypto_sign_BYTES + length);
    }
}

void link_add_state(Buffer *out, const Link *link, const StoredMatch *match,
                    const Settings *settings) {
    /* A link that holds the state must go through a messenger. */
    Detail detail =
        link_has_relay(link) ? (Detail){MOST_RELAYED_REMARKS, MAX_PLIES} : (Detail){3, 2};
    size_t start = out->length;
    do {
        buffer_truncate(out, start);
        add_signed(out, link, page_data_state(match, link->kind, settings, detail));
    } while (out->length - start > MAX_RELAYED_BYTES && detail_shrink(&detail));
}

void link_add_table(Buffer *out, const Link *link, const Event *event, const Progress *progress,
                    Time serial) {
    size_t start = out->length;
    TableDetail detail = TABLE_WHOLE;
    do {
        cJSON *state = cJSON_CreateObject();
        json_set_number(state, "format", PAGE_FORMAT);
        json_set_number(state, "serial", serial);
        json_set_number(state, "time", time_now());
        json_set_text(state, "id", short_id(event->id).text);
        json_set(state, "table", event_page_table(event, progress, detail));
        buffer_truncate(out, start);
        add_signed(out, link, state);
    } while (out->length - start > MAX_RELAYED_BYTES && detail++ < TABLE_OF_STANDINGS);
}

void link_add_removal(Buffer *out, const StoredMatch *match, LinkKind kind,
                      const Settings *settings) {
    add_signed(out, &match->links[kind], page_data_removal(match, kind, settings));
}

void link_add_farewell(Buffer *out, const Link *link) {
    cJSON *state = cJSON_CreateObject();
    json_set_number(state, "format", PAGE_FORMAT);
    json_set_bool(state, "revoked", true);
    add_signed(out, link, state);
}

/* It ends in a checksum, so that a cut is noticed and no messenger takes its end for punctuation.
 */
void link_add_url_with(Buffer *out, const Link *link, const Buffer *state,
                       const Settings *settings) {
    Signer signer = signer_of(link);
    RouteText relay = link_has_relay(link) ? link_public_relay(link) : (RouteText){""};
    AUTO(Buffer) fields = {0};
    buffer_printf(&fields, "%d.%s.%s.", PAGE_FORMAT, link_kind_names[link->kind],
                  link->secret.text);
    add_base64(&fields, signer.public, sizeof signer.public);
    buffer_add_char(&fields, '.');
    if (link_has_relay(link)) {
        buffer_add(&fields, "relay.");
        add_base64(&fields, relay.text, strlen(relay.text));
    } else {
        buffer_printf(&fields, "state.%s", buffer_text(state));
    }
    buffer_printf(out, "%s#%s.%s", settings_text(settings, SETTING_LINK_PAGE), buffer_text(&fields),
                  short_id(id_of(buffer_text(&fields))).text);
}

void link_add_url(Buffer *out, const Link *link, const StoredMatch *match,
                  const Settings *settings) {
    AUTO(Buffer) state = {0};
    if (!link_has_relay(link))
        link_add_state(&state, link, match, settings);
    link_add_url_with(out, link, &state, settings);
}
