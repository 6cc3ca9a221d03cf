#include "core/base/memory.h"

static void (*end_program)(void);

void memory_set_handler(void (*handler)(void)) {
    end_program = handler;
}

_Noreturn void out_of_memory(void) {
    if (end_program)
        end_program();
    __builtin_trap();
}

void *memory_check(void *allocated) {
    if (!allocated)
        out_of_memory();
    return allocated;
}

/* Some systems answer a request for no bytes with NULL, so these two never make one. */

void *xmalloc(size_t size) {
    return memory_check(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size) {
    return memory_check(calloc(count ? count : 1, size));
}

char *xstrdup(const char *text) {
    return memory_check(strdup(text));
}

/* Growing arrays */

void *array_grow(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 16;
    return memory_check(realloc(items, *capacity * item_size));
}

void array_remove(void *items, size_t *count, size_t index, size_t item_size) {
    char *item = (char *)items + index * item_size;
    --*count;
    memmove(item, item + item_size, (*count - index) * item_size);
}

/* Formatted strings */

/* The formatted strings that have not been freed yet, the newest last. */
static struct {
    char **items;
    size_t count, capacity;
} strings;

char *formatted_from(const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    char short_text[512]; /* nearly every text fits, and so is formatted only once */
    int length = vsnprintf(short_text, sizeof short_text, format, args);
    if (length < 0) /* it would be longer than 2 GB */
        out_of_memory();
    char *text = xmalloc((size_t)length + 1);
    if ((size_t)length < sizeof short_text)
        memcpy(text, short_text, (size_t)length + 1);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    ARRAY_APPEND(&strings, text);
    return text;
}

char *formatted(const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = formatted_from(format, args);
    va_end(args);
    return text;
}

size_t string_scope_begin(void) {
    return strings.count;
}

void string_scope_end(const size_t *scope) {
    while (strings.count > *scope)
        free(strings.items[--strings.count]);
}
