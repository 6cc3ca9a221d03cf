#include "cmd/view/message.h"

#include "cmd/view/board.h"

enum { EARLIER_BYTES = 500, SHORT_REMARK_BYTES = 120 };

/* Making a message */

/* How many of the seat's entries the batch has. */
static unsigned count_of_seat(Batch batch, Side seat) {
    return batch.upto.of[seat] - batch.after.of[seat];
}

static unsigned count_entries(Batch batch) {
    return count_of_seat(batch, WHITE) + count_of_seat(batch, BLACK);
}

/* The batch that has only that entry; for NULL, an empty one. */
static Batch batch_of(const Entry *entry) {
    Batch batch = {.last = entry};
    if (entry) {
        batch.after.of[entry->seat] = entry->number - 1;
        batch.upto.of[entry->seat] = entry->number;
    }
    return batch;
}

void message_of_batch(Message *message, const StoredMatch *match, Batch batch) {
    /* The start of a match counts as an entry with the number 0. */
    Entry last = batch.last ? *batch.last : (Entry){.time = stored_header(match)->created};
    *message = (Message){MESSAGE_NEWS, match, batch.last, .time = last.time, .batch = batch};
    /* The id is the same in every store. It includes the time, so that a turn that is played anew
     * after restoring a backup gets a new one. */
    message->id = id_of(
        formatted("%s %d %u %lld", stored_id(match), last.seat, last.number, (long long)last.time));
    EntryCounts shown = entry_counts(&last);
    if (batch.last && count_entries(batch) > 1)
        shown = counts_max(shown, batch.upto);
    SeatView view = stored_view(match);
    if (!seat_any_has_guest(match))
        view.seat = NOBODY; /* another store keeps its own time, so the dates alone are shown */
    fair_replay(&view, shown, &message->game);
    game_rule(&message->game, (Score)match->ledger.event.ruling, last.time);
}

void message_of_news(Message *message, const StoredMatch *match, const Entry *entry) {
    Batch batch = batch_of(entry);
    batch.opens = !entry;
    message_of_batch(message, match, batch);
}

void message_of_answer(Message *message, const StoredMatch *match, const Answer *answer, Time now) {
    *message = (Message){MESSAGE_ANSWER,      match,       .answer = answer,
                         .game = match->game, .time = now, .id = answer->id};
}

void message_of_receipt(Message *message, const StoredMatch *match) {
    *message = (Message){MESSAGE_RECEIPT, match, .game = match->game, .quiet = true};
}

void message_of_reminder(Message *message, const StoredMatch *match, Time now) {
    *message = (Message){MESSAGE_REMINDER, match, .game = match->game, .time = now};
    message->id = id_of(
        formatted("%s reminder %lld", stored_id(match), (long long)match->ledger.reminder.time));
}

void message_of_alert(Message *message, const StoredMatch *match, const Alert *alert) {
    *message = (Message){MESSAGE_ALERT,       match,
                         alert->entry,        .game = match->game,
                         .time = match->now,  .batch = batch_of(alert->entry),
                         .alert = alert->kind};
    /* The mark tells this alert from others of its kind in the match. */
    long long mark = alert->entry                    ? alert->entry->number
                     : alert->kind == ALERT_DEADLINE ? alert->then.reminder
                     : alert->kind == ALERT_HOLDUP   ? alert->then.holdup
                     : alert->kind == ALERT_RESULT   ? match->ledger.event.ruling
                                                     : alert->then.dispute;
    message->id = id_of(
        formatted("%s %d %s %lld", stored_id(match), match->role, alert_name(alert->kind), mark));
}

void message_of_route_test(Message *message, Time now) {
    *message = (Message){MESSAGE_ROUTE_TEST, .time = now, .id = id_random()};
}

void message_for_guest(Message *message, Side seat) {
    message->guest = seat_guest(message->match, seat);
    message->game.host = opponent(seat);
}

/* What is in it */

const char *message_type(const Message *message) {
    static const char *const types[ENTRY_KIND_COUNT] = {
        [ENTRY_ACCEPT] = "match.accepted", [ENTRY_DECLINE] = "match.declined",
        [ENTRY_MOVE] = "match.moved",      [ENTRY_REMARK] = "match.remarked",
        [ENTRY_PAUSE] = "match.paused",    [ENTRY_RESUME] = "match.resumed",
        [ENTRY_OVERDUE] = "match.reminded"};
    static const char *const event_types[] = {[NEWS_OF_START] = "event.started",
                                              [NEWS_OF_RESULT] = "event.result",
                                              [NEWS_OF_ROUND] = "event.round",
                                              [NEWS_OF_LEAVING] = "event.started",
                                              [NEWS_OF_END] = "event.ended"};
    if (message->kind == MESSAGE_ROUTE_TEST)
        return "route.tested";
    if (message->event_message)
        return event_types[message->event_message->news->kind];
    if (message->kind == MESSAGE_REMINDER)
        return "match.reminded";
    if (message->kind == MESSAGE_ALERT)
        return "match.waiting";
    if (!message->entry)
        return "match.created";
    EntryKind kind = message->entry->kind;
    if (message->game.phase == PHASE_FINISHED && kind != ENTRY_REMARK)
        return "match.ended";
    if (types[kind])
        return types[kind];
    return entry_is_answer(kind) ? "match.answered" : "match.offered";
}

static bool is_in_batch(Batch batch, const Entry *entry) {
    return entry->number > batch.after.of[entry->seat] &&
           entry->number <= batch.upto.of[entry->seat];
}

/* The batch's next entry after `done`; or NULL. */
static const Entry *next_in_batch(const Message *message, EntryCounts *done) {
    if (!message->match)
        return NULL;
    for (const Entry *entry;
         (entry = match_next(&message->match->copy.log, *done, message->game.taken));) {
        done->of[entry->seat]++;
        if (is_in_batch(message->batch, entry))
            return entry;
    }
    return NULL;
}

static bool shows_remark(const Message *message, const Entry *entry) {
    return entry && entry->text && role_plays(message->voices, entry->seat);
}

const char *message_remark(const Message *message) {
    return shows_remark(message, message->entry) ? message->entry->text : NULL;
}

const Entry *message_next_remark(const Message *message, EntryCounts *done) {
    for (const Entry *entry; (entry = next_in_batch(message, done));)
        if (shows_remark(message, entry))
            return entry;
    return NULL;
}

/* The entry that the message opens with: its last, or the batch's last act if only remarks have
 * followed that. For another store, no entry of theirs may have come between the two. */
static const Entry *lead_of(const Message *message) {
    const Entry *last = message->entry, *lead = last;
    if (!last || last->kind != ENTRY_REMARK)
        return last;
    EntryCounts done = {0};
    for (const Entry *entry; (entry = next_in_batch(message, &done));)
        if (entry->kind != ENTRY_REMARK &&
            (!stored_is_remote(message->match) || message->guest || entry->seen == last->seen))
            lead = entry;
    return lead;
}

bool message_has_board(const Message *message) {
    if (!message->match || message->kind == MESSAGE_RECEIPT || message->kind == MESSAGE_ALERT ||
        message->game.phase == PHASE_DECLINED)
        return false;
    EntryCounts done = {0};
    for (const Entry *entry; (entry = next_in_batch(message, &done));)
        if (entry->kind != ENTRY_REMARK)
            return true;
    return !message->entry || message->batch.opens;
}

/* Plain text */

static const char *alert_summary(const StoredMatch *match, AlertKind alert, const Entry *entry) {
    const Header *header = stored_header(match);
    if (alert == ALERT_HOLDUP) {
        const EventNotes *event = &match->ledger.event;
        HoldupWords words = event_words_holdup(event->holdup, event->name, match->name,
                                               header->players[WHITE], header->players[BLACK]);
        return formatted("%s grasshopper %s", words.problem, words.remedy);
    }
    const char *other = header->players[opponent(stored_seat(match))];
    if (alert == ALERT_INVITATION)
        return words_start(header);
    if (alert == ALERT_RESULT && (match->game.phase == PHASE_FINISHED || !entry))
        return words_standing(header, &match->game);
    if (alert == ALERT_DISPUTE)
        return formatted("Your copy of the match and %s's disagree.", other);
    if (alert == ALERT_DEADLINE)
        return formatted(stored_awaits_move(match) ? "Still your move against %s."
                                                   : "%s has run out of time.",
                         other);
    if (!entry)
        return formatted("Your move: %s", words_start(header));
    Game then;
    match_replay(&match->copy.log, entry_counts(entry), &then);
    return formatted("%s%s", alert == ALERT_MOVE ? "Your move: " : "",
                     words_entry(header, &then, entry));
}

const char *message_summary(const Message *message) {
    if (message->kind == MESSAGE_ALERT)
        return alert_summary(message->match, message->alert, message->entry);
    if (message->event_message)
        return event_message_summary(message->event_message);
    if (message->kind == MESSAGE_ROUTE_TEST)
        return "This is a trial: Grasshopper's turns will reach you here.";
    const Header *header = stored_header(message->match);
    const Game *game = &message->game;
    const char *opening;
    if (message->answer)
        opening = message->answer->text;
    else if (message->kind == MESSAGE_REMINDER)
        opening = "A reminder:";
    else if (message->entry)
        opening = words_entry(header, game, lead_of(message));
    else if (message->kind == MESSAGE_NEWS || game->phase == PHASE_INVITED)
        opening = words_start(header);
    else
        opening = formatted("%s v %s.", header->players[WHITE], header->players[BLACK]);
    return formatted(game->phase == PHASE_INVITED ? "%s" : "%s %s", opening,
                     words_standing(header, game));
}

const char *message_headline(const Message *message) {
    bool has_clock = message->kind != MESSAGE_ALERT || message->alert == ALERT_MOVE ||
                     message->alert == ALERT_DEADLINE;
    return formatted("%s%s", message_summary(message),
                     has_clock ? words_clock(" ", &message->game, message->time) : "");
}

/* Whether "Before that" has the entry. A guest's own entries may have had no mail to confirm them,
 * so it has those since the host last wrote. The headline already says whether they have paused.
 */
static bool is_earlier_news(const Message *message, const Entry *entry, bool to_guest) {
    Side host = message->game.host;
    if (entry->kind == ENTRY_REMARK)
        return false;
    if (!to_guest || entry->seat == host)
        return is_in_batch(message->batch, entry);
    return entry->seen >= message->game.taken.of[host] - count_of_seat(message->batch, host) &&
           entry->kind != ENTRY_PAUSE && entry->kind != ENTRY_RESUME;
}

const char *message_earlier(const Message *message, bool to_guest) {
    if (!message->match)
        return "";
    const Match *log = &message->match->copy.log;
    const Entry *lead = lead_of(message);
    const char *deeds = "";
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, message->game.taken));) {
        bool stands = game_take(&game, entry);
        /* A list that has grown long starts again, since the board tells the rest. */
        if (stands && entry != lead && is_earlier_news(message, entry, to_guest))
            deeds = formatted("%s %s", strlen(deeds) > EARLIER_BYTES ? " ..." : deeds,
                              words_entry(&log->header, &game, entry));
    }
    if (message->batch.opens && message->batch.last)
        return formatted("Before that: %s%s", words_start(&log->header), deeds);
    return deeds[0] ? formatted("Before that:%s", deeds) : "";
}

/* Where there is no fixed-width font, only emoji keep their columns. */
static void add_board(Buffer *out, const Message *message, bool has_fixed_width) {
    const Header *header = stored_header(message->match);
    const Game *game = &message->game;
    if (has_fixed_width) {
        board_add_game(out, STYLE_NARROW, header, game);
    } else {
        board_draw_emoji(out, game_position(game));
        board_add_scores(out, STYLE_NARROW, header, game);
    }
    if (game->phase == PHASE_PLAYING) {
        buffer_add(out, has_fixed_width ? "\nLegal moves:\n" : "");
        board_add_moves(out, STYLE_NARROW, game_position(game));
    }
}

void message_add_board(Buffer *out, const Message *message) {
    add_board(out, message, true);
}

static void add_remarks(Buffer *out, const Message *message, const char *prefix, size_t bytes) {
    EntryCounts done = {0};
    for (const Entry *entry; (entry = message_next_remark(message, &done));)
        buffer_printf(out, "%s%s\n", prefix,
                      words_shortened(words_remark(stored_header(message->match), entry), bytes));
}

void message_add_text(Buffer *out, const Message *message) {
    buffer_printf(out, "%s\n", message_headline(message));
    add_remarks(out, message, "", SIZE_MAX);
    if (message_has_board(message)) {
        buffer_add_char(out, '\n');
        message_add_board(out, message);
    }
}

bool message_add_code(Buffer *out, const Message *message, const Store *store, size_t limit,
                      Error *error) {
    const StoredMatch *match = message->match;
    if (!match || !stored_is_remote(match) || message->kind == MESSAGE_ALERT ||
        message->is_for_onlookers)
        return true;
    TurnScope scope = {TURN_NEWS, 0, limit, .hides_reply = !message->shows_reply};
    if (message->entry) {
        scope.last = message->entry->number;
        scope.unsent = count_entries(message->batch) - 1;
    }

    if (match->signs == ROLE_BOTH)
        scope.after = message->batch.after;
    if (message->kind == MESSAGE_REMINDER) /* the opponent may be silent since a turn was lost */
        scope.last = MAX_ENTRIES;
    return stored_write_turn(match, store, scope, out, error);
}

#define ASKING "grasshopper lacks "

bool message_add_state(Buffer *out, const Message *message, const Store *store, size_t limit,
                       Error *error) {
    const StoredMatch *match = message->match;
    EntryCounts has = stored_counts(match);
    if (stored_is_remote(match) && delivery_asks(match))
        buffer_printf(out, ASKING "%s %u %u\n", stored_id(match), has.of[WHITE], has.of[BLACK]);
    if (!stored_can_write_turn(match))
        return true;

    size_t start = out->length;
    TurnScope scope = TURN_LATEST;
    scope.hides_reply = !message->shows_reply;
    scope.kind = TURN_WHOLE;
    if (!stored_write_turn(match, store, scope, out, error))
        return false;
    if (message->is_whole || out->length <= limit)
        return true;
    buffer_truncate(out, start);
    scope.kind = delivery_is_confirmed(match) ? TURN_RECEIPT : TURN_NEWS;
    return stored_write_turn(match, store, scope, out, error);
}

bool message_parse_asking(const char *text, Id *match, EntryCounts *has) {
    text = strstr(text, ASKING);
    return text && scan_text(&text, ASKING) && scan_hex(&text, match->text, ID_SIZE) &&
           scan_text(&text, " ") && scan_unsigned(&text, MAX_ENTRIES, " ", &has->of[WHITE]) &&
           scan_unsigned(&text, MAX_ENTRIES, "", &has->of[BLACK]);
}

/* Chats */

/* The player whom the message leaves to move or to answer; or NULL. */
static const char *awaited_player(const Message *message) {
    const Game *game = &message->game;
    if (!message_has_board(message) || game_is_over(game))
        return NULL;
    const Entry *lead = lead_of(message);
    Side seat = game->phase == PHASE_INVITED ? opponent(game->host) : game_turn(game);
    if (lead && entry_is_offer(lead->kind))
        seat = opponent(lead->seat);
    else if (lead && lead->seat == seat && lead->kind != ENTRY_MOVE && lead->kind != ENTRY_OVERDUE)
        return NULL; /* the news is that player's own doing */
    return stored_player(message->match, seat);
}

Pings chat_pings(const Route *route, const Message *message) {
    Pings pings = {0};
    const char *awaited = awaited_player(message);
    Mention mention;
    if (mentions_find(&route->mentions, "", &mention))
        pings.items[pings.count++] = mention;
    if (awaited && mentions_find(&route->mentions, awaited, &mention) &&
        !same_text(mention.id, pings.items[0].id))
        pings.items[pings.count++] = mention;
    return pings;
}

const char *chat_mention(const WebhookStyle *style, const Mention *mention) {
    bool is_number = !mention->id[strspn(mention->id, ASCII_DIGITS)];
    MentionForm form = is_number && style->by_number.before ? style->by_number : style->mention;
    return formatted("%s%s%s", form.before, mention->id, form.after);
}

void chat_add_mentions(Buffer *out, const WebhookStyle *style, const Pings *pings) {
    FOR_EACH (mention, pings)
        buffer_printf(out, "%s ", chat_mention(style, mention));
}

/* What a chat message has, in the order in which it is given up to fit. */
typedef enum { EVERYTHING, NO_BOARD, NO_HISTORY, SHORT_REMARKS, ONLY_CODE } ChatDetail;

static void add_chat_words(Buffer *out, Markup markup, const Message *message, ChatDetail detail) {
    const char *earlier = message_earlier(message, false);
    AUTO(Buffer) text = {0};
    if (message->match)
        buffer_printf(&text, "%s: ", message->match->name);
    buffer_printf(&text, "%s\n", detail == ONLY_CODE ? "a new turn." : message_headline(message));
    /* A line that begins with our own word cannot be a heading, a quotation or a command. */
    if (detail < ONLY_CODE)
        add_remarks(&text, message, "From ",
                    detail == SHORT_REMARKS ? SHORT_REMARK_BYTES : MAX_REMARK_BYTES);
    if (detail < NO_HISTORY && earlier[0])
        buffer_printf(&text, "%s\n", earlier);
    buffer_add(out, words_replaced(text.data, markup.in_words));
}

bool chat_compose(Buffer *out, const WebhookStyle *style, const Message *message,
                  const char *code) {
    Markup markup = style->markup ? *style->markup : (Markup){"", ""};
    size_t start = out->length;
    for (ChatDetail detail = EVERYTHING; detail <= ONLY_CODE; detail++) {
        buffer_truncate(out, start);
        add_chat_words(out, markup, message, detail);
        if (detail == EVERYTHING && message_has_board(message)) {
            AUTO(Buffer) board = {0};
            add_board(&board, message, style->markup);
            buffer_printf(out, "%s\n%s%s\n", markup.open,
                          words_replaced(board.data, markup.in_block), markup.close);
        }
        if (code[0])
            buffer_printf(out, "%s\n%s%s\n", markup.open, code, markup.close);
        if (out->length <= style->limit)
            return detail == EVERYTHING;
    }
    return false;
}
