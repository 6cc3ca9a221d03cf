/* ntfy, which rings a phone. */

#include "cmd/post/chat.h"
#include "cmd/post/http.h"
#include "cmd/view/board.h"

static void add_board(Buffer *out, const Notice *notice) {
    board_draw_emoji(out, game_position(&notice->game));
    board_add_scores(out, STYLE_NARROW, &notice->file->match.header, &notice->game);
    if (notice->game.phase == PHASE_PLAYING)
        board_add_moves(out, STYLE_NARROW, game_position(&notice->game));
}

/* From 4096 bytes on, the server makes a short-lived attachment of the message. */
static const Dialect dialect = {4000, NULL, "", add_board};

bool ntfy_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome) {
    Request request = {0};
    buffer_add(&request.url, route->target);
    buffer_add(&request.headers, "Content-Type: text/plain; charset=utf-8\nTitle: Grasshopper\n");
    chat_compose(&request.body, &dialect, notice, "");
    bool ok = http_perform(post, &request, outcome);
    request_release(&request);
    return ok;
}
