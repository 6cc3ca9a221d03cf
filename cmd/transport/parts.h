/* A code that is too long for one of a relay's messages goes in parts. Each begins with a line
 * "part NAME NUMBER COUNT", where the name is a hash of the whole. */
#ifndef CMD_TRANSPORT_PARTS_H
#define CMD_TRANSPORT_PARTS_H

#include "core/base/buffer.h"
#include "core/base/names.h"

/* 1 for a code that fits, and whose one part is then the code itself. */
unsigned parts_count(const Buffer *code);

/* `number` is from 1. */
void parts_add(Buffer *out, const Buffer *code, unsigned number);

bool parts_is_one(const char *message);

/* Adds a part to those `waiting`. Only the latest are kept, since anyone may post them. */
void parts_keep(Names *waiting, const char *part);

/* Adds the code that `part` belongs to, if all its parts are waiting. They then wait no more. */
bool parts_join(Buffer *out, Names *waiting, const char *part);

#endif
