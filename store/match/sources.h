/* The sources of a match: the places in which news of it may be waiting. Those are its folders and
 * topics, the relays of its links, and the user's mailboxes. A source is named by its route's spec.
 */
#ifndef STORE_MATCH_SOURCES_H
#define STORE_MATCH_SOURCES_H

#include "store/match/stored_match.h"

/* A mailbox counts for a match that goes by mail, or that has no other source. */
void sources_add(Names *specs, const StoredMatch *match, const Settings *settings);
bool sources_exist(const StoredMatch *match, const Settings *settings);

/* Whether the match has sources, and all of them are among `read`. */
bool sources_were_read(const StoredMatch *match, const Settings *settings, const Names *read);

/* When they were all last read, for this match or for the whole store; or 0. */
Time sources_last_read(const Store *store, const StoredMatch *match);

#endif
