/* What players do beside moving: resign, draw, takeback and say. */
#include "cmd/cli/act.h"
#include "cmd/commands.h"
#include "core/base/scan.h"
#include "core/rules/notation.h"

static bool act_in(App *app, const char *word, MatchFilter filter, Entry entry) {
    if (!act_begin(app, word, filter) || !act_seat(app, &entry.seat))
        return false;
    if (act_add(app, entry))
        return act_finish(app);
    if ((app->error.code == ERR_NO_OFFER || app->error.code == ERR_NO_MOVE) &&
        role_plays(app->file.role, opponent(entry.seat)))
        error_hint(&app->error, "to act for the other seat, add --as %s",
                   side_name(opponent(entry.seat)));
    return false;
}

bool cmd_resign(App *app) {
    Entry entry = {.kind = ENTRY_RESIGN};
    Buffer question = {0};
    if (!act_begin(app, args_shift(&app->args), stored_is_in_play) || !act_seat(app, &entry.seat) ||
        !act_add(app, entry))
        return false;
    buffer_printf(&question, "Resign %s as %s (%s)?", app->file.name,
                  app->file.copy.log.header.players[entry.seat], side_title(entry.seat));
    return act_confirm(app, &question) && act_finish(app);
}

static bool has_offer(const StoredMatch *file, OfferKind offer) {
    return (role_plays(file->role, WHITE) && file->copy.game.open[offer][BLACK]) ||
           (role_plays(file->role, BLACK) && file->copy.game.open[offer][WHITE]);
}

static bool has_draw_offer(const StoredMatch *file) {
    return has_offer(file, OFFER_DRAW);
}

static bool has_takeback_offer(const StoredMatch *file) {
    return has_offer(file, OFFER_TAKEBACK);
}

static bool negotiate(App *app, OfferKind offer, const char *opening, MatchFilter is_open) {
    const char *const verbs[] = {opening, "accept", "decline"};
    const char *word = app->args.count > 1 ? args_shift(&app->args) : NULL;
    int step = find_word(app->args.words[0], verbs, COUNT_OF(verbs));
    if (step < 0)
        return command_misused(app, offer_name(offer), "say what to do, after the match");
    return act_in(app, word, step == STEP_OFFER ? stored_is_in_play : is_open,
                  (Entry){.kind = offer_entry(offer, (OfferStep)step)});
}

bool cmd_draw(App *app) {
    return negotiate(app, OFFER_DRAW, "offer", has_draw_offer);
}

bool cmd_takeback(App *app) {
    return negotiate(app, OFFER_TAKEBACK, "ask", has_takeback_offer);
}

bool cmd_say(App *app) {
    const char *word = app->args.count > 1 ? args_shift(&app->args) : NULL;
    if (!word && store_has_match(&app->store, app->args.words[0]))
        return command_misused(app, "say", "the remark is missing");
    Buffer text = {0};
    app_join_words(app, &text);
    bool ok = buffer_check(&text, &app->error) &&
              act_in(app, word, stored_is_live,
                     (Entry){.kind = ENTRY_REMARK, .text = buffer_text(&text)});
    if (!ok && word && app->error.code == ERR_NO_MATCH)
        error_hint(&app->error, "name the match first, or put the whole remark in quotes");
    buffer_release(&text);
    return ok;
}
