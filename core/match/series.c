#include "core/match/series.h"

#include "core/base/error.h"
#include "core/base/scan.h"

static const char *const units[] = {
    [SERIES_OF_WINS] = "win", [SERIES_OF_GAMES] = "game", [SERIES_OF_POINTS] = "point"};

bool series_parse_goal(const char *text, Series *series) {
    int64_t goal;
    if (!scan_number(&text, MAX_SERIES_GOAL, &goal) || goal == 0)
        return false;
    scan_text(&text, " ");
    series->goal = (unsigned)goal;
    series->kind = SERIES_OF_WINS;
    for (size_t kind = 0; kind < COUNT_OF(units); kind++)
        if (scan_word(&text, units[kind])) {
            series->kind = (SeriesKind)kind;
            scan_word(&text, "s");
            break;
        }
    return *text == '\0';
}

SeriesText series_goal_text(Series series) {
    SeriesText out = {""};
    if (series.goal)
        snprintf(out.text, sizeof out.text, "%u%ss", series.goal, units[series.kind]);
    return out;
}

bool series_parse_results(const char *text, Series *series) {
    for (size_t side = 0; side < COUNT_OF(series->won); side++) {
        int64_t count;
        if ((side > 0 && !scan_text(&text, "-")) || !scan_number(&text, MAX_SERIES_GAMES, &count))
            return false;
        series->won[side] = (unsigned)count;
    }
    return *text == '\0';
}

SeriesText series_results_text(Series series) {
    SeriesText out = {""};
    if (series_games_played(series) > 0)
        snprintf(out.text, sizeof out.text, "%u-%u-%u", series.won[WHITE], series.won[BLACK],
                 series.won[NOBODY]);
    return out;
}

unsigned series_games_played(Series series) {
    return series.won[WHITE] + series.won[BLACK] + series.won[NOBODY];
}

double series_score(Series series, Side side) {
    return series.won[side] + (series.kind == SERIES_OF_WINS ? 0 : series.won[NOBODY] / 2.0);
}

static Side leader(Series series) {
    if (series.won[WHITE] == series.won[BLACK])
        return NOBODY;
    return series.won[WHITE] > series.won[BLACK] ? WHITE : BLACK;
}

bool series_is_over(Series series) {
    unsigned played = series_games_played(series);
    if (series.given_up[WHITE] || series.given_up[BLACK] || played >= MAX_SERIES_GAMES)
        return true;
    if (series.kind == SERIES_OF_GAMES)
        return played >= series.goal;
    return leader(series) != NOBODY && series_score(series, leader(series)) >= series.goal;
}

Side series_winner(Series series) {
    if (series.given_up[WHITE] || series.given_up[BLACK])
        return series.given_up[WHITE] ? BLACK : WHITE;
    return series_is_over(series) ? leader(series) : NOBODY;
}
