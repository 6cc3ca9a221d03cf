#include "core/text/check.h"

#include <string.h>

#include "core/base/sizes.h"
#include "core/text/text.h"

bool player_check(const char *player, Error *error) {
    if (strlen(player) >= PLAYER_SIZE)
        return FAIL(error, ERR_BAD_NAME, "a player's name has a limit of %d bytes",
                    PLAYER_SIZE - 1);
    if (!text_is_clean(player))
        return FAIL(error, ERR_BAD_NAME,
                    "a player's name must be UTF-8, without control characters or direction marks");
    if (text_width(player) == 0 || player[0] == ' ' || player[strlen(player) - 1] == ' ')
        return FAIL(error, ERR_BAD_NAME,
                    "a player's name cannot be empty, or begin or end with a space");
    return true;
}

bool remark_check(const char *remark, Error *error) {
    if (strlen(remark) > MAX_REMARK_BYTES)
        return FAIL(error, ERR_LIMIT, "the remark has %zu bytes, and the limit is %d",
                    strlen(remark), MAX_REMARK_BYTES);
    if (!remark[0] || remark[0] == ' ' || remark[strlen(remark) - 1] == ' ' ||
        !text_is_clean(remark))
        return FAIL(error, ERR_BAD_TEXT,
                    "a remark must be one line of UTF-8, without control characters");
    return true;
}
