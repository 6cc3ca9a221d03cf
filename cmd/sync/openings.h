/* How our own mails begin, so that a quote of one is known in a guest's reply. */
#ifndef CMD_SYNC_OPENINGS_H
#define CMD_SYNC_OPENINGS_H

#include "store/match/stored_match.h"

/* Adds the sentences with which news or a reminder that showed a guest this game, or a part of such
 * a mail, can begin. They hold for the mails of every release. */
void openings_add(Names *openings, const StoredMatch *match, const Game *shown);

#endif
