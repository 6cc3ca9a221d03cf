/* ntfy, which rings a phone, and relays turns both ways for as long as it keeps a message. */
#include <string.h>

#include "cmd/post/chat.h"
#include "cmd/post/http.h"
#include "cmd/view/board.h"
#include "core/base/scan.h"
#include "core/text/text.h"

enum { MAX_CACHE_BYTES = 16 * MEGABYTE };

static void add_board(Buffer *out, const Notice *notice) {
    board_draw_emoji(out, game_position(&notice->game));
    board_add_scores(out, STYLE_NARROW, &notice->match->copy.log.header, &notice->game);
    if (notice->game.phase == PHASE_PLAYING)
        board_add_moves(out, STYLE_NARROW, game_position(&notice->game));
}

/* From 4096 bytes on, the server makes a short-lived attachment of the message. */
static const Dialect dialect = {4000, NULL, "", add_board};

/* A span, not a time, so that the server's clock need not agree with ours. */
static Time time_kept(const HttpRequest *request) {
    int64_t stored = 0, expires = 0;
    cJSON *answer = json_parse(buffer_text(&request->reply.data), IGNORED);
    bool told = json_number(answer, "time", TIME_MAX, &stored, IGNORED) &&
                json_number(answer, "expires", TIME_MAX, &expires, IGNORED) && expires > stored;
    cJSON_Delete(answer);
    return told && expires - stored < 12 * HOUR ? expires - stored : 12 * HOUR;
}

bool ntfy_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome) {
    HttpRequest request = {0};
    Buffer code = {0};
    bool ok = notice_add_code(&code, notice, post->store, CHAT_CODE_LIMIT, &outcome->error);
    buffer_add(&request.url, route->target);
    buffer_add(&request.headers, "Content-Type: text/plain; charset=utf-8\nTitle: Grasshopper\n");
    if (notice->quiet) {
        buffer_add(&request.headers, "Priority: 1\nFirebase: no\n");
        buffer_printf(&request.body, "For 'grasshopper sync'; there is no news in it.\n%s",
                      buffer_text(&code));
    } else {
        chat_compose(&request.body, &dialect, notice, buffer_text(&code));
    }
    ok = ok && http_perform(post, &request, outcome);
    outcome->kept = time_kept(&request);
    request_release(&request);
    buffer_release(&code);
    return ok;
}

static bool is_message_id(const char *id) {
    return id && id[0] && strlen(id) < 40 && !id[strspn(id, ASCII_LETTERS ASCII_DIGITS)];
}

/* The cursor is the id of the last message up to which all have been dealt with. */
static void take_line(const char *line, Fetch *fetch, bool *all_taken) {
    Error error = {0};
    cJSON *item = json_parse(line, &error);
    const char *event = json_string(item, "event"), *id = json_string(item, "id");
    const char *message = json_string(item, "message");
    *all_taken &= error.code != ERR_NO_MEMORY;
    if (event && strcmp(event, "message") == 0 && message && is_message_id(id)) {
        *all_taken &= fetch->take(fetch->context, message, strlen(message), 0);
        if (*all_taken) {
            buffer_truncate(&fetch->cursor, 0);
            buffer_add(&fetch->cursor, id);
        }
    }
    cJSON_Delete(item);
}

bool ntfy_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    HttpRequest request = {.reply.limit = MAX_CACHE_BYTES};
    int path = (int)strcspn(route->target, "?#");
    buffer_printf(&request.url, "%.*s/json%s", path, route->target, route->target + path);
    request_add_query(&request, "poll=1&since=");
    buffer_add(&request.url, is_message_id(fetch->old_cursor) ? fetch->old_cursor : "all");
    bool ok = http_perform(post, &request, outcome);
    char *rest = request.reply.data.data;
    bool all_taken = true;
    for (const char *line; ok && (line = text_next_line(&rest));)
        take_line(line, fetch, &all_taken);
    request_release(&request);
    return ok;
}
