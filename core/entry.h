/* One act of one player: a move, a remark, an offer, an answer. */
#ifndef CORE_ENTRY_H
#define CORE_ENTRY_H

#include "core/buffer.h"
#include "core/rules.h"
#include "core/timestamp.h"

enum {
    MAX_REMARK_BYTES = 1000,
    MAX_ENTRIES = 10000, /* in one chain; the caps in game.h keep every chain far below it */
};

typedef enum {
    ENTRY_ACCEPT,
    ENTRY_DECLINE, /* an invitation; from the host, it withdraws it */
    ENTRY_MOVE,
    ENTRY_REMARK,
    ENTRY_RESIGN,
    ENTRY_DRAW_OFFER,
    ENTRY_DRAW_ACCEPT,
    ENTRY_DRAW_DECLINE,
} EntryKind;

typedef struct {
    Side seat;
    unsigned number; /* in the seat's chain, from 1 */
    unsigned seen;   /* how many of the other seat's entries the author had */
    Time time;       /* the author's own word */
    EntryKind kind;
    Move move;        /* of ENTRY_MOVE */
    int64_t value;    /* of the kinds that entry_value_name knows */
    const char *text; /* a remark, or NULL; any entry may carry one */
} Entry;

const char *entry_kind_name(EntryKind kind);
bool entry_kind_parse(const char *name, EntryKind *kind);

/* What `value` means in this kind of entry, such as "offer"; NULL where it has none. */
const char *entry_value_name(EntryKind kind);

/* Of two entries that crossed in the post, whether replay takes `a` first. */
bool entry_goes_first(const Entry *a, const Entry *b);

bool entry_equal(const Entry *a, const Entry *b);

/* "NUMBER SEEN TIME KIND [MOVE|VALUE] [TEXT]": the line that is hashed and sent. */
void entry_format(const Entry *entry, Buffer *out);

/* `entry->text` will point into `line`. */
bool entry_parse(const char *line, Side seat, Entry *entry);

#endif
