/* The whole store as one JSON file; grasshopper(5) describes it. */
#ifndef STORE_BACKUP_BACKUP_H
#define STORE_BACKUP_BACKUP_H

#include "store/backup/backup_file.h"
#include "store/match/txn.h"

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
