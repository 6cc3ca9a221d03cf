#ifndef CMD_VIEW_REPORT_H
#define CMD_VIEW_REPORT_H

#include "cmd/view/style.h"
#include "core/base/buffer.h"
#include "core/engine/review.h"
#include "core/engine/tactics.h"
#include "core/engine/why.h"
#include "core/text/json.h"

/* The engine's reasons, each as one sentence. */

/* What speaks for the line's first move: "It builds a wall at home, on 20." */
const char *why_words_good(const Position *position, const Line *line);

/* What speaks against it. This does not give the better move away. */
const char *why_words_bad(const Position *position, const Line *line, const Line *better);

/* The same, but where nothing speaks against it, what the better move would have done. */
const char *why_words_mistake(const Position *position, const Line *line, const Line *better);

/* "3/9 bar/4 9/15": its moves from the one at `first`, and at most `most` of them. */
const char *why_words_moves(const Line *line, int first, int most);

/* The engine's review of a game, as text and as JSON. */

/* "62%". Only certainty is 0% or 100%. */
const char *report_percent(double chance);

/* "win", "draw" or "loss" */
const char *report_value(Value value);

/* The same for a choice that is proven; or NULL. */
const char *report_proven(Choice choice);

/* "62%", or "a proven draw" */
const char *report_worth(Choice choice);

/* "62% fell to a proven loss" */
const char *report_fall(Choice best, Choice played);

/* To three decimals. */
cJSON *report_fraction(double chance);

/* The three mistakes that mattered most, a chart of that side's chances, and where the game turned.
 * If it is to be whole, the other mistakes too. */
void report_add(Buffer *out, Style style, const Header *header, const Game *game,
                const Review *review, Side side, bool whole);

/* Why the move at that index was a mistake, and what was better. */
const char *report_mistake(const Review *review, const Game *game, unsigned index);

/* Adds "chances", "proven", "mistakes" and "turning_point". */
void report_set(cJSON *object, const Game *game, const Review *review);

#endif
