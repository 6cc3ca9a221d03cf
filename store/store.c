#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/scan.h"
#include "core/text/decode.h"

#define KEY_PREFIX "grasshopper-secret-key "

enum { LOCK_SECONDS = 30, ROOM_FOR_NAMES = 256 };

static bool find_folder(const char *variable, const char *under_home, Path *path, Error *error) {
    const char *all = getenv("GRASSHOPPER_HOME"), *base = getenv(variable), *home = getenv("HOME");
    if (all && all[0])
        *path = path_of("%s", all);
    else if (base && base[0] == '/')
        *path = path_of("%s/grasshopper", base);
    else if (home && home[0])
        *path = path_of("%s/%s/grasshopper", home, under_home);
    else {
        error_set(error, ERR_IO, "there is nowhere to keep matches, since HOME is not set");
        return FAIL_HINT(error, "set HOME, or GRASSHOPPER_HOME to a folder of your choice");
    }
    if (!path->text[0] || strlen(path->text) > sizeof path->text - ROOM_FOR_NAMES)
        return FAIL(error, ERR_IO, "the path of the store is too long");
    return true;
}

Time time_now(void) {
    return time_min(time_max(time(NULL), 0), TIME_MAX);
}

int64_t time_milliseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool time_parse_local(const char *text, Time *time) {
    struct tm parts = {.tm_isdst = -1};
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    if (rest && *rest)
        rest = strptime(rest + (*rest == 'T'), " %H:%M", &parts);
    int day = parts.tm_mday;
    *time = mktime(&parts);
    return rest && !*rest && *time > 0 && parts.tm_mday == day; /* mktime takes 31 February */
}

static KeyText random_seed(void) {
    KeyText text;
    unsigned char seed[crypto_sign_SEEDBYTES];
    randombytes_buf(seed, sizeof seed);
    sodium_bin2base64(text.text, sizeof text.text, seed, sizeof seed,
                      sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
    return text;
}

Id id_random(void) {
    return id_of(random_seed().text);
}

bool store_open(Store *store, Error *error) {
    *store = (Store){.lock_fd = -1};
    return find_folder("XDG_DATA_HOME", ".local/share", &store->data, error) &&
           find_folder("XDG_CONFIG_HOME", ".config", &store->config, error);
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
    Path path = path_of("%s/lock", store->data.text);
    if (store->lock_fd < 0 && !folder_make(store->data.text, error))
        return false;
    if (store->lock_fd < 0)
        store->lock_fd = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, PRIVATE_FILE);
    if (store->lock_fd < 0)
        return FAIL_ERRNO(error, "write", path.text);
    const struct timespec pause = {.tv_nsec = 2000000};
    for (int tries = seconds * 500; !set_lock(store, byte, F_WRLCK); tries--) {
        if (errno != EACCES && errno != EAGAIN)
            return FAIL_ERRNO(error, "lock", path.text);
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

/* The signing key */

static Path key_path(const Store *store) {
    return path_of("%s/key", store->data.text);
}

bool store_parse_key(Buffer *text, Key *key) {
    char *rest = text->data ? text->data + strspn(text->data, " \t\n") : NULL;
    const char *line = text_next_line(&rest);
    return line && scan_text(&line, KEY_PREFIX) && key_from_seed(key, line);
}

bool store_load_key(Store *store, Error *error) {
    Path path = key_path(store);
    if (store->key.public.text[0] || file_is_absent(path.text))
        return true;
    Buffer text = {0};
    bool ok = file_read(path.text, MEGABYTE, &text, error);
    if (ok && !(text_decode(&text, error) && store_parse_key(&text, &store->key))) {
        error_set(error, ERR_DAMAGED, "the signing key '%.700s' is damaged", path.text);
        ok = FAIL_HINT(error, "restore it from a backup");
    }
    buffer_release(&text);
    return ok;
}

bool store_fail_no_key(const Store *store, const char *match, Error *error) {
    Path path = key_path(store);
    if (store->key.public.text[0]) {
        error_set(error, ERR_NO_KEY, "%s was not played with the signing key '%.700s'", match,
                  path.text);
        return FAIL_HINT(
            error, "restore its key from a backup; or if that is lost, 'grasshopper remove %s'",
            match);
    }
    error_set(error, ERR_NO_KEY, "the signing key '%.700s' is missing", path.text);
    return FAIL_HINT(error, "restore it from a backup; or if it is lost, and with it your matches "
                            "elsewhere, give --new-key to the next 'invite' or 'accept'");
}

bool store_make_key(Store *store, Error *error) {
    Buffer text = {0};
    buffer_printf(&text, KEY_PREFIX "%s\n", random_seed().text);
    bool ok = file_save(key_path(store).text, &text, error) && store_load_key(store, error);
    buffer_release(&text);
    return ok;
}
