#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/text/decode.h"
#include "core/text/text.h"

#define KEY_PREFIX "grasshopper-secret-key "

/* People put their home folders in git. It lists what may go there, so that no new secret does. */
#define GITIGNORE                                                                                  \
    "# Only the matches hold no secret. To play through git, use --git URL.\n"                     \
    "/*\n!/.gitignore\n!/matches/\n!/archive/\n"

enum { LOCK_SECONDS = 30, ROOM_FOR_NAMES = 256 };

const FileSpec file_specs[FILE_KIND_COUNT] = {
    [FILE_KEY] = {"", "key", .is_small = true},
    [FILE_SETTINGS] = {"", "config", .is_setting = true, .is_small = true},
    [FILE_DEFAULT_ROUTES] = {"", "default.routes", .is_setting = true,
                             .format = DEFAULT_ROUTES_FORMAT},
    [FILE_CONTACT] = {"private/", ".contact", BY_ID, .format = CONTACT_FORMAT},
    [FILE_LINK] = {"links/", ".link", BY_ID_OR_MINE, .format = LINK_FORMAT,
                   .hint = "restore that file, or delete it and hand out a new link"},
    [FILE_LEDGER] = {"private/", ".ledger", BY_ID, .format = LEDGER_FORMAT,
                     .hint = "restore that file, or delete it and add the match's routes again"},
    [FILE_CLOCK_NOTES] =
        {"private/", ".witness", BY_ID, .format = CLOCK_NOTES_FORMAT,
         .hint = "restore that file; or delete it, and the opponent's turn begins anew"},
    [FILE_HANDLED] = {"private/", ".handled", BY_ID},
    [FILE_EVIDENCE] = {"private/", ".evidence", BY_ID},
    [FILE_ADDRESSES] = {"private/", "addresses", .is_small = true},
    [FILE_MATCH] = {"matches/", ".json", BY_NAME},
    [FILE_ARCHIVED] = {"archive/", ".json", BY_NAME},
    [FILE_REMOVED] = {"removed/", ".removed", BY_NAME_AND_NUMBER},
    [FILE_EVENT] = {"events/", ".event", BY_ID, .format = EVENT_FORMAT,
                    .hint = "restore that file; or delete it, receive the event's code, and join "
                            "again"},
    [FILE_MARK] = {"private/", ".mark", BY_ID},
    [FILE_LAST_FETCH] = {"private/", "looked", .is_small = true},
    [FILE_DEVICES] = {"private/", "devices", .format = DEVICES_FORMAT},
    [FILE_LISTING] = {"private/", ".listing", BY_ID},
    [FILE_LAST_WORD] = {"links/", ".last", BY_ID, .format = LAST_WORD_FORMAT,
                        .hint = "delete that file"},
    [FILE_CLONE] = {"private/", ".clone", BY_ID},
    [FILE_GITIGNORE] = {"", ".gitignore"},
    [FILE_INDEX] = {"private/", ".index", BY_NAME},
    [FILE_LOCK] = {"", "lock"},
    [FILE_CURSOR] = {.mark_prefix = ""},
    [FILE_BACKOFF] = {.mark_prefix = "wait "},

    [FILE_SOLVED_PUZZLES] = {.mark_prefix = "practice"},
    [FILE_HOLIDAY] = {.mark_prefix = "holiday"},
    [FILE_OLD_HANDLED] = {.mark_prefix = ""},
};

/* Files */

const char *store_file_name(FileKind kind, const char *stem) {
    const FileSpec *spec = &file_specs[kind];
    if (spec->mark_prefix)
        return store_file_name(FILE_MARK, id_of(formatted("%s%s", spec->mark_prefix, stem)).text);
    return formatted("%s%s%s", spec->folder, stem, spec->suffix);
}

const char *store_path(const Store *store, FileKind kind, const char *stem) {
    return formatted("%s/%s", file_specs[kind].is_setting ? store->config : store->data,
                     store_file_name(kind, stem));
}

const char *store_folder(const Store *store, FileKind kind) {
    return path_parent(store_path(store, kind, ""));
}

const char *store_player_stem(const char *player) {
    AUTO(Buffer) folded = {0};
    text_add_folded(&folded, player);
    return formatted("%s", id_of(buffer_text(&folded)).text);
}

bool store_has(const Store *store, FileKind kind, const char *stem) {
    return !file_is_absent(store_path(store, kind, stem));
}

bool store_list(const Store *store, FileKind kind, Names *stems, Error *error) {
    const FileSpec *spec = &file_specs[kind];
    AUTO(Names) found = {0};
    if (spec->stem == ONLY_ONE) {
        if (store_has(store, kind, ""))
            names_add(stems, "");
        return true;
    }
    if (!folder_list(store_folder(store, kind), spec->suffix, &found, error))
        return false;
    FOR_EACH_NAME (stem, &found)
        if (spec->stem != BY_ID || is_id(stem))
            names_add(stems, stem);
    return true;
}

bool store_read(const Store *store, FileKind kind, const char *stem, Buffer *out, Error *error) {
    const char *path = store_path(store, kind, stem);
    return file_is_absent(path) ||
           file_read(path, file_specs[kind].is_small ? MEGABYTE : MAX_PRIVATE_BYTES, out, error);
}

bool store_write(const Store *store, FileKind kind, const char *stem, const char *text,
                 Error *error) {
    AUTO(Buffer) contents = {0};
    buffer_add(&contents, text);
    return file_save(store_path(store, kind, stem), &contents, error);
}

/* Records */

bool record_parse(const char *text, const RecordType *type, void *record, Error *error) {
    AUTO_JSON cJSON *root = json_parse(text, error);
    if (!root || !json_check_format(root, file_specs[type->kind].format, error))
        return false;
    memset(record, 0, type->size);
    return json_read_fields(root, type->fields, record, error);
}

bool record_load(const Store *store, const RecordType *type, const char *stem, void *record,
                 Error *error) {
    const char *path = store_path(store, type->kind, stem);
    const char *hint = file_specs[type->kind].hint;
    AUTO(Buffer) text = {0};
    memset(record, 0, type->size);
    if (file_is_absent(path))
        return true;
    if (file_read(path, MAX_PRIVATE_BYTES, &text, error) && text_decode(&text, error) &&
        record_parse(buffer_text(&text), type, record, error))
        return true;
    if (error->code != ERR_IO)
        error_wrap(error, error_is_fault(error) ? error->code : ERR_DAMAGED, "cannot use '%s'",
                   path);
    if (hint && error->code == ERR_DAMAGED)
        error_hint(error, "%s", hint);
    return false;
}

bool record_save(const Store *store, const RecordType *type, const char *stem, const void *record,
                 Error *error) {
    const char *path = store_path(store, type->kind, stem);
    AUTO(Buffer) text = {0}, old = {0};
    cJSON *root = json_set_fields(cJSON_CreateObject(), type->fields, record);
    json_set_number(root, "format", file_specs[type->kind].format);
    json_print_indented(&text, root);
    buffer_add_char(&text, '\n');
    if (file_read(path, text.length, &old, IGNORED) && buffer_equal(&old, &text))
        return true;
    return file_save(path, &text, error);
}

/* Opening */

/* NULL where the environment names no folder. */
static const char *find_folder(const char *variable, const char *under_home) {
    const char *all = getenv("GRASSHOPPER_HOME"), *base = getenv(variable), *home = getenv("HOME");
    if (all && all[0])
        return all;
    if (base && base[0] == '/')
        return formatted("%s/grasshopper", base);
    return home && home[0] ? formatted("%s/%s/grasshopper", home, under_home) : NULL;
}

/* Root passes too, since a file system without owners gives all its files to root. */
static bool check_owner(const Store *store, Error *error) {
    struct stat lock;
    if (stat(store_path(store, FILE_LOCK, ""), &lock) == 0) {
        if (lock.st_uid == geteuid() || lock.st_uid == 0)
            return true;
        error_set(error, ERR_IO, "'%.700s' is another user's data folder", store->data);
    } else if (errno == EACCES) {
        error_from_errno(error, "use the data folder", store->data);
    } else {
        return true;
    }
    return FAIL_HINT(error, OWN_STORE_HINT);
}

bool store_open(Store *store, Error *error) {
    *store = (Store){find_folder("XDG_DATA_HOME", ".local/share"),
                     find_folder("XDG_CONFIG_HOME", ".config"), .lock_fd = -1};
    if (!store->data || !store->config) {
        error_set(error, ERR_IO, "there is nowhere to keep matches, since HOME is not set");
        return FAIL_HINT(error, "set HOME, or GRASSHOPPER_HOME to a folder of your choice");
    }
    if (strlen(store->data) > PATH_MAX - ROOM_FOR_NAMES ||
        strlen(store->config) > PATH_MAX - ROOM_FOR_NAMES)
        return FAIL(error, ERR_IO, "the path of the data folder is too long");
    return check_owner(store, error);
}

void store_close(Store *store) {
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    store->lock_fd = -1;
    for (int archived = 0; archived <= 1; archived++) {
        names_release(&store->ids[archived]);
        names_release(&store->by_id[archived]);
    }
    names_release(&store->removed.ids);
    sodium_memzero(&store->key, sizeof store->key);
}

bool store_is_at(const char *path) {
    Store other = {path};
    return access(store_path(&other, FILE_LOCK, ""), F_OK) == 0 &&
           access(store_folder(&other, FILE_MATCH), F_OK) == 0;
}

/* The signing key */

bool store_parse_key(Buffer *text, Key *key) {
    char *rest = text->data ? text->data + strspn(text->data, " \t\n") : NULL;
    const char *line = text_next_line(&rest);
    return line && scan_text(&line, KEY_PREFIX) && key_from_seed(key, line);
}

bool store_load_key(Store *store, Error *error) {
    AUTO(Buffer) text = {0};
    if (store->key.public.text[0] || !store_has(store, FILE_KEY, ""))
        return true;
    if (!store_read(store, FILE_KEY, "", &text, error))
        return false;
    if (text_decode(&text, error) && store_parse_key(&text, &store->key))
        return true;
    error_set(error, ERR_DAMAGED, "the signing key '%.700s' is damaged",
              store_path(store, FILE_KEY, ""));
    return FAIL_HINT(error, "restore it from a backup");
}

bool store_make_key(Store *store, Error *error) {
    return store_write(store, FILE_KEY, "", formatted(KEY_PREFIX "%s\n", seed_random()), error) &&
           store_load_key(store, error);
}

bool store_put_key_away(Store *store, const char **path, Error *error) {
    *path = formatted("%s/%s.key", store_folder(store, FILE_REMOVED), id_random().text);
    store->key = (Key){0};
    return file_move(store_path(store, FILE_KEY, ""), *path, error);
}

bool store_fail_no_key(const Store *store, const char *match, Error *error) {
    const char *path = store_path(store, FILE_KEY, "");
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

/* Locks. All are bytes of one file: the first for the store, and one picked by hash for a job. */

static bool set_lock(const Store *store, off_t byte, short type) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(store->lock_fd, F_SETLK, &lock) == 0;
}

static bool take_lock(Store *store, off_t byte, int seconds, Error *error) {
    const char *path = store_path(store, FILE_LOCK, "");
    if (store->lock_fd < 0) {
        if (!folder_make(store->data, error))
            return false;
        store->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, PRIVATE_FILE);
        if (store->lock_fd < 0)
            return FAIL_ERRNO(error, "write", path);
    }
    const struct timespec pause = {.tv_nsec = 2000000};
    for (int tries = seconds * 500; !set_lock(store, byte, F_WRLCK); tries--) {
        if (errno != EACCES && errno != EAGAIN)
            return FAIL_ERRNO(error, "lock", path);
        if (tries == 0)
            return FAIL(error, ERR_LIMIT, "another grasshopper command is still at work");
        nanosleep(&pause, NULL);
    }
    return true;
}

bool store_lock(Store *store, Error *error) {
    store->locked = take_lock(store, 0, LOCK_SECONDS, error);
    if (!store->locked)
        error->code = ERR_IO;
    /* The lock's holder is about to write, and so will meet any fault of the disk for itself. */
    if (store->locked && !store_has(store, FILE_GITIGNORE, ""))
        (void)store_write(store, FILE_GITIGNORE, "", GITIGNORE, IGNORED);
    return store->locked;
}

void store_unlock(Store *store) {
    (void)set_lock(store, 0, F_UNLCK); /* it fails only where there is no lock to give up */
    store->locked = false;
}

static off_t job_byte(const char *job) {
    Hash hash = hash_of(job, strlen(job));
    return 1 + ((hash.bytes[0] & 0x3F) << 24 | hash.bytes[1] << 16 | hash.bytes[2] << 8 |
                hash.bytes[3]);
}

bool store_lock_job(Store *store, const char *job, int seconds, Error *error) {
    return take_lock(store, job_byte(job), seconds, error);
}

void store_unlock_job(Store *store, const char *job) {
    (void)set_lock(store, job_byte(job), F_UNLCK);
}
