/* A mail of ours that has come back. */

#include "cmd/sync/task.h"
#include "cmd/transport/mail/compose.h"
#include "core/base/scan.h"
#include "core/text/text.h"
#include "store/match/observe.h"
#include "store/match/seat.h"

#define CAUSE_FIELD "Diagnostic-Code:"

/* Our Message-IDs end with the match's id and the domain. */
static bool find_in_message_id(const char *text, Id *id) {
    for (const char *at = text; (at = strstr(at, "@" MESSAGE_ID_DOMAIN)); at++) {
        *id = (Id){""};
        if (at - text >= ID_SIZE - 1)
            memcpy(id->text, at - (ID_SIZE - 1), ID_SIZE - 1);
        if (strspn(id->text, HEX_DIGITS) == ID_SIZE - 1)
            return true;
    }
    return false;
}

static bool find_in_subject(const char *text, Id *id) {
    for (const char *at = text; (at = strstr(at, SUBJECT_TAG));) {
        at += strlen(SUBJECT_TAG);
        if (strspn(at, HEX_DIGITS) != TOKEN_MATCH_DIGITS)
            continue;
        *id = (Id){""};
        memcpy(id->text, at, TOKEN_MATCH_DIGITS);
        return true;
    }
    return false;
}

bool bounce_find_match(const Mail *mail, Id *id) {
    const char *thread = buffer_text(&mail->thread), *all = buffer_text(&mail->all);
    return find_in_message_id(thread, id) || find_in_message_id(all, id) ||
           find_in_subject(thread, id) || find_in_subject(all, id);
}

static bool is_mailed(const RouteState *state) {
    return route_type(&state->route)->target == TARGET_ADDRESS;
}

bool bounce_is_from_player(const MailTask *task) {
    const Ledger *ledger = &task->match.ledger;
    for (size_t i = 0; i < ledger->routes.count; i++)
        if (is_mailed(&ledger->routes.items[i]) &&
            address_equal(ledger->routes.items[i].route.target, task->mail->from.text))
            return true;
    return false;
}

/* As a whole: reuben@ is not ben@. */
static bool names_address(const char *text, const char *address) {
    for (const char *at = text; (at = text_find(at, address)); at++)
        if (at == text || !strchr(ASCII_LETTERS ASCII_DIGITS "._+-", at[-1]))
            return true;
    return false;
}

static size_t count_named(const Ledger *ledger, const char *text) {
    size_t count = 0;
    for (const RouteState *state = ledger->routes.items;
         state < ledger->routes.items + ledger->routes.count; state++)
        count += is_mailed(state) && names_address(text, state->route.target);
    return count;
}

static void note_bounce(MailTask *task, RouteState *state) {
    const char *cause = strstr(buffer_text(&task->mail->report), CAUSE_FIELD);
    AUTO(Buffer) line = {0};
    buffer_add(&line, "a mail bounced");
    if (cause) {
        cause += strlen(CAUSE_FIELD);
        buffer_add(&line, ": ");
        text_add_tidy(&line, formatted("%.*s", (int)strcspn(cause, "\n"), cause));
    }
    text_copy_cut(state->problem, sizeof state->problem, buffer_text(&line));
    state->bounced = true;
    FOR_EACH_SIDE (seat)
        if (seat_is_told_by(&task->match, seat, &state->route))
            observe_bounce(&task->match, seat);
    inbox_tell(task->inbox, &task->match,
               formatted("%s: %s. Check the address; then: grasshopper send %s --again",
                         route_label(&state->route).text, state->problem, task->match.name));
    names_include(&task->inbox->changed, task->match.name);
}

/* The text that says whose mail it was. A report on mail that was forwarded names another address,
 * and some bounces name none; but only the guest's mail has a token. */
static const char *find_recipients(const MailTask *task) {
    const Ledger *ledger = &task->match.ledger;
    const char *report = buffer_text(&task->mail->report), *all = buffer_text(&task->mail->all);
    Token token;
    if (count_named(ledger, report) > 0)
        return report;
    bool has_token =
        token_find(all, &token) || token_find(buffer_text(&task->mail->thread), &token);
    if (count_named(ledger, all) > 0 || !has_token)
        return all;
    bool is_seconds = token_is_genuine(&task->match.copy, &ledger->second_guest.secret, &token);
    return (is_seconds ? &ledger->second_guest : &ledger->guest)->address.text;
}

bool bounce_take(MailTask *task) {
    Ledger *ledger = &task->match.ledger;
    if (task->seen || task->mail->is_no_failure)
        return true;
    const char *recipients = find_recipients(task);
    for (RouteState *state = ledger->routes.items;
         state < ledger->routes.items + ledger->routes.count; state++)
        if (is_mailed(state) && names_address(recipients, state->route.target))
            note_bounce(task, state);
    return mail_task_save(task);
}
