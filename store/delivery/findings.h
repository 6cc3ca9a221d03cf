/* Noting in a match's ledger what has been found out about its routes, by a fetch or by a try at
 * sending. delivery.h derives from those notes what is to be sent. Nothing here saves. */
#ifndef STORE_DELIVERY_FINDINGS_H
#define STORE_DELIVERY_FINDINGS_H

#include "store/delivery/linked.h"

/* What has been fetched */

/* The player whose answer a route may have lost. */
typedef struct {
    Side seat;        /* or NOBODY */
    bool begins_anew; /* their turn does */
} Unheard;

/* Notes that a route or a link has lost our message. */
Unheard delivery_note_loss(StoredMatch *match, const Loss *loss);

/* Notes a turn that has been fetched from the route, after its merge. `held` is its message, where
 * that is somebody's state; or else NULL. */
void delivery_note_found(StoredMatch *match, const Route *route, const Turn *turn,
                         const Held *held);

/* Notes that somebody on the route has only that much of the match, and asks for the rest. */
void delivery_note_asking(StoredMatch *match, const Route *route, EntryCounts has);

/* Notes that the user goes on without a private file that was lost. The opponent's turn begins
 * anew. */
void delivery_note_mended(StoredMatch *match);

/* Notes the user's word, given by acting in the match, that it is current here. */
void delivery_vouch(StoredMatch *match);

/* For a match that has come from a backup, whose routes and links may have gone on since. */
void delivery_note_restored(StoredMatch *match);

/* What has been tried */

/* One try at sending a message. Sending happens outside any transaction, so this holds all that
 * must be noted in the match once that has been loaded again. */
typedef struct {
    Id answer; /* the id of the answer that it gave a guest; or empty */
    Id state;  /* the digest of our state, if it posted that; or empty */
    bool is_reminder;
    bool has_news, is_quiet;
    bool is_whole;     /* its state has all of the match */
    EntryCounts upto;  /* the entries that its news reaches to */
    EntryCounts shown; /* how much of the match its reader could see */
} Attempt;

void delivery_note_attempt(StoredMatch *match, const Route *route, const Attempt *attempt,
                           const SendResult *result);

void delivery_note_link_attempt(StoredMatch *match, const LinkAttempt *attempt,
                                const SendResult *result);

/* Notes that a mail which the server took has come back. The match must have the route. */
void delivery_note_bounce(StoredMatch *match, const Route *route, const char *problem);

#endif
