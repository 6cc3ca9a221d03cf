/* Linked into the plain executable in place of the commands that only the helper has. */
#include "cmd/commands.h"
#include "cmd/helper.h"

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
