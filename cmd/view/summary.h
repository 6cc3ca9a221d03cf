/* A match in a line or a few, for someone who is not looking at its board: its row in a list, and
 * what is new in it. */
#ifndef CMD_VIEW_SUMMARY_H
#define CMD_VIEW_SUMMARY_H

#include "cmd/view/words.h"

/* The match's row, and below it what else the user should know. It leaves out the match's name,
 * and the last line has no end. */
void summary_add(Buffer *out, Style style, const StoredMatch *match);

/* What a match that waits for the user wants of them, without a line end. */
const char *news_demand(const StoredMatch *match);

/* Adds a line for each unread entry that is still news, and one for a win on time that can be
 * claimed. Returns false where there were too many remarks to show. */
bool news_add_unread(Buffer *out, Style style, const StoredMatch *match);

/* Adds a line on a match that a command has just fetched news of. If the command is to answer in
 * that match, the line has the opponent's move. Otherwise it says what the match needs of the user,
 * or how it stands. */
void news_add_latest(Buffer *out, Style style, const StoredMatch *match, bool is_answered);

#endif
