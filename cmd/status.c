
#include "cmd/cli/agenda.h"
#include "cmd/cli/event_show.h"
#include "cmd/cli/staleness.h"
#include "cmd/commands.h"
#include "cmd/view/summary.h"
#include "store/match/delivery.h"
#include "store/match/unread.h"

typedef struct {
    Agenda agenda;
    bool may_be_stale;
} Listing;

static bool is_listed(const App *app, const StoredMatch *match) {
    if (args_has(&app->args, OPT_WAITING))
        return stored_awaits_us(match);
    if (stored_is_others_in_event(match) && !app->json && !args_has(&app->args, OPT_ALL))
        return delivery_needs_sending(match) || delivery_has_bounced(match);
    return args_has(&app->args, OPT_ALL) || stored_is_live(match) || stored_awaits_sequel(match) ||
           delivery_needs_sending(match) || unread_next_remark(match, NULL);
}

static bool add_match(App *app, StoredMatch *match, void *context) {
    Listing *listing = context;
    Buffer text = {0};
    if (!is_listed(app, match))
        return true;
    if (app->json)
        json_print(&text, state_full(match));
    else
        summary_add(&text, match);
    listing->may_be_stale |= !app->json && staleness_concerns(app, match);
    return agenda_add(&listing->agenda, match, &text, &app->error);
}

static bool fill_listing(App *app, Listing *listing) {
    Agenda waiting = {0};
    if (args_has(&app->args, OPT_ALL) || !args_has(&app->args, OPT_WAITING))
        return pick_each(app, args_has(&app->args, OPT_ALL) ? PICK_ALL : PICK_LIVE, add_match,
                         listing);
    bool ok = agenda_add_waiting(app, PICK_LIVE, app->json ? &waiting : &listing->agenda);
    for (size_t i = 0; ok && i < waiting.count; i++)
        ok = pick_each_of(app, &(Names){(char *[]){waiting.items[i].name}, 1}, PICK_LIVE, add_match,
                          listing);
    agenda_release(&waiting);
    return ok;
}

static void add_key(App *app, const Agenda *agenda) {
    buffer_printf(&app->out, "\n%s'%s %s' shows the board.\n",
                  agenda->items[0].urgency == WAITS_FOR_US ? "* waits for you. " : "",
                  app->at_prompt ? "play" : "grasshopper status",
                  agenda->count == 1 ? agenda->items[0].name : "MATCH");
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
        agenda_show(app, agenda);
        add_key(app, agenda);
        event_list_add(app);
    } else if (event_list_add(app) == 0 && app->status == STATUS_DONE) {
        print_welcome(app);
    }
}

static bool list_matches(App *app) {
    Listing listing = {0};
    bool ok = fill_listing(app, &listing);
    agenda_sort(&listing.agenda);
    if (ok)
        print_rows(app, &listing.agenda);
    if (ok && listing.may_be_stale && !args_has(&app->args, OPT_WAITING))
        staleness_tell(app);
    agenda_release(&listing.agenda);
    return ok;
}

static bool show(App *app, StoredMatch *match) {
    announce_state(app, match);
    if (staleness_concerns(app, match))
        staleness_tell(app);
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
