/* What the engine has found, as words and as JSON: the worth of a move, the reason for it, and the
 * review of a game. The strings are `formatted` ones. */
#ifndef CMD_VIEW_REPORT_H
#define CMD_VIEW_REPORT_H

#include "cmd/view/style.h"
#include "core/engine/review.h"
#include "core/engine/tactics.h"
#include "core/text/json.h"
#include "store/match/stored_match.h"

/* "62%". Only certainty is 0% or 100%. */
const char *report_percent(double chance);

/* A chance as a number with three decimals. */
cJSON *report_fraction(double chance);

/* "win", "draw" or "loss" */
const char *report_value(Value value);

/* The same for a choice that is proven; or NULL. */
const char *report_proven(Choice choice);

/* "62%", or "a proven draw" */
const char *report_worth(Choice choice);

/* "62% fell to a proven loss", from the best move to the one that was played. */
const char *report_fall(const Moment *moment);

/* "3/9 bar/4 9/15": the line's moves from the index `first`, up to and without `end`. */
const char *report_moves(const Line *line, int first, int end);

/* What speaks for the line's first move: "It builds a wall at home on 20, ready to score." */
const char *report_merit(const Position *position, const Line *line);

/* What speaks against it, in a sentence that does not give the better move away. */
const char *report_fault(const Position *position, const Line *line, const Line *better);

/* The side whose chances a review gives: the user's, or else White. */
Side report_side(const StoredMatch *match);

/* The three mistakes that mattered most, a chart of that side's chances, and where the game turned.
 * With `whole`, it lists the other mistakes too. */
void report_add(Buffer *out, Style style, const Header *header, const Review *review, Side side,
                bool whole);

/* Adds "chances", "proven", "mistakes" and "turning_point". */
void report_set(cJSON *object, const Review *review);

/* For the page: adds "mistake", "better" and "mattered", for the mistake at that index. */
void report_set_mistake(cJSON *step, const Header *header, const Review *review, unsigned index);

#endif
