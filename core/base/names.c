#include "core/base/names.h"

void names_add(Names *names, const char *name) {
    ARRAY_APPEND(names, xstrdup(name));
}

void names_add_lines(Names *names, const char *text) {
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        ARRAY_APPEND(names, memory_check(strndup(text, length)));
    }
}

bool names_contain(const Names *names, const char *name) {
    FOR_EACH_NAME (each, names)
        if (same_text(each, name))
            return true;
    return false;
}

size_t names_include(Names *names, const char *name) {
    size_t place = 0;
    while (place < names->count && !same_text(names->items[place], name))
        place++;
    if (place == names->count)
        names_add(names, name);
    return place;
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

static int compare_with_start(const void *start, const void *name) {
    return strncmp(start, *(char *const *)name, strlen(start));
}

const char *names_find_start(const Names *names, const char *start) {
    if (names->count == 0)
        return NULL;
    char **found = bsearch(start, names->items, names->count, sizeof *found, compare_with_start);
    return found ? *found : NULL;
}
