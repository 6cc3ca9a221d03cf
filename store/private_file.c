#include "store/private_file.h"

#include "core/text/decode.h"
#include "store/file.h"

cJSON *private_file_load(const char *path, int newest, Error *error) {
    Buffer text = {0};
    cJSON *root = NULL;
    bool absent = file_is_absent(path);
    if (absent)
        root = json_parse("{}", error);
    else if (file_read(path, MAX_PRIVATE_BYTES, &text, error) && text_decode(&text, error))
        root = json_parse(buffer_text(&text), error);
    buffer_release(&text);
    if (root && (absent || json_check_format(root, newest, error)))
        return root;
    cJSON_Delete(root);
    if (error->code != ERR_IO)
        error_wrap(error, error_is_fault(error) ? error->code : ERR_DAMAGED, "cannot use '%s'",
                   path);
    return NULL;
}

bool private_file_save(const char *path, int newest, cJSON *root, Error *error) {
    Buffer text = {0};
    Error unread;
    cJSON *old = private_file_load(path, newest, &unread);
    if (!json_get(root, "format"))
        json_set_number(root, "format", 1);
    json_print_indented(&text, json_update(root, old));
    buffer_add_char(&text, '\n');
    bool may_replace = old || unread.code == ERR_DAMAGED; /* as a removed match's ledger may be */
    if (!may_replace)
        *error = unread;
    bool ok = may_replace && file_save(path, &text, error);
    cJSON_Delete(old);
    buffer_release(&text);
    return ok;
}
