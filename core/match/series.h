/* A series: games between two players, one after another, until a goal is reached. */
#ifndef CORE_MATCH_SERIES_H
#define CORE_MATCH_SERIES_H

#include "core/rules/rules.h"

/* Whoever leads after the last game has won, so that draws cannot go on for ever. */
enum { MAX_SERIES_GOAL = 50, MAX_SERIES_GAMES = 200 };

typedef enum { SERIES_OF_WINS, SERIES_OF_GAMES, SERIES_OF_POINTS } SeriesKind;

/* Its sides are those of one of its games. */
typedef struct {
    unsigned goal; /* 0 where there is no series */
    SeriesKind kind;
    unsigned won[3]; /* by side; NOBODY's are the draws */
    bool given_up[2];
} Series;

typedef struct {
    char text[40];
} SeriesText;

/* "3wins" or "3", "4games", "3points"; empty for no series. */
bool series_parse_goal(const char *text, Series *series);
SeriesText series_goal_text(Series series);

/* "WHITE-BLACK-DRAWN"; empty before the first result. */
bool series_parse_results(const char *text, Series *series);
SeriesText series_results_text(Series series);

unsigned series_games_played(Series series);

/* A draw is half a point, except in a series of wins. */
double series_score(Series series, Side side);

bool series_is_over(Series series);

/* NOBODY while it goes on, and where it is drawn. */
Side series_winner(Series series);

#endif
