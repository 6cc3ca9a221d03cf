/* What a store's matches may be called, and where they lie. Each is one file in one of three
 * folders. `matches` has those that go on. `archive` has those that are settled, so that daily
 * commands never read them. `removed` has those that the user has put away. */
#ifndef STORE_MATCH_MATCH_FOLDERS_H
#define STORE_MATCH_MATCH_FOLDERS_H

#include "store/store.h"

enum { NAME_SIZE = 64 + 1 };

/* A match's name is safe as a file name and as a shell word: a letter of any script, then letters,
 * digits, - and _. It is neither a move nor a word that commands take in its place. */
bool name_check(const char *name, Error *error);
bool name_is_valid(const char *name);

/* Whether a command-line word could be a match's name, the start of one, or a player's name, rather
 * than a move, a number or a keyword. */
bool name_is_possible(const char *word);

/* A valid name such as "alice-bob", with room left for a number after it. */
void name_from_players(char name[static NAME_SIZE], const char *first, const char *second);

/* The same, with the inviter first, or else White. */
const char *name_from_header(const Header *header);

typedef enum { LIVE_MATCHES = 1, ARCHIVED_MATCHES = 2, ALL_MATCHES = 3 } MatchFolders;

/* Adds the names of the matches there, sorted. */
bool store_list_matches(const Store *store, MatchFolders folders, Names *names, Error *error);

bool store_has_match(const Store *store, const char *name);
const char *store_match_path(const Store *store, const char *name, bool archived);

/* Gives a new match the name `wanted`, or else that name with a number after it. */
void store_choose_name(const Store *store, const char *wanted, char name[static NAME_SIZE]);

/* The id in a match's file; empty where it has none, or cannot be read. It searches the text, which
 * is far cheaper than parsing it and works on a damaged file too. */
Id match_file_id(const char *path);

/* Matches that were removed under one name are numbered from 1, the newest last. */
unsigned store_count_removed(const Store *store, const char *name);
const char *store_removed_path(const Store *store, const char *name, unsigned number);

/* Adds the names that txn_restore would take. */
bool store_list_removed(const Store *store, Names *names, Error *error);

/* Whether a match with the id has been removed and not restored. */
bool store_was_removed(Store *store, const char *id);

#endif
