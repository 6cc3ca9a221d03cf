#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "core/text/decode.h"

enum { LOCK_SECONDS = 30, ROOM_FOR_NAMES = 256 };

static bool find_folder(const char *variable, const char *under_home, const char **path,
                        Error *error) {
    const char *all = getenv("GRASSHOPPER_HOME"), *base = getenv(variable), *home = getenv("HOME");
    if (all && all[0])
        *path = formatted("%s", all);
    else if (base && base[0] == '/')
        *path = formatted("%s/grasshopper", base);
    else if (home && home[0])
        *path = formatted("%s/%s/grasshopper", home, under_home);
    else {
        error_set(error, ERR_IO, "there is nowhere to keep matches, since HOME is not set");
        return FAIL_HINT(error, "set HOME, or GRASSHOPPER_HOME to a folder of your choice");
    }
    if (strlen(*path) > PATH_MAX - ROOM_FOR_NAMES)
        return FAIL(error, ERR_IO, "the path of the store is too long");
    return true;
}

bool store_is_at(const char *path) {
    return access(formatted("%s/lock", path), F_OK) == 0 &&
           access(formatted("%s/matches", path), F_OK) == 0;
}

/* A file system without owners gives all its files to root. */
static bool check_owner(const Store *store, Error *error) {
    struct stat lock;
    if (stat(formatted("%s/lock", store->data), &lock) == 0) {
        if (lock.st_uid == geteuid() || lock.st_uid == 0)
            return true;
        error_set(error, ERR_IO, "'%.700s' is another user's store", store->data);
    } else if (errno == EACCES) {
        error_from_errno(error, "use the store", store->data);
    } else {
        return true;
    }
    return FAIL_HINT(error, OWN_STORE_HINT);
}

bool store_open(Store *store, Error *error) {
    *store = (Store){.lock_fd = -1};
    return find_folder("XDG_DATA_HOME", ".local/share", &store->data, error) &&
           find_folder("XDG_CONFIG_HOME", ".config", &store->config, error) &&
           check_owner(store, error);
}

void store_close(Store *store) {
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    store->lock_fd = -1;
    names_release(&store->ids[0]);
    names_release(&store->ids[1]);
    sodium_memzero(&store->key, sizeof store->key);
}

/* Locks. All are bytes of one file: the first for the store, and one picked by hash for a job. */

static bool set_lock(const Store *store, off_t byte, short type) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(store->lock_fd, F_SETLK, &lock) == 0;
}

static bool take_lock(Store *store, off_t byte, int seconds, Error *error) {
    const char *path = formatted("%s/lock", store->data);
    if (store->lock_fd < 0 && !folder_make(store->data, error))
        return false;
    if (store->lock_fd < 0)
        store->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, PRIVATE_FILE);
    if (store->lock_fd < 0)
        return FAIL_ERRNO(error, "write", path);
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

/* The part of the store that keeps its signing key. */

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
