#include "store/match/stored_match.h"

#include <string.h>

#include "core/base/scan.h"
#include "core/text/check.h"

void stored_release(StoredMatch *file) {
    match_release(&file->match);
    *file = (StoredMatch){0};
}

bool stored_is_remote(const StoredMatch *file) {
    return file->match.header.kind == MATCH_REMOTE;
}

bool stored_is_live(const StoredMatch *file) {
    return !game_is_over(&file->game) && !file->ledger.superseded;
}

bool stored_is_in_play(const StoredMatch *file) {
    return file->game.phase == PHASE_PLAYING && !file->ledger.superseded;
}

bool stored_start(StoredMatch *file, const Header *header, Error *error) {
    if (!header_check(header, error) || !player_check(header->players[WHITE], error) ||
        !player_check(header->players[BLACK], error))
        return false;
    Buffer text = {0};
    header_format(header, &text);
    bool ok = buffer_check(&text, error);
    file->id = id_of(buffer_text(&text));
    buffer_release(&text);
    file->match.header = *header;
    if (stored_is_remote(file))
        copy_text(file->signatures[header->host].key.text, KEY_TEXT_SIZE, header->host_key);
    game_start(&file->game, header);
    return ok;
}

bool stored_find_seats(StoredMatch *file, Store *store, Error *error) {
    Side host = file->match.header.host;
    if (!stored_is_remote(file)) {
        file->mine[WHITE] = host != BLACK && !header_level(&file->match.header, WHITE);
        file->mine[BLACK] = host != WHITE && !header_level(&file->match.header, BLACK);
        return true;
    }
    if (!store_load_key(store, error))
        return false;
    const char *ours = store->has_key ? store->key.public.text : "none";
    const char *invited = file->signatures[opponent(host)].key.text;
    file->mine[host] = strcmp(ours, file->signatures[host].key.text) == 0;
    file->mine[opponent(host)] = !file->mine[host] && (!invited[0] || strcmp(ours, invited) == 0);
    return true;
}

Side stored_seat(const StoredMatch *file) {
    if (file->mine[WHITE] == file->mine[BLACK])
        return NOBODY;
    return file->mine[WHITE] ? WHITE : BLACK;
}

bool stored_awaits_us(const StoredMatch *file) {
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (file->mine[seat] && stored_is_live(file) && game_awaits(&file->game, seat))
            return true;
    return false;
}

bool stored_awaits_move(const StoredMatch *file) {
    Side turn = game_position(&file->game)->turn;
    return file->mine[turn] && game_may_move(&file->game, turn);
}

Time stored_last_change(const StoredMatch *file) {
    Time last = file->match.header.created;
    for (Side seat = WHITE; seat <= BLACK; seat++) {
        unsigned length = file->match.chains[seat].length;
        if (length > 0 && match_entry(&file->match, seat, length)->time > last)
            last = match_entry(&file->match, seat, length)->time;
    }
    return last;
}

bool stored_may_claim(const StoredMatch *file, Time now) {
    Time deadline = game_deadline(&file->game);
    return deadline && now >= deadline + CLAIM_GRACE && !file->ledger.superseded &&
           file->mine[opponent(game_turn(&file->game))];
}

bool stored_act(StoredMatch *file, Store *store, Entry entry, Error *error) {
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
    if (!stored_is_remote(file))
        return true;
    if (!store_need_key(store, error))
        return false;
    ChainSignature *signature = &file->signatures[entry.seat];
    signature->key = store->key.public;
    return chain_sign(&file->match, file->signatures, entry.seat, match_counts(&file->match),
                      &store->key, &signature->signature, error);
}
