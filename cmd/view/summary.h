/* A match in a line, for a list; and below it what else the user should know. */
#ifndef CMD_VIEW_SUMMARY_H
#define CMD_VIEW_SUMMARY_H

#include "store/match/stored_match.h"

/* It leaves out the match's name, and has no line end. */
void summary_add(Buffer *out, const StoredMatch *match);

#endif
