/* The engine's review of a game, as text and as JSON. */
#ifndef CMD_VIEW_REPORT_H
#define CMD_VIEW_REPORT_H

#include "cmd/view/style.h"
#include "core/engine/review.h"
#include "core/engine/tactics.h"
#include "core/text/json.h"

/* "62%". Only certainty is 0% or 100%. */
Formatted report_percent(double chance);

/* "win", "draw" or "loss" */
const char *report_value(Value value);

/* To three decimals. */
cJSON *report_fraction(double chance);

/* A chart of the chances, the mistakes, and where the game turned. */
void report_add(Buffer *out, Style style, const Header *header, const Game *game,
                const Review *review);

/* "3/9 was better: 62% fell to 31%." for the mistake at that index. */
Formatted report_mistake(const Review *review, unsigned index);

/* Adds "chances", "mistakes" and "turning_point". */
void report_set(cJSON *object, const Game *game, const Review *review);

#endif
