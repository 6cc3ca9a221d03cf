#include "tests/fuzz/fuzz.h"

#include "store/backup/backup.h"

/* Few inputs get past the checksum, so the text is also tried as a path and as each kind of file.
 */
static void check(Buffer *text) {
    Backup backup = {0}, again = {0};
    Buffer written = {0};
    BackupFile file = {0};
    Error error = {0};
    if (backup_parse(&backup, text->data, &error) && backup_check(&backup, &error)) {
        backup_format(&backup, &written);
        assert(backup_parse(&again, written.data, &error) && again.count == backup.count);
    }
    if (backup_file_identify(&file, text->data))
        assert(strcmp(store_file_name(file.kind, file.stem), text->data) == 0 &&
               !strstr(text->data, "..") && !strchr(file.stem, '/'));
    for (FileKind kind = 0; kind < FILE_MATCH; kind++)
        assert(backup_check_file(&(BackupFile){kind, .bytes = *text}, &error) || error.message[0]);
    backup_release(&backup);
    backup_release(&again);
    buffer_release(&written);
}

FUZZ_TEXT(check)
