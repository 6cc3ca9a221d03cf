/* What a guest asks for in a reply. Where the reply leaves doubt, it asks for nothing. */
#ifndef CORE_GUEST_KEYWORD_H
#define CORE_GUEST_KEYWORD_H

#include "core/match/entry.h"

enum { MAX_REPLY_BYTES = 1 << 20 };

typedef enum {
    REQUEST_NONE,
    REQUEST_MOVE,
    REQUEST_ACCEPT, /* whatever is on offer */
    REQUEST_DECLINE,
    REQUEST_ENTRY, /* of one certain kind */
    REQUEST_RESIGN,
    REQUEST_DRAW,
    REQUEST_BOARD,
    REQUEST_HELP,
    REQUEST_STOP,
} RequestKind;

/* Start from {0} and release `remark` at the end. */
typedef struct {
    RequestKind kind;
    EntryKind entry; /* of REQUEST_ENTRY */
    char words[64];  /* as typed; a move is still to be parsed */
    char rival[64];  /* a second, different request in the same reply; or empty */
    Buffer remark;   /* the guest's other lines, fit for an entry */
} GuestRequest;

/* Reads the plain text of a reply, and cuts it up. `position` is the one that it answers. */
bool guest_request_read(GuestRequest *request, char *text, const Position *position, Error *error);

#endif
