#include "cmd/transport/http.h"
#include "cmd/view/chat.h"
#include "cmd/view/event_data.h"
#include "cmd/view/picture.h"
#include "cmd/view/state.h"
#include "core/base/version.h"
#include "core/text/decode.h"
#include <sodium.h>
#include <time.h>

/* Plain JSON, by the Standard Webhooks specification. */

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

/* Posting to a chat. Most services take the message under one key, beside what their row in
 * store/people/kind.c has. Discord takes files too, and Teams only a card. */

static cJSON *body_with(const WebhookStyle *style, const Buffer *text) {
    cJSON *body = json_parse(style->body, IGNORED); /* it is our own */
    json_set_buffer(body, style->text_key, text);
    return body;
}

static bool perform(Post *post, const Route *route, HttpRequest *request, Outcome *outcome) {
    const WebhookStyle *style = &route_type(route)->style;
    request->reason = style->reason;
    bool ok = http_perform(post, request, outcome);
    outcome->gone |= style->ends_with_404 && request->status == 404;
    return ok;
}

/* Most services */

/* Google Chat can be added as slack+, and then names the key that it does not know. */
static bool is_google_chat(const HttpRequest *request) {
    return request->status == 400 && strstr(buffer_text(&request->reply.data), "unfurl_links");
}

static bool post_text(Post *post, const Route *route, const Buffer *text, Outcome *outcome) {
    AUTO(HttpRequest) first = {0}, second = {0};
    request_json(&first, route->target, body_with(&route_type(route)->style, text));
    bool ok = perform(post, route, &first, outcome);
    if (route->kind == ROUTE_SLACK && is_google_chat(&first)) {
        *outcome = (Outcome){0};
        request_json(&second, route->target, body_with(&route_types[ROUTE_GCHAT].style, text));
        ok = perform(post, route, &second, outcome);
    }
    return ok;
}

bool chat_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const WebhookStyle *style = &route_type(route)->style;
    Pings pings = chat_pings(route, message);
    AUTO(Buffer) text = {0}, code = {0};
    bool ok = message_add_code(&code, message, post->store, CHAT_CODE_LIMIT, &outcome->error);
    chat_add_mentions(&text, style, &pings);
    chat_compose(&text, style, message, buffer_text(&code));
    ok = ok && post_text(post, route, &text, outcome);
    return ok;
}

/* Discord */

static cJSON *allowed_mentions(const Pings *pings) {
    cJSON *allowed = cJSON_CreateObject();
    json_set(allowed, "parse", cJSON_CreateArray());
    if (pings->count == 0)
        return allowed;
    cJSON *users = cJSON_CreateArray();
    for (size_t i = 0; i < pings->count; i++)
        json_append(users, json_text(pings->items[i].id));
    json_set(allowed, "users", users);
    return allowed;
}

static void attach(HttpRequest *request, const char *filename, const char *type,
                   const Buffer *data) {
    static const char *const fields[] = {"payload_json", "files[0]", "files[1]"};
    request->parts[request->part_count] =
        (FormPart){fields[request->part_count], filename, type, data};
    request->part_count++;
}

bool discord_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const WebhookStyle *style = &route_type(route)->style;
    Pings pings = chat_pings(route, message);
    AUTO(Buffer) text = {0}, code = {0}, picture = {0};
    AUTO(HttpRequest) request = {0};
    bool ok = message_add_code(&code, message, post->store, SIZE_MAX, &outcome->error);
    attach(&request, NULL, "application/json", &request.body);
    chat_add_mentions(&text, style, &pings);
    size_t start = text.length;
    if (!chat_compose(&text, style, message, buffer_text(&code)) && code.length > 0) {
        buffer_truncate(&text, start);
        chat_compose(&text, style, message, "");
        attach(&request, "turn.txt", "text/plain", &code);
    }
    if (message_has_board(message)) {
        picture_draw(&picture, PICTURE_PNG, &message->match->copy.log.header, &message->game);
        attach(&request, "board.png", "image/png", &picture);
    }
    cJSON *body = body_with(style, &text);
    json_set(body, "allowed_mentions", allowed_mentions(&pings));
    request_json(&request, route->target, body);
    if (request.part_count == 1)
        request.part_count = 0; /* with no file, the JSON needs no form around it */
    else
        buffer_truncate(&request.headers, 0);
    buffer_add(&request.headers, "User-Agent: DiscordBot (grasshopper, " VERSION ")\n");
    request_add_query(&request, "wait=true"); /* else a message that was not saved gives no error */
    ok = ok && perform(post, route, &request, outcome);
    return ok;
}

/* Teams */

static cJSON *element(const char *type) {
    cJSON *object = cJSON_CreateObject();
    json_set_text(object, "type", type);
    return object;
}

static cJSON *list_of(cJSON *item) {
    cJSON *list = cJSON_CreateArray();
    json_append(list, item);
    return list;
}

/* A TextBlock would read Markdown in the players' words, and a TextRun does not. */
static cJSON *paragraph(const Buffer *text, bool is_fixed) {
    cJSON *block = element("RichTextBlock"), *run = element("TextRun");
    json_set_buffer(run, "text", text);
    json_set_text(run, "fontType", is_fixed ? "Monospace" : "Default");
    json_set(block, "inlines", list_of(run));
    return block;
}

/* Cuts up `message`, in which fences part the words from what needs a fixed width. */
static void add_paragraphs(cJSON *blocks, char *wording, const char *fence) {
    Buffer text = {0};
    bool is_fixed = false;
    for (const char *line = ""; line;) {
        line = text_next_line(&wording);
        if (line && strcmp(line, fence) != 0) {
            buffer_printf(&text, "%s%s", text.length > 0 ? "\n" : "", line);
            continue;
        }
        if (text.length > 0)
            json_append(blocks, paragraph(&text, is_fixed));
        buffer_release(&text);
        is_fixed = !is_fixed;
    }
}

/* A mention is a tag in a TextBlock, and an entity that says who is meant. */
static void add_mention(cJSON *blocks, cJSON *entities, const char *tag, const char *id) {
    cJSON *block = element("TextBlock"), *entity = element("mention"), *user = cJSON_CreateObject();
    json_set_text(block, "text", tag);
    json_append(blocks, block);
    json_set_text(user, "id", id);
    json_set_text(user, "name", id);
    json_set_text(entity, "text", tag);
    json_set(entity, "mentioned", user);
    json_append(entities, entity);
}

static cJSON *card_of(const WebhookStyle *style, const Pings *pings, char *wording) {
    cJSON *card = element("AdaptiveCard"), *extras = cJSON_CreateObject();
    cJSON *blocks = cJSON_CreateArray(), *entities = cJSON_CreateArray();
    for (const Mention *mention = pings->items; mention < pings->items + pings->count; mention++)
        add_mention(blocks, entities, chat_mention(style, mention), mention->id);
    add_paragraphs(blocks, wording, style->markup->open);
    json_set_text(extras, "width", "Full");
    json_set(extras, "entities", entities);
    json_set_text(card, "$schema", "http://adaptivecards.io/schemas/adaptive-card.json");
    json_set_text(card, "version", "1.4");
    json_set(card, "body", blocks);
    json_set(card, "msteams", extras);
    return card;
}

bool teams_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const WebhookStyle *style = &route_type(route)->style;
    Pings pings = chat_pings(route, message);
    AUTO(Buffer) text = {0}, code = {0};
    AUTO(HttpRequest) request = {0};
    cJSON *body = element("message"), *attachment = cJSON_CreateObject();
    bool ok = message_add_code(&code, message, post->store, CHAT_CODE_LIMIT, &outcome->error);
    chat_compose(&text, style, message, buffer_text(&code));
    json_set_text(attachment, "contentType", "application/vnd.microsoft.card.adaptive");
    json_set_text(attachment, "contentUrl", NULL);
    json_set(attachment, "content", card_of(style, &pings, text.data));
    json_set(body, "attachments", list_of(attachment));
    request_json(&request, route->target, body);
    ok = ok && perform(post, route, &request, outcome);
    return ok;
}
