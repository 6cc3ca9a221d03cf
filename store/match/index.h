/* An index: a short note on each live match, which spares a command from loading it.
 *
 * A note holds only for a stretch of time, and while the match's files are as they were. An index
 * that is missing, damaged or cannot be written merely knows nothing, so none of these fails.
 * Nothing is ever saved on a note's word. */
#ifndef STORE_MATCH_INDEX_H
#define STORE_MATCH_INDEX_H

#include "store/match/stored_match.h"

typedef struct {
    Store *store;
    const char *path;
    Id context;
    Time now;
    Buffer old, fresh;
    const char *next; /* in `old` */
    int fd;           /* of the new file; or -1 */
    bool tried;       /* to make that */
    int64_t begun;    /* when, by the file system's clock */
} Index;

/* `context` is all that the notes depend on besides the match, the key and the time. */
void index_open(Index *index, Store *store, const char *subject, const char *context);

/* Ask in the order of the names. Adds the note and sets `*id`, or returns false. */
bool index_recall(Index *index, const char *name, Id *id, Buffer *note);

/* For a match that has been loaded since index_recall returned false. The note has no line end. */
void index_remember(Index *index, const StoredMatch *match, const char *note, Time until);

/* Keeps just the notes that have been recalled or remembered. */
void index_close(Index *index);

#endif
