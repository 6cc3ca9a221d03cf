#include "cmd/post/inbox.h"

#include <stdlib.h>
#include <string.h>

#include "cmd/cli/setup.h"
#include "cmd/post/mail/parse.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/protocol/code.h"
#include "core/protocol/match_json.h"
#include "core/text/text.h"
#include "store/match/intake.h"

enum { MAX_TURNS = 5000, MAX_REPORTS = 20 };

void inbox_release(Inbox *inbox) {
    names_release(&inbox->changed);
    names_release(&inbox->known);
    names_release(&inbox->answered);
    names_release(&inbox->responded);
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

void inbox_tell(Inbox *inbox, Buffer *sentence) {
    App *app = inbox->app;
    Buffer line = {0};
    buffer_printf(&line, "%s: %s", app->file.name, buffer_borrow(&line, sentence));
    buffer_release(sentence);
    screen_add_sentence(&app->out, app->style, "", &line);
}

/* `receive` goes on to show the board, with the moves and remarks. */
static void tell_entries(Inbox *inbox, EntryCounts before) {
    App *app = inbox->app;
    const Match *match = &app->file.copy.log;
    Game game;
    game_start(&game, &match->header);
    for (const Entry *entry;
         (entry = match_next(match, game_counts(&game), match_counts(match)));) {
        Buffer line = {0};
        bool stands = game_take(&game, entry);
        bool on_screen = stands && (entry->kind == ENTRY_MOVE || entry->kind == ENTRY_REMARK);
        if (entry->number <= before.of[entry->seat] || (on_screen && !inbox->polling))
            continue;
        words_add_event(&line, &match->header, &game, entry, stands);
        inbox_tell(inbox, &line);
    }
}

bool inbox_note_news(Inbox *inbox, EntryCounts before, bool created) {
    App *app = inbox->app;
    const StoredMatch *file = &app->file;
    Buffer line = {0};
    if (!created)
        tell_entries(inbox, before);
    else if (file->copy.game.phase == PHASE_INVITED && inbox->polling)
        words_add_start(&line, &file->copy.log.header);
    else if (file->copy.game.phase != PHASE_INVITED)
        buffer_add(&line, "the whole match has been taken in.");
    if (!created && inbox->polling)
        words_add_standing(&line, &file->copy.log.header, &file->copy.game);
    if (line.data)
        inbox_tell(inbox, &line);
    if (inbox->polling)
        screen_add_advice(&app->out, app->style, file);
    return names_include(&inbox->changed, file->name, &app->error);
}

static bool note_taken(Inbox *inbox, const Intake *intake) {
    App *app = inbox->app;
    if (intake->created || !counts_equal(intake->before, match_counts(&app->file.copy.log)))
        return inbox_note_news(inbox, intake->before, intake->created);
    return names_include(&inbox->known, app->file.name, &app->error);
}

static bool begin_intake(const Inbox *inbox, Intake *intake) {
    App *app = inbox->app;
    *intake = (Intake){.store = &app->store, .polled = inbox->polling};
    if (inbox->polling && !inbox->personal)
        intake->only_for = setup_own_name(app);
    return true;
}

static bool take_turn(Inbox *inbox, const Turn *turn) {
    App *app = inbox->app;
    Intake intake;
    bool ok = begin_intake(inbox, &intake) && intake_turn(&intake, turn, &app->file, &app->error) &&
              note_taken(inbox, &intake);
    if (!ok && inbox->polling && intake.created && app->error.code == ERR_SEAT_TAKEN)
        app->error.code = ERR_NO_MATCH; /* other people's match, in a folder that we share */
    if (!ok && app->file.name[0] && !intake.created && !error_is_fault(&app->error))
        error_wrap(&app->error, app->error.code, "%s", app->file.name);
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

static size_t read_turns(Inbox *inbox, const char *cursor, Turn **turns, bool *sound) {
    Error *error = &inbox->app->error;
    size_t count = 0;
    for (unsigned seen = 0; *sound && code_is_next(cursor); seen++) {
        Turn turn = {0}, *more = NULL;
        inbox->found++;
        if (seen == MAX_TURNS) {
            error_set(error, ERR_LIMIT, "there is a limit of %d turn codes at once", MAX_TURNS);
            inbox_refuse(inbox);
            break;
        }
        if (code_unwrap(&cursor, &turn.bytes, error) && turn_parse(&turn, error)) {
            more = realloc(*turns, (count + 1) * sizeof *more);
            if (!more)
                (void)FAIL_MEMORY(error);
        }
        if (more) {
            *turns = more;
            more[count++] = turn;
        } else {
            *sound = inbox_refuse(inbox);
            turn_release(&turn);
        }
    }
    return count;
}

bool inbox_take_codes(Inbox *inbox, const char *text, size_t length) {
    Buffer letters = {0};
    Turn *turns = NULL;
    code_sift(&letters, text, length);
    bool sound = buffer_check(&letters, &inbox->app->error) || inbox_refuse(inbox);
    size_t count = read_turns(inbox, buffer_text(&letters), &turns, &sound);
    buffer_release(&letters);
    sound &= take_turns(inbox, turns, count);
    free(turns);
    return sound;
}

static bool is_match_file(const Buffer *text) {
    const char *start = buffer_text(text);
    start += strspn(start, " \t\n");
    return start[0] == '{' && strstr(start, "\"format\"") && strstr(start, "\"header\"");
}

static bool take_match_file(Inbox *inbox, const Buffer *text) {
    App *app = inbox->app;
    Intake intake;
    inbox->found++;
    bool ok = (text->length <= MAX_MATCH_BYTES ||
               FAIL(&app->error, ERR_LIMIT, "a match file has a limit of 8 MB")) &&
              begin_intake(inbox, &intake) &&
              intake_match_file(&intake, text, &app->file, &app->error) &&
              note_taken(inbox, &intake);
    return ok || inbox_refuse(inbox);
}

bool inbox_take(Inbox *inbox, const Buffer *input) {
    if (looks_like_mail(buffer_text(input)))
        return inbox_take_mail(inbox, input->data, input->length);
    Buffer text = {0};
    Error not_text;
    buffer_add_bytes(&text, buffer_text(input), input->length);
    bool is_file = text_decode(&text, &not_text) && is_match_file(&text);
    bool sound = !buffer_check(&text, &inbox->app->error) ? inbox_refuse(inbox)
                 : is_file                                ? take_match_file(inbox, &text)
                           : inbox_take_codes(inbox, buffer_text(input), input->length);
    buffer_release(&text);
    return sound;
}
