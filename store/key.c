/* The part of the store that keeps its signing key. */

#include "core/base/scan.h"
#include "core/text/decode.h"
#include "store/store.h"

#define KEY_PREFIX "grasshopper-secret-key "

static const char *key_path(const Store *store) {
    return formatted("%s/key", store->data);
}

bool store_parse_key(Buffer *text, Key *key) {
    char *rest = text->data ? text->data + strspn(text->data, " \t\n") : NULL;
    const char *line = text_next_line(&rest);
    return line && scan_text(&line, KEY_PREFIX) && key_from_seed(key, line);
}

bool store_load_key(Store *store, Error *error) {
    const char *path = key_path(store);
    if (store->key.public.text[0] || file_is_absent(path))
        return true;
    AUTO(Buffer) text = {0};
    bool ok = file_read(path, MEGABYTE, &text, error);
    if (ok && !(text_decode(&text, error) && store_parse_key(&text, &store->key))) {
        error_set(error, ERR_DAMAGED, "the signing key '%.700s' is damaged", path);
        ok = FAIL_HINT(error, "restore it from a backup");
    }
    return ok;
}

bool store_fail_no_key(const Store *store, const char *match, Error *error) {
    const char *path = key_path(store);
    if (store->key.public.text[0]) {
        error_set(error, ERR_NO_KEY, "%s was not played with the signing key '%.700s'", match,
                  path);
        return FAIL_HINT(
            error, "restore its key from a backup; or if that is lost, 'grasshopper remove %s'",
            match);
    }
    error_set(error, ERR_NO_KEY, "the signing key '%.700s' is missing", path);
    return FAIL_HINT(error, "restore it from a backup; or if it is lost, and with it your matches "
                            "elsewhere, give --new-key to the next 'invite' or 'accept'");
}

bool store_make_key(Store *store, Error *error) {
    AUTO(Buffer) text = {0};
    buffer_printf(&text, KEY_PREFIX "%s\n", seed_random().text);
    return file_save(key_path(store), &text, error) && store_load_key(store, error);
}
