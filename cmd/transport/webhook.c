/* Posting JSON to a webhook: the plain kind, which is for programs, and the chat services. Most
 * chats need no code of their own, since their row in store/people/kind.c says what to post.
 * Discord also takes files, and Teams takes only a card. */
#include <sodium.h>
#include <time.h>

#include "cmd/transport/http.h"
#include "cmd/view/event_table.h"
#include "cmd/view/picture.h"
#include "cmd/view/state.h"
#include "core/text/decode.h"

/* Posts a request that has its URL and its JSON. */
static bool post_json(Post *post, const Route *route, HttpRequest *request, Outcome *outcome) {
    const WebhookStyle *style = &route_type(route)->style;
    if (request->part_count == 0)
        request_add_header(request, "Content-Type: application/json");
    request->reason_key = style->reason;
    bool ok = http_perform(post, request, outcome);
    if (style->ends_with_404 && request->status == 404)
        outcome->gone = true;
    return ok;
}

/* Plain webhooks, which follow the Standard Webhooks specification */

enum { CODE_LIMIT = 13000 }; /* the specification advises bodies under 20 kB */

static cJSON *state_of(const Message *message) {
    const EventMessage *event = message->event_message;
    if (message->match)
        return state_public(message->match, &message->game, message->time);
    if (!event)
        return cJSON_CreateObject();
    cJSON *state = event_state(event->stored, event->progress);
    if (event->news->kind == NEWS_OF_RESULT)
        json_set(
            state, "game",
            cJSON_Duplicate(
                cJSON_GetArrayItem(json_get(state, "games"), (int)event->news->games[0]), true));
    return state;
}

cJSON *webhook_payload(const Message *message, const Buffer *code) {
    cJSON *body = cJSON_CreateObject(), *data = state_of(message);
    AUTO(Buffer) plain = {0}, markdown = {0};
    message_add_text(&plain, message);
    chat_compose(&markdown, &route_types[ROUTE_JSON].style, message, "");
    json_set_buffer(data, "text", &plain);
    if (message_remark(message))
        json_set_text(data, "remark", message_remark(message));
    if (message->kind == MESSAGE_ALERT)
        json_set_text(data, "waiting_for", alert_name(message->alert));
    if (code->length > 0)
        json_set_buffer(data, "code", code);
    json_set_text(body, "type", message_type(message));
    json_set_text(body, "timestamp", timestamp_text(message->time).text);
    json_set(body, "data", data);
    json_set_buffer(body, "text", &markdown);
    return body;
}

/* The HMAC-SHA256 of `text`, in base64. */
static const char *signature_of(const char *text, const WebhookSecret *secret) {
    crypto_auth_hmacsha256_state state;
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_init(&state, secret->bytes, secret->length);
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)text, strlen(text));
    crypto_auth_hmacsha256_final(&state, mac);
    return formatted("%s=", base64_text(mac, sizeof mac)); /* with its padding */
}

/* A chat that was added as a plain webhook refuses our JSON. */
static void suggest_style(const Route *route, Error *error) {
    const RouteType *likely = route_likely_type(route);
    const char *refusal = formatted("%s", error->message);
    if (likely)
        error_set(error, ERR_IO, "%s; if it is %s, add it again as %s+URL", refusal, likely->label,
                  likely->name);
    else
        error_set(error, ERR_IO,
                  "%s; if it is a chat, add it again as STYLE+URL, such as slack+URL", refusal);
}

bool webhook_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    WebhookSecret secret;
    AUTO(Buffer) code = {0};
    if (!settings_webhook_secret(post->settings, &secret, &outcome->error) ||
        !message_add_code(&code, message, post->store, CODE_LIMIT, &outcome->error))
        return false;
    AUTO(HttpRequest) request = {route->target};
    long long now = time(NULL);
    json_print(&request.body, webhook_payload(message, &code));
    request_add_header(&request, formatted("webhook-id: msg_%s", message->id.text));
    request_add_header(&request, formatted("webhook-timestamp: %lld", now));
    if (secret.length > 0) {
        const char *text = formatted("msg_%s.%lld.%s", message->id.text, now, request.body.data);
        request_add_header(&request,
                           formatted("webhook-signature: v1,%s", signature_of(text, &secret)));
    }
    bool ok = post_json(post, route, &request, outcome);
    if (request.status == 400)
        suggest_style(route, &outcome->error);
    return ok;
}

/* Most chats */

/* The JSON that every post in this style has, with `text` in it. */
static cJSON *chat_body(const WebhookStyle *style, const Buffer *text) {
    cJSON *body = json_parse(style->body, IGNORED); /* it is our own */
    json_set_buffer(body, style->text_key, text);
    return body;
}

bool chat_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const WebhookStyle *style = &route_type(route)->style;
    Pings pings = chat_pings(route, message);
    AUTO(Buffer) text = {0}, code = {0};
    if (!message_add_code(&code, message, post->store, CHAT_CODE_LIMIT, &outcome->error))
        return false;
    chat_add_mentions(&text, style, &pings);
    chat_compose(&text, style, message, buffer_text(&code));
    AUTO(HttpRequest) request = {route->target}, retry = {route->target};
    json_print(&request.body, chat_body(style, &text));
    if (post_json(post, route, &request, outcome))
        return true;

    /* Google Chat can be added as slack+URL. It then names the key of Slack's that it refuses. */
    if (route->kind != ROUTE_SLACK || request.status != 400 ||
        !strstr(buffer_text(&request.reply.data), "unfurl_links"))
        return false;
    *outcome = (Outcome){0};
    json_print(&retry.body, chat_body(&route_types[ROUTE_GCHAT].style, &text));
    return post_json(post, route, &retry, outcome);
}

/* Discord */

/* Lets a message ping these users and nobody else, whatever its text holds. */
static void allow_mentions(cJSON *body, const Pings *pings) {
    cJSON *allowed = cJSON_AddObjectToObject(body, "allowed_mentions");
    cJSON_AddArrayToObject(allowed, "parse");
    if (pings->count == 0)
        return;
    cJSON *users = cJSON_AddArrayToObject(allowed, "users");
    FOR_EACH (mention, pings)
        json_append(users, json_text(mention->id));
}

/* The first file turns the request into a form, whose first part is the JSON. */
static void attach(HttpRequest *request, const char *filename, const char *type,
                   const Buffer *data) {
    if (request->part_count == 0)
        request->parts[request->part_count++] =
            (FormPart){"payload_json", .type = "application/json", .data = &request->body};
    const char *field = formatted("files[%zu]", request->part_count - 1);
    request->parts[request->part_count++] = (FormPart){field, filename, type, .data = data};
}

bool discord_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const WebhookStyle *style = &route_type(route)->style;
    Pings pings = chat_pings(route, message);
    AUTO(Buffer) text = {0}, code = {0}, picture = {0};
    if (!message_add_code(&code, message, post->store, SIZE_MAX, &outcome->error))
        return false;
    AUTO(HttpRequest) request = {route->target};
    chat_add_mentions(&text, style, &pings);
    size_t start = text.length;
    bool fits = chat_compose(&text, style, message, buffer_text(&code));
    if (!fits && code.length > 0) {
        buffer_truncate(&text, start);
        chat_compose(&text, style, message, "");
        attach(&request, "turn.txt", "text/plain", &code);
    }
    if (message_has_board(message)) {
        picture_draw(&picture, PICTURE_PNG, stored_header(message->match), &message->game);
        attach(&request, "board.png", "image/png", &picture);
    }
    cJSON *body = chat_body(style, &text);
    allow_mentions(body, &pings);
    json_print(&request.body, body);
    request_add_header(&request, "User-Agent: DiscordBot (grasshopper, " VERSION ")");
    request_add_query(&request, "wait=true"); /* else a message that was not saved gives no error */
    return post_json(post, route, &request, outcome);
}

/* Teams */

/* Appends an object of this type to `list`, and returns it. */
static cJSON *add_element(cJSON *list, const char *type) {
    cJSON *element = cJSON_CreateObject();
    json_set_text(element, "type", type);
    json_append(list, element);
    return element;
}

/* A mention is a tag in a TextBlock, and an entity that says who is meant. */
static void add_mention(cJSON *blocks, cJSON *entities, const char *tag, const char *id) {
    json_set_text(add_element(blocks, "TextBlock"), "text", tag);
    cJSON *entity = add_element(entities, "mention");
    json_set_text(entity, "text", tag);
    cJSON *user = cJSON_AddObjectToObject(entity, "mentioned");
    json_set_text(user, "id", id);
    json_set_text(user, "name", id);
}

/* Cuts up `text` at each line that is a fence. Every second piece needs a fixed width. The pieces
 * go into TextRuns, because a TextBlock would read Markdown in the players' words. */
static void add_paragraphs(cJSON *blocks, char *text, const char *fence) {
    for (bool is_fixed = false; text && *text; is_fixed = !is_fixed) {
        AUTO(Buffer) piece = {0};
        for (const char *line; (line = text_next_line(&text)) && !same_text(line, fence);)
            buffer_printf(&piece, "%s%s", piece.length > 0 ? "\n" : "", line);
        if (piece.length == 0)
            continue;
        cJSON *block = add_element(blocks, "RichTextBlock");
        cJSON *run = add_element(cJSON_AddArrayToObject(block, "inlines"), "TextRun");
        json_set_buffer(run, "text", &piece);
        json_set_text(run, "fontType", is_fixed ? "Monospace" : "Default");
    }
}

bool teams_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const WebhookStyle *style = &route_type(route)->style;
    Pings pings = chat_pings(route, message);
    AUTO(Buffer) text = {0}, code = {0};
    if (!message_add_code(&code, message, post->store, CHAT_CODE_LIMIT, &outcome->error))
        return false;
    chat_compose(&text, style, message, buffer_text(&code));
    cJSON *blocks = cJSON_CreateArray(), *entities = cJSON_CreateArray();
    FOR_EACH (mention, &pings)
        add_mention(blocks, entities, chat_mention(style, mention), mention->id);
    add_paragraphs(blocks, text.data, style->markup->open);

    AUTO(HttpRequest) request = {route->target};
    Buffer *body = &request.body;
    buffer_add(body, "{\"type\":\"message\",\"attachments\":[{"
                     "\"contentType\":\"application/vnd.microsoft.card.adaptive\","
                     "\"contentUrl\":null,\"content\":{\"type\":\"AdaptiveCard\","
                     "\"$schema\":\"http://adaptivecards.io/schemas/adaptive-card.json\","
                     "\"version\":\"1.4\",\"body\":");
    json_print(body, blocks);
    buffer_add(body, ",\"msteams\":{\"width\":\"Full\",\"entities\":");
    json_print(body, entities);
    buffer_add(body, "}}}]}");
    return post_json(post, route, &request, outcome);
}
