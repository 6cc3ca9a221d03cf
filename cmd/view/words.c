#include "cmd/view/words.h"

#include <stdio.h>
#include <time.h>

#include "core/notation.h"

static void add_move(Buffer *out, const Game *game, const Entry *entry) {
    Move move = entry->move;
    if (move_is_pass(move))
        buffer_add(out, "passed");
    else
        buffer_printf(out, "played %s", move_text(move).text);
    if (move.to == OFF)
        buffer_add(out, " and scored");
    else if (game_position(game)->walls & point_bit(move.to))
        buffer_add(out, ", building a wall");
}

static const char *deed(const Header *header, const Entry *entry) {
    switch (entry->kind) {
    case ENTRY_ACCEPT:
        return "accepted the invitation";
    case ENTRY_DECLINE:
        return entry->seat == header->host ? "withdrew the invitation" : "declined the invitation";
    case ENTRY_MOVE:
        break;
    case ENTRY_REMARK:
        return "made a remark";
    case ENTRY_RESIGN:
        return "resigned";
    case ENTRY_DRAW_OFFER:
        return "offered a draw";
    case ENTRY_DRAW_ACCEPT:
        return "accepted the draw";
    case ENTRY_DRAW_DECLINE:
        return "declined the draw";
    }
    return "moved";
}

void words_add_entry(Buffer *out, const Header *header, const Game *game, const Entry *entry) {
    buffer_printf(out, "%s ", header->players[entry->seat]);
    if (entry->kind == ENTRY_MOVE)
        add_move(out, game, entry);
    else
        buffer_add(out, deed(header, entry));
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

void words_add_start(Buffer *out, const Header *header) {
    if (header->host == NOBODY)
        buffer_printf(out, "A new match: %s (White) v %s (Black).", header->players[WHITE],
                      header->players[BLACK]);
    else
        buffer_printf(out, "%s invites %s to play Grasshopper as %s.",
                      header->players[header->host], header->players[opponent(header->host)],
                      side_title(opponent(header->host)));
}

static void add_result(Buffer *out, const Header *header, const Game *game) {
    static const char *const reasons[] = {
        [REASON_TWO_IN_A_ROW] = "by scoring twice running",
        [REASON_BLOCKED] = "since neither side can move",
        [REASON_RESIGNATION] = "by resignation",
        [REASON_AGREEMENT] = "by agreement",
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

void words_add_remark(Buffer *out, const Header *header, const Entry *entry) {
    buffer_printf(out, "%s: \"%s\"", header->players[entry->seat], entry->text);
}

TimeText words_local_time(Time time) {
    TimeText out = {""};
    time_t seconds = (time_t)time;
    struct tm parts;
    tzset();
    if (localtime_r(&seconds, &parts))
        strftime(out.text, sizeof out.text, "%Y-%m-%d %H:%M", &parts);
    return out;
}

TimeText words_span(Time span) {
    TimeText out;
    if (span >= 2 * DAY)
        snprintf(out.text, sizeof out.text, "%lld days", (long long)(span / DAY));
    else if (span >= HOUR)
        snprintf(out.text, sizeof out.text, "%lld h", (long long)(span / HOUR));
    else
        snprintf(out.text, sizeof out.text, "%lld min", (long long)(span > 0 ? span / MINUTE : 0));
    return out;
}

const char *plural(unsigned long count) {
    return count == 1 ? "" : "s";
}
