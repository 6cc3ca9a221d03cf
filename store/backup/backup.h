#ifndef STORE_BACKUP_BACKUP_H
#define STORE_BACKUP_BACKUP_H

#include "store/event/stored_event.h"
#include "store/match/stored_match.h"
#include "store/match/txn.h"
#include "store/people/contact.h"

/* One file of a store: where each kind lies, and what it holds. */

/* In the order in which they are loaded, so that an interruption leaves a sound store: a match
 * comes after all that it needs, and how far a source has been read after the matches. */
typedef enum {
    FILE_KEY,
    FILE_SETTINGS,
    FILE_DEFAULT_ROUTES,
    FILE_CONTACT,
    FILE_LINK, /* but for the user's own: two devices that took its taps would fork the matches */
    FILE_LEDGER,
    FILE_CLOCK_NOTES,
    FILE_HANDLED,
    FILE_EVIDENCE,
    FILE_ADDRESSES,
    FILE_MATCH,
    FILE_ARCHIVED,
    FILE_REMOVED,
    FILE_EVENT, /* after its games, or sync would make them anew */
    FILE_CURSOR,
    FILE_LAST_FETCH,
    FILE_KIND_COUNT
} FileKind;

typedef struct {
    FileKind kind;
    char stem[NAME_SIZE + 8]; /* what tells it from others of its kind: a name, or an id */
    Buffer bytes;
} BackupFile;

/* Live or archived; not removed. */
static inline bool backup_file_is_match(const BackupFile *file) {
    return file->kind == FILE_MATCH || file->kind == FILE_ARCHIVED;
}

/* As "matches/alice-bob.json": within the store, and in a backup. */
const char *backup_file_name(const BackupFile *file);
const char *backup_file_path(const Store *store, const BackupFile *file);

/* Sets the kind and the stem. False for any name that no store has, so none leads out of one. */
bool backup_file_identify(BackupFile *file, const char *name);

/* Adds the names of the store's files of that kind. */
bool backup_list_kind(const Store *store, FileKind kind, Names *names, Error *error);

/* Whether a store could use the file. Errors name it. */
bool backup_check_file(const BackupFile *file, Error *error);

/* These read a file's bytes as the store would. The caller releases the result, even on failure. */
bool backup_read_key(const BackupFile *file, Key *key, Error *error);
bool backup_read_settings(const BackupFile *file, Settings *settings, Error *error);
bool backup_read_routes(const BackupFile *file, Routes *routes, Error *error);
bool backup_read_contact(const BackupFile *file, Contact *contact, Error *error);
bool backup_read_ledger(const BackupFile *file, Ledger *ledger, Error *error);
bool backup_read_clock_notes(const BackupFile *file, ClockNotes *clock_notes, Error *error);
bool backup_read_event(const BackupFile *file, StoredEvent *stored, Error *error);
bool backup_read_match(const BackupFile *file, SignedMatch *copy, Error *error);

/* The whole store as one JSON file; grasshopper(5) describes it. */

enum { MAX_BACKUP_BYTES = 128 * MEGABYTE };

/* Start from {0} and end with backup_release. */
typedef struct {
    Time created;
    BackupFile *files; /* by kind, and then by stem */
    size_t count, capacity;
} Backup;

void backup_release(Backup *backup);
#define RELEASE_Backup backup_release

/* NULL where it has no such file. */
const BackupFile *backup_find(const Backup *backup, FileKind kind, const char *stem);

/* Copies the store's files as they are, without checking them. */
bool backup_gather(Backup *backup, const Txn *txn, Error *error);

void backup_format(const Backup *backup, Buffer *out);

/* Whether a text begins as a backup does. */
bool looks_like_backup(const char *text);

#define BACKUP_HINT "a backup is taken in by 'grasshopper backup load'"

/* The first checks its form, its checksum and each path; `text` has been decoded. The second checks
 * what each file holds. */
bool backup_parse(Backup *backup, const char *text, Error *error);
bool backup_check(const Backup *backup, Error *error);

/* Fails with ERR_NAME_TAKEN where `old` holds a key, a match, a turn or a private file that `fresh`
 * lacks, and that the user has not removed. `fresh` is the store's, without its damaged files. */
bool backup_check_replaces(const Backup *fresh, const Backup *old, Store *store, Error *error);

/* Start from {0}, and release `notes`. */
typedef struct {
    unsigned added, updated, known; /* matches */
    Names notes;                    /* sentences on what the store has kept as it was */
} BackupOutcome;

/* Adds to the store, takes nothing from it, and undoes nothing that the user has chosen or removed
 * there. A backup with another key is refused before
 * anything changes. Where it fails or is killed later, running it again does the rest. */
bool backup_merge(const Backup *backup, Txn *txn, BackupOutcome *outcome, Error *error);

#endif
