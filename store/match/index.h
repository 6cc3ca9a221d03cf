/* The index: a line for each live match, which spares a command from loading it. `status --waiting`
 * and an idle `sync` go by it, and it tells which match has an id.
 *
 * A line is valid only while the match's files, the settings and the key are as they were, and only
 * until something falls due. If the index is missing, damaged or cannot be written, the matches
 * are simply loaded. A match is always loaded before it is changed. */
#ifndef STORE_MATCH_INDEX_H
#define STORE_MATCH_INDEX_H

#include "store/match/due.h"

/* What a line says of its match. */
typedef struct {
    Id id;
    Due due;
    bool awaits_us;
    Time deadline, last_change; /* valid only if it awaits us; the deadline may be 0 */
    const char *sources;        /* borrowed: as from sources_add_watched, each followed by a tab */
} MatchSummary;

/* A line after the match's name and the stamp of its file. */
typedef struct {
    MatchSummary summary;
    char stamps[192]; /* of the context, the ledger and the clock notes */
    Time from, until; /* between which the summary is valid */
} IndexEntry;

bool index_entry_parse(IndexEntry *entry, const char *text);
const char *index_entry_text(const IndexEntry *entry);

/* Start with index_open, and end with index_close. */
typedef struct {
    Store *store;
    const Settings *settings;
    Id context; /* a hash of all in the store that a line depends on, beside its match */
    Buffer saved;
    Names matches, events; /* the lines */
    int fd;                /* of the new file; or -1 */
    bool has_tried;        /* we have tried to make the new file */
    int64_t begun;         /* when it was made, by the file system's clock */
} Index;

void index_open(Index *index, Store *store, const Settings *settings);

/* Saves the index, if it has changed. */
void index_close(Index *index);
#define RELEASE_Index index_close

/* Adds the names of the live matches to `names`, which starts empty. The next two take a match by
 * its place among them. */
bool index_list(Index *index, Names *names, Error *error);

/* Gives the match's summary, or returns false where the index has no valid one. Then load the
 * match, and pass it to index_remember. */
bool index_recall(Index *index, size_t place, MatchSummary *summary);
void index_remember(Index *index, size_t place, StoredMatch *match);

/* An event's line has the stamp of its files at the time when it last needed nothing. */
bool index_event_is_idle(const Index *index, const Id *event, const char *stamp);
void index_note_idle_event(Index *index, const Id *event, const char *stamp);

/* Looking up ids. The store keeps what it learns while the command runs, the archive's ids too, so
 * many searches cost little more than one. */

/* Finds a match other than `except` whose id begins with `id`, or leaves `name` empty. */
bool store_find_id(Store *store, MatchFolders folders, const char *id, const char *except,
                   char name[static NAME_SIZE], Error *error);

/* For looking up many ids. The first reads the ids of all matches. The second then finds a match
 * among those without touching the disk, and leaves `name` alone where there is none. */
bool store_map_ids(Store *store, Error *error);
void store_find_mapped(Store *store, const char *id, char name[static NAME_SIZE]);

#endif
