/* Turn codes: bytes in a form that survives mail programs and messengers. A code is lines of
 * letters and digits between two markers, with a checksum. */
#ifndef CORE_PROTOCOL_CODE_H
#define CORE_PROTOCOL_CODE_H

#include "core/base/buffer.h"

#define CODE_END_LETTERS "ENDGRASSHOPPERTURN"

enum { MAX_CODE_LETTERS = 4 << 20 };

/* Adds the code for `bytes`. */
void code_wrap(Buffer *out, const Buffer *bytes);

/* Adds only the ASCII letters and digits of `text`, which is all that a code is made of. Quote
 * marks, line breaks and odd spaces fall away, and so do JSON's and HTML's ways of writing them. */
void code_sift(Buffer *letters, const char *text, size_t length);

/* Whether sifted letters hold another code, or the remains of one, from `cursor` on. */
bool code_is_next(const char *cursor);

/* Moves past the next code and adds its bytes. Fails with ERR_BAD_CODE for one damaged or cut. */
bool code_unwrap(const char **cursor, Buffer *bytes, Error *error);

#endif
