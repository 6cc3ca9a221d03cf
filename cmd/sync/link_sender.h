/* Posts a match's state to the relays of its links, and rings a guest's phone. */
#ifndef CMD_SYNC_LINK_SENDER_H
#define CMD_SYNC_LINK_SENDER_H

#include "cmd/sync/sender.h"

/* For the links on the sender's host, once sender_send has loaded the match. False only where the
 * store fails. */
bool link_sender_send(Sender *sender, Error *error);

/* Rings the phone of a guest whose link has a relay. Leaves `outcome` alone on success. */
bool link_sender_ring(Post *post, const Link *link, const Buffer *text, Outcome *outcome);

/* These tell the pages of a link that has a relay, once: that a match is removed, and that the link
 * is revoked. */
bool link_sender_tell_removal(Post *post, const StoredMatch *match, LinkKind kind,
                              Outcome *outcome);
bool link_sender_say_farewell(Post *post, const Link *link, Outcome *outcome);

#endif
