#include "core/base/names.h"

#include <stdlib.h>
#include <string.h>

bool names_add(Names *names, const char *name, size_t length, Error *error) {
    char **items = array_grow(names->items, names->count, &names->capacity, sizeof *items);
    if (!items)
        return FAIL_MEMORY(error);
    names->items = items;
    char *copy = strndup(name, length);
    if (!copy)
        return FAIL_MEMORY(error);
    names->items[names->count++] = copy;
    return true;
}

bool names_contain(const Names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

bool names_include(Names *names, const char *name, Error *error) {
    return names_contain(names, name) || names_add(names, name, strlen(name), error);
}

bool names_include_all(Names *names, const Names *more, Error *error) {
    for (size_t i = 0; i < more->count; i++)
        if (!names_include(names, more->items[i], error))
            return false;
    return true;
}

void names_release(Names *names) {
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    *names = (Names){0};
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void names_sort(Names *names) {
    if (names->count > 1)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
}
