/* The person behind a match's other seat: which matches are theirs, and what their contact learns
 * from a match. A match keeps its own list of routes, with how far each has been served, so whoever
 * changes a person's routes changes their matches too.
 *
 * These save the contact, and leave the match to the caller. */
#ifndef STORE_MATCH_PERSON_H
#define STORE_MATCH_PERSON_H

#include "store/match/txn.h"
#include "store/people/contact.h"

/* NULL where both seats are played from here. */
const char *person_name(const StoredMatch *match);

/* Adds the names of the contacts, and of the guests who have a link. Damaged ones are left out. */
bool person_list_known(const Store *store, Names *names, Error *error);

/* By name, and by key where both have one. */
bool person_plays(const Contact *contact, const StoredMatch *match);

/* Notes in the ledger whether the opponent's key is the one known under their name. */
bool person_compare_key(const Store *store, StoredMatch *match, Error *error);

/* We have invited them, or accepted their invitation. */
bool person_note_start(Txn *txn, StoredMatch *match, Error *error);

/* They have accepted ours. */
bool person_note_answer(Txn *txn, StoredMatch *match, Error *error);

/* The user has added these routes to one match. */
bool person_note_routes(Txn *txn, const StoredMatch *match, const Routes *added, Error *error);

/* They are reached by `to` now, in place of `from`; either may be empty. */
bool person_note_move(Txn *txn, const StoredMatch *match, const char *from, const char *to,
                      Error *error);

/* The user has been shown the fingerprint of their key, and need not see it again. */
void person_note_fingerprint_shown(StoredMatch *match);

#endif
