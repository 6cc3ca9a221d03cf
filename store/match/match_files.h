#ifndef STORE_MATCH_MATCH_FILES_H
#define STORE_MATCH_MATCH_FILES_H

#include "core/match/clock_notes.h"
#include "core/text/json.h"
#include "store/store.h"

/* The private file that holds a match's witness. */

/* Replaces what `witness` held. A match without the file has an empty one. */
bool clock_notes_load(const Store *store, const Id *id, ClockNotes *clock_notes, Error *error);

/* `witness` starts as {0}. */
bool clock_notes_from_json(ClockNotes *clock_notes, const cJSON *root, Error *error);

const char *clock_notes_path(const Store *store, const Id *id);

/* Writes it if it has changed. */
bool clock_notes_save(const Store *store, const Id *id, ClockNotes *clock_notes, Error *error);

/* When every source of every match was last read; or 0. That is noted once for the whole store, so
 * that an idle sync writes no match's witness. Save it in a transaction. */
bool store_load_last_fetch(const Store *store, Time *time, Error *error);
bool store_save_last_fetch(const Store *store, Time time, Error *error);

/* From when on a look now would leave nothing unseen that a relay has carried. */
Time store_fetched_without_gap_since(const Store *store, Time now);

/* The guests' replies and the bounces that a match has dealt with. A mailbox offers them again
 * whenever its cursor is lost, and an old remark or "stop" must not be applied twice.
 *
 * Call these in a transaction. */

bool handled_has(const Store *store, const Id *match, Id mail, bool *listed, Error *error);
bool handled_add(const Store *store, const Id *match, Id mail, Error *error);

/* The first release kept the list among its cursors. The first of these needs no transaction. */
bool handled_is_only_a_cursor(const Store *store, const Id *match);
bool handled_copy_from_cursor(const Store *store, const Id *match, Error *error);

#endif
