/* Discord's webhooks. */

#include "cmd/post/chat.h"
#include "cmd/post/http.h"
#include "cmd/view/picture.h"
#include "core/base/version.h"

enum { SUPPRESS_LINK_PREVIEWS = 4 };

static const char *escape(const char *at, bool fenced) {
    static const char *const escapes[] = {"\\\\", "\\*", "\\_", "\\~", "\\|", "\\[", "\\]", "\\<"};
    for (size_t i = 0; !fenced && i < COUNT_OF(escapes); i++)
        if (*at == escapes[i][1])
            return escapes[i];
    return chat_defuse(at);
}

static const Dialect dialect = {2000, escape, "```", notice_add_board};

static cJSON *allowed_mentions(const Route *route) {
    cJSON *allowed = cJSON_CreateObject();
    json_set(allowed, "parse", cJSON_CreateArray());
    if (route->mention[0]) {
        cJSON *users = cJSON_CreateArray();
        json_append(users, json_text(route->mention));
        json_set(allowed, "users", users);
    }
    return allowed;
}

/* Returns whether everything fitted. */
static bool compose(Buffer *text, const Route *route, const Notice *notice, const char *code) {
    buffer_truncate(text, 0);
    if (route->mention[0])
        buffer_printf(text, "<@%s> ", route->mention);
    return chat_compose(text, &dialect, notice, code);
}

static void attach(HttpRequest *request, const char *filename, const char *type,
                   const Buffer *data) {
    static const char *const fields[] = {"payload_json", "files[0]", "files[1]"};
    request->parts[request->part_count] =
        (FormPart){fields[request->part_count], filename, type, data};
    request->part_count++;
}

bool discord_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome) {
    Buffer text = {0}, code = {0}, picture = {0};
    HttpRequest request = {0};
    cJSON *body = cJSON_CreateObject();
    bool ok = notice_add_code(&code, notice, post->store, SIZE_MAX, &outcome->error);
    attach(&request, NULL, "application/json", &request.body);
    if (!compose(&text, route, notice, buffer_text(&code)) && code.length > 0) {
        compose(&text, route, notice, "");
        attach(&request, "turn.txt", "text/plain", &code);
    }
    if (notice_has_board(notice)) {
        picture_draw(&picture, PICTURE_PNG, &notice->match->copy.log.header, &notice->game);
        attach(&request, "board.png", "image/png", &picture);
    }
    json_set_buffer(body, "content", &text);
    json_set(body, "allowed_mentions", allowed_mentions(route));
    json_set_number(body, "flags", SUPPRESS_LINK_PREVIEWS);
    request_json(&request, route->target, body);
    if (request.part_count == 1)
        request.part_count = 0; /* with no file, the JSON needs no form around it */
    else
        buffer_truncate(&request.headers, 0);
    buffer_add(&request.headers, "User-Agent: DiscordBot (grasshopper, " VERSION ")\n");
    request_add_query(&request, "wait=true"); /* else a message that was not saved gives no error */
    ok = ok && http_perform(post, &request, outcome);
    outcome->gone |= request.status == 404; /* asking again gets our address restricted */
    request_release(&request);
    buffer_release(&text);
    buffer_release(&code);
    buffer_release(&picture);
    return ok;
}
