#include "cmd/commands.h"
#include "store/match/unread.h"

/* The last word on a game that has just ended must not go to another opponent. */
static bool may_be_meant(const StoredMatch *match) {
    return stored_is_live(match) || (unread_has_result(match) && !match->ledger.next.game.text[0]);
}

bool cmd_say(App *app) {
    const char *word = app->args.count > 1 ? args_shift(&app->args) : NULL;
    if (!word && store_has_match(&app->store, app->args.words[0]))
        return app_misused(app, "the remark is missing");
    Buffer text = {0};
    app_join_words(app, &text);
    Act act = {{.kind = ENTRY_REMARK, .text = buffer_text(&text)}, act_seat};
    bool ok = loop_act(app, word, may_be_meant, act);
    if (!ok && word && app->error.code == ERR_NO_MATCH)
        error_hint(&app->error, "name the match first, or put the whole remark in quotes");
    buffer_release(&text);
    return ok;
}
