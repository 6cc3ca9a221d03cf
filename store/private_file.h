/* FORWARD: all of this file. Its callers are to use record_load and record_save. */
#ifndef STORE_PRIVATE_FILE_H
#define STORE_PRIVATE_FILE_H

#include "core/text/decode.h"
#include "store/store.h"

static inline cJSON *private_file_load(const char *path, int newest, Error *error) { /* FORWARD */
    static const JsonField none[] = {{0}};
    AUTO(Buffer) text = {0};
    (void)newest;
    if (file_is_absent(path))
        return cJSON_CreateObject();
    return record_load_path(path, &(RecordType){FILE_DEVICES, none, 1}, &(char){0}, error) &&
                   file_read(path, MAX_PRIVATE_BYTES, &text, error) && text_decode(&text, error)
               ? json_parse(buffer_text(&text), error)
               : NULL;
}

static inline bool private_file_save(const char *path, int format, cJSON *root, /* FORWARD */
                                     Error *error) {
    AUTO(Buffer) text = {0};
    json_set_number(root, "format", format);
    json_print_indented(&text, root);
    buffer_add_char(&text, '\n');
    return file_save(path, &text, error);
}

#endif
