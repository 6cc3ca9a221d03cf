/* The opponent's entries, and the result, that the user has not been shown, as when cron has
 * fetched them. Nothing here saves. */
#ifndef STORE_MATCH_UNREAD_H
#define STORE_MATCH_UNREAD_H

#include "store/match/stored_match.h"

/* Marks as unread the opponent's entries that the match has gained since it was loaded. */
void unread_note_new(StoredMatch *match);

/* Makes the opponent's entries unread from that one on, since its remark has become readable. */
void unread_note_from(StoredMatch *match, unsigned number);

/* Marks the result as unread, if the match has one. Call it where the store may have ended the game
 * unasked: by a plan, a claim or an organiser's ruling. */
void unread_note_own_result(StoredMatch *match);

/* Notes that the user has been shown the entries up to `shown`. */
void unread_note_shown(StoredMatch *match, EntryCounts shown);

bool unread_has(const StoredMatch *match, const Entry *entry);
bool unread_has_any(const StoredMatch *match);

/* Lowers `counts` to leave out the unread entries, apart from those that an entry of ours has
 * seen. */
EntryCounts unread_limit(const StoredMatch *match, EntryCounts counts);

/* The opponent's entry that ended the game or declined our invitation, if it is unread; or NULL. */
const Entry *unread_ending(const StoredMatch *match);
bool unread_has_result(const StoredMatch *match);

/* Returns the unread entries that have a remark, one at a time, and then NULL. `after` starts as
 * NULL. */
const Entry *unread_next_remark(const StoredMatch *match, const Entry *after);
unsigned unread_count_remarks(const StoredMatch *match);

#endif
