#include "store/backup/backup.h"

#include <sodium.h>

#include "core/base/scan.h"
#include "core/base/version.h"
#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/match/match_files.h"
#include "store/private_file.h"

/* Names */

typedef enum { ONLY_ONE, BY_ID, BY_NAME, BY_NAME_AND_NUMBER } Stem;

static const struct {
    const char *folder, *suffix;
    Stem stem;
    bool is_setting; /* it lies in the settings folder */
} kinds[FILE_KIND_COUNT] = {
    [FILE_KEY] = {"", "key"},
    [FILE_SETTINGS] = {"", "config", .is_setting = true},
    [FILE_DEFAULT_ROUTES] = {"", "default.routes", .is_setting = true},
    [FILE_CONTACT] = {"private/", ".contact", BY_ID},
    [FILE_LINK] = {"links/", ".link", BY_ID},
    [FILE_LEDGER] = {"private/", ".ledger", BY_ID},
    [FILE_CLOCK_NOTES] = {"private/", ".witness", BY_ID},
    [FILE_HANDLED] = {"private/", ".handled", BY_ID},
    [FILE_EVIDENCE] = {"private/", ".evidence", BY_ID},
    [FILE_ADDRESSES] = {"private/", "addresses"},
    [FILE_MATCH] = {"matches/", ".json", BY_NAME},
    [FILE_ARCHIVED] = {"archive/", ".json", BY_NAME},
    [FILE_REMOVED] = {"removed/", ".removed", BY_NAME_AND_NUMBER},
    [FILE_EVENT] = {"events/", ".event", BY_ID},
    [FILE_CURSOR] = {"private/", ".mark", BY_ID},
    [FILE_LAST_FETCH] = {"private/", "looked"},
};

const char *backup_file_name(const BackupFile *file) {
    return formatted("%s%s%s", kinds[file->kind].folder, file->stem, kinds[file->kind].suffix);
}

static const char *root_of(const Store *store, FileKind kind) {
    return kinds[kind].is_setting ? store->config : store->data;
}

const char *backup_file_path(const Store *store, const BackupFile *file) {
    return formatted("%s/%s", root_of(store, file->kind), backup_file_name(file));
}

static bool is_stem(const char *text, Stem form) {
    char name[NAME_SIZE];
    int64_t number;
    if (form == ONLY_ONE)
        return !text[0];
    if (form == BY_ID)
        return is_id(text);
    if (!scan_until(&text, ".", name, sizeof name) || !name_is_valid(name))
        return false;
    return form == BY_NAME ? !text[0]
                           : scan_text(&text, ".") && parse_number(text, 999999, &number);
}

bool backup_file_identify(BackupFile *file, const char *name) {
    for (file->kind = 0; file->kind < FILE_KIND_COUNT; file->kind++) {
        const char *rest = name, *suffix = kinds[file->kind].suffix;
        if (!scan_text(&rest, kinds[file->kind].folder) || strlen(rest) < strlen(suffix))
            continue;
        size_t length = strlen(rest) - strlen(suffix);
        if (length >= sizeof file->stem || strcmp(rest + length, suffix) != 0)
            continue;
        snprintf(file->stem, sizeof file->stem, "%.*s", (int)length, rest);
        if (is_stem(file->stem, kinds[file->kind].stem))
            return true;
    }
    return false;
}

bool backup_list_kind(const Store *store, FileKind kind, Names *names, Error *error) {
    BackupFile only = {kind};
    AUTO(Names) stems = {0};
    if (kinds[kind].stem == ONLY_ONE) {
        if (!file_is_absent(backup_file_path(store, &only)))
            names_include(names, backup_file_name(&only));
        return true;
    }
    bool ok = folder_list(formatted("%s/%s", root_of(store, kind), kinds[kind].folder),
                          kinds[kind].suffix, &stems, error);
    for (size_t i = 0; ok && i < stems.count; i++) {
        const char *name =
            formatted("%s%s%s", kinds[kind].folder, stems.items[i], kinds[kind].suffix);
        if (is_stem(stems.items[i], kinds[kind].stem))
            names_add(names, name);
    }
    return ok;
}

/* Contents */

static bool decode(const BackupFile *file, size_t limit, Buffer *text, Error *error) {
    if (file->bytes.length > limit)
        return FAIL(error, ERR_LIMIT, "it is larger than the limit of %zu MB", limit / MEGABYTE);
    buffer_add_bytes(text, buffer_text(&file->bytes), file->bytes.length);
    return text_decode(text, error);
}

static cJSON *parse_private(const BackupFile *file, int newest, Error *error) {
    AUTO(Buffer) text = {0};
    cJSON *root = decode(file, MAX_PRIVATE_BYTES, &text, error)
                      ? json_parse(buffer_text(&text), error)
                      : NULL;
    if (root && json_check_format(root, newest, error))
        return root;
    cJSON_Delete(root);
    return NULL;
}

bool backup_read_key(const BackupFile *file, Key *key, Error *error) {
    AUTO(Buffer) text = {0};
    return decode(file, MEGABYTE, &text, error) &&
           (store_parse_key(&text, key) || FAIL(error, ERR_DAMAGED, "it holds no signing key"));
}

bool backup_read_settings(const BackupFile *file, Settings *settings, Error *error) {
    return decode(file, MEGABYTE, &settings->text, error) && settings_parse(settings, error);
}

bool backup_read_routes(const BackupFile *file, Routes *routes, Error *error) {
    AUTO_JSON cJSON *root = parse_private(file, DEFAULT_ROUTES_FORMAT, error);
    routes->count = 0;
    return root && routes_from_json(routes, json_get(root, "routes"), error);
}

bool backup_read_contact(const BackupFile *file, Contact *contact, Error *error) {
    AUTO_JSON cJSON *root = parse_private(file, CONTACT_FORMAT, error);
    return root && contact_from_json(contact, root, error);
}

static bool is_sound_link(const BackupFile *file, Error *error) {
    AUTO_JSON cJSON *root = parse_private(file, LINK_FORMAT, error);
    return root && link_from_json(&(Link){0}, root, error);
}

bool backup_read_ledger(const BackupFile *file, Ledger *ledger, Error *error) {
    AUTO_JSON cJSON *root = parse_private(file, LEDGER_FORMAT, error);
    return root && ledger_from_json(ledger, root, error);
}

bool backup_read_clock_notes(const BackupFile *file, ClockNotes *clock_notes, Error *error) {
    AUTO_JSON cJSON *root = parse_private(file, CLOCK_NOTES_FORMAT, error);
    return root && clock_notes_from_json(clock_notes, root, error);
}

bool backup_read_event(const BackupFile *file, StoredEvent *stored, Error *error) {
    AUTO_JSON cJSON *root = parse_private(file, EVENT_FORMAT, error);
    bool ok = root && stored_event_from_json(stored, root, error);
    return ok && (strcmp(stored->event.id.text, file->stem) == 0 ||
                  FAIL(error, ERR_DAMAGED, "it holds another event than its name says"));
}

bool backup_read_match(const BackupFile *file, SignedMatch *copy, Error *error) {
    AUTO(Buffer) text = {0};
    return decode(file, MAX_MATCH_BYTES, &text, error) &&
           match_json_parse(copy, buffer_text(&text), error);
}

static bool is_sound(const BackupFile *file, Settings *settings, ClockNotes *clock_notes,
                     SignedMatch *copy, Error *error) {
    switch (file->kind) {
    case FILE_KEY:
        return backup_read_key(file, &(Key){0}, error);
    case FILE_SETTINGS:
        return backup_read_settings(file, settings, error);
    case FILE_DEFAULT_ROUTES:
        return backup_read_routes(file, &(Routes){0}, error);
    case FILE_CONTACT:
        return backup_read_contact(file, &(Contact){0}, error);
    case FILE_LINK:
        return is_sound_link(file, error);
    case FILE_EVENT:
        return backup_read_event(file, &(StoredEvent){0}, error);
    case FILE_LEDGER:
        return backup_read_ledger(file, &(Ledger){0}, error);
    case FILE_CLOCK_NOTES:
        return backup_read_clock_notes(file, clock_notes, error);
    case FILE_MATCH:
    case FILE_ARCHIVED:
        return backup_read_match(file, copy, error);
    default: /* a removed match may be a damaged one, and the store takes the others as they come */
        return file->bytes.length <= MAX_PRIVATE_BYTES ||
               FAIL(error, ERR_LIMIT, "it is larger than the limit of 16 MB");
    }
}

bool backup_check_file(const BackupFile *file, Error *error) {
    AUTO(Settings) settings = {0};
    AUTO(ClockNotes) clock_notes = {0};
    AUTO(SignedMatch) copy = {0};
    bool ok = is_sound(file, &settings, &clock_notes, &copy, error);
    return ok || FAIL_WRAP(error, error_is_fault(error) ? error->code : ERR_DAMAGED,
                           "'%s' cannot be used", backup_file_name(file));
}

/* A backup in memory, and its JSON. */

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
