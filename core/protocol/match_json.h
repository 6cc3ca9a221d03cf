/* A match file's JSON, which grasshopper(5) describes. */
#ifndef CORE_PROTOCOL_MATCH_JSON_H
#define CORE_PROTOCOL_MATCH_JSON_H

#include "core/protocol/signed_match.h"

enum { MAX_MATCH_BYTES = 8 * MEGABYTE };

/* Checks all of it: form, signatures and rules. `copy` starts as {0}. */
bool match_json_parse(SignedMatch *copy, const char *text, Error *error);
void match_json_format(const SignedMatch *copy, Buffer *out);

#endif
