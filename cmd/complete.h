/* The sources of words that the shell's completion and the prompt of `play` share. */
#ifndef CMD_COMPLETE_H
#define CMD_COMPLETE_H

#include "store/match/stored_match.h"

/* Adds each of `words`, which have spaces between them. NULL is none. */
void names_add_words(Names *names, const char *words);

/* Adds the names of the commands that have none of `without_flags`. */
void complete_add_commands(Names *words, unsigned without_flags);

/* Adds the legal moves of the side to move. */
void complete_add_moves(Names *words, const StoredMatch *match);

#endif
