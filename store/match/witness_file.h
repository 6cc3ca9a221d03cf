/* A match's witness is a private file of its own, since the first release drops the keys of a
 * ledger that it does not know. */
#ifndef STORE_MATCH_WITNESS_FILE_H
#define STORE_MATCH_WITNESS_FILE_H

#include "core/match/witness.h"
#include "store/store.h"

/* Replaces what `witness` held. A match without the file has an empty one. */
bool witness_load(const Store *store, const Id *id, Witness *witness, Error *error);

/* Writes it if it has changed. */
bool witness_save(const Store *store, const Id *id, Witness *witness, Error *error);

#endif
