/* A backup in memory, and its JSON. */
#include "store/backup/backup.h"

#include <sodium.h>

#include "core/base/scan.h"
#include "core/base/version.h"
#include "core/text/text.h"
#include "store/private_file.h"

#define BASE64 sodium_base64_VARIANT_ORIGINAL

void backup_release(Backup *backup) {
    for (size_t i = 0; i < backup->count; i++)
        buffer_release(&backup->files[i].bytes);
    free(backup->files);
    *backup = (Backup){0};
}

static int compare_files(const void *first, const void *second) {
    const BackupFile *a = first, *b = second;
    return a->kind != b->kind ? (a->kind < b->kind ? -1 : 1) : strcmp(a->stem, b->stem);
}

const BackupFile *backup_find(const Backup *backup, FileKind kind, const char *stem) {
    BackupFile wanted = {kind};
    return backup->count > 0 && copy_text(wanted.stem, sizeof wanted.stem, stem)
               ? bsearch(&wanted, backup->files, backup->count, sizeof wanted, compare_files)
               : NULL;
}

/* It is still empty. NULL on failure. */
static BackupFile *add_file(Backup *backup, const char *name, Error *error) {
    BackupFile file = {0};
    if (!backup_file_identify(&file, name)) {
        error_set(error, ERR_DAMAGED, "'%.200s' is no file of a store", name);
        return NULL;
    }
    backup->files = array_grow(backup->files, backup->count, &backup->capacity, sizeof file);
    backup->files[backup->count] = file;
    return &backup->files[backup->count++];
}

bool backup_gather(Backup *backup, const Txn *txn, Error *error) {
    Names names = {0};
    bool ok = true;
    backup->created = txn->now;
    for (FileKind kind = 0; ok && kind < FILE_KIND_COUNT; kind++) {
        ok = backup_list_kind(txn->store, kind, &names, error);
        for (size_t i = 0; ok && i < names.count; i++) {
            BackupFile *file = add_file(backup, names.items[i], error);
            ok = file && file_read(backup_file_path(txn->store, file), MAX_PRIVATE_BYTES,
                                   &file->bytes, error);
        }
        names_release(&names);
    }
    return ok;
}

/* Over all that counts, so that the layout of the JSON does not. */
static Id checksum(const Backup *backup) {
    Id sum = id_of(timestamp_text(backup->created).text);
    for (const BackupFile *file = backup->files; file < backup->files + backup->count; file++) {
        Hash hash = hash_of(buffer_text(&file->bytes), file->bytes.length);
        char digits[2 * sizeof hash.bytes + 1];
        sodium_bin2hex(digits, sizeof digits, hash.bytes, sizeof hash.bytes);
        sum = id_of(formatted("%s %s %s", sum.text, backup_file_name(file), digits));
    }
    return sum;
}

/* Writing */

static bool is_text(const Buffer *bytes) {
    const char *at = buffer_text(bytes), *end = at + bytes->length;
    while (at < end)
        if (text_next(&at) <= 0)
            return false;
    return true;
}

static cJSON *base64_json(const Buffer *bytes) {
    size_t size = sodium_base64_encoded_len(bytes->length, BASE64);
    AUTO_FREE char *text = xmalloc(size);
    cJSON *value = text
                       ? json_text(sodium_bin2base64(text, size, (const unsigned char *)bytes->data,
                                                     bytes->length, BASE64))
                       : NULL;
    return value;
}

void backup_format(const Backup *backup, Buffer *out) {
    cJSON *root = cJSON_CreateObject(), *files = cJSON_CreateArray();
    for (const BackupFile *file = backup->files; file < backup->files + backup->count; file++) {
        cJSON *item = cJSON_CreateObject();
        json_set_text(item, "path", backup_file_name(file));
        if (is_text(&file->bytes))
            json_set_text(item, "text", buffer_text(&file->bytes));
        else
            json_set(item, "base64", base64_json(&file->bytes));
        json_append(files, item);
    }
    json_set_text(root, "backup", "grasshopper");
    json_set_number(root, "format", BACKUP_FORMAT);
    json_set_text(root, "written_by", VERSION);
    json_set_text(root, "created", timestamp_text(backup->created).text);
    json_set_text(root, "checksum", checksum(backup).text);
    json_set(root, "files", files);
    json_print_indented(out, root);
    buffer_add_char(out, '\n');
}

/* Reading */

static bool add_base64(Buffer *out, const char *text, Error *error) {
    size_t length = 0;
    AUTO_FREE unsigned char *bytes = xmalloc(strlen(text) + 1);
    bool ok = (sodium_base642bin(bytes, strlen(text), text, strlen(text), NULL, &length, NULL,
                                 BASE64) == 0 ||
               FAIL(error, ERR_DAMAGED, "a file in it is not in base64"));
    if (ok)
        buffer_add_bytes(out, bytes, length);
    return ok;
}

static bool read_file(Backup *backup, const cJSON *item, Error *error) {
    const char *name = json_string(item, "path");
    const char *text = json_string(item, "text"), *base64 = json_string(item, "base64");
    if (!name || !text == !base64)
        return FAIL(error, ERR_DAMAGED, "a file in it lacks its path or its contents");
    BackupFile *file = add_file(backup, name, error);
    if (!file)
        return false;
    if (backup->count > 1 && compare_files(file - 1, file) >= 0)
        return FAIL(error, ERR_DAMAGED, "'%s' is there twice, or out of its place", name);
    if (text)
        buffer_add(&file->bytes, text);
    return (text || add_base64(&file->bytes, base64, error));
}

static bool read_root(Backup *backup, const cJSON *root, Error *error) {
    const char *created = json_string(root, "created"), *sum = json_string(root, "checksum");
    const cJSON *item, *files = json_get(root, "files");
    if (!json_string(root, "backup"))
        return FAIL(error, ERR_DAMAGED, "it is not a backup of a store");
    if (!json_check_format(root, BACKUP_FORMAT, error))
        return false;
    if (!created || !timestamp_parse(created, &backup->created) || !sum || !cJSON_IsArray(files))
        return FAIL(error, ERR_DAMAGED, "it is damaged: it lacks its date, checksum or files");
    cJSON_ArrayForEach (item, files) {
        if (!read_file(backup, item, error))
            return false;
    }
    return strcmp(sum, checksum(backup).text) == 0 ||
           FAIL(error, ERR_DAMAGED, "it is damaged, or has been edited: its checksum does not fit");
}

bool looks_like_backup(const char *text) {
    text += strspn(text, "{ \t\r\n");
    return scan_text(&text, "\"backup\"");
}

bool backup_parse(Backup *backup, const char *text, Error *error) {
    AUTO_JSON cJSON *root = json_parse(text, error);
    if (!root)
        return FAIL_WRAP(error, ERR_DAMAGED, "it is damaged, cut short or no backup");
    return root && read_root(backup, root, error);
}

bool backup_check(const Backup *backup, Error *error) {
    for (size_t i = 0; i < backup->count; i++)
        if (!backup_check_file(&backup->files[i], error))
            return false;
    return true;
}
