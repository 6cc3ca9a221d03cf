/* Doing what is due in a match (due.h), within a transaction. Saves nothing. The computer's
 * thinking and the sending must wait until the transaction has ended, and are cmd/sync's. */
#ifndef STORE_MATCH_ADVANCE_H
#define STORE_MATCH_ADVANCE_H

#include "store/match/txn.h"

/* Does what is both allowed and due, among DUE_ENTRIES, DUE_CLAIM and DUE_UPKEEP. It adds what it
 * has done to `*done`. Allow a claim only after a fetch from all of SOURCES_FOR_CLAIM. */
bool match_advance(Txn *txn, StoredMatch *match, const Settings *settings, Due allowed, Due *done,
                   Error *error);

/* For a match that awaits the computer: the level at which it must think; 0 where it need not. */
int computer_thinking_level(const StoredMatch *match);

/* What the computer then does, given the move that it has found and its score for the side to move.
 * It grants every takeback but in an event, and takes a draw unless it stands better. */
Entry computer_entry(const StoredMatch *match, Move move, int score);

#endif
