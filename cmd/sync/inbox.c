#include "cmd/sync/inbox.h"

#include "cmd/cli/setup.h"
#include "cmd/view/event_table.h"
#include "cmd/view/message.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/event/event_code.h"
#include "core/protocol/code.h"
#include "core/text/text.h"
#include "store/delivery/findings.h"
#include "store/event/exchange.h"
#include "store/match/index.h"
#include "store/match/intake.h"

enum { MAX_TURNS = 5000, MAX_REPORTS = 20 };

void inbox_release(Inbox *inbox) {
    Names *const lists[] = {&inbox->changed,     &inbox->known,  &inbox->answered,
                            &inbox->to_sum_up,   &inbox->events, &inbox->passed_over,
                            &inbox->invitations, &inbox->begun,  &inbox->stalled,
                            &inbox->heard};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        names_release(lists[i]);
    free(inbox->links.items);
}

/* Telling */

bool inbox_refuse(Inbox *inbox) {
    App *app = inbox->app;
    bool fault = error_is_fault(&app->error);
    if (inbox->refused++ == 0)
        inbox->first_refusal = app->error;
    if (inbox->refused <= MAX_REPORTS || fault || app->error.code == ERR_LIMIT)
        app_complain(app);
    return !fault;
}

void inbox_tell(const Incoming *incoming, const char *format, ...) {
    va_list args;
    va_start(args, format);
    app_say(incoming->inbox->app, "%s: %s", incoming->match.name, formatted_from(format, args));
    va_end(args);
}

static void tell_entries(const Incoming *incoming) {
    const Match *log = &incoming->match.copy.log;
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match_counts(log)));) {
        bool stands = game_take(&game, entry);
        Entry news = stored_as_news(&incoming->match, entry);
        /* `receive` goes on to show the board, with the moves and remarks. */
        bool is_shown_later = !incoming->inbox->polling && stands &&
                              (entry->kind == ENTRY_MOVE || entry->kind == ENTRY_REMARK);
        bool is_formality = entry->kind == ENTRY_ACCEPT && stored_is_in_event(&incoming->match);
        if (entry->number > incoming->before.of[entry->seat] && !is_formality && !is_shown_later)
            inbox_tell(incoming, "%s", words_full_entry(&log->header, &game, &news, stands));
    }
}

static void tell_of_new_match(const Incoming *incoming) {
    const StoredMatch *match = &incoming->match;
    App *app = incoming->inbox->app;
    bool polling = incoming->inbox->polling;
    if (match->ledger.is_observed)
        inbox_tell(incoming, "you now observe this match.");
    else if (!match->game.is_agreed && match->game.phase != PHASE_INVITED)
        inbox_tell(incoming, "the whole match has been taken in.");
    else if (match->game.is_agreed || polling)
        inbox_tell(incoming, "%s", words_start(stored_header(match)));
    if (polling)
        screen_add_advice(&app->out, app->style, match);
}

/* An event's other games may be hundreds, so only their ends are told. */
static void tell_if_ended(const Incoming *incoming) {
    const StoredMatch *match = &incoming->match;
    Game was;
    match_replay(&match->copy.log, incoming->before, &was);
    if (game_is_over(&match->copy.game) && !game_is_over(&was))
        inbox_tell(incoming, "%s", screen_standing(match));
}

static void tell_if_for_other_name(const Incoming *incoming) {
    const StoredMatch *match = &incoming->match;
    const Header *header = stored_header(match);
    const App *app = incoming->inbox->app;
    if (setup_is_for_other_name(app, match))
        inbox_tell(incoming, "this invitation is addressed to %s, and your name here is %s.",
                   header->players[opponent(header->host)], setup_own_name(app));
}

static void tell_news(const Incoming *incoming) {
    Inbox *inbox = incoming->inbox;
    if (inbox->app->at_prompt || inbox->is_brief) {
        /* The command tells of all that is unread. */
    } else if (inbox->polling && stored_is_others_in_event(&incoming->match)) {
        tell_if_ended(incoming);
    } else if (incoming->is_new_match) {
        tell_of_new_match(incoming);
    } else {
        tell_entries(incoming);
        if (inbox->polling)
            names_include(&inbox->to_sum_up, incoming->match.name);
    }
    if (incoming->is_new_match)
        tell_if_for_other_name(incoming);
}

void inbox_sum_up(Inbox *inbox) {
    App *app = inbox->app;
    AUTO(StoredMatch) match = {0};
    FOR_EACH_NAME (name, &inbox->to_sum_up)
        if (store_load_match(&app->store, name, &match, IGNORED)) {
            app_say(app, "%s: %s", name, screen_standing(&match));
            screen_add_advice(&app->out, app->style, &match);
        }
    names_release(&inbox->to_sum_up);
    app_flush(app);
}

void inbox_explain_empty_folder(const Inbox *inbox, const Route *folder, const char *thing,
                                Error *error) {
    enum { MOST_NAMED = 3 };
    const char *names = "";
    const char *name = NULL;
    int count = 0;
    if (inbox->for_other_key.message[0]) {
        *error = inbox->for_other_key;
        return;
    }
    for (size_t i = 0; i < inbox->invitations.count && count < MOST_NAMED; i++) {
        const char *note = inbox->invitations.items[i];
        if (names_contain(&inbox->begun, formatted("%.*s", ID_SIZE - 1, note)))
            continue;
        name = note + ID_SIZE;
        names = formatted("%s%s%s", names, count++ ? ", " : "", name);
    }
    error_set(error, ERR_NO_TURN, "there is no %s for %.130s in '%.600s'", thing,
              setup_own_name(inbox->app), strchr(route_shared_spec(folder).text, '+') + 1);
    if (name)
        error_hint(error, "it has one for %s; if that is you: grasshopper config set name %s",
                   names, count == 1 ? words_for_shell(name) : "NAME");
    else if (inbox->known.count + inbox->changed.count > 0)
        error_hint(error, "you have your matches there already; 'grasshopper status' lists them");
    else if (inbox->events.count > 0)
        error_hint(error, "it has an event, in which you play by 'grasshopper event join'");
    else
        error_hint(error,
                   "your opponent puts one there with 'grasshopper invite NAME --%s'; on a new "
                   "device of yours, use 'backup load'",
                   folder->kind == ROUTE_FOLDER ? "folder DIR" : "git URL");
}

/* Taking anything in */

bool inbox_may_have(Inbox *inbox, const char *id) {
    Store *store = &inbox->app->store;
    char name[NAME_SIZE] = "";
    if (!inbox->has_ids)
        inbox->has_ids = store_map_ids(store, IGNORED);
    store_find_mapped(store, id, name);
    return name[0] || !inbox->has_ids;
}

static bool load_match(Incoming *incoming, const char *id) {
    if (incoming->inbox->polling && !inbox_may_have(incoming->inbox, id))
        return FAIL(incoming->error, ERR_NO_MATCH, "no match here has the id %.8s", id);
    return txn_load(&incoming->txn, id, &incoming->match, incoming->error);
}

static bool apply_and_tell(Incoming *incoming, const InboxKind *kind, const char *id, void *item) {
    Inbox *inbox = incoming->inbox;
    StoredMatch *match = &incoming->match;
    Error *error = incoming->error;
    if (!app_begin(inbox->app, &incoming->txn))
        return false;
    if (!load_match(incoming, id) && !(kind->takes_unknown_match && error->code == ERR_NO_MATCH))
        return false;
    incoming->before = stored_counts(match);
    if (!kind->apply(incoming, item))
        return false;
    if (incoming->is_dismissed)
        return true;
    if (incoming->is_new_match || !counts_equal(incoming->before, stored_counts(match))) {
        tell_news(incoming);
        names_include(&inbox->changed, match->name);
    } else if (incoming->is_repeat) {
        names_include(&inbox->known, match->name);
        return true;
    }
    return !kind->tell || kind->tell(incoming, item);
}

static bool report_refusal(const Incoming *incoming, PolledRefusal rule) {
    const Error *error = incoming->error;
    AUTO(Buffer) message = {0};
    if (!incoming->inbox->polling || error_is_fault(error))
        return inbox_refuse(incoming->inbox);
    if (error->code == ERR_NO_MATCH || error->code == ERR_BLOCKED || rule == REFUSAL_IS_PASSED_OVER)
        return true;
    if (rule == REFUSAL_IS_ERROR)
        return inbox_refuse(incoming->inbox);
    text_add_clean(&message, error->message);
    inbox_tell(incoming, "%s%s%s", buffer_text(&message), error->hint[0] ? "; " : "", error->hint);
    return true;
}

bool inbox_take(Inbox *inbox, const InboxKind *kind, const char *id, void *item) {
    STRING_SCOPE;
    Incoming incoming = {inbox, &inbox->app->error};
    if (names_contain(&inbox->stalled, id))
        return false;
    bool ok = apply_and_tell(&incoming, kind, id, item);
    txn_end(&incoming.txn);
    bool sound = ok || report_refusal(&incoming, kind->polled_refusal);
    if (!sound)
        names_include(&inbox->stalled, id);
    stored_release(&incoming.match);
    return sound;
}

/* Turns and match files */

typedef struct {
    Arrival arrival;
    bool may_wait; /* for another turn in the same text */
    bool waits;
} Copy;

/* A folder's invitations to other names make the hint for a user who finds none there. */
static void note_others_turn(Inbox *inbox, const Turn *turn) {
    Side invited = opponent(turn->header.host);
    if (turn->header.host == NOBODY)
        return;
    if (turn->tails[invited].count > 0)
        names_add(&inbox->begun, turn->id.text);
    else
        names_add(&inbox->invitations,
                  formatted("%s %s", turn->id.text, turn->header.players[invited]));
}

/* Returns whether the refusal of a turn or a match file is nothing to report. */
static bool dismiss(Incoming *incoming, const Intake *intake, Copy *copy) {
    Inbox *inbox = incoming->inbox;
    const StoredMatch *match = &incoming->match;
    ErrorCode code = incoming->error->code;
    if (intake->is_for_others && inbox->is_brief && inbox->source && copy->arrival.turn)
        note_others_turn(inbox, copy->arrival.turn);
    if (intake->is_for_others && !inbox->polling) {
        names_include(&inbox->passed_over, incoming->error->message);
        return true;
    }
    if (inbox->polling && code == ERR_NEW_KEY) { /* it may be for a namesake, so it is no error */
        inbox->for_other_key = *incoming->error;
        if (!inbox->is_brief)
            app_warn(inbox->app, "%s; %s", incoming->error->message, incoming->error->hint);
        return true;
    }
    if (inbox->polling && intake->is_early) {
        inbox->has_ids = false;
        inbox->postponed++;
        return true;
    }
    copy->waits =
        copy->may_wait && (code == ERR_NO_MATCH || code == ERR_MISSING_TURN || code == ERR_BEHIND);
    /* In an event, our next code asks for the turns that we lack of other people's games. */
    bool will_be_asked_for =
        code == ERR_MISSING_TURN && stored_is_others_in_event(match) && !match->signs;
    bool is_others_in_our_folder = code == ERR_SEAT_TAKEN && intake->created;
    return copy->waits || (inbox->polling && (will_be_asked_for || is_others_in_our_folder));
}

static bool apply_copy(Incoming *incoming, void *item) {
    Inbox *inbox = incoming->inbox;
    Error *error = incoming->error;
    Copy *copy = item;
    bool is_shared = (inbox->polling || inbox->is_batch) && !inbox->personal;
    Intake intake = {.polled = inbox->polling,
                     .only_for = is_shared ? setup_own_name(inbox->app) : NULL,
                     .known_only = inbox->known_only,
                     .observes = inbox->observes,
                     .source = inbox->source,
                     .held = inbox->held};
    if (intake_take(&intake, &incoming->txn, &copy->arrival, &incoming->match, error)) {
        incoming->is_new_match = intake.created;
        inbox->has_ids &= !intake.created;
        incoming->is_repeat = true; /* unless it has brought entries */
        return true;
    }
    incoming->is_dismissed = dismiss(incoming, &intake, copy);
    if (copy->arrival.turn && incoming->match.name[0] && !intake.created && !error_is_fault(error))
        error_wrap(error, error->code, "%s", incoming->match.name);
    return incoming->is_dismissed;
}

static const InboxKind copies = {REFUSAL_IS_ERROR, .takes_unknown_match = true,
                                 .apply = apply_copy};

bool inbox_take_match_file(Inbox *inbox, const Buffer *text) {
    AUTO(SignedMatch) file = {0};
    Copy copy = {0};
    inbox->found++;
    if (!arrival_of_file(&copy.arrival, text, &file, &inbox->app->error))
        return inbox_refuse(inbox);
    return inbox_take(inbox, &copies, file.id.text, &copy);
}

/* Codes */

typedef struct {
    Turn *items; /* one that has been dealt with is released, and so has no id */
    size_t count, capacity;
    bool sound;
} Turns;

/* Returns whether it has dealt with any. With `may_wait`, a turn that needs another is kept. */
static bool apply_turns(Inbox *inbox, Turns *turns, bool backwards, bool may_wait) {
    bool has_progressed = false;
    for (size_t i = 0; i < turns->count; i++) {
        Turn *turn = &turns->items[backwards ? turns->count - 1 - i : i];
        Copy copy = {arrival_of_turn(turn), may_wait};
        if (!turn->id.text[0])
            continue;
        if (!inbox_take(inbox, &copies, turn->id.text, &copy))
            turns->sound = false;
        if (copy.waits)
            continue;
        has_progressed = true;
        turn_release(turn);
    }
    return has_progressed;
}

/* A relay brings the same code again and again, and one of an event that is not ours is no error.
 */
static bool take_event_code(Inbox *inbox, const Buffer *bytes) {
    STRING_SCOPE;
    App *app = inbox->app;
    EventIntake intake = {&app->store, inbox->polling ? setup_own_name(app) : NULL};
    StoredEvent stored;
    if (inbox->known_only)
        return true;
    if (!event_codes_take(&intake, bytes, &stored, &app->error))
        return (inbox->polling && app->error.code == ERR_NO_EVENT) || inbox_refuse(inbox);
    if (intake.is_new && inbox->polling) {
        app_say(app, "%s: %s invites you to an event.", stored.name, stored.event.roster.organiser);
        event_screen_add_advice(&app->out, app->style, &stored);
    }
    if (intake.is_denied && (inbox->polling || !stored_event_takes_part(&stored)))
        app_say(app, "%s: %s", stored.name, event_words_denial(&stored, &intake.denial));
    names_include(&inbox->events, stored.event.id.text);
    return true;
}

/* Takes the events' codes at once, and collects the turns. */
static void read_codes(Inbox *inbox, const char *text, size_t length, Turns *turns) {
    Error *error = &inbox->app->error;
    AUTO(Buffer) letters = {0};
    code_sift(&letters, text, length);
    const char *cursor = buffer_text(&letters);
    for (unsigned seen = 0; turns->sound && code_is_next(cursor); seen++) {
        AUTO(Turn) turn = {0};
        inbox->found++;
        if (seen == MAX_TURNS) {
            error_set(error, ERR_LIMIT, "there is a limit of %d turn codes at once", MAX_TURNS);
            inbox_refuse(inbox);
            break;
        }
        bool is_whole = code_unwrap(&cursor, &turn.bytes, error);
        if (is_whole && event_code_is_in(&turn.bytes)) {
            turns->sound = take_event_code(inbox, &turn.bytes);
        } else if (is_whole && turn_parse(&turn, error)) {
            ARRAY_APPEND(turns, turn);
            turn = (Turn){0};
        } else {
            turns->sound = inbox_refuse(inbox);
        }
    }
}

bool inbox_take_codes(Inbox *inbox, const char *text, size_t length) {
    Turns turns = {.sound = true};
    read_codes(inbox, text, length, &turns);
    FOR_EACH (turn, &turns)
        inbox->is_batch |= !same_text(turn->id.text, turns.items[0].id.text);
    /* A reply quotes older turns below the newest, so a turn may need one that comes after it. */
    bool backwards = false;
    while (turns.count > 1 && apply_turns(inbox, &turns, backwards, true))
        backwards = !backwards;
    apply_turns(inbox, &turns, false, false); /* which reports those that fit nowhere */
    free(turns.items);
    return turns.sound;
}

/* Asking for more */

static bool apply_asking(Incoming *incoming, void *has) {
    delivery_note_asking(&incoming->match, incoming->inbox->source, *(const EntryCounts *)has);
    return txn_save(&incoming->txn, &incoming->match, incoming->error);
}

bool inbox_take_asking(Inbox *inbox, const char *text) {
    static const InboxKind askings = {REFUSAL_IS_PASSED_OVER, .apply = apply_asking};
    EntryCounts has;
    Id id;
    return !inbox->source || !message_parse_asking(text, &id, &has) ||
           inbox_take(inbox, &askings, id.text, &has);
}
