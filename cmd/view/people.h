/* The people whom the user plays, as text and as JSON. */
#ifndef CMD_VIEW_PEOPLE_H
#define CMD_VIEW_PEOPLE_H

#include "cmd/view/words.h"
#include "core/record/standings.h"
#include "store/people/contact.h"

/* Start from {0}, and release `matches`. */
typedef struct {
    Contact contact;
    Record record; /* ours, against them */
    Names matches; /* the live ones */
} Person;

/* A few lines for a list: the user's record against them, their key and their routes. */
void people_add_entry(Buffer *out, Style style, const Person *person);

/* That entry, their matches and the fingerprints. `ours` may be empty. */
void people_add_details(Buffer *out, Style style, const Person *person, const KeyText *ours);

/* The caller owns the result. */
cJSON *people_json(const Person *person);

#endif
