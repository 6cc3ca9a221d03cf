/* A game as one web page that needs nothing else. page.html is its frame; it is given every
 * position ready-made, and so knows nothing of the rules. */
#ifndef CMD_VIEW_PAGE_H
#define CMD_VIEW_PAGE_H

#include "core/engine/review.h"
#include "store/match/stored_match.h"

/* `review` may be NULL. */
void page_write(Buffer *out, const StoredMatch *match, const Review *review);

#endif
