/* Joining another copy's entries to ours, in memory. All is verified: signatures, history, rules.
 *
 * After a failure the match in `file` is spoilt and must not be saved. Its ledger stays sound, and
 * `trouble` in it may have been set: for a fork, a copy that is behind, or a seat that is taken. */
#ifndef CORE_PROTOCOL_MERGE_H
#define CORE_PROTOCOL_MERGE_H

#include "core/protocol/turn.h"

bool merge_turn(StoredMatch *file, Store *store, const Turn *turn, Error *error);

/* `copy` is a match file with the same id that stored_parse has checked. */
bool merge_copy(StoredMatch *file, Store *store, const StoredMatch *copy, Error *error);

#endif
