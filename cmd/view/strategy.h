/* The principles of good play, on one screen. tests/bench/selfplay.c measures each. */
#ifndef CMD_VIEW_STRATEGY_H
#define CMD_VIEW_STRATEGY_H

#include "cmd/view/style.h"
#include "core/base/error.h"

bool strategy_add(Buffer *out, Style style, Error *error);

#endif
