#include "cmd/transport/mail/subject.h"

#include "cmd/view/event_message.h"
#include "core/guest/token.h"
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
