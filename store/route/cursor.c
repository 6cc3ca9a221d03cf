#include "store/route/cursor.h"

#include <string.h>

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

bool mark_lists(const Store *store, const char *source, Id id, bool *listed, Error *error) {
    Buffer mark = {0};
    bool ok = mark_load(store, source, &mark, error);
    *listed = strstr(buffer_text(&mark), id.text) != NULL;
    buffer_release(&mark);
    return ok;
}

bool mark_add(const Store *store, const char *source, Id id, Error *error) {
    Buffer mark = {0};
    bool ok = mark_load(store, source, &mark, error);
    buffer_printf(&mark, "%s\n", id.text);
    ok = ok && mark_save(store, source, &mark, error);
    buffer_release(&mark);
    return ok;
}
