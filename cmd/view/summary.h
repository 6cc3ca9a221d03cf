/* A match in a line, for a list; and below it what else the user should know. */
#ifndef CMD_VIEW_SUMMARY_H
#define CMD_VIEW_SUMMARY_H

#include "cmd/view/style.h"
#include "store/match/stored_match.h"

/* It leaves out the match's name, and has no line end. */
void summary_add(Buffer *out, Style style, const StoredMatch *match);

#endif
