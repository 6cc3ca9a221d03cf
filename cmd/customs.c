/* What players do beside moving: resign, draw and say. */
#include "cmd/act.h"
#include "cmd/commands.h"
#include "core/notation.h"
#include "core/scan.h"

static bool is_in_play(const MatchFile *file) {
    return file->game.phase == PHASE_PLAYING;
}

static bool act_in(App *app, const char *word, Fit fit, Entry entry) {
    if (!act_begin(app, word, fit) || !act_seat(app, &entry.seat))
        return false;
    if (act_add(app, entry))
        return act_finish(app);
    if (app->error.code == ERR_NO_OFFER && app->file.mine[opponent(entry.seat)])
        error_hint(&app->error, "to answer for the other seat, add --as %s",
                   side_name(opponent(entry.seat)));
    return false;
}

bool cmd_resign(App *app) {
    return act_in(app, args_shift(&app->args), is_in_play, (Entry){.kind = ENTRY_RESIGN});
}

static bool has_draw_offer(const MatchFile *file) {
    return (file->mine[WHITE] && file->game.draw_offer[BLACK]) ||
           (file->mine[BLACK] && file->game.draw_offer[WHITE]);
}

bool cmd_draw(App *app) {
    static const char *const verbs[] = {"offer", "accept", "decline"};
    const char *word = app->args.count > 1 ? args_shift(&app->args) : NULL;
    int verb = find_word(app->args.words[0], verbs, COUNT_OF(verbs));
    if (verb < 0)
        return command_misused(app, "draw", "say offer, accept or decline, after the match");
    return act_in(app, word, verb ? has_draw_offer : is_in_play,
                  (Entry){.kind = ENTRY_DRAW_OFFER + (unsigned)verb});
}

bool cmd_say(App *app) {
    const char *word = app->args.count > 1 ? args_shift(&app->args) : NULL;
    if (!word && shelf_has(&app->store, app->args.words[0]))
        return command_misused(app, "say", "the remark is missing");
    Buffer text = {0};
    app_join_words(app, &text);
    bool ok = buffer_check(&text, &app->error) &&
              act_in(app, word, matchfile_is_live,
                     (Entry){.kind = ENTRY_REMARK, .text = buffer_text(&text)});
    if (!ok && word && app->error.code == ERR_NO_MATCH)
        error_hint(&app->error, "name the match first, or put the whole remark in quotes");
    buffer_release(&text);
    return ok;
}
