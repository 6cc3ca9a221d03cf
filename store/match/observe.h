/* Noting in a match's witness what the store sees happen. Nothing here saves. */
#ifndef STORE_MATCH_OBSERVE_H
#define STORE_MATCH_OBSERVE_H

#include "core/protocol/merge.h"
#include "store/match/stored_match.h"

/* That seat can fetch the match as far as `shown`, for that long, or with 0 for good. Call it
 * before the ledger is told. */
void observe_sending(StoredMatch *match, Side reader, EntryCounts shown, Time kept);

/* Call it once the route is marked as bounced. */
void observe_bounce(StoredMatch *match, Side reader);

/* From then on the guest waits for our answer to their reply, and their clock with them. */
void observe_waiting_guest(StoredMatch *match, Side guest, Time since);

/* A guest's reply has shown that the match had gone further than this copy. The turn begins anew.
 */
void observe_lost_history(StoredMatch *match);

/* The guest's answer may have been lost. Their turn begins anew, once they have been told again. */
void observe_unheard_guest(StoredMatch *match, Side seat);

/* All the match's sources were read, if it has any, from that time on. Returns whether that was
 * worth a note. */
bool observe_fetch(StoredMatch *match, Time time);
bool observe_is_new_fetch(Time last, Time time);

/* Takes account of the whole store's last look. Call it before observe_arrival. */
void observe_store_fetch(StoredMatch *match, Time time);

/* After a merge that succeeded, and before the ledger is told. Unless `polled`, it was handed to
 * us. */
void observe_arrival(StoredMatch *match, const MergeResult *result, bool polled);

/* After one that failed for lack of earlier entries. */
void observe_known(StoredMatch *match, const MergeResult *result);

#endif
