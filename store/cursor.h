#include "store/store.h"                                                    /* FORWARD */
#define cursor_load(store, ...) store_read(store, FILE_CURSOR, __VA_ARGS__) /* FORWARD */
#define cursor_save(store, source, cursor, error)                           /* FORWARD */          \
    store_write(store, FILE_CURSOR, source, buffer_text(cursor), error)
#define cursor_forget(store, source, error) /* FORWARD */                                          \
    (!store_has(store, FILE_CURSOR, source) || store_write(store, FILE_CURSOR, source, "", error))
