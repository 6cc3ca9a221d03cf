/* An event as the terminal shows it, and as a spreadsheet takes it. */
#ifndef CMD_VIEW_EVENT_SCREEN_H
#define CMD_VIEW_EVENT_SCREEN_H

#include "cmd/view/style.h"
#include "store/event/games.h"

/* Terms, standings, cross-table, who holds things up, and what the user can do next. */
void event_screen_add(Buffer *out, Style style, const StoredEvent *stored,
                      const Progress *progress);

/* Only the last of those. */
void event_screen_add_advice(Buffer *out, Style style, const StoredEvent *stored);

/* For the organiser, the command for each game whose result needs a ruling. */
void event_screen_add_rulings_due(Buffer *out, Style style, const StoredEvent *stored,
                                  const Progress *progress);

/* Whether the user has been invited to it, and has not answered. */
bool event_awaits_answer(const StoredEvent *stored);

void event_add_csv(Buffer *out, const Event *event, const Crosstable *table);

#endif
