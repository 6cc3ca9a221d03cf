#include "core/base/names.h"

void names_add(Names *names, const char *name) {
    ARRAY_APPEND(names, xstrdup(name));
}

bool names_contain(const Names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

void names_include(Names *names, const char *name) {
    if (!names_contain(names, name))
        names_add(names, name);
}

void names_include_all(Names *names, const Names *more) {
    for (size_t i = 0; i < more->count; i++)
        names_include(names, more->items[i]);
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
