#include "core/link/secret.h"

#include <sodium.h>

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

bool topic_is_for_states(const char *topic) {
    return strstr(topic, topic_prefixes[TOPIC_STATES]) != NULL;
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
    for (char *dot = text; (dot = strchr(dot, '.')); dot++) {
        const char *secret = dot;
        if ((scan_word(&secret, ".guest.") || scan_word(&secret, ".mine.")) &&
            strspn(secret, HEX_DIGITS) == ID_SIZE - 1)
            memset((char *)secret, 'x', ID_SIZE - 1);
    }
}

Proof secret_prove(const Id *secret, const char *text) {
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    Proof proof;
    /* An id has just as many digits as this function's key has bytes. */
    crypto_auth_hmacsha256(mac, (const uint8_t *)text, strlen(text), (const uint8_t *)secret->text);
    sodium_bin2hex(proof.text, sizeof proof.text, mac, PROOF_DIGITS / 2);
    return proof;
}
