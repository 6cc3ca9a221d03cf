/* What happened in a match, and how it stands, in plain sentences without line ends.
 *
 * `game` is the replay up to the moment that is spoken of. Like every string that a view returns,
 * the results are constants or come from formatted(). The other views all build on this header, so
 * it also brings what they have in common. */
#ifndef CMD_VIEW_WORDS_H
#define CMD_VIEW_WORDS_H

#include "cmd/view/style.h"
#include "core/text/text.h"
#include "store/match/stored_match.h"

/* Entries */

/* "alice played 3/9, building a wall." `game` includes the entry. Its remark is left out. */
const char *words_entry(const Header *header, const Game *game, const Entry *entry);

/* The entry with its remark. Unless it `stands`, it is said to have crossed in the post. */
const char *words_full_entry(const Header *header, const Game *game, const Entry *entry,
                             bool stands);

/* The last move that a player chose, worded as an entry; empty where there is none. */
const char *words_last_move(const Header *header, const Game *game);

/* ", after 3/9", for the last ply even if that was an automatic pass; empty at the start. */
const char *words_after(const Game *game);

/* alice: "good luck" */
const char *words_remark(const Header *header, const Entry *entry);

/* The seat's open offer; for a takeback, with what it would undo. */
const char *words_offer(const Header *header, const Game *game, OfferKind offer, Side seat);

/* The match */

/* "A new match: alice (White) v bob (Black)." or the invitation, with its terms. */
const char *words_start(const Header *header);

/* Only the terms, such as the clock. Each sentence has a space before it. */
const char *words_terms(const Header *header);

/* "Series, first to 3 wins. Game 2: ann 1, ben 0.", or the event and round; empty for a match that
 * belongs to neither. */
const char *words_context(const Header *header, const Game *game);

/* "bob (Black) to move." or "alice (White) wins by resignation." */
const char *words_standing(const Header *header, const Game *game);

/* Times */

/* "2 days left, until 2026-03-01 10:30 CET.", after `joint`; empty where there is neither a clock
 * nor a pause. */
const char *words_clock(const char *joint, const Game *game, Time now);

/* As words_clock, given the time from which a win on time can be claimed; or 0, and why not. */
const char *words_clock_with_claim(const char *joint, const Game *game, Time now, Time claimable,
                                   const char *why_not);

/* "2026-03-01 10:30", in local time. */
const char *words_time(Time time);

/* "2026-03-01 10:30 CET", for a time that someone must act by. */
const char *words_deadline(Time time);

/* "3 days", "2 days 5 h", "5 h" or "12 min". */
const char *words_span(Time span);

/* Any text */

/* The text with those replacements, which may be NULL. What is put in is not looked at again. */
const char *words_replaced(const char *text, const Escape *escapes);

/* The text as one word of a command that the user is to copy. */
const char *words_for_shell(const char *text);

/* The text cut to at most that many bytes, with "..." after it if anything was lost. */
const char *words_shortened(const char *text, size_t bytes);

/* The ending of a noun: "s", or nothing for a count of one. */
const char *plural(unsigned long count);

/* How far a game has come, as in "12 moves". */
const char *words_moves(const Game *game);

/* The list with one more item, after a comma. */
const char *words_list_with(const char *list, const char *item);

#endif
