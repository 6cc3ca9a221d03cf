/* A link as its holder gets it, and the signed states that its page takes. grasshopper(5) describes
 * both. The link exists. */
#ifndef CMD_VIEW_LINK_TEXT_H
#define CMD_VIEW_LINK_TEXT_H

#include "store/event/games.h"
#include "store/match/stored_match.h"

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
