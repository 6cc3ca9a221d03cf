/* A guest plays by answering mail, and the host's store writes the guest's entries. Nothing here
 * saves. */
#ifndef STORE_MATCH_GUEST_H
#define STORE_MATCH_GUEST_H

#include "core/guest/keyword.h"
#include "store/match/txn.h"

/* Carries out a request that answers a mail which showed `seen`. Where it is refused, the match may
 * hold part of it and only its ledger may be saved. `sent` dates its entries. */
bool guest_apply(Txn *txn, StoredMatch *match, const GuestRequest *request, const Game *seen,
                 Time sent, Error *error);

/* Owes the guest an answer to the mail with that Message-ID. After a few in one turn it does
 * nothing and returns false, so that a robot which does not say that it is one starts no loop. */
bool guest_answer(Ledger *ledger, const char *text, const char *message_id);

#endif
