/* What may name a match in a store. */
#ifndef STORE_MATCH_NAME_H
#define STORE_MATCH_NAME_H

#include "core/match/header.h"

enum { NAME_SIZE = 64 + 1 };

/* A match's name is safe as a file name and as a shell word: a letter of any script, then letters,
 * digits, - and _. It is neither a move nor a word that commands take in its place. */
bool name_check(const char *name, Error *error);
bool name_is_valid(const char *name);

/* Whether a command-line word could be a match, a prefix of one or a player, and nothing else. */
bool name_is_possible(const char *word);

/* A valid name such as "alice-bob", with room left for a number after it. */
void name_from_players(char name[static NAME_SIZE], const char *first, const char *second);

/* The same, with the inviter first, or else White. */
void name_from_header(char name[static NAME_SIZE], const Header *header);

#endif
