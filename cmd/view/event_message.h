/* What guests and channels are told of an event, in plain sentences without line ends. */
#ifndef CMD_VIEW_EVENT_MESSAGE_H
#define CMD_VIEW_EVENT_MESSAGE_H

#include "cmd/view/event_words.h"
#include "store/event/pending.h"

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
