/* The private file that holds a match's witness. */
#ifndef STORE_MATCH_CLOCK_NOTES_FILE_H
#define STORE_MATCH_CLOCK_NOTES_FILE_H

#include "core/match/clock_notes.h"
#include "core/text/json.h"
#include "store/store.h"

/* Replaces what `witness` held. A match without the file has an empty one. */
bool witness_load(const Store *store, const Id *id, Witness *witness, Error *error);

/* `witness` starts as {0}. */
bool witness_from_json(Witness *witness, const cJSON *root, Error *error);

const char *witness_path(const Store *store, const Id *id);

/* Writes it if it has changed. */
bool witness_save(const Store *store, const Id *id, Witness *witness, Error *error);

/* When every source of every match was last read; or 0. That is noted once for the whole store, so
 * that an idle sync writes no match's witness. Save it in a transaction. */
bool witness_load_look(const Store *store, Time *time, Error *error);
bool witness_save_look(const Store *store, Time time, Error *error);

/* From when on a look now would leave nothing unseen that a relay has carried. */
Time witness_watched_since(const Store *store, Time now);

#endif
