/* How an event stands, in plain sentences without line ends. */
#ifndef CMD_VIEW_EVENT_WORDS_H
#define CMD_VIEW_EVENT_WORDS_H

#include "store/event/games.h"

const char *event_player(const Event *event, unsigned player);

/* "A round robin of 6, organised by olga. Clock: ..." */
const char *event_words_terms(const Event *event);

/* "Round 2 of 5. Games with a result: 4 of 15.", or who has won. */
const char *event_words_standing(const Event *event, const Progress *progress);

/* The members who have yet to join, with commas between them; or empty. */
const char *event_words_absent(const Event *event);

/* "ben has joined." and its like. */
const char *event_words_decision(const Event *event, const Decision *decision);

/* "forfeit", "ruling" or "disputed"; empty where play has decided the game, or will. */
const char *event_words_basis(const Fixture *fixture);

/* These add sentences: on the players who are waited for, the longest first; and on disputes,
 * withdrawals and rulings. */
bool event_words_add_delays(Names *notes, const Event *event, const Progress *progress);
bool event_words_add_decisions(Names *notes, const Event *event, const Progress *progress);

/* What people are told of an event's start and end. */

/* Word of an event: its start or end, a guest's withdrawal, or else our letter. */
typedef struct {
    const StoredEvent *stored;
    const Progress *progress;
    const Buffer *letter; /* its code; or NULL */
    bool is_for_guest, is_for_leaver;
} EventMessage;

/* One paragraph, with the players or their final places; short enough for any chat service. */
const char *event_message_summary(const EventMessage *event_message);

/* Its first sentence: "The event cup has begun." */
const char *event_message_headline(const EventMessage *event_message);

/* "1. amy, 2.5 points", for each place from 0. */
const char *event_message_place(const EventMessage *event_message, unsigned place);

#endif
