#include "core/record/standings.h"

#include <math.h>
#include <search.h>

#include "core/text/text.h"

void record_note(Record *record, Side seat, Side winner) {
    record->won += winner == seat;
    record->lost += winner == opponent(seat);
    record->drawn += winner == NOBODY;
}

static const char *keep(Names *strings, const char *text) {
    names_add(strings, text);
    return strings->items[strings->count - 1];
}

void standings_add(Standings *standings, Result result, const Header *header) {
    FOR_EACH_SIDE (seat) {
        AUTO(Buffer) written = {0};
        PlayerName *player = &result.players[seat];
        text_add_folded(&written, header->players[seat]);
        result.written[seat] = keep(&standings->strings, buffer_text(&written));
        player->key = keep(&standings->strings, player->key);
        player->name = keep(&standings->strings, player->name);
    }
    ARRAY_APPEND(standings, result);
}

/* Copies of a game */

static bool has_players(const Result *result, const char *white, const char *black) {
    return same_text(result->written[WHITE], white) && same_text(result->written[BLACK], black);
}

/* A bare list of moves is imported with the colours for names. */
static bool is_nameless(const Result *result) {
    return has_players(result, "white", "black");
}

/* Of the results of one game, those that say most about it come first. */
static int by_game(const void *first, const void *second) {
    const Result *a = first, *b = second;
    int order = strcmp(a->game, b->game);
    order = order ? order : a->is_imported - b->is_imported;
    order = order ? order : is_nameless(a) - is_nameless(b);
    return order ? order : strcmp(a->id, b->id);
}

/* Whether the result is an import of a game that is among the first `count` of `kept`. */
static bool is_copy(const Result *result, const Result *kept, size_t count) {
    while (result->is_imported && count > 0 && same_text(kept[--count].game, result->game))
        if (is_nameless(result) ||
            has_players(&kept[count], result->written[WHITE], result->written[BLACK]))
            return true;
    return false;
}

static void drop_copies(Standings *standings) {
    size_t kept = 0;
    qsort(standings->items, standings->count, sizeof(Result), by_game);
    FOR_EACH (result, standings)
        if (!is_copy(result, standings->items, kept))
            standings->items[kept++] = *result;
    standings->count = kept;
}

/* Rating */

static int by_end(const void *first, const void *second) {
    const Result *a = first, *b = second;
    return a->ended != b->ended ? (a->ended < b->ended ? -1 : 1) : strcmp(a->id, b->id);
}

static int by_keys(const void *first, const void *second) {
    const Standing *a = first, *b = second;
    int order = strcmp(a->player.key, b->player.key);
    return order ? order : strcmp(a->rival.key, b->rival.key);
}

static int by_rating(const void *first, const void *second) {
    const Standing *a = first, *b = second;
    return a->rating != b->rating ? (a->rating > b->rating ? -1 : 1) : by_keys(a, b);
}

/* The list must have room for one more. */
static Standing *find_or_add(StandingList *list, PlayerName player, PlayerName rival) {
    Standing *next = &list->items[list->count];
    *next = (Standing){player, rival, .rating = FIRST_RATING};
    Standing **found = memory_check(tsearch(next, &list->index, by_keys));
    if (*found == next)
        list->count++;
    return *found;
}

/* Sorting moves the items, so the index goes first. */
static void sort_list(StandingList *list) {
    FOR_EACH (standing, list)
        tdelete(standing, &list->index, by_keys);
    qsort(list->items, list->count, sizeof(Standing), by_rating);
}

static void rate(Standings *standings, const Result *result) {
    const PlayerName *players = result->players, everyone = {"", ""};
    Side winner = result->winner;
    Side first = strcmp(players[WHITE].key, players[BLACK].key) <= 0 ? WHITE : BLACK;
    Standing *white = find_or_add(&standings->players, players[WHITE], everyone);
    Standing *black = find_or_add(&standings->players, players[BLACK], everyone);
    Standing *pair = find_or_add(&standings->rivalries, players[first], players[opponent(first)]);
    if (result->is_chosen) {
        standings->games++;
        standings->wins[winner]++;
        record_note(&white->record, WHITE, winner);
        record_note(&black->record, BLACK, winner);
        record_note(&pair->record, first, winner);
    }
    if (!result->has_moves)
        return;
    double expected = 1 / (1 + pow(10, (black->rating - white->rating) / 400));
    double scored = winner == NOBODY ? 0.5 : winner == WHITE;
    white->rating += RATING_STEP * (scored - expected);
    black->rating -= RATING_STEP * (scored - expected);
}

void standings_rank(Standings *standings) {
    if (standings->count == 0)
        return;
    drop_copies(standings);
    qsort(standings->items, standings->count, sizeof(Result), by_end);
    standings->players.items = xcalloc(2 * standings->count, sizeof(Standing));
    standings->rivalries.items = xcalloc(standings->count, sizeof(Standing));
    FOR_EACH (result, standings)
        rate(standings, result);
    sort_list(&standings->players);
    sort_list(&standings->rivalries); /* which all have the first rating, and so go by key */
}

void standings_release(Standings *standings) {
    names_release(&standings->strings);
    free(standings->items);
    free(standings->players.items);
    free(standings->rivalries.items);
}
