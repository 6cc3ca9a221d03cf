#include "core/link/secret.h"

#include <sodium.h>

#include "core/base/scan.h"

static const char *const topic_prefixes[] = {
    [TOPIC_STATES] = "grasshopper-show-",
    [TOPIC_REQUESTS] = "grasshopper-ask-",
    [TOPIC_BELL] = "grasshopper-ring-",
};

ShortId short_id(Id id) {
    ShortId start = {""};
    memcpy(start.text, id.text, SHORT_ID_DIGITS);
    return start;
}

ShortId secret_name(const Id *secret) {
    return short_id(id_of(formatted("name %s", secret->text)));
}

const char *secret_topic(const Id *secret, LinkTopic topic) {
    const char *prefix = topic_prefixes[topic];
    return formatted("%s%.20s", prefix, id_of(formatted("%s%s", prefix, secret->text)).text);
}

bool topic_is_for_requests(const char *topic) {
    return strstr(topic, topic_prefixes[TOPIC_REQUESTS]) != NULL;
}

bool topic_is_of_link(const char *topic) {
    for (size_t i = 0; i < COUNT_OF(topic_prefixes); i++)
        if (strstr(topic, topic_prefixes[i]))
            return true;
    return false;
}

void secret_blot_out(char *text) {
    static const char *const before[] = {".guest.", ".mine."};
    for (char *dot = text; (dot = strchr(dot, '.')); dot++) {
        const char *secret = dot;
        if (scan_any(&secret, before, COUNT_OF(before)) &&
            strspn(secret, HEX_DIGITS) == ID_SIZE - 1)
            memset(dot + (secret - dot), 'x', ID_SIZE - 1);
    }
}

Proof secret_prove(const Id *secret, const char *text) {
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    Proof proof;
    crypto_auth_hmacsha256_init(&state, (const unsigned char *)secret->text, strlen(secret->text));
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)text, strlen(text));
    crypto_auth_hmacsha256_final(&state, mac);
    sodium_bin2hex(proof.text, sizeof proof.text, mac, PROOF_DIGITS / 2);
    return proof;
}
