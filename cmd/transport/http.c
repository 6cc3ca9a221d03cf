#include "cmd/transport/http.h"

enum { SHORT_ANSWER = 64 * 1024 };

void request_add_header(HttpRequest *request, const char *line) {
    request->headers = memory_check(curl_slist_append(request->headers, line));
}

void request_add_query(HttpRequest *request, const char *pair) {
    const char *url = formatted("%.*s", (int)strcspn(request->url, "#"), request->url);
    request->url = formatted("%s%c%s", url, strchr(url, '?') ? '&' : '?', pair);
}

void request_release(HttpRequest *request) {
    curl_slist_free_all(request->headers);
    buffer_release(&request->body);
    buffer_release(&request->reply.data);
}

/* Explaining a refusal */

/* How long the server asks us to wait. That is in the Retry-After header, or in the body, where
 * Discord gives fractions of a second too and Telegram has it under "parameters". */
static Time requested_wait(const Post *post, const cJSON *answer) {
    curl_off_t header = 0;
    if (curl_easy_getinfo(post->curl, CURLINFO_RETRY_AFTER, &header) != CURLE_OK || header < 0)
        header = 0;
    const cJSON *parameters = json_get(answer, "parameters");
    double seconds =
        cJSON_GetNumberValue(json_get(parameters ? parameters : answer, "retry_after"));
    if (seconds > (double)header && seconds < (double)DAY)
        return (Time)(seconds + 0.999);
    return time_min(header, DAY);
}

static const char *advice(const HttpRequest *request) {
    long status = request->status;
    bool has_moved = status / 100 == 3, is_missing = status == 404 || status == 410;
    if ((has_moved || is_missing) && topic_is_of_link(request->url))
        return "no ntfy server answers at the link's address";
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

/* Whether `text` quotes a secret piece of the URL, as some servers' errors do. The host is no
 * secret, nor is a name in the query, nor a word as short as "hooks" in the middle of the path. */
static bool holds_secret(const char *url, const char *text) {
    Url parts = url_split(url);
    const char *at = parts.login.length > 0 ? parts.login.start : parts.path.start;
    for (; *at; at += *at != '\0') {
        const char *piece = formatted("%.*s", (int)strcspn(at, "/?&=#,:@"), at);
        at += strlen(piece);
        bool is_last = !at[0] || strchr("?#@", at[0]);
        if (strlen(piece) >= (is_last ? 3U : 9U) && *at != '=' && strstr(text, piece))
            return true;
    }
    return false;
}

/* The string at "KEY" or "KEY.KEY"; NULL where there is none, or `path` is NULL. */
static const char *string_at(const cJSON *answer, const char *path) {
    char key[32];
    while (path && scan_until(&path, ".", key, sizeof key)) {
        answer = json_get(answer, key);
        if (!scan_text(&path, "."))
            return cJSON_GetStringValue(answer);
    }
    return NULL;
}

/* The server's own explanation. It may be another service than its route says, so every service's
 * key is tried. Slack answers in plain words. */
static const char *reason_of(const HttpRequest *request, const cJSON *answer) {
    const char *body = buffer_text(&request->reply.data);
    const char *words = string_at(answer, request->reason_key);
    for (RouteKind kind = 0; !words && kind < ROUTE_KIND_COUNT; kind++)
        words = string_at(answer, route_types[kind].style.reason);
    if (!words)
        words = strpbrk(body, "<{") ? "" : body;
    return holds_secret(request->url, words) ? "" : transfer_reason(words);
}

/* The request */

static curl_mime *new_form(const Post *post, const HttpRequest *request) {
    curl_mime *form = memory_check(curl_mime_init(post->curl));
    for (size_t i = 0; i < request->part_count; i++) {
        FormPart source = request->parts[i];
        curl_mimepart *part = memory_check(curl_mime_addpart(form));
        if (curl_mime_name(part, source.field) || curl_mime_filename(part, source.filename) ||
            curl_mime_type(part, source.type) ||
            curl_mime_data(part, buffer_text(source.data), source.data->length))
            out_of_memory();
    }
    return form;
}

bool http_perform(Post *post, HttpRequest *request, Outcome *outcome) {
    const Buffer *body = &request->body;
    curl_mime *form = NULL;
    if (request->reply.limit == 0)
        request->reply.limit = SHORT_ANSWER;
    transfer_begin(post, request->url, "http,https", &request->reply);
    request_add_header(request, "Expect:"); /* else libcurl waits for leave to send a long body */
    SET_OPTION(post, CURLOPT_HTTPHEADER, request->headers);
    SET_OPTION(post, CURLOPT_USERAGENT, "grasshopper/" VERSION);
    if (request->follows_redirects) {
        SET_OPTION(post, CURLOPT_FOLLOWLOCATION, 1L);
        SET_OPTION(post, CURLOPT_MAXREDIRS, 5L);
    }
    if (request->part_count > 0) {
        form = new_form(post, request);
        SET_OPTION(post, CURLOPT_MIMEPOST, form);
    } else if (body->data) {
        SET_OPTION(post, CURLOPT_POSTFIELDSIZE, (long)body->length);
        SET_OPTION(post, CURLOPT_POSTFIELDS, body->data);
    }
    bool is_post = form || body->data;
    CURLcode code = transfer_perform(post);
    curl_mime_free(form);

    long status = 0;
    (void)curl_easy_getinfo(post->curl, CURLINFO_RESPONSE_CODE, &status); /* 0 is a failure too */
    request->status = status;
    struct curl_header *header;
    request->is_truncated = status && curl_easy_header(post->curl, "X-Messages-Truncated", 0,
                                                       CURLH_HEADER, -1, &header) == CURLHE_OK;
    /* A post has been taken once its status says so, however the rest of the answer goes. */
    if (status / 100 == 2 && (is_post || code == CURLE_OK || request->reply.cut))
        return true;
    if (status < 300)
        return transfer_fail(post, code, outcome);
    AUTO_JSON cJSON *answer = json_parse(buffer_text(&request->reply.data), IGNORED);
    outcome->gone = status == 410;
    outcome->host_down = code == CURLE_OPERATION_TIMEDOUT;
    outcome->wait = requested_wait(post, answer);
    return FAIL(&outcome->error, ERR_IO, "HTTP %ld%s: %s", status, reason_of(request, answer),
                advice(request));
}
