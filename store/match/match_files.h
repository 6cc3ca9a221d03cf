/* The private files that go with matches: a match's ledger, clock notes and handled mails, each
 * named by its id, and the store's note of its last fetch. Save them only in a transaction. */
#ifndef STORE_MATCH_MATCH_FILES_H
#define STORE_MATCH_MATCH_FILES_H

#include "core/match/fair.h"
#include "store/match/ledger.h"

/* A match without a ledger has an empty one. */
extern const RecordType ledger_record, clock_notes_record;

/* Replaces what `notes` held. A match without the file has none. */
bool clock_notes_load(const Store *store, const Id *id, ClockNotes *notes, Error *error);

/* The guests' replies and the bounces that a match has dealt with. A mailbox offers them again
 * whenever its cursor is lost, and an old remark or "stop" must not be applied twice. */
bool handled_has(const Store *store, const Id *match, Id mail, bool *listed, Error *error);
bool handled_add(const Store *store, const Id *match, Id mail, Error *error);

/* Format 1 kept that list among the marks, which the user may delete. The first of these tells
 * whether it is still only there, and needs no transaction. The second copies it to its own file.
 */
bool handled_is_only_a_cursor(const Store *store, const Id *match);
bool handled_copy_from_cursor(const Store *store, const Id *match, Error *error);

/* When every source of every match was last read; or 0. That is noted once for the whole store, so
 * that an idle sync writes no match's clock notes. */
bool store_load_last_fetch(const Store *store, Time *time, Error *error);
bool store_save_last_fetch(const Store *store, Time time, Error *error);

#endif
