/* A list of strings that owns them. Start from {0} and end with names_release. */
#ifndef CORE_BASE_NAMES_H
#define CORE_BASE_NAMES_H

#include "core/base/buffer.h"

typedef struct {
    char **items;
    size_t count, capacity;
} Names;

bool names_add(Names *names, const char *name, size_t length, Error *error);
bool names_contain(const Names *names, const char *name);

/* These add only what is not there yet. */
bool names_include(Names *names, const char *name, Error *error);
bool names_include_all(Names *names, const Names *more, Error *error);

void names_sort(Names *names);
void names_release(Names *names);

#endif
