/* The limits on what players write, which both a match and the checks of its text need. */
#ifndef CORE_BASE_SIZES_H
#define CORE_BASE_SIZES_H

enum { PLAYER_SIZE = 128 + 1, MAX_REMARK_BYTES = 1000 };

#endif
