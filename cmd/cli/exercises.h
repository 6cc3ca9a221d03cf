/* Choosing the puzzles of one run of `practice`. All of it ends as cancelled on Ctrl-C. */
#ifndef CMD_CLI_EXERCISES_H
#define CMD_CLI_EXERCISES_H

#include "cmd/cli/app.h"
#include "core/engine/puzzle.h"
#include "store/match/stored_match.h"

enum { MOST_PUZZLES = 5, LATEST_GAMES = 30 };

typedef struct {
    Puzzle puzzle;

    /* Of a mistake. A puzzle that the engine has found has an empty name. */
    char match[NAME_SIZE];
    unsigned ply; /* how many were played before it */
    Move last;    /* the one that led to it, or a pass */
    Line played;
} Exercise;

typedef struct {
    Exercise items[2 * MOST_PUZZLES]; /* the worst first; the rest is room for candidates */
    unsigned count;
} Exercises;

/* The user's mistakes in one match; or anybody's, where the user has no seat in it. */
bool exercises_from_match(App *app, StoredMatch *match, Exercises *exercises);

/* Those in the user's latest finished games, but for any that have been solved. */
bool exercises_from_store(App *app, Exercises *exercises);

/* Positions to play and win. */
bool exercises_from_engine(App *app, Exercises *exercises);

bool exercise_try(App *app, Exercise *exercise, Move move, Line *line);

/* The note is kept as a cursor is, since losing it only brings a puzzle back. */
bool exercise_note_solved(App *app, const Exercise *exercise);

#endif
