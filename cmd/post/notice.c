#include "cmd/post/notice.h"

#include "cmd/view/board.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"

static Time time_of(const StoredMatch *match, const Entry *entry) {
    return entry ? entry->time : match->copy.log.header.created;
}

/* The same in every store. With the time in it, a turn played anew after restoring a backup is a
 * new event. */
static Id news_id(const StoredMatch *match, const Entry *entry) {
    return id_of(formatted("%s %d %u %lld", match->copy.id.text, entry ? (int)entry->seat : 0,
                           entry ? entry->number : 0, (long long)time_of(match, entry))
                     .text);
}

void notice_of_news(Notice *notice, const StoredMatch *match, const Entry *entry) {
    *notice = (Notice){NOTICE_NEWS, match, entry, .time = time_of(match, entry),
                       .id = news_id(match, entry)};
    Standpoint view = stored_standpoint(match);
    view.seat = match->game.has_guest ? view.seat : NOBODY; /* another store keeps its own time */
    fair_replay(&view, entry ? entry_counts(entry) : (EntryCounts){{0}}, &notice->game);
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
        formatted("%s reminder %lld", match->copy.id.text, (long long)match->ledger.reminder).text);
}

void notice_of_route_test(Notice *notice, Time now) {
    *notice = (Notice){.kind = NOTICE_ROUTE_TEST, .time = now, .id = id_random()};
}

const char *notice_type(const Notice *notice) {
    static const char *const types[ENTRY_KIND_COUNT] = {
        [ENTRY_ACCEPT] = "match.accepted", [ENTRY_DECLINE] = "match.declined",
        [ENTRY_MOVE] = "match.moved",      [ENTRY_REMARK] = "match.remarked",
        [ENTRY_PAUSE] = "match.paused",    [ENTRY_RESUME] = "match.resumed"};
    if (notice->kind == NOTICE_ROUTE_TEST)
        return "route.tested";
    if (notice->kind == NOTICE_REMINDER)
        return "match.reminded";
    if (!notice->entry)
        return "match.created";
    if (notice->game.phase == PHASE_FINISHED && notice->entry->kind != ENTRY_REMARK)
        return "match.ended";
    if (types[notice->entry->kind])
        return types[notice->entry->kind];
    return entry_is_answer(notice->entry->kind) ? "match.answered" : "match.offered";
}

static Formatted opening(const Notice *notice, const Header *header) {
    if (notice->answer || notice->kind == NOTICE_REMINDER)
        return formatted("%s", notice->answer ? notice->answer->text : "A reminder:");
    if (notice->entry)
        return words_entry(header, &notice->game, notice->entry);
    if (notice->kind == NOTICE_NEWS || notice->game.phase == PHASE_INVITED)
        return words_start(header);
    return formatted("%s v %s.", header->players[WHITE], header->players[BLACK]);
}

Formatted notice_summary(const Notice *notice) {
    if (notice->kind == NOTICE_ROUTE_TEST)
        return formatted("This is a trial: Grasshopper's turns will reach you here.");
    const Header *header = &notice->match->copy.log.header;
    if (notice->game.phase == PHASE_INVITED)
        return opening(notice, header);
    return formatted("%s %s", opening(notice, header).text,
                     words_standing(header, &notice->game).text);
}

Formatted notice_headline(const Notice *notice) {
    return formatted("%s%s", notice_summary(notice).text,
                     words_clock(" ", &notice->game, notice->time).text);
}

Formatted notice_remark(const Notice *notice) {
    bool has_remark = notice->entry && notice->entry->text;
    return has_remark ? words_remark(&notice->match->copy.log.header, notice->entry)
                      : (Formatted){""};
}

bool notice_has_board(const Notice *notice) {
    return notice->match && notice->kind != NOTICE_RECEIPT &&
           notice->game.phase != PHASE_DECLINED &&
           !(notice->entry && notice->entry->kind == ENTRY_REMARK);
}

void notice_add_board(Buffer *out, const Notice *notice) {
    screen_add_board(out, STYLE_NARROW, &notice->match->copy.log.header, &notice->game);
    if (notice->game.phase == PHASE_PLAYING) {
        buffer_add(out, "\nLegal moves:\n");
        board_add_moves(out, STYLE_NARROW, game_position(&notice->game));
    }
}

void notice_add_text(Buffer *out, const Notice *notice) {
    Formatted remark = notice_remark(notice);
    buffer_printf(out, "%s\n%s%s", notice_headline(notice).text, remark.text,
                  remark.text[0] ? "\n" : "");
    if (notice_has_board(notice)) {
        buffer_add_char(out, '\n');
        notice_add_board(out, notice);
    }
}

bool notice_add_code(Buffer *out, const Notice *notice, const Store *store, size_t limit,
                     Error *error) {
    if (!notice->match || !stored_is_remote(notice->match))
        return true;
    TurnScope scope = {TURN_NEWS, notice->entry ? notice->entry->number : 0, limit};
    if (notice->kind == NOTICE_RECEIPT)
        scope.kind = TURN_RECEIPT;
    if (notice->kind == NOTICE_REMINDER) /* the silence may be a turn that was lost */
        scope.last = MAX_ENTRIES;
    return stored_write_turn(notice->match, store, scope, out, error);
}
