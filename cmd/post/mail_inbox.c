/* The part of the inbox that takes mail: turn codes in it, guests' replies, and bounces. */
#include <string.h>

#include "cmd/post/inbox.h"
#include "cmd/post/mail/account.h"
#include "cmd/post/mail/compose.h"
#include "cmd/post/mail/parse.h"
#include "core/base/scan.h"
#include "core/guest/token.h"
#include "core/text/text.h"
#include "store/match/guest.h"
#include "store/match/match_store.h"
#include "store/match/txn.h"
#include "store/route/contact.h"
#include "store/route/cursor.h"

/* A mailbox that is read anew offers old mail again, so each match lists what it has dealt with. */
static bool load_match(Inbox *inbox, const char *id, const Mail *mail, bool *known) {
    App *app = inbox->app;
    bool ok = store_lock(&app->store, &app->error) &&
              store_load_by_id(&app->store, id, &app->file, &app->error) &&
              seen_mails_has(&app->store, app->file.copy.id.text, mail->id, known, &app->error);
    return ok && (!*known || names_include(&inbox->known, app->file.name, &app->error));
}

static bool save_dealt_with(App *app, const Mail *mail) {
    return shelf_save_ledger(&app->store, &app->file, time_now(), &app->error) &&
           seen_mails_add(&app->store, app->file.copy.id.text, mail->id, &app->error);
}

/* Bounces */

/* Our Message-IDs end with the match's id and the domain. */
static bool find_match_id(const char *text, Id *id) {
    for (const char *at = text; (at = strstr(at, "@" MESSAGE_ID_DOMAIN)); at++) {
        *id = (Id){""};
        if (at - text >= ID_SIZE - 1)
            memcpy(id->text, at - (ID_SIZE - 1), ID_SIZE - 1);
        if (strspn(id->text, HEX_DIGITS) == ID_SIZE - 1)
            return true;
    }
    return false;
}

static bool note_bounce(Inbox *inbox, const Mail *mail, RouteState *state) {
    const char *cause = strstr(buffer_text(&mail->report), "Diagnostic-Code:");
    Buffer line = {0};
    buffer_add(&line, "a mail bounced");
    if (cause && scan_text(&cause, "Diagnostic-Code:")) {
        buffer_add(&line, ": ");
        text_add_tidy(&line, formatted("%.*s", (int)strcspn(cause, "\n"), cause).text);
    }
    text_copy_cut(state->problem, sizeof state->problem, buffer_text(&line));
    state->bounced = true;
    buffer_release(&line);
    buffer_printf(&line, "%s: %s. Check the address; then: grasshopper send %s --again",
                  route_label(&state->route).text, state->problem, inbox->app->file.name);
    inbox_tell(inbox, &line);
    return names_include(&inbox->changed, inbox->app->file.name, &inbox->app->error);
}

static bool take_bounce(Inbox *inbox, const Mail *mail, const char *id) {
    Ledger *ledger = &inbox->app->file.ledger;
    const Buffer *report = mail->report.length ? &mail->report : &mail->all;
    bool known = false, ok = load_match(inbox, id, mail, &known);
    if (!ok || known || (mail->report.length && !text_holds(report->data, "Action: failed")))
        return ok; /* a mere warning of delay is no news */
    for (size_t i = 0; ok && i < ledger->route_count; i++) {
        RouteState *state = &ledger->routes[i];
        if (state->route.kind == ROUTE_MAIL && text_holds(buffer_text(report), state->route.target))
            ok = note_bounce(inbox, mail, state);
    }
    return ok && save_dealt_with(inbox->app, mail);
}

/* Guests */

static bool owe_answer(Inbox *inbox, const Mail *mail, const char *text, bool teaches) {
    App *app = inbox->app;
    Guest *guest = &app->file.ledger.guest;
    if (!guest->stopped && guest_answer(&app->file.ledger, text, buffer_text(&mail->message_id)))
        guest->answers[guest->answer_count - 1].teaches = teaches;
    return names_include(&inbox->answered, app->file.name, &app->error);
}

/* The guest gets an answer, and the host a line. It returns false even so, with the refusal. */
static bool turn_down(Inbox *inbox, const Mail *mail, const GuestRequest *request) {
    App *app = inbox->app;
    Error refusal = app->error;
    Ledger ledger = app->file.ledger;
    Buffer text = {0};
    buffer_add(&text, "Your reply played nothing: ");
    text_add_clean(&text, refusal.message);
    buffer_printf(&text, "%s%s.", refusal.hint[0] ? "; " : "", refusal.hint);
    bool ok = buffer_check(&text, &app->error) &&
              store_load_match(&app->store, app->file.name, &app->file, &app->error);
    if (ok)
        app->file.ledger = ledger;
    ok = ok && owe_answer(inbox, mail, text.data, false) && save_dealt_with(app, mail);
    buffer_release(&text);
    if (ok)
        error_set(&app->error, refusal.code, "%s's reply played nothing: %.500s%s%.200s%s",
                  app->file.copy.log.header.players[opponent(app->file.copy.game.host)],
                  refusal.message, request->remark.length ? "; it says \"" : "",
                  buffer_text(&request->remark), request->remark.length ? "\"" : "");
    return false;
}

/* A guest's clock stops when the mail was sent, not when the host got round to fetching it. The
 * host's starts then too, so a late or misdated mail may use up the host's grace but no more. */
static Time time_sent(const StoredMatch *file, const Mail *mail) {
    Time now = time_now(),
         earliest = time_max(match_last_change(&file->copy.log), now - CLAIM_GRACE);
    return mail->date ? time_min(time_max(mail->date, earliest), now) : now;
}

static bool apply(Inbox *inbox, const Mail *mail, const GuestRequest *request, const Game *seen) {
    App *app = inbox->app;
    StoredMatch *file = &app->file;
    EntryCounts before = match_counts(&file->copy.log);
    Buffer line = {0};
    if (!guest_apply(file, &app->store, request, seen, time_sent(file, mail), &app->error))
        return !error_is_fault(&app->error) && turn_down(inbox, mail, request);
    bool grown = !counts_equal(before, match_counts(&file->copy.log));
    bool asks = request->kind == REQUEST_BOARD || request->kind == REQUEST_HELP;
    if ((grown && !shelf_save(&app->store, file, time_now(), &app->error)) ||
        (asks && !owe_answer(inbox, mail, "Here is how your match stands.",
                             request->kind == REQUEST_HELP)) ||
        !save_dealt_with(app, mail))
        return false;
    if (request->kind == REQUEST_STOP &&
        !txn_remember_opponent(&(Txn){&app->store}, file, &app->error))
        return false;
    if (asks || request->kind == REQUEST_STOP)
        buffer_printf(&line, "%s asked for %s.",
                      file->copy.log.header.players[opponent(seen->host)],
                      request->kind == REQUEST_HELP ? "help"
                      : asks                        ? "the board"
                                                    : "no more mail");
    if (!grown && request->remark.length > 0)
        buffer_printf(&line, " \"%s\"", request->remark.data);
    if (line.data)
        inbox_tell(inbox, &line);
    return grown ? inbox_note_news(inbox, before, false)
                 : names_include(&inbox->changed, file->name, &app->error);
}

static bool check_sender(App *app, const Mail *mail) {
    if (address_equal(mail->from.text, app->file.ledger.guest.address.text))
        return true;
    error_set(&app->error, ERR_NOT_YOUR_SEAT,
              "a reply from '%s' was ignored, since that is not your guest's address",
              mail->from.text);
    return FAIL_HINT(&app->error, "if it is now: grasshopper route %s add --guest --mail ADDRESS",
                     app->file.name);
}

static bool take_reply(Inbox *inbox, Mail *mail, const Token *token) {
    App *app = inbox->app;
    Game seen;
    bool known = false;
    if (!load_match(inbox, token->match, mail, &known))
        return false;
    if (!token_replay(&app->file.copy, &app->file.ledger.guest.secret, token, &seen))
        return FAIL(&app->error, ERR_NO_MATCH, "the mail's token belongs to no match here");
    if (known || !check_sender(app, mail))
        return known;
    GuestRequest request = {0};
    buffer_truncate(&mail->words, text_prefix(buffer_text(&mail->words), MAX_REPLY_BYTES));
    bool ok = guest_request_read(&request, mail->words.data, game_position(&seen), &app->error) &&
              apply(inbox, mail, &request, &seen);
    guest_request_release(&request);
    return ok;
}

/* Sorting the post */

/* A guest's slip is news for the host, not a failure of `sync`. */
static bool settle(Inbox *inbox, bool ok) {
    App *app = inbox->app;
    Buffer line = {0};
    store_unlock(&app->store);
    inbox->found++;
    if (ok || (inbox->polling && app->error.code == ERR_NO_MATCH))
        return true;
    if (!inbox->polling || error_is_fault(&app->error))
        return inbox_refuse(inbox);
    text_add_clean(&line, app->error.message);
    buffer_printf(&line, "%s%s", app->error.hint[0] ? "; " : "", app->error.hint);
    inbox_tell(inbox, &line);
    return true;
}

static bool take_mail(void *context, Mail *mail) {
    Inbox *inbox = context;
    Token token;
    Id id;
    if (!buffer_check(&mail->all, &inbox->app->error))
        return inbox_refuse(inbox);
    if (mail->excess) {
        error_set(&inbox->app->error, ERR_LIMIT, "a mail passes the limit of %s", mail->excess);
        inbox->found++;
        return (inbox->polling && !mail->is_game_mail) || inbox_refuse(inbox);
    }
    if (mail->bounce)
        return !(find_match_id(buffer_text(&mail->thread), &id) ||
                 find_match_id(buffer_text(&mail->all), &id)) ||
               settle(inbox, take_bounce(inbox, mail, id.text));
    if (token_find(buffer_text(&mail->thread), &token))
        return mail->automatic || settle(inbox, take_reply(inbox, mail, &token));
    return inbox_take_codes(inbox, buffer_text(&mail->all), mail->all.length);
}

bool inbox_take_mail(Inbox *inbox, const char *bytes, size_t length) {
    if (length <= MAX_MAIL_BYTES)
        return mail_each(bytes, length, take_mail, inbox);
    error_set(&inbox->app->error, ERR_LIMIT, "a mail is larger than the limit of 32 MB");
    return inbox_refuse(inbox);
}
