#include "core/event/crosstable.h"

#include "core/match/fair.h"

const char *score_name(Score score) {
    static const char *const names[SCORE_COUNT] = {"", "1-0", "0-1", "draw", "0-0"};
    return names[score];
}

double score_points(Score score, Side seat) {
    return score == SCORE_DRAW ? 0.5 : score == (seat == WHITE ? SCORE_WHITE : SCORE_BLACK);
}

Score fixture_score(const Fixture *fixture) {
    return fixture->decided ? fixture->decided : fixture->played;
}

Side fixture_seat(const Fixture *fixture, unsigned player) {
    const unsigned *players = fixture->pairing.players;
    return players[WHITE] == player ? WHITE : players[BLACK] == player ? BLACK : NOBODY;
}

/* Decisions */

static int64_t round_bit(Pairing pairing) {
    return INT64_C(1) << (pairing.round - 1);
}

/* The score of a game that players forfeit by having left, or SCORE_NONE. A game that was played
 * out before they left stands, unless it is disputed. */
static Score forfeit_score(const Event *event, Pairing pairing, bool is_disputed) {
    bool forfeits[2];
    FOR_EACH_SIDE (seat) {
        const Decision *leaving = event_withdrawal(event, pairing.players[seat]);
        forfeits[seat] = leaving && (is_disputed || !(leaving->value & round_bit(pairing)));
    }
    if (forfeits[WHITE])
        return forfeits[BLACK] ? SCORE_NEITHER : SCORE_BLACK;
    return forfeits[BLACK] ? SCORE_WHITE : SCORE_NONE;
}

static Score find_ruling(const Event *event, unsigned game) {
    for (unsigned i = event->decision_count; i-- > 0;)
        if (event->decisions[i].kind == DECISION_RULE && event->decisions[i].subject == game)
            return (Score)event->decisions[i].value;
    return SCORE_NONE;
}

/* It goes by the decisions alone, so that every store agrees whatever games it has. */
static bool has_left_early(const Crosstable *table, const Event *event, unsigned player) {
    const Decision *leaving = event_withdrawal(event, player);
    unsigned games = 0, finished = 0;
    if (!leaving || !event->roster.is_customary)
        return false;
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++) {
        if (fixture_seat(game, player) == NOBODY)
            continue;
        bool is_ruled = game->decided && !game->is_forfeit;
        games++;
        finished += is_ruled || (leaving->value & round_bit(game->pairing));
    }
    return 2 * finished < games;
}

void crosstable_start(Crosstable *table, const Event *event) {
    Pairing pairings[MAX_GAMES];
    table->game_count = event_pairings(event, pairings);
    table->rounds = table->game_count ? pairings[table->game_count - 1].round : 0;
    for (unsigned i = 0; i < table->game_count; i++) {
        Score ruling = find_ruling(event, i), forfeit = forfeit_score(event, pairings[i], false);
        table->games[i] = (Fixture){pairings[i], ruling ? ruling : forfeit, forfeit && !ruling};
    }
    for (unsigned player = 0; player < MAX_ENTRANTS; player++)
        table->is_left_out[player] = has_left_early(table, event, player);
    for (unsigned i = 0; i < table->game_count; i++)
        table->games[i].is_annulled = table->is_left_out[pairings[i].players[WHITE]] ||
                                      table->is_left_out[pairings[i].players[BLACK]];
}

int64_t crosstable_rounds_played(const Crosstable *table, unsigned player) {
    int64_t rounds = 0;
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++)
        if (game->played && fixture_seat(game, player) != NOBODY)
            rounds |= round_bit(game->pairing);
    return rounds;
}

/* Results */

/* Only the players' own stores have the clock notes to judge a result by. So here a game is
 * disputed if a player has signed an objection, and has not accepted the result since. */
void fixture_note(Fixture *fixture, const SignedMatch *copy, bool is_forked) {
    fixture->is_disputed = is_forked;
    FOR_EACH_SIDE (seat)
        if (game_is_over(&copy->game) && fair_has_objection(&copy->log, seat) &&
            fair_awaits_acceptance(&copy->log, seat))
            fixture->is_disputed = true;
    fixture->played = fixture->is_disputed ? SCORE_NONE : game_score(&copy->game);
}

unsigned crosstable_count_open(const Crosstable *table, unsigned round) {
    unsigned open = 0;
    for (const Fixture *game = table->games; game < table->games + table->game_count; game++)
        open += game->pairing.round <= round && !fixture_score(game) && !game->is_annulled;
    return open;
}

unsigned crosstable_count_games(const Crosstable *table) {
    unsigned count = 0;
    for (unsigned i = 0; i < table->game_count; i++)
        count += !table->games[i].is_annulled;
    return count;
}

/* Standings. Points are halves and tiebreaks quarters, so their sums are exact. */

static bool is_ahead(const Placing *a, const Placing *b) {
    return a->points > b->points || (a->points >= b->points && a->tiebreak > b->tiebreak);
}

static int compare_placings(const void *first, const void *second) {
    const Placing *a = first, *b = second;
    return is_ahead(a, b) ? -1 : is_ahead(b, a) ? 1 : (int)a->player - (int)b->player;
}

void crosstable_count(Crosstable *table, const Event *event) {
    Placing by_player[MAX_ENTRANTS] = {0}, *placings = table->placings;
    Fixture *end = table->games + table->game_count;
    for (Fixture *game = table->games; game < end; game++) {
        if (game->is_disputed && !game->decided) {
            game->decided = forfeit_score(event, game->pairing, true);
            game->is_forfeit = game->decided;
        }
        if (game->is_annulled)
            continue;
        FOR_EACH_SIDE (seat) {
            Placing *own = &by_player[game->pairing.players[seat]];
            own->played += fixture_score(game) != SCORE_NONE;
            own->points += score_points(fixture_score(game), seat);
        }
    }
    for (const Fixture *game = table->games; game < end; game++)
        FOR_EACH_SIDE (seat) /* whoever is left out has no points to give */
            by_player[game->pairing.players[seat]].tiebreak +=
                score_points(fixture_score(game), seat) *
                by_player[game->pairing.players[opponent(seat)]].points;

    table->placing_count = 0;
    for (unsigned player = 0; player < event->roster.count; player++) {
        by_player[player].player = player;
        if (event_pairs(event, player) && !table->is_left_out[player])
            placings[table->placing_count++] = by_player[player];
    }
    qsort(placings, table->placing_count, sizeof *placings, compare_placings);
    for (unsigned i = 0; i < table->placing_count; i++)
        placings[i].rank =
            i > 0 && !is_ahead(&placings[i - 1], &placings[i]) ? placings[i - 1].rank : i + 1;
}
