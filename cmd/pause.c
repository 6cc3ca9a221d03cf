/* pause and resume: stopping and restarting the clocks of one match, or of all. */
#include "cmd/commands.h"

#include "cmd/sync/advance.h"
#include "store/event/stored_event.h"

/* A length of time or a date, perhaps after "for" or "until". */
static bool parse_end(const char *text, Time *end) {
    if (scan_word(&text, "for") || scan_word(&text, "until"))
        text += strspn(text, " ");
    if (parse_span(text, end)) {
        *end += time_now();
        return true;
    }
    return (timestamp_parse(text, end) && *end > 0) || time_parse_local(text, end);
}

/* Whether the first word is a match. A match that is called "week" still is one. */
static bool begins_with_match(App *app) {
    Time end;
    if (app->args.count == 0)
        return false;
    return !parse_end(app_words(app), &end) ||
           (app->args.count == 1 && pick_knows(app, app->args.words[0]));
}

/* Reads --until, or else the words that are left. Leaves `*end` alone without either. */
static bool read_end(App *app, Time *end) {
    const char *option = app_value(app, OPT_UNTIL), *words = app_words(app);
    const char *text = option ? option : words;
    if (option && words[0])
        return app_misused(app, formatted("'%.40s' has no place beside --until", words));
    return (!option && !words[0]) || parse_end(text, end) ||
           FAIL(&app->error, ERR_USAGE, "the end of a pause is %s; not '%.40s'",
                option_specs[OPT_UNTIL].summary, text);
}

static bool is_on_leave(const StoredMatch *match, Side seat) {
    return stored_is_in_play(match) && stored_plays(match, seat) &&
           clock_paused_until(&match->game.clock, seat, time_now());
}

static bool is_on_holiday(const App *app) {
    return holiday_load(&app->store).until > time_now();
}

static bool may_resume(const StoredMatch *match) {
    return is_on_leave(match, WHITE) || is_on_leave(match, BLACK);
}

static bool may_pause(const StoredMatch *match) {
    return stored_is_in_play(match) && (match->role || stored_lacks_key(match)) &&
           (stored_is_in_event(match) || !header_has_computer(stored_header(match)));
}

static bool choose_seat(App *app, const StoredMatch *match, Entry *entry) {
    if (!act_seat(app, match, entry))
        return false;
    if (entry->kind == ENTRY_RESUME && !app_has(app, OPT_AS) &&
        is_on_leave(match, opponent(entry->seat)))
        entry->seat = opponent(entry->seat);
    return true;
}

/* A new pause replaces the one that is running. */
static bool add_pause(App *app, Txn *txn, StoredMatch *match, const Act *act) {
    Entry resume = {.seat = act->entry.seat, .kind = ENTRY_RESUME, .text = ""};
    if (is_on_leave(match, resume.seat) && !act_add(app, txn, match, resume))
        return false;
    if (act_add(app, txn, match, act->entry))
        return true;
    if (app->error.code == ERR_NO_LEAVE && act->entry.value)
        error_hint(&app->error, "choose an earlier date, or give none to use all of it");
    return false;
}

typedef struct {
    MatchFilter filter;
    Act act;
    bool is_for_all;
    Names saved;      /* when it is for all */
    bool has_pending; /* one of those has something to send */
    Time latest;      /* when the last of their pauses ends */
} Change;

/* A refusal in one match is reported, and must not leave the clocks of the others running. */
static bool change_one_of_all(App *app, StoredMatch *match, void *context) {
    Change *change = context;
    if (!change->filter(match))
        return true;
    app->seat = act_own_seat(app, match); /* a holiday from all matches is the user's own */
    if (!act_save(app, match, change->act)) {
        error_wrap(&app->error, app->error.code, "%s", match->name);
        app_complain(app);
        return true;
    }
    app_say(app, "%s:%s%s", match->name, change->act.entry.kind == ENTRY_RESUME ? " Resumed." : "",
            screen_clock(" ", match));
    change->has_pending |= delivery_is_pending(match);
    change->latest =
        time_max(change->latest, clock_paused_until(&match->game.clock, NOBODY, match->now));
    names_include(&change->saved, match->name);
    return true;
}

static bool report_one_of_all(App *app, StoredMatch *match, void *states) {
    if (match->ledger.routes.count > 0 && !delivery_is_pending(match) &&
        !match->ledger.guest.stopped)
        app_print(app, "%s: delivered.\n", match->name);
    announce_sent(app, match);
    json_append(states, app->reply);
    app->reply = NULL;
    return true;
}

/* Without an end of its own, the holiday lasts as long as the longest pause. */
static bool save_holiday(App *app, const Change *change) {
    const Entry *entry = &change->act.entry;
    AUTO(Txn) txn = {0};
    Time until = entry->kind == ENTRY_RESUME ? 0 : entry->value ? entry->value : change->latest;
    if (until && change->saved.count == 0 && app->status != STATUS_DONE)
        return true; /* every match has refused it */
    if (until <= time_now() && (entry->kind == ENTRY_PAUSE || !holiday_load(&app->store).until))
        return true;
    if (!app_begin(app, &txn) ||
        !holiday_save(&app->store, (Holiday){until ? txn.now : 0, until}, &app->error))
        return false;
    if (until)
        app_say(app,
                "A game with a clock that begins before %s is paused too. If you are back "
                "sooner: grasshopper resume",
                words_deadline(until));
    else
        app_say(app, "Your holiday is over.");
    return true;
}

static void tell_of_next_game(App *app, StoredMatch *match, Advanced advanced, Sync *sync) {
    (void)sync;
    if (advanced.is_new)
        app_say(app, "%s: the series goes on here.%s", match->name, screen_clock(" ", match));
}

static bool tell_in_invitation(App *app, StoredMatch *match) {
    Txn txn;
    if (match->ledger.routes.count == 0) {
        app_say(app,
                "%s: your invitation is open. To tell of your holiday, pass on its code again: "
                "grasshopper code %s",
                match->name, match->name);
        return true;
    }
    bool opened = app_open(app, &txn, match);
    delivery_send_again(match);
    return txn_close(&txn, match, opened, &app->error);
}

static bool cover_coming_game(App *app, StoredMatch *match, void *context) {
    Change *change = context;
    Advance how = {DUE_NEXT_GAME | DUE_HOLIDAY, .tell = tell_of_next_game};
    bool is_invitation = stored_invites_into_holiday(match);
    if (!is_invitation && !stored_owes_next_game(match))
        return true;
    change->has_pending = true;
    return is_invitation ? tell_in_invitation(app, match) : advance_match(app, match, how);
}

/* All are saved before any is sent, so that neither a slow server nor Ctrl-C leaves a clock
 * running.
 */
static bool change_all(App *app, Change change) {
    if (!fetch_briefly(app, (FetchScope){.is_whole_store = true}))
        return false;
    if (devices_load(&app->store, &app->settings) && !sync_has_read_all(app->sync) &&
        !act_take_risk(app, "in some matches", "the latest turns may not have been fetched"))
        return false;
    bool ends_holiday = change.act.entry.kind == ENTRY_RESUME && is_on_holiday(app);
    cJSON *states = cJSON_CreateArray();
    AUTO(Names) events = {0};
    bool ok = pick_each(app, PICK_LIVE, change_one_of_all, &change) && save_holiday(app, &change) &&
              pick_each(app, PICK_AS_STORED | PICK_QUIETLY, cover_coming_game, &change) &&
              stored_event_list(&app->store, &events, &app->error);
    if (change.has_pending || events.count > 0)
        announce_send(app, NULL);
    ok = ok && pick_each_of(app, &change.saved, PICK_AS_STORED, report_one_of_all, states);
    if (change.saved.count == 0 && app->status == STATUS_DONE && !change.act.entry.value &&
        !ends_holiday)
        app_print(app, "There is no match to %s.\n", app->command);
    app_reply(app, states);
    names_release(&change.saved);
    return ok;
}

static bool change_leave(App *app, const char *word, Change change) {
    AUTO(StoredMatch) match = {0};
    EntryKind kind = change.act.entry.kind;
    if (change.is_for_all)
        return word ? app_misused(app, "give a match or --all, not both") : change_all(app, change);
    return loop_pick(app, word, change.filter, kind, &match) &&
           (kind == ENTRY_RESUME || act_settle_seat(app, &match, false)) &&
           loop_change(app, &match, change.act);
}

bool cmd_pause(App *app) {
    Change change = {may_pause, {{.kind = ENTRY_PAUSE}, choose_seat, .add = add_pause}};
    change.is_for_all = app_has(app, OPT_ALL);
    const char *word = begins_with_match(app) ? app_shift(app) : NULL;
    return read_end(app, &change.act.entry.value) && change_leave(app, word, change);
}

/* Whoever resumes during a holiday, and names no match, is back from it. A script that reads
 * JSON expects one match's state, and has to say --all. */
bool cmd_resume(App *app) {
    Change change = {may_resume, {{.kind = ENTRY_RESUME}, choose_seat}};
    const char *word = app_shift(app);
    change.is_for_all = app_has(app, OPT_ALL) || (!word && !app->json && is_on_holiday(app));
    if (!change_leave(app, word, change))
        return false;
    if (is_on_holiday(app))
        app_warn(app, "your holiday goes on elsewhere; 'grasshopper resume --all' ends it");
    return true;
}
