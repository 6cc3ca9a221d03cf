#include "cmd/sync/inbox.h"

#include "cmd/cli/setup.h"
#include "cmd/view/event_screen.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/event/event_code.h"
#include "core/protocol/code.h"
#include "core/text/text.h"
#include "store/event/codes.h"
#include "store/match/intake.h"

enum { MAX_TURNS = 5000, MAX_REPORTS = 20 };

void inbox_release(Inbox *inbox) {
    names_release(&inbox->changed);
    names_release(&inbox->known);
    names_release(&inbox->to_sum_up);
    names_release(&inbox->passed_over);
    names_release(&inbox->invitations);
    names_release(&inbox->begun);
    names_release(&inbox->answered);
    names_release(&inbox->events);
    names_release(&inbox->heard);
    names_release(&inbox->stalled);
    free(inbox->links.items);
}

void inbox_stall(Inbox *inbox, const char *id) {

    names_include(&inbox->stalled, id);
}

bool inbox_refuse(Inbox *inbox) {
    App *app = inbox->app;
    bool fault = error_is_fault(&app->error);
    if (inbox->refused++ == 0)
        inbox->first_refusal = app->error;
    if (inbox->refused <= MAX_REPORTS || fault || app->error.code == ERR_LIMIT)
        app_complain(app);
    return !fault;
}

void inbox_tell(Inbox *inbox, const StoredMatch *match, const char *sentence) {
    App *app = inbox->app;
    app_say(app, "%s: %s", match->name, sentence);
}

/* `receive` goes on to show the board, with the moves and remarks. */
static void tell_entries(Inbox *inbox, const StoredMatch *match, EntryCounts before) {
    const Match *log = &match->copy.log;
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match_counts(log)));) {
        bool stands = game_take(&game, entry);
        bool on_screen = stands && (entry->kind == ENTRY_MOVE || entry->kind == ENTRY_REMARK);
        bool is_plain = entry->kind == ENTRY_ACCEPT && stored_is_in_event(match);
        if (entry->number > before.of[entry->seat] && !is_plain && (inbox->polling || !on_screen))
            inbox_tell(inbox, match, words_full_entry(&log->header, &game, entry, stands));
    }
}

static void tell_other_name(Inbox *inbox, const StoredMatch *match) {
    const Header *header = &match->copy.log.header;
    if (!stored_is_remote(match) || match->game.phase != PHASE_INVITED || !stored_awaits_us(match))
        return;
    const char *own = setup_own_name(inbox->app),
               *invited = header->players[opponent(header->host)];
    if (player_check(own, IGNORED) && !text_equal_folded(own, invited))
        inbox_tell(inbox, match,
                   formatted("this invitation is addressed to %s, and your name here is %s.",
                             invited, own));
}

/* Returns whether how the match stands is still to be told. */
static bool tell_news(Inbox *inbox, const StoredMatch *match, EntryCounts before, bool created) {
    App *app = inbox->app;
    if (inbox->polling && stored_is_others_in_event(match)) { /* they may be hundreds */
        Game was;
        match_replay(&match->copy.log, before, &was);
        if (game_is_over(&match->copy.game) && !game_is_over(&was))
            inbox_tell(inbox, match, screen_standing(match));
        return false;
    }
    if (!created)
        tell_entries(inbox, match, before);
    else if (match->ledger.is_observed)
        inbox_tell(inbox, match, formatted("you now observe this match."));
    else if (!match->game.is_agreed && match->game.phase != PHASE_INVITED)
        inbox_tell(inbox, match, formatted("the whole match has been taken in."));
    else if (match->game.is_agreed || inbox->polling)
        inbox_tell(inbox, match, words_start(&match->copy.log.header));
    if (created && inbox->polling)
        screen_add_advice(&app->out, app->style, match);
    return inbox->polling && !created;
}

void inbox_note_news(Inbox *inbox, const StoredMatch *match, EntryCounts before, bool created) {
    App *app = inbox->app;
    /* `play` itself tells of all that is unread. */
    if (!app->at_prompt && !inbox->is_brief && tell_news(inbox, match, before, created))
        names_include(&inbox->to_sum_up, match->name);
    if (created)
        tell_other_name(inbox, match);
    names_include(&inbox->changed, match->name);
}

void inbox_sum_up(Inbox *inbox) {
    App *app = inbox->app;
    AUTO(StoredMatch) match = {0};
    for (size_t i = 0; i < inbox->to_sum_up.count; i++)
        if (store_load_match(&app->store, inbox->to_sum_up.items[i], &match, IGNORED)) {
            inbox_tell(inbox, &match, screen_standing(&match));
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
    for (size_t i = 0; i < inbox->invitations.count && count < MOST_NAMED; i++) {
        const char *note = inbox->invitations.items[i];
        if (names_contain(&inbox->begun, formatted("%.*s", ID_SIZE - 1, note)))
            continue;
        name = note + ID_SIZE;
        names = formatted("%s%s%s", names, count++ ? ", " : "", name);
    }
    error_set(error, ERR_NO_TURN, "there is no %s for %.130s in '%.600s'", thing,
              setup_own_name(inbox->app), folder->target);
    if (inbox->known.count + inbox->changed.count > 0)
        error_hint(error, "your matches there have been answered; 'grasshopper status' lists them");
    else if (name)
        error_hint(error, "it has one for %s; if that is you: grasshopper config set name %s",
                   names, count == 1 ? words_for_shell(name) : "NAME");
    else
        error_hint(error,
                   "your opponent puts one there with 'grasshopper invite NAME --folder DIR'");
}

static Intake new_intake(const Inbox *inbox) {
    bool shared = (inbox->polling || inbox->is_batch) && !inbox->personal;
    return (Intake){&inbox->app->store, inbox->polling,  shared ? setup_own_name(inbox->app) : NULL,
                    inbox->known_only,  inbox->observes, inbox->folder};
}

/* Returns whether the refusal was no more than that. */
static bool pass_over(Inbox *inbox, const Intake *intake) {
    Error *error = &inbox->app->error;
    if (!intake->is_for_others || inbox->polling)
        return false;
    names_include(&inbox->passed_over, formatted("%s", error->message));
    return true;
}

static void note_taken(Inbox *inbox, const StoredMatch *match, const Intake *intake) {
    if (intake->created || !counts_equal(intake->before, match_counts(&match->copy.log))) {
        inbox_note_news(inbox, match, intake->before, intake->created);
        return;
    }
    names_include(&inbox->known, match->name);
}

static void note_others(Inbox *inbox, const Turn *turn) {
    const Header *header = &turn->header;
    if (header->host == NOBODY)
        return;
    bool has_begun = turn->tails[opponent(header->host)].count > 0;
    const char *note = formatted(has_begun ? "%s" : "%s %s", turn->id.text,
                                 header->players[opponent(header->host)]);
    names_add(has_begun ? &inbox->begun : &inbox->invitations, note);
}

static bool take_turn(Inbox *inbox, const Turn *turn) {
    STRING_SCOPE;
    Error *error = &inbox->app->error;
    Intake intake = new_intake(inbox);
    AUTO(StoredMatch) match = {0};
    bool ok = intake_turn(&intake, turn, &match, error);
    if (ok)
        note_taken(inbox, &match, &intake);
    else
        ok = pass_over(inbox, &intake);
    if (intake.is_for_others && inbox->folder)
        note_others(inbox, turn);
    if (!ok && inbox->polling && intake.is_early) {
        inbox->postponed++;
        ok = true;
    }
    if (!ok && inbox->polling && stored_is_others_in_event(&match) && !match.signs &&
        error->code == ERR_MISSING_TURN)
        error->code = ERR_NO_MATCH; /* our next letter asks for the rest */
    if (!ok && inbox->polling && intake.created && error->code == ERR_SEAT_TAKEN)
        error->code = ERR_NO_MATCH; /* other people's match, in a folder that we share */
    if (!ok && match.name[0] && !intake.created && !error_is_fault(error))
        error_wrap(error, error->code, "%s", match.name);
    return ok;
}

static bool may_fit_later(const Error *error) {
    return error->code == ERR_NO_MATCH || error->code == ERR_MISSING_TURN ||
           error->code == ERR_BEHIND;
}

/* A reply quotes older turns below the newest, so a turn may need one that comes after it. Passes
 * go forwards and backwards until none helps, and a last one reports what is left. */
static bool take_turns(Inbox *inbox, Turn *turns, size_t count) {
    App *app = inbox->app;
    bool sound = true, backwards = false;
    for (bool last = count == 1, done = false; !done; backwards = !backwards) {
        bool helped = false;
        for (size_t i = 0; i < count; i++) {
            Turn *turn = &turns[backwards ? count - 1 - i : i];
            if (!turn->id.text[0])
                continue;
            bool taken = take_turn(inbox, turn);
            if (!taken && !last && may_fit_later(&app->error))
                continue;
            if (!taken && !(inbox->polling && app->error.code == ERR_NO_MATCH))
                sound &= inbox_refuse(inbox);
            helped |= taken;
            turn_release(turn);
        }
        done = last;
        last = !helped;
    }
    return sound;
}

/* Returns whether the store is sound. A relay brings the same letter again and again. */
static bool take_event_code(Inbox *inbox, const Buffer *bytes) {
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
    names_include(&inbox->events, stored.event.id.text);
    return true;
}

static size_t read_turns(Inbox *inbox, const char *cursor, Turn **turns, bool *sound) {
    Error *error = &inbox->app->error;
    size_t count = 0, capacity = 0;
    for (unsigned seen = 0; *sound && code_is_next(cursor); seen++) {
        Turn turn = {0};
        inbox->found++;
        if (seen == MAX_TURNS) {
            error_set(error, ERR_LIMIT, "there is a limit of %d turn codes at once", MAX_TURNS);
            inbox_refuse(inbox);
            break;
        }
        bool is_whole = code_unwrap(&cursor, &turn.bytes, error);
        if (is_whole && event_code_is_in(&turn.bytes)) {
            *sound = take_event_code(inbox, &turn.bytes);
            turn_release(&turn);
            continue;
        }
        if (is_whole && turn_parse(&turn, error)) {
            *turns = array_grow(*turns, count, &capacity, sizeof turn);
            (*turns)[count++] = turn;
        } else {
            *sound = inbox_refuse(inbox);
            turn_release(&turn);
        }
    }
    return count;
}

bool inbox_take_codes(Inbox *inbox, const char *text, size_t length) {
    AUTO(Buffer) letters = {0};
    Turn *turns = NULL;
    code_sift(&letters, text, length);
    bool sound = true;
    size_t count = read_turns(inbox, buffer_text(&letters), &turns, &sound);
    for (size_t i = 1; i < count; i++)
        inbox->is_batch |= strcmp(turns[i].id.text, turns[0].id.text) != 0;
    sound &= take_turns(inbox, turns, count);
    free(turns);
    return sound;
}

bool inbox_take_match_file(Inbox *inbox, const Buffer *text) {
    Error *error = &inbox->app->error;
    Intake intake = new_intake(inbox);
    AUTO(StoredMatch) match = {0};
    inbox->found++;
    bool ok = text->length <= MAX_MATCH_BYTES
                  ? intake_match_file(&intake, text, &match, error)
                  : FAIL(error, ERR_LIMIT, "a match file has a limit of 8 MB");
    if (ok)
        note_taken(inbox, &match, &intake);
    else
        ok = pass_over(inbox, &intake);
    return ok || inbox_refuse(inbox);
}
