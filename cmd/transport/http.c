#include "cmd/transport/http.h"

#include "core/base/scan.h"
#include "core/base/version.h"
#include "core/link/secret.h"
#include "core/text/decode.h"
#include "core/text/url.h"

enum { SHORT_ANSWER = 64 * 1024 };

void request_json(HttpRequest *request, const char *url, cJSON *body) {
    buffer_add(&request->url, url);
    buffer_add(&request->headers, "Content-Type: application/json\n");
    json_print(&request->body, body);
}

void request_add_query(HttpRequest *request, const char *pair) {
    buffer_truncate(&request->url, strcspn(buffer_text(&request->url), "#"));
    buffer_printf(&request->url, "%c%s", strchr(buffer_text(&request->url), '?') ? '&' : '?', pair);
}

void request_release(HttpRequest *request) {
    buffer_release(&request->url);
    buffer_release(&request->headers);
    buffer_release(&request->body);
    buffer_release(&request->reply.data);
}

static bool set_headers(Post *post, HttpRequest *request, struct curl_slist **list) {
    char *rest = request->headers.data;
    for (const char *line; (line = text_next_line(&rest));)
        if (!transfer_list_add(list, line))
            return false;
    return transfer_list_add(list, "Expect:") && SET_OPTION(post, CURLOPT_HTTPHEADER, *list) &&
           SET_OPTION(post, CURLOPT_USERAGENT, "grasshopper/" VERSION);
}

static bool add_part(curl_mime *form, const FormPart *source) {
    curl_mimepart *part = curl_mime_addpart(form);
    return part && curl_mime_name(part, source->field) == CURLE_OK &&
           curl_mime_filename(part, source->filename) == CURLE_OK &&
           curl_mime_type(part, source->type) == CURLE_OK &&
           curl_mime_data(part, buffer_text(source->data), source->data->length) == CURLE_OK;
}

static bool set_body(Post *post, const HttpRequest *request, curl_mime **form) {
    if (request->part_count == 0)
        return !request->body.data ||
               (SET_OPTION(post, CURLOPT_POSTFIELDSIZE, (long)request->body.length) &&
                SET_OPTION(post, CURLOPT_POSTFIELDS, request->body.data));
    *form = curl_mime_init(post->curl);
    for (size_t i = 0; *form && i < request->part_count; i++)
        if (!add_part(*form, &request->parts[i]))
            return false;
    return *form && SET_OPTION(post, CURLOPT_MIMEPOST, *form);
}

/* From the Retry-After header; or from the body, where Discord has the fraction too and Telegram
 * has it under "parameters". */
static Time requested_wait(const Post *post, const HttpRequest *request) {
    curl_off_t header = 0;
    if (curl_easy_getinfo(post->curl, CURLINFO_RETRY_AFTER, &header) != CURLE_OK || header < 0)
        header = 0;
    AUTO_JSON cJSON *body = json_parse(buffer_text(&request->reply.data), IGNORED);
    const cJSON *parameters = json_get(body, "parameters");
    double seconds = cJSON_GetNumberValue(json_get(parameters ? parameters : body, "retry_after"));
    if (seconds > (double)header && seconds < (double)DAY)
        return (Time)(seconds + 0.999);
    return header < DAY ? (Time)header : DAY;
}

static const char *advice(const HttpRequest *request) {
    long status = request->status;
    bool has_moved = status >= 300 && status < 400, is_missing = status == 404 || status == 410;
    if ((has_moved || is_missing) && topic_is_of_link(request->url.data))
        return "no ntfy server answers at the link's relay";
    if (has_moved)
        return "the address has moved; add the new one as a route, then remove this one";
    if (status == 401 || status == 403)
        return "the server refuses the route's login or token";
    if (is_missing)
        return "there is no such address; add the right one as a route, then remove this one";
    if (status == 429)
        return "the server asks for fewer requests";
    return status >= 500 ? "the server has a fault" : "the server refuses the request";
}

/* Some servers quote the address that they were asked for. The host is no secret, nor a name in the
 * query, nor a word as short as "hooks". */
static bool holds_secret(const char *url, const char *text) {
    Url parts = url_split(url);
    const char *at = parts.login.length > 0 ? parts.login.start : parts.path.start;
    for (; *at; at += *at != '\0') {
        const char *part = formatted("%.*s", (int)strcspn(at, "/?&=#,:@"), at);
        at += strlen(part);
        bool is_last = !at[0] || strchr("?#@", at[0]);
        if (strlen(part) >= (is_last ? 3U : 9U) && *at != '=' && strstr(text, part))
            return true;
    }
    return false;
}

/* `path` is as WebhookStyle's `reason`. */
static const char *string_at(const cJSON *answer, const char *path) {
    char key[32];
    while (path && scan_until(&path, ".", key, sizeof key)) {
        answer = json_get(answer, key);
        if (!scan_text(&path, "."))
            return cJSON_GetStringValue(answer);
    }
    return NULL;
}

/* A server may be of another kind than its route says. Slack answers in plain words. */
static const char *reason_of(const HttpRequest *request) {
    const char *body = buffer_text(&request->reply.data);
    AUTO_JSON cJSON *answer = json_parse(body, IGNORED);
    const char *words = string_at(answer, request->reason);
    for (RouteKind kind = 0; !words && kind < ROUTE_KIND_COUNT; kind++)
        words = string_at(answer, route_types[kind].style.reason);
    words = words ? words : strpbrk(body, "<{") ? "" : body;
    return transfer_reason(holds_secret(request->url.data, words) ? "" : words);
}

static bool read_outcome(const Post *post, HttpRequest *request, CURLcode code, Outcome *outcome) {
    bool posted = request->body.data || request->part_count > 0;
    if (curl_easy_getinfo(post->curl, CURLINFO_RESPONSE_CODE, &request->status) != CURLE_OK)
        request->status = 0;
    bool accepted = request->status >= 200 && request->status < 300;
    /* A post is taken once its status says so, however the rest of the answer goes. */
    if (accepted && (posted || code == CURLE_OK || request->reply.cut))
        return true;
    if (accepted || request->status < 200)
        return transfer_fail(post, code, outcome);
    outcome->gone = request->status == 410;
    outcome->host_down = code == CURLE_OPERATION_TIMEDOUT;
    outcome->wait = requested_wait(post, request);
    return FAIL(&outcome->error, ERR_IO, "HTTP %ld%s: %s", request->status, reason_of(request),
                advice(request));
}

bool http_perform(Post *post, HttpRequest *request, Outcome *outcome) {
    struct curl_slist *headers = NULL;
    curl_mime *form = NULL;
    if (request->reply.limit == 0)
        request->reply.limit = SHORT_ANSWER;

    bool ok = transfer_begin(post, request->url.data, "http,https", &request->reply, outcome);
    if (ok && !(set_headers(post, request, &headers) && set_body(post, request, &form)))
        out_of_memory();
    if (ok)
        ok = read_outcome(post, request, curl_easy_perform(post->curl), outcome);
    curl_mime_free(form);
    curl_slist_free_all(headers);
    return ok;
}
