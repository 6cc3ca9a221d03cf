/* Plain JSON, by the Standard Webhooks specification. */
#include <sodium.h>
#include <time.h>

#include "cmd/transport/http.h"
#include "cmd/view/chat.h"
#include "cmd/view/event_data.h"
#include "cmd/view/state.h"

enum { CODE_LIMIT = 13000 }; /* the specification advises bodies under 20 kB */

cJSON *webhook_payload(const Message *message, const Buffer *code) {
    cJSON *body = cJSON_CreateObject();
    cJSON *data = message->match ? state_public(message->match, &message->game, message->time)
                  : message->event_message ? event_state(message->event_message->stored,
                                                         message->event_message->progress)
                                           : cJSON_CreateObject();
    AUTO(Buffer) text = {0};
    message_add_text(&text, message);
    json_set_buffer(data, "text", &text);
    buffer_release(&text);
    if (message->entry && message->entry->text)
        json_set_text(data, "remark", message->entry->text);
    if (message->kind == MESSAGE_ALERT)
        json_set_text(data, "waiting_for", alert_name(message->alert));
    if (code->length > 0)
        json_set_buffer(data, "code", code);
    json_set_text(body, "type", message_type(message));
    json_set_text(body, "timestamp", timestamp_text(message->time).text);
    json_set(body, "data", data);
    chat_compose(&text, &route_types[ROUTE_JSON].style, message, "");
    json_set_buffer(body, "text", &text);
    return body;
}

static void add_signature(HttpRequest *request, const WebhookSecret *secret, const char *prefix) {
    crypto_auth_hmacsha256_state state;
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    char text[sodium_base64_ENCODED_LEN(sizeof mac, sodium_base64_VARIANT_ORIGINAL)];
    crypto_auth_hmacsha256_init(&state, secret->bytes, secret->length);
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)prefix, strlen(prefix));
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)buffer_text(&request->body),
                                  request->body.length);
    crypto_auth_hmacsha256_final(&state, mac);
    sodium_bin2base64(text, sizeof text, mac, sizeof mac, sodium_base64_VARIANT_ORIGINAL);
    buffer_printf(&request->headers, "webhook-signature: v1,%s\n", text);
}

static void suggest_style(const Route *route, Error *error) {
    const RouteType *likely = route_likely_type(route);
    Error refusal = *error;
    error_set(error, refusal.code, "%s; if it is %s, add it again as %s+URL%s", refusal.message,
              likely ? likely->label : "a chat", likely ? likely->name : "STYLE",
              likely ? "" : ", such as slack+URL");
}

bool webhook_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    WebhookSecret secret;
    AUTO(Buffer) code = {0};
    if (!settings_webhook_secret(post->settings, &secret, &outcome->error) ||
        !message_add_code(&code, message, post->store, CODE_LIMIT, &outcome->error)) {
        buffer_release(&code);
        return false;
    }
    AUTO(HttpRequest) request = {0};
    long long now = time(NULL);
    request_json(&request, route->target, webhook_payload(message, &code));
    buffer_printf(&request.headers, "webhook-id: msg_%s\nwebhook-timestamp: %lld\n",
                  message->id.text, now);
    if (secret.length > 0)
        add_signature(&request, &secret, formatted("msg_%s.%lld.", message->id.text, now));
    bool ok = http_perform(post, &request, outcome);
    if (request.status == 400)
        suggest_style(route, &outcome->error);
    return ok;
}
