#include "cmd/view/message.h"

#include "cmd/view/board.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/text/text.h"
#include "store/match/seat.h"

enum { EARLIER_BYTES = 500 };

static Time time_of(const StoredMatch *match, const Entry *entry) {
    return entry ? entry->time : match->copy.log.header.created;
}

/* The same in every store. With the time in it, a turn played anew after restoring a backup is a
 * new event. */
static Id news_id(const StoredMatch *match, const Entry *entry) {
    return id_of(formatted("%s %d %u %lld", match->copy.id.text, entry ? (int)entry->seat : 0,
                           entry ? entry->number : 0, (long long)time_of(match, entry)));
}

static unsigned count_entries(const Batch *batch) {
    return batch->upto.of[WHITE] - batch->after.of[WHITE] + batch->upto.of[BLACK] -
           batch->after.of[BLACK];
}

void message_of_batch(Message *message, const StoredMatch *match, Batch batch) {
    const Entry *entry = batch.last;
    *message = (Message){
        MESSAGE_NEWS,  match, entry, .time = time_of(match, entry), .id = news_id(match, entry),
        .batch = batch};
    EntryCounts shown = entry ? entry_counts(entry) : (EntryCounts){{0}};
    if (entry && count_entries(&batch) > 1)
        shown = counts_max(shown, batch.upto);
    SeatView view = stored_view(match);
    view.seat = seat_any_has_guest(match) ? view.seat : NOBODY; /* a store keeps its own time */
    fair_replay(&view, shown, &message->game);
    game_rule(&message->game, (Score)match->ledger.event.ruling, message->time);
}

static Batch batch_of(const Entry *entry) {
    Batch batch = {.last = entry};
    if (entry) {
        batch.after.of[entry->seat] = entry->number - 1;
        batch.upto.of[entry->seat] = entry->number;
    }
    return batch;
}

void message_of_news(Message *message, const StoredMatch *match, const Entry *entry) {
    Batch batch = batch_of(entry);
    batch.opens = !entry;
    message_of_batch(message, match, batch);
}

void message_of_answer(Message *message, const StoredMatch *match, const Answer *answer, Time now) {
    *message = (Message){MESSAGE_ANSWER, match, NULL, answer, match->game, now, answer->id};
}

void message_of_receipt(Message *message, const StoredMatch *match) {
    *message = (Message){MESSAGE_RECEIPT, match, .game = match->game, .quiet = true};
}

void message_of_reminder(Message *message, const StoredMatch *match, Time now) {
    *message = (Message){MESSAGE_REMINDER, match, .game = match->game, .time = now};
    message->id = id_of(
        formatted("%s reminder %lld", match->copy.id.text, (long long)match->ledger.reminder.time));
}

void message_of_alert(Message *message, const StoredMatch *match, const Alert *alert) {
    *message = (Message){MESSAGE_ALERT,       match,
                         alert->entry,        .game = match->game,
                         .time = match->now,  .batch = batch_of(alert->entry),
                         .alert = alert->kind};
    Time mark = alert->entry                    ? alert->entry->number
                : alert->kind == ALERT_DEADLINE ? alert->then.reminder
                : alert->kind == ALERT_RESULT   ? match->ledger.event.ruling
                                                : alert->then.dispute;
    message->id = id_of(formatted("%s %d %s %lld", match->copy.id.text, match->role,
                                  alert_name(alert->kind), (long long)mark));
}

void message_of_route_test(Message *message, Time now) {
    *message = (Message){.kind = MESSAGE_ROUTE_TEST, .time = now, .id = id_random()};
}

void message_for_guest(Message *message, Side seat) {
    message->guest = seat_guest(message->match, seat);
    message->game.host = opponent(seat);
}

const char *message_type(const Message *message) {
    static const char *const types[ENTRY_KIND_COUNT] = {
        [ENTRY_ACCEPT] = "match.accepted", [ENTRY_DECLINE] = "match.declined",
        [ENTRY_MOVE] = "match.moved",      [ENTRY_REMARK] = "match.remarked",
        [ENTRY_PAUSE] = "match.paused",    [ENTRY_RESUME] = "match.resumed",
        [ENTRY_OVERDUE] = "match.reminded"};
    if (message->kind == MESSAGE_ROUTE_TEST)
        return "route.tested";
    if (message->event_message)
        return message->event_message->progress->phase == PHASE_FINISHED ? "event.ended"
                                                                         : "event.started";
    if (message->kind == MESSAGE_REMINDER)
        return "match.reminded";
    if (message->kind == MESSAGE_ALERT)
        return "match.waiting";
    if (!message->entry)
        return "match.created";
    if (message->game.phase == PHASE_FINISHED && message->entry->kind != ENTRY_REMARK)
        return "match.ended";
    if (types[message->entry->kind])
        return types[message->entry->kind];
    return entry_is_answer(message->entry->kind) ? "match.answered" : "match.offered";
}

static bool is_in_batch(const Batch *batch, const Entry *entry) {
    return entry->number > batch->after.of[entry->seat] &&
           entry->number <= batch->upto.of[entry->seat];
}

static const Entry *next_in_batch(const Message *message, EntryCounts *done) {
    for (const Entry *entry; message->match && (entry = match_next(&message->match->copy.log, *done,
                                                                   message->game.taken));) {
        done->of[entry->seat]++;
        if (is_in_batch(&message->batch, entry))
            return entry;
    }
    return NULL;
}

/* What the notice opens with: its last entry, or the deed that only remarks have followed. */
static const Entry *lead_of(const Message *message) {
    const Entry *last = message->entry, *lead = last;
    EntryCounts done = {{0}};
    for (const Entry *entry; last && (entry = next_in_batch(message, &done));)
        if (entry->kind != ENTRY_REMARK &&
            (!stored_is_remote(message->match) || message->guest || entry->seen == last->seen))
            lead = entry;
    return last && last->kind == ENTRY_REMARK ? lead : last;
}

static const char *opening(const Message *message, const Header *header) {
    if (message->answer || message->kind == MESSAGE_REMINDER)
        return formatted("%s", message->answer ? message->answer->text : "A reminder:");
    if (message->entry)
        return words_entry(header, &message->game, lead_of(message));
    if (message->kind == MESSAGE_NEWS || message->game.phase == PHASE_INVITED)
        return words_start(header);
    return formatted("%s v %s.", header->players[WHITE], header->players[BLACK]);
}

static const char *alert_summary(const Message *message) {
    const StoredMatch *match = message->match;
    const Header *header = &match->copy.log.header;
    const char *other = header->players[opponent(role_seat(match->role))];
    Game then;
    if (message->alert == ALERT_INVITATION)
        return words_start(header);
    if (message->alert == ALERT_RESULT && (match->game.phase == PHASE_FINISHED || !message->entry))
        return words_standing(header, &match->game);
    if (message->alert == ALERT_DISPUTE)
        return formatted("Your copy of the match and %s's disagree.", other);
    if (message->alert == ALERT_DEADLINE)
        return stored_awaits_move(match) ? formatted("Still your move against %s.", other)
                                         : formatted("%s has run out of time.", other);
    if (!message->entry)
        return formatted("Your move: %s", words_start(header));
    match_replay(&match->copy.log, entry_counts(message->entry), &then);
    return formatted("%s%s", message->alert == ALERT_MOVE ? "Your move: " : "",
                     words_entry(header, &then, message->entry));
}

const char *message_summary(const Message *message) {
    if (message->kind == MESSAGE_ALERT)
        return alert_summary(message);
    if (message->event_message)
        return event_message_summary(message->event_message);
    if (message->kind == MESSAGE_ROUTE_TEST)
        return formatted("This is a trial: Grasshopper's turns will reach you here.");
    const Header *header = &message->match->copy.log.header;
    if (message->game.phase == PHASE_INVITED)
        return opening(message, header);
    return formatted("%s %s", opening(message, header), words_standing(header, &message->game));
}

const char *message_headline(const Message *message) {
    if (message->kind == MESSAGE_ALERT && message->alert != ALERT_MOVE &&
        message->alert != ALERT_DEADLINE)
        return message_summary(message);
    return formatted("%s%s", message_summary(message),
                     words_clock(" ", &message->game, message->time));
}

/* A guest's entries may have had no mail of their own. The headline says whether they are on leave.
 */
static bool is_to_confirm(const Message *message, const Entry *entry) {
    Side host = message->game.host;
    const Batch *batch = &message->batch;
    unsigned told = message->game.taken.of[host] - (batch->upto.of[host] - batch->after.of[host]);
    return entry->seen >= told && entry->kind != ENTRY_PAUSE && entry->kind != ENTRY_RESUME;
}

static bool is_earlier_deed(const Message *message, const Entry *entry, bool to_guest) {
    if (entry->kind == ENTRY_REMARK)
        return false;
    return to_guest && entry->seat != message->game.host ? is_to_confirm(message, entry)
                                                         : is_in_batch(&message->batch, entry);
}

const char *message_earlier(const Message *message, bool to_guest) {
    if (!message->match)
        return "";
    const Match *log = &message->match->copy.log;
    const Entry *lead = lead_of(message);
    const char *deeds = "", *start = "";
    Game game;
    if (message->batch.opens && message->batch.last)
        start = formatted(" %s", words_start(&log->header));
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, message->game.taken));) {
        if (!game_take(&game, entry) || entry == lead || !is_earlier_deed(message, entry, to_guest))
            continue;
        if (strlen(deeds) > EARLIER_BYTES) /* the board tells the rest */
            deeds = formatted(" ...");
        deeds = formatted("%s %s", deeds, words_entry(&log->header, &game, entry));
    }
    return start[0] || deeds[0] ? formatted("Before that:%s%s", start, deeds) : "";
}

const Entry *message_next_remark(const Message *message, EntryCounts *done) {
    const Entry *entry = next_in_batch(message, done);
    while (entry && !entry->text)
        entry = next_in_batch(message, done);
    return entry;
}

static bool has_only_remarks(const Message *message) {
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = next_in_batch(message, &done));)
        if (entry->kind != ENTRY_REMARK)
            return false;
    return message->entry && !message->batch.opens;
}

bool message_has_board(const Message *message) {
    return message->match && message->kind != MESSAGE_RECEIPT && message->kind != MESSAGE_ALERT &&
           message->game.phase != PHASE_DECLINED && !has_only_remarks(message);
}

const char *message_awaited_player(const Message *message) {
    const Game *game = &message->game;
    if (!message_has_board(message) || game_is_over(game))
        return NULL;
    const Entry *lead = lead_of(message);
    Side seat = game->phase == PHASE_INVITED ? opponent(game->host) : game_turn(game);
    if (lead && entry_is_offer(lead->kind))
        seat = opponent(lead->seat);
    else if (lead && lead->seat == seat && lead->kind != ENTRY_MOVE && lead->kind != ENTRY_OVERDUE)
        return NULL; /* they have just been here themselves */
    return message->match->copy.log.header.players[seat];
}

void message_add_board(Buffer *out, const Message *message) {
    screen_add_board(out, STYLE_NARROW, &message->match->copy.log.header, &message->game);
    if (message->game.phase == PHASE_PLAYING) {
        buffer_add(out, "\nLegal moves:\n");
        board_add_moves(out, STYLE_NARROW, game_position(&message->game));
    }
}

void message_add_text(Buffer *out, const Message *message) {
    EntryCounts done = {{0}};
    buffer_printf(out, "%s\n", message_headline(message));
    for (const Entry *entry; (entry = message_next_remark(message, &done));)
        buffer_printf(out, "%s\n", words_remark(&message->match->copy.log.header, entry));
    if (message_has_board(message)) {
        buffer_add_char(out, '\n');
        message_add_board(out, message);
    }
}

bool message_add_code(Buffer *out, const Message *message, const Store *store, size_t limit,
                      Error *error) {
    if (!message->match || !stored_is_remote(message->match) || message->kind == MESSAGE_ALERT ||
        message->is_for_onlookers)
        return true;
    TurnScope scope = {TURN_NEWS, message->entry ? message->entry->number : 0, limit};
    if (message->entry)
        scope.unsent = count_entries(&message->batch) - 1;
    if (message->kind == MESSAGE_RECEIPT)
        scope.kind = message->is_whole ? TURN_WHOLE : TURN_RECEIPT;
    if (message->match->signs == ROLE_BOTH)
        scope.after = message->batch.after;
    if (message->kind == MESSAGE_REMINDER) /* the silence may be a turn that was lost */
        scope.last = MAX_ENTRIES;
    return stored_write_turn(message->match, store, scope, out, error);
}

typedef enum { EVERYTHING, NO_BOARD, NO_HISTORY, SHORT_REMARKS, ONLY_CODE } Detail;

enum { SHORT_REMARK_BYTES = 120 };

/* Mentions */

static bool has_ping(const Pings *pings, const Mention *mention) {
    return pings->count > 0 && strcmp(pings->items[0].id, mention->id) == 0;
}

Pings chat_pings(const Route *route, const Message *message) {
    Pings pings = {.count = 0};
    const char *awaited = message_awaited_player(message);
    Mention mention;
    if (mentions_find(&route->mentions, "", &mention))
        pings.items[pings.count++] = mention;
    if (awaited && mentions_find(&route->mentions, awaited, &mention) &&
        !has_ping(&pings, &mention))
        pings.items[pings.count++] = mention;
    return pings;
}

const char *chat_mention(const WebhookStyle *style, const Mention *mention) {
    bool is_number = !mention->id[strspn(mention->id, ASCII_DIGITS)];
    MentionForm form = is_number && style->by_number.before ? style->by_number : style->mention;
    return formatted("%s%s%s", form.before, mention->id, form.after);
}

void chat_add_mentions(Buffer *out, const WebhookStyle *style, const Pings *pings) {
    for (size_t i = 0; i < pings->count; i++)
        buffer_printf(out, "%s ", chat_mention(style, &pings->items[i]));
}

/* The message */

/* Adds `text`, and releases it. `escapes` may be NULL. */
static void add_escaped(Buffer *out, const Escape *escapes, Buffer *text) {
    for (const char *at = buffer_text(text); *at;) {
        const Escape *escape = escapes;
        while (escape && escape->from && !scan_text(&at, escape->from))
            escape++;
        if (escape && escape->from)
            buffer_add(out, escape->to);
        else
            buffer_add_char(out, *at++);
    }
    buffer_release(text);
}

/* Begun with our own words, a line cannot be a heading, a quotation or a command. */
static void add_remarks(Buffer *text, const Message *message, size_t limit) {
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = message_next_remark(message, &done));) {
        const char *remark = words_remark(&message->match->copy.log.header, entry);
        size_t shown = text_prefix(remark, limit);
        buffer_printf(text, "From %.*s%s\n", (int)shown, remark, remark[shown] ? "..." : "");
    }
}

static void add_words(Buffer *out, const Markup *markup, const Message *message, Detail detail) {
    const char *earlier = message_earlier(message, false);
    Buffer text = {0};
    if (message->match)
        buffer_printf(&text, "%s: ", message->match->name);
    buffer_printf(&text, "%s\n", detail == ONLY_CODE ? "a new turn." : message_headline(message));
    if (detail < ONLY_CODE)
        add_remarks(&text, message,
                    detail == SHORT_REMARKS ? SHORT_REMARK_BYTES : MAX_REMARK_BYTES);
    if (detail < NO_HISTORY && earlier[0])
        buffer_printf(&text, "%s\n", earlier);
    add_escaped(out, markup ? markup->in_words : NULL, &text);
}

/* Without a fixed width, only emoji keep their columns. */
static void add_plain_board(Buffer *out, const Message *message) {
    board_draw_emoji(out, game_position(&message->game));
    board_add_scores(out, STYLE_NARROW, &message->match->copy.log.header, &message->game);
    if (message->game.phase == PHASE_PLAYING)
        board_add_moves(out, STYLE_NARROW, game_position(&message->game));
}

static void add_message(Buffer *out, const Markup *markup, const Message *message, const char *code,
                        Detail detail) {
    const char *open = markup ? markup->open : "", *close = markup ? markup->close : "";
    add_words(out, markup, message, detail);
    if (detail == EVERYTHING && message_has_board(message)) {
        Buffer board = {0};
        if (markup)
            message_add_board(&board, message);
        else
            add_plain_board(&board, message);
        buffer_printf(out, "%s\n", open);
        add_escaped(out, markup ? markup->in_block : NULL, &board);
        buffer_printf(out, "%s\n", close);
    }
    if (code[0])
        buffer_printf(out, "%s\n%s%s\n", open, code, close);
}

bool chat_compose(Buffer *out, const WebhookStyle *style, const Message *message,
                  const char *code) {
    size_t start = out->length;
    for (Detail detail = EVERYTHING; detail <= ONLY_CODE; detail++) {
        buffer_truncate(out, start);
        add_message(out, style->markup, message, code, detail);
        if (out->length <= style->limit)
            return detail == EVERYTHING;
    }
    return false;
}
