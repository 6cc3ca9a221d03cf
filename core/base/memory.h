/* Allocating and releasing. It also brings the standard headers that nearly every file needs.
 *
 * Running out of memory ends the program, so no caller has that failure to pass up. Nothing is lost
 * by it: the store is sound at every instant. Only the engine's tables, which are large and can do
 * with less, are allocated in a way that can fail. */
#ifndef CORE_BASE_MEMORY_H
#define CORE_BASE_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MEGABYTE = 1 << 20 };

/* Sets the function that reports a lack of memory and exits. Without one, out_of_memory traps. */
void memory_set_handler(void (*handler)(void));

/* Ends the program. Call it also where a library reports that it has run out of memory. */
_Noreturn void out_of_memory(void);

/* Returns `allocated`, unless it is NULL. It is for what a library has allocated. */
void *memory_check(void *allocated) __attribute__((returns_nonnull));

/* As their namesakes in libc, but never NULL. */
void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));

/* Locals that release themselves at the end of their block, so that a function can return as soon
 * as something fails:
 *
 *     AUTO(Buffer) text = {0};
 *     AUTO_FREE char *target = realpath(path, NULL);
 *
 * The header of a type names its release function in RELEASE_Type. Always give such a local a first
 * value, which is why every release function takes an object that is all zeros. */
#define AUTO(Type) __attribute__((cleanup(RELEASE_##Type))) Type
#define AUTO_FREE __attribute__((cleanup(free_local)))

static inline void free_local(void *address) {
    free(*(void **)address);
}

/* Growing arrays */

/* Returns an array of `count` items with room for one more, and updates `*capacity`. */
void *array_grow(void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

/* For a struct with the members `items`, `count` and `capacity`. `array` is evaluated more than
 * once. */
#define ARRAY_APPEND(array, ...)                                                                   \
    do {                                                                                           \
        (array)->items = array_grow((array)->items, (array)->count, &(array)->capacity,            \
                                    sizeof *(array)->items);                                       \
        (array)->items[(array)->count++] = __VA_ARGS__;                                            \
    } while (0)

/* Points `item` at each item of such a struct in turn. The loop must not add or remove any. */
#define FOR_EACH(item, array)                                                                      \
    for (__typeof__((array)->items[0]) *item = (array)->items;                                     \
         item && item < (array)->items + (array)->count; item++)

/* Removes one item, closes the gap, and lowers `*count`. */
void array_remove(void *items, size_t *count, size_t index, size_t item_size);

/* Strings */

static inline bool same_text(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

/* Most formatted strings are put together only to be passed on, as a path or a sentence, so
 * nobody frees them one by one. Each lasts until the end of the innermost block that has a
 * STRING_SCOPE, whichever function that is in. A command has one, and so must the body of any loop
 * that runs for long or once for each match, file or message. Copy a string that is to outlast its
 * scope.
 *
 * Only the main thread may use these. */

char *formatted(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *formatted_from(const char *format, va_list args) PRINTF_LIKE(1, 0);

#define STRING_SCOPE                                                                               \
    __attribute__((cleanup(string_scope_end), unused)) size_t string_scope = string_scope_begin()

size_t string_scope_begin(void);
void string_scope_end(const size_t *scope);

#endif
