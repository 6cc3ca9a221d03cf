/* A turn: the signed message from one store to the other, which a turn code carries.
 * grasshopper(5) defines its text. */
#ifndef CORE_PROTOCOL_TURN_H
#define CORE_PROTOCOL_TURN_H

#include "store/match/stored_match.h"

enum { MAX_REPLY_ROUTE = 300 };

/* The start of the invited player's key: enough to tell a second acceptor from a forgery. */
typedef struct {
    char text[8 + 1];
} KeyTag;

KeyTag key_tag(const KeyText *key);

/* The end of one seat's chain. */
typedef struct {
    Entry *entries; /* numbered in a row */
    unsigned count;
    size_t capacity;
    ChainSignature signed_by; /* the key is there only with the invited seat's first entry */
} Tail;

/* Start from {0} and end with turn_release. */
typedef struct {
    Buffer bytes; /* as they came: the text, then its signature */
    Buffer lines; /* the text cut up in place, for the pointers below */

    Id id;
    Side sender;
    EntryCounts has; /* the sender's copy */
    KeyTag invited;
    const char *name;  /* the sender's name for the match, or NULL */
    const char *reply; /* a route to answer by, or NULL */
    bool has_header;
    Header header;
    Tail tails[2];
} Turn;

void turn_release(Turn *turn);

/* Reads `turn->bytes`, and checks their form but no signature. */
bool turn_parse(Turn *turn, Error *error);

bool turn_is_signed_by(const Turn *turn, const KeyText *key);

/* Each of these adds a turn code from our seat of a remote match, and needs the store's key. */

/* Our entries up to `last` that the opponent is not known to have, and that one in any case.
 * Where that would pass `limit` characters, the oldest are left to the messages before this one. */
bool turn_write(const StoredMatch *file, const Store *store, unsigned last, size_t limit,
                Buffer *code, Error *error);

/* As turn_write, up to our last entry and with no limit. */
bool turn_write_latest(const StoredMatch *file, const Store *store, Buffer *code, Error *error);

/* The whole match. */
bool turn_write_all(const StoredMatch *file, const Store *store, Buffer *code, Error *error);

/* No entries: only word of how many of the opponent's we have. */
bool turn_write_receipt(const StoredMatch *file, const Store *store, Buffer *code, Error *error);

#endif
