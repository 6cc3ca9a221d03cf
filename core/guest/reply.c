#include "core/guest/reply.h"

#include "core/guest/opening.h"
#include "core/text/plain.h"
#include "core/text/text.h"

static void add_part(Buffer *out, const char *text, size_t length) {
    if (length > 0 && out->length <= MAX_REMARK_BYTES)
        buffer_printf(out, "%s%.*s", out->length ? " " : "", (int)length, text);
}

/* Adds what a clause of the opening says to the host, such as "good luck". */
static void add_clause(Buffer *out, const Word *first, const Word *last) {
    const Kinds friendly = COURTESIES | KIND(CASUAL);
    Kinds kinds = 0;
    for (const Word *word = first; word <= last; word++)
        kinds |= KIND_BIT(word->kind);
    for (const Word *word = first; (kinds & REQUEST_KINDS) && word <= last; word++)
        if (KIND_BIT(word->kind) & COURTESIES)
            add_part(out, word->start, (size_t)(word->end - word->start));
    if ((kinds & REQUEST_KINDS) || !(kinds & (friendly | KIND(OF_MOVE))))
        return;
    last -= last > first && last->kind == WORD_BREAK && *last->start != '.';
    add_part(out, first->start, (size_t)(last->end - first->start));
}

static void add_clauses(Buffer *out, const Line *line) {
    const Word *first = line->words, *end = line->words + line->count;
    for (const Word *word = first; word < end; word++) {
        if (word + 1 < end && word->kind != WORD_BREAK && word->kind != WORD_EXCLAIM)
            continue;
        if (*word->start != ':') /* "My move:" says nothing by itself */
            add_clause(out, first, word);
        first = word + 1;
    }
}

static void finish_remark(Buffer *remark) {
    if (remark->length > MAX_REMARK_BYTES) {
        buffer_truncate(remark, text_prefix(remark->data, MAX_REMARK_BYTES - strlen("...")));
        buffer_add(remark, "...");
    }
}

static void write_remark(Buffer *out, const Lines *lines, const Opening *opening) {
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        if (i >= opening->start && i < opening->end)
            add_clauses(out, line);
        else if (!line->is_signature)
            add_part(out, line->text, strlen(line->text));
    }
    finish_remark(out);
}

/* With a space for each sign, so that "ben.jones" is two names. One letter is none. */
static void add_names(Buffer *out, const char *names) {
    AUTO(Buffer) plain = {0};
    plain_add(&plain, names);
    for (const char *at = buffer_text(&plain); *at;) {
        const char *start = at, *end = at;
        while (character_is_letter(text_next(&at)))
            end = at;
        if (end - start > 1)
            buffer_printf(out, "%.*s ", (int)(end - start), start);
    }
}

/* A signature that casts doubt on a move would cast it on the "yes" too, for ever. So below that
 * answer's paragraph only a correction counts. */
static Opening read_answer(Lines *lines, const Game *shown) {
    size_t count = lines->count, end = 1;
    while (end < count && !lines->items[end].after_gap)
        end++;
    for (const Line *line = lines->items + end; line < lines->items + count; line++)
        if (!line->is_signature &&
            ((line->kinds & KIND(CORRECTION)) || line->words[0].kind == WORD_NO))
            return (Opening){0};
    lines->count = end;
    Opening opening = opening_read(lines, shown);
    lines->count = count;
    return request_is_yes_or_no(&opening.request) ? opening : (Opening){0};
}

/* "9" and "3/9?" tell the host nothing. */
static bool is_just_a_move(const Lines *lines) {
    const Kinds terse = KINDS_BETWEEN(MARK, PLEASE) | KIND(OF_MOVE) | MOVE_KINDS | KIND(QUESTION);
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        if (!line->is_signature && (line->kinds & ~terse))
            return false;
    return true;
}

/* What the reply could mean for an earlier one. */
static void weigh_as_second(GuestReply *reply, const Lines *lines) {
    Kinds kinds = 0;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        kinds |= line->is_signature ? 0 : line->kinds;
    reply->retracts = (kinds & (KIND(CORRECTION) | KIND(NO) | KIND(DECLINE))) ||
                      ((kinds & KIND(NOT)) && (kinds & (REQUEST_KINDS | KIND(OF_MOVE))));
    reply->is_courtesy = !(kinds & ~KINDS_BETWEEN(MARK, GUEST));
}

static void read_lines(GuestReply *reply, Lines *lines, const ReplyContext *context) {
    const Opening none = {0};
    Opening opening = opening_read(lines, context->shown);
    if (opening.certainty == REPLY_PROBABLE && context->answers_question && lines->count > 0)
        opening = read_answer(lines, context->shown);
    weigh_as_second(reply, lines);
    write_remark(&reply->text, lines, &none);
    /* Else a signature that we do not know would have us ask for ever. */
    bool is_answer = context->answers_question && request_is_yes_or_no(&opening.request);
    if (opening.certainty == REPLY_PROBABLE || context->is_doubtful ||
        (!is_answer && opening_runs_on(&opening, lines)) ||
        (context->host_has_asked && (opening.kinds & KIND(POINT)))) {
        reply->request = guess_request(lines, context->shown);
        if (!is_just_a_move(lines))
            write_remark(&reply->remark, lines, &none);
        return;
    }
    reply->request = opening.request;
    reply->certainty = opening.certainty;
    write_remark(&reply->remark, lines, &opening);
}

bool guest_reply_read(GuestReply *reply, char *text, const ReplyContext *context) {
    AUTO(Buffer) host = {0}, guest = {0};
    AUTO(Names) own = {0};
    Lines *lines = NULL;
    add_names(&host, context->original.name);
    add_names(&guest, context->guest_names);
    WordContext words = {game_position(context->shown), buffer_text(&host), buffer_text(&guest)};
    if (quote_strip(text, &context->original, &own))
        lines = lines_read(&own, &words);
    bool ok = lines;
    if (ok)
        read_lines(reply, lines, context);
    lines_free(lines);
    return ok;
}

bool guest_reply_corrects(const GuestReply *reply, const GuestRequest *earlier, bool ends_game) {
    const GuestRequest *later = &reply->request;
    if (reply->retracts || (reply->certainty == REPLY_PROBABLE && later->wish == WISH_TAKEBACK))
        return true;
    if (ends_game)
        return !reply->is_courtesy &&
               !(reply->certainty == REPLY_ALONE && later->wish == earlier->wish &&
                 later->consent == earlier->consent && !later->has_move);
    return later->has_move && earlier->has_move && !move_equal(later->move, earlier->move);
}

void guest_reply_release(GuestReply *reply) {
    buffer_release(&reply->remark);
    buffer_release(&reply->text);
}
