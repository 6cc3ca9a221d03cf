/* What a player's name and a remark may be. Both copies of a match must agree on it for ever. */
#ifndef CORE_TEXT_CHECK_H
#define CORE_TEXT_CHECK_H

#include "core/base/error.h"

bool player_check(const char *player, Error *error);
bool remark_check(const char *remark, Error *error);

#endif
