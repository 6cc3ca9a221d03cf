#include "store/cursor.h"

const char *cursor_path(const Store *store, const char *source) {
    return formatted("%s/private/%s.mark", store->data, id_of(source).text);
}

bool cursor_load(const Store *store, const char *source, Buffer *cursor, Error *error) {
    const char *path = cursor_path(store, source);
    return file_is_absent(path) || file_read(path, (size_t)16 * MEGABYTE, cursor, error);
}

bool cursor_save(const Store *store, const char *source, const Buffer *cursor, Error *error) {
    return file_save(cursor_path(store, source), cursor, error);
}

bool cursor_forget(const Store *store, const char *source, Error *error) {
    return file_is_absent(cursor_path(store, source)) ||
           cursor_save(store, source, &(Buffer){0}, error);
}
