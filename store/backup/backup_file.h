/* One file of a store: where each kind lies, and what it holds. */
#ifndef STORE_BACKUP_BACKUP_FILE_H
#define STORE_BACKUP_BACKUP_FILE_H

#include "store/event/stored_event.h"
#include "store/match/stored_match.h"
#include "store/people/contact.h"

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

#endif
