#include "store/match/stored_match.h"

#include <string.h>

#include "core/base/scan.h"

void matchfile_release(MatchFile *file) {
    match_release(&file->match);
    *file = (MatchFile){0};
}

bool matchfile_is_remote(const MatchFile *file) {
    return file->match.header.kind == MATCH_REMOTE;
}

bool matchfile_is_live(const MatchFile *file) {
    return !game_is_over(&file->game) && !file->ledger.superseded;
}

bool matchfile_is_in_play(const MatchFile *file) {
    return file->game.phase == PHASE_PLAYING && !file->ledger.superseded;
}

bool matchfile_start(MatchFile *file, const Header *header, Error *error) {
    if (!header_check(header, error) || !player_check(header->players[WHITE], error) ||
        !player_check(header->players[BLACK], error))
        return false;
    Buffer text = {0};
    header_format(header, &text);
    bool ok = buffer_check(&text, error);
    file->id = id_of(buffer_text(&text));
    buffer_release(&text);
    file->match.header = *header;
    if (matchfile_is_remote(file))
        copy_text(file->seals[header->host].key.text, KEY_TEXT_SIZE, header->host_key);
    game_start(&file->game, header);
    return ok;
}

bool matchfile_find_seats(MatchFile *file, Store *store, Error *error) {
    Side host = file->match.header.host;
    if (!matchfile_is_remote(file)) {
        file->mine[WHITE] = host != BLACK && !header_level(&file->match.header, WHITE);
        file->mine[BLACK] = host != WHITE && !header_level(&file->match.header, BLACK);
        return true;
    }
    if (!store_load_key(store, error))
        return false;
    const char *ours = store->has_key ? store->key.public.text : "none";
    const char *invited = file->seals[opponent(host)].key.text;
    file->mine[host] = strcmp(ours, file->seals[host].key.text) == 0;
    file->mine[opponent(host)] = !file->mine[host] && (!invited[0] || strcmp(ours, invited) == 0);
    return true;
}

Side matchfile_seat(const MatchFile *file) {
    if (file->mine[WHITE] == file->mine[BLACK])
        return NOBODY;
    return file->mine[WHITE] ? WHITE : BLACK;
}

bool matchfile_awaits_us(const MatchFile *file) {
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (file->mine[seat] && matchfile_is_live(file) && game_awaits(&file->game, seat))
            return true;
    return false;
}

bool matchfile_awaits_move(const MatchFile *file) {
    Side turn = game_position(&file->game)->turn;
    return file->mine[turn] && game_may_move(&file->game, turn);
}

Time matchfile_last_change(const MatchFile *file) {
    Time last = file->match.header.created;
    for (Side seat = WHITE; seat <= BLACK; seat++) {
        unsigned length = file->match.chains[seat].length;
        if (length > 0 && match_entry(&file->match, seat, length)->time > last)
            last = match_entry(&file->match, seat, length)->time;
    }
    return last;
}

bool matchfile_may_claim(const MatchFile *file, Time now) {
    Time deadline = game_deadline(&file->game);
    return deadline && now >= deadline + CLAIM_GRACE && !file->ledger.superseded &&
           file->mine[opponent(game_turn(&file->game))];
}

bool matchfile_act(MatchFile *file, Store *store, Entry entry, Error *error) {
    if (file->ledger.superseded && entry.kind == ENTRY_MOVE)
        return FAIL(error, ERR_MATCH_OVER, "%s goes on in a rematch", file->name);
    if (entry.time < file->match.header.created - DAY) {
        error_set(error, ERR_WRONG_TIME, "this machine's clock says %s, before the match began",
                  timestamp_text(entry.time).text);
        return FAIL_HINT(error, "set the clock, or check with whoever started it at %s",
                         timestamp_text(file->match.header.created).text);
    }
    if ((entry.text && !remark_check(entry.text, error)) ||
        !match_act(&file->match, &file->game, entry, error))
        return false;
    if (!matchfile_is_remote(file))
        return true;
    if (!store_need_key(store, error))
        return false;
    Seal *seal = &file->seals[entry.seat];
    seal->key = store->key.public;
    return seal_sign(&file->match, file->seals, entry.seat, match_extent(&file->match), &store->key,
                     &seal->signature, error);
}
