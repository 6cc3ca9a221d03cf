#include "store/match/holiday.h"

#include "core/base/scan.h"

Holiday holiday_load(const Store *store) {
    AUTO(Buffer) text = {0};
    Holiday holiday;
    (void)store_read(store, FILE_HOLIDAY, "", &text, IGNORED);
    const char *at = buffer_text(&text);
    bool is_sound =
        scan_field(&at, TIME_MAX, " ", &holiday.from) && scan_number(&at, TIME_MAX, &holiday.until);
    return is_sound ? holiday : (Holiday){0};
}

bool holiday_save(const Store *store, Holiday holiday, Error *error) {
    const char *text = formatted("%lld %lld\n", (long long)holiday.from, (long long)holiday.until);
    return store_write(store, FILE_HOLIDAY, "", text, error);
}

bool holiday_can_cover(const Match *log, Side seat) {
    for (unsigned number = 1; number <= log->chains[seat].length; number++) {
        EntryKind kind = match_entry(log, seat, number)->kind;
        if (kind == ENTRY_MOVE || kind == ENTRY_PAUSE)
            return false;
    }
    return true;
}

/* Our own acceptance is enough to follow, and else the opponent's is needed. */
bool holiday_pause(Holiday holiday, const Match *log, const Game *game, Side seat, Entry *pause) {
    if (!holiday.until || !game_deadline(game) || !holiday_can_cover(log, seat))
        return false;
    const Chain *ours = &log->chains[seat], *theirs = &log->chains[opponent(seat)];
    bool has_accepted = ours->length > 0 && ours->entries[0].kind == ENTRY_ACCEPT;
    *pause = (Entry){seat, .time = holiday.from, .kind = ENTRY_PAUSE};
    while (!has_accepted && pause->seen < theirs->length) {
        const Entry *entry = &theirs->entries[pause->seen++];
        pause->time = time_max(pause->time, entry->time);
        has_accepted = entry->kind == ENTRY_ACCEPT;
    }
    if (ours->length > 0)
        pause->time = time_max(pause->time, ours->entries[ours->length - 1].time);
    pause->time = time_max(pause->time, log->header.created);
    pause->value = time_min(holiday.until, pause->time + game->clock.allowance[seat]);
    return pause->value > pause->time;
}
