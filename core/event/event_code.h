/* An event code: what one store of an event signs for the others, wrapped like a turn code. The
 * organiser's holds the whole event, and a member's says that they join it. Both say how much of
 * each game their sender has. grasshopper(5) defines the text. */
#ifndef CORE_EVENT_EVENT_CODE_H
#define CORE_EVENT_EVENT_CODE_H

#include "core/event/event.h"

enum { NEWCOMER = NO_ENTRANT + 1 };

typedef struct {
    Id event;
    unsigned sender;        /* a member; NO_ENTRANT for the organiser; or NEWCOMER */
    char name[PLAYER_SIZE]; /* under which a newcomer signs up */
    KeyText key;
    Time time;
    unsigned has[MAX_GAMES]; /* entries, by game */
    unsigned has_count;
    Time away; /* the end of the sender's holiday; or 0 */
} EventCode;

/* Whether the bytes of a code are an event code, and not a turn. */
bool event_code_is_in(const Buffer *bytes);

/* Checks their form, and that the key named in them has signed them. The caller must check whose
 * key that is. From the organiser's code it fills in `event` too. */
bool event_code_parse(const Buffer *bytes, EventCode *code, Event *event, Error *error);

/* Adds the code, signed with `key`. */
void event_code_write(const EventCode *code, const Event *event, const Key *key, Buffer *out);

#endif
