#include "cmd/transport/mail/compose.h"

#include "cmd/view/picture.h"
#include "cmd/view/screen.h"
#include "core/guest/token.h"
#include "store/match/guest.h"

enum { TEXT_WIDTH = 68 };

#define BUTTON_STYLE                                                                               \
    "display:inline-block;min-width:26px;margin:3px 4px 3px 0;padding:10px 8px;border-radius:8px;" \
    "background:#2f6b4f;color:#fff;text-align:center;text-decoration:none;font-weight:bold"

/* The subject */

/* A square bracket in a name could pass for a tag, or end one. */
static const char *without_brackets(const char *text) {
    char *name = formatted("%s", text);
    for (char *at = name; (at = strpbrk(at, "[]"));)
        *at = *at == '[' ? '(' : ')';
    return name;
}

static const char *name_of(const Draft *draft, Side seat) {
    return without_brackets(draft->header->players[seat]);
}

/* How a subject to an onlooker opens. Mail programs skip what is in brackets when they thread. */
static const char *opening_for_onlooker(const Draft *draft) {
    const Game *game = draft->game;
    Side to_move = game_turn(game), invited = opponent(draft->header->host);
    if (game->phase == PHASE_INVITED)
        return formatted("[%s is invited%s]", name_of(draft, invited),
                         game->has_guest && to_move == invited ? ", and to move" : "");
    if (game->phase == PHASE_FINISHED)
        return game->winner == NOBODY ? "[Drawn]"
                                      : formatted("[%s wins]", name_of(draft, game->winner));
    return to_move == NOBODY ? "[Declined]" : formatted("[%s to move]", name_of(draft, to_move));
}

/* The words before the sender's name. A subject never opens with the name itself, which could look
 * like the label of an automatic reply, such as "Auto:". */
static const char *news_for_player(const Message *message, Side sender) {
    const Game *game = &message->game;
    if (game->phase == PHASE_FINISHED && game->winner == NOBODY)
        return "You drew with";
    if (game->phase == PHASE_FINISHED)
        return game->winner == sender ? "You lost to" : "You won against";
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
    return game_turn(game) == opponent(sender) ? "Your move against" : "Waiting for";
}

static const char *opening_for_player(const Draft *draft, Side sender) {
    const Guest *guest = draft->message->guest;
    const Answer *answer = draft->message->answer;
    if (guest && answer && answer->asks)
        return formatted(QUESTION_SUBJECT, guest->question.words);
    if (guest && answer && guest->stopped)
        return formatted("No more mail about your game with %s.", name_of(draft, sender));
    return formatted("%s %s.", news_for_player(draft->message, sender), name_of(draft, sender));
}

static char *subject_of(const Draft *draft) {
    static const char *const topics[] = {[NEWS_OF_START] = "how to play",
                                         [NEWS_OF_RESULT] = "the table",
                                         [NEWS_OF_ROUND] = "the table",
                                         [NEWS_OF_LEAVING] = "your games",
                                         [NEWS_OF_END] = "the final standings"};
    const StoredMatch *match = draft->message->match;
    const EventMessage *event = draft->message->event_message;
    if (event)
        return formatted("%s " SUBJECT_WORD " %s", without_brackets(event_message_headline(event)),
                         topics[event->news->kind]);
    if (!match)
        return formatted(SUBJECT_WORD " a trial");
    const Header *header = draft->header;
    const char *title =
        formatted(SUBJECT_WORD "%s %s v %s",
                  header->event[0] ? formatted(" %s,", without_brackets(header->event_name)) : "",
                  name_of(draft, WHITE), name_of(draft, BLACK));
    if (draft->message->guest)
        return formatted("%s %s " SUBJECT_TAG "%s]", opening_for_player(draft, draft->game->host),
                         title, draft->token);
    Side sender = stored_seat(match);
    if (sender == NOBODY || seat_of_peer(match) == NOBODY)
        return formatted("%s %s", opening_for_onlooker(draft), title);
    return formatted("%s %s " SUBJECT_TAG "%.*s]", opening_for_player(draft, sender), title,
                     TOKEN_MATCH_DIGITS, stored_id(match));
}

/* Pieces of the body */

/* The body is written twice, side by side: as plain text and as HTML. */
static void add_both(Draft *draft, const char *text, const char *html) {
    buffer_add(&draft->text, text);
    buffer_add(&draft->html, html);
}

static const char *for_html(const char *text) {
    AUTO(Buffer) escaped = {0};
    text_add_html(&escaped, text);
    return formatted("%s", buffer_text(&escaped));
}

static const char *for_url(const char *text) {
    AUTO(Buffer) escaped = {0};
    text_add_percent_encoded(&escaped, text, "-._@");
    return formatted("%s", buffer_text(&escaped));
}

/* A link in HTML that opens a reply with `request` on its first line. */
static const char *button(const Draft *draft, const char *request) {
    return formatted("<a style=\"" BUTTON_STYLE "\" "
                     "href=\"mailto:%s?subject=Re%%3A%%20%s&amp;body=%s%%0D%%0A\">%s</a>\n",
                     for_url(draft->from), for_url(draft->subject), for_url(request), request);
}

static void add_paragraph(Draft *draft, const char *text) {
    if (!text[0])
        return;
    text_add_wrapped(&draft->text, "", text, TEXT_WIDTH);
    add_both(draft, "\n", formatted("<p>%s</p>\n", for_html(text)));
}

static void add_question(Draft *draft, const char *question, const char *yes, const char *no) {
    add_paragraph(draft, question);
    buffer_printf(&draft->html, "<p>%s%s</p>\n", button(draft, yes), button(draft, no));
}

static void add_rules(Draft *draft) {
    add_paragraph(draft, "Grasshopper is backgammon without dice. You both race your checkers from "
                         "the bar along the points 1 to 24, which form four groups: 1-6, 7-12, "
                         "13-18 and 19-24. On your turn, do one of three things.");
    add_paragraph(draft, "Enter a checker on an empty point of 1-6.");
    add_paragraph(draft, "Or move a checker into the next group: to any empty point there, or onto "
                         "your own checker exactly six ahead, which makes a wall. A lone checker "
                         "cannot pass a wall; the top checker of a wall hops over any.");
    add_paragraph(draft, "Or take one of your walls off 19-24, which scores. Score twice running, "
                         "with no score by your opponent in between, and you win.");
}

/* A remark is indented, so that none of its lines can be the lone full stop at which sendmail stops
 * reading. */
static void add_remark(Draft *draft, const char *remark) {
    text_add_wrapped(&draft->text, "  ", remark, TEXT_WIDTH);
    add_both(draft, "\n",
             formatted("<p style=\"padding-left:12px;border-left:4px solid #c9b58a\">%s</p>\n",
                       for_html(remark)));
}

static void add_board(Draft *draft) {
    const char *context = words_context(draft->header, draft->game);
    board_add_game(&draft->text, STYLE_NARROW, draft->header, draft->game);
    add_both(draft, "\n",
             formatted("<img src=\"cid:" PICTURE_ID "\" alt=\"The board: %s\" width=\"520\" "
                       "style=\"display:block;width:100%%;max-width:520px;border-radius:8px\">\n",
                       position_text(game_position(draft->game)).text));
    if (context[0]) /* for readers who see no pictures */
        buffer_printf(&draft->html, "<p>%s</p>\n", for_html(context));
}

/* The headline, the remarks and the board. A guest is not sent back their own earlier remarks. */
static void add_news(Draft *draft) {
    const Message *message = draft->message;
    EntryCounts done = {0};
    add_paragraph(draft, message_headline(message));
    if (message->match && !message_has_board(message))
        add_paragraph(draft, words_context(draft->header, draft->game));
    for (const Entry *entry; (entry = message_next_remark(message, &done));) {
        STRING_SCOPE;
        if (!message->guest || entry->seat == draft->game->host || entry == message->entry)
            add_remark(draft, words_remark(draft->header, entry));
    }
    add_paragraph(draft, message_earlier(message, message->guest));
    if (message_has_board(message))
        add_board(draft);
}

/* The legal moves, a line for each point that they start from. A guest gets them as buttons. */
static void add_moves(Draft *draft) {
    bool as_buttons = draft->message->guest;
    Move moves[MAX_MOVES];
    int count = position_moves(game_position(draft->game), moves);
    add_both(draft, MOVES_TITLE, formatted("<p>%s", as_buttons ? BUTTONS_TITLE : MOVES_TITLE));
    for (int i = 0; i < count; i++) {
        if (i == 0 || moves[i].from != moves[i - 1].from)
            add_both(draft, "\n  -", "<br>\n");
        MoveText move = move_text(moves[i]);
        add_both(draft, formatted(" %s", move.text),
                 as_buttons ? button(draft, move.text) : formatted("%s ", move.text));
    }
    add_both(draft, "\n\n", "</p>\n");
}

/* To a guest */

/* What waits for the guest: a move, an invitation, or offers. */
static void add_choices(Draft *draft) {
    const Game *game = draft->game;
    bool invited = game->phase == PHASE_INVITED;
    if (invited && game->is_agreed)
        return;
    if (game_turn(game) == opponent(game->host)) {
        add_paragraph(draft, invited ? "To accept, just play: reply with your move on the first "
                                       "line. Or reply 'no'."
                                     : "To play, reply with your move on the first line.");
        add_moves(draft);
    } else if (invited) {
        add_question(draft, "Reply 'accept' or 'decline'. Your opponent has the first move.",
                     "accept", "decline");
    }
    for (OfferKind offer = 0; offer < OFFER_KIND_COUNT; offer++) {
        if (!game->open[offer][game->host])
            continue;
        const char *yes = formatted("accept %s", offer_name(offer));
        const char *no = formatted("decline %s", offer_name(offer));
        const char *question = formatted("%s Reply '%s' or '%s'%s.",
                                         words_offer(draft->header, game, offer, game->host), yes,
                                         no, offer == OFFER_DRAW ? ", or play on" : "");
        add_question(draft, question, yes, no);
    }
}

static void add_link(Draft *draft, const char *link) {
    add_both(draft, formatted(LINK_TITLE "\n%s\n\n", link),
             formatted("<p><a style=\"" BUTTON_STYLE "\" href=\"%s\">" LINK_BUTTON "</a></p>\n",
                       for_html(link)));
}

static void add_other_replies(Draft *draft) {
    const Game *game = draft->game;
    if (game->phase == PHASE_INVITED)
        add_paragraph(draft, "For no more mail, reply 'stop'.");
    if (game->phase != PHASE_PLAYING)
        return;
    add_paragraph(draft, formatted("What you write%s is passed on as a remark. You can also reply "
                                   "'draw' or 'takeback' to ask for one, 'resign', 'board', "
                                   "'help', or 'stop' for no more mail.",
                                   game_turn(game) == game->host ? "" : " below your move"));
    if (game->series.goal)
        add_paragraph(draft, "To give up the whole series, reply 'resign the series'.");
    if (game->clock.control.time)
        add_paragraph(draft, "For a holiday, reply 'pause 10 days', and 'resume' if you are back "
                             "early. A day after your opponent's deadline, 'claim' wins on time.");
}

static void write_to_guest(Draft *draft) {
    const Message *message = draft->message;
    const Answer *answer = message->answer;
    if (answer && answer->asks) {
        add_question(draft, answer->text, "yes", "no");
        add_board(draft);
    } else if (answer && message->guest->stopped) {
        add_paragraph(draft, answer->text);
        if (game_deadline(draft->game))
            add_paragraph(draft, "The match goes on, and so does its clock.");
        add_paragraph(draft, message_earlier(message, true));
    } else {
        add_news(draft);
        add_choices(draft);
        if (draft->link.length > 0)
            add_link(draft, draft->link.data);
        if (draft->game->phase == PHASE_INVITED || (answer && answer->teaches))
            add_rules(draft);
        add_other_replies(draft);
    }
    add_both(draft, QUOTE_END_LINE "\n",
             "<p style=\"color:#888;font-size:13px\">" QUOTE_END_LINE "</p>\n");
}

/* To an opponent who has the program, or to an onlooker */

static void write_to_others(Draft *draft) {
    Phase phase = draft->game->phase;
    add_news(draft);
    if (message_has_board(draft->message) && phase == PHASE_PLAYING)
        add_moves(draft);
    if (draft->code.length == 0)
        return;
    add_paragraph(draft, phase == PHASE_INVITED
                             ? "Give this mail to 'grasshopper receive', or let 'grasshopper sync' "
                               "fetch it. Then run 'grasshopper accept'."
                             : "For 'grasshopper sync' or 'grasshopper receive':");
    add_both(draft, draft->code.data,
             formatted("<pre style=\"font-size:9px;color:#888\">%s</pre>\n", draft->code.data));
}

/* About an event */

static void add_places(Draft *draft, const EventMessage *message) {
    buffer_add(&draft->html, "<p>");
    for (unsigned place = 0; place < message->progress->table.placing_count; place++) {
        const char *line = event_message_place(message, place);
        text_add_wrapped(&draft->text, "  ", line, TEXT_WIDTH);
        buffer_printf(&draft->html, "%s<br>\n", for_html(line));
    }
    add_both(draft, "\n", "</p>\n");
}

static void write_about_event(Draft *draft, const EventMessage *message) {
    const Event *event = &message->stored->event;
    if (message->news->kind == NEWS_OF_END) {
        if (message->news->game_count > 0)
            add_paragraph(draft, event_message_results(message));
        add_paragraph(draft, event_words_standing(event, message->progress));
        add_places(draft, message);
        return;
    }
    if (message->news->kind == NEWS_OF_LEAVING) {
        add_paragraph(draft, event_message_headline(message));
        add_paragraph(draft, formatted("Your games that had no result are over, and need no "
                                       "more moves. If that is a mistake, tell %s.",
                                       event->roster.organiser));
        return;
    }
    add_paragraph(draft, event_message_summary(message));
    if (message->news->kind == NEWS_OF_START)
        add_paragraph(draft, event_words_terms(event));
    if (!message->is_for_guest)
        return;
    add_paragraph(draft, "You need no program. Each game sends you a mail when it is your move: "
                         "reply to that mail, not to this one. At the end you get the standings.");
    add_rules(draft);
}

void draft_write(Draft *draft) {
    const Message *message = draft->message;
    draft->header = message->match ? stored_header(message->match) : NULL;
    draft->game = &message->game;
    draft->subject = subject_of(draft);
    if (message_has_board(message))
        picture_draw(&draft->picture, PICTURE_PNG, draft->header, draft->game);
    buffer_add(&draft->html,
               "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"></head>\n"
               "<body><div style=\"max-width:520px;font:16px/1.4 sans-serif;"
               "overflow-wrap:anywhere\">\n");
    if (message->event_message)
        write_about_event(draft, message->event_message);
    else if (message->guest)
        write_to_guest(draft);
    else
        write_to_others(draft);
    buffer_add(&draft->html, "</div></body></html>\n");
}

void draft_release(Draft *draft) {
    buffer_release(&draft->code);
    buffer_release(&draft->link);
    buffer_release(&draft->text);
    buffer_release(&draft->html);
    buffer_release(&draft->picture);
}
