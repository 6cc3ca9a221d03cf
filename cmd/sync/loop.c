#include "cmd/sync/loop.h"

/* One match */

bool loop_act(App *app, const char *word, MatchFilter filter, Act act) {
    AUTO(StoredMatch) match = {0};
    if (!loop_pick(app, word, filter, act.entry.kind, &match))
        return false;
    if (!act_settle_seat(app, &match, act.question))
        return false;
    return loop_change(app, &match, act);
}

/* Fetch. */
bool loop_pick(App *app, const char *word, MatchFilter filter, EntryKind intent,
               StoredMatch *match) {
    if (!intent_pick(app, word, filter, intent, match))
        return false;
    return advance_if_interrupted(app, match);
}

/* Change. The computer may still be thinking about the last one, in another command. */
bool loop_change(App *app, StoredMatch *match, Act act) {
    if (!act_check_devices(app, match, &app->sync->read))
        return false;
    if (!advance_computer(app, match))
        return false;
    if (!act_save(app, match, act))
        return false;
    return loop_announce(app, match);
}

/* Advance, and send. */
bool loop_announce(App *app, StoredMatch *match) {
    Advance how = {DUE_COMPUTER | DUE_NEXT_GAME | DUE_HOLIDAY, .tell = announce_change,
                   .follows_change = true};
    return advance_match(app, match, how);
}

/* Other matches */

void loop_follow_up(App *app) {
    const Sync *sync = app->sync;
    bool has_fetched = sync->started || sync->changed.count > 0;
    if (app->network && has_fetched && sync->to_advance.count > 0)
        app->network->follow_up(app, &sync->to_advance);
}

void loop_follow_up_all(App *app) {
    app->network->follow_up(app, NULL);
}
