#include "cmd/cli/event_show.h"

#include "cmd/view/event_data.h"
#include "cmd/view/event_screen.h"

bool event_survey(App *app, const StoredEvent *stored, Progress *progress) {
    return games_survey((GameWalk){&app->store}, stored, progress, &app->error);
}

bool event_show(App *app, StoredEvent *stored) {
    Progress progress;
    if (!event_survey(app, stored, &progress))
        return false;
    buffer_add(&app->out, app->out.length ? "\n" : "");
    event_screen_add(&app->out, app->style, stored, &progress);
    app_reply(app, event_state(stored, &progress));
    return true;
}

static bool add_line(App *app, const StoredEvent *stored) {
    const char *command = app->at_prompt ? "event" : "grasshopper event";
    bool is_invited = event_awaits_answer(stored);
    if (!is_invited && (!stored_event_is_active(stored, time_now()) || stored->ended))
        return false;
    buffer_printf(&app->out, "%s: %s status %s\n",
                  is_invited                          ? "You are invited to an event"
                  : event_open_rounds(&stored->event) ? "An event is being played"
                                                      : "An event has yet to start",
                  command, stored->name);
    return true;
}

unsigned event_list_add(App *app) {
    AUTO(Names) ids = {0};
    StoredEvent stored;
    unsigned count = 0;
    (void)stored_event_list(&app->store, &ids, IGNORED);
    for (size_t i = 0; i < ids.count; i++)
        count += stored_event_load(&app->store, ids.items[i], &stored, IGNORED) &&
                 add_line(app, &stored);
    return count;
}
