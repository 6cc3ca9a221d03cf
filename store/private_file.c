#include "store/private_file.h"

#include "core/text/decode.h"
#include "store/file.h"

cJSON *private_file_load(const char *path, int newest, Error *error) {
    AUTO(Buffer) text = {0};
    cJSON *root = NULL;
    bool absent = file_is_absent(path);
    if (absent)
        root = json_parse("{}", error);
    else if (file_read(path, MAX_PRIVATE_BYTES, &text, error) && text_decode(&text, error))
        root = json_parse(buffer_text(&text), error);
    if (root && (absent || json_check_format(root, newest, error)))
        return root;
    cJSON_Delete(root);
    if (error->code != ERR_IO)
        error_wrap(error, error_is_fault(error) ? error->code : ERR_DAMAGED, "cannot use '%s'",
                   path);
    return NULL;
}

bool private_file_save(const char *path, int format, cJSON *root, Error *error) {
    AUTO(Buffer) text = {0};
    json_set_number(root, "format", format);
    json_print_indented(&text, root);
    buffer_add_char(&text, '\n');
    return file_save(path, &text, error);
}
