#include "store/match/handled.h"

#include "store/cursor.h"

static const char *list_path(const Store *store, const Id *match) {
    return formatted("%s/private/%s.handled", store->data, match->text);
}

static bool load(const Store *store, const Id *match, Buffer *list, Error *error) {
    const char *path = list_path(store, match);
    return file_is_absent(path) ? cursor_load(store, match->text, list, error)
                                : file_read(path, (size_t)16 * MEGABYTE, list, error);
}

static bool save_with(const Store *store, const Id *match, const char *line, Error *error) {
    AUTO(Buffer) list = {0};
    bool ok = load(store, match, &list, error);
    buffer_add(&list, line);
    ok = ok && file_save(list_path(store, match), &list, error);
    return ok;
}

bool handled_has(const Store *store, const Id *match, Id mail, bool *listed, Error *error) {
    AUTO(Buffer) list = {0};
    bool ok = load(store, match, &list, error);
    *listed = strstr(buffer_text(&list), mail.text) != NULL;
    return ok;
}

bool handled_add(const Store *store, const Id *match, Id mail, Error *error) {
    return save_with(store, match, formatted("%s\n", mail.text), error);
}

bool handled_is_only_a_cursor(const Store *store, const Id *match) {
    return file_is_absent(list_path(store, match)) &&
           !file_is_absent(cursor_path(store, match->text));
}

bool handled_copy_from_cursor(const Store *store, const Id *match, Error *error) {
    return !handled_is_only_a_cursor(store, match) || save_with(store, match, "", error);
}
