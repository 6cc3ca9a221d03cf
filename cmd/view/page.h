/* The one web page, which needs nothing else. Its source is in cmd/page. */
#ifndef CMD_VIEW_PAGE_H
#define CMD_VIEW_PAGE_H

#include "core/engine/review.h"
#include "core/text/json.h"
#include "store/match/stored_match.h"

/* With a game in it, as a replay that may make no request. `review` may be NULL. */
void page_write_replay(Buffer *out, const StoredMatch *match, const Review *review);

/* With an event in it, as event_page_table gives it. Deletes `table`. */
void page_write_event(Buffer *out, const char *name, cJSON *table);

/* Without, for links to open. */
void page_write_for_links(Buffer *out);

#endif
