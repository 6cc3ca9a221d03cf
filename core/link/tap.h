/* A tap: one request from a link's page, as text that a relay, a messenger or a mail can carry.
 *
 *     [grasshopper,LINK,MATCH,WHITE,BLACK,BOARD,NONCE,KIND,VALUE,PROOF]
 *
 * The page encrypts those fields, and sends [grasshopper,LINK,CIPHER]. grasshopper(5) describes
 * both. */
#ifndef CORE_LINK_TAP_H
#define CORE_LINK_TAP_H

#include "core/guest/request.h"
#include "core/link/secret.h"
#include "core/match/match.h"

#define TAP_START "[grasshopper,"

enum { MAX_TAP_BYTES = 3 * MAX_REMARK_BYTES };

typedef struct {
    ShortId link, match, nonce;
    EntryCounts shown; /* the match as the page showed it */
    ShortId board;     /* and a hash of its position */

    bool wants_rematch; /* if not, the next four describe an entry */
    EntryKind kind;
    Move move;
    Time span; /* of a pause */
    char remark[MAX_REMARK_BYTES + 1];

    bool is_encrypted;          /* so that only `link` is known, and `proven` has the cipher */
    char proven[MAX_TAP_BYTES]; /* the fields before the proof */
    Proof proof;
} Tap;

/* Where the next tap in a text starts; or NULL. */
const char *tap_find(const char *text);

/* Reads one tap. `*cursor` is from tap_find, and moves on even after a failure. */
bool tap_parse(const char **cursor, Tap *tap, Error *error);

/* Reads the fields that an encrypted tap has turned out to hold, in its place. */
bool tap_parse_fields(const char *fields, Tap *tap, Error *error);

/* Whether its proof was made with that secret. */
bool tap_is_genuine(const Tap *tap, const Id *secret);

/* "WHITE,BLACK,BOARD", which the page is given and repeats. */
const char *tap_moment(const Game *game);

/* The game that the page showed. Fails where this copy of the match has never stood like that. */
bool tap_replay(const Tap *tap, const Match *log, Game *shown, Error *error);

/* Whether the seat has made the entry since the page showed the match, so that the tap is a repeat.
 * The tap has passed tap_replay. */
bool tap_is_done(const Tap *tap, const Match *log, Side seat);

/* Turns the tap into entries, all or none. They borrow its remark. */
bool tap_steps(const Tap *tap, const Occasion *occasion, Steps *steps, Error *error);

#endif
