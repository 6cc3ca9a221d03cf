/* A growing string of bytes. Start from {0} and end with buffer_release. */
#ifndef CORE_BASE_BUFFER_H
#define CORE_BASE_BUFFER_H

#include "core/base/error.h"

typedef struct {
    char *data; /* NUL-terminated, or NULL while nothing has been added */
    size_t length;
    size_t capacity;
} Buffer;

void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t length);
void buffer_add(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char letter);
void buffer_repeat(Buffer *buffer, const char *text, int times);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Never NULL. Valid until the buffer next changes. */
const char *buffer_text(const Buffer *buffer);

bool buffer_equal(const Buffer *a, const Buffer *b);
void buffer_truncate(Buffer *buffer, size_t length);

/* Leaves an empty buffer, ready for reuse. */
void buffer_release(Buffer *buffer);
#define RELEASE_Buffer buffer_release

#endif
