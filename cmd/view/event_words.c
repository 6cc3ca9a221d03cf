#include "cmd/view/event_words.h"

#include "cmd/view/words.h"
#include "core/text/text.h"

const char *event_player(const Event *event, unsigned player) {
    return event->roster.entrants[player].name;
}

static const char *with_name(const char *list, const char *name) {
    return formatted("%s%s%s", list, list[0] ? ", " : "", name);
}

const char *event_words_terms(const Event *event) {
    const Roster *roster = &event->roster;
    int checkers = position_checkers(&roster->terms.start, WHITE);
    unsigned players = 0;
    for (unsigned player = 0; player < roster->count; player++)
        players += event_pairs(event, player);
    return formatted("A %sround robin of %u, organised by %s, with %s.%s%s",
                     roster->is_double ? "double " : "", players, roster->organiser,
                     roster->by_rounds ? "one round after another" : "all games at once",
                     checkers == MAX_CHECKERS ? "" : formatted(" %d checkers a side.", checkers),
                     words_terms(&roster->terms));
}

const char *event_words_absent(const Event *event) {
    const char *absent = "";
    for (unsigned player = 0; player < event->roster.count; player++)
        if (!event_key(event, player) && !event_withdrawal(event, player))
            absent = with_name(absent, event_player(event, player));
    return absent;
}

static const char *outcome(const Event *event, const Crosstable *table) {
    const char *winners = "";
    unsigned count = 0;
    for (; count < table->placing_count && table->placings[count].rank == 1; count++)
        winners = with_name(winners, event_player(event, table->placings[count].player));
    return formatted(count == 1 ? "The event is over, and %s has won."
                                : "The event is over, and first place is shared by %s.",
                     winners);
}

const char *event_words_standing(const Event *event, const Progress *progress) {
    const Crosstable *table = &progress->table;
    const char *absent = event_words_absent(event);
    if (progress->phase == PHASE_FINISHED)
        return outcome(event, table);
    if (progress->phase == PHASE_INVITED)
        return absent[0] ? formatted("Not started. Yet to join: %s.", absent)
                         : formatted("Not started. Everybody has joined.");
    unsigned done = table->game_count - crosstable_count_open(table, MAX_ROUNDS);
    const char *round = formatted("Round %u of %u. ", progress->open_rounds, table->rounds);
    return formatted("%sGames with a result: %u of %u.", event->roster.by_rounds ? round : "", done,
                     table->game_count);
}

static const char *game_words(const Event *event, Pairing pairing) {
    return formatted("%s v %s (round %u)", event_player(event, pairing.players[WHITE]),
                     event_player(event, pairing.players[BLACK]), pairing.round);
}

static const char *ruling_words(const Event *event, const Decision *decision) {
    Pairing pairings[MAX_GAMES];
    if (decision->subject >= event_pairings(event, pairings))
        return formatted("A ruling names no game.");
    const char *game = game_words(event, pairings[decision->subject]);
    if (decision->value == SCORE_NONE)
        return formatted("The ruling on %s is lifted.", game);
    return formatted("%s has ruled on %s: %s.", event->roster.organiser, game,
                     score_name((Score)decision->value));
}

const char *event_words_decision(const Event *event, const Decision *decision) {
    if (decision->kind == DECISION_RULE)
        return ruling_words(event, decision);
    if (decision->kind == DECISION_OPEN)
        return event->roster.by_rounds ? formatted("Round %u has begun.", decision->subject + 1)
                                       : formatted("The games have begun.");
    const char *player = event_player(event, decision->subject);
    if (decision->kind == DECISION_JOIN)
        return formatted("%s has joined.", player);
    if (decision->kind == DECISION_REOPEN)
        return formatted("The seat of %s is open again.", player);
    return formatted(event_pairs(event, decision->subject) && event_open_rounds(event)
                         ? "%s has been withdrawn, and loses each game that had no result."
                         : "%s has been withdrawn before the start, and is not paired.",
                     player);
}

const char *event_words_basis(const Fixture *fixture) {
    if (fixture->decided)
        return fixture->is_forfeit ? "forfeit" : "ruling";
    return fixture->is_disputed ? "disputed" : "";
}

static void add_note(Names *notes, const char *sentence) {
    names_add(notes, sentence);
}

/* Who holds things up */

typedef struct {
    unsigned player, games;
    const GameNote *oldest;
} Delay;

static int compare_delays(const void *first, const void *second) {
    const Delay *a = first, *b = second;
    if (a->oldest->since != b->oldest->since)
        return a->oldest->since < b->oldest->since ? -1 : 1;
    return (int)a->player - (int)b->player;
}

static Delay find_delay(const Progress *progress, unsigned player) {
    Delay delay = {player};
    for (unsigned i = 0; i < progress->table.game_count; i++) {
        const GameNote *note = &progress->notes[i];
        if (note->awaited == NOBODY ||
            progress->table.games[i].pairing.players[note->awaited] != player)
            continue;
        delay.games++;
        if (!delay.oldest || note->since < delay.oldest->since)
            delay.oldest = note;
    }
    return delay;
}

static const char *delay_words(const Event *event, Delay delay, Time now) {
    const GameNote *note = delay.oldest;
    const char *state = !note->has_begun                         ? " (not begun)"
                        : note->deadline && note->deadline < now ? " (overdue)"
                                                                 : "";
    const char *others = formatted(", and in %u more", delay.games - 1);
    return formatted("Waiting for %s: for %s in %s%s%s.", event_player(event, delay.player),
                     words_span(now - note->since), note->name, state,
                     delay.games > 1 ? others : "");
}

bool event_words_add_delays(Names *notes, const Event *event, const Progress *progress) {
    Delay delays[MAX_ENTRANTS];
    size_t count = 0;
    bool ok = true;
    for (unsigned player = 0; player < event->roster.count; player++) {
        delays[count] = find_delay(progress, player);
        count += delays[count].games > 0;
    }
    qsort(delays, count, sizeof *delays, compare_delays);
    for (size_t i = 0; ok && i < count; i++) {
        add_note(notes, delay_words(event, delays[i], time_now()));
        ok = true;
    }
    return ok;
}

bool event_words_add_decisions(Names *notes, const Event *event, const Progress *progress) {
    bool ok = true;
    for (unsigned i = 0; ok && i < progress->table.game_count; i++) {
        const Fixture *fixture = &progress->table.games[i];
        if (fixture->is_disputed && !fixture->decided) {
            add_note(notes, formatted("%s is disputed, and waits for %s's ruling.",
                                      progress->notes[i].name, event->roster.organiser));
            ok = true;
        }
    }
    for (unsigned i = 0; ok && i < event->decision_count; i++) {
        const Decision *decision = &event->decisions[i];
        if (decision->kind == DECISION_RULE ||
            decision == event_withdrawal(event, decision->subject)) {
            add_note(notes, formatted("%.10s: %s", words_local_time(decision->time).text,
                                      event_words_decision(event, decision)));
            ok = true;
        }
    }
    return ok;
}

enum { NAME_BYTES = 32 };

const char *event_message_headline(const EventMessage *event_message) {
    if (event_message->is_for_leaver && event_message->progress->phase != PHASE_FINISHED)
        return formatted("You have been withdrawn from the event %s.",
                         event_message->stored->event.roster.name);
    return formatted("The event %s %s.", event_message->stored->event.roster.name,
                     event_message->progress->phase == PHASE_FINISHED ? "is over" : "has begun");
}

const char *event_message_place(const EventMessage *event_message, unsigned place) {
    const Placing *row = &event_message->progress->table.placings[place];
    return formatted("%u. %s, %g point%s (tiebreak %g)%s", row->rank,
                     event_player(&event_message->stored->event, row->player), row->points,
                     row->points > 0.75 && row->points < 1.25 ? "" : "s", row->tiebreak,
                     event_withdrawal(&event_message->stored->event, row->player) ? ", withdrawn"
                                                                                  : "");
}

const char *event_message_summary(const EventMessage *event_message) {
    const Crosstable *table = &event_message->progress->table;
    const Event *event = &event_message->stored->event;
    bool is_over = event_message->progress->phase == PHASE_FINISHED;
    const char *list = "";
    for (const Placing *row = table->placings; row < table->placings + table->placing_count;
         row++) {
        const char *name = event_player(event, row->player);
        int shown = (int)text_prefix(name, NAME_BYTES);
        const char *cut = formatted("%.*s%s", shown, name, name[shown] ? "..." : "");
        list = formatted("%s%s%s", list, list[0] ? ", " : "",
                         is_over ? formatted("%u. %s (%g)", row->rank, cut, row->points) : cut);
    }
    return formatted("%s %s: %s.", event_message_headline(event_message),
                     is_over ? "Final standings" : "Players", list);
}
