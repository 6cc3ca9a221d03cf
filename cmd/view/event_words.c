#include "cmd/view/event_words.h"

/* These keep a message within every chat's limit. */
enum { NAME_BYTES = 32, MOST_RESULTS = 8, TOP_RANKS = 3, MOST_AT_TOP = 5 };

const char *event_player(const Event *event, unsigned player) {
    return event->roster.entrants[player].name;
}

static const char *short_name(const Event *event, unsigned player) {
    return words_shortened(event_player(event, player), NAME_BYTES);
}

const char *event_words_terms(const Event *event) {
    const Roster *roster = &event->roster;
    int checkers = position_checkers(&roster->terms.start, WHITE);
    unsigned players = 0;
    for (unsigned player = 0; player < roster->count; player++)
        players += event_pairs(event, player);
    return formatted(
        "A %sround robin%s, organised by %s, with %s.%s%s", roster->is_double ? "double " : "",
        event_takes_sign_ups(event) ? "" : formatted(" of %u", players), roster->organiser,
        roster->by_rounds ? "one round after another" : "all games at once",
        checkers == MAX_CHECKERS ? "" : formatted(" %d checkers a side.", checkers),
        words_terms(&roster->terms));
}

const char *event_words_absent(const Event *event) {
    const char *absent = "";
    for (unsigned player = 0; player < event->roster.count; player++)
        if (!event_key(event, player) && !event_withdrawal(event, player))
            absent = words_list_with(absent, event_player(event, player));
    return absent;
}

const char *event_words_standing(const Event *event, const Progress *progress) {
    const Crosstable *table = &progress->table;
    if (progress->phase == PHASE_INVITED) {
        const char *absent = event_words_absent(event);
        const char *open = event_takes_sign_ups(event) ? ", and open to all who have its code" : "";
        if (absent[0])
            return formatted("Not started%s. Yet to join: %s.", open, absent);
        return open[0] ? formatted("Not started%s.", open) : "Not started. Everybody has joined.";
    }
    if (progress->phase == PHASE_FINISHED) {
        const char *winners = "";
        unsigned count = 0;
        for (; count < table->placing_count && table->placings[count].rank == 1; count++)
            winners = words_list_with(winners, event_player(event, table->placings[count].player));
        if (count == 0)
            return "The event is over, with nobody left in the table.";
        return formatted(count == 1 ? "The event is over, and %s has won."
                                    : "The event is over, and first place is shared by %s.",
                         winners);
    }
    const char *round = formatted("Round %u of %u. ", progress->open_rounds, table->rounds);
    unsigned games = crosstable_count_games(table);
    return formatted("%sGames with a result: %u of %u.", event->roster.by_rounds ? round : "",
                     games - crosstable_count_open(table, MAX_ROUNDS), games);
}

static const char *ruling_words(const Event *event, const Crosstable *table,
                                const Decision *decision) {
    if (decision->subject >= table->game_count)
        return "A ruling names no game.";
    Pairing pairing = table->games[decision->subject].pairing;
    const char *game = formatted("%s v %s (round %u)", event_player(event, pairing.players[WHITE]),
                                 event_player(event, pairing.players[BLACK]), pairing.round);
    if (decision->value == SCORE_NONE)
        return formatted("The ruling on %s is lifted.", game);
    return formatted("%s has ruled on %s: %s.", event->roster.organiser, game,
                     score_name((Score)decision->value));
}

/* That the player has been withdrawn, and what becomes of their games. */
static const char *withdrawal_words(const Event *event, const Crosstable *table, unsigned player) {
    const char *name = short_name(event, player);
    if (!event_pairs(event, player) || !event_open_rounds(event))
        return formatted("%s has been withdrawn before the start, and is not paired.", name);
    if (table->is_left_out[player])
        return formatted("%s has been withdrawn with fewer than half their games finished, so none "
                         "of them counts in the table.",
                         name);
    return formatted("%s has been withdrawn, and loses each game that had no result.", name);
}

static const char *joining_words(const Event *event, const Decision *joining) {
    const char *name = event_player(event, joining->subject);
    for (ptrdiff_t i = joining - event->decisions; i-- > 0;) {
        const Decision *earlier = &event->decisions[i];
        if (earlier->kind == DECISION_JOIN && same_text(earlier->key.text, joining->key.text) &&
            earlier->subject != joining->subject)
            return formatted("%s now plays as %s.", event_player(event, earlier->subject), name);
    }
    return formatted("%s has joined.", name);
}

const char *event_words_decision(const Event *event, const Crosstable *table,
                                 const Decision *decision) {
    if (decision->kind == DECISION_RULE)
        return ruling_words(event, table, decision);
    if (decision->kind == DECISION_OPEN)
        return event->roster.by_rounds ? formatted("Round %u has begun.", decision->subject + 1)
                                       : "The games have begun.";
    if (decision->kind == DECISION_SIGN_UP || decision->kind == DECISION_REFUSE)
        return NULL;
    const char *player = event_player(event, decision->subject);
    if (decision->kind == DECISION_ADD)
        return formatted("%s has been added.", player);
    if (decision->kind == DECISION_JOIN)
        return joining_words(event, decision);
    if (decision->kind == DECISION_REOPEN)
        return event_key(event, decision->subject)
                   ? NULL
                   : formatted("The place of %s is open again.", player);
    if (decision != event_withdrawal(event, decision->subject) ||
        !event_is_listed(event, decision->subject))
        return NULL;
    return withdrawal_words(event, table, decision->subject);
}

const char *event_words_denial(const StoredEvent *stored, const Error *why) {
    unsigned held = stored_event_own_player(stored);
    if (held != NO_ENTRANT && event_pairs(&stored->event, held))
        return formatted("You are still %s: %s.", event_player(&stored->event, held), why->message);
    return formatted("You have no place: %s; %s", why->message, why->hint);
}

/* Notes */

static const char *delay_words(const char *player, const GameNote *oldest, unsigned games) {
    Time now = time_now();
    const char *state = "";
    if (oldest->entries == 0)
        state = " (not begun)";
    else if (oldest->is_paused)
        state = " (paused)";
    else if (oldest->deadline && oldest->deadline < now)
        state = " (overdue)";
    return formatted("Waiting for %s: for %s in %s%s%s.", player, words_span(now - oldest->since),
                     oldest->name, state,
                     games > 1 ? formatted(", the longest of %u games", games) : "");
}

static void add_delays(Names *notes, const Event *event, const Progress *progress) {
    /* For each player: how many games wait for them, and which of those has waited longest */
    unsigned games[MAX_ENTRANTS] = {0};
    const GameNote *oldest[MAX_ENTRANTS] = {0};
    for (unsigned i = 0; i < progress->table.game_count; i++) {
        const GameNote *note = &progress->notes[i];
        if (note->awaited == NOBODY)
            continue;
        unsigned player = progress->table.games[i].pairing.players[note->awaited];
        games[player]++;
        if (!oldest[player] || note->since < oldest[player]->since)
            oldest[player] = note;
    }
    /* Each round takes out the slowest player who is left. */
    for (;;) {
        unsigned slowest = 0;
        for (unsigned player = 1; player < MAX_ENTRANTS; player++)
            if (oldest[player] &&
                (!oldest[slowest] || oldest[player]->since < oldest[slowest]->since))
                slowest = player;
        if (!oldest[slowest])
            return;
        names_add(notes,
                  delay_words(event_player(event, slowest), oldest[slowest], games[slowest]));
        oldest[slowest] = NULL;
    }
}

Names event_words_notes(const Event *event, const Progress *progress, bool with_delays) {
    const Crosstable *table = &progress->table;
    Names notes = {0};
    if (with_delays)
        add_delays(&notes, event, progress);
    for (unsigned i = 0; i < table->game_count; i++)
        if (table->games[i].is_disputed && !table->games[i].decided)
            names_add(&notes, formatted("%s is disputed, and waits for %s's ruling.",
                                        progress->notes[i].name, event->roster.organiser));
    for (unsigned i = 0; i < event->decision_count; i++) {
        const Decision *decision = &event->decisions[i];
        if (decision->kind == DECISION_RULE ||
            (decision == event_withdrawal(event, decision->subject) &&
             event_is_listed(event, decision->subject)))
            names_add(&notes, formatted("%.10s: %s", words_time(decision->time),
                                        event_words_decision(event, table, decision)));
    }
    return notes;
}

/* Games that wait for the organiser */

static const HoldupWords holdups[HOLDUP_KIND_COUNT] = {
    [HOLDUP_DISPUTE] = {"{late} and {other} disagree about their game. To settle it:",
                        "event rule {event} {match} RESULT"},
    [HOLDUP_UNBEGUN] = {"{late} and {other} hold up {event}, since neither has begun their game. "
                        "To give both a loss:",
                        "event rule {event} {match} 0-0"},
    [HOLDUP_LATE] =
        {"{late} holds up {event}, and no claim has ended the wait. To give {other} the win:",
         "event rule {event} {match} {loss}"},
    [HOLDUP_SILENT] = {"{late} holds up {event}, and no claim has ended the wait. To take them out "
                       "of it for good:",
                       "event withdraw {event} {quoted}"},
};

HoldupWords event_words_holdup(Holdup holdup, const char *event, const char *match,
                               const char *white, const char *black) {
    bool is_white = holdup.seat == WHITE;
    const char *late = is_white ? white : black;
    Escape blanks[] = {
        {"{late}", late},
        {"{quoted}", words_for_shell(late)},
        {"{other}", is_white ? black : white},
        {"{loss}", is_white ? "0-1" : "1-0"},
        {"{event}", event},
        {"{match}", match},
        {0},
    };
    HoldupWords words = holdups[holdup.kind];
    return (HoldupWords){words_replaced(words.problem, blanks),
                         words_replaced(words.remedy, blanks)};
}

/* Messages */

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
    const char *one = short_name(event, game->pairing.players[first]);
    const char *other = short_name(event, game->pairing.players[opponent(first)]);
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
    const EventNews *news = message->news;
    AUTO(Names) sentences = {0};
    const char *words = "";
    for (unsigned i = 0; i < news->game_count; i++) {
        const Fixture *game = &table->games[news->games[i]];
        if (!game->is_forfeit || (news->game_count == 1 && !game->is_annulled))
            names_add(&sentences,
                      result_words(event, game, &message->progress->notes[news->games[i]]));
        FOR_EACH_SIDE (seat) {
            unsigned player = game->pairing.players[seat];
            if (game->is_forfeit && event_withdrawal(event, player))
                names_include(&sentences, withdrawal_words(event, table, player));
        }
    }
    for (size_t i = 0; i < sentences.count && i < MOST_RESULTS; i++)
        words = formatted("%s%s ", words, sentences.items[i]);
    if (sentences.count > MOST_RESULTS)
        return formatted("%sAnd %zu more. ", words, sentences.count - MOST_RESULTS);
    return words;
}

static const char *round_words(const Event *event, const Crosstable *table, unsigned round) {
    const char *games = "";
    if (!round)
        return "";
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++)
        if (game->pairing.round == round && !fixture_score(game))
            games = words_list_with(
                games, formatted("%s v %s", short_name(event, game->pairing.players[WHITE]),
                                 short_name(event, game->pairing.players[BLACK])));
    return formatted("Round %u of %u has begun: %s. ", round, table->rounds, games);
}

const char *event_message_summary(const EventMessage *message) {
    const Event *event = &message->stored->event;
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
        const char *name = short_name(event, row.player);
        list = words_list_with(
            list, has_points ? formatted("%u. %s (%g)", row.rank, name, row.points) : name);
    }
    const char *title = !has_points ? "Players" : is_whole ? "Final standings" : "At the top";
    return formatted("%s %s%s%s: %s.", event_message_headline(message),
                     event_message_results(message),
                     round_words(event, table, message->news->round), title,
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
