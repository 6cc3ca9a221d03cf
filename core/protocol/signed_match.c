#include "core/protocol/signed_match.h"

#include "core/base/scan.h"
#include "core/text/text.h"

void signed_id_of(const Header *header, Id *id) {
    AUTO(Buffer) text = {0};
    header_add_text(header, "", &text);
    *id = id_of(buffer_text(&text));
}

bool signed_start(SignedMatch *copy, Match log, Error *error) {
    const Header *header = &copy->log.header;
    copy->log = log;
    if (!header_check(header, error) || !player_check(header->players[WHITE], error) ||
        !player_check(header->players[BLACK], error))
        return false;
    if (header->event[0] && !player_check(header->event_name, error))
        return false;
    signed_id_of(header, &copy->id);
    for (Side seat = WHITE; signed_is_remote(copy) && seat <= BLACK; seat++)
        copy_text(copy->signatures[seat].key.text, KEY_TEXT_SIZE,
                  seat == header->host ? header->host_key : header->invited_key);
    match_replay(&copy->log, match_counts(&copy->log), &copy->game);
    return true;
}

void signed_release(SignedMatch *copy) {
    match_release(&copy->log);
    *copy = (SignedMatch){0};
}

bool signed_is_remote(const SignedMatch *copy) {
    return copy->log.header.kind == MATCH_REMOTE;
}

Role signed_role(const SignedMatch *copy, const KeyText *ours) {
    const Header *header = &copy->log.header;
    Side host = header->host, invited = opponent(host);
    if (header->kind == MATCH_LOCAL)
        return (header_level(header, WHITE) ? 0 : ROLE_WHITE) |
               (header_level(header, BLACK) ? 0 : ROLE_BLACK);
    if (strcmp(ours->text, header->host_key) == 0 && strcmp(ours->text, header->invited_key) == 0 &&
        header->event[0])
        return ROLE_BOTH;
    if (header->kind == MATCH_GUEST || strcmp(ours->text, header->host_key) == 0)
        return 1 << host;
    const char *bound = copy->signatures[invited].key.text;
    return !bound[0] || strcmp(ours->text, bound) == 0 ? 1 << invited : ROLE_OBSERVER;
}

Header signed_next_game(const SignedMatch *copy) {
    Header next = copy->log.header;
    Side invited = opponent(next.host);
    Series series = game_series(&copy->game);
    header_swap_colours(&next);
    next.series.won[WHITE] = series.won[BLACK];
    next.series.won[BLACK] = series.won[WHITE];
    next.series.won[NOBODY] = series.won[NOBODY];
    memcpy(next.follows, copy->id.text, ID_SIZE);
    if (signed_is_remote(copy)) /* whose date stays, since no clock runs before the first entry */
        memcpy(next.invited_key, copy->signatures[invited].key.text, KEY_TEXT_SIZE);
    else
        next.created = copy->game.ended;
    return next;
}

bool signed_add(SignedMatch *copy, Entry entry, Error *error) {
    if (entry.time < copy->log.header.created - DAY) {
        error_set(error, ERR_WRONG_TIME, "this machine's clock says %s, before the match began",
                  timestamp_text(entry.time).text);
        return FAIL_HINT(error, "set the clock, or check with whoever started it at %s",
                         timestamp_text(copy->log.header.created).text);
    }
    if (entry.text && !remark_check(entry.text, error))
        return false;
    return match_act(&copy->log, &copy->game, entry, error);
}

bool signed_add_crossing(SignedMatch *copy, Entry entry, unsigned seen, Error *error) {
    EntryCounts counts = match_counts(&copy->log);
    counts.of[opponent(entry.seat)] = seen;
    match_replay(&copy->log, counts, &copy->game);
    bool added = signed_add(copy, entry, error);
    match_replay(&copy->log, match_counts(&copy->log), &copy->game);
    return added;
}

bool signed_sign(SignedMatch *copy, Side seat, const Key *key, Error *error) {
    copy->signatures[seat].key = key->public;
    return chain_sign(&copy->log, copy->signatures, seat, match_counts(&copy->log), key,
                      &copy->signatures[seat].signature, error);
}
