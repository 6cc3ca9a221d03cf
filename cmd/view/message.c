#include "cmd/view/message.h"

#include "cmd/view/board.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "store/match/seat.h"

enum { EARLIER_BYTES = 500 };

static Time time_of(const StoredMatch *match, const Entry *entry) {
    return entry ? entry->time : match->copy.log.header.created;
}

/* The same in every store. With the time in it, a turn played anew after restoring a backup is a
 * new event. */
static Id news_id(const StoredMatch *match, const Entry *entry) {
    return id_of(formatted("%s %d %u %lld", match->copy.id.text, entry ? (int)entry->seat : 0,
                           entry ? entry->number : 0, (long long)time_of(match, entry)));
}

static unsigned count_entries(const Batch *batch) {
    return batch->upto.of[WHITE] - batch->after.of[WHITE] + batch->upto.of[BLACK] -
           batch->after.of[BLACK];
}

void notice_of_batch(Notice *notice, const StoredMatch *match, Batch batch) {
    const Entry *entry = batch.last;
    *notice = (Notice){
        NOTICE_NEWS,   match, entry, .time = time_of(match, entry), .id = news_id(match, entry),
        .batch = batch};
    EntryCounts shown = entry ? entry_counts(entry) : (EntryCounts){{0}};
    if (entry && count_entries(&batch) > 1)
        shown = counts_max(shown, batch.upto);
    SeatView view = stored_view(match);
    view.seat = seat_any_has_guest(match) ? view.seat : NOBODY; /* a store keeps its own time */
    fair_replay(&view, shown, &notice->game);
    game_rule(&notice->game, (Score)match->ledger.ruling, notice->time);
}

static Batch batch_of(const Entry *entry) {
    Batch batch = {.last = entry};
    if (entry) {
        batch.after.of[entry->seat] = entry->number - 1;
        batch.upto.of[entry->seat] = entry->number;
    }
    return batch;
}

void notice_of_news(Notice *notice, const StoredMatch *match, const Entry *entry) {
    Batch batch = batch_of(entry);
    batch.opens = !entry;
    notice_of_batch(notice, match, batch);
}

void notice_of_answer(Notice *notice, const StoredMatch *match, const Answer *answer, Time now) {
    *notice = (Notice){NOTICE_ANSWER, match, NULL, answer, match->game, now, answer->id};
}

void notice_of_receipt(Notice *notice, const StoredMatch *match) {
    *notice = (Notice){NOTICE_RECEIPT, match, .game = match->game, .quiet = true};
}

void notice_of_reminder(Notice *notice, const StoredMatch *match, Time now) {
    *notice = (Notice){NOTICE_REMINDER, match, .game = match->game, .time = now};
    notice->id = id_of(
        formatted("%s reminder %lld", match->copy.id.text, (long long)match->ledger.reminder));
}

void notice_of_alert(Notice *notice, const StoredMatch *match, const Alert *alert) {
    *notice = (Notice){NOTICE_ALERT,        match,
                       alert->entry,        .game = match->game,
                       .time = match->now,  .batch = batch_of(alert->entry),
                       .alert = alert->kind};
    Time mark = alert->entry                    ? alert->entry->number
                : alert->kind == ALERT_DEADLINE ? alert->then.reminder
                : alert->kind == ALERT_RESULT   ? match->ledger.ruling
                                                : alert->then.dispute;
    notice->id = id_of(formatted("%s %d %s %lld", match->copy.id.text, match->role,
                                 alert_name(alert->kind), (long long)mark));
}

void notice_of_route_test(Notice *notice, Time now) {
    *notice = (Notice){.kind = NOTICE_ROUTE_TEST, .time = now, .id = id_random()};
}

void notice_for_guest(Notice *notice, Side seat) {
    notice->guest = seat_guest(notice->match, seat);
    notice->game.host = opponent(seat);
}

const char *notice_type(const Notice *notice) {
    static const char *const types[ENTRY_KIND_COUNT] = {
        [ENTRY_ACCEPT] = "match.accepted", [ENTRY_DECLINE] = "match.declined",
        [ENTRY_MOVE] = "match.moved",      [ENTRY_REMARK] = "match.remarked",
        [ENTRY_PAUSE] = "match.paused",    [ENTRY_RESUME] = "match.resumed",
        [ENTRY_OVERDUE] = "match.reminded"};
    if (notice->kind == NOTICE_ROUTE_TEST)
        return "route.tested";
    if (notice->bulletin)
        return notice->bulletin->progress->phase == PHASE_FINISHED ? "event.ended"
                                                                   : "event.started";
    if (notice->kind == NOTICE_REMINDER)
        return "match.reminded";
    if (notice->kind == NOTICE_ALERT)
        return "match.waiting";
    if (!notice->entry)
        return "match.created";
    if (notice->game.phase == PHASE_FINISHED && notice->entry->kind != ENTRY_REMARK)
        return "match.ended";
    if (types[notice->entry->kind])
        return types[notice->entry->kind];
    return entry_is_answer(notice->entry->kind) ? "match.answered" : "match.offered";
}

static bool is_in_batch(const Batch *batch, const Entry *entry) {
    return entry->number > batch->after.of[entry->seat] &&
           entry->number <= batch->upto.of[entry->seat];
}

static const Entry *next_in_batch(const Notice *notice, EntryCounts *done) {
    for (const Entry *entry; notice->match && (entry = match_next(&notice->match->copy.log, *done,
                                                                  notice->game.taken));) {
        done->of[entry->seat]++;
        if (is_in_batch(&notice->batch, entry))
            return entry;
    }
    return NULL;
}

/* What the notice opens with: its last entry, or the deed that only remarks have followed. */
static const Entry *lead_of(const Notice *notice) {
    const Entry *last = notice->entry, *lead = last;
    EntryCounts done = {{0}};
    for (const Entry *entry; last && (entry = next_in_batch(notice, &done));)
        if (entry->kind != ENTRY_REMARK &&
            (!stored_is_remote(notice->match) || notice->guest || entry->seen == last->seen))
            lead = entry;
    return last && last->kind == ENTRY_REMARK ? lead : last;
}

static const char *opening(const Notice *notice, const Header *header) {
    if (notice->answer || notice->kind == NOTICE_REMINDER)
        return formatted("%s", notice->answer ? notice->answer->text : "A reminder:");
    if (notice->entry)
        return words_entry(header, &notice->game, lead_of(notice));
    if (notice->kind == NOTICE_NEWS || notice->game.phase == PHASE_INVITED)
        return words_start(header);
    return formatted("%s v %s.", header->players[WHITE], header->players[BLACK]);
}

static const char *alert_summary(const Notice *notice) {
    const StoredMatch *match = notice->match;
    const Header *header = &match->copy.log.header;
    const char *other = header->players[opponent(role_seat(match->role))];
    Game then;
    if (notice->alert == ALERT_INVITATION)
        return words_start(header);
    if (notice->alert == ALERT_RESULT && (match->game.phase == PHASE_FINISHED || !notice->entry))
        return words_standing(header, &match->game);
    if (notice->alert == ALERT_DISPUTE)
        return formatted("Your copy of the match and %s's disagree.", other);
    if (notice->alert == ALERT_DEADLINE)
        return stored_awaits_move(match) ? formatted("Still your move against %s.", other)
                                         : formatted("%s has run out of time.", other);
    if (!notice->entry)
        return formatted("Your move: %s", words_start(header));
    match_replay(&match->copy.log, entry_counts(notice->entry), &then);
    return formatted("%s%s", notice->alert == ALERT_MOVE ? "Your move: " : "",
                     words_entry(header, &then, notice->entry));
}

const char *notice_summary(const Notice *notice) {
    if (notice->kind == NOTICE_ALERT)
        return alert_summary(notice);
    if (notice->bulletin)
        return bulletin_summary(notice->bulletin);
    if (notice->kind == NOTICE_ROUTE_TEST)
        return formatted("This is a trial: Grasshopper's turns will reach you here.");
    const Header *header = &notice->match->copy.log.header;
    if (notice->game.phase == PHASE_INVITED)
        return opening(notice, header);
    return formatted("%s %s", opening(notice, header), words_standing(header, &notice->game));
}

const char *notice_headline(const Notice *notice) {
    if (notice->kind == NOTICE_ALERT && notice->alert != ALERT_MOVE &&
        notice->alert != ALERT_DEADLINE)
        return notice_summary(notice);
    return formatted("%s%s", notice_summary(notice), words_clock(" ", &notice->game, notice->time));
}

/* A guest's entries may have had no mail of their own. The headline says whether they are on leave.
 */
static bool is_to_confirm(const Notice *notice, const Entry *entry) {
    Side host = notice->game.host;
    const Batch *batch = &notice->batch;
    unsigned told = notice->game.taken.of[host] - (batch->upto.of[host] - batch->after.of[host]);
    return entry->seen >= told && entry->kind != ENTRY_PAUSE && entry->kind != ENTRY_RESUME;
}

static bool is_earlier_deed(const Notice *notice, const Entry *entry, bool to_guest) {
    if (entry->kind == ENTRY_REMARK)
        return false;
    return to_guest && entry->seat != notice->game.host ? is_to_confirm(notice, entry)
                                                        : is_in_batch(&notice->batch, entry);
}

const char *notice_earlier(const Notice *notice, bool to_guest) {
    if (!notice->match)
        return "";
    const Match *log = &notice->match->copy.log;
    const Entry *lead = lead_of(notice);
    const char *deeds = "", *start = "";
    Game game;
    if (notice->batch.opens && notice->batch.last)
        start = formatted(" %s", words_start(&log->header));
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, notice->game.taken));) {
        if (!game_take(&game, entry) || entry == lead || !is_earlier_deed(notice, entry, to_guest))
            continue;
        if (strlen(deeds) > EARLIER_BYTES) /* the board tells the rest */
            deeds = formatted(" ...");
        deeds = formatted("%s %s", deeds, words_entry(&log->header, &game, entry));
    }
    return start[0] || deeds[0] ? formatted("Before that:%s%s", start, deeds) : "";
}

const Entry *notice_next_remark(const Notice *notice, EntryCounts *done) {
    const Entry *entry = next_in_batch(notice, done);
    while (entry && !entry->text)
        entry = next_in_batch(notice, done);
    return entry;
}

static bool has_only_remarks(const Notice *notice) {
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = next_in_batch(notice, &done));)
        if (entry->kind != ENTRY_REMARK)
            return false;
    return notice->entry && !notice->batch.opens;
}

bool notice_has_board(const Notice *notice) {
    return notice->match && notice->kind != NOTICE_RECEIPT && notice->kind != NOTICE_ALERT &&
           notice->game.phase != PHASE_DECLINED && !has_only_remarks(notice);
}

const char *notice_awaited_player(const Notice *notice) {
    const Game *game = &notice->game;
    if (!notice_has_board(notice) || game_is_over(game))
        return NULL;
    const Entry *lead = lead_of(notice);
    Side seat = game->phase == PHASE_INVITED ? opponent(game->host) : game_turn(game);
    if (lead && entry_is_offer(lead->kind))
        seat = opponent(lead->seat);
    else if (lead && lead->seat == seat && lead->kind != ENTRY_MOVE && lead->kind != ENTRY_OVERDUE)
        return NULL; /* they have just been here themselves */
    return notice->match->copy.log.header.players[seat];
}

void notice_add_board(Buffer *out, const Notice *notice) {
    screen_add_board(out, STYLE_NARROW, &notice->match->copy.log.header, &notice->game);
    if (notice->game.phase == PHASE_PLAYING) {
        buffer_add(out, "\nLegal moves:\n");
        board_add_moves(out, STYLE_NARROW, game_position(&notice->game));
    }
}

void notice_add_text(Buffer *out, const Notice *notice) {
    EntryCounts done = {{0}};
    buffer_printf(out, "%s\n", notice_headline(notice));
    for (const Entry *entry; (entry = notice_next_remark(notice, &done));)
        buffer_printf(out, "%s\n", words_remark(&notice->match->copy.log.header, entry));
    if (notice_has_board(notice)) {
        buffer_add_char(out, '\n');
        notice_add_board(out, notice);
    }
}

bool notice_add_code(Buffer *out, const Notice *notice, const Store *store, size_t limit,
                     Error *error) {
    if (!notice->match || !stored_is_remote(notice->match) || notice->kind == NOTICE_ALERT ||
        notice->is_for_onlookers)
        return true;
    TurnScope scope = {TURN_NEWS, notice->entry ? notice->entry->number : 0, limit};
    if (notice->entry)
        scope.unsent = count_entries(&notice->batch) - 1;
    if (notice->kind == NOTICE_RECEIPT)
        scope.kind = notice->is_whole ? TURN_WHOLE : TURN_RECEIPT;
    if (notice->match->signs == ROLE_BOTH)
        scope.after = notice->batch.after;
    if (notice->kind == NOTICE_REMINDER) /* the silence may be a turn that was lost */
        scope.last = MAX_ENTRIES;
    return stored_write_turn(notice->match, store, scope, out, error);
}
