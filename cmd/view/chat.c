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

Pings chat_pings(const Route *route, const Notice *notice) {
    Pings pings = {.count = 0};
    const char *awaited = notice_awaited_player(notice);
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
static void add_remarks(Buffer *text, const Notice *notice, size_t limit) {
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = notice_next_remark(notice, &done));) {
        const char *remark = words_remark(&notice->match->copy.log.header, entry);
        size_t shown = text_prefix(remark, limit);
        buffer_printf(text, "From %.*s%s\n", (int)shown, remark, remark[shown] ? "..." : "");
    }
}

static void add_words(Buffer *out, const Markup *markup, const Notice *notice, Detail detail) {
    const char *earlier = notice_earlier(notice, false);
    Buffer text = {0};
    if (notice->match)
        buffer_printf(&text, "%s: ", notice->match->name);
    buffer_printf(&text, "%s\n", detail == ONLY_CODE ? "a new turn." : notice_headline(notice));
    if (detail < ONLY_CODE)
        add_remarks(&text, notice, detail == SHORT_REMARKS ? SHORT_REMARK_BYTES : MAX_REMARK_BYTES);
    if (detail < NO_HISTORY && earlier[0])
        buffer_printf(&text, "%s\n", earlier);
    add_escaped(out, markup ? markup->in_words : NULL, &text);
}

/* Without a fixed width, only emoji keep their columns. */
static void add_plain_board(Buffer *out, const Notice *notice) {
    board_draw_emoji(out, game_position(&notice->game));
    board_add_scores(out, STYLE_NARROW, &notice->match->copy.log.header, &notice->game);
    if (notice->game.phase == PHASE_PLAYING)
        board_add_moves(out, STYLE_NARROW, game_position(&notice->game));
}

static void add_message(Buffer *out, const Markup *markup, const Notice *notice, const char *code,
                        Detail detail) {
    const char *open = markup ? markup->open : "", *close = markup ? markup->close : "";
    add_words(out, markup, notice, detail);
    if (detail == EVERYTHING && notice_has_board(notice)) {
        Buffer board = {0};
        if (markup)
            notice_add_board(&board, notice);
        else
            add_plain_board(&board, notice);
        buffer_printf(out, "%s\n", open);
        add_escaped(out, markup ? markup->in_block : NULL, &board);
        buffer_printf(out, "%s\n", close);
    }
    if (code[0])
        buffer_printf(out, "%s\n%s%s\n", open, code, close);
}

bool chat_compose(Buffer *out, const WebhookStyle *style, const Notice *notice, const char *code) {
    size_t start = out->length;
    for (Detail detail = EVERYTHING; detail <= ONLY_CODE; detail++) {
        buffer_truncate(out, start);
        add_message(out, style->markup, notice, code, detail);
        if (out->length <= style->limit)
            return detail == EVERYTHING;
    }
    return false;
}
