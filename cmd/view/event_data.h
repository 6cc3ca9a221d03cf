/* An event as JSON: for scripts, whose keys are a promise as in state.h; and for the page, as
 * cmd/page/types.js describes it. The caller owns each result. */
#ifndef CMD_VIEW_EVENT_DATA_H
#define CMD_VIEW_EVENT_DATA_H

#include "store/event/games.h"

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
