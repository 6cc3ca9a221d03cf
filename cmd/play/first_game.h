/* Starting a game from the prompt, for someone who has read no manual. */
#ifndef CMD_PLAY_FIRST_GAME_H
#define CMD_PLAY_FIRST_GAME_H

#include "cmd/play/session.h"

void first_game_offer(Session *session);

/* `level` is as typed, and may be empty for the first. */
bool first_game_with_computer(Session *session, const char *level);

/* The same from the earlier or tried board that is shown, as a new match in which the user keeps
 * their seat and name. It is refused where the engine is. */
bool first_game_from_board(Session *session, const char *level);

/* Asks who, and by what way, and invites them. */
bool first_game_with_friend(Session *session);

#endif
