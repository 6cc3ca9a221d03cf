#include "cmd/view/words.h"

#include <time.h>

/* Entries */

static const char *move_words(const Header *header, const Game *game, Side seat, Move move) {
    bool builds = game_position(game)->walls & point_bit(move.to);
    bool forced_pass = game->ply > 0 && game->plies[game->ply - 1].entry == 0;
    const char *effect = move.to == OFF ? " and scored" : builds ? ", building a wall" : "";
    return formatted(
        "%s %s%s%s.", header->players[seat],
        move_is_pass(move) ? "passed" : formatted("played %s", move_text(move).text), effect,
        forced_pass ? formatted("; %s had to pass", header->players[opponent(seat)]) : "");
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
    [ENTRY_PAUSE] = "paused the clocks",
    [ENTRY_RESUME] = "ended the pause",
    [ENTRY_CLAIM] = "claimed a win on time",
    [ENTRY_GIVE_UP] = "gave up the series",
    [ENTRY_OVERDUE] = "is out of time",
    [ENTRY_PROVISIONAL_CLAIM] = "claimed a win on time, unless an answer was lost on the route",
};

const char *words_entry(const Header *header, const Game *game, const Entry *entry) {
    if (entry->kind == ENTRY_MOVE)
        return move_words(header, game, entry->seat, entry->move);
    if (entry->kind == ENTRY_ACCEPT && game->is_agreed)
        return "The game has begun.";
    bool withdraws = entry->kind == ENTRY_DECLINE && entry->seat == header->host;
    return formatted("%s %s.", header->players[entry->seat],
                     withdraws ? "withdrew the invitation" : deeds[entry->kind]);
}

const char *words_full_entry(const Header *header, const Game *game, const Entry *entry,
                             bool stands) {
    const char *words = words_entry(header, game, entry);
    if (entry->kind == ENTRY_REMARK && entry->text)
        words = words_remark(header, entry);
    else if (entry->text)
        words = formatted("%s \"%s\"", words, entry->text);
    /* Either seat may begin an agreed game, so nothing is lost when both do. */
    if (stands || (entry->kind == ENTRY_ACCEPT && game->is_agreed))
        return words;
    return formatted("%s (Void: it crossed in the post.)", words);
}

const char *words_last_move(const Header *header, const Game *game) {
    const Ply *ply = game_last_played(game);
    return ply ? move_words(header, game, game->line[ply - game->plies].turn, ply->move) : "";
}

const char *words_after(const Game *game) {
    return game->ply ? formatted(", after %s", move_text(game->plies[game->ply - 1].move).text)
                     : "";
}

const char *words_remark(const Header *header, const Entry *entry) {
    return formatted("%s: \"%s\"", header->players[entry->seat], entry->text);
}

const char *words_offer(const Header *header, const Game *game, OfferKind offer, Side seat) {
    unsigned ply;
    if (offer == OFFER_TAKEBACK && game_takeback_ply(game, seat, &ply))
        return formatted("%s asks to take back %s%s.", header->players[seat],
                         move_text(game->plies[ply].move).text,
                         ply + 1 < game->ply ? ", and what followed" : "");
    return formatted("%s offers a draw.", header->players[seat]);
}

/* The match */

static const char *series_goal(Series series) {
    static const char *const units[] = {
        [SERIES_OF_WINS] = "win", [SERIES_OF_GAMES] = "game", [SERIES_OF_POINTS] = "point"};
    return formatted("%s%u %s%s", series.kind == SERIES_OF_GAMES ? "" : "first to ", series.goal,
                     units[series.kind], plural(series.goal));
}

const char *words_start(const Header *header) {
    Side host = header->host;
    unsigned played = series_games_played(header->series);
    const char *start, *series = "";
    if (host == NOBODY || header_is_agreed(header))
        start = formatted("A new match: %s (White) v %s (Black).", header->players[WHITE],
                          header->players[BLACK]);
    else
        start = formatted("%s invites %s to play Grasshopper as %s.", header->players[host],
                          header->players[opponent(host)], side_title(opponent(host)));
    if (header->series.goal)
        series = played > 0 ? formatted(" It is game %u of the series.", played + 1)
                            : formatted(" It opens a series, %s, whose games start by themselves.",
                                        series_goal(header->series));
    return formatted("%s%s%s%s", start, series,
                     header->continues && host != NOBODY
                         ? " It goes on from an earlier match, and takes its place, so that one's "
                           "result will not count."
                         : "",
                     words_terms(header));
}

const char *words_terms(const Header *header) {
    TimeControl control = header->clock;
    unsigned leave = (unsigned)header->leave_days;
    const char *clock = formatted(
        " Clock: %s %sa move. Pauses: up to %u day%s a player.", words_span(control.time),
        control.banked ? formatted("in all, and %s more ", words_span(control.increment)) : "",
        leave, plural(leave));
    return formatted("%s%s%s", control.time ? clock : "",
                     header->auto_pass ? " Forced passes are automatic." : "",
                     header->engine_allowed ? " Help from the engine is allowed." : "");
}

const char *words_context(const Header *header, const Game *game) {
    Series series = game_series(game);
    if (header->event[0])
        return formatted("Event %s, round %d.", header->event_name, (int)header->event_round);
    if (!series.goal)
        return "";
    Side winner = series_winner(series);
    Side first =
        series_games_played(header->series) % 2 ? BLACK : WHITE; /* the same player always */
    const char *outcome = winner == NOBODY
                              ? " The series is drawn."
                              : formatted(" %s has won the series.", header->players[winner]);
    return formatted("Series, %s. %s %u: %s %g, %s %g.%s", series_goal(series),
                     game->phase == PHASE_FINISHED ? "After game" : "Game",
                     series_games_played(header->series) + 1, header->players[first],
                     series_score(series, first), header->players[opponent(first)],
                     series_score(series, opponent(first)), series_is_over(series) ? outcome : "");
}

const char *words_standing(const Header *header, const Game *game) {
    static const char *const reasons[] = {
        [REASON_TWO_IN_A_ROW] = "by scoring twice running",
        [REASON_BLOCKED] = "since neither side can move",
        [REASON_RESIGNATION] = "by resignation",
        [REASON_AGREEMENT] = "by agreement",
        [REASON_TIMEOUT] = "on time",
        [REASON_RULING] = "by the organiser's decision",
    };
    Side turn = game_turn(game), winner = game->winner;
    if (game->phase == PHASE_PLAYING)
        return formatted("%s (%s) to move.", header->players[turn], side_title(turn));
    if (game->phase == PHASE_INVITED)
        return game->is_agreed ? "The game has not begun yet."
                               : formatted("Waiting for %s to accept.",
                                           header->players[opponent(header->host)]);
    if (game->phase == PHASE_DECLINED)
        return game->reason == REASON_RULING ? "Neither side scores, by the organiser's decision."
                                             : "The match will not be played.";
    if (winner == NOBODY)
        return formatted("Drawn %s.", reasons[game->reason]);
    return formatted("%s (%s) wins %s.", header->players[winner], side_title(winner),
                     reasons[game->reason]);
}

/* Times */

const char *words_clock(const char *joint, const Game *game, Time now) {
    return words_clock_with_claim(joint, game, now, game_deadline(game) + CLAIM_GRACE, "");
}

const char *words_clock_with_claim(const char *joint, const Game *game, Time now, Time claimable,
                                   const char *why_not) {
    Time deadline = game_deadline(game), paused = game_paused_until(game, now);
    const char *pause =
        paused ? formatted("%sPaused until %s.", joint, words_deadline(paused)) : "";
    if (!deadline)
        return pause;
    const char *before = paused ? formatted("%s%s", pause, joint[0] ? joint : " ") : joint;
    if (deadline > now)
        return formatted("%s%s left, until %s.", before,
                         words_span(clock_left(&game->clock, game_turn(game), now)),
                         words_deadline(deadline));
    if (!claimable)
        return formatted("%sOverdue, but no win on time can be claimed yet: %s.", before, why_not);
    return formatted("%sOverdue: a win on time can be claimed %s %s.", before,
                     now < claimable ? "from" : "since", words_deadline(claimable));
}

static const char *local_time(Time time, bool zoned) {
    char text[40] = "";
    time_t seconds = (time_t)time;
    const struct tm *parts = localtime(&seconds);
    if (parts)
        strftime(text, sizeof text, zoned ? "%F %R %Z" : "%F %R", parts);
    return formatted("%s", text);
}

const char *words_time(Time time) {
    return local_time(time, false);
}

const char *words_deadline(Time time) {
    return local_time(time, true);
}

const char *words_span(Time span) {
    Time rounded = time_max(span, 0) + MINUTE / 2;
    unsigned days = (unsigned)(rounded / DAY), hours = (unsigned)(rounded % DAY / HOUR);
    if (days)
        return formatted("%u day%s%s", days, plural(days), hours ? formatted(" %u h", hours) : "");
    return hours ? formatted("%u h", hours) : formatted("%d min", (int)(rounded / MINUTE));
}

/* Any text */

const char *words_replaced(const char *text, const Escape *escapes) {
    AUTO(Buffer) out = {0};
    while (*text) {
        const Escape *escape = escapes;
        while (escape && escape->from && !scan_text(&text, escape->from))
            escape++;
        if (escape && escape->from)
            buffer_add(&out, escape->to);
        else
            buffer_add_char(&out, *text++);
    }
    return formatted("%s", buffer_text(&out));
}

const char *words_for_shell(const char *text) {
    static const Escape quotes[] = {{"'", "'\\''"}, {0}};
    bool is_plain = text[0] && !text[strspn(text, ASCII_LETTERS ASCII_DIGITS "/._-")];
    return formatted(is_plain ? "%s" : "'%s'", words_replaced(text, quotes));
}

const char *words_list_with(const char *list, const char *item) {
    return list[0] ? formatted("%s, %s", list, item) : item;
}

const char *words_shortened(const char *text, size_t bytes) {
    size_t shown = text_prefix(text, bytes);
    return formatted("%.*s%s", (int)shown, text, text[shown] ? "..." : "");
}

const char *plural(unsigned long count) {
    return count == 1 ? "" : "s";
}

const char *words_moves(const Game *game) {
    return formatted("%u move%s", game->ply, plural(game->ply));
}
