/* The grammar of a reply. Its opening is the lines, each understood to the last word, as far as its
 * request; only that can act. What follows it can cast doubt, the more readily the nearer it is. */
#ifndef CORE_GUEST_OPENING_H
#define CORE_GUEST_OPENING_H

#include "core/guest/line.h"
#include "core/guest/request.h"

typedef struct {
    size_t start, end; /* its lines */
    Kinds kinds;       /* of its words */
    GuestRequest request;
    Certainty certainty; /* with REPLY_PROBABLE, the rest means nothing */
} Opening;

Opening opening_read(const Lines *lines, const Game *shown);

/* Whether the line below a certain opening may go on with its sentence, as "moment please" does
 * below "1". */
bool opening_runs_on(const Opening *opening, const Lines *lines);

/* What a reply that is not certain most likely asks for, if anything. It is in guess.c. */
GuestRequest guess_request(const Lines *lines, const Game *shown);

/* For those two. */
Wish wish_of(WordKind kind);
Consent consent_of(WordKind kind, const Game *shown);
bool is_legal_move(const Game *shown, Move move);
void request_add_pause_end(GuestRequest *request, const Word *word);

#endif
