#include "core/match/match.h"

#include "core/rules/notation.h"

void match_release(Match *match) {
    FOR_EACH_SIDE (seat) {
        Chain *chain = &match->chains[seat];
        for (unsigned i = 0; i < chain->length; i++) {
            free((char *)chain->entries[i].text);
            free((char *)chain->entries[i].cipher);
        }
        free(chain->entries);
        *chain = (Chain){0};
    }
}

bool counts_equal(EntryCounts a, EntryCounts b) {
    return a.of[WHITE] == b.of[WHITE] && a.of[BLACK] == b.of[BLACK];
}

bool counts_exceed(EntryCounts a, EntryCounts b) {
    return a.of[WHITE] > b.of[WHITE] || a.of[BLACK] > b.of[BLACK];
}

EntryCounts counts_max(EntryCounts a, EntryCounts b) {
    FOR_EACH_SIDE (seat)
        if (b.of[seat] > a.of[seat])
            a.of[seat] = b.of[seat];
    return a;
}

EntryCounts match_counts(const Match *match) {
    return (EntryCounts){{match->chains[WHITE].length, match->chains[BLACK].length}};
}

EntryCounts entry_counts(const Entry *entry) {
    EntryCounts counts = {{entry->seen, entry->seen}};
    counts.of[entry->seat] = entry->number;
    return counts;
}

const Entry *match_entry(const Match *match, Side seat, unsigned number) {
    return &match->chains[seat].entries[number - 1];
}

static const Entry *last_of(const Chain *chain) {
    static const Entry none;
    return chain->length ? &chain->entries[chain->length - 1] : &none;
}

unsigned match_count_seen(const Match *match, Side seat) {
    return last_of(&match->chains[opponent(seat)])->seen;
}

Time match_last_change(const Match *match) {
    Time last = match->header.created;
    FOR_EACH_SIDE (seat)
        last = time_max(last, last_of(&match->chains[seat])->time);
    return last;
}

void match_add(Match *match, Entry entry) {
    Chain *chain = &match->chains[entry.seat];
    if (entry.text)
        entry.text = xstrdup(entry.text);
    if (entry.cipher)
        entry.cipher = xstrdup(entry.cipher);
    chain->entries = array_grow(chain->entries, chain->length, &chain->capacity, sizeof entry);
    chain->entries[chain->length++] = entry;
}

bool match_append(Match *match, const Entry *entry, Error *error) {
    unsigned next = match->chains[entry->seat].length + 1;
    if (entry->number != next)
        return FAIL(error, ERR_ILLEGAL_ENTRY, "%s's entry %u stands where entry %u belongs",
                    side_title(entry->seat), entry->number, next);
    if (next > MAX_ENTRIES)
        return FAIL(error, ERR_LIMIT, "a player has a limit of %d entries", MAX_ENTRIES);
    match_add(match, *entry);
    return true;
}

bool match_act(Match *match, Game *game, Entry entry, Error *error) {
    entry.number = match->chains[entry.seat].length + 1;
    entry.seen = game->taken.of[opponent(entry.seat)];
    entry_complete(game, &entry);
    if (!entry_check(game, &entry, error) || !match_append(match, &entry, error))
        return false;
    game_take(game, &entry);
    return true;
}

/* A seat's next entry, once all that its author had seen has been taken. */
static const Entry *ready_entry(const Match *match, Side seat, EntryCounts done,
                                EntryCounts limit) {
    if (done.of[seat] >= limit.of[seat])
        return NULL;
    const Entry *entry = match_entry(match, seat, done.of[seat] + 1);
    return entry->seen <= done.of[opponent(seat)] ? entry : NULL;
}

const Entry *match_next(const Match *match, EntryCounts done, EntryCounts limit) {
    const Entry *white = ready_entry(match, WHITE, done, limit);
    const Entry *black = ready_entry(match, BLACK, done, limit);
    if (white && black)
        return entry_goes_first(white, black) ? white : black;
    return white ? white : black;
}

const Entry *match_last_entry(const Match *match, EntryCounts limit) {
    const Entry *last = NULL;
    EntryCounts done = {0};
    for (const Entry *entry; (entry = match_next(match, done, limit)); last = entry)
        done.of[entry->seat]++;
    return last;
}

void match_replay(const Match *match, EntryCounts limit, Game *game) {
    game_start(game, &match->header);
    for (const Entry *entry; (entry = match_next(match, game->taken, limit));)
        game_take(game, entry);
}

/* Checks an entry against the game that its author had seen. `game` is the replay up to the entry.
 */
static bool check_entry(const Match *match, const Game *game, const Entry *entry, Error *error) {
    bool has_seen_all = entry->seen == game->taken.of[opponent(entry->seat)];
    if (entry->number > 1 && entry->seen < entry[-1].seen)
        return FAIL(error, ERR_ILLEGAL_ENTRY, "it has seen less than the entry before it");
    if (match->header.kind != MATCH_REMOTE && !has_seen_all)
        return FAIL(error, ERR_ILLEGAL_ENTRY, "it is out of order");
    /* A remark depends on its own chain alone, so a flood of them costs no extra replays. */
    if (has_seen_all || entry->kind == ENTRY_REMARK)
        return entry_check(game, entry, error);
    Game seen;
    EntryCounts before = entry_counts(entry);
    before.of[entry->seat]--;
    match_replay(match, before, &seen);
    return entry_check(&seen, entry, error);
}

bool match_check(const Match *match, Game *game, Error *error) {
    EntryCounts all = match_counts(match);
    game_start(game, &match->header);
    for (const Entry *entry; (entry = match_next(match, game->taken, all));) {
        if (!check_entry(match, game, entry, error))
            return FAIL_WRAP(error, ERR_ILLEGAL_ENTRY, "%s's entry %u (%s) is illegal",
                             side_title(entry->seat), entry->number,
                             entry->kind == ENTRY_MOVE ? move_text(entry->move).text
                                                       : entry_kind_name(entry->kind));
        game_take(game, entry);
    }
    return counts_equal(game->taken, all) ||
           FAIL(error, ERR_ILLEGAL_ENTRY, "an entry follows another that is missing");
}
