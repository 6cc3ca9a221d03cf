/* A growing string of bytes. Start from `Buffer buffer = {0}` and end with buffer_release.
 *
 * Running out of memory is remembered in `failed` and later additions do nothing, so a writer
 * checks once, with buffer_check, before it uses the result. */
#ifndef CORE_BASE_BUFFER_H
#define CORE_BASE_BUFFER_H

#include <stdarg.h>
#include <stddef.h>

#include "core/base/error.h"

typedef struct {
    char *data; /* NUL-terminated, or NULL while nothing has been added */
    size_t length;
    size_t capacity;
    bool failed;
} Buffer;

void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t length);
void buffer_add(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char letter);
void buffer_repeat(Buffer *buffer, const char *text, int times);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The contents of `other`, and its failure too, for code that builds text from other text. */
const char *buffer_borrow(Buffer *buffer, const Buffer *other);

/* Never NULL. Valid until the buffer next changes. */
const char *buffer_text(const Buffer *buffer);

bool buffer_equal(const Buffer *a, const Buffer *b);
void buffer_truncate(Buffer *buffer, size_t length);
bool buffer_check(const Buffer *buffer, Error *error);

/* Leaves an empty buffer, ready for reuse. */
void buffer_release(Buffer *buffer);

#endif
