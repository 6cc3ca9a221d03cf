/* The person in a match's other seat: which matches are theirs, and what their contact learns from
 * a match. A match keeps its own copy of the routes, so whoever changes a person's routes must
 * change their matches too (routing.h).
 *
 * The functions that take a transaction save the contact, and leave the match to the caller. */
#ifndef STORE_MATCH_PERSON_H
#define STORE_MATCH_PERSON_H

#include "store/match/txn.h"
#include "store/people/contact.h"

/* The opponent's name; NULL where the user does not play just one seat against somebody else. */
const char *person_name(const StoredMatch *match);

/* Adds the names of the contacts, and of the guests who have a link. Damaged ones are left out. */
bool person_list_known(const Store *store, Names *names, Error *error);

/* Whether the contact is the match's opponent. It goes by name, and by key where both have one. */
bool person_plays(const Contact *contact, const StoredMatch *match);

/* Notes in the ledger whether the opponent's key is the one known under their name. */
bool person_compare_key(const Store *store, StoredMatch *match, Error *error);

/* Remembers the opponent's key and routes, once we have invited them or accepted their
 * invitation. */
bool person_note_start(Txn *txn, StoredMatch *match, Error *error);

/* Remembers their key, once they have accepted our invitation. */
bool person_note_answer(Txn *txn, StoredMatch *match, Error *error);

/* Remembers routes that the user has added to one match, unless the person has chosen ones. */
bool person_note_routes(Txn *txn, const StoredMatch *match, const Routes *added, Error *error);

/* Likewise forgets the removed routes that a sync reads, so that a wrong one is not tried for
 * ever. */
bool person_forget_routes(Txn *txn, const StoredMatch *match, const Routes *removed, Error *error);

/* Remembers that they are reached by the spec `to` now, in place of `from`. Either may be empty. */
bool person_note_move(Txn *txn, const StoredMatch *match, const char *from, const char *to,
                      Error *error);

/* Notes that the user has been shown the fingerprint, and need not see it again. */
void person_note_fingerprint_shown(StoredMatch *match);

#endif
