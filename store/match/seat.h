/* Who sits in each seat of a match, as this store sees it, and how they are told of it.
 *
 * A seat is the user's, the computer's, a guest's or another store's. An organiser's store hosts
 * the guests and computers of its event, so there a match may have two guests and no seat of the
 * user's.
 */
#ifndef STORE_MATCH_SEAT_H
#define STORE_MATCH_SEAT_H

#include "store/match/stored_match.h"

/* The user's seat against somebody else; NOBODY where they have none, and in a local match. */
Side seat_of_user(const StoredMatch *match);

/* The seat that another store plays against this one; or NOBODY. */
Side seat_of_peer(const StoredMatch *match);

/* Whether this store takes the requests of a guest in that seat, which may be NOBODY; or in any. */
bool seat_has_guest(const StoredMatch *match, Side seat);
bool seat_any_has_guest(const StoredMatch *match);

/* The guest to whom the route leads, so that it may carry their tokens; or NOBODY. */
Side seat_of_guest_at(const StoredMatch *match, const Route *route);

/* NOBODY where no player has that name; and where no guest has. */
Side seat_named(const Header *header, const char *name);
Side seat_of_guest_named(const StoredMatch *match, const char *name);

/* Seats a guest opposite the host of a new match. The address is empty for one who plays by link.
 */
void seat_add_guest(StoredMatch *match, const Address *address);

/* What is kept of the guest in that seat. Like strchr, it leaves constness to the caller. */
Guest *seat_guest(const StoredMatch *match, Side seat);
LinkKind seat_link(const StoredMatch *match, Side seat);

/* Whether what the route carries counts as told to the seat's player. */
bool seat_is_told_by(const StoredMatch *match, Side seat, const Route *route);

/* The same for a guest's link: it has a relay, and they have used it. */
bool seat_is_told_by_link(const StoredMatch *match, Side seat);

/* What the store knows of that seat's time, which is what its opponent could claim by. */
SeatView seat_view_towards(const StoredMatch *match, Side seat);

#endif
