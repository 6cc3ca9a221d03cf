/* A turn: the signed message from one store to the other, which a turn code carries.
 * grasshopper(5) defines its text. */
#ifndef CORE_PROTOCOL_TURN_H
#define CORE_PROTOCOL_TURN_H

#include "core/protocol/signed_match.h"

enum { MAX_REPLY_ROUTE = 300 };

/* The start of the invited player's key, or "-" while that seat is free. It is enough to tell a
 * second acceptor from a forgery. */
const char *key_tag(const KeyText *key);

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
    EntryCounts has;                  /* the entries in the sender's copy */
    char invited[8 + 1];              /* see key_tag */
    const char *name;                 /* the sender's name for the match, or NULL */
    const char *reply, *reply_cipher; /* or NULL; see turn_reply */
    const char *early_key;            /* or NULL; see privacy.h */
    Time away;                        /* the end of the sender's holiday; or 0 */
    Time anew;                        /* when the sender began the receiver's turn anew; or 0 */
    bool has_header;
    Header header;
    Tail tails[2];
} Turn;

void turn_release(Turn *turn);
#define RELEASE_Turn turn_release

/* Reads `turn->bytes`, and checks their form but no signature. */
bool turn_parse(Turn *turn, Error *error);

/* The route by which the sender asks to be answered; NULL where the turn has none that `key` can
 * read. */
const char *turn_reply(const Turn *turn, const SignedMatch *copy, const Key *key);

/* Turns and event codes share a frame: a line with their format, more lines, and a signature. */

/* Checks the frame of `bytes`, which messages call `subject`, but not the signature. Copies the
 * text into `lines`, and returns its second line onwards, for text_next_line; or NULL on failure.
 */
char *frame_open(const Buffer *bytes, const char *subject, Buffer *lines, Error *error);

/* Whether `key` has signed `bytes`, which have passed frame_open. */
bool frame_is_signed_by(const Buffer *bytes, const KeyText *key);

/* Who writes a turn. */
typedef struct {
    Side seat;
    const Key *key;
    unsigned confirmed; /* how many of the seat's entries the opponent is known to have */
    const char *name;   /* the author's name for the match */
    const char *reply;  /* the route to be answered by, or empty */
    bool reply_is_new;  /* it has changed since the match began */

    Time away; /* the end of the author's holiday, if they cannot pause yet; or 0 */
    Time anew; /* see Turn; the author's other devices may not have seen the loss */
} TurnAuthor;

/* Which entries a turn carries. */
typedef struct {
    enum {
        TURN_NEWS,    /* the unconfirmed entries up to `last`, and that one in any case */
        TURN_WHOLE,   /* the whole match */
        TURN_RECEIPT, /* no entries: only word of how many of the opponent's have come */
    } kind;
    unsigned last;     /* an entry of the author's; or any higher number, for the latest */
    size_t limit;      /* past this many characters, the oldest news is left to earlier messages */
    unsigned unsent;   /* how many entries before `last` were never sent, and so are always kept */
    EntryCounts after; /* what TURN_WHOLE leaves out, since earlier messages have had it */
    bool hides_reply;  /* a reply route goes only if it can be encrypted */
} TurnScope;

#define TURN_LATEST ((TurnScope){TURN_NEWS, MAX_ENTRIES, SIZE_MAX})

/* Adds a turn code for a remote match. */
bool turn_write(const SignedMatch *copy, const TurnAuthor *author, TurnScope scope, Buffer *code,
                Error *error);

#endif
