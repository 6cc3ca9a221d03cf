/* What the parts of backup_merge share. For store/backup alone. */
#ifndef STORE_BACKUP_MERGE_H
#define STORE_BACKUP_MERGE_H

#include "store/backup/backup.h"

typedef struct {
    const Backup *backup;
    Txn *txn;
    Store *store;
    BackupOutcome *outcome;
    Error *error;
    Names removed; /* the ids of the matches that the user had removed when the loading began */
} Loading;

/* Tells the user of something that the store keeps as it is. */
void loading_note(const Loading *loading, const char *sentence);

/* The same, if the backup gives `owner` a route that the store does not. */
void loading_note_routes(const Loading *loading, const char *owner, const Routes *ours,
                         const Routes *theirs);

/* In merge_match.c. Call store_map_ids and the first of these before the other two. */
bool loading_find_removed(Loading *loading);
bool backup_merge_match(const Loading *loading, const BackupFile *file);
bool backup_merge_removed(const Loading *loading, const BackupFile *file);

#endif
