#include "core/base/names.h"

void names_add(Names *names, const char *name) {
    ARRAY_APPEND(names, xstrdup(name));
}

bool names_contain(const Names *names, const char *name) {
    FOR_EACH_NAME (each, names)
        if (same_text(each, name))
            return true;
    return false;
}

void names_include(Names *names, const char *name) {
    if (!names_contain(names, name))
        names_add(names, name);
}

void names_include_all(Names *names, const Names *more) {
    FOR_EACH_NAME (name, more)
        names_include(names, name);
}

void names_release(Names *names) {
    FOR_EACH (name, names)
        free(*name);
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
