#include "cmd/post/mail/compose.h"

#include <string.h>

#include "cmd/view/screen.h"
#include "core/base/scan.h"
#include "core/guest/quote.h"
#include "core/text/text.h"

enum { TEXT_WIDTH = 68 };

#define BUTTON_STYLE                                                                               \
    "display:inline-block;min-width:26px;margin:3px 4px 3px 0;padding:10px 8px;border-radius:8px;" \
    "background:#2f6b4f;color:#fff;text-align:center;text-decoration:none;font-weight:bold"

static const char *const rules[] = {
    "Grasshopper is backgammon without dice. You both race your checkers from the bar along the "
    "points 1 to 24. On your turn, do one of three things.",
    "Enter a checker on an empty point of 1-6.",
    "Or move a checker into the next group of six points: to an empty point, or onto your own "
    "checker exactly six ahead, which makes a wall. A lone checker cannot pass a wall; the top "
    "checker of a wall hops over any.",
    "Or take one of your walls off 19-24, which scores. Score twice running, with no score by your "
    "opponent in between, and you win.",
};

/* The subject */

/* A bracket in a name would end the tag that it stands in. */
static void add_name(Buffer *out, const char *name) {
    for (; *name; name++)
        buffer_add_char(out, (char)(*name == '[' ? '(' : *name == ']' ? ')' : *name));
}

static void add_tag(Buffer *out, const Header *header, const Game *game) {
    Side side = game->phase == PHASE_INVITED    ? opponent(header->host)
                : game->phase == PHASE_FINISHED ? game->winner
                                                : game_turn(game);
    buffer_add_char(out, '[');
    if (side == NOBODY) {
        buffer_add(out, game->phase == PHASE_FINISHED ? "Drawn] " : "Declined] ");
        return;
    }
    add_name(out, header->players[side]);
    buffer_add(out, game->phase == PHASE_FINISHED                ? " wins] "
                    : game->phase == PHASE_PLAYING               ? " to move] "
                    : game->has_guest && game_turn(game) == side ? " is invited, and to move] "
                                                                 : " is invited] ");
}

/* What changes stands in brackets at the front, which mail programs skip when they thread. */
static void write_subject(Draft *draft) {
    const Notice *notice = draft->notice;
    Buffer *out = &draft->subject;
    if (!notice->match) {
        buffer_add(out, SUBJECT_WORD " a trial");
        return;
    }
    const Header *header = &notice->match->copy.log.header;
    add_tag(out, header, &notice->game);
    if (draft->token)
        buffer_printf(out, "[#%s] ", draft->token);
    buffer_printf(out, SUBJECT_WORD " %s v %s", header->players[WHITE], header->players[BLACK]);
}

/* The body. No line of ours may read as a move or a keyword, in case it is quoted without marks. */

static void add_paragraph(Draft *draft, const char *text) {
    text_add_wrapped(&draft->text, "", text, TEXT_WIDTH);
    buffer_add_char(&draft->text, '\n');
    buffer_add(&draft->html, "<p>");
    text_add_html(&draft->html, text);
    buffer_add(&draft->html, "</p>\n");
}

static void add_news(Draft *draft) {
    Formatted remark = notice_remark(draft->notice);
    add_paragraph(draft, notice_headline(draft->notice).text);
    if (!remark.text[0])
        return;
    /* Indented, no line of it can be the lone full stop at which sendmail stops reading. */
    text_add_wrapped(&draft->text, "  ", remark.text, TEXT_WIDTH);
    buffer_add_char(&draft->text, '\n');
    buffer_add(&draft->html, "<p style=\"padding-left:12px;border-left:4px solid #c9b58a\">");
    text_add_html(&draft->html, remark.text);
    buffer_add(&draft->html, "</p>\n");
}

static void add_board(Draft *draft) {
    const Notice *notice = draft->notice;
    screen_add_board(&draft->text, STYLE_NARROW, &notice->match->copy.log.header, &notice->game);
    buffer_add_char(&draft->text, '\n');
    buffer_printf(&draft->html,
                  "<img src=\"cid:%s\" alt=\"The board: %s\" width=\"520\" "
                  "style=\"display:block;width:100%%;max-width:520px;border-radius:8px\">\n",
                  draft->picture_id, position_text(game_position(&notice->game)).text);
}

static void add_percent_encoded(Buffer *out, const char *text) {
    for (; *text; text++)
        if (is_letter(*text) || is_digit(*text) || strchr("-._@", *text))
            buffer_add_char(out, *text);
        else
            buffer_printf(out, "%%%02X", (unsigned char)*text);
}

/* A link that opens a reply with `request` on its first line. */
static void add_button(Draft *draft, const char *request) {
    Buffer *out = &draft->html;
    buffer_add(out, "<a style=\"" BUTTON_STYLE "\" href=\"mailto:");
    add_percent_encoded(out, draft->from);
    buffer_add(out, "?subject=Re%3A%20");
    add_percent_encoded(out, buffer_text(&draft->subject));
    buffer_add(out, "&amp;body=");
    add_percent_encoded(out, request);
    buffer_printf(out, "%%0D%%0A\">%s</a>\n", request);
}

static void add_moves(Draft *draft, bool as_buttons) {
    const Position *position = game_position(&draft->notice->game);
    Move moves[MAX_MOVES];
    int count = position_moves(position, moves);
    buffer_add(&draft->text, "Legal moves:");
    buffer_printf(&draft->html, "<p>%s",
                  as_buttons ? "Tap a move, then send the mail:" : "Legal moves:");
    for (int i = 0; i < count; i++) {
        if (i == 0 || moves[i].from != moves[i - 1].from) {
            buffer_add(&draft->text, "\n  -");
            buffer_add(&draft->html, "<br>\n");
        }
        buffer_printf(&draft->text, " %s", move_text(moves[i]).text);
        if (as_buttons)
            add_button(draft, move_text(moves[i]).text);
        else
            buffer_printf(&draft->html, "%s ", move_text(moves[i]).text);
    }
    buffer_add(&draft->text, "\n\n");
    buffer_add(&draft->html, "</p>\n");
}

static void add_question(Draft *draft, const char *question, const char *yes, const char *no) {
    add_paragraph(draft, question);
    add_button(draft, yes);
    add_button(draft, no);
}

static void add_guest_part(Draft *draft) {
    const Game *game = &draft->notice->game;
    const Answer *answer = draft->notice->answer;
    bool invited = game->phase == PHASE_INVITED, to_move = game_turn(game) == opponent(game->host);
    if (to_move) {
        add_paragraph(draft, invited
                                 ? "To accept, just play: reply with your move on the first line."
                                 : "To play, reply with your move on the first line.");
        add_moves(draft, true);
    } else if (invited) {
        add_question(draft, "Reply 'accept' or 'decline'. Your opponent has the first move.",
                     "accept", "decline");
    }
    if (game->open[OFFER_TAKEBACK][game->host])
        add_question(draft,
                     "A takeback is asked for. Reply 'accept takeback' or 'decline takeback'.",
                     "accept takeback", "decline takeback");
    if (game->open[OFFER_DRAW][game->host])
        add_question(draft, "A draw is offered. Reply 'accept draw' or 'decline draw', or play on.",
                     "accept draw", "decline draw");
    for (size_t i = 0; (invited || (answer && answer->teaches)) && i < COUNT_OF(rules); i++)
        add_paragraph(draft, rules[i]);
    if (!game_is_over(game))
        add_paragraph(
            draft,
            "What you write below your move is passed on as a remark. In place of a "
            "move you can reply 'draw' or 'takeback' to ask for one, 'resign', 'board', 'help', or "
            "'stop' for no more mail.");
    if (!game_is_over(game) && game->clock.control.time)
        add_paragraph(draft,
                      "For a holiday, reply 'pause' and afterwards 'resume'. A day after your "
                      "opponent's deadline, 'claim' wins on time.");
    buffer_add(&draft->text, QUOTE_END_LINE "\n");
    buffer_add(&draft->html, "<p style=\"color:#888;font-size:13px\">" QUOTE_END_LINE "</p>\n");
}

static void add_code(Draft *draft) {
    add_paragraph(draft, draft->notice->game.phase == PHASE_INVITED
                             ? "Give this mail to 'grasshopper receive', or let 'grasshopper sync' "
                               "fetch it. Then run 'grasshopper accept'."
                             : "For 'grasshopper sync' or 'grasshopper receive':");
    buffer_add(&draft->text, draft->code);
    buffer_printf(&draft->html, "<pre style=\"font-size:9px;color:#888\">%s</pre>\n", draft->code);
}

bool draft_write(Draft *draft, Error *error) {
    const Notice *notice = draft->notice;
    write_subject(draft);
    buffer_add(&draft->html,
               "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"></head>\n"
               "<body><div style=\"max-width:520px;font:16px/1.4 sans-serif;"
               "overflow-wrap:anywhere\">\n");
    add_news(draft);
    if (notice_has_board(notice))
        add_board(draft);
    if (draft->token)
        add_guest_part(draft);
    else if (notice_has_board(notice) && notice->game.phase == PHASE_PLAYING)
        add_moves(draft, false);
    if (draft->code[0])
        add_code(draft);
    buffer_add(&draft->html, "</div></body></html>\n");
    return buffer_check(&draft->subject, error) && buffer_check(&draft->text, error) &&
           buffer_check(&draft->html, error);
}

void draft_release(Draft *draft) {
    buffer_release(&draft->subject);
    buffer_release(&draft->text);
    buffer_release(&draft->html);
}
