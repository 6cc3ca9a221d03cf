/* What the parts of intake.h share: a turn or a match file that has arrived, and what is kept of
 * one that is refused. */
#ifndef STORE_MATCH_ARRIVAL_H
#define STORE_MATCH_ARRIVAL_H

#include "core/protocol/merge.h"
#include "store/match/txn.h"

/* Exactly one of the last two is set. */
typedef struct {
    const Buffer *bytes; /* the turn's, or the file's text */
    const char *id;
    const Header *header; /* NULL where it brings none */
    const Turn *turn;
    const SignedMatch *copy;
} Arrival;

/* Adds the next step to the error of a merge that has failed. */
void arrival_hint_at_remedy(const Store *store, const StoredMatch *match, Error *error);

/* Keeps what a refused turn has shown: that this copy lacks entries; for `status`, any lasting
 * error; and of a fork, the other side's signed word. Should that fail, the fault takes the error's
 * place. */
void arrival_note_refusal(Txn *txn, const Arrival *arrival, StoredMatch *match,
                          const MergeResult *result, Error *error);

/* For a claim that is dated ahead. Returns false. */
bool arrival_refuse_early_claim(Txn *txn, const Arrival *arrival, StoredMatch *match, Error *error);

#endif
