#include "store/match/delivery.h"

#include <string.h>

#include "core/rules/notation.h"
#include "store/match/reminder.h"

/* The entries that this store announces. */
static Extent announced(const MatchFile *file) {
    Extent extent = match_extent(&file->match);
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (matchfile_is_remote(file) && !file->mine[seat])
            extent.of[seat] = 0;
    return extent;
}

static unsigned owed_of(const MatchFile *file, const Lane *lane, Side seat) {
    unsigned all = announced(file).of[seat], served = lane->served.of[seat];
    return all > served ? all - served : 0;
}

static unsigned news_owed(const MatchFile *file, const Lane *lane) {
    return !lane->opened + owed_of(file, lane, WHITE) + owed_of(file, lane, BLACK);
}

bool delivery_owes_news(const MatchFile *file, const Lane *lane) {
    return news_owed(file, lane) > 0;
}

bool delivery_is_unwanted(const MatchFile *file, const Lane *lane) {
    return file->ledger.guest.stopped && ledger_is_guest(&file->ledger, &lane->route);
}

unsigned delivery_owed(const MatchFile *file, const Lane *lane) {
    const Ledger *ledger = &file->ledger;
    size_t answers = ledger_is_guest(ledger, &lane->route) ? ledger->guest.answer_count : 0;
    return delivery_is_unwanted(file, lane)
               ? 0
               : news_owed(file, lane) + (unsigned)answers + reminder_is_owed(file, lane);
}

bool delivery_has_bounced(const MatchFile *file) {
    for (size_t i = 0; i < file->ledger.lane_count; i++)
        if (file->ledger.lanes[i].bounced)
            return true;
    return false;
}

bool delivery_is_pending(const MatchFile *file) {
    for (size_t i = 0; i < file->ledger.lane_count; i++)
        if (delivery_owed(file, &file->ledger.lanes[i]))
            return true;
    return false;
}

const Entry *delivery_next(const MatchFile *file, const Lane *lane) {
    const Entry *next = NULL;
    for (Side seat = WHITE; lane->opened && seat <= BLACK; seat++) {
        if (!owed_of(file, lane, seat))
            continue;
        const Entry *entry = match_entry(&file->match, seat, lane->served.of[seat] + 1);
        if (!next || next->seen >= entry->number)
            next = entry;
    }
    return next;
}

void delivery_note(Lane *lane, const Entry *entry) {
    lane->opened = true;
    if (entry && lane->served.of[entry->seat] < entry->number)
        lane->served.of[entry->seat] = entry->number;
}

void delivery_note_answer(Guest *guest, const Id *answer) {
    if (guest->answer_count > 0 && strcmp(guest->answers[0].id.text, answer->text) == 0)
        memmove(guest->answers, guest->answers + 1, --guest->answer_count * sizeof(Answer));
}

static bool invitation_is_unanswered(const MatchFile *file) {
    Side host = file->match.header.host;
    return matchfile_is_remote(file) && file->mine[host] &&
           file->match.chains[opponent(host)].length == 0;
}

bool delivery_is_confirmed(const MatchFile *file) {
    Side seat = matchfile_seat(file);
    return matchfile_is_remote(file) && seat != NOBODY && !invitation_is_unanswered(file) &&
           file->ledger.acknowledged >= file->match.chains[seat].length;
}

bool delivery_leaves_opponent_untold(const MatchFile *file) {
    const Ledger *ledger = &file->ledger;
    if (file->match.header.kind == MATCH_LOCAL || delivery_is_confirmed(file))
        return false;
    for (size_t i = 0; i < ledger->lane_count; i++) {
        const Lane *lane = &ledger->lanes[i];
        if (delivery_is_unwanted(file, lane) || (!delivery_owes_news(file, lane) && !lane->bounced))
            return false;
    }
    return ledger->lane_count > 0;
}

/* Serves the lane up to what the opponent has confirmed; in a local match, up to date. */
static void start_lane(const MatchFile *file, Lane *lane) {
    Side seat = matchfile_seat(file);
    lane->opened = !invitation_is_unanswered(file);
    lane->served = announced(file);
    if (matchfile_is_remote(file) && seat != NOBODY &&
        file->ledger.acknowledged < lane->served.of[seat])
        lane->served.of[seat] = file->ledger.acknowledged;
}

static void take_over(Lane *lane, const Lane *other) {
    lane->opened &= other->opened;
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (other->served.of[seat] < lane->served.of[seat])
            lane->served.of[seat] = other->served.of[seat];
}

void delivery_rewind(const MatchFile *file, Lane *lane) {
    Lane start = {0};
    start_lane(file, &start);
    take_over(lane, &start);
    lane->expires = 0;
    lane->repeating = 0;
    if (delivery_owed(file, lane))
        return;
    Extent all = announced(file);
    bool black_is_last =
        all.of[BLACK] > 0 && match_entry(&file->match, BLACK, all.of[BLACK])->seen >= all.of[WHITE];
    Side last = black_is_last ? BLACK : WHITE;
    if (all.of[last] > 0)
        lane->served.of[last] = all.of[last] - 1;
    else
        lane->opened = matchfile_is_remote(file);
}

bool delivery_add_route(MatchFile *file, const Route *route, Error *error) {
    Ledger *ledger = &file->ledger;
    Lane *known = ledger_find(ledger, route), lane = {.route = *route};
    if (!known && ledger->lane_count == MAX_ROUTES)
        return FAIL(error, ERR_LIMIT, "a match has a limit of %d routes", MAX_ROUTES);
    if (known) {
        known->route = *route;
        lane_forget_failures(known);
        return true;
    }
    start_lane(file, &lane);
    for (size_t i = 0; i < ledger->lane_count; i++)
        take_over(&lane, &ledger->lanes[i]);
    ledger->lanes[ledger->lane_count++] = lane;
    return true;
}

Path delivery_folder_file(const MatchFile *file, const Route *route) {
    Side seat = matchfile_seat(file);
    return path_of("%s/" FOLDER_FILE_PREFIX "%.16s-%s.txt", route->target, file->id.text,
                   seat == NOBODY ? "both" : side_name(seat));
}

bool delivery_adopt_offered(MatchFile *file, Error *error) {
    RouteText offered = file->ledger.offered;
    Route route;
    file->ledger.offered.text[0] = '\0';
    return !offered.text[0] ||
           (route_from_spec(&route, offered.text, error) &&
            (ledger_find(&file->ledger, &route) || delivery_add_route(file, &route, error)));
}

bool delivery_owes_receipt(const MatchFile *file, const Lane *lane) {
    Side seat = matchfile_seat(file);
    return matchfile_is_remote(file) && seat != NOBODY && file->seals[seat].key.text[0] &&
           route_is_two_way(&lane->route) &&
           lane->receipted < file->match.chains[opponent(seat)].length;
}

bool delivery_renew(MatchFile *file, Time now) {
    bool renewed = false;
    if (!matchfile_is_remote(file) || delivery_is_confirmed(file) || file->ledger.superseded ||
        now > matchfile_last_change(file) + RELAY_PATIENCE)
        return false;
    for (size_t i = 0; i < file->ledger.lane_count; i++) {
        Lane *lane = &file->ledger.lanes[i];
        if (lane->expires == 0 || now < lane->expires || delivery_owed(file, lane))
            continue;
        delivery_rewind(file, lane);
        lane->repeating = announced(file).of[matchfile_seat(file)] + 1;
        renewed = true;
    }
    return renewed;
}

bool delivery_is_settled(const MatchFile *file, Time now) {
    if (matchfile_is_live(file) || delivery_is_pending(file))
        return false;
    for (size_t i = 0; matchfile_is_remote(file) && i < file->ledger.lane_count; i++)
        if (route_is_two_way(&file->ledger.lanes[i].route))
            return now > matchfile_last_change(file) + RELAY_PATIENCE;
    return true;
}
