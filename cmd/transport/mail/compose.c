#include "cmd/transport/mail/compose.h"
#include "cmd/view/event_message.h"
#include "cmd/view/event_words.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/guest/token.h"
#include "core/text/columns.h"
#include "core/text/text.h"
#include "store/match/guest.h"
#include "store/match/seat.h"

/* A bracket in a name could pass for a tag, or end one. */
static const char *without_brackets(const char *text) {
    char *name = formatted("%s", text);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '[' ? '(' : *at == ']' ? ')' : *at);
    return name;
}

static const char *name_of(const Header *header, Side seat) {
    return without_brackets(header->players[seat]);
}

/* For an onlooker. Mail programs skip the brackets when they thread. */
static const char *standing(const Header *header, const Game *game) {
    Side side = game->phase == PHASE_INVITED    ? opponent(header->host)
                : game->phase == PHASE_FINISHED ? game->winner
                                                : game_turn(game);
    if (side == NOBODY)
        return formatted("[%s]", game->phase == PHASE_FINISHED ? "Drawn" : "Declined");
    return formatted("[%s %s]", name_of(header, side),
                     game->phase == PHASE_FINISHED                ? "wins"
                     : game->phase == PHASE_PLAYING               ? "to move"
                     : game->has_guest && game_turn(game) == side ? "is invited, and to move"
                                                                  : "is invited");
}

/* What stands before the sender's name. It is never a name, which could read as "Auto:" does. */
static const char *news_for(const Message *message, Side reader) {
    const Game *game = &message->game;
    Side sender = opponent(reader);
    if (game->phase == PHASE_FINISHED)
        return game->winner == NOBODY   ? "You drew with"
               : game->winner == reader ? "You won against"
                                        : "You lost to";
    if (game->phase == PHASE_DECLINED)
        return "No game with";
    if (game->phase == PHASE_INVITED)
        return game->is_agreed ? "Waiting for" : "An invitation from";
    if (game->open[OFFER_DRAW][sender])
        return "A draw is offered by";
    if (game->open[OFFER_TAKEBACK][sender])
        return "A takeback is asked for by";
    bool has_moved = message->entry && message->entry->kind == ENTRY_MOVE;
    if (game_paused_until(game, message->time) && !has_moved)
        return "Paused against";
    return game_turn(game) == reader ? "Your move against" : "Waiting for";
}

static const char *opening_for(const Message *message, Side reader) {
    const Guest *guest = message->guest;
    const char *sender = name_of(&message->match->copy.log.header, opponent(reader));
    if (guest && message->answer && message->answer->asks)
        return formatted(QUESTION_SUBJECT, guest->question.words);
    if (guest && message->answer && guest->stopped)
        return formatted("No more mail about your game with %s.", sender);
    return formatted("%s %s.", news_for(message, reader), sender);
}

void subject_add(Buffer *out, const Message *message, const char *token) {
    const StoredMatch *match = message->match;
    if (message->event_message) {
        buffer_printf(out, "%s " SUBJECT_WORD " %s",
                      without_brackets(event_message_headline(message->event_message)),
                      message->event_message->progress->phase == PHASE_FINISHED
                          ? "the final standings"
                          : "how to play");
        return;
    }
    if (!match) {
        buffer_add(out, SUBJECT_WORD " a trial");
        return;
    }
    const Header *header = &match->copy.log.header;
    Side sender = token ? message->game.host : role_seat(match->role);
    bool to_player = token || (seat_of_peer(match) != NOBODY && sender != NOBODY);
    const char *event =
        header->event[0] ? formatted(" %s,", without_brackets(header->event_name)) : "";
    buffer_printf(out, "%s " SUBJECT_WORD "%s %s v %s",
                  to_player ? opening_for(message, opponent(sender))
                            : standing(header, &message->game),
                  event, name_of(header, WHITE), name_of(header, BLACK));
    if (token)
        buffer_printf(out, " " SUBJECT_TAG "%s]", token);
    else if (to_player)
        buffer_printf(out, " " SUBJECT_TAG "%.*s]", TOKEN_MATCH_DIGITS, match->copy.id.text);
}

enum { TEXT_WIDTH = 68 };

#define BUTTON_STYLE                                                                               \
    "display:inline-block;min-width:26px;margin:3px 4px 3px 0;padding:10px 8px;border-radius:8px;" \
    "background:#2f6b4f;color:#fff;text-align:center;text-decoration:none;font-weight:bold"

static const char *const rules[] = {
    "Grasshopper is backgammon without dice. You both race your checkers from the bar along the "
    "points 1 to 24, which form four groups: 1-6, 7-12, 13-18 and 19-24. On your turn, do one of "
    "three things.",
    "Enter a checker on an empty point of 1-6.",
    "Or move a checker into the next group: to any empty point there, or onto your own "
    "checker exactly six ahead, which makes a wall. A lone checker cannot pass a wall; the top "
    "checker of a wall hops over any.",
    ("Or take one of your walls off 19-24, which scores. Score twice running, with no score by "
     "your opponent in between, and you win."),
};

static void add_html_paragraph(Draft *draft, const char *text) {
    buffer_add(&draft->html, "<p>");
    text_add_html(&draft->html, text);
    buffer_add(&draft->html, "</p>\n");
}

static void add_paragraph(Draft *draft, const char *text) {
    text_add_wrapped(&draft->text, "", text, TEXT_WIDTH);
    buffer_add_char(&draft->text, '\n');
    add_html_paragraph(draft, text);
}

static void add_rules(Draft *draft) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        add_paragraph(draft, rules[i]);
}

static void add_remark(Draft *draft, const Entry *entry) {
    const char *remark = words_remark(&draft->message->match->copy.log.header, entry);
    /* Indented, no line of it can be the lone full stop at which sendmail stops reading. */
    text_add_wrapped(&draft->text, "  ", remark, TEXT_WIDTH);
    buffer_add_char(&draft->text, '\n');
    buffer_add(&draft->html, "<p style=\"padding-left:12px;border-left:4px solid #c9b58a\">");
    text_add_html(&draft->html, remark);
    buffer_add(&draft->html, "</p>\n");
}

static void add_earlier(Draft *draft) {
    const char *earlier = message_earlier(draft->message, draft->token != NULL);
    if (earlier[0])
        add_paragraph(draft, earlier);
}

static const char *context_of(const Message *message) {
    return words_context(&message->match->copy.log.header, &message->game);
}

static void add_context(Draft *draft) {
    if (context_of(draft->message)[0])
        add_paragraph(draft, context_of(draft->message));
}

static void add_news(Draft *draft) {
    const Message *message = draft->message;
    EntryCounts done = {{0}};
    add_paragraph(draft, message_headline(message));
    if (message->match && !message_has_board(message))
        add_context(draft);
    for (const Entry *entry; (entry = message_next_remark(message, &done));)
        if (!draft->token || entry->seat == message->game.host || entry == message->entry)
            add_remark(draft, entry);
    add_earlier(draft);
}

static void add_board(Draft *draft) {
    const Message *message = draft->message;
    screen_add_board(&draft->text, STYLE_NARROW, &message->match->copy.log.header, &message->game);
    buffer_add_char(&draft->text, '\n');
    buffer_printf(&draft->html,
                  "<img src=\"cid:%s\" alt=\"The board: %s\" width=\"520\" "
                  "style=\"display:block;width:100%%;max-width:520px;border-radius:8px\">\n",
                  PICTURE_ID, position_text(game_position(&message->game)).text);
    if (context_of(message)[0]) /* for those who see no pictures */
        add_html_paragraph(draft, context_of(message));
}

/* A link that opens a reply with `request` on its first line. */
static void add_button(Draft *draft, const char *request) {
    Buffer *out = &draft->html;
    buffer_add(out, "<a style=\"" BUTTON_STYLE "\" href=\"mailto:");
    text_add_percent_encoded(out, draft->from, "-._@");
    buffer_add(out, "?subject=Re%3A%20");
    text_add_percent_encoded(out, buffer_text(&draft->subject), "-._@");
    buffer_add(out, "&amp;body=");
    text_add_percent_encoded(out, request, "-._@");
    buffer_printf(out, "%%0D%%0A\">%s</a>\n", request);
}

static void add_moves(Draft *draft, bool as_buttons) {
    const Position *position = game_position(&draft->message->game);
    Move moves[MAX_MOVES];
    int count = position_moves(position, moves);
    buffer_add(&draft->text, MOVES_TITLE);
    buffer_printf(&draft->html, "<p>%s", as_buttons ? BUTTONS_TITLE : MOVES_TITLE);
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
    buffer_add(&draft->html, "<p>");
    add_button(draft, yes);
    add_button(draft, no);
    buffer_add(&draft->html, "</p>\n");
}

static void add_offer(Draft *draft, OfferKind offer) {
    const Game *game = &draft->message->game;
    const char *words =
        words_offer(&draft->message->match->copy.log.header, game, offer, game->host);
    const char *yes = formatted("accept %s", offer_name(offer)),
               *no = formatted("decline %s", offer_name(offer));
    add_question(draft,
                 formatted("%s Reply '%s' or '%s'%s.", words, yes, no,
                           offer == OFFER_DRAW ? ", or play on" : ""),
                 yes, no);
}

static void add_what_is_open(Draft *draft) {
    const Game *game = &draft->message->game;
    bool invited = game->phase == PHASE_INVITED;
    if (invited && game->is_agreed)
        return;
    if (game_turn(game) == opponent(game->host)) {
        add_paragraph(draft, invited ? "To accept, just play: reply with your move on the first "
                                       "line. Or reply 'no'."
                                     : "To play, reply with your move on the first line.");
        add_moves(draft, true);
    } else if (invited) {
        add_question(draft, "Reply 'accept' or 'decline'. Your opponent has the first move.",
                     "accept", "decline");
    }
    for (OfferKind offer = 0; offer < OFFER_KIND_COUNT; offer++)
        if (game->open[offer][game->host])
            add_offer(draft, offer);
}

static void add_what_can_be_said(Draft *draft) {
    const Game *game = &draft->message->game;
    const char *remarks = game_turn(game) == game->host
                              ? "What you write is passed on as a remark."
                              : "What you write below your move is passed on as a remark.";
    if (game->phase == PHASE_INVITED)
        add_paragraph(draft, "For no more mail, reply 'stop'.");
    if (game->phase != PHASE_PLAYING)
        return;
    add_paragraph(draft, formatted("%s You can also reply 'draw' or 'takeback' to ask for one, "
                                   "'resign', 'board', 'help', or 'stop' for no more mail.",
                                   remarks));
    if (game->series.goal)
        add_paragraph(draft, "To give up the whole series, reply 'resign the series'.");
    if (game->clock.control.time)
        add_paragraph(draft, "For a holiday, reply 'pause 10 days', and 'resume' if you are back "
                             "early. A day after your opponent's deadline, 'claim' wins on time.");
}

static void add_link(Draft *draft) {
    if (!draft->link[0])
        return;
    buffer_printf(&draft->text, LINK_TITLE "\n%s\n\n", draft->link);
    buffer_add(&draft->html, "<p><a style=\"" BUTTON_STYLE "\" href=\"");
    text_add_html(&draft->html, draft->link);
    buffer_add(&draft->html, "\">" LINK_BUTTON "</a></p>\n");
}

static void add_news_for_guest(Draft *draft) {
    const Message *message = draft->message;
    bool teaches =
        message->game.phase == PHASE_INVITED || (message->answer && message->answer->teaches);
    add_news(draft);
    if (message_has_board(message))
        add_board(draft);
    add_what_is_open(draft);
    add_link(draft);
    if (teaches)
        add_rules(draft);
    add_what_can_be_said(draft);
}

static void write_to_guest(Draft *draft) {
    const Message *message = draft->message;
    const Answer *answer = message->answer;
    if (answer && answer->asks) {
        add_question(draft, answer->text, "yes", "no");
        add_board(draft);
    } else if (answer && message->guest->stopped) {
        add_paragraph(draft, answer->text);
        if (game_deadline(&message->game))
            add_paragraph(draft, "The match goes on, and so does its clock.");
        add_earlier(draft);
    } else {
        add_news_for_guest(draft);
    }
    buffer_add(&draft->text, QUOTE_END_LINE "\n");
    buffer_add(&draft->html, "<p style=\"color:#888;font-size:13px\">" QUOTE_END_LINE "</p>\n");
}

static void add_code(Draft *draft) {
    add_paragraph(draft, draft->message->game.phase == PHASE_INVITED
                             ? "Give this mail to 'grasshopper receive', or let 'grasshopper sync' "
                               "fetch it. Then run 'grasshopper accept'."
                             : "For 'grasshopper sync' or 'grasshopper receive':");
    buffer_add(&draft->text, draft->code);
    buffer_printf(&draft->html, "<pre style=\"font-size:9px;color:#888\">%s</pre>\n", draft->code);
}

static void write_to_others(Draft *draft) {
    const Message *message = draft->message;
    add_news(draft);
    if (message_has_board(message))
        add_board(draft);
    if (message_has_board(message) && message->game.phase == PHASE_PLAYING)
        add_moves(draft, false);
    if (draft->code[0])
        add_code(draft);
}

static void add_places(Draft *draft, const EventMessage *event_message) {
    buffer_add(&draft->html, "<p>");
    for (unsigned place = 0; place < event_message->progress->table.placing_count; place++) {
        const char *line = event_message_place(event_message, place);
        text_add_wrapped(&draft->text, "  ", line, TEXT_WIDTH);
        text_add_html(&draft->html, line);
        buffer_add(&draft->html, "<br>\n");
    }
    buffer_add_char(&draft->text, '\n');
    buffer_add(&draft->html, "</p>\n");
}

static void write_event_message(Draft *draft, const EventMessage *event_message) {
    const Event *event = &event_message->stored->event;
    if (event_message->progress->phase == PHASE_FINISHED) {
        add_paragraph(draft, event_words_standing(event, event_message->progress));
        add_places(draft, event_message);
        return;
    }
    if (event_message->is_for_leaver) {
        add_paragraph(draft, event_message_headline(event_message));
        add_paragraph(draft, formatted("Your games that had no result count as lost, and need no "
                                       "more moves. If that is a mistake, tell %s.",
                                       event->roster.organiser));
        return;
    }
    add_paragraph(draft, event_message_summary(event_message));
    add_paragraph(draft, event_words_terms(event));
    if (!event_message->is_for_guest)
        return;
    add_paragraph(draft, "You need no program. Each game sends you a mail when it is your move: "
                         "reply to that mail, not to this one. At the end you get the standings.");
    add_rules(draft);
}

void draft_write(Draft *draft) {
    subject_add(&draft->subject, draft->message, draft->token);
    buffer_add(&draft->html,
               "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"></head>\n"
               "<body><div style=\"max-width:520px;font:16px/1.4 sans-serif;"
               "overflow-wrap:anywhere\">\n");
    if (draft->message->event_message)
        write_event_message(draft, draft->message->event_message);
    else if (draft->token)
        write_to_guest(draft);
    else
        write_to_others(draft);
    buffer_add(&draft->html, "</div></body></html>\n");
}

void draft_release(Draft *draft) {
    buffer_release(&draft->subject);
    buffer_release(&draft->text);
    buffer_release(&draft->html);
}
