/* Takes mail into the inbox: the turn codes and taps in it, guests' replies, and bounces. */
#include "cmd/transport/mail/parse.h"

#include "cmd/sync/inbox.h"
#include "cmd/transport/mail/account.h"
#include "cmd/transport/mail/compose.h"
#include "cmd/view/words.h"
#include "core/guest/reply.h"
#include "core/guest/token.h"
#include "core/link/tap.h"
#include "core/text/text.h"
#include "store/delivery/findings.h"
#include "store/match/guest.h"
#include "store/match/match_files.h"
#include "store/match/stored_match.h"

enum { MOST_LATER_REPLIES = 8 }; /* so that many replies cost no more each than a few */

struct HeldReply {
    Mail mail;
    Token token;
    Time arrived;       /* as in Inbox */
    bool is_correction; /* as in GuestMail */
};

/* A mailbox that is read anew offers old mail again, so each match lists those that it has had. */

static bool check_for_repeat(Incoming *incoming, const Mail *mail) {
    return handled_has(incoming->txn.store, &incoming->match.copy.id, mail->id,
                       &incoming->is_repeat, incoming->error);
}

static bool save_as_handled(Incoming *incoming, const Mail *mail) {
    return txn_save(&incoming->txn, &incoming->match, incoming->error) &&
           handled_add(incoming->txn.store, &incoming->match.copy.id, mail->id, incoming->error);
}

/* Bounces */

/* As a whole address: reuben@ is not ben@. */
static bool names_recipient(const char *text, const Route *route) {
    for (const char *at = text; route->kind == ROUTE_MAIL && (at = text_find(at, route->target));
         at++)
        if (at == text || !strchr(ASCII_LETTERS ASCII_DIGITS "._+-", at[-1]))
            return true;
    return false;
}

static bool names_any_recipient(const char *text, const Ledger *ledger) {
    FOR_EACH (state, &ledger->routes)
        if (names_recipient(text, &state->route))
            return true;
    return false;
}

/* The text that says to whom the mail was. A report on mail that was forwarded names another
 * address, and some bounces name none; but only a guest's mail has a token. */
static const char *find_recipients(const StoredMatch *match, const Mail *mail) {
    const Ledger *ledger = &match->ledger;
    const char *report = buffer_text(&mail->report), *all = buffer_text(&mail->all);
    Token token;
    if (names_any_recipient(report, ledger))
        return report;
    if (names_any_recipient(all, ledger) ||
        !(token_find(all, &token) || token_find(buffer_text(&mail->thread), &token)))
        return all;
    bool is_seconds = token_is_genuine(&match->copy, &ledger->second_guest.secret, &token);
    return (is_seconds ? &ledger->second_guest : &ledger->guest)->address.text;
}

static bool is_from_player(const StoredMatch *match, const Mail *mail) {
    FOR_EACH (state, &match->ledger.routes)
        if (route_leads_to(&state->route, &mail->from))
            return true;
    return false;
}

static const char *describe_bounce(const Mail *mail) {
    const char *cause = strstr(buffer_text(&mail->report), "Diagnostic-Code:");
    if (!cause)
        return "a mail bounced";
    cause = strchr(cause, ':') + 1;
    cause += strspn(cause, " \t");
    return formatted("a mail bounced: %.*s", (int)strcspn(cause, "\n"), cause);
}

/* A mail that only looks like a bounce is none, if a player wrote it or its match is not ours. */
static bool apply_bounce(Incoming *incoming, void *item) {
    StoredMatch *match = &incoming->match;
    Mail *mail = item;
    if (mail->returned == RETURNED_PERHAPS && (!match->name[0] || is_from_player(match, mail))) {
        mail->returned = RETURNED_NO;
        return true;
    }
    if (!match->name[0] || !check_for_repeat(incoming, mail))
        return false;
    if (incoming->is_repeat || mail->is_no_failure)
        return true;
    const char *recipients = find_recipients(match, mail);
    FOR_EACH (state, &match->ledger.routes) {
        if (!names_recipient(recipients, &state->route))
            continue;
        delivery_note_bounce(match, &state->route, describe_bounce(mail));
        inbox_tell(incoming, "%s: %s. Check the address; then: grasshopper send %s --again",
                   route_label(&state->route).text, state->problem, match->name);
        names_include(&incoming->inbox->changed, match->name);
    }
    return save_as_handled(incoming, mail);
}

static const InboxKind bounces = {REFUSAL_IS_NEWS, .takes_unknown_match = true,
                                  .apply = apply_bounce};

/* Guests' replies */

typedef struct {
    HeldReply *held;
    Side seat; /* of its writer */
    Time sent;
    GuestOutcome outcome;
} TakenReply;

/* A guest's clock stops when their mail reached the mailbox, however late it is fetched, and the
 * host's starts then. The last server that handled it knows that time best. A file may have been
 * made long after. The mail's own date is only the guest's word, which may use up the host's day of
 * grace but no more. */
static Time time_arrived(const Incoming *incoming, const HeldReply *held, const Game *shown) {
    const Match *log = &incoming->match.copy.log;
    const Mail *mail = &held->mail;
    const Entry *news = match_last_entry(log, shown->taken);
    Time time = incoming->txn.now, written = news ? news->time : log->header.created;
    if (mail->received >= written - CLOCK_TOLERANCE)
        return time_min(time_max(mail->received, written), time);
    if (mail->date)
        time = time_min(time_max(mail->date, time_max(match_last_change(log), time - CLAIM_GRACE)),
                        time);
    if (held->arrived >= written - CLOCK_TOLERANCE)
        time = time_min(time_max(held->arrived, written), time);
    return time;
}

/* Adds the sentences with which the mail that the guest answers can have begun, by which an
 * unmarked quote of it is found. Any of the host's remarks may have waited, and gone in the same
 * mail. */
static void add_openings(Names *openings, const StoredMatch *match, const Game *shown) {
    Message message;
    message_of_news(&message, match, match_last_entry(&match->copy.log, shown->taken));
    const char *news = message_summary(&message);
    message.batch = (Batch){.upto = shown->taken};
    const char *waited = message_summary(&message);
    message = (Message){MESSAGE_REMINDER, match, .game = *shown};
    const char *reminder = message_summary(&message);
    const char *const sentences[] = {news,          waited,     reminder,   MOVES_TITLE,
                                     BUTTONS_TITLE, LINK_TITLE, LINK_BUTTON};
    for (size_t i = 0; i < COUNT_OF(sentences); i++)
        names_include(openings, sentences[i]);
    const Match *log = &match->copy.log;
    const Entry *last = match_last_entry(log, shown->taken);
    for (unsigned n = 1; n <= shown->taken.of[shown->host]; n++) {
        const Entry *entry = match_entry(log, shown->host, n);
        if (entry->text)
            names_include(openings, words_remark(&log->header, entry));
    }
    if (last && last->text)
        names_include(openings, words_remark(&log->header, last));
}

/* Whether a reply that was fetched later is by the same guest, and about a board that this copy
 * has. */
static bool may_correct(const StoredMatch *match, const TakenReply *taken, const HeldReply *later) {
    const Guest *guest = seat_guest(match, taken->seat);
    return same_text(later->token.match, taken->held->token.match) &&
           !same_text(later->mail.id.text, taken->held->mail.id.text) &&
           address_equal(later->mail.from.text, guest->address.text) &&
           token_is_genuine(&match->copy, &guest->secret, &later->token) &&
           token_replay(&match->copy, taken->seat, &guest->secret, &later->token, &(Game){0});
}

static bool take_words(Incoming *incoming, TakenReply *taken, const Game *shown, bool is_lost) {
    Inbox *inbox = incoming->inbox;
    StoredMatch *match = &incoming->match;
    HeldReply *held = taken->held, *later[MOST_LATER_REPLIES];
    Address address = settings_own_address(&inbox->app->settings);
    size_t later_count = 0;
    AUTO(Names) later_texts = {0};
    FOR_EACH (next, &inbox->replies)
        if (next > held && later_count < MOST_LATER_REPLIES && may_correct(match, taken, next)) {
            later[later_count++] = next;
            names_add(&later_texts, buffer_text(&next->mail.words));
        }
    taken->sent = time_arrived(incoming, held, shown);
    GuestMail reply = {.text = held->mail.words.data,
                       .has_struck_text = held->mail.has_struck_text,
                       .later = &later_texts,
                       .is_correction = held->is_correction,
                       .thread = buffer_text(&held->mail.thread),
                       .message_id = buffer_text(&held->mail.message_id),
                       .sender_name = held->mail.sender_name,
                       .sent = taken->sent,
                       .shown = shown,
                       .answers_lost_mail = is_lost,
                       .original = {stored_player(match, shown->host), address.text}};
    add_openings(&reply.original.openings, match, shown);
    bool ok = guest_take(&incoming->txn, match, &reply, &taken->outcome, incoming->error);
    names_release(&reply.original.openings);
    for (size_t i = 0; i < later_count; i++)
        later[i]->is_correction |= taken->outcome.is_corrected;
    return ok && save_as_handled(incoming, &held->mail);
}

static Side find_writer(const StoredMatch *match, const Token *token) {
    FOR_EACH_SIDE (seat)
        if (seat_has_guest(match, seat) &&
            token_is_genuine(&match->copy, &seat_guest(match, seat)->secret, token))
            return seat;
    return NOBODY;
}

static bool fail_other_address(const StoredMatch *match, const Mail *mail, Error *error) {
    error_set(error, ERR_NOT_YOUR_SEAT,
              "a reply from '%s' was ignored, since that is not your guest's address",
              mail->from.text);
    if (stored_is_in_event(match))
        return FAIL_HINT(error,
                         "if it is now: grasshopper contact add NAME --guest --mail ADDRESS");
    return FAIL_HINT(error, "if it is now: grasshopper route %s add --guest --mail ADDRESS",
                     match->name);
}

static bool apply_reply(Incoming *incoming, void *item) {
    const StoredMatch *match = &incoming->match;
    TakenReply *taken = item;
    const HeldReply *held = taken->held;
    Game shown;
    if (!check_for_repeat(incoming, &held->mail))
        return false;
    if (incoming->is_repeat)
        return true;
    taken->seat = find_writer(match, &held->token);
    if (taken->seat == NOBODY)
        return FAIL(incoming->error, ERR_NO_MATCH, "the mail's token belongs to no match here");
    const Guest *guest = seat_guest(match, taken->seat);
    if (!address_equal(held->mail.from.text, guest->address.text))
        return fail_other_address(match, &held->mail, incoming->error);
    bool is_ruled = match->ledger.event.ruling;
    bool is_lost =
        !is_ruled && !token_replay(&match->copy, taken->seat, &guest->secret, &held->token, &shown);
    if (is_lost || is_ruled)
        shown = match->game;
    shown.host = opponent(taken->seat);
    return take_words(incoming, taken, &shown, is_lost);
}

/* A reply that is refused has been saved even so, with its remark and its answer. */
static bool tell_of_reply(Incoming *incoming, void *item) {
    const StoredMatch *match = &incoming->match;
    const TakenReply *taken = item;
    const GuestOutcome *outcome = &taken->outcome;
    const char *guest = stored_player(match, taken->seat);
    if (outcome->unsaved.length > 0)
        inbox_tell(incoming, "%s: \"%s\"", guest, outcome->unsaved.data);
    if (outcome->asked_for)
        inbox_tell(incoming, "%s asked for %s.", guest, outcome->asked_for);
    if (outcome->guess[0])
        inbox_tell(incoming, "%s may mean to %s%s.", guest, outcome->guess,
                   outcome->unanswered ? "" : ", and is being asked");
    if (outcome->unanswered)
        inbox_tell(incoming, "%s gets no answer, %s.", guest,
                   seat_guest(match, taken->seat)->stopped ? "since their mail is stopped"
                                                           : "having had the most for one move");
    names_include(outcome->is_refused ? &incoming->inbox->answered : &incoming->inbox->changed,
                  match->name);
    if (!outcome->is_refused)
        return true;
    if (game_is_won_on_time(&match->game) && stored_plays(match, match->game.winner) &&
        !stored_is_in_event(match) && taken->sent < match->game.ended)
        inbox_tell(incoming,
                   "%s's reply had reached your mailbox before your claim. To play on: "
                   "grasshopper rematch %s --continue",
                   guest, match->name);
    bool has_played_some = !counts_equal(incoming->before, stored_counts(match));
    return FAIL(incoming->error, outcome->refusal.code, "%s's reply played nothing%s: %.500s",
                guest, has_played_some ? " more" : "", outcome->refusal.message);
}

/* A guest's slip is news, and no failure of `sync`. */
static const InboxKind replies = {REFUSAL_IS_NEWS, .apply = apply_reply, .tell = tell_of_reply};

bool inbox_take_replies(Inbox *inbox) {
    bool sound = true;
    FOR_EACH (held, &inbox->replies) {
        TakenReply taken = {held};
        if (!inbox_take(inbox, &replies, held->token.match, &taken))
            sound = false;
        buffer_release(&taken.outcome.unsaved);
        mail_release(&held->mail);
    }
    free(inbox->replies.items);
    memset(&inbox->replies, 0, sizeof inbox->replies);
    return sound;
}

/* Any mail */

/* Takes the mail over, and keeps only what a reply needs. */
static void hold_reply(Inbox *inbox, Mail *mail, const Token *token) {
    buffer_release(&mail->all);
    buffer_truncate(&mail->words, text_prefix(buffer_text(&mail->words), MAX_REPLY_BYTES));
    ARRAY_APPEND(&inbox->replies, (HeldReply){*mail, *token, inbox->arrived});
    inbox->found++;
    *mail = (Mail){0};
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
    Id id;
    if (mail->excess) {
        error_set(&inbox->app->error, ERR_LIMIT, "a mail passes the limit of %s", mail->excess);
        inbox->found++;
        return (inbox->polling && !mail->is_game_mail) || inbox_refuse(inbox);
    }
    if (mail->returned != RETURNED_NO && bounce_find_match(mail, &id)) {
        bool sound = inbox_take(inbox, &bounces, id.text, mail);
        if (mail->returned != RETURNED_NO) {
            inbox->found++;
            return sound;
        }
    }
    if (mail->returned == RETURNED_YES) /* of a mail that was not about a match */
        return true;
    bool is_reply = token_find(buffer_text(&mail->thread), &token);
    if (has_own_tap(mail, is_reply))
        return inbox_take_replies(inbox) &&
               inbox_take_taps(inbox, buffer_text(&mail->words),
                               mail->received ? mail->received : inbox->arrived);
    if (!is_reply)
        return inbox_take_codes(inbox, buffer_text(&mail->all), mail->all.length);
    if (!mail->automatic)
        hold_reply(inbox, mail, &token);
    return true;
}

bool inbox_take_mail(Inbox *inbox, const char *bytes, size_t length) {
    if (length <= MAX_MAIL_BYTES)
        return mail_each(bytes, length, take_mail, inbox);
    error_set(&inbox->app->error, ERR_LIMIT, "a mail is larger than the limit of 32 MB");
    return inbox_refuse(inbox);
}
