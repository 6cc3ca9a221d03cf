/* Writing a match's clock notes: when the store saw each entry go or come. core/match/fair.h
 * derives the clocks from them. Nothing here saves. */
#ifndef STORE_MATCH_OBSERVE_H
#define STORE_MATCH_OBSERVE_H

#include "core/protocol/merge.h"
#include "store/match/stored_match.h"

/* Notes that `reader` can now fetch the match up to `shown`. The route keeps it for `kept` seconds,
 * or for ever with 0. Call it before the ledger counts those entries as sent. */
void observe_sending(StoredMatch *match, Side reader, EntryCounts shown, Time kept);

/* Stops the reader's clock after a mail to them has come back, or a route has lost our message.
 * Note that in the route first. */
void observe_undelivered(StoredMatch *match, Side reader);

/* Stops the guest's clock from `since` on, because they are waiting for our answer to their
 * reply. */
void observe_waiting_guest(StoredMatch *match, Side guest, Time since);

/* Starts the turn afresh, because a guest's reply has shown that the match had gone further than
 * this copy. */
void observe_lost_history(StoredMatch *match);

/* Notes that the seat's turn has begun anew at `start`, here or on another device of ours. */
void observe_new_start(StoredMatch *match, Side seat, Time start);

/* Starts the seat's turn afresh, because an answer that it gave after `since` may have been lost.
 * Returns false where its clock is not running, or it could be claimed on by then. */
bool observe_lost_answer(StoredMatch *match, Side seat, Time since);

/* Notes that all the match's sources were read in a fetch that began at `time`. Returns whether the
 * notes have changed. */
bool observe_fetch(StoredMatch *match, Time time);
/* Whether a fetch at `time` is worth noting, after one at `last`. */
bool observe_is_new_fetch(Time last, Time time);

/* Takes account of the last fetch for the whole store. Call it before observe_arrival. */
void observe_store_fetch(StoredMatch *match, Time time);

/* Notes what a merge has brought. Call it before delivery_note_merge. `polled` is false for a turn
 * that the user handed over. */
void observe_arrival(StoredMatch *match, const MergeResult *result, bool polled);

/* Notes that the opponent has begun our turn anew at `since`, so that both clocks agree. */
void observe_granted_time(StoredMatch *match, Time since);

/* Notes how many entries the sender has, after a merge that failed for lack of earlier ones. */
void observe_known(StoredMatch *match, const MergeResult *result);

#endif
