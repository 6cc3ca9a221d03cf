#include "store/backup/backup.h"

#include <sodium.h>

#include "core/text/decode.h"
#include "core/text/text.h"

#define BASE64 sodium_base64_VARIANT_ORIGINAL

/* The kinds that are records. This is the lowest layer that knows all of their structs. */
static const RecordType *const record_types[BACKED_UP_KINDS] = {
    [FILE_DEFAULT_ROUTES] = &default_routes_record,
    [FILE_CONTACT] = &contact_record,
    [FILE_LINK] = &link_record,
    [FILE_LEDGER] = &ledger_record,
    [FILE_CLOCK_NOTES] = &clock_notes_record,
    [FILE_EVENT] = &event_record,
};

/* What the files hold */

bool store_check_records(const Store *store, Error *error) {
    for (FileKind kind = 0; kind < BACKED_UP_KINDS; kind++) {
        const RecordType *type = record_types[kind];
        if (!type || kind == FILE_LEDGER || kind == FILE_CLOCK_NOTES)
            continue;
        AUTO(Names) stems = {0};
        AUTO_FREE void *record = xmalloc(type->size);
        if (!store_list(store, kind, &stems, error))
            return false;
        FOR_EACH_NAME (stem, &stems)
            if (!record_load(store, type, stem, record, error))
                return false;
    }
    return true;
}

bool backup_is_match(const BackupFile *file) {
    return file->kind == FILE_MATCH || file->kind == FILE_ARCHIVED;
}

void contents_release(Contents *contents) {
    settings_release(&contents->settings);
    signed_release(&contents->match);
    clock_notes_release(&contents->clock_notes);
}

static bool is_plain(const BackupFile *file) {
    return file->kind > FILE_SETTINGS && !record_types[file->kind] && !backup_is_match(file);
}

static size_t limit_of(const BackupFile *file) {
    if (file->kind == FILE_KEY || file->kind == FILE_SETTINGS)
        return MEGABYTE;
    return backup_is_match(file) ? MAX_MATCH_BYTES : MAX_PRIVATE_BYTES;
}

static bool parse(const BackupFile *file, Buffer *text, Contents *contents, Error *error) {
    const RecordType *type = record_types[file->kind];
    switch (file->kind) {
    case FILE_KEY:
        return store_parse_key(text, &contents->key) ||
               FAIL(error, ERR_DAMAGED, "it holds no signing key");
    case FILE_SETTINGS:
        buffer_add(&contents->settings.text, buffer_text(text));
        return settings_parse(&contents->settings, error);
    case FILE_MATCH:
    case FILE_ARCHIVED:
        return match_json_parse(&contents->match, buffer_text(text), error);
    case FILE_CLOCK_NOTES:
        return record_parse(buffer_text(text), type, &contents->clock_notes, error);
    default: /* any member of the union stands for all */
        if (!record_parse(buffer_text(text), type, &contents->event, error))
            return false;
        return file->kind != FILE_EVENT || same_text(contents->event.event.id.text, file->stem) ||
               FAIL(error, ERR_DAMAGED, "it holds another event than its name says");
    }
}

bool backup_read(const BackupFile *file, Contents *contents, Error *error) {
    AUTO(Buffer) text = {0};
    if (file->bytes.length > limit_of(file))
        return FAIL(error, ERR_LIMIT, "it is larger than the limit of %zu MB",
                    limit_of(file) / MEGABYTE);
    /* Plain text is taken as it comes. So is a removed match, which may be a damaged one. */
    if (is_plain(file))
        return true;
    buffer_add_bytes(&text, buffer_text(&file->bytes), file->bytes.length);
    return text_decode(&text, error) && parse(file, &text, contents, error);
}

bool backup_check_file(const BackupFile *file, Error *error) {
    STRING_SCOPE;
    AUTO(Contents) contents = {0};
    return backup_read(file, &contents, error) ||
           FAIL_WRAP(error, error_is_fault(error) ? error->code : ERR_DAMAGED,
                     "'%s' cannot be used", store_file_name(file->kind, file->stem));
}

bool backup_check(const Backup *backup, Error *error) {
    FOR_EACH (file, backup)
        if (!backup_check_file(file, error))
            return false;
    return true;
}

/* The list of files */

/* The user's own link is not backed up: two devices that took its taps would fork the matches. */
static bool is_backed_up(FileKind kind, const char *stem) {
    StemForm form = file_specs[kind].stem;
    char name[NAME_SIZE];
    int64_t number;
    if (form == ONLY_ONE)
        return !stem[0];
    if (form == BY_ID || form == BY_ID_OR_MINE)
        return is_id(stem);
    if (!scan_until(&stem, ".", name, sizeof name) || !name_is_valid(name))
        return false;
    if (form == BY_NAME)
        return !stem[0];
    return scan_text(&stem, ".") && parse_number(stem, 999999, &number);
}

static bool set_stem(BackupFile *file, const char *stem) {
    return is_backed_up(file->kind, stem) && COPY_TEXT(file->stem, stem);
}

bool backup_file_identify(BackupFile *file, const char *name) {
    for (file->kind = 0; file->kind < BACKED_UP_KINDS; file->kind++) {
        const FileSpec *spec = &file_specs[file->kind];
        const char *rest = name;
        if (!scan_text(&rest, spec->folder))
            continue;
        int length = (int)strlen(rest) - (int)strlen(spec->suffix);
        if (length >= 0 && same_text(rest + length, spec->suffix) &&
            set_stem(file, formatted("%.*s", length, rest)))
            return true;
    }
    return false;
}

void backup_release(Backup *backup) {
    FOR_EACH (file, backup)
        buffer_release(&file->bytes);
    free(backup->items);
    *backup = (Backup){0};
}

static int compare_files(const void *first, const void *second) {
    const BackupFile *a = first, *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->stem, b->stem);
}

const BackupFile *backup_find(const Backup *backup, FileKind kind, const char *stem) {
    BackupFile wanted = {kind};
    if (backup->count == 0 || !COPY_TEXT(wanted.stem, stem))
        return NULL;
    return bsearch(&wanted, backup->items, backup->count, sizeof wanted, compare_files);
}

bool backup_gather(Backup *backup, const Store *store, FileKind kind, Error *error) {
    AUTO(Names) stems = {0};
    if (!store_list(store, kind, &stems, error))
        return false;
    FOR_EACH_NAME (stem, &stems) {
        STRING_SCOPE;
        BackupFile file = {kind};
        if (!set_stem(&file, stem))
            continue;
        bool ok = file_read(store_path(store, kind, stem), MAX_PRIVATE_BYTES, &file.bytes, error);
        ARRAY_APPEND(backup, file); /* even after a failure, so that it is released */
        if (!ok)
            return false;
    }
    return true;
}

/* The backup's own file */

/* The checksum covers the date, paths and contents, so the layout of the JSON may change. */
static Id checksum(const Backup *backup) {
    Id sum = id_of(timestamp_text(backup->created).text);
    FOR_EACH (file, backup) {
        STRING_SCOPE;
        Hash hash = hash_of(buffer_text(&file->bytes), file->bytes.length);
        char digits[2 * sizeof hash.bytes + 1];
        sodium_bin2hex(digits, sizeof digits, hash.bytes, sizeof hash.bytes);
        sum =
            id_of(formatted("%s %s %s", sum.text, store_file_name(file->kind, file->stem), digits));
    }
    return sum;
}

static bool is_text(const Buffer *bytes) {
    const char *at = buffer_text(bytes), *end = at + bytes->length;
    while (at < end)
        if (text_next(&at) <= 0)
            return false;
    return true;
}

static void set_contents(cJSON *item, const Buffer *bytes) {
    if (is_text(bytes)) {
        json_set_buffer(item, "text", bytes);
        return;
    }
    size_t size = sodium_base64_encoded_len(bytes->length, BASE64);
    AUTO_FREE char *base64 = xmalloc(size);
    sodium_bin2base64(base64, size, (const unsigned char *)bytes->data, bytes->length, BASE64);
    json_set_text(item, "base64", base64);
}

void backup_drop(Backup *backup, size_t index) {
    buffer_release(&backup->items[index].bytes);
    array_remove(backup->items, &backup->count, index, sizeof *backup->items);
}

void backup_format(const Backup *backup, Buffer *out) {
    cJSON *root = cJSON_CreateObject();
    json_set_text(root, "backup", "grasshopper");
    json_set_number(root, "format", BACKUP_FORMAT);
    json_set_text(root, "written_by", VERSION);
    json_set_text(root, "created", timestamp_text(backup->created).text);
    json_set_text(root, "checksum", checksum(backup).text);
    cJSON *files = cJSON_AddArrayToObject(root, "files");
    FOR_EACH (file, backup) {
        STRING_SCOPE;
        cJSON *item = cJSON_CreateObject();
        json_set_text(item, "path", store_file_name(file->kind, file->stem));
        set_contents(item, &file->bytes);
        json_append(files, item);
    }
    json_print_indented(out, root);
    buffer_add_char(out, '\n');
}

bool looks_like_backup(const char *text) {
    text += strspn(text, "{ \t\r\n");
    return scan_text(&text, "\"backup\"");
}

static bool add_base64(Buffer *out, const char *text, Error *error) {
    size_t length = strlen(text);
    AUTO_FREE unsigned char *bytes = xmalloc(length + 1);
    if (sodium_base642bin(bytes, length, text, length, NULL, &length, NULL, BASE64) != 0)
        return FAIL(error, ERR_DAMAGED, "a file in it is not in base64");
    buffer_add_bytes(out, bytes, length);
    return true;
}

static bool read_file(Backup *backup, const cJSON *item, Error *error) {
    STRING_SCOPE;
    const char *name = json_string(item, "path");
    const char *text = json_string(item, "text"), *base64 = json_string(item, "base64");
    BackupFile file = {0};
    if (!name || !text == !base64)
        return FAIL(error, ERR_DAMAGED, "a file in it lacks its path or its contents");
    if (!backup_file_identify(&file, name))
        return FAIL(error, ERR_DAMAGED, "'%.200s' is no file of ours", name);
    if (backup->count > 0 && compare_files(&backup->items[backup->count - 1], &file) >= 0)
        return FAIL(error, ERR_DAMAGED, "'%s' is there twice, or out of its place", name);
    if (text)
        buffer_add(&file.bytes, text);
    else if (!add_base64(&file.bytes, base64, error))
        return false;
    ARRAY_APPEND(backup, file);
    return true;
}

bool backup_parse(Backup *backup, const char *text, Error *error) {
    AUTO_JSON cJSON *root = json_parse(text, error);
    if (!root)
        return FAIL_WRAP(error, ERR_DAMAGED, "it is damaged, cut short or no backup");
    const char *created = json_string(root, "created"), *sum = json_string(root, "checksum");
    const cJSON *item, *files = json_get(root, "files");
    if (!json_string(root, "backup"))
        return FAIL(error, ERR_DAMAGED, "it is not a backup");
    if (!json_check_format(root, BACKUP_FORMAT, error))
        return false;
    if (!created || !timestamp_parse(created, &backup->created) || !sum || !cJSON_IsArray(files))
        return FAIL(error, ERR_DAMAGED, "it is damaged: it lacks its date, checksum or files");
    cJSON_ArrayForEach (item, files) {
        if (!read_file(backup, item, error))
            return false;
    }
    return same_text(sum, checksum(backup).text) ||
           FAIL(error, ERR_DAMAGED, "it is damaged, or has been edited: its checksum does not fit");
}
