/* Linked into the plain executable in place of the commands that only the helper has. */
#include "cmd/cli/helper.h"
#include "cmd/commands.h"

bool cmd_claim(App *app) {
    return helper_take_over(app);
}

bool cmd_export(App *app) {
    return helper_take_over(app);
}

bool cmd_route(App *app) {
    return helper_take_over(app);
}

bool cmd_send(App *app) {
    return helper_take_over(app);
}

bool cmd_receive(App *app) {
    return helper_take_over(app);
}

bool cmd_sync(App *app) {
    return helper_take_over(app);
}
