/* An event as the terminal shows it, and as a spreadsheet takes it. */
#ifndef CMD_VIEW_EVENT_TABLE_H
#define CMD_VIEW_EVENT_TABLE_H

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

/* An event as JSON: for scripts, whose keys are a promise as in state.h; and for the page, as
 * cmd/page/types.js describes it. The caller owns each result. */

cJSON *event_state(const StoredEvent *stored, const Progress *progress);

/* How much the page is told. A relay's message has no room for all of a large event. */
typedef enum {
    TABLE_WITH_DELAYS,
    TABLE_WHOLE,
    TABLE_WITHOUT_NOTES,
    TABLE_OF_RESULTS, /* without the games that are still to come */
    TABLE_OF_STANDINGS
} TableDetail;

/* In the first three, its games are in the order of the cross-table's. */
cJSON *event_page_table(const Event *event, const Progress *progress, TableDetail detail);

#endif
