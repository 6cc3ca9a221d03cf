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

const char *names_find_start(const Names *names, const char *start) {
    size_t low = 0, high = names->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(names->items[middle], start) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_found = low < names->count && strncmp(names->items[low], start, strlen(start)) == 0;
    return is_found ? names->items[low] : NULL;
}
