/* The one web page, which needs nothing else. Its source is in cmd/page. */
#ifndef CMD_VIEW_PAGE_H
#define CMD_VIEW_PAGE_H

#include "core/engine/review.h"
#include "core/text/json.h"
#include "store/event/games.h"
#include "store/match/stored_match.h"

/* With a game in it, as a replay that may make no request. `review` may be NULL. */
void page_write_replay(Buffer *out, const StoredMatch *match, const Review *review);

/* With an event in it, as event_page_table gives it. Deletes `table`. */
void page_write_event(Buffer *out, const char *name, cJSON *table);

/* Without, for links to open. */
void page_write_for_links(Buffer *out);

/* What the page is told of a match. It gets every position and every legal move ready-made, and so
 * knows nothing of the rules. cmd/page/types.js describes the keys. The caller owns the results. */

/* How many of the latest remarks and plies there is room for. */
typedef struct {
    unsigned remarks, plies;
} Detail;

/* Gives up old remarks, then old plies, and then the last remark. False where nothing is left. */
bool detail_shrink(Detail *detail);

/* The game and its history. `review` may be NULL. */
cJSON *page_data_game(const StoredMatch *match, const Review *review, Detail detail);

/* The same, with all that a link's holder may know and do. */
cJSON *page_data_state(const StoredMatch *match, LinkKind kind, const Settings *settings,
                       Detail detail);

/* For a match that has been removed: its last board, with nothing to do. */
cJSON *page_data_removal(const StoredMatch *match, LinkKind kind, const Settings *settings);

/* A link as its holder gets it, and the signed states that its page takes. grasshopper(5) describes
 * both. The link exists. */

/* One word, short enough for a relay's message. */
void link_add_state(Buffer *out, const Link *link, const StoredMatch *match,
                    const Settings *settings);

/* The same for an event's table. Of two, the page keeps that with the higher `serial`. */
void link_add_table(Buffer *out, const Link *link, const Event *event, const Progress *progress,
                    Time serial);

/* The last state of a match that is removed. */
void link_add_removal(Buffer *out, const StoredMatch *match, LinkKind kind,
                      const Settings *settings);

/* The last state of a link that is revoked. */
void link_add_farewell(Buffer *out, const Link *link);

/* link.page is set. A link without a relay holds the match as it stands, and else `match` may be
 * NULL. */
void link_add_url(Buffer *out, const Link *link, const StoredMatch *match,
                  const Settings *settings);

/* The same, for any state. */
void link_add_url_with(Buffer *out, const Link *link, const Buffer *state,
                       const Settings *settings);

#endif
