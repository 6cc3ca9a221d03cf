/* A guest's reply: checking whose it is, and telling the host what came of it. */

#include "cmd/sync/openings.h"
#include "cmd/sync/task.h"
#include "store/match/guest.h"
#include "store/match/seat.h"

static const char *guest_name(const MailTask *task) {
    return task->match.copy.log.header.players[task->guest];
}

/* A guest's clock stops when their mail reached the mailbox, however late it is fetched, and the
 * host's starts then. The last server knows best. A file may have been made long after, and the
 * mail's own date is only the guest's word, which may use up the host's grace but no more. */
static Time time_arrived(const MailTask *task, Time filed, const Game *shown) {
    const Match *log = &task->match.copy.log;
    const Mail *mail = task->mail;
    const Entry *news = match_last_entry(log, shown->taken);
    Time time = task->txn.now, written = news ? news->time : log->header.created;
    if (mail->received >= written - CLOCK_TOLERANCE)
        return time_min(time_max(mail->received, written), time);
    if (mail->date)
        time = time_min(time_max(mail->date, time_max(match_last_change(log), time - CLAIM_GRACE)),
                        time);
    if (filed >= written - CLOCK_TOLERANCE)
        time = time_min(time_max(filed, written), time);
    return time;
}

static void tell_outcome(MailTask *task, const GuestOutcome *outcome) {
    Inbox *inbox = task->inbox;
    const StoredMatch *match = &task->match;
    const char *guest = guest_name(task);
    if (outcome->unsaved.length > 0)
        inbox_tell(inbox, match, formatted("%s: \"%s\"", guest, outcome->unsaved.data));
    if (outcome->asked_for)
        inbox_tell(inbox, match, formatted("%s asked for %s.", guest, outcome->asked_for));
    if (outcome->guess[0])
        inbox_tell(inbox, match,
                   formatted("%s may mean to %s%s.", guest, outcome->guess,
                             outcome->unanswered ? "" : ", and is being asked"));
    if (outcome->unanswered)
        inbox_tell(inbox, match,
                   formatted("%s gets no answer, %s.", guest,
                             seat_guest(match, task->guest)->stopped
                                 ? "since their mail is stopped"
                                 : "having had the most for one move"));
}

static bool tell_host(MailTask *task, const GuestOutcome *outcome, EntryCounts before,
                      Time arrived) {
    Inbox *inbox = task->inbox;
    const StoredMatch *match = &task->match;
    bool grown = !counts_equal(before, match_counts(&match->copy.log));
    if (grown)
        inbox_note_news(inbox, match, before, false);
    tell_outcome(task, outcome);
    if (outcome->is_refused && game_is_won_on_time(&match->game) &&
        role_plays(match->role, match->game.winner) && !stored_is_in_event(match) &&
        arrived < match->game.ended)
        inbox_tell(inbox, match,
                   formatted("%s's reply had reached your mailbox before your claim. To play on: "
                             "grasshopper rematch %s --continue",
                             guest_name(task), match->name));
    names_include(outcome->is_refused ? &inbox->answered : &inbox->changed, match->name);
    return !outcome->is_refused ||
           FAIL(task->error, outcome->refusal.code, "%s's reply played nothing%s: %.500s",
                guest_name(task), grown ? " more" : "", outcome->refusal.message);
}

static bool check_sender(const MailTask *task) {
    if (address_equal(task->mail->from.text, seat_guest(&task->match, task->guest)->address.text))
        return true;
    error_set(task->error, ERR_NOT_YOUR_SEAT,
              "a reply from '%s' was ignored, since that is not your guest's address",
              task->mail->from.text);
    if (stored_is_in_event(&task->match))
        return FAIL_HINT(task->error,
                         "if it is now: grasshopper contact add NAME --guest --mail ADDRESS");
    return FAIL_HINT(task->error, "if it is now: grasshopper route %s add --guest --mail ADDRESS",
                     task->match.name);
}

/* The replies that were fetched with this one */

/* So that many replies cost no more each than a few. */
enum { MOST_LATER_REPLIES = 8 };

typedef struct {
    HeldReply *replies[MOST_LATER_REPLIES];
    Names texts; /* one for each */
} LaterReplies;

/* One that answers a mail which this copy has lost is about another board. */
static bool is_by_same_guest(const MailTask *task, const HeldReply *held) {
    const SignedMatch *copy = &task->match.copy;
    const Guest *guest = seat_guest(&task->match, task->guest);
    return address_equal(held->mail.from.text, guest->address.text) &&
           token_is_genuine(copy, &guest->secret, &held->token) &&
           token_replay(copy, task->guest, &guest->secret, &held->token, &(Game){0});
}

static void find_later_replies(const MailTask *task, HeldReply *held, LaterReplies *later) {
    const HeldReply *end = task->inbox->replies + task->inbox->reply_count;
    for (HeldReply *next = held + 1; next < end && later->texts.count < MOST_LATER_REPLIES;
         next++) {
        const Buffer *words = &next->mail.words;
        if (strcmp(next->token.match, held->token.match) != 0 ||
            strcmp(next->mail.id.text, held->mail.id.text) == 0 || !is_by_same_guest(task, next))
            continue;
        later->replies[later->texts.count] = next;
        names_add(&later->texts, buffer_text(words));
    }
}

/* Taking a reply */

static bool take_words(MailTask *task, HeldReply *held, const Game *shown, bool is_lost) {
    Mail *mail = task->mail;
    StoredMatch *match = &task->match;
    const Header *header = &match->copy.log.header;
    EntryCounts before = match_counts(&match->copy.log);
    GuestOutcome outcome = {0};
    Address address = settings_own_address(&task->inbox->app->settings);
    LaterReplies later = {0};
    GuestMail reply = {.text = mail->words.data,
                       .has_struck_text = mail->has_struck_text,
                       .later = &later.texts,
                       .is_correction = held->is_correction,
                       .thread = buffer_text(&mail->thread),
                       .message_id = buffer_text(&mail->message_id),
                       .sender_name = mail->sender_name,
                       .sent = time_arrived(task, held->arrived, shown),
                       .shown = shown,
                       .answers_lost_mail = is_lost,
                       .original = {header->players[shown->host], address.text}};
    openings_add(&reply.original.openings, match, shown);
    bool ok = true;
    if (ok)
        find_later_replies(task, held, &later);
    ok = ok && guest_take(&task->txn, match, &reply, &outcome, task->error);
    for (size_t i = 0; i < later.texts.count; i++)
        later.replies[i]->is_correction |= outcome.is_corrected;
    ok = ok && mail_task_save(task) && tell_host(task, &outcome, before, reply.sent);
    names_release(&later.texts);
    names_release(&reply.original.openings);
    buffer_release(&outcome.unsaved);
    return ok;
}

static Side find_writer(const StoredMatch *match, const Token *token) {
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) &&
            token_is_genuine(&match->copy, &seat_guest(match, seat)->secret, token))
            return seat;
    return NOBODY;
}

bool guest_reply_take(MailTask *task, HeldReply *held) {
    const Token *token = &held->token;
    const StoredMatch *match = &task->match;
    Game shown;
    task->guest = find_writer(match, token);
    if (task->guest == NOBODY)
        return FAIL(task->error, ERR_NO_MATCH, "the mail's token belongs to no match here");
    const Id *secret = &seat_guest(match, task->guest)->secret;
    bool is_lost = !token_replay(&match->copy, task->guest, secret, token, &shown) &&
                   !match->ledger.event.ruling;
    if (is_lost || match->ledger.event.ruling)
        shown = match->game;
    shown.host = opponent(task->guest);
    return task->seen || (check_sender(task) && take_words(task, held, &shown, is_lost));
}
