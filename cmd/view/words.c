#include "cmd/view/words.h"

#include <time.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"

static const char *move_words(const Header *header, const Game *game, const Entry *entry) {
    Move move = entry->move;
    bool builds = game_position(game)->walls & point_bit(move.to);
    bool forced_pass = game->ply > 0 && game->plies[game->ply - 1].entry == 0;
    const char *effect = move.to == OFF ? " and scored" : builds ? ", building a wall" : "";
    return formatted(
        "%s %s%s%s.", header->players[entry->seat],
        move_is_pass(move) ? "passed" : formatted("played %s", move_text(move).text), effect,
        forced_pass ? formatted("; %s had to pass", header->players[opponent(entry->seat)]) : "");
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
    [ENTRY_GIVE_UP] = "gave up the series",
    [ENTRY_OVERDUE] = "is out of time",
};

const char *words_entry(const Header *header, const Game *game, const Entry *entry) {
    bool withdraws = entry->kind == ENTRY_DECLINE && entry->seat == header->host;
    if (entry->kind == ENTRY_MOVE)
        return move_words(header, game, entry);
    if (entry->kind == ENTRY_ACCEPT && game->is_agreed)
        return formatted("The game has begun.");
    return formatted("%s %s.", header->players[entry->seat],
                     withdraws ? "withdrew the invitation" : deeds[entry->kind]);
}

const char *words_full_entry(const Header *header, const Game *game, const Entry *entry,
                             bool stands) {
    bool is_remark = entry->kind == ENTRY_REMARK;
    const char *words = is_remark ? words_remark(header, entry) : words_entry(header, game, entry);
    if (entry->text && !is_remark)
        words = formatted("%s \"%s\"", words, entry->text);
    bool is_second_beginning = entry->kind == ENTRY_ACCEPT && game->is_agreed;
    return stands || is_second_beginning ? words
                                         : formatted("%s (Void: it crossed in the post.)", words);
}

static const char *clock_terms(const Header *header) {
    TimeControl clock = header->clock;
    const char *terms = clock.banked
                            ? formatted("in all, and %s more a move", words_span(clock.increment))
                            : formatted("a move");
    return formatted(" Clock: %s %s. Leave: %d day%s each.", words_span(clock.time), terms,
                     (int)header->leave_days, plural((unsigned long)header->leave_days));
}

static const char *series_goal(Series series) {
    if (series.kind == SERIES_OF_GAMES)
        return formatted("%u game%s", series.goal, plural(series.goal));
    return formatted("first to %u %s%s", series.goal,
                     series.kind == SERIES_OF_WINS ? "win" : "point", plural(series.goal));
}

static const char *series_terms(const Header *header) {
    unsigned played = series_games_played(header->series);
    if (played > 0)
        return formatted(" It is game %u of the series.", played + 1);
    return formatted(" It opens a series, %s, whose games start by themselves.",
                     series_goal(header->series));
}

static const char *series_outcome(const Header *header, Series series) {
    if (!series_is_over(series))
        return "";
    if (series_winner(series) == NOBODY)
        return formatted(" The series is drawn.");
    return formatted(" %s has won the series.", header->players[series_winner(series)]);
}

const char *words_context(const Header *header, const Game *game) {
    Series series = game_series(game);
    if (header->event[0])
        return formatted("Event %s, round %d.", header->event_name, (int)header->event_round);
    if (!series.goal)
        return "";
    return formatted("Series, %s. %s %u: %s %g, %s %g.%s", series_goal(series),
                     game->phase == PHASE_FINISHED ? "After game" : "Game",
                     series_games_played(header->series) + 1, header->players[WHITE],
                     series_score(series, WHITE), header->players[BLACK],
                     series_score(series, BLACK), series_outcome(header, series));
}

const char *words_terms(const Header *header) {
    return formatted("%s%s%s", header->clock.time ? clock_terms(header) : "",
                     header->auto_pass ? " Forced passes are automatic." : "",
                     header->engine_allowed ? " Help from the engine is allowed." : "");
}

const char *words_start(const Header *header) {
    Side host = header->host;
    const char *start =
        host == NOBODY || header_is_agreed(header)
            ? formatted("A new match: %s (White) v %s (Black).", header->players[WHITE],
                        header->players[BLACK])
            : formatted("%s invites %s to play Grasshopper as %s.", header->players[host],
                        header->players[opponent(host)], side_title(opponent(host)));
    return formatted(
        "%s%s%s%s", start, header->series.goal ? series_terms(header) : "",
        header->continues && host != NOBODY
            ? " It goes on from an earlier match, and takes its place, result included."
            : "",
        words_terms(header));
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
    if (game->phase == PHASE_INVITED && game->is_agreed)
        return formatted("The game has not begun yet.");
    if (game->phase == PHASE_DECLINED && game->reason == REASON_RULING)
        return formatted("Neither side scores, %s.", reasons[game->reason]);
    if (game->phase == PHASE_INVITED)
        return formatted("Waiting for %s to accept.", header->players[opponent(header->host)]);
    if (game->phase == PHASE_DECLINED)
        return formatted("The match will not be played.");
    if (winner == NOBODY)
        return formatted("Drawn %s.", reasons[game->reason]);
    return formatted("%s (%s) wins %s.", header->players[winner], side_title(winner),
                     reasons[game->reason]);
}

const char *words_dispute(DisputeKind kind) {
    static const char *const reasons[] = {
        [DISPUTE_CONFIRMED] = "it undoes a move that had been confirmed",
        [DISPUTE_IN_TIME] = "the move was made in time",
        [DISPUTE_TOO_EARLY] =
            "the time had not run out, counted from when the turn could be fetched",
        [DISPUTE_AHEAD] = "it is dated ahead",
    };
    return reasons[kind];
}

const char *words_offer(const Header *header, const Game *game, OfferKind offer, Side seat) {
    unsigned ply;
    if (offer == OFFER_TAKEBACK && game_takeback_ply(game, seat, &ply))
        return formatted("%s asks to take back %s%s.", header->players[seat],
                         move_text(game->plies[ply].move).text,
                         ply + 1 < game->ply ? ", and what followed" : "");
    return formatted("%s offers a draw.", header->players[seat]);
}

const char *words_clock(const char *joint, const Game *game, Time now) {
    return words_clock_with_claim(joint, game, now, game_deadline(game) + CLAIM_GRACE);
}

const char *words_clock_with_claim(const char *joint, const Game *game, Time now, Time claimable) {
    Time deadline = game_deadline(game), paused = game_paused_until(game, now);
    const char *pause = "";
    if (paused)
        pause = formatted("%sPaused until %s.", joint, words_zoned_time(paused).text);
    if (!deadline)
        return pause;
    joint = paused && !joint[0] ? " " : joint;
    if (deadline > now)
        return formatted("%s%s%s left, until %s.", pause, joint,
                         words_span(clock_left(&game->clock, game_turn(game), now)),
                         words_zoned_time(deadline).text);
    if (!claimable)
        return formatted("%s%sOverdue, but no win on time can be claimed yet.", pause, joint);
    return formatted("%s%sOverdue: a win on time can be claimed %s %s.", pause, joint,
                     now < claimable ? "from" : "since", words_zoned_time(claimable).text);
}

const char *words_for_shell(const char *text) {
    const char *quoted = "";
    if (text[0] && !text[strspn(text, ASCII_LETTERS ASCII_DIGITS "/._-")])
        return formatted("%s", text);
    for (const char *quote; (quote = strchr(text, '\'')); text = quote + 1)
        quoted = formatted("%s%.*s'\\''", quoted, (int)(quote - text), text);
    return formatted("'%s%s'", quoted, text);
}

const char *words_last_move(const Header *header, const Game *game) {
    const Ply *ply = game_last_played(game);
    if (!ply)
        return "";
    Entry last = {game->line[ply - game->plies].turn, .kind = ENTRY_MOVE, .move = ply->move};
    return words_entry(header, game, &last);
}

const char *words_remark(const Header *header, const Entry *entry) {
    return formatted("%s: \"%s\"", header->players[entry->seat], entry->text);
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

const char *words_span(Time span) {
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
