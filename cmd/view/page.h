/* The web page, and all that it is told: a replay or an event built into it, or a link and the
 * signed states that come by that. The page's source is in cmd/page, where types.js describes the
 * keys. It gets every position and every legal move ready-made, and so knows nothing of the rules.
 * grasshopper(5) describes links and states. */
#ifndef CMD_VIEW_PAGE_H
#define CMD_VIEW_PAGE_H

#include "cmd/view/event_table.h"
#include "core/engine/review.h"

/* How many of the latest remarks and plies there is room for. */
typedef struct {
    unsigned remarks, plies;
    bool has_remarks; /* or else the page does not even say that there are any */
} Detail;

Detail page_whole_game(const StoredMatch *match, bool with_remarks);

/* The game and its history. `review` may be NULL. The caller owns the result. */
cJSON *page_data_game(const StoredMatch *match, const Review *review, Detail detail);

/* The page as one file */

/* With a game in it, as a replay that may make no request. `review` may be NULL. */
void page_write_replay(Buffer *out, const StoredMatch *match, const Review *review,
                       bool with_remarks);

/* With an event in it, as event_page_table gives it. Deletes `table`. */
void page_write_event(Buffer *out, const char *name, cJSON *table);

/* With nothing in it, for links to open. */
void page_write_for_links(Buffer *out);

/* The PAGE_EDITION of such a page; 0 for any other text. */
unsigned page_edition(const char *html);

/* States. Each is one word, short enough for a relay's message. The link must exist. */

/* The match, with all that the link's holder may know and do. */
void link_add_state(Buffer *out, const Link *link, const StoredMatch *match,
                    const Settings *settings);

/* An event's table. Of two, the page keeps that with the higher `serial`. */
void link_add_table(Buffer *out, const Link *link, const Event *event, const Progress *progress,
                    Time serial);

/* The last state of a match that is removed: its board, with nothing to do. */
void link_add_removal(Buffer *out, const StoredMatch *match, LinkKind kind,
                      const Settings *settings);

/* The last state of a link that is revoked. */
void link_add_farewell(Buffer *out, const Link *link);

/* What a state that has been posted tells the store itself. */
typedef struct {
    bool is_revoked; /* or else it shows a match */
    ShortId match;
    EntryCounts entries;
    Time serial;
} ShownState;

/* `state` starts as {0}. False where the text is no state that the link has signed, or a removal.
 */
bool link_read_state(const Link *link, const char *text, ShownState *state);

/* A link as its holder gets it. The setting link.page must be set. */

/* A link without a relay holds the match as it stands. With a relay, `match` may be NULL. */
void link_add_url(Buffer *out, const Link *link, const StoredMatch *match,
                  const Settings *settings);

/* A link without a relay holds `state`. */
void link_add_url_with(Buffer *out, const Link *link, const Buffer *state,
                       const Settings *settings);

#endif
