#include <inttypes.h>

#include "cmd/commands.h"
#include "core/base/scan.h"

bool cmd_perft(App *app) {
    Position position = position_start(MAX_CHECKERS);
    int64_t depth;
    if (!parse_number(app->args.words[0], MAX_PLIES, &depth))
        return app_misused(app, "DEPTH is a whole number from 0 to 252");
    if (!setup_position(app, &position))
        return false;
    uint64_t leaves = position_perft(&position, (int)depth);
    buffer_printf(&app->out, "%" PRIu64 "\n", leaves);
    app_reply(app, cJSON_CreateObject());
    json_set_count(app->reply, "leaves", leaves);
    return true;
}
