/* status: showing one match's board, or listing the matches in the order in which they wait. */
#include "cmd/cli/event_show.h"
#include "cmd/commands.h"
#include "cmd/view/summary.h"
#include "store/match/unread.h"

typedef struct {
    Agenda agenda;
    bool awaits_fetch; /* so the first match with a source ends the listing */
    bool has_source;
    Time synced; /* the oldest fetch among the matches that have a source */
} Listing;

static void tell_age(App *app, Time synced) {
    if (app_has(app, OPT_OFFLINE) && !app_has(app, OPT_WAITING))
        app_say(app, "This is %s.", fetch_age(synced));
}

static bool is_listed(const App *app, const StoredMatch *match) {
    if (app_has(app, OPT_WAITING))
        return stored_awaits_us(match);
    if (stored_is_others_in_event(match) && !app->json && !app_has(app, OPT_ALL))
        return delivery_has_bounced(match);
    return app_has(app, OPT_ALL) || stored_is_live(match) || stored_awaits_next_game(match) ||
           delivery_needs_sending(match) || unread_next_remark(match, NULL) ||
           unread_has_result(match);
}

static bool add_match(App *app, StoredMatch *match, void *context) {
    Listing *listing = context;
    AUTO(Buffer) text = {0};
    if (!match->archived && fetch_has_source(app, match)) {
        listing->synced =
            listing->has_source ? time_min(listing->synced, match->synced) : match->synced;
        listing->has_source = true;
    }
    if (listing->has_source && listing->awaits_fetch)
        return false;
    if (!is_listed(app, match))
        return true;
    if (app->json)
        json_print(&text, state_full(match));
    else
        summary_add(&text, app->style, match);
    agenda_add(&listing->agenda, match, buffer_text(&text));
    return true;
}

static bool add_all(App *app, Listing *listing, unsigned flags) {
    return pick_each(app, flags | (app_has(app, OPT_ALL) ? PICK_ALL : PICK_LIVE), add_match,
                     listing);
}

static bool fill_listing(App *app, Listing *listing) {
    AUTO(Agenda) waiting = {0};
    if (app_has(app, OPT_ALL) || !app_has(app, OPT_WAITING))
        return add_all(app, listing, 0);
    if (!agenda_add_waiting(app, PICK_LIVE, app->json ? &waiting : &listing->agenda))
        return false;
    AUTO(Names) names = {0}; /* only --json needs these matches loaded */
    FOR_EACH (item, &waiting)
        names_add(&names, item->name);
    return pick_each_of(app, &names, PICK_LIVE, add_match, listing);
}

static void print_welcome(App *app) {
    app_print(app, "No match is being played. To begin:\n\n"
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
        FOR_EACH (item, agenda)
            json_append(app->reply, cJSON_CreateRaw(item->text));
    } else if (app_has(app, OPT_WAITING)) {
        FOR_EACH (item, agenda)
            app_print(app, "%s\n", item->name);
    } else if (agenda->count > 0) {
        agenda_show(app, agenda);
        app_print(app, "\n%s'%s %s' shows the board.\n",
                  agenda->items[0].urgency == WAITS_FOR_US ? "* waits for you. " : "",
                  app->at_prompt ? "play" : "grasshopper status",
                  agenda->count == 1 ? agenda->items[0].name : "MATCH");
        event_list_add(app);
    } else if (event_list_add(app) == 0 && app->status == STATUS_DONE) {
        print_welcome(app);
    }
}

/* Only the matches can tell whether there is anything to fetch. So that a store with no source is
 * read just once, a first listing is begun, and stands if it meets neither a source nor damage. */
static bool fetch_and_fill(App *app, Listing *listing) {
    bool has_source = fetch_may_bring_matches(app);
    if (!has_source) {
        listing->awaits_fetch = true;
        if (add_all(app, listing, PICK_QUIETLY) && app->status == STATUS_DONE)
            return true;
        has_source = listing->has_source;
        agenda_release(&listing->agenda);
        *listing = (Listing){0};
    }
    if (has_source) {
        if (!fetch_briefly(app, (FetchScope){.is_whole_store = true, .only_shows = true}))
            return false;
        loop_follow_up_all(app);
    }
    if (app_has(app, OPT_WAITING))
        buffer_release(&app->out); /* its output is names alone */
    return fill_listing(app, listing);
}

static bool list_matches(App *app) {
    Listing listing = {0};
    bool ok =
        fetch_is_wanted_to_show(app) ? fetch_and_fill(app, &listing) : fill_listing(app, &listing);
    agenda_sort(&listing.agenda);
    if (ok) {
        print_rows(app, &listing.agenda);
        if (listing.has_source)
            tell_age(app, listing.synced);
    }
    agenda_release(&listing.agenda);
    return ok;
}

static bool show_match(App *app, const char *word) {
    AUTO(StoredMatch) match = {0};
    bool is_picked = fetch_is_wanted_to_show(app)
                         ? intent_pick_to_show(app, word, loop_follow_up, &match)
                         : pick_as_stored(app, word, stored_is_live, &match);
    if (!is_picked || !advance_if_interrupted(app, &match))
        return false;
    announce_state(app, &match);
    if (fetch_has_source(app, &match))
        tell_age(app, match.synced);
    announce_screen_seen(app, &match);
    return true;
}

bool cmd_status(App *app) {
    if (app_has(app, OPT_FETCH) && app_has(app, OPT_OFFLINE))
        return app_misused(app, "give --fetch or --offline, not both");
    if (app->args.count == 0)
        return list_matches(app);
    if (app_has(app, OPT_ALL) || app_has(app, OPT_WAITING))
        return app_misused(app, "--all and --waiting list matches, so take no MATCH");
    return show_match(app, app_shift(app));
}
