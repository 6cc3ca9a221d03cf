/* What is sent to the relays of links: the states of matches, a ring for a guest's phone, and the
 * last words that outlive a match or the link itself. */
#ifndef CMD_SYNC_LINK_SENDER_H
#define CMD_SYNC_LINK_SENDER_H

#include "cmd/sync/sender.h"

/* Serves the links of the Sender's match. Given `later`, it leaves those that can wait, and adds
 * the match to that. False only where the store fails. */
bool link_sender_serve(Sender *sender, Names *later);

/* Posts a state on the link's relay, and then rings the guest's phone, unless `ring` is NULL. */
bool link_sender_post(Post *post, const Link *link, const Posting *state, const char *ring,
                      Outcome *outcome);

/* As link_setup, but refuses a relay that we reach by a login, and that a page, which has none,
 * cannot read. */
bool link_sender_set_up(App *app, LinkKind kind, const char *subject, Link *link);

/* Checks the same for links that are yet to be made. */
bool link_sender_check(App *app);

/* Last words; see store/delivery/last_word.h */

/* These add one in a transaction, if the link has a relay. The second also revokes the link. */
bool last_word_of_removal(const Txn *txn, const StoredMatch *match, LinkKind kind,
                          const Settings *settings, Error *error);
bool last_word_of_link(const Txn *txn, const Link *link, Error *error);

/* These go through all of them. The second reports one that cannot be delivered. */
bool last_words_add_sources(Sync *sync);
bool last_words_send(Sync *sync);

/* Revokes the link, tells its page and the user, and adds to the reply. */
bool link_revoke_and_tell(App *app, LinkKind kind, const char *subject);

#endif
