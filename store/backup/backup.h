/* The whole store as one JSON file, which grasshopper(5) describes. backup.c makes, reads and
 * checks one, replace.c tells whether one may be overwritten, and merge.c loads one into a store.
 */
#ifndef STORE_BACKUP_BACKUP_H
#define STORE_BACKUP_BACKUP_H

#include "store/event/stored_event.h"
#include "store/match/match_files.h"
#include "store/people/contact.h"

enum { MAX_BACKUP_BYTES = 128 * MEGABYTE };

#define BACKUP_HINT "a backup is taken in by 'grasshopper backup load'"

/* A copy of one file of a store. */
typedef struct {
    FileKind kind;
    char stem[NAME_SIZE + 8];
    Buffer bytes;
} BackupFile;

/* Start from {0} and end with backup_release. */
typedef struct {
    Time created;
    BackupFile *items; /* by kind, and then by stem */
    size_t count, capacity;
} Backup;

void backup_release(Backup *backup);
#define RELEASE_Backup backup_release

/* NULL where it has no such file. */
const BackupFile *backup_find(const Backup *backup, FileKind kind, const char *stem);

/* Adds copies of the store's files of one kind, without checking them. Call it in a transaction,
 * with the kinds in their order. */
bool backup_gather(Backup *backup, const Store *store, FileKind kind, Error *error);

void backup_drop(Backup *backup, size_t index);

void backup_format(const Backup *backup, Buffer *out);

/* Whether a text begins as a backup does. */
bool looks_like_backup(const char *text);

/* Reads a decoded text. It checks the form, the checksum and each path, but not what the files
 * hold. */
bool backup_parse(Backup *backup, const char *text, Error *error);

/* Sets the kind and the stem from a name such as "matches/alice-bob.json". It is false for any name
 * that no backup has, so no path in one can lead out of the store. */
bool backup_file_identify(BackupFile *file, const char *name);

/* Whether a store could use what the file holds, or what all files hold. Errors name the file. */
bool backup_check_file(const BackupFile *file, Error *error);
bool backup_check(const Backup *backup, Error *error);

/* What a file holds is in the member for its kind; plain text and a removed match have none. Start
 * from {0} and end with contents_release. */
typedef struct {
    Settings settings;
    SignedMatch match;
    ClockNotes clock_notes;
    union {
        Key key;
        Routes default_routes;
        Contact contact;
        Link link;
        Ledger ledger;
        StoredEvent event;
    };
} Contents;

void contents_release(Contents *contents);
#define RELEASE_Contents contents_release

/* Reads a file as the store would. */
bool backup_read(const BackupFile *file, Contents *contents, Error *error);

/* Whether the file is a match's, live or archived. */
bool backup_is_match(const BackupFile *file);

/* Loads each of the store's own records, and fails for the first that cannot be used. It leaves out
 * ledgers and clock notes, which are loaded with their matches. */
bool store_check_records(const Store *store, Error *error);

/* Fails with ERR_NAME_TAKEN where `old` holds a key, a match, a turn or a private file that `fresh`
 * lacks, and that the user has not removed. `fresh` is the store's, without its damaged files. */
bool backup_check_replaces(const Backup *fresh, const Backup *old, Store *store, Error *error);

/* Adds the id of each running match with a guest that the backup has and the store lacks. An
 * event's games are not among them, since they go with their event. */
bool backup_list_guest_matches(const Backup *backup, Store *store, Names *ids, Error *error);

/* Takes the matches with these ids out of the backup, with their private files. */
void backup_drop_matches(Backup *backup, const Names *ids);

/* Start from {0}, and release `notes`. */
typedef struct {
    unsigned added, updated, known; /* matches */
    Names notes;                    /* sentences on what the store has kept as it was */
} BackupOutcome;

/* Adds to the store, takes nothing from it, and undoes nothing that the user has chosen or removed
 * there. A backup with another key is refused before anything changes. Where it fails or is killed
 * later, running it again does the rest. */
bool backup_merge(const Backup *backup, Txn *txn, BackupOutcome *outcome, Error *error);

#endif
