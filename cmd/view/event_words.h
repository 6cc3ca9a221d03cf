/* How an event stands, and what guests and channels are told of it, in plain sentences without line
 * ends. */
#ifndef CMD_VIEW_EVENT_WORDS_H
#define CMD_VIEW_EVENT_WORDS_H

#include "cmd/view/words.h"
#include "store/event/pending.h"

/* The name of the player with that number in the roster. */
const char *event_player(const Event *event, unsigned player);

/* "A round robin of 6, organised by olga. Clock: ..." */
const char *event_words_terms(const Event *event);

/* "Round 2 of 5. Games with a result: 4 of 15.", or who has won. */
const char *event_words_standing(const Event *event, const Progress *progress);

/* The members who have yet to join, with commas between them; or empty. */
const char *event_words_absent(const Event *event);

/* "ben has joined." and its like; NULL for one that is no news by itself. */
const char *event_words_decision(const Event *event, const Crosstable *table,
                                 const Decision *decision);

/* For a member who has no seat, or cannot have another, from the reason and its hint. */
const char *event_words_denial(const StoredEvent *stored, const Error *why);

/* A sentence on each dispute, withdrawal and ruling. With delays, one on each player who is waited
 * for comes first, starting with the longest wait. The caller releases the result. */
Names event_words_notes(const Event *event, const Progress *progress, bool with_delays);

/* What is said of a game that waits for the organiser. */
typedef struct {
    const char *problem; /* who holds it up, ending in a colon */
    const char *remedy;  /* the command that settles it, without "grasshopper" */
} HoldupWords;

/* It is given the names that this store has for the event, the match and the players. */
HoldupWords event_words_holdup(Holdup holdup, const char *event, const char *match,
                               const char *white, const char *black);

/* A message about an event, which may be only for the sake of our event code. */
typedef struct {
    const StoredEvent *stored;
    const Progress *progress;
    const EventNews *news;
    const Buffer *code; /* the event code; or NULL */
    bool is_for_guest;
} EventMessage;

/* Its first sentence: "The event cup has begun." */
const char *event_message_headline(const EventMessage *message);

/* A sentence on each result that it has, with a space after each. */
const char *event_message_results(const EventMessage *message);

/* One paragraph, with the players, the top of the table or the final places; short enough for any
 * chat service. */
const char *event_message_summary(const EventMessage *message);

/* "1. amy, 2.5 points (tiebreak 3)", for each place from 0. */
const char *event_message_place(const EventMessage *message, unsigned place);

#endif
