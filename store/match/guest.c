#include "store/match/guest.h"

#include "core/base/scan.h"
#include "core/text/text.h"
#include "store/delivery/delivery.h"
#include "store/match/observe.h"
#include "store/match/person.h"
#include "store/match/seat.h"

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
    const Entry *news; /* the last entry that the guest has seen, or NULL; until one is added */
    const char *names; /* with which the guest may sign */
    ReplyContext context;
    GuestReply reply;
    GuestOutcome *outcome;
    Error *error;
} Exchange;

/* The open question and the count of answers last until the board changes or the guest acts. That
 * is derived, so that a "yes" still finds its question if the match could not be saved. */

static void catch_up(Exchange *exchange) {
    const Game *game = &exchange->match->game;
    Guest *guest = exchange->guest;
    if (guest_is_current(guest, game, exchange->seat))
        return;
    guest->ply = game->ply;
    guest->takebacks = game->takebacks;
    guest->acts = guest_count_acts(game, exchange->seat);
    guest->answered = 0;
    guest->question = (Question){0};
}

/* Answers */

static Answer *add_answer(Guest *guest, const char *text, const char *message_id) {
    Answer *answer = &guest->answers[guest->answer_count++];
    *answer = (Answer){.id = id_random()};
    text_copy_cut(answer->text, sizeof answer->text, text);
    if (text_is_clean(message_id))
        copy_text(answer->message_id, sizeof answer->message_id, message_id);
    return answer;
}

bool guest_move_to(StoredMatch *match, Side seat, const Route *route, Error *error) {
    Guest *guest = seat_guest(match, seat);
    Route old;
    bool had_one = route_from_address(&old, guest->address.text, IGNORED);
    if (!delivery_add_route(match, route, error)) /* with all that is owed */
        return false;
    if (had_one && !route_equal(&old, route))
        ledger_remove(&match->ledger, &old);
    *guest = (Guest){.secret = id_random()};
    copy_text(guest->address.text, sizeof guest->address.text, route->target);
    add_answer(guest, MOVED, "");
    return true;
}

void guest_tell_standing(Guest *guest) {
    if (guest->address.text[0] && !guest->stopped && guest->answer_count < MAX_ANSWERS)
        add_answer(guest, STANDING, "");
}

/* There are only a few for each board, so that a robot which does not say that it is one starts no
 * loop. NULL where there is none. */
static Answer *owe_answer(Exchange *exchange, const char *text) {
    Guest *guest = exchange->guest;
    catch_up(exchange);
    if (guest->stopped || guest->answered >= MAX_ANSWERS || guest->answer_count == MAX_ANSWERS) {
        exchange->outcome->unanswered = true;
        return NULL;
    }
    observe_waiting_guest(exchange->match, exchange->seat, exchange->mail->sent);
    const char *warning =
        ++guest->answered == MAX_ANSWERS ? " This is the last answer until a move is played." : "";
    return add_answer(guest, formatted("%s%s", text, warning), exchange->mail->message_id);
}

bool guest_answer_is_outdated(const StoredMatch *match, Side seat, const Answer *answer) {
    const Guest *guest = seat_guest(match, seat);
    return answer->asks && !(guest_is_current(guest, &match->game, seat) &&
                             strcmp(answer->id.text, guest->question.id.text) == 0);
}

/* Passing on, and asking */

/* A robot says the same each time, and so does a mail that is taken again after a crash. */
static bool has_just_said(const Exchange *exchange, const char *text) {
    const Match *log = &exchange->match->copy.log;
    const Entry *last = match_last_entry(log, match_counts(log));
    return last && last->seat == exchange->seat && last->text && strcmp(last->text, text) == 0;
}

static bool add_remark(Exchange *exchange, const Buffer *text) {
    Entry entry = {exchange->seat, .time = exchange->mail->sent, .kind = ENTRY_REMARK,
                   .text = text->data};
    if (text->length == 0 || has_just_said(exchange, text->data) ||
        txn_add(exchange->txn, exchange->match, entry, exchange->error))
        return true;
    if (error_is_fault(exchange->error))
        return false;
    buffer_add(&exchange->outcome->unsaved, text->data);
    return true;
}

static void explain(Exchange *exchange, const char *opening, const Error *refusal) {
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "%s ", opening);
    text_add_clean(&text, refusal->message);
    buffer_printf(&text, "%s%s.", refusal->hint[0] ? "; " : "", refusal->hint);
    owe_answer(exchange, text.data);
}

static void refuse(Exchange *exchange, const char *opening, const Error *refusal) {
    exchange->outcome->is_refused = true;
    exchange->outcome->refusal = *refusal;
    explain(exchange, opening, refusal);
}

/* `fault` is that of a move which the words may hold, or NULL. */
static bool pass_on(Exchange *exchange, const Error *fault) {
    const Game *game = &exchange->match->game;
    bool to_move = game_turn(game) == exchange->seat;
    if (exchange->reply.text.length == 0) {
        Error refusal;
        error_set(&refusal, ERR_UNREADABLE_MOVE, "no %s found in it",
                  to_move ? "move was" : "words were");
        error_hint(&refusal, "write above the quote, and leave the subject as it is");
        refuse(exchange, REFUSED, &refusal);
        return true;
    }
    if (!fault)
        owe_answer(exchange, to_move ? PASSED_ON ", and no move was found in them."
                                     : PASSED_ON " as a remark.");
    else
        explain(exchange, PASSED_ON ". If you meant a move by them:", fault);
    return add_remark(exchange, &exchange->reply.text);
}

static bool ask(Exchange *exchange, const char *words) {
    const GuestReply *reply = &exchange->reply;
    char *guess = exchange->outcome->guess;
    copy_text(guess, QUESTION_SIZE, words);
    Answer *answer = owe_answer(
        exchange, formatted(NOT_DONE ", so please reply yes or no: did you mean to %s?", guess));
    exchange->guest->question = (Question){0};
    if (answer) {
        answer->asks = true;
        exchange->guest->question.id = answer->id;
        copy_text(exchange->guest->question.words, QUESTION_SIZE, guess);
    }
    return add_remark(exchange, reply->certainty == REPLY_CERTAIN ? &reply->text : &reply->remark);
}

/* Acting */

static void come_back(Guest *guest) {
    guest->stopped = false;
    guest->answer_count = 0;
}

static void stop_mail(Exchange *exchange) {
    Guest *guest = exchange->guest;
    exchange->outcome->asked_for = "no more mail";
    if (guest->stopped)
        return;
    guest->stopped = true;
    guest->question = (Question){0};
    guest->answer_count = 0;
    add_answer(
        guest,
        stored_is_in_event(exchange->match) ? FAREWELL
            " Nor about the event's others. To come back, reply 'board' to any of these mails."
        : game_is_over(&exchange->match->game)
            ? FAREWELL " To come back, reply 'board', and ask for a new game."
            : FAREWELL " To come back, reply 'board' to any of these mails.",
        exchange->mail->message_id);
}

static void show_match(Exchange *exchange, bool teaches) {
    Answer *answer = owe_answer(exchange, STANDING);
    if (answer)
        answer->teaches = teaches;
    exchange->outcome->asked_for = teaches ? "help" : "the board";
}

/* They would say that nothing was played. The rules are still wanted. */
static void drop_unsent_answers(Guest *guest) {
    for (size_t i = guest->answer_count; i-- > 0;)
        if (!guest->answers[i].teaches)
            array_remove(guest->answers, &guest->answer_count, i, sizeof(Answer));
}

/* The remark goes with the move, or else with the last entry. */
static bool add_entries(Exchange *exchange, const Steps *steps) {
    const Buffer *remark = &exchange->reply.remark;
    const char *text = remark->length > 0 ? remark->data : NULL;
    if (steps->count == 0)
        return add_remark(exchange, remark);
    for (size_t i = 0; i < steps->count; i++) {
        Entry entry = steps->entries[i];
        if (entry.kind == ENTRY_MOVE || i + 1 == steps->count) {
            entry.text = text;
            text = NULL;
        }
        if (!txn_add(exchange->txn, exchange->match, entry, exchange->error))
            return false;
    }
    drop_unsent_answers(exchange->guest);
    return true;
}

static bool carry_out(Exchange *exchange, const GuestRequest *request, const Steps *steps) {
    if (exchange->guest->stopped && request->wish != WISH_STOP)
        come_back(exchange->guest);
    if (!add_entries(exchange, steps))
        return false;
    if (steps->is_refused) {
        refuse(exchange, steps->count > 0 ? PARTLY_REFUSED : REFUSED, &steps->refusal);
        return true;
    }
    if (request->wish == WISH_STOP) {
        stop_mail(exchange);
        const char *address = formatted("mail+%s", exchange->guest->address.text);
        return person_note_move(exchange->txn, exchange->match, address, "", exchange->error);
    }
    if (request->wants_board || request->wants_help)
        show_match(exchange, request->wants_help);
    return true;
}

static void find_steps(const Exchange *exchange, const GuestRequest *request, Steps *steps) {
    const Game *game = &exchange->match->game;
    Occasion occasion = {exchange->seat, game, exchange->mail->shown, exchange->mail->sent};
    if (request->date[0] && !time_parse_local(request->date, &occasion.date))
        occasion.date = 0;
    request_steps(request, &occasion, steps);
    for (size_t i = 0; i < steps->count; i++)
        if (!stored_allows(exchange->match, &steps->entries[i], &steps->refusal)) {
            steps->count = i;
            steps->is_refused = true;
        }
}

/* Sets `is_corrected`. The later replies cannot have seen more of the match than this one. */
static bool look_for_correction(Exchange *exchange, const GuestRequest *request,
                                const Steps *steps) {
    const Names *later = exchange->mail->later;
    bool ok = true, *found = &exchange->outcome->is_corrected;
    bool ends_game = steps->is_final && request->wish != WISH_STOP;
    for (size_t i = 0; ok && !*found && i < later->count; i++) {
        AUTO(GuestReply) reply = {0};
        ok = guest_reply_read(&reply, later->items[i], &exchange->context);
        *found = ok && guest_reply_corrects(&reply, request, ends_game);
    }
    return ok;
}

static bool carry_out_unless_corrected(Exchange *exchange, const GuestRequest *request,
                                       const Steps *steps) {
    if (steps->words[0] && !look_for_correction(exchange, request, steps))
        return false;
    return exchange->outcome->is_corrected ? ask(exchange, steps->words)
                                           : carry_out(exchange, request, steps);
}

/* Our question */

static bool replies_to_open_question(const Exchange *exchange) {
    const Question *question = &exchange->guest->question;
    const char *thread = exchange->mail->thread;
    return question->words[0] &&
           guest_is_current(exchange->guest, exchange->mail->shown, exchange->seat) &&
           (strstr(thread, formatted(QUESTION_SUBJECT, question->words)) ||
            strstr(thread, formatted(".%.12s.", question->id.text)));
}

static bool replies_to_a_question(const Exchange *exchange) {
    return strstr(exchange->mail->thread, QUESTION_START) || replies_to_open_question(exchange);
}

static bool confirm(Exchange *exchange) {
    Question question = exchange->guest->question;
    Game present = exchange->match->game;
    present.host = opponent(exchange->seat);
    ReplyContext context = {&present, {"", ""}, ""};
    GuestReply asked = {0};
    Steps steps;
    bool ok = guest_reply_read(&asked, question.words, &context);
    guest_reply_release(&asked);
    if (!ok)
        return false;
    find_steps(exchange, &asked.request, &steps);
    return carry_out_unless_corrected(exchange, &asked.request, &steps);
}

static bool dismiss(Exchange *exchange) {
    Question *question = &exchange->guest->question;
    owe_answer(exchange, formatted(NOT_DONE ", since you did not mean to %s.", question->words));
    *question = (Question){0};
    return add_remark(exchange, &exchange->reply.remark);
}

/* Only a reply to the question itself shows that the guest has read it. */
static bool take_yes_or_no(Exchange *exchange) {
    const char *open = exchange->guest->question.words;
    if (!open[0]) {
        Error refusal;
        error_set(&refusal, ERR_NO_OFFER, "the question that it answers is no longer open");
        if (!add_remark(exchange, &exchange->reply.remark))
            return false;
        refuse(exchange, REFUSED, &refusal);
        return true;
    }
    if (!replies_to_open_question(exchange) || exchange->reply.certainty == REPLY_PROBABLE)
        return ask(exchange, open);
    return exchange->reply.request.consent == CONSENT_YES ? confirm(exchange) : dismiss(exchange);
}

/* Weighing a request */

/* In any remark since the guest last wrote, for they may all have gone in one mail. */
static bool host_has_asked(const Exchange *exchange) {
    const Game *shown = exchange->mail->shown;
    for (unsigned n = shown->taken.of[shown->host]; n > 0; n--) {
        const Entry *entry = match_entry(&exchange->match->copy.log, shown->host, n);
        if (entry->seen < shown->taken.of[opponent(shown->host)])
            break;
        if (entry->text && text_find_any(entry->text, "?|？|؟"))
            return true;
    }
    return false;
}

/* A bare yes or no may answer a remark, and a yes may be a nod to a reminder or an answer. */
static bool may_answer_something_else(const Exchange *exchange, const GuestRequest *request) {
    const Ledger *ledger = &exchange->match->ledger;
    const Game *shown = exchange->mail->shown;
    const Entry *news = exchange->news;
    bool is_yes = request->consent == CONSENT_YES;
    if (!request_is_yes_or_no(request) || (is_yes && shown->phase == PHASE_INVITED))
        return false;
    bool reminded = ledger->reminder.time && ledger->reminder.entries == game_entries(shown);
    return (news && news->text && !entry_is_offer(news->kind)) || host_has_asked(exchange) ||
           (is_yes && (reminded || exchange->guest->answered > 0));
}

/* In "no, 2/7" the first word answers our question, and the move says it all. */
static bool drop_consent(const Exchange *exchange, GuestRequest *request) {
    bool is_yes = request->consent == CONSENT_YES;
    if (!request->has_move || !(is_yes || request->consent == CONSENT_NO))
        return true;
    request->consent = CONSENT_NONE;
    Steps steps;
    find_steps(exchange, request, &steps);
    return is_yes == (strcmp(steps.words, exchange->guest->question.words) == 0);
}

static bool take_request(Exchange *exchange) {
    GuestRequest request = exchange->reply.request;
    Certainty certainty = exchange->reply.certainty;
    Steps steps;
    if (replies_to_a_question(exchange) && !drop_consent(exchange, &request))
        certainty = REPLY_PROBABLE;
    find_steps(exchange, &request, &steps);
    bool is_sure =
        certainty_allows(certainty, &steps) && !may_answer_something_else(exchange, &request);
    if (is_sure && (steps.words[0] || steps.is_refused || !request_is_yes_or_no(&request)))
        return carry_out_unless_corrected(exchange, &request, &steps);
    if (steps.words[0] && !steps.is_refused)
        return ask(exchange, steps.words);
    if (exchange->mail->is_correction && exchange->guest->question.words[0])
        return add_remark(exchange, &exchange->reply.text); /* the question answers both mails */
    return pass_on(exchange, steps.is_refused && request.has_move ? &steps.refusal : NULL);
}

/* A yes or no to another mail than our question is for the offer in that mail, if it has one. */
static bool is_for_question(const Exchange *exchange) {
    const Game *shown = exchange->mail->shown;
    bool has_offer =
        shown->phase == PHASE_INVITED || game_has_offer_for(shown, opponent(shown->host));
    return request_is_yes_or_no(&exchange->reply.request) &&
           (replies_to_a_question(exchange) || (exchange->guest->question.words[0] && !has_offer));
}

/* Its words were meant for a board that we do not have. */
static void take_lost_reply(Exchange *exchange) {
    Error refusal;
    error_set(&refusal, ERR_BEHIND,
              "it answers a mail that the host's copy of the match has lost, as after restoring a "
              "backup");
    error_hint(&refusal, "the match goes on from the board below");
    observe_lost_history(exchange->match);
    buffer_add(&exchange->outcome->unsaved, buffer_text(&exchange->reply.text));
    refuse(exchange, REFUSED, &refusal);
}

static bool read_reply(Exchange *exchange, GuestMail *mail) {
    const Header *header = &exchange->match->copy.log.header;
    const char *address = exchange->guest->address.text;
    for (size_t i = 0; i < COUNT_OF(answer_openings); i++)
        names_include(&mail->original.openings, answer_openings[i]);
    exchange->names = formatted("%s %.200s %.*s", header->players[exchange->seat],
                                mail->sender_name, (int)strcspn(address, "@"), address);
    exchange->context = (ReplyContext){
        .shown = mail->shown,
        .original = mail->original,
        .guest_names = exchange->names,
        .is_doubtful = mail->has_struck_text || mail->is_correction,
        .host_has_asked = host_has_asked(exchange),
        .answers_question = replies_to_a_question(exchange),
    };
    if (!guest_reply_read(&exchange->reply, mail->text, &exchange->context))
        return false;
    if (mail->is_correction && exchange->reply.request.wish == WISH_TAKEBACK)
        exchange->reply.request = (GuestRequest){0}; /* the move that it means was never played */
    return true;
}

bool guest_take(Txn *txn, StoredMatch *match, GuestMail *mail, GuestOutcome *outcome,
                Error *error) {
    Side seat = opponent(mail->shown->host);
    Exchange exchange = {
        txn, match, seat, seat_guest(match, seat), mail, .outcome = outcome, .error = error};
    exchange.news = match_last_entry(&match->copy.log, mail->shown->taken);
    catch_up(&exchange);
    bool ok = read_reply(&exchange, mail);
    if (ok && mail->answers_lost_mail) {
        take_lost_reply(&exchange);
        ok = true;
    } else if (ok)
        ok = is_for_question(&exchange) ? take_yes_or_no(&exchange) : take_request(&exchange);
    guest_reply_release(&exchange.reply);
    return ok;
}
