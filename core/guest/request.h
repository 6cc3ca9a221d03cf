/* What a guest asks for in a reply. Where the reply leaves doubt, it asks for nothing. */
#ifndef CORE_GUEST_REQUEST_H
#define CORE_GUEST_REQUEST_H

#include "core/match/entry.h"

enum { MAX_REPLY_BYTES = 1 << 20 };

typedef enum {
    ORDER_NONE,
    ORDER_MOVE,
    ORDER_ACCEPT, /* whatever is on offer */
    ORDER_DECLINE,
    ORDER_ENTRY, /* of one certain kind */
    ORDER_RESIGN,
    ORDER_DRAW,
    ORDER_BOARD,
    ORDER_HELP,
    ORDER_STOP,
} OrderKind;

/* Start from {0} and end with order_release. */
typedef struct {
    OrderKind kind;
    EntryKind entry; /* of ORDER_ENTRY */
    char words[64];  /* as typed; a move is still to be parsed */
    char rival[64];  /* a second, different order in the same reply; or empty */
    Buffer remark;   /* the guest's other lines, fit for an entry */
} Order;

/* Reads the plain text of a reply, and cuts it up. `position` is the one that it answers. */
bool order_read(Order *order, char *text, const Position *position, Error *error);
void order_release(Order *order);

#endif
