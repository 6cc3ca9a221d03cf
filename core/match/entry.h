/* One act of one player: a move, a remark, an offer, an answer. */
#ifndef CORE_MATCH_ENTRY_H
#define CORE_MATCH_ENTRY_H

#include "core/base/timestamp.h"
#include "core/base/version.h"
#include "core/rules/rules.h"

enum { MAX_ENTRIES = 10000 }; /* in one chain; the caps in game.h keep every chain far below it */

typedef enum {
    ENTRY_ACCEPT,
    ENTRY_DECLINE, /* an invitation; from the host, it withdraws it */
    ENTRY_MOVE,
    ENTRY_REMARK,
    ENTRY_RESIGN,
    ENTRY_DRAW_OFFER,
    ENTRY_DRAW_ACCEPT,
    ENTRY_DRAW_DECLINE,
    ENTRY_TAKEBACK_ASK, /* its value is the ply to go back to */
    ENTRY_TAKEBACK_ACCEPT,
    ENTRY_TAKEBACK_DECLINE,
    ENTRY_PAUSE, /* its value is when the leave ends */
    ENTRY_RESUME,
    ENTRY_CLAIM,   /* of a win on time */
    ENTRY_GIVE_UP, /* the game, and the series with it */
    ENTRY_OVERDUE, /* the store that hosts the seat confirms that its time has run out */
    /* A claim after a route has lost messages. It yields to an earlier answer that turns up. */
    ENTRY_PROVISIONAL_CLAIM,
} EntryKind;

enum { ENTRY_KIND_COUNT = ENTRY_PROVISIONAL_CLAIM + 1 };

/* What needs consent, and the three entries that each has. */
typedef enum { OFFER_DRAW, OFFER_TAKEBACK, OFFER_KIND_COUNT } OfferKind;
typedef enum { STEP_OFFER, STEP_ACCEPT, STEP_DECLINE, STEP_COUNT } OfferStep;

static inline EntryKind offer_entry(OfferKind offer, OfferStep step) {
    return (EntryKind)(ENTRY_DRAW_OFFER + STEP_COUNT * (int)offer + (int)step);
}

/* The offer that an entry makes or answers. `kind` is one that offer_entry gives. */
static inline OfferKind entry_offer(EntryKind kind) {
    return (OfferKind)((kind - ENTRY_DRAW_OFFER) / STEP_COUNT);
}

bool entry_is_offer(EntryKind kind);
bool entry_is_answer(EntryKind kind);
bool entry_is_claim(EntryKind kind);
bool entry_begins_turn(EntryKind kind);

const char *offer_name(OfferKind offer); /* "draw" */

typedef struct {
    Side seat;
    unsigned number; /* in the seat's chain, from 1 */
    unsigned seen;   /* how many of the other seat's entries the author had */
    Time time;       /* by the author's own clock, which may be wrong */
    EntryKind kind;
    Move move;     /* of ENTRY_MOVE */
    int64_t value; /* of the kinds that entry_value_name knows */
    /* Any entry may carry a remark. Between two stores it is encrypted, and `cipher` is what is
     * signed and sent. */
    const char *text;   /* NULL where there is no remark, or this store cannot read it */
    const char *cipher; /* or NULL */
} Entry;

/* A moment in a match's history: how many entries of each seat it includes. */
typedef struct {
    unsigned of[2];
} EntryCounts;

/* Reads White's count and Black's, each followed by `end`. A failure may move the cursor. */
bool scan_counts(const char **cursor, const char *end, EntryCounts *counts);

const char *entry_kind_name(EntryKind kind);
bool entry_kind_parse(const char *name, EntryKind *kind);

/* What `value` means in this kind of entry, such as "offer"; NULL where it has none. */
const char *entry_value_name(EntryKind kind);

/* Of two entries that crossed in the post, whether replay takes `a` first. */
bool entry_goes_first(const Entry *a, const Entry *b);

/* Whether it has the form of an encrypted remark. */
bool is_cipher(const char *text);

/* Whether the two have the same line. */
bool entry_equal(const Entry *a, const Entry *b);

/* "NUMBER SEEN TIME [cipher CIPHER] KIND [MOVE|VALUE] [TEXT]": the line that is hashed and sent. It
 * has the text only where there is no cipher. */
void entry_format(const Entry *entry, Buffer *out);

/* Reads such a line, and may cut it up. The entry's remark will point into it. */
bool entry_parse(char *whole, Side seat, Entry *entry);

#endif
