/* The part of the inbox that takes mail: the turn codes in it, guests' replies, and bounces. */
#include "cmd/sync/inbox.h"

#include "cmd/sync/task.h"
#include "cmd/transport/mail/account.h"
#include "core/guest/reply.h"
#include "core/link/tap.h"
#include "core/text/text.h"
#include "store/match/handled.h"

bool mail_task_save(MailTask *task) {
    return txn_save(&task->txn, &task->match, task->error) &&
           handled_add(task->txn.store, &task->match.copy.id, task->mail->id, task->error);
}

static bool begin(MailTask *task, const char *id) {
    if (!txn_begin(&task->txn, &task->inbox->app->store, task->error) ||
        !txn_load(&task->txn, id, &task->match, task->error) ||
        !handled_has(task->txn.store, &task->match.copy.id, task->mail->id, &task->seen,
                     task->error))
        return false;
    if (task->seen)
        names_include(&task->inbox->known, task->match.name);
    return true;
}

/* Returns whether the store is sound. A guest's slip is news, not a failure of `sync`. */
static bool report_failure(MailTask *task) {
    const Error *error = task->error;
    AUTO(Buffer) line = {0};
    if (task->inbox->polling && error->code == ERR_NO_MATCH)
        return true;
    if (!task->inbox->polling || error_is_fault(error))
        return inbox_refuse(task->inbox);
    text_add_clean(&line, error->message);
    inbox_tell(task->inbox, &task->match,
               formatted("%s%s%s", buffer_text(&line), error->hint[0] ? "; " : "", error->hint));
    return true;
}

/* Ends the transaction, and returns whether the store is sound. */
static bool finish(MailTask *task, bool ok) {
    txn_end(&task->txn);
    bool sound = ok || report_failure(task);
    stored_release(&task->match);
    return sound;
}

/* False where it turns out to be no bounce. */
static bool take_returned(Inbox *inbox, Mail *mail, bool *sound) {
    MailTask task = {inbox, mail, &inbox->app->error};
    Id id;
    if (mail->returned == RETURNED_NO || !bounce_find_match(mail, &id))
        return mail->returned == RETURNED_YES;
    bool loaded = begin(&task, id.text);
    bool is_ours = loaded ? !bounce_is_from_player(&task) : task.error->code != ERR_NO_MATCH;
    if (mail->returned == RETURNED_PERHAPS && !is_ours) {
        txn_end(&task.txn);
        stored_release(&task.match);
        return false;
    }
    inbox->found++;
    *sound = finish(&task, loaded && bounce_take(&task));
    return true;
}

static void hold_reply(Inbox *inbox, Mail *mail, const Token *token) {
    buffer_release(&mail->all);
    buffer_truncate(&mail->words, text_prefix(buffer_text(&mail->words), MAX_REPLY_BYTES));
    inbox->replies =
        array_grow(inbox->replies, inbox->reply_count, &inbox->reply_capacity, sizeof(HeldReply));
    inbox->replies[inbox->reply_count++] = (HeldReply){*mail, *token, inbox->arrived};
    inbox->found++;
    *mail = (Mail){0};
}

static bool take_reply(Inbox *inbox, HeldReply *held) {
    MailTask task = {inbox, &held->mail, &inbox->app->error};
    if (names_contain(&inbox->stalled, held->token.match))
        return false;
    bool loaded = begin(&task, held->token.match);
    bool sound = finish(&task, loaded && guest_reply_take(&task, held));
    if (!sound)
        inbox_stall(inbox, held->token.match);
    return sound;
}

bool inbox_take_replies(Inbox *inbox) {
    bool sound = true;
    for (size_t i = 0; i < inbox->reply_count; i++) {
        if (!take_reply(inbox, &inbox->replies[i]))
            sound = false;
        mail_release(&inbox->replies[i].mail);
    }
    free(inbox->replies);
    inbox->replies = NULL;
    inbox->reply_count = inbox->reply_capacity = 0;
    return sound;
}

/* In a guest's reply, a tap further down is a quote of an earlier mail. */
static bool has_own_tap(const Mail *mail, bool is_reply) {
    const char *words = buffer_text(&mail->words), *tap = tap_find(words);
    const char *quote = text_find_any(words, "\n>|" QUOTE_END_LINE);
    return tap && !(is_reply && quote && quote < tap);
}

static bool take_mail(void *context, Mail *mail) {
    STRING_SCOPE;
    Inbox *inbox = context;
    Token token;
    bool sound = true;
    if (mail->excess) {
        error_set(&inbox->app->error, ERR_LIMIT, "a mail passes the limit of %s", mail->excess);
        inbox->found++;
        return (inbox->polling && !mail->is_game_mail) || inbox_refuse(inbox);
    }
    if (take_returned(inbox, mail, &sound))
        return sound;
    bool is_reply = token_find(buffer_text(&mail->thread), &token);
    if (has_own_tap(mail, is_reply))
        return inbox_take_replies(inbox) &&
               inbox_take_taps(inbox, buffer_text(&mail->words),
                               mail->received ? mail->received : inbox->arrived);
    if (is_reply) {
        if (!mail->automatic)
            hold_reply(inbox, mail, &token);
        return true;
    }
    return inbox_take_codes(inbox, buffer_text(&mail->all), mail->all.length);
}

bool inbox_take_mail(Inbox *inbox, const char *bytes, size_t length) {
    if (length <= MAX_MAIL_BYTES)
        return mail_each(bytes, length, take_mail, inbox);
    error_set(&inbox->app->error, ERR_LIMIT, "a mail is larger than the limit of 32 MB");
    return inbox_refuse(inbox);
}
