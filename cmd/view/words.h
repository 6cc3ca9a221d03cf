/* What happened in a match, and how it stands, in plain sentences without line ends.
 * `game` is the replay up to the moment that is spoken of. */
#ifndef CMD_VIEW_WORDS_H
#define CMD_VIEW_WORDS_H

#include "core/match/fair.h"

/* "alice played 3/9, building a wall." `game` includes the entry. Its remark is left out. */
const char *words_entry(const Header *header, const Game *game, const Entry *entry);

/* The entry with its remark, and whether it lost a crossing. */
const char *words_full_entry(const Header *header, const Game *game, const Entry *entry,
                             bool stands);

/* "A new match: alice (White) v bob (Black)." or the invitation, with its terms. */
const char *words_start(const Header *header);

/* Only the clock and the like, each sentence after a space. */
const char *words_terms(const Header *header);

/* "Series, first to 3 wins. Game 2: ann 1, ben 0.", or its event; empty for a match that stands
 * alone. */
const char *words_context(const Header *header, const Game *game);

/* "bob (Black) to move." or "alice (White) wins by resignation." */
const char *words_standing(const Header *header, const Game *game);

/* Why a result is disputed, in words that suit both players. */
const char *words_dispute(DisputeKind kind);

/* The seat's open offer; for a takeback, with what it would undo. */
const char *words_offer(const Header *header, const Game *game, OfferKind offer, Side seat);

/* "2 days left, until 2026-03-01 10:30 CET.", after `joint`; nothing where there is no clock or
 * leave. */
const char *words_clock(const char *joint, const Game *game, Time now);

/* The same, where it is known from when a win on time can be claimed; 0 for no time yet. */
const char *words_clock_with_claim(const char *joint, const Game *game, Time now, Time claimable);

/* The text as one word of a command that the user is to copy. */
const char *words_for_shell(const char *text);

/* Who played the last move that a player chose; empty where there is none. */
const char *words_last_move(const Header *header, const Game *game);

/* "alice: good luck" */
const char *words_remark(const Header *header, const Entry *entry);

/* "2026-03-01 10:30", in local time. */
TimeText words_local_time(Time time);

/* The same with the zone, for a time that someone must act by. */
TimeText words_zoned_time(Time time);

/* "3 days", "2 days 5 h", "5 h" or "12 min". */
const char *words_span(Time span);

const char *plural(unsigned long count);

#endif
