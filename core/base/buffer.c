#include "core/base/buffer.h"

static void reserve(Buffer *buffer, size_t extra) {
    if (buffer->data && extra < buffer->capacity - buffer->length)
        return;
    buffer->capacity = buffer->length + extra + buffer->length / 2 + 128;
    buffer->data =
        memory_check(buffer->capacity > extra ? realloc(buffer->data, buffer->capacity) : NULL);
}

void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t length) {
    reserve(buffer, length);
    memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void buffer_add(Buffer *buffer, const char *text) {
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_add_char(Buffer *buffer, char letter) {
    buffer_add_bytes(buffer, &letter, 1);
}

void buffer_repeat(Buffer *buffer, const char *text, int times) {
    for (int i = 0; i < times; i++)
        buffer_add(buffer, text);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length < 0) /* it would be longer than 2 GB */
        out_of_memory();
    reserve(buffer, (size_t)length);
    va_start(args, format);
    vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, args);
    va_end(args);
    buffer->length += (size_t)length;
}

const char *buffer_text(const Buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

bool buffer_equal(const Buffer *a, const Buffer *b) {
    return a->length == b->length && memcmp(buffer_text(a), buffer_text(b), a->length) == 0;
}

void buffer_truncate(Buffer *buffer, size_t length) {
    if (length >= buffer->length)
        return;
    buffer->length = length;
    buffer->data[length] = '\0';
}

void buffer_release(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
