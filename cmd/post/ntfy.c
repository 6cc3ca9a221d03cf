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

static void start_post(HttpRequest *request, const Route *route) {
    buffer_add(&request->url, route->target);
    buffer_add(&request->headers, "Content-Type: text/plain; charset=utf-8\nTitle: Grasshopper\n");
}

static void add_quietly(HttpRequest *request, const Buffer *code) {
    buffer_add(&request->headers, "Priority: 1\nFirebase: no\n");
    buffer_printf(&request->body, "For 'grasshopper sync'; there is no news in it.\n%s",
                  buffer_text(code));
}

/* A message that is to be shown later is kept until then, and a poll can ask for it at once. The
 * first release does not, and a server may refuse the delay; so this is never counted on. */
static void leave_copy(Post *post, const Route *route, const Buffer *code) {
    HttpRequest request = {0};
    start_post(&request, route);
    add_quietly(&request, code);
    buffer_add(&request.headers, "Delay: 3d\n");
    (void)http_perform(post, &request, &(Outcome){0});
    request_release(&request);
}

static bool is_latest_turn(const Notice *notice) {
    const Entry *entry = notice->entry;
    return notice->kind == NOTICE_NEWS && entry && stored_is_remote(notice->match) &&
           entry->number == notice->match->copy.log.chains[entry->seat].length;
}

bool ntfy_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome) {
    HttpRequest request = {0};
    Buffer code = {0};
    bool ok = notice_add_code(&code, notice, post->store, CHAT_CODE_LIMIT, &outcome->error);
    start_post(&request, route);
    if (notice->quiet)
        add_quietly(&request, &code);
    else
        chat_compose(&request.body, &dialect, notice, buffer_text(&code));
    ok = ok && http_perform(post, &request, outcome);
    outcome->kept = time_kept(&request);
    if (ok && is_latest_turn(notice))
        leave_copy(post, route, &code);
    request_release(&request);
    buffer_release(&code);
    return ok;
}

/* The cursor's first line is the id of a message up to which all have been dealt with. Below it are
 * the ids in the last answer, since those that are still to be shown come in every one. */

static bool is_message_id(const char *id) {
    return id && id[0] && strlen(id) < 40 && !id[strspn(id, ASCII_LETTERS ASCII_DIGITS)];
}

typedef struct {
    Fetch *fetch;
    Formatted last;
    Buffer taken;
    bool left_some;
} Poll;

static void take_line(Poll *poll, const char *line) {
    Fetch *fetch = poll->fetch;
    Error error = {0};
    cJSON *item = json_parse(line, &error);
    const char *event = json_string(item, "event"), *id = json_string(item, "id");
    const char *message = json_string(item, "message");
    poll->left_some |= error.code == ERR_NO_MEMORY;
    if (event && strcmp(event, "message") == 0 && message && is_message_id(id)) {
        bool taken = strstr(fetch->old_cursor, formatted("\n%s\n", id).text) ||
                     fetch->take(fetch->context, message, strlen(message), 0);
        poll->left_some |= !taken;
        poll->last = formatted("%s", id);
        if (taken)
            buffer_printf(&poll->taken, "%s\n", id);
    }
    cJSON_Delete(item);
}

bool ntfy_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    HttpRequest request = {.reply.limit = MAX_CACHE_BYTES};
    Formatted since = formatted("%.*s", (int)strcspn(fetch->old_cursor, "\n"), fetch->old_cursor);
    Poll poll = {fetch, since};
    int path = (int)strcspn(route->target, "?#");
    buffer_printf(&request.url, "%.*s/json%s", path, route->target, route->target + path);
    request_add_query(&request, "poll=1&scheduled=1&since=");
    buffer_add(&request.url, is_message_id(since.text) ? since.text : "all");
    bool ok = http_perform(post, &request, outcome);
    char *rest = request.reply.data.data;
    for (const char *line; ok && (line = text_next_line(&rest));)
        take_line(&poll, line);
    if (poll.taken.length > 0)
        buffer_printf(&fetch->cursor, "%s\n%s", poll.left_some ? since.text : poll.last.text,
                      buffer_borrow(&fetch->cursor, &poll.taken));
    buffer_release(&poll.taken);
    request_release(&request);
    return ok;
}
