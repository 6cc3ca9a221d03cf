#include "cmd/view/chat.h"

#include "cmd/view/board.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/text/text.h"

typedef enum { EVERYTHING, NO_BOARD, NO_HISTORY, SHORT_REMARKS, ONLY_CODE } Detail;

enum { SHORT_REMARK_BYTES = 120 };

/* Mentions */

static bool has_ping(const Pings *pings, const Mention *mention) {
    return pings->count > 0 && strcmp(pings->items[0].id, mention->id) == 0;
}

Pings chat_pings(const Route *route, const Message *message) {
    Pings pings = {.count = 0};
    const char *awaited = message_awaited_player(message);
    Mention mention;
    if (mentions_find(&route->mentions, "", &mention))
        pings.items[pings.count++] = mention;
    if (awaited && mentions_find(&route->mentions, awaited, &mention) &&
        !has_ping(&pings, &mention))
        pings.items[pings.count++] = mention;
    return pings;
}

const char *chat_mention(const WebhookStyle *style, const Mention *mention) {
    bool is_number = !mention->id[strspn(mention->id, ASCII_DIGITS)];
    MentionForm form = is_number && style->by_number.before ? style->by_number : style->mention;
    return formatted("%s%s%s", form.before, mention->id, form.after);
}

void chat_add_mentions(Buffer *out, const WebhookStyle *style, const Pings *pings) {
    for (size_t i = 0; i < pings->count; i++)
        buffer_printf(out, "%s ", chat_mention(style, &pings->items[i]));
}

/* The message */

/* Adds `text`, and releases it. `escapes` may be NULL. */
static void add_escaped(Buffer *out, const Escape *escapes, Buffer *text) {
    for (const char *at = buffer_text(text); *at;) {
        const Escape *escape = escapes;
        while (escape && escape->from && !scan_text(&at, escape->from))
            escape++;
        if (escape && escape->from)
            buffer_add(out, escape->to);
        else
            buffer_add_char(out, *at++);
    }
    buffer_release(text);
}

/* Begun with our own words, a line cannot be a heading, a quotation or a command. */
static void add_remarks(Buffer *text, const Message *message, size_t limit) {
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = message_next_remark(message, &done));) {
        const char *remark = words_remark(&message->match->copy.log.header, entry);
        size_t shown = text_prefix(remark, limit);
        buffer_printf(text, "From %.*s%s\n", (int)shown, remark, remark[shown] ? "..." : "");
    }
}

static void add_words(Buffer *out, const Markup *markup, const Message *message, Detail detail) {
    const char *earlier = message_earlier(message, false);
    Buffer text = {0};
    if (message->match)
        buffer_printf(&text, "%s: ", message->match->name);
    buffer_printf(&text, "%s\n", detail == ONLY_CODE ? "a new turn." : message_headline(message));
    if (detail < ONLY_CODE)
        add_remarks(&text, message,
                    detail == SHORT_REMARKS ? SHORT_REMARK_BYTES : MAX_REMARK_BYTES);
    if (detail < NO_HISTORY && earlier[0])
        buffer_printf(&text, "%s\n", earlier);
    add_escaped(out, markup ? markup->in_words : NULL, &text);
}

/* Without a fixed width, only emoji keep their columns. */
static void add_plain_board(Buffer *out, const Message *message) {
    board_draw_emoji(out, game_position(&message->game));
    board_add_scores(out, STYLE_NARROW, &message->match->copy.log.header, &message->game);
    if (message->game.phase == PHASE_PLAYING)
        board_add_moves(out, STYLE_NARROW, game_position(&message->game));
}

static void add_message(Buffer *out, const Markup *markup, const Message *message, const char *code,
                        Detail detail) {
    const char *open = markup ? markup->open : "", *close = markup ? markup->close : "";
    add_words(out, markup, message, detail);
    if (detail == EVERYTHING && message_has_board(message)) {
        Buffer board = {0};
        if (markup)
            message_add_board(&board, message);
        else
            add_plain_board(&board, message);
        buffer_printf(out, "%s\n", open);
        add_escaped(out, markup ? markup->in_block : NULL, &board);
        buffer_printf(out, "%s\n", close);
    }
    if (code[0])
        buffer_printf(out, "%s\n%s%s\n", open, code, close);
}

bool chat_compose(Buffer *out, const WebhookStyle *style, const Message *message,
                  const char *code) {
    size_t start = out->length;
    for (Detail detail = EVERYTHING; detail <= ONLY_CODE; detail++) {
        buffer_truncate(out, start);
        add_message(out, style->markup, message, code, detail);
        if (out->length <= style->limit)
            return detail == EVERYTHING;
    }
    return false;
}
