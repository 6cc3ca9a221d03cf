/* The matches in the order in which they need the user. */
#ifndef CMD_CLI_AGENDA_H
#define CMD_CLI_AGENDA_H

#include "cmd/cli/app.h"
#include "store/match/stored_match.h"

typedef enum { WAITS_FOR_US, WAITS_FOR_THEM, IS_OVER } Urgency;

/* Little is kept of each match, so that thousands of them take little memory. */
typedef struct {
    char name[NAME_SIZE];
    Urgency urgency;
    Time deadline, since;
    char *text; /* the caller's words for it, or NULL; the agenda frees them */
} AgendaItem;

/* Start from {0} and end with agenda_release. */
typedef struct {
    AgendaItem *items;
    size_t count, capacity;
} Agenda;

void agenda_add(Agenda *agenda, const StoredMatch *match, const char *text);

/* For a match that has not been loaded, and so has no text. `deadline` may be 0. */
AgendaItem *agenda_add_name(Agenda *agenda, const char *name, Urgency urgency, Time deadline,
                            Time since);

/* The nearest deadline comes first, then what has waited longest, and what ended last. */
void agenda_sort(Agenda *agenda);

/* Adds a table of the names and their texts, with a star at those that wait for the user. */
void agenda_show(App *app, const Agenda *agenda);

void agenda_release(Agenda *agenda);
#define RELEASE_Agenda agenda_release

#endif
