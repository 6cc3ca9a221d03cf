#include "core/protocol/turn.h"

#include "core/base/scan.h"
#include "core/base/version.h"
#include "core/protocol/code.h"
#include "core/rules/notation.h"
#include "core/text/decode.h"
#include "core/text/text.h"

KeyTag key_tag(const KeyText *key) {
    KeyTag tag;
    snprintf(tag.text, sizeof tag.text, "%.8s", key->text[0] ? key->text : "-");
    return tag;
}

void turn_release(Turn *turn) {
    buffer_release(&turn->bytes);
    buffer_release(&turn->lines);
    free(turn->tails[WHITE].entries);
    free(turn->tails[BLACK].entries);
    *turn = (Turn){0};
}

/* Reading */

bool turn_is_signed_by(const Turn *turn, const KeyText *key) {
    size_t length = turn->bytes.length - SIGNATURE_LENGTH;
    return key_verify(key->text, turn->bytes.data + length, turn->bytes.data, length);
}

/* This line keeps its form in every version, so that any version can name another. */
bool turn_check_version(const char *text, Error *error) {
    int64_t format;
    char version[24];
    if (!scan_text(&text, "grasshopper ") || !scan_field(&text, INT32_MAX, " ", &format) ||
        !scan_until(&text, "\n", version, sizeof version) || format == 0)
        return FAIL(error, ERR_BAD_CODE, "a turn code does not hold a turn");
    if (format <= TURN_FORMAT)
        return true;
    error_set(error, ERR_NEWER_CODE,
              "the turn comes from grasshopper %s, with format %d; this is grasshopper %s, which "
              "reads format %d",
              version, (int)format, VERSION, TURN_FORMAT);
    return FAIL_HINT(error, "upgrade grasshopper, then receive the same turn again");
}

static bool scan_seat(const char **cursor, Side *seat) {
    char word[8];
    return scan_until(cursor, " ", word, sizeof word) && side_parse_exact(word, seat) &&
           scan_text(cursor, " ");
}

static bool parse_envelope(Turn *turn, const char *line) {
    return line && scan_text(&line, "turn ") && scan_hex(&line, turn->id.text, ID_SIZE) &&
           scan_text(&line, " ") && scan_seat(&line, &turn->sender) &&
           scan_counts(&line, " ", &turn->has) &&
           copy_text(turn->invited.text, sizeof turn->invited.text, line);
}

static bool parse_signature(Turn *turn, const char *line, Side *seat) {
    if (!scan_seat(&line, seat))
        return false;
    ChainSignature *signed_by = &turn->tails[*seat].signed_by;
    return !signed_by->signature.text[0] &&
           scan_until(&line, " ", signed_by->signature.text, sizeof signed_by->signature.text) &&
           (!scan_text(&line, " ") ||
            copy_text(signed_by->key.text, sizeof signed_by->key.text, line));
}

static bool parse_entry(Tail *tail, Side seat, const char *line, Error *error) {
    Entry entry;
    if (!entry_parse(line, seat, &entry) || entry.number == 0 ||
        (tail->count > 0 && entry.number != tail->entries[0].number + tail->count))
        return FAIL(error, ERR_BAD_CODE, "an entry cannot be read");
    if (entry.text && !remark_check(entry.text, error))
        return false;
    tail->entries = array_grow(tail->entries, tail->count, &tail->capacity, sizeof entry);

    tail->entries[tail->count++] = entry;
    return true;
}

static bool parse_field(Turn *turn, const char *line, Error *error) {
    char name[24];
    if (!turn->has_header)
        turn->header = header_blank();
    turn->has_header = true;
    if (!scan_until(&line, " ", name, sizeof name) || !scan_text(&line, " "))
        return FAIL(error, ERR_BAD_CODE, "a field of the header cannot be read");
    return header_set(&turn->header, name, line, error);
}

/* `*seat` is that of the latest "chain" line. */
static bool parse_line(Turn *turn, const char *line, Side *seat, Error *error) {
    if (is_digit(line[0]) && *seat != NOBODY)
        return parse_entry(&turn->tails[*seat], *seat, line, error);
    if (scan_text(&line, "header "))
        return parse_field(turn, line, error);
    if (scan_text(&line, "name "))
        turn->name = line;
    else if (scan_text(&line, "reply "))
        turn->reply = line;
    else if (!scan_text(&line, "chain ") || !parse_signature(turn, line, seat))
        return FAIL(error, ERR_BAD_CODE, "a line cannot be read");
    return true;
}

static bool parse_lines(Turn *turn, Error *error) {
    char *rest = turn->lines.data;
    Side seat = NOBODY;
    if (strlen(rest) != turn->lines.length || !text_next_line(&rest) ||
        !parse_envelope(turn, text_next_line(&rest)))
        return FAIL(error, ERR_BAD_CODE, "its second line cannot be read");
    for (const char *line; (line = text_next_line(&rest));)
        if (!parse_line(turn, line, &seat, error))
            return false;
    return true;
}

bool turn_parse(Turn *turn, Error *error) {
    if (!turn_check_version(buffer_text(&turn->bytes), error))
        return false;
    if (turn->bytes.length <= SIGNATURE_LENGTH)
        return FAIL(error, ERR_BAD_CODE, "a turn code has no signature");
    buffer_add_bytes(&turn->lines, turn->bytes.data, turn->bytes.length - SIGNATURE_LENGTH);
    return (parse_lines(turn, error) || FAIL_WRAP(error, ERR_BAD_CODE, "a turn is malformed"));
}

/* Writing */

/* What goes into one turn: for each seat, the entries after `after` up to `last`. */
typedef struct {
    EntryCounts after, last;
    bool header;
} Contents;

static bool add_tail(const SignedMatch *copy, const Key *key, Side seat, const Contents *contents,
                     Buffer *text, Error *error) {
    const Match *log = &copy->log;
    unsigned after = contents->after.of[seat], last = contents->last.of[seat];
    ChainSignature chain = copy->signatures[seat];
    if (after >= last)
        return true;
    if (last < log->chains[seat].length &&
        !chain_sign(log, copy->signatures, seat, entry_counts(match_entry(log, seat, last)), key,
                    &chain.signature, error))
        return false;
    bool binds = after == 0 && seat != log->header.host;
    buffer_printf(text, "chain %s %s%s%s\n", side_name(seat), chain.signature.text,
                  binds ? " " : "", binds ? chain.key.text : "");
    for (unsigned number = after + 1; number <= last; number++)
        entry_format(match_entry(log, seat, number), text);
    return true;
}

static bool write_contents(const SignedMatch *copy, const TurnAuthor *author,
                           const Contents *contents, Buffer *code, Error *error) {
    Side invited = opponent(copy->log.header.host);
    EntryCounts has = match_counts(&copy->log);
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "grasshopper %d %s\nturn %s %s %u %u %s\n", TURN_FORMAT, VERSION,
                  copy->id.text, side_name(author->seat), has.of[WHITE], has.of[BLACK],
                  key_tag(&copy->signatures[invited].key).text);
    /* The reply route travels until the opponent is known to have had it. */
    bool answered = author->seat == invited ? author->confirmed > 0 : has.of[invited] > 0;
    if ((!answered || author->reply_is_new) && author->reply[0])
        buffer_printf(&text, "reply %s\n", author->reply);
    if (contents->header) {
        buffer_printf(&text, "name %s\n", author->name);
        header_add_text(&copy->log.header, "header ", &text);
    }
    bool ok = true;
    for (Side seat = WHITE; ok && seat <= BLACK; seat++)
        ok = add_tail(copy, author->key, seat, contents, &text, error);
    buffer_add(&text, key_sign(author->key, buffer_text(&text), text.length).text);
    code_wrap(code, &text);
    return ok;
}

static bool write_news(const SignedMatch *copy, const TurnAuthor *author, TurnScope scope,
                       Buffer *code, Error *error) {
    Side seat = author->seat;
    EntryCounts has = match_counts(&copy->log);
    bool opens = copy->game.is_agreed ? author->confirmed == 0 : seat == copy->log.header.host;
    Contents contents = {.header = opens && has.of[opponent(seat)] == 0};
    unsigned last = scope.last < has.of[seat] ? scope.last : has.of[seat];
    unsigned *after = &contents.after.of[seat];
    size_t start = code->length;
    contents.last.of[seat] = last;
    *after = author->confirmed < last ? author->confirmed : last - (last > 0);
    for (;;) {
        buffer_truncate(code, start);
        if (!write_contents(copy, author, &contents, code, error))
            return false;
        if (code->length - start <= scope.limit || last - *after <= scope.unsent + 1)
            return true;
        *after += (last - *after - scope.unsent) / 2;
    }
}

bool turn_write(const SignedMatch *copy, const TurnAuthor *author, TurnScope scope, Buffer *code,
                Error *error) {
    Contents contents = {0};
    if (!copy->signatures[author->seat].key.text[0])
        return FAIL(error, ERR_NOT_STARTED, "accept or decline the invitation first");
    if (scope.kind == TURN_NEWS)
        return write_news(copy, author, scope, code, error);
    if (scope.kind == TURN_WHOLE)
        contents = (Contents){scope.after, match_counts(&copy->log),
                              .header = counts_equal(scope.after, (EntryCounts){{0}})};
    return write_contents(copy, author, &contents, code, error);
}
