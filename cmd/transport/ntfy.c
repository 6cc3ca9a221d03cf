/* ntfy, which rings a phone, and relays turns both ways for as long as it keeps a message. */
#include "cmd/transport/ntfy.h"

#include "cmd/transport/parts.h"
#include "cmd/view/chat.h"

#define FOR_SYNC "For 'grasshopper sync'; there is no news in it.\n"

enum { DAILY_QUOTA = 42908 };

bool ntfy_perform(Post *post, HttpRequest *request, Outcome *outcome) {
    if (http_perform(post, request, outcome))
        return true;
    long status = request->status;
    outcome->bad_topic = status == 400 || status == 403 || status == 404 || status == 414;
    if (status != 429)
        return false;
    AUTO_JSON cJSON *answer = json_parse(buffer_text(&request->reply.data), IGNORED);
    bool is_quota = cJSON_GetNumberValue(json_get(answer, "code")) == DAILY_QUOTA;
    outcome->limit = is_quota ? LIMIT_POSTS : LIMIT_REQUESTS;
    outcome->host_down = !is_quota;
    if (is_quota && outcome->wait == 0)
        outcome->wait = HOUR;
    return false;
}

/* Spans, not times, so that the server's clock need not agree with ours. */
static Time time_kept(const HttpRequest *request) {
    int64_t shown = 0, expires = 0;
    AUTO_JSON cJSON *answer = json_parse(buffer_text(&request->reply.data), IGNORED);
    bool told = json_number(answer, "time", TIME_MAX, &shown, IGNORED) &&
                json_number(answer, "expires", TIME_MAX, &expires, IGNORED) && expires > shown;
    return told && expires - shown < 12 * HOUR ? expires - shown : 12 * HOUR;
}

static void start_post(HttpRequest *request, const Route *route) {
    buffer_add(&request->url, route->target);
    buffer_add(&request->headers, "Content-Type: text/plain; charset=utf-8\nTitle: Grasshopper\n");
}

static void add_quietly(HttpRequest *request, const char *preface, const Buffer *text) {
    buffer_add(&request->headers, "Priority: 1\nFirebase: no\n");
    buffer_printf(&request->body, "%s%s", preface, buffer_text(text));
}

/* The relay keeps a delayed message until after it is due, and a poll can ask for it at once. The
 * copy is posted before the message that rings, so that after a failure both can be tried again
 * without ringing twice. A server that allows no such delay is no failure, and leaves `kept` 0. */
static bool leave_copy(Post *post, const Route *route, const char *preface, const Buffer *text,
                       Outcome *outcome) {
    AUTO(HttpRequest) request = {0};
    start_post(&request, route);
    add_quietly(&request, preface, text);
    buffer_printf(&request.headers, "Delay: %dd\n", (int)(RELAY_MEMORY / DAY));
    bool left = ntfy_perform(post, &request, outcome), ok = left || request.status == 400;
    if (ok)
        *outcome = (Outcome){.kept = left ? RELAY_MEMORY + time_kept(&request) : 0};
    return ok;
}

static bool publish_now(Post *post, const Route *route, const Posting *posting, Outcome *outcome) {
    AUTO(HttpRequest) request = {0};
    start_post(&request, route);
    if (posting->priority == RINGS)
        buffer_add(&request.body, buffer_text(posting->text));
    else
        add_quietly(&request, "", posting->text);
    if (posting->click)
        buffer_printf(&request.headers, "Click: %s\n", posting->click);
    bool ok = ntfy_perform(post, &request, outcome);
    outcome->kept = time_max(outcome->kept, time_kept(&request));
    return ok;
}

bool ntfy_publish(Post *post, const Route *route, const Posting *posting, Outcome *outcome) {
    bool lasts = posting->priority == LASTS || posting->priority == SHOWS_NOW_AND_LASTS;
    if (lasts && !leave_copy(post, route, "", posting->text, outcome))
        return false;
    return (posting->priority == LASTS && outcome->kept) ||
           publish_now(post, route, posting, outcome);
}

static bool publish_in_parts(Post *post, const Route *route, const Buffer *code, Priority priority,
                             Outcome *outcome) {
    bool ok = true;
    for (unsigned number = 1; ok && number <= parts_count(code); number++) {
        AUTO(Buffer) part = {0};
        parts_add(&part, code, number);
        ok = ntfy_publish(post, route, &(Posting){&part, priority}, outcome);
    }
    return ok;
}

static bool needs_copy(const Message *message) {
    return message->kind == MESSAGE_NEWS && stored_is_remote(message->match) &&
           !delivery_is_confirmed(message->match);
}

static bool send_message(Post *post, const Route *route, const Message *message, const Buffer *code,
                         Outcome *outcome) {
    AUTO(HttpRequest) request = {0};
    start_post(&request, route);
    if (message->quiet)
        add_quietly(&request, FOR_SYNC, code);
    else
        chat_compose(&request.body, &route_type(route)->style, message, buffer_text(code));
    bool ok = (!needs_copy(message) || leave_copy(post, route, FOR_SYNC, code, outcome)) &&
              ntfy_perform(post, &request, outcome);
    outcome->kept = time_max(outcome->kept, time_kept(&request));
    return ok;
}

bool ntfy_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    Priority priority = message->quiet ? LASTS : SHOWS_NOW_AND_LASTS;
    if (message->event_message)
        return publish_in_parts(post, route, message->event_message->letter, priority, outcome);
    AUTO(Buffer) code = {0};
    bool ok = message_add_code(&code, message, post->store, CHAT_CODE_LIMIT, &outcome->error);
    bool goes_in_parts =
        message->is_whole || (parts_count(&code) > 1 && stored_is_in_event(message->match));
    ok = ok && (goes_in_parts ? publish_in_parts(post, route, &code, priority, outcome)
                              : send_message(post, route, message, &code, outcome));
    return ok;
}
