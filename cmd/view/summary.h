/* A match in a line, for a list; and below it what else the user should know. */
#ifndef CMD_VIEW_SUMMARY_H
#define CMD_VIEW_SUMMARY_H

#include "cmd/view/style.h"
#include "store/match/stored_match.h"

/* It leaves out the match's name, and has no line end. */
void summary_add(Buffer *out, Style style, const StoredMatch *match);

/* What is new in a match, in a line or a few, for someone who is not looking at its board. */

/* What a match that waits for the user wants of them, without a line end. */
void news_add_demand(Buffer *out, const StoredMatch *match);

/* Adds a line for each unread entry that is still news, and one for a win on time that can be
 * claimed. False where there were too many remarks to show. */
bool news_add_unread(Buffer *out, Style style, const StoredMatch *match);

/* A line on a match that a command has just fetched news of: the opponent's move, if it is the one
 * that the command is to answer; or else what the match needs of the user, or how it stands. */
void news_add_latest(Buffer *out, Style style, const StoredMatch *match, bool is_answered);

#endif
