#include "store/mark.h"

static Path mark_path(const Store *store, const char *source) {
    return path_of("%s/private/%s.mark", store->data.text, id_of(source).text);
}

bool mark_load(const Store *store, const char *source, Buffer *mark, Error *error) {
    Path path = mark_path(store, source);
    return file_is_absent(path.text) || file_read(path.text, (size_t)16 * MEGABYTE, mark, error);
}

bool mark_save(const Store *store, const char *source, const Buffer *mark, Error *error) {
    return file_save(mark_path(store, source).text, mark, error);
}
