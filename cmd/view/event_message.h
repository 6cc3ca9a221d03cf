/* What people are told of an event's start and end. */
#ifndef CMD_VIEW_EVENT_MESSAGE_H
#define CMD_VIEW_EVENT_MESSAGE_H

#include "store/event/games.h"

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
