/* An event's table: on the terminal, in a spreadsheet, and as JSON for scripts and for the page. */
#ifndef CMD_VIEW_EVENT_TABLE_H
#define CMD_VIEW_EVENT_TABLE_H

#include "cmd/view/event_words.h"

/* The terms, the standings, the cross-table, who holds things up, and the advice. */
void event_screen_add(Buffer *out, Style style, const StoredEvent *stored,
                      const Progress *progress);

/* Only the advice: what the user can do to join or start the event. */
void event_screen_add_advice(Buffer *out, Style style, const StoredEvent *stored);

/* For the organiser: who holds things up, and the command that settles it. The second adds the
 * results that have come after a forfeit. */
void event_screen_add_holdups(Buffer *out, Style style, const StoredEvent *stored,
                              const Progress *progress);
void event_screen_add_rulings_due(Buffer *out, Style style, const StoredEvent *stored,
                                  const Progress *progress);

/* Whether the user has been invited to the event, and has not answered. */
bool event_awaits_answer(const StoredEvent *stored);

/* The standings, with a column for the points against each player, and one that notes forfeits and
 * withdrawals. */
void event_add_csv(Buffer *out, const Event *event, const Crosstable *table);

/* For scripts, to which the keys are a promise as in state.h. The caller owns the result. */
cJSON *event_state(const StoredEvent *stored, const Progress *progress);

/* How much the page is told. A relay's message has no room for all of a large event. */
typedef enum {
    TABLE_WITH_DELAYS,
    TABLE_WHOLE,
    TABLE_WITHOUT_NOTES,
    TABLE_OF_RESULTS, /* without the games that are still to come */
    TABLE_OF_STANDINGS
} TableDetail;

/* For the page, as cmd/page/types.js describes it. Before TABLE_OF_RESULTS, it has every game that
 * is not annulled, in the order of the cross-table. The caller owns the result. */
cJSON *event_page_table(const Event *event, const Progress *progress, TableDetail detail);

#endif
