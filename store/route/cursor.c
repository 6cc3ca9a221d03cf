#include "store/route/cursor.h"

#include <string.h>

static Path cursor_path(const Store *store, const char *source) {
    return path_of("%s/private/%s.mark", store->data.text, id_of(source).text);
}

bool cursor_load(const Store *store, const char *source, Buffer *cursor, Error *error) {
    Path path = cursor_path(store, source);
    return file_is_absent(path.text) || file_read(path.text, (size_t)16 * MEGABYTE, cursor, error);
}

bool cursor_save(const Store *store, const char *source, const Buffer *cursor, Error *error) {
    return file_save(cursor_path(store, source).text, cursor, error);
}

bool seen_mails_has(const Store *store, const char *match_id, Id mail, bool *listed, Error *error) {
    Buffer cursor = {0};
    bool ok = cursor_load(store, match_id, &cursor, error);
    *listed = strstr(buffer_text(&cursor), mail.text) != NULL;
    buffer_release(&cursor);
    return ok;
}

bool seen_mails_add(const Store *store, const char *match_id, Id mail, Error *error) {
    Buffer cursor = {0};
    bool ok = cursor_load(store, match_id, &cursor, error);
    buffer_printf(&cursor, "%s\n", mail.text);
    ok = ok && cursor_save(store, match_id, &cursor, error);
    buffer_release(&cursor);
    return ok;
}
