#include "store/match/guest.h"

#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/match/observe.h"
#include "store/match/person.h"

/* Every answer begins with one of these, so that a quote of it can be found. Released programs have
 * sent the first three, which therefore stay. */
#define REFUSED "Your reply played nothing:"
#define STANDING "Here is how your match stands."
#define MOVED "Your match goes on at this address."
#define PARTLY_REFUSED "The rest of your reply played nothing:"
#define NOT_DONE "Nothing has been done yet"
#define PASSED_ON "Your words have been passed on"
#define FAREWELL "You will get no more mail about this match."

static const char *const answer_openings[] = {REFUSED,  STANDING,  MOVED,   PARTLY_REFUSED,
                                              NOT_DONE, PASSED_ON, FAREWELL};

/* One reply being dealt with. */
typedef struct {
    Txn *txn;
    StoredMatch *match;
    Side seat;
    Guest *guest;
    const GuestMail *mail;
    const Game *shown; /* by the mail that it answers */
    ReplyContext context;
    GuestReply reply;
    GuestRequest request; /* the reply's, or the one that its "yes" confirms */
    Steps steps;          /* that the request comes to */
    GuestOutcome *outcome;
    Error *error;
} Exchange;

/* Drops the open question and the count of answers once the board has changed or the guest has
 * acted. It is done here, and not with that change, so that a "yes" still finds its question if the
 * match could not be saved. */
static void forget_if_outdated(Guest *guest, const Game *game, Side seat) {
    if (guest_is_current(guest, game, seat))
        return;
    guest->ply = game->ply;
    guest->takebacks = game->takebacks;
    guest->acts = guest_count_acts(game, seat);
    guest->answered = 0;
    guest->question = (Question){0};
}

/* Answers */

static Answer *add_answer(Guest *guest, const char *text, const char *message_id) {
    Answer *answer = &guest->answers[guest->answer_count++];
    *answer = (Answer){.id = id_random()};
    text_copy_cut(answer->text, sizeof answer->text, text);
    if (text_is_clean(message_id))
        COPY_TEXT(answer->message_id, message_id);
    return answer;
}

bool guest_move_to(StoredMatch *match, Side seat, const Route *route, Error *error) {
    Guest *guest = seat_guest(match, seat);
    Route old;
    bool had_one = route_from_address(&old, guest->address.text, IGNORED);
    if (!delivery_add_route(match, route, error)) /* and all of the match is pending on it */
        return false;
    if (had_one && !route_equal(&old, route))
        ledger_remove(&match->ledger, &old);
    *guest = (Guest){.secret = id_random()};
    COPY_TEXT(guest->address.text, route->target);
    add_answer(guest, MOVED, "");
    return true;
}

void guest_tell_standing(Guest *guest) {
    if (guest->address.text[0] && !guest->stopped && guest->answer_count < MAX_ANSWERS)
        add_answer(guest, STANDING, "");
}

/* Queues an answer to the reply, and returns it; or NULL where the guest gets no more. There are
 * only a few for each board, so that a robot which does not say that it is one starts no loop. */
static Answer *answer_with(Exchange *exchange, const char *text) {
    Guest *guest = exchange->guest;
    forget_if_outdated(guest, &exchange->match->game, exchange->seat);
    if (guest->stopped || guest->answered >= MAX_ANSWERS || guest->answer_count == MAX_ANSWERS) {
        exchange->outcome->unanswered = true;
        return NULL;
    }
    observe_waiting_guest(exchange->match, exchange->seat, exchange->mail->sent);
    if (++guest->answered == MAX_ANSWERS)
        text = formatted("%s This is the last answer until a move is played.", text);
    return add_answer(guest, text, exchange->mail->message_id);
}

bool guest_answer_is_outdated(const StoredMatch *match, Side seat, const Answer *answer) {
    const Guest *guest = seat_guest(match, seat);
    return answer->asks && !(guest_is_current(guest, &match->game, seat) &&
                             same_text(answer->id.text, guest->question.id.text));
}

/* Passing on, and asking */

/* Adds the guest's words to the match, unless they are empty or its last entry has them already: a
 * robot says the same each time, and so does a mail that is taken again after a crash. */
static bool add_remark(Exchange *exchange, const char *text) {
    const Match *log = &exchange->match->copy.log;
    const Entry *last = match_last_entry(log, match_counts(log));
    Entry entry = {exchange->seat, .time = exchange->mail->sent, .kind = ENTRY_REMARK,
                   .text = text};
    if (!*text || (last && last->seat == entry.seat && last->text && same_text(last->text, text)))
        return true;
    if (txn_add(exchange->txn, exchange->match, entry, exchange->error))
        return true;
    buffer_add(&exchange->outcome->unsaved, text);
    return !error_is_fault(exchange->error);
}

static void explain(Exchange *exchange, const char *opening, const Error *refusal) {
    AUTO(Buffer) cause = {0};
    text_add_clean(&cause, refusal->message);
    answer_with(exchange, formatted("%s %s%s%s.", opening, buffer_text(&cause),
                                    refusal->hint[0] ? "; " : "", refusal->hint));
}

static void refuse(Exchange *exchange, const char *opening, const Error *refusal) {
    exchange->outcome->is_refused = true;
    exchange->outcome->refusal = *refusal;
    explain(exchange, opening, refusal);
}

/* Passes a reply that asks for nothing legal on to the host, and tells the guest so. */
static bool pass_on(Exchange *exchange) {
    const char *text = exchange->reply.text;
    bool to_move = game_turn(&exchange->match->game) == exchange->seat;
    if (!*text) {
        Error refusal;
        error_set(&refusal, ERR_UNREADABLE_MOVE, "no %s found in it",
                  to_move ? "move was" : "words were");
        error_hint(&refusal, "write above the quote, and leave the subject as it is");
        refuse(exchange, REFUSED, &refusal);
        return true;
    }
    if (exchange->steps.is_refused && exchange->request.has_move)
        explain(exchange, PASSED_ON ". If you meant a move by them:", &exchange->steps.refusal);
    else
        answer_with(exchange, to_move ? PASSED_ON ", and no move was found in them."
                                      : PASSED_ON " as a remark.");
    return add_remark(exchange, text);
}

/* Asks the guest whether they meant `words`, which becomes the open question. */
static bool ask(Exchange *exchange, const char *words) {
    const GuestReply *reply = &exchange->reply;
    Question *question = &exchange->guest->question;
    char *guess = exchange->outcome->guess;
    copy_text(guess, QUESTION_SIZE, words);
    Answer *answer = answer_with(
        exchange, formatted(NOT_DONE ", so please reply yes or no: did you mean to %s?", guess));
    *question = (Question){0};
    if (answer) {
        answer->asks = true;
        question->id = answer->id;
        copy_text(question->words, QUESTION_SIZE, guess);
    }
    return add_remark(exchange, reply->certainty == REPLY_CERTAIN ? reply->text : reply->remark);
}

/* Acting */

static bool stop_mail(Exchange *exchange) {
    Guest *guest = exchange->guest;
    StoredMatch *match = exchange->match;
    const char *farewell = FAREWELL " To come back, reply 'board' to any of these mails.";
    if (stored_is_in_event(match))
        farewell = FAREWELL
            " Nor about the event's others. To come back, reply 'board' to any of these mails.";
    else if (stored_is_over(match))
        farewell = FAREWELL " To come back, reply 'board', and ask for a new game.";
    exchange->outcome->asked_for = "no more mail";
    if (!guest->stopped) {
        guest->stopped = true;
        guest->question = (Question){0};
        guest->answer_count = 0;
        add_answer(guest, farewell, exchange->mail->message_id);
    }
    return person_note_move(exchange->txn, match, formatted("mail+%s", guest->address.text), "",
                            exchange->error);
}

/* Adds the steps' entries to the match. The remark goes with the move, or else with the last. */
static bool add_entries(Exchange *exchange) {
    const Steps *steps = &exchange->steps;
    const char *remark = exchange->reply.remark;
    Guest *guest = exchange->guest;
    if (steps->count == 0)
        return add_remark(exchange, remark);
    for (size_t i = 0; i < steps->count; i++) {
        Entry entry = steps->entries[i];
        if (*remark && (entry.kind == ENTRY_MOVE || i + 1 == steps->count)) {
            entry.text = remark;
            remark = "";
        }
        if (!txn_add(exchange->txn, exchange->match, entry, exchange->error))
            return false;
    }
    /* Unsent answers would now say wrongly that nothing was played. The rules are still wanted. */
    for (size_t i = guest->answer_count; i-- > 0;)
        if (!guest->answers[i].teaches)
            array_remove(guest->answers, &guest->answer_count, i, sizeof(Answer));
    return true;
}

/* Whether one of the guest's later replies may correct the request. They were fetched with this
 * one, so they cannot have seen more of the match. */
static bool is_corrected(const Exchange *exchange) {
    bool ends_game = exchange->steps.is_final && exchange->request.wish != WISH_STOP;
    FOR_EACH_NAME (text, exchange->mail->later) {
        STRING_SCOPE;
        GuestReply reply = reply_read(text, &exchange->context);
        if (reply_corrects(&reply, &exchange->request, ends_game))
            return true;
    }
    return false;
}

/* Carries out the request, or asks about it if a later reply may correct it. */
static bool carry_out(Exchange *exchange) {
    const GuestRequest *request = &exchange->request;
    const Steps *steps = &exchange->steps;
    Guest *guest = exchange->guest;
    if (steps->words[0] && is_corrected(exchange)) {
        exchange->outcome->is_corrected = true;
        return ask(exchange, steps->words);
    }
    if (guest->stopped && request->wish != WISH_STOP) { /* any other request brings them back */
        guest->stopped = false;
        guest->answer_count = 0;
    }
    if (!add_entries(exchange))
        return false;
    if (steps->is_refused) {
        refuse(exchange, steps->count > 0 ? PARTLY_REFUSED : REFUSED, &steps->refusal);
    } else if (request->wish == WISH_STOP) {
        return stop_mail(exchange);
    } else if (request->wants_board || request->wants_help) {
        Answer *answer = answer_with(exchange, STANDING);
        if (answer)
            answer->teaches = request->wants_help;
        exchange->outcome->asked_for = request->wants_help ? "help" : "the board";
    }
    return true;
}

/* Makes `request` the exchange's, with the steps that the rules and this store allow. */
static void try_request(Exchange *exchange, GuestRequest request) {
    Steps *steps = &exchange->steps;
    Occasion occasion = {exchange->seat, &exchange->match->game, exchange->shown,
                         .sent = exchange->mail->sent};
    if (request.date[0] && !time_parse_local(request.date, &occasion.date))
        occasion.date = 0;
    exchange->request = request;
    request_steps(&request, &occasion, steps);
    for (size_t i = 0; i < steps->count; i++)
        if (!stored_allows(exchange->match, &steps->entries[i], &steps->refusal)) {
            steps->count = i;
            steps->is_refused = true;
        }
}

/* A yes or no to our question */

static bool replies_to_open_question(const Exchange *exchange) {
    const Question *question = &exchange->guest->question;
    const char *thread = exchange->mail->thread;
    return question->words[0] &&
           guest_is_current(exchange->guest, exchange->shown, exchange->seat) &&
           (strstr(thread, formatted(QUESTION_SUBJECT, question->words)) ||
            strstr(thread, formatted(".%.12s.", question->id.text)));
}

/* A question is stored as its words, so a "yes" has those read as a reply. */
static bool confirm(Exchange *exchange, const char *words) {
    Game present = exchange->match->game;
    present.host = opponent(exchange->seat);
    ReplyContext context = {&present, {"", ""}, ""};
    try_request(exchange, reply_read(words, &context).request);
    return carry_out(exchange);
}

/* Only a reply to the question itself shows that the guest has read it. */
static bool take_yes_or_no(Exchange *exchange) {
    const GuestReply *reply = &exchange->reply;
    Question *question = &exchange->guest->question;
    const char *words = question->words;
    if (!*words) {
        if (!add_remark(exchange, reply->remark))
            return false;
        refuse(exchange, REFUSED,
               &(Error){ERR_NO_OFFER, "the question that it answers is no longer open"});
        return true;
    }
    if (!replies_to_open_question(exchange) || reply->certainty == REPLY_PROBABLE)
        return ask(exchange, words);
    if (reply->request.consent == CONSENT_YES)
        return confirm(exchange, words);
    answer_with(exchange, formatted(NOT_DONE ", since you did not mean to %s.", words));
    *question = (Question){0};
    return add_remark(exchange, reply->remark);
}

/* Any other reply */

/* Whether the host has put a question in any remark since the guest last wrote. They may all have
 * gone in one mail. */
static bool host_has_asked(const Match *log, const Game *shown) {
    for (unsigned n = shown->taken.of[shown->host]; n > 0; n--) {
        const Entry *entry = match_entry(log, shown->host, n);
        if (entry->seen < shown->taken.of[opponent(shown->host)])
            break;
        if (entry->text && text_find_any(entry->text, "?|？|؟"))
            return true;
    }
    return false;
}

/* A bare yes or no may answer a remark, and a yes may be a nod to a reminder or an answer. */
static bool may_answer_something_else(const Exchange *exchange) {
    const Reminder *reminder = &exchange->match->ledger.reminder;
    const Game *shown = exchange->shown;
    const Entry *last = match_last_entry(&exchange->match->copy.log, shown->taken);
    bool is_yes = exchange->request.consent == CONSENT_YES;
    if (is_yes && shown->phase == PHASE_INVITED)
        return false;
    bool reminded = reminder->time && reminder->entries == game_entries(shown);
    return (last && last->text && !entry_is_offer(last->kind)) ||
           exchange->context.host_has_asked ||
           (is_yes && (reminded || exchange->guest->answered > 0));
}

static bool take_request(Exchange *exchange) {
    const Steps *steps = &exchange->steps;
    const char *open_question = exchange->guest->question.words;
    GuestRequest request = exchange->reply.request;
    /* In "no, 2/7" the first word answers our question, and the move says it all. The two must
     * agree: "yes" with the move that we asked about, or "no" with another. */
    bool is_yes = request.consent == CONSENT_YES;
    bool answers_with_move = exchange->context.answers_question && request.has_move &&
                             (is_yes || request.consent == CONSENT_NO);
    if (answers_with_move)
        request.consent = CONSENT_NONE;
    try_request(exchange, request);
    bool is_sure = certainty_allows(exchange->reply.certainty, steps);
    if (answers_with_move && is_yes != (same_text(steps->words, open_question)))
        is_sure = false;
    if (request_is_yes_or_no(&request) &&
        (may_answer_something_else(exchange) || !(steps->words[0] || steps->is_refused)))
        is_sure = false;
    if (is_sure)
        return carry_out(exchange);
    if (steps->words[0] && !steps->is_refused)
        return ask(exchange, steps->words);
    if (exchange->mail->is_correction && *open_question) /* the question answers both mails */
        return add_remark(exchange, exchange->reply.text);
    return pass_on(exchange);
}

/* The reply was meant for a board that this copy of the match does not have. */
static void refuse_lost_reply(Exchange *exchange) {
    observe_lost_history(exchange->match);
    buffer_add(&exchange->outcome->unsaved, exchange->reply.text);
    refuse(exchange, REFUSED,
           &(Error){ERR_BEHIND,
                    "it answers a mail that the host's copy of the match has lost, as after "
                    "restoring a backup",
                    "the match goes on from the board below"});
}

bool guest_take(Txn *txn, StoredMatch *match, GuestMail *mail, GuestOutcome *outcome,
                Error *error) {
    const Game *shown = mail->shown;
    Side seat = opponent(shown->host);
    Guest *guest = seat_guest(match, seat);
    const char *address = guest->address.text;
    Exchange exchange = {txn,
                         match,
                         seat,
                         .guest = guest,
                         .mail = mail,
                         .shown = shown,
                         .outcome = outcome,
                         .error = error};
    forget_if_outdated(guest, &match->game, seat);
    for (size_t i = 0; i < COUNT_OF(answer_openings); i++)
        names_include(&mail->original.openings, answer_openings[i]);
    bool answers_question =
        strstr(mail->thread, QUESTION_START) || replies_to_open_question(&exchange);
    exchange.context = (ReplyContext){
        .shown = shown,
        .original = mail->original,
        .guest_names = formatted("%s %.200s %.*s", stored_player(match, seat), mail->sender_name,
                                 (int)strcspn(address, "@"), address),
        .is_doubtful = mail->has_struck_text || mail->is_correction,
        .host_has_asked = host_has_asked(&match->copy.log, shown),
        .answers_question = answers_question,
    };
    exchange.reply = reply_read(mail->text, &exchange.context);
    GuestRequest *request = &exchange.reply.request;
    if (mail->answers_lost_mail) {
        refuse_lost_reply(&exchange);
        return true;
    }
    if (mail->is_correction && request->wish == WISH_TAKEBACK)
        *request = (GuestRequest){0}; /* the move that it means was never played */
    /* A yes or no to another mail than our question is for the offer in that mail, if it has one.
     */
    bool has_offer = shown->phase == PHASE_INVITED || game_has_offer_for(shown, seat);
    if (request_is_yes_or_no(request) &&
        (answers_question || (guest->question.words[0] && !has_offer)))
        return take_yes_or_no(&exchange);
    return take_request(&exchange);
}
