/* A list of strings that owns them. Start from {0} and end with names_release. */
#ifndef CORE_BASE_NAMES_H
#define CORE_BASE_NAMES_H

#include "core/base/buffer.h"

typedef struct {
    char **items;
    size_t count, capacity;
} Names;

/* Sets `name` to each in turn. The loop must not add any. */
#define FOR_EACH_NAME(name, names)                                                                 \
    for (const char *name, *const *name##_at = (const char *const *)(names)->items;                \
         name##_at && name##_at < (const char *const *)(names)->items + (names)->count &&          \
         (name = *name##_at);                                                                      \
         name##_at++)

void names_add(Names *names, const char *name);
void names_add_lines(Names *names, const char *text);
bool names_contain(const Names *names, const char *name);

/* These add only what is not there yet. The first returns the name's place. */
size_t names_include(Names *names, const char *name);
void names_include_all(Names *names, const Names *more);

void names_sort(Names *names);

/* In a sorted list, the first name that begins with `start`; or NULL. */
const char *names_find_start(const Names *names, const char *start);

void names_release(Names *names);
#define RELEASE_Names names_release

#endif
