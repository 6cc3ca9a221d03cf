#include "cmd/view/words.h"

#include <time.h>

#include "core/rules/notation.h"

static void add_move(Buffer *out, const Header *header, const Game *game, const Entry *entry) {
    Move move = entry->move;
    if (move_is_pass(move))
        buffer_add(out, "passed");
    else
        buffer_printf(out, "played %s", move_text(move).text);
    if (move.to == OFF)
        buffer_add(out, " and scored");
    else if (game_position(game)->walls & point_bit(move.to))
        buffer_add(out, ", building a wall");
    if (game->ply > 0 && game->plies[game->ply - 1].entry == 0)
        buffer_printf(out, "; %s had to pass", header->players[opponent(entry->seat)]);
}

static const char *const deeds[ENTRY_KIND_COUNT] = {
    [ENTRY_ACCEPT] = "accepted the invitation",
    [ENTRY_DECLINE] = "declined the invitation",
    [ENTRY_REMARK] = "made a remark",
    [ENTRY_RESIGN] = "resigned",
    [ENTRY_DRAW_OFFER] = "offered a draw",
    [ENTRY_DRAW_ACCEPT] = "accepted the draw",
    [ENTRY_DRAW_DECLINE] = "declined the draw",
    [ENTRY_TAKEBACK_ASK] = "asked for a takeback",
    [ENTRY_TAKEBACK_ACCEPT] = "granted the takeback",
    [ENTRY_TAKEBACK_DECLINE] = "declined the takeback",
    [ENTRY_PAUSE] = "went on leave",
    [ENTRY_RESUME] = "came back from leave",
    [ENTRY_CLAIM] = "claimed a win on time",
};

void words_add_entry(Buffer *out, const Header *header, const Game *game, const Entry *entry) {
    buffer_printf(out, "%s ", header->players[entry->seat]);
    if (entry->kind == ENTRY_MOVE)
        add_move(out, header, game, entry);
    else if (entry->kind == ENTRY_DECLINE && entry->seat == header->host)
        buffer_add(out, "withdrew the invitation");
    else
        buffer_add(out, deeds[entry->kind]);
    buffer_add_char(out, '.');
}

void words_add_event(Buffer *out, const Header *header, const Game *game, const Entry *entry,
                     bool stands) {
    if (entry->kind == ENTRY_REMARK)
        words_add_remark(out, header, entry);
    else
        words_add_entry(out, header, game, entry);
    if (entry->text && entry->kind != ENTRY_REMARK)
        buffer_printf(out, " \"%s\"", entry->text);
    if (!stands)
        buffer_add(out, " (Void: it crossed in the post.)");
}

static void add_terms(Buffer *out, const Header *header) {
    TimeControl clock = header->clock;
    if (clock.banked)
        buffer_printf(out, " Clock: %s in all, and %s more a move.", words_span(clock.time).text,
                      words_span(clock.increment).text);
    else if (clock.time)
        buffer_printf(out, " Clock: %s a move.", words_span(clock.time).text);
    if (clock.time)
        buffer_printf(out, " Leave: %d day%s each.", (int)header->leave_days,
                      plural((unsigned long)header->leave_days));
    if (header->auto_pass)
        buffer_add(out, " Forced passes are automatic.");
    if (header->engine_allowed)
        buffer_add(out, " Help from the engine is allowed.");
}

void words_add_start(Buffer *out, const Header *header) {
    if (header->host == NOBODY)
        buffer_printf(out, "A new match: %s (White) v %s (Black).", header->players[WHITE],
                      header->players[BLACK]);
    else
        buffer_printf(out, "%s invites %s to play Grasshopper as %s.",
                      header->players[header->host], header->players[opponent(header->host)],
                      side_title(opponent(header->host)));
    add_terms(out, header);
}

static void add_result(Buffer *out, const Header *header, const Game *game) {
    static const char *const reasons[] = {
        [REASON_TWO_IN_A_ROW] = "by scoring twice running",
        [REASON_BLOCKED] = "since neither side can move",
        [REASON_RESIGNATION] = "by resignation",
        [REASON_AGREEMENT] = "by agreement",
        [REASON_TIMEOUT] = "on time",
    };
    if (game->winner == NOBODY)
        buffer_printf(out, "Drawn %s.", reasons[game->reason]);
    else
        buffer_printf(out, "%s (%s) wins %s.", header->players[game->winner],
                      side_title(game->winner), reasons[game->reason]);
}

void words_add_standing(Buffer *out, const Header *header, const Game *game) {
    Side turn = game_turn(game);
    if (game->phase == PHASE_FINISHED)
        add_result(out, header, game);
    else if (game->phase == PHASE_DECLINED)
        buffer_add(out, "The match will not be played.");
    else if (game->phase == PHASE_INVITED)
        buffer_printf(out, "Waiting for %s to accept.", header->players[opponent(header->host)]);
    else
        buffer_printf(out, "%s (%s) to move.", header->players[turn], side_title(turn));
}

void words_add_clock(Buffer *out, const char *joint, const Game *game, Time now) {
    Time deadline = game_deadline(game), paused = game_paused_until(game, now);
    if (paused) {
        buffer_printf(out, "%sPaused until %s.", joint, words_zoned_time(paused).text);
        joint = joint[0] ? joint : " ";
    }
    if (deadline > now)
        buffer_printf(out, "%s%s left, until %s.", joint,
                      words_span(clock_left(&game->clock, game_turn(game), now)).text,
                      words_zoned_time(deadline).text);
    else if (deadline)
        buffer_printf(out, "%sOverdue: a win on time can be claimed %s %s.", joint,
                      now < deadline + CLAIM_GRACE ? "from" : "since",
                      words_zoned_time(deadline + CLAIM_GRACE).text);
}

void words_add_remark(Buffer *out, const Header *header, const Entry *entry) {
    buffer_printf(out, "%s: \"%s\"", header->players[entry->seat], entry->text);
}

static TimeText local_time(Time time, bool zoned) {
    TimeText out = {""};
    time_t seconds = (time_t)time;
    struct tm parts;
    tzset();
    if (localtime_r(&seconds, &parts))
        strftime(out.text, sizeof out.text, zoned ? "%Y-%m-%d %H:%M %Z" : "%Y-%m-%d %H:%M", &parts);
    return out;
}

TimeText words_local_time(Time time) {
    return local_time(time, false);
}

TimeText words_zoned_time(Time time) {
    return local_time(time, true);
}

Formatted words_span(Time span) {
    Time rounded = time_max(span, 0) + MINUTE / 2;
    int days = (int)(rounded / DAY), hours = (int)(rounded % DAY / HOUR);
    if (days && hours)
        return formatted("%d day%s %d h", days, plural((unsigned)days), hours);
    if (days)
        return formatted("%d day%s", days, plural((unsigned)days));
    return hours ? formatted("%d h", hours) : formatted("%d min", (int)(rounded / MINUTE));
}

const char *plural(unsigned long count) {
    return count == 1 ? "" : "s";
}
