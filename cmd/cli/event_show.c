#include "cmd/cli/event_show.h"

#include "cmd/view/event_table.h"
#include "store/delivery/delivery.h"
#include "store/event/seats.h"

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

static void add_line(App *app, const StoredEvent *stored) {
    const char *news = event_open_rounds(&stored->event) ? "An event is being played"
                                                         : "An event has yet to start";
    Error why;
    if (event_awaits_answer(stored))
        news = "You are invited to an event";
    else if (stored->seat && event_withdrawal(&stored->event, stored->seat - 1))
        news = "You have been withdrawn from an event";
    if (seats_are_denied(stored, &why))
        app_say(app, "%s: %s", stored->name, event_words_denial(stored, &why));
    else
        app_print(app, "%s: %sevent status %s\n", news, app->at_prompt ? "" : "grasshopper ",
                  stored->name);
}

static bool count_pending(void *context, unsigned game, StoredMatch *match, Error *error) {
    unsigned *count = context;
    (void)game;
    (void)error;
    *count += stored_is_others_in_event(match) && delivery_needs_sending(match);
    return true;
}

/* Only the organiser's store reads the games for this. */
static void add_holdups(App *app, const StoredEvent *stored) {
    AUTO_FREE Progress *progress = xmalloc(sizeof *progress);
    unsigned pending = 0;
    if (!stored_event_is_ours(stored) ||
        !games_survey((GameWalk){&app->store, NULL, count_pending, &pending}, stored, progress,
                      IGNORED))
        return;
    if (pending > 0)
        app_say(app, "%s: news is yet to be delivered in %u of its games; '%ssync' tries again.",
                stored->name, pending, app->at_prompt ? "" : "grasshopper ");
    event_screen_add_holdups(&app->out, app->style, stored, progress);
}

/* An event is large, and on the stack it would slow down every `status` of a store with none. */
static unsigned add_each(App *app, bool with_lines) {
    AUTO(Names) ids = {0};
    unsigned count = 0;
    (void)stored_event_list(&app->store, &ids, IGNORED);
    FOR_EACH_NAME (id, &ids) {
        AUTO_FREE StoredEvent *stored = xmalloc(sizeof *stored);
        if (!stored_event_load(&app->store, id, stored, IGNORED))
            continue;
        bool is_active = stored_event_is_active(stored, time_now());
        bool goes_on = event_awaits_answer(stored) || (is_active && !stored->ended);
        if (goes_on && with_lines)
            add_line(app, stored);
        if (is_active)
            add_holdups(app, stored);
        count += goes_on;
    }
    return count;
}

unsigned event_list_add(App *app) {
    return add_each(app, true);
}

void event_list_add_holdups(App *app) {
    add_each(app, false);
}
