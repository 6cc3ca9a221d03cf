/* The sources of a match: the places in which news of it may be waiting. Those are its folders and
 * topics, the relays of its links, and the user's mailboxes. A source is named by its route's spec.
 *
 * Another device with our key may put turns there too, so this also says when signing is safe. */
#ifndef STORE_MATCH_SOURCES_H
#define STORE_MATCH_SOURCES_H

#include "store/match/stored_match.h"

typedef enum {
    SOURCE_ROUTES = 1 << 0, /* folders, repositories and topics */
    SOURCE_GUEST_LINKS = 1 << 1,
    SOURCE_OWN_LINK = 1 << 2,
    SOURCE_MAILBOXES = 1 << 3,
    SOURCE_MAILBOXES_IN_USE = 1 << 4, /* if the match goes by mail, or has no other source */

    SOURCE_WATCH_LINK = 1 << 5,
    SOURCE_ALL_LINKS = SOURCE_GUEST_LINKS | SOURCE_OWN_LINK | SOURCE_WATCH_LINK,

    /* Where the opponent, or another device of ours, is known to put turns. */
    SOURCES_OF_TURNS = SOURCE_ROUTES | SOURCE_GUEST_LINKS,
    /* What a command on the match reads first. */
    SOURCES_USUAL = SOURCES_OF_TURNS | SOURCE_OWN_LINK | SOURCE_MAILBOXES_IN_USE,
    /* Everywhere that the opponent's move could be, which is what a claim must rule out. */
    SOURCES_FOR_CLAIM = SOURCES_OF_TURNS | SOURCE_MAILBOXES,
} SourceSet;

/* Adds the specs of the match's sources that are in the set. */
void sources_add(Names *specs, const StoredMatch *match, const Settings *settings, SourceSet set);

/* Adds those of them that can be read back, each as "MARK SPEC". The mark is that of the match's
 * message there (held.h), or "-" where there is none to look for. */
void sources_add_watched(Names *lines, const StoredMatch *match, SourceSet set);

/* Whether the match has any of SOURCES_USUAL. */
bool sources_exist(const StoredMatch *match, const Settings *settings);

/* Whether all the match's sources in that set are among `read`. True where it has none. */
bool sources_were_read(const StoredMatch *match, const Settings *settings, SourceSet set,
                       const Names *read);

/* When SOURCES_USUAL were all last read, for this match or for the whole store; or 0. */
Time sources_last_read(const Store *store, const StoredMatch *match);

/* Notes in the ledger that they were read at that time. Saves nothing. */
void sources_note_read(StoredMatch *match, Time time);

/* Other devices with the store's key. Two of them that each sign an entry with the same number fork
 * the match. */

/* When the store last loaded a backup or saw another device's turn; or 0. The second takes account
 * of the setting key.shared. */
Time devices_last_met(const Store *store);
Time devices_load(const Store *store, const Settings *settings);

/* Notes that it has just done so, in a transaction. `may_have_played` is false for a backup that
 * was saved moments ago, as when moving to a new machine. */
bool devices_note(const Store *store, Time now, bool may_have_played, Error *error);

/* Why another device may have signed something in a match that this store has not seen. */
typedef enum {
    DOUBT_NONE,
    DOUBT_UNLIKELY,    /* as DOUBT_NO_ROUTE, but the store is from a fresh backup */
    DOUBT_NOT_FETCHED, /* a source could not be read */
    DOUBT_NO_ROUTE,    /* no route of the match would show that device's turns */
    DOUBT_FORGOTTEN,   /* a route may have had one, and lost it before we fetched */
} Doubt;

/* The one check that comes before signing. `read` has the specs of the sources just fetched. */
Doubt devices_doubt(const Store *store, const Settings *settings, const StoredMatch *match,
                    const Names *read);

#endif
