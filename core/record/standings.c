#include "core/record/standings.h"

#include <math.h>

#include "core/base/scan.h"
#include "core/text/text.h"

void standings_add(Standings *standings, Result result, const Header *header) {
    standings->results =
        array_grow(standings->results, standings->count, &standings->capacity, sizeof result);

    Buffer text = {0};
    FOR_EACH_SIDE (seat) {
        buffer_printf(&text, "%s%c", header->players[seat], '\0');
        text_add_folded(&text, header->players[seat]);
        buffer_add_char(&text, '\0');
    }

    const char *next = result.text = text.data;
    FOR_EACH_SIDE (seat) {
        result.names[seat] = next;
        result.keys[seat] = strchr(next, '\0') + 1;
        next = strchr(result.keys[seat], '\0') + 1;
    }
    standings->results[standings->count++] = result;
}

/* As a bare list of moves is imported. */
static bool is_nameless(const Result *result) {
    return strcmp(result->keys[WHITE], "white") == 0 && strcmp(result->keys[BLACK], "black") == 0;
}

/* Of the results of one game, those that say most about it come first. */
static int by_game(const void *first, const void *second) {
    const Result *a = first, *b = second;
    int order = strcmp(a->game, b->game);
    order = order ? order : a->is_imported - b->is_imported;
    order = order ? order : is_nameless(a) - is_nameless(b);
    return order ? order : strcmp(a->id, b->id);
}

static bool is_copy(const Result *result, const Result *kept, size_t count) {
    while (result->is_imported && count > 0 && strcmp(kept[--count].game, result->game) == 0)
        if (is_nameless(result) || (strcmp(kept[count].keys[WHITE], result->keys[WHITE]) == 0 &&
                                    strcmp(kept[count].keys[BLACK], result->keys[BLACK]) == 0))
            return true;
    return false;
}

static void drop_copies(Standings *standings) {
    Result *results = standings->results;
    size_t kept = 0;
    qsort(results, standings->count, sizeof *results, by_game);
    for (size_t i = 0; i < standings->count; i++)
        if (is_copy(&results[i], results, kept))
            free(results[i].text);
        else
            results[kept++] = results[i];
    standings->count = kept;
}

static int by_end(const void *first, const void *second) {
    const Result *a = first, *b = second;
    return a->ended != b->ended ? (a->ended < b->ended ? -1 : 1) : strcmp(a->id, b->id);
}

static int by_key(const void *first, const void *second) {
    return strcmp(((const Standing *)first)->key, ((const Standing *)second)->key);
}

static int by_rating(const void *first, const void *second) {
    const Standing *a = first, *b = second;
    return a->rating > b->rating ? -1 : a->rating < b->rating ? 1 : by_key(a, b);
}

static int by_keys(const void *first, const void *second) {
    const Rivalry *a = first, *b = second;
    int order = strcmp(a->keys[0], b->keys[0]);
    return order ? order : strcmp(a->keys[1], b->keys[1]);
}

void record_note(Record *record, Side seat, Side winner) {
    record->won += winner == seat;
    record->lost += winner == opponent(seat);
    record->drawn += winner == NOBODY;
}

/* Sorts, keeps one of each run of equals, and returns how many are left. */
static size_t sort_unique(void *items, size_t count, size_t size,
                          int (*compare)(const void *, const void *)) {
    char *bytes = items;
    size_t kept = 0;
    qsort(items, count, size, compare);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || compare(bytes + (kept - 1) * size, bytes + i * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

/* The seat that comes first in the result's rivalry. */
static Side first_seat(const Result *result) {
    return strcmp(result->keys[WHITE], result->keys[BLACK]) <= 0 ? WHITE : BLACK;
}

static Rivalry rivalry_of(const Result *result) {
    Side a = first_seat(result), b = opponent(a);
    return (Rivalry){{result->keys[a], result->keys[b]}};
}

/* The first spelling stays. It is not left to the sorting, since not every qsort is stable. */
static void name_once(const char **name, const char *spelling) {
    *name = *name ? *name : spelling;
}

static void rate(Standings *standings, const Result *result) {
    Standing *players[2];
    Rivalry wanted = rivalry_of(result);
    Rivalry *rivalry =
        bsearch(&wanted, standings->rivalries, standings->rivalry_count, sizeof wanted, by_keys);
    FOR_EACH_SIDE (seat) {
        players[seat] = bsearch(&(Standing){result->keys[seat]}, standings->players,
                                standings->player_count, sizeof(Standing), by_key);
        name_once(&players[seat]->name, result->names[seat]);
        name_once(&rivalry->names[seat != first_seat(result)], result->names[seat]);
    }
    if (result->is_chosen) {
        standings->games++;
        standings->wins[result->winner]++;
        record_note(&rivalry->record, first_seat(result), result->winner);
        record_note(&players[WHITE]->record, WHITE, result->winner);
        record_note(&players[BLACK]->record, BLACK, result->winner);
    }
    double expected = 1 / (1 + pow(10, (players[BLACK]->rating - players[WHITE]->rating) / 400));
    double scored = result->winner == NOBODY ? 0.5 : result->winner == WHITE;
    players[WHITE]->rating += RATING_STEP * (scored - expected);
    players[BLACK]->rating -= RATING_STEP * (scored - expected);
}

void standings_rank(Standings *standings) {
    if (standings->count == 0)
        return;
    drop_copies(standings);
    size_t count = standings->count;
    standings->players = xcalloc(2 * count, sizeof(Standing));
    standings->rivalries = xcalloc(count, sizeof(Rivalry));
    qsort(standings->results, count, sizeof(Result), by_end);
    for (size_t i = 0; i < count; i++) {
        const Result *result = &standings->results[i];
        standings->rivalries[i] = rivalry_of(result);
        FOR_EACH_SIDE (seat)
            standings->players[2 * i + seat] =
                (Standing){result->keys[seat], .rating = FIRST_RATING};
    }
    standings->player_count = sort_unique(standings->players, 2 * count, sizeof(Standing), by_key);
    standings->rivalry_count = sort_unique(standings->rivalries, count, sizeof(Rivalry), by_keys);
    for (size_t i = 0; i < count; i++)
        rate(standings, &standings->results[i]);
    qsort(standings->players, standings->player_count, sizeof(Standing), by_rating);
}

void standings_release(Standings *standings) {
    for (size_t i = 0; i < standings->count; i++)
        free(standings->results[i].text);
    free(standings->results);
    free(standings->players);
    free(standings->rivalries);
    *standings = (Standings){0};
}
