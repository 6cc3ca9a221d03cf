/* A letter: what one store of an event signs for the others, in the armour of a turn code. The
 * organiser's holds the whole event, and a member's is their word that they join it. Both say how
 * much of each game their sender has. grasshopper(5) defines the text. */
#ifndef CORE_EVENT_EVENT_CODE_H
#define CORE_EVENT_EVENT_CODE_H

#include "core/event/event.h"

typedef struct {
    Id event;
    unsigned sender; /* a member; NO_ENTRANT for the organiser */
    KeyText key;
    Time time;
    unsigned has[MAX_GAMES]; /* entries, by game */
    unsigned has_count;
} EventCode;

/* Whether the bytes of a code are a letter, and no turn. */
bool event_code_is_in(const Buffer *bytes);

/* Checks their form, and that the letter's own key has signed them. It is for the caller to know
 * whose key that is. From the organiser's letter it fills in `event` too. */
bool event_code_parse(const Buffer *bytes, EventCode *letter, Event *event, Error *error);

/* Adds its code. */
void event_code_write(const EventCode *letter, const Event *event, const Key *key, Buffer *code);

#endif
