/* The opponent's entries, and the result, that the user has not been shown, as when cron has
 * fetched them. Nothing here saves. */
#ifndef STORE_MATCH_UNREAD_H
#define STORE_MATCH_UNREAD_H

#include "store/match/stored_match.h"

/* Notes those that the match has gained since it was loaded. */
void unread_note_new(StoredMatch *match);

/* Notes a result, if there is one now, that the store has brought about unasked: by a plan, a claim
 * or an organiser's ruling. */
void unread_note_own_result(StoredMatch *match);

/* Notes that the match has been shown as far as that. */
void unread_note_shown(StoredMatch *match, EntryCounts shown);

bool unread_has(const StoredMatch *match, const Entry *entry);
bool unread_has_any(const StoredMatch *match);

/* `counts` without those that are unread, unless an entry of ours has answered them. */
EntryCounts unread_limit(const StoredMatch *match, EntryCounts counts);

/* The opponent's entry that ended the game or declined our invitation, if it is unread; or NULL. */
const Entry *unread_ending(const StoredMatch *match);
bool unread_has_result(const StoredMatch *match);

/* Those that have a remark, one a call, and then NULL. `after` starts as NULL. */
const Entry *unread_next_remark(const StoredMatch *match, const Entry *after);
unsigned unread_count_remarks(const StoredMatch *match);

#endif
