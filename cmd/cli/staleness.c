#include "cmd/cli/staleness.h"

#include "cmd/view/words.h"
#include "store/match/witness_file.h"

bool staleness_concerns(App *app, const StoredMatch *match) {
    if (!stored_is_live(match) || match->copy.log.header.kind == MATCH_LOCAL)
        return false;
    if (stored_has_source(match) || link_has_relay(&match->links[LINK_OWN]))
        return true;
    return match->ledger.route_count > 0 && (app->settings.text.data || app_load_settings(app)) &&
           settings_name_mailbox(&app->settings);
}

/* A look is noted only now and then, so its age is told only once that makes no difference. */
void staleness_tell(App *app) {
    Time last = 0, now = time_now();
    if (app->at_prompt)
        return;
    (void)witness_load_look(&app->store, &last, IGNORED); /* the line is then without it */
    buffer_printf(
        &app->out, "As of the last sync%s. For what is new: grasshopper sync\n",
        last && now >= last + HOUR ? formatted(", %s ago", words_span(now - last).text).text : "");
}
