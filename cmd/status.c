#include <string.h>

#include "cmd/cli/agenda.h"
#include "cmd/cli/event_show.h"
#include "cmd/commands.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/text/columns.h"
#include "core/text/text.h"
#include "store/match/delivery.h"
#include "store/match/unread.h"

enum { NAME_COLUMNS = 24, PLAYER_COLUMNS = 16, REMARK_COLUMNS = 46 };

static void add_standing(Buffer *out, const StoredMatch *match) {
    const Game *game = &match->game;
    bool finished = game->phase == PHASE_FINISHED, ours = stored_awaits_us(match);
    Side side = finished ? game->winner : game_turn(game);
    if (match->ledger.superseded)
        buffer_add(out, "continued in a rematch");
    else if (match->dispute.kind && !finished)
        buffer_add(out, "disputed");
    else if (game->phase == PHASE_INVITED)
        buffer_add(out, stored_awaits_move(match)                         ? "your move"
                        : ours                                            ? "invitation: accept?"
                        : match->role == ROLE_OBSERVER || game->is_agreed ? "not begun"
                                                                          : "invitation sent");
    else if (side == NOBODY)
        buffer_add(out, finished                        ? "drawn"
                        : game->reason == REASON_RULING ? "ruled 0-0"
                                                        : "declined");
    else if (side == role_seat(match->role))
        buffer_add(out, finished ? "you won" : "your move");
    else if (ours && !role_plays(match->role, side))
        buffer_add(out, "an offer for you");
    else {
        text_add_cut(out, match->copy.log.header.players[side], PLAYER_COLUMNS);
        buffer_add(out, finished ? " won" : " to move");
    }
}

/* The winner's score comes first, and until then ours. A game that ended off the board says how. */
static Formatted score_text(const StoredMatch *match) {
    static const char *const endings[] = {
        [REASON_RESIGNATION] = "resigned", [REASON_TIMEOUT] = "on time", [REASON_RULING] = "ruled"};
    const Game *game = &match->game;
    const uint8_t *score = game_position(game)->score;
    bool is_won = game->phase == PHASE_FINISHED && game->winner != NOBODY;
    Side first = is_won ? game->winner : role_seat(match->role) == BLACK ? BLACK : WHITE;
    if (is_won && endings[game->reason])
        return formatted("%s", endings[game->reason]);
    return formatted("%d-%d", score[first], score[opponent(first)]);
}

static Formatted series_text(const StoredMatch *match) {
    Series series = game_series(&match->game);
    Side first = role_seat(match->role) == BLACK ? BLACK : WHITE;
    return formatted("game %u of a series that %s %g-%g%s",
                     series_games_played(match->game.series) + 1,
                     series_is_over(series)         ? "ended"
                     : match->ledger.sequel.text[0] ? "then stood"
                                                    : "stands",
                     series_score(series, first), series_score(series, opponent(first)),
                     stored_awaits_sequel(match) ? "; the next is to come" : "");
}

static void add_unread(Buffer *out, const StoredMatch *match) {
    const Entry *first = unread_next_remark(match, NULL);
    unsigned count = unread_count_remarks(match);
    if (!first)
        return;
    buffer_printf(out, "\n    %u unread remark%s: \"", count, plural(count));
    text_add_cut(out, first->text, REMARK_COLUMNS);
    buffer_add(out, count > 1 ? "\", ..." : "\"");
}

static void add_line(Buffer *out, const StoredMatch *match, Time now) {
    Buffer standing = {0};
    add_standing(&standing, match);
    text_add_column(out, buffer_borrow(out, &standing), PLAYER_COLUMNS + (int)strlen(" to move"));
    buffer_printf(out, " ply %-3u %-8s %s ago", match->game.ply, score_text(match).text,
                  words_span(now - match_last_change(&match->copy.log)).text);
    if (stored_is_live(match))
        buffer_add(out, screen_clock("\n    ", match).text);
    if (match->game.series.goal)
        buffer_printf(out, "\n    %s", series_text(match).text);
    add_unread(out, match);
    if (match->dispute.kind && !match->ledger.superseded)
        buffer_printf(out, "\n    their copy has another result: grasshopper status %s",
                      match->name);
    if (delivery_needs_sending(match))
        buffer_printf(out, "\n    not delivered: grasshopper send %s", match->name);
    if (stored_is_live(match) &&
        (match->ledger.warning[0] || stored_lacks_key(match) || stored_is_behind(match) ||
         match->ledger.guest.stopped || delivery_has_bounced(match)))
        buffer_printf(out, "\n    there is a warning: grasshopper status %s", match->name);
    buffer_release(&standing);
}

static bool is_listed(const App *app, const StoredMatch *match) {
    if (args_has(&app->args, OPT_WAITING))
        return stored_awaits_us(match);
    if (stored_is_others_in_event(match) && !app->json && !args_has(&app->args, OPT_ALL))
        return delivery_needs_sending(match) || delivery_has_bounced(match);
    return args_has(&app->args, OPT_ALL) || stored_is_live(match) || stored_awaits_sequel(match) ||
           delivery_needs_sending(match) || unread_next_remark(match, NULL);
}

static bool add_match(App *app, StoredMatch *match, void *agenda) {
    Buffer text = {0};
    if (!is_listed(app, match))
        return true;
    if (app->json)
        json_print(&text, state_full(match));
    else
        add_line(&text, match, time_now());
    return agenda_add(agenda, match, &text, &app->error);
}

static bool fill_agenda(App *app, Agenda *agenda) {
    Agenda waiting = {0};
    if (args_has(&app->args, OPT_ALL) || !args_has(&app->args, OPT_WAITING))
        return pick_each(app, args_has(&app->args, OPT_ALL) ? PICK_ALL : PICK_LIVE, add_match,
                         agenda);
    bool ok = agenda_add_waiting(app, PICK_LIVE, app->json ? &waiting : agenda);
    for (size_t i = 0; ok && i < waiting.count; i++)
        ok = pick_each_of(app, &(Names){(char *[]){waiting.items[i].name}, 1}, PICK_LIVE, add_match,
                          agenda);
    agenda_release(&waiting);
    return ok;
}

static void print_table(App *app, const Agenda *agenda) {
    int width = 0;
    for (size_t i = 0; i < agenda->count; i++) {
        int own = text_width(agenda->items[i].name);
        width = own > width && own <= NAME_COLUMNS ? own : width;
    }
    for (size_t i = 0; i < agenda->count; i++) {
        const AgendaItem *row = &agenda->items[i];
        int padding = width - text_width(row->name);
        buffer_add(&app->out, row->urgency == WAITS_FOR_US ? "* " : "  ");
        style_add(&app->out, app->style, row->urgency == WAITS_FOR_US ? INK_BOLD : "0", row->name);
        if (padding < 0) /* a name is typed back, so it is never cut */
            buffer_printf(&app->out, "\n%*s", 2 + width, "");
        buffer_printf(&app->out, "%*s  %s\n", padding < 0 ? 0 : padding, "", row->text);
    }
    buffer_printf(&app->out, "\n%s'%s %s' shows the board.\n",
                  agenda->items[0].urgency == WAITS_FOR_US ? "* waits for you. " : "",
                  app->at_prompt ? "play" : "grasshopper status",
                  agenda->count == 1 && width > 0 ? agenda->items[0].name : "MATCH");
}

static void print_welcome(App *app) {
    buffer_add(&app->out, "No match is being played. To begin:\n\n"
                          "  grasshopper rules            learn the game\n"
                          "  grasshopper play             play the computer, or a friend\n"
                          "  grasshopper new alice bob    two players at this machine\n"
                          "  grasshopper invite bob       play someone elsewhere\n"
                          "  grasshopper receive          take in an invitation\n"
                          "  grasshopper status --all     matches that are over\n"
                          "  grasshopper help             all commands\n");
}

static void print_rows(App *app, const Agenda *agenda) {
    if (app->json) {
        app_reply(app, cJSON_CreateArray());
        for (size_t i = 0; i < agenda->count; i++)
            json_append(app->reply, cJSON_CreateRaw(agenda->items[i].text));
    } else if (args_has(&app->args, OPT_WAITING)) {
        for (size_t i = 0; i < agenda->count; i++)
            buffer_printf(&app->out, "%s\n", agenda->items[i].name);
    } else if (agenda->count > 0) {
        print_table(app, agenda);
        event_list_add(app);
    } else if (event_list_add(app) == 0 && app->status == STATUS_DONE) {
        print_welcome(app);
    }
}

static bool list_matches(App *app) {
    Agenda agenda = {0};
    bool ok = fill_agenda(app, &agenda);
    agenda_sort(&agenda);
    if (ok)
        print_rows(app, &agenda);
    agenda_release(&agenda);
    return ok;
}

static bool show(App *app, StoredMatch *match) {
    announce_state(app, match);
    announce_screen_seen(app, match);
    return true;
}

bool cmd_status(App *app) {
    if (app->args.count == 0)
        return list_matches(app);
    if (args_has(&app->args, OPT_ALL) || args_has(&app->args, OPT_WAITING))
        return app_misused(app, "--all and --waiting list matches, so take no MATCH");
    return pick_and_run(app, stored_is_live, show);
}
