#include "cmd/view/event_message.h"

/* These keep a message within every chat's limit. */
enum { MOST_RESULTS = 8, TOP_RANKS = 3, MOST_AT_TOP = 5 };

const char *event_message_headline(const EventMessage *message) {
    const char *name = message->stored->event.roster.name;
    switch (message->news->kind) {
    case NEWS_OF_START:
        return formatted("The event %s has begun.", name);
    case NEWS_OF_RESULT:
        return formatted(message->news->game_count == 1 ? "A result in %s." : "News from %s.",
                         name);
    case NEWS_OF_ROUND:
        return formatted("A new round in %s.", name);
    case NEWS_OF_LEAVING:
        return formatted("You have been withdrawn from the event %s.", name);
    default:
        return formatted("The event %s is over.", name);
    }
}

static const char *result_words(const Event *event, const Fixture *game, const GameNote *note) {
    Score score = fixture_score(game);
    Side first = score == SCORE_BLACK ? BLACK : WHITE;
    const char *one = event_player_short(event, game->pairing.players[first]);
    const char *other = event_player_short(event, game->pairing.players[opponent(first)]);
    const char *basis = note->is_won_on_time ? " on time" : "";
    if (game->decided)
        basis = game->is_forfeit ? " by forfeit" : " by a ruling";
    if (score == SCORE_NEITHER)
        return formatted("%s and %s both lost%s.", one, other, basis);
    return formatted("%s %s %s%s.", one, score == SCORE_DRAW ? "drew with" : "beat", other, basis);
}

/* A leaver's forfeits are many, so one sentence on the leaver stands for them. */
const char *event_message_results(const EventMessage *message) {
    const Event *event = &message->stored->event;
    const Crosstable *table = &message->progress->table;
    AUTO(Names) sentences = {0};
    const char *words = "";
    for (unsigned i = 0; i < message->news->game_count; i++) {
        const Fixture *game = &table->games[message->news->games[i]];
        if (!game->is_forfeit || (message->news->game_count == 1 && !game->is_annulled))
            names_add(&sentences, result_words(event, game,
                                               &message->progress->notes[message->news->games[i]]));
        FOR_EACH_SIDE (seat)
            if (game->is_forfeit && event_withdrawal(event, game->pairing.players[seat]))
                names_include(&sentences,
                              event_words_withdrawal(event, table, game->pairing.players[seat]));
    }
    for (size_t i = 0; i < sentences.count && i < MOST_RESULTS; i++)
        words = formatted("%s%s ", words, sentences.items[i]);
    if (sentences.count > MOST_RESULTS)
        return formatted("%sAnd %zu more. ", words, sentences.count - MOST_RESULTS);
    return words;
}

static const char *round_words(const EventMessage *message) {
    const Event *event = &message->stored->event;
    const Crosstable *table = &message->progress->table;
    const char *games = "";
    if (!message->news->round)
        return "";
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++)
        if (game->pairing.round == message->news->round && !fixture_score(game))
            games = words_list_with(
                games, formatted("%s v %s", event_player_short(event, game->pairing.players[WHITE]),
                                 event_player_short(event, game->pairing.players[BLACK])));
    return formatted("Round %u of %u has begun: %s. ", message->news->round, table->rounds, games);
}

const char *event_message_summary(const EventMessage *message) {
    const Crosstable *table = &message->progress->table;
    EventNewsKind kind = message->news->kind;
    bool has_points = kind != NEWS_OF_START && kind != NEWS_OF_LEAVING;
    bool is_whole = kind != NEWS_OF_RESULT && kind != NEWS_OF_ROUND;
    const char *list = "";
    for (unsigned i = 0; i < table->placing_count; i++) {
        Placing row = table->placings[i];
        if (!is_whole && (row.rank > TOP_RANKS || row.points <= 0))
            break;
        if (!is_whole && i == MOST_AT_TOP) {
            list = words_list_with(list, "and others");
            break;
        }

        const char *name = event_player_short(&message->stored->event, row.player);
        list = words_list_with(
            list, has_points ? formatted("%u. %s (%g)", row.rank, name, row.points) : name);
    }
    const char *title = !has_points ? "Players" : is_whole ? "Final standings" : "At the top";
    return formatted("%s %s%s%s: %s.", event_message_headline(message),
                     event_message_results(message), round_words(message), title,
                     list[0]    ? list
                     : is_whole ? "nobody"
                                : "nobody yet");
}

const char *event_message_place(const EventMessage *message, unsigned place) {
    const Event *event = &message->stored->event;
    Placing row = message->progress->table.placings[place];
    return formatted("%u. %s, %g point%s (tiebreak %g)%s", row.rank,
                     event_player(event, row.player), row.points,
                     row.points > 0.75 && row.points < 1.25 ? "" : "s", row.tiebreak,
                     event_withdrawal(event, row.player) ? ", withdrawn" : "");
}
