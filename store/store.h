/* One user's store: its folders, the table of the files in them, its signing key, and the locks
 * that keep commands out of each other's way. grasshopper(5) describes the files.
 *
 * A file is named by its kind and its stem, which tells it from others of that kind. Reading takes
 * no lock, since a file is only ever replaced whole. Write one only in a transaction, or while
 * holding a job's lock that every writer of that file takes. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "core/text/json_fields.h"
#include "store/file.h"
#include "store/now.h"

typedef struct {
    const char *data;
    const char *config;
    int lock_fd;            /* -1 until first needed */
    bool locked;            /* a transaction is open, so nothing may wait */
    Key key;                /* empty until loaded */
    bool key_is_lost;       /* the user says so, and a new one may be made in its place */
    Names ids[2], by_id[2]; /* for store/match/index.c alone */
    struct {
        Names ids;
        FileStamp stamp;
    } removed; /* for store_was_removed alone */
} Store;

#define OWN_STORE_HINT                                                                             \
    "each player keeps their own data folder; with a folder that both can write to, one runs "     \
    "'grasshopper invite NAME --folder DIR' and the other 'grasshopper accept --folder DIR'"

/* Finds the folders from the environment, and creates nothing. Refuses another account's store,
 * whose owner could not read what we wrote. Call store_close even on failure. */
bool store_open(Store *store, Error *error);
void store_close(Store *store);

/* Whether the folder is somebody's store. */
bool store_is_at(const char *path);

/* The kinds of file */

typedef enum {
    /* These go into backups, and are loaded from one in this order, so that an interruption leaves
     * a sound store. A match comes after all that it needs. An event comes after its games, or sync
     * would make them anew, and so does the record of how far their sources have been read. */
    FILE_KEY,
    FILE_SETTINGS,
    FILE_DEFAULT_ROUTES,
    FILE_CONTACT,
    FILE_LINK,
    FILE_LEDGER,
    FILE_CLOCK_NOTES,
    FILE_HANDLED,
    FILE_EVIDENCE,
    FILE_ADDRESSES,
    FILE_MATCH,
    FILE_ARCHIVED,
    FILE_REMOVED,
    FILE_EVENT,
    FILE_MARK, /* any of the marks below, by the hash that names it */
    FILE_LAST_FETCH,
    BACKED_UP_KINDS,

    /* These are true of this device alone. */
    FILE_DEVICES = BACKED_UP_KINDS,
    FILE_LISTING, /* what the last fetch found in a folder or on a relay, by a hash of its name */
    FILE_LAST_WORD,
    FILE_CLONE, /* a folder: of a git route, by a hash of its address */
    FILE_GITIGNORE,
    FILE_INDEX,
    FILE_LOCK,

    /* Marks are small texts that cost little to lose. Their files are named by a hash of the stem,
     * which may therefore be any text, even a secret. */
    FILE_CURSOR,  /* how far sync has read a mailbox, by its spec */
    FILE_BACKOFF, /* how long a server is left alone, by what its limit applies to */

    FILE_SOLVED_PUZZLES, /* there is only one */
    FILE_HOLIDAY,        /* likewise */
    FILE_OLD_HANDLED,    /* FILE_HANDLED as a store of format 1 has it */
    FILE_KIND_COUNT
} FileKind;

/* What the stems of a kind are. */
typedef enum {
    ONLY_ONE, /* the stem is empty */
    BY_ID,
    BY_ID_OR_MINE, /* or else "mine", for the user's own link */
    BY_NAME,
    BY_NAME_AND_NUMBER, /* "alice-bob.1" */
} StemForm;

enum { MAX_PRIVATE_BYTES = 16 * MEGABYTE };

typedef struct {
    const char *folder, *suffix; /* what comes before the stem, and after it */
    StemForm stem;
    bool is_setting;         /* it lies in the settings folder, and not the data folder */
    bool is_small;           /* its limit is 1 MB, and not MAX_PRIVATE_BYTES */
    const char *mark_prefix; /* only for a mark: what goes before the stem in the hash */
    int format;              /* only for JSON: the version that is written */
    const char *hint;        /* what to do when it is damaged; or NULL */
} FileSpec;

extern const FileSpec file_specs[FILE_KIND_COUNT];

/* The file's name within the store, as in "matches/alice-bob.json", and its whole path. */
const char *store_file_name(FileKind kind, const char *stem);
const char *store_path(const Store *store, FileKind kind, const char *stem);

/* The path of the folder that files of the kind lie in. */
const char *store_folder(const Store *store, FileKind kind);

/* The stem of a file about a player. It is a hash, since the name may be an opponent's text. */
const char *store_player_stem(const char *player);

/* False only where the file is surely absent. */
bool store_has(const Store *store, FileKind kind, const char *stem);

/* Adds the sorted stems of the store's files of that kind. Where the stems are ids, files with
 * other names are left out, since editors and sync tools leave copies. */
bool store_list(const Store *store, FileKind kind, Names *stems, Error *error);

/* Files of plain text. Reading adds nothing to `out` where the file is absent. */
bool store_read(const Store *store, FileKind kind, const char *stem, Buffer *out, Error *error);
bool store_write(const Store *store, FileKind kind, const char *stem, const char *text,
                 Error *error);

/* Records: the files that hold one struct in JSON. The module that has the struct defines its
 * RecordType, and lists it in store/backup/backup.c to have backups and `verify` check it. */

typedef struct {
    FileKind kind;
    const JsonField *fields;
    size_t size; /* of the struct */
} RecordType;

/* Overwrites `record`, with zeros where the file is absent. It refuses a newer format. Errors name
 * the file, and have the kind's hint if it is damaged. After a failure, `record` is either
 * untouched or filled in part. */
bool record_load(const Store *store, const RecordType *type, const char *stem, void *record,
                 Error *error);

/* Overwrites `record` from the decoded text of such a file. */
bool record_parse(const char *text, const RecordType *type, void *record, Error *error);

/* Writes the file, unless it would stay the same. Load it first, so that a file of a newer format
 * is never replaced. */
bool record_save(const Store *store, const RecordType *type, const char *stem, const void *record,
                 Error *error);

/* The signing key */

/* Sets `store->key` if the store has a signing key. */
bool store_load_key(Store *store, Error *error);

/* Reads, and cuts up, the decoded text of a key's file. */
bool store_parse_key(Buffer *text, Key *key);

/* For store/match/txn.c alone, where the store has no key. */
bool store_make_key(Store *store, Error *error);

/* Moves the key among the removed matches, to `*path`. Call it in a transaction. */
bool store_put_key_away(Store *store, const char **path, Error *error);

/* Says that the key of the named match is missing, or has been replaced. Returns false. */
bool store_fail_no_key(const Store *store, const char *match, Error *error);

/* Locks. They are POSIX record locks, so they end with their process. */

/* For store/match/txn.c alone. */
bool store_lock(Store *store, Error *error);
void store_unlock(Store *store);

/* Takes a lock of its own for a long job, such as sending by one route, waiting at most `seconds`.
 * Take it outside any transaction. Fails with ERR_LIMIT where another process keeps it. */
bool store_lock_job(Store *store, const char *job, int seconds, Error *error);
void store_unlock_job(Store *store, const char *job);

#endif
