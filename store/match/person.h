/* The person in a match's other seat: which matches are theirs, and what their contact learns from
 * a match. A person is their key, and a guest is their contact. A name is only the user's label.
 *
 * A match keeps its own copy of the label, the block and the routes, so whoever changes those of a
 * person must change their matches too.
 *
 * The functions that take a transaction save the contact, and leave the match to the caller. */
#ifndef STORE_MATCH_PERSON_H
#define STORE_MATCH_PERSON_H

#include "store/match/txn.h"
#include "store/people/contact.h"

/* The user's name for the opponent; NULL where they do not play just one seat against somebody
 * else. */
const char *person_name(const StoredMatch *match);

/* Adds the names of the contacts, and of the guests who have a link. Damaged ones are left out. */
void person_list_known(const Store *store, Names *names);

/* Whether the contact is the match's opponent. It goes by their present key, or by name where
 * either has none. */
bool person_plays(const Contact *contact, const StoredMatch *match);

/* The contact's seat against the user, under any key that either has had; or NOBODY. */
Side person_seat(const Contact *contact, const StoredMatch *match);

/* Notes in the ledger whom this store knows the opponent as, and whether their name was known with
 * another key. */
void person_identify(const Store *store, StoredMatch *match);

/* The match takes over the contact's name, or whether they are blocked. */
void person_note_label(StoredMatch *match, const Contact *contact);
void person_note_block(StoredMatch *match, const Contact *contact);

/* Refuses the invitation of somebody who is blocked, or one by a key that has been given up. */
bool person_check_inviter(const Store *store, const StoredMatch *match, Error *error);

/* Has a new invitation name the contact's key, if there is one. Refuses a blocked person. */
bool person_address(const Contact *contact, Header *header, Error *error);

/* The contact of the match's opponent; without one, it has only their name. */
bool person_load(const Store *store, const StoredMatch *match, Contact *contact, Error *error);

/* Remembers the opponent's key and routes, once we have invited them or accepted their invitation.
 * A new key takes the place of a known one only if the user `confirms` it; or else it fails with
 * ERR_NEW_KEY. */
bool person_note_start(Txn *txn, StoredMatch *match, bool confirms, Error *error);

/* Makes a contact of the opponent in a new game of an event, if they are a member whose key is new
 * here. A namesake's contact is left alone, and theirs then has the event's name too. */
bool person_note_fellow_member(Txn *txn, const StoredMatch *match, const char *event, Error *error);

/* Stops the matches of the contact's former keys, apart from an event's, which are the organiser's
 * to decide. */
bool person_close_matches(Txn *txn, const Contact *contact, Error *error);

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
