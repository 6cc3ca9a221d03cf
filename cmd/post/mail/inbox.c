/* The part of the inbox that takes mail: the turn codes in it, guests' replies, and bounces. */
#include "cmd/post/inbox.h"

#include <string.h>

#include "cmd/post/mail/account.h"
#include "cmd/post/mail/compose.h"
#include "cmd/post/mail/parse.h"
#include "core/base/scan.h"
#include "core/guest/token.h"
#include "core/text/text.h"
#include "store/match/guest.h"
#include "store/route/cursor.h"

/* One mail, and the match that it is about, within one transaction. */
typedef struct {
    Inbox *inbox;
    Mail *mail;
    Error *error;
    Txn txn;
    StoredMatch match;
    bool seen; /* a mailbox that is read anew offers old mail again */
} MailTask;

static bool note_seen(MailTask *task) {
    return seen_mails_add(task->txn.store, task->match.copy.id.text, task->mail->id, task->error);
}

static bool save(MailTask *task) {
    return txn_save(&task->txn, &task->match, task->error) && note_seen(task);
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

static bool note_bounce(MailTask *task, RouteState *state) {
    const char *cause = strstr(buffer_text(&task->mail->report), "Diagnostic-Code:");
    Buffer line = {0};
    buffer_add(&line, "a mail bounced");
    if (cause && scan_text(&cause, "Diagnostic-Code:")) {
        buffer_add(&line, ": ");
        text_add_tidy(&line, formatted("%.*s", (int)strcspn(cause, "\n"), cause).text);
    }
    text_copy_cut(state->problem, sizeof state->problem, buffer_text(&line));
    state->bounced = true;
    buffer_release(&line);
    inbox_tell(task->inbox, &task->match,
               formatted("%s: %s. Check the address; then: grasshopper send %s --again",
                         route_label(&state->route).text, state->problem, task->match.name));
    return names_include(&task->inbox->changed, task->match.name, task->error);
}

static bool take_bounce(MailTask *task) {
    const Mail *mail = task->mail;
    const char *report = buffer_text(mail->report.length ? &mail->report : &mail->all);
    if (task->seen || (mail->report.length && !text_find(report, "Action: failed")))
        return true; /* a mere warning of delay is no news */
    for (size_t i = 0; i < task->match.ledger.route_count; i++) {
        RouteState *state = &task->match.ledger.routes[i];
        if (route_type(&state->route)->target == TARGET_ADDRESS &&
            text_find(report, state->route.target) && !note_bounce(task, state))
            return false;
    }
    return save(task);
}

/* Guests */

static const char *guest_name(const StoredMatch *match) {
    return match->copy.log.header.players[opponent(match->copy.game.host)];
}

static bool owe_answer(MailTask *task, const char *text, bool teaches) {
    Guest *guest = &task->match.ledger.guest;
    if (!guest->stopped &&
        guest_answer(&task->match.ledger, text, buffer_text(&task->mail->message_id)))
        guest->answers[guest->answer_count - 1].teaches = teaches;
    return names_include(&task->inbox->answered, task->match.name, task->error);
}

/* The guest gets an answer, and the host a line. It returns false even so, with the refusal. */
static bool turn_down(MailTask *task, const Buffer *remark) {
    Error refusal = *task->error;
    Buffer text = {0};
    buffer_add(&text, "Your reply played nothing: ");
    text_add_clean(&text, refusal.message);
    buffer_printf(&text, "%s%s.", refusal.hint[0] ? "; " : "", refusal.hint);
    bool owed = buffer_check(&text, task->error) && owe_answer(task, text.data, false);
    buffer_release(&text);
    if (!owed || !txn_save_ledger(&task->txn, &task->match, task->error))
        return false;
    if (!note_seen(task))
        return false;
    return FAIL(task->error, refusal.code, "%s's reply played nothing: %.500s%s%.200s%s",
                guest_name(&task->match), refusal.message, remark->length ? "; it says \"" : "",
                buffer_text(remark), remark->length ? "\"" : "");
}

/* A guest's clock stops when the mail was sent, not when the host got round to fetching it. The
 * host's starts then too, so a late or misdated mail may use up the host's grace but no more. */
static Time time_sent(const StoredMatch *match, const Mail *mail) {
    Time now = time_now(),
         earliest = time_max(match_last_change(&match->copy.log), now - CLAIM_GRACE);
    return mail->date ? time_min(time_max(mail->date, earliest), now) : now;
}

static bool tell_host(MailTask *task, const GuestRequest *request, EntryCounts before) {
    const char *wish = request->kind == REQUEST_HELP    ? "help"
                       : request->kind == REQUEST_BOARD ? "the board"
                       : request->kind == REQUEST_STOP  ? "no more mail"
                                                        : NULL;
    bool grown = !counts_equal(before, match_counts(&task->match.copy.log));
    Formatted line =
        wish ? formatted("%s asked for %s.", guest_name(&task->match), wish) : (Formatted){""};
    if (!grown && request->remark.length > 0)
        line = formatted("%s \"%s\"", line.text, request->remark.data);
    if (line.text[0])
        inbox_tell(task->inbox, &task->match, line);
    return grown ? inbox_note_news(task->inbox, &task->match, before, false)
                 : names_include(&task->inbox->changed, task->match.name, task->error);
}

static bool apply(MailTask *task, const GuestRequest *request, const Game *shown) {
    StoredMatch *match = &task->match;
    EntryCounts before = match_counts(&match->copy.log);
    if (!guest_apply(&task->txn, match, request, shown, time_sent(match, task->mail), task->error))
        return !error_is_fault(task->error) && turn_down(task, &request->remark);
    bool asks = request->kind == REQUEST_BOARD || request->kind == REQUEST_HELP;
    if (asks && !owe_answer(task, "Here is how your match stands.", request->kind == REQUEST_HELP))
        return false;
    if (!save(task))
        return false;
    if (request->kind == REQUEST_STOP && !txn_remember_opponent(&task->txn, match, task->error))
        return false;
    return tell_host(task, request, before);
}

static bool check_sender(const MailTask *task) {
    if (address_equal(task->mail->from.text, task->match.ledger.guest.address.text))
        return true;
    error_set(task->error, ERR_NOT_YOUR_SEAT,
              "a reply from '%s' was ignored, since that is not your guest's address",
              task->mail->from.text);
    return FAIL_HINT(task->error, "if it is now: grasshopper route %s add --guest --mail ADDRESS",
                     task->match.name);
}

static bool take_reply(MailTask *task, const Token *token) {
    Buffer *words = &task->mail->words;
    GuestRequest request = {0};
    Game shown;
    if (!token_replay(&task->match.copy, &task->match.ledger.guest.secret, token, &shown))
        return FAIL(task->error, ERR_NO_MATCH, "the mail's token belongs to no match here");
    if (task->seen || !check_sender(task))
        return task->seen;
    buffer_truncate(words, text_prefix(buffer_text(words), MAX_REPLY_BYTES));
    bool ok = guest_request_read(&request, words->data, game_position(&shown), task->error) &&
              apply(task, &request, &shown);
    buffer_release(&request.remark);
    return ok;
}

/* Sorting the post */

static bool load(MailTask *task, const char *id) {
    if (!txn_load(&task->txn, id, &task->match, task->error) ||
        !seen_mails_has(task->txn.store, task->match.copy.id.text, task->mail->id, &task->seen,
                        task->error))
        return false;
    return !task->seen || names_include(&task->inbox->known, task->match.name, task->error);
}

/* Returns whether the store is sound. A guest's slip is news, not a failure of `sync`. */
static bool report_failure(MailTask *task) {
    const Error *error = task->error;
    Buffer line = {0};
    if (task->inbox->polling && error->code == ERR_NO_MATCH)
        return true;
    if (!task->inbox->polling || error_is_fault(error))
        return inbox_refuse(task->inbox);
    text_add_clean(&line, error->message);
    inbox_tell(task->inbox, &task->match,
               formatted("%s%s%s", buffer_text(&line), error->hint[0] ? "; " : "", error->hint));
    buffer_release(&line);
    return true;
}

/* A reply with its token, or without one a bounce. */
static bool handle(Inbox *inbox, Mail *mail, const char *id, const Token *token) {
    MailTask task = {inbox, mail, &inbox->app->error};
    inbox->found++;
    bool ok = txn_begin(&task.txn, &inbox->app->store, task.error) && load(&task, id);
    if (ok)
        ok = token ? take_reply(&task, token) : take_bounce(&task);
    txn_end(&task.txn);
    bool sound = ok || report_failure(&task);
    stored_release(&task.match);
    return sound;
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
    if ((mail->returned == RETURNED_YES))
        return !(find_match_id(buffer_text(&mail->thread), &id) ||
                 find_match_id(buffer_text(&mail->all), &id)) ||
               handle(inbox, mail, id.text, NULL);
    if (token_find(buffer_text(&mail->thread), &token))
        return mail->automatic || handle(inbox, mail, token.match, &token);
    return inbox_take_codes(inbox, buffer_text(&mail->all), mail->all.length);
}

bool inbox_take_mail(Inbox *inbox, const char *bytes, size_t length) {
    if (length <= MAX_MAIL_BYTES)
        return mail_each(bytes, length, take_mail, inbox);
    error_set(&inbox->app->error, ERR_LIMIT, "a mail is larger than the limit of 32 MB");
    return inbox_refuse(inbox);
}
