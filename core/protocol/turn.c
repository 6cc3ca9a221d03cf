#include "core/protocol/turn.h"

#include "core/protocol/code.h"
#include "core/protocol/privacy.h"
#include "core/rules/notation.h"
#include "core/text/decode.h"
#include "core/text/text.h"

const char *key_tag(const KeyText *key) {
    return key->text[0] ? formatted("%.8s", key->text) : "-";
}

void turn_release(Turn *turn) {
    buffer_release(&turn->bytes);
    buffer_release(&turn->lines);
    FOR_EACH_SIDE (seat)
        free(turn->tails[seat].entries);
    *turn = (Turn){0};
}

/* Reading */

bool frame_is_signed_by(const Buffer *bytes, const KeyText *key) {
    size_t length = bytes->length - SIGNATURE_LENGTH;
    return key_verify(key->text, bytes->data + length, bytes->data, length);
}

/* The first line keeps its form in every format, so that any version can name a newer one. */
static bool check_version(const char *text, Error *error) {
    unsigned format;
    char version[24];
    if (!scan_text(&text, "grasshopper ") || !scan_unsigned(&text, INT32_MAX, " ", &format) ||
        !scan_until(&text, "\n", version, sizeof version) || format == 0)
        return FAIL(error, ERR_BAD_CODE, "a turn code does not hold a turn");
    if (format <= TURN_FORMAT)
        return true;
    error_set(error, ERR_NEWER_CODE,
              "the turn comes from grasshopper %s, with format %u; this is grasshopper %s, which "
              "reads format %d",
              version, format, VERSION, TURN_FORMAT);
    return FAIL_HINT(error, "upgrade grasshopper, then receive the same turn again");
}

char *frame_open(const Buffer *bytes, const char *subject, Buffer *lines, Error *error) {
    if (!check_version(buffer_text(bytes), error))
        return NULL;
    if (bytes->length <= SIGNATURE_LENGTH) {
        error_set(error, ERR_BAD_CODE, "%s has no signature", subject);
        return NULL;
    }
    buffer_add_bytes(lines, bytes->data, bytes->length - SIGNATURE_LENGTH);
    /* A NUL would hide the text after it. Such a text is given no lines, and so fails to parse. */
    if (strlen(lines->data) != lines->length)
        buffer_truncate(lines, 0);
    char *rest = lines->data;
    text_next_line(&rest);
    return rest;
}

static bool scan_seat(const char **cursor, Side *seat) {
    char word[8];
    return scan_spaced_word(cursor, word, sizeof word) && side_parse_exact(word, seat);
}

/* "turn ID SENDER WHITE BLACK TAG" */
static bool parse_envelope(Turn *turn, const char *line) {
    return line && scan_text(&line, "turn ") && scan_hex(&line, turn->id.text, ID_SIZE) &&
           scan_text(&line, " ") && scan_seat(&line, &turn->sender) &&
           scan_counts(&line, " ", &turn->has) && COPY_TEXT(turn->invited, line);
}

/* "chain SEAT SIGNATURE [KEY]", once for each seat. */
static bool parse_chain(Turn *turn, const char *line, Side *seat) {
    if (!scan_text(&line, "chain ") || !scan_seat(&line, seat))
        return false;
    ChainSignature *chain = &turn->tails[*seat].signed_by;
    return !chain->signature.text[0] &&
           scan_until(&line, " ", chain->signature.text, sizeof(Signature)) &&
           (!scan_text(&line, " ") || copy_text(chain->key.text, KEY_TEXT_SIZE, line));
}

/* `*seat` is that of the latest "chain" line. */
static bool parse_line(Turn *turn, char *whole, Side *seat, Error *error) {
    const char *line = whole;
    if (is_digit(line[0]) && *seat != NOBODY) {
        Tail *tail = &turn->tails[*seat];
        Entry entry;
        if (!entry_parse(whole, *seat, &entry) || entry.number == 0 ||
            (tail->count > 0 && entry.number != tail->entries[0].number + tail->count))
            return FAIL(error, ERR_BAD_CODE, "an entry cannot be read");
        tail->entries = array_grow(tail->entries, tail->count, &tail->capacity, sizeof entry);
        tail->entries[tail->count++] = entry;
        return !entry.text || remark_check(entry.text, error);
    }
    if (scan_text(&line, "header ")) {
        char name[24];
        if (!turn->has_header)
            turn->header = header_blank();
        turn->has_header = true;
        if (!scan_spaced_word(&line, name, sizeof name))
            return FAIL(error, ERR_BAD_CODE, "a field of the header cannot be read");
        return header_set(&turn->header, name, line, error);
    }
    bool is_read = true;
    if (scan_text(&line, "name "))
        turn->name = line;
    else if (scan_text(&line, "reply "))
        turn->reply = line;
    else if (scan_text(&line, "reply-cipher "))
        turn->reply_cipher = line;
    else if (scan_text(&line, "early-key "))
        turn->early_key = line;
    else if (scan_text(&line, "away "))
        is_read = parse_number(line, TIME_MAX, &turn->away);
    else if (scan_text(&line, "anew "))
        is_read = parse_number(line, TIME_MAX, &turn->anew);
    else
        is_read = parse_chain(turn, line, seat);
    return is_read || FAIL(error, ERR_BAD_CODE, "a line cannot be read");
}

bool turn_parse(Turn *turn, Error *error) {
    char *rest = frame_open(&turn->bytes, "a turn code", &turn->lines, error);
    if (!rest)
        return false;
    if (!parse_envelope(turn, text_next_line(&rest)))
        return FAIL(error, ERR_BAD_CODE, "a turn is malformed: its second line cannot be read");
    Side seat = NOBODY;
    for (char *line; (line = text_next_line(&rest));)
        if (!parse_line(turn, line, &seat, error))
            return FAIL_WRAP(error, ERR_BAD_CODE, "a turn is malformed");
    return true;
}

const char *turn_reply(const Turn *turn, const SignedMatch *copy, const Key *key) {
    return turn->reply_cipher ? pair_decrypt(copy, key, turn->reply_cipher) : turn->reply;
}

/* Writing */

/* Whether the opponent has had a turn that the author wrote with their key at hand. */
static bool is_past_start(const SignedMatch *copy, const TurnAuthor *author) {
    const Match *log = &copy->log;
    unsigned length = log->chains[author->seat].length;
    unsigned last = author->confirmed < length ? author->confirmed : length;
    return last > 0 && (match_entry(log, author->seat, last)->seen > 0 ||
                        author->seat != log->header.host || log->header.invited_key[0]);
}

/* The reply route travels until the opponent is known to have had it. */
static void add_reply(const SignedMatch *copy, const TurnAuthor *author, bool hides, Buffer *text) {
    if (!author->reply[0] || (is_past_start(copy, author) && !author->reply_is_new))
        return;
    const char *cipher = pair_encrypt(copy, author->key, author->reply);
    if (cipher)
        buffer_printf(text, "reply-cipher %s\n", cipher);
    else if (!hides)
        buffer_printf(text, "reply %s\n", author->reply);
}

/* So does the key of early remarks, and in a whole match, which may be for a new device. */
static void add_early_key(const SignedMatch *copy, const TurnAuthor *author, bool is_whole,
                          Buffer *text) {
    if (remarks_count_early(copy) == 0 || (is_past_start(copy, author) && !is_whole))
        return;
    const char *cipher = early_key_encrypt(copy, author->key);
    if (cipher)
        buffer_printf(text, "early-key %s\n", cipher);
}

/* Adds the seat's entries after `after` up to `last`, under the signature that vouches for them. */
static void add_tail(const SignedMatch *copy, const Key *key, Side seat, unsigned after,
                     unsigned last, Buffer *text) {
    const Match *log = &copy->log;
    ChainSignature chain = copy->signatures[seat];
    if (last < log->chains[seat].length)
        chain.signature = chain_sign(copy, seat, entry_counts(match_entry(log, seat, last)), key);
    buffer_printf(text, "chain %s %s", side_name(seat), chain.signature.text);
    if (after == 0 && seat != log->header.host)
        buffer_printf(text, " %s", chain.key.text);
    buffer_add(text, "\n");
    for (unsigned number = after + 1; number <= last; number++)
        entry_format(match_entry(log, seat, number), text);
}

/* Adds the code of a turn with each seat's entries after `after` up to `last`. */
static void add_turn(const SignedMatch *copy, const TurnAuthor *author, EntryCounts after,
                     EntryCounts last, bool with_header, bool hides_reply, Buffer *code) {
    STRING_SCOPE;
    Side invited = opponent(copy->log.header.host);
    EntryCounts has = match_counts(&copy->log);
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "grasshopper %d %s\nturn %s %s %u %u %s\n", TURN_FORMAT, VERSION,
                  copy->id.text, side_name(author->seat), has.of[WHITE], has.of[BLACK],
                  key_tag(&copy->signatures[invited].key));
    add_reply(copy, author, hides_reply, &text);
    add_early_key(copy, author, with_header, &text);
    if (author->away)
        buffer_printf(&text, "away %lld\n", (long long)author->away);
    if (author->anew)
        buffer_printf(&text, "anew %lld\n", (long long)author->anew);
    if (with_header) {
        buffer_printf(&text, "name %s\n", author->name);
        header_add_text(&copy->log.header, "header ", &text);
    }
    FOR_EACH_SIDE (seat)
        if (after.of[seat] < last.of[seat])
            add_tail(copy, author->key, seat, after.of[seat], last.of[seat], &text);
    buffer_add(&text, key_sign(author->key, text.data, text.length).text);
    code_wrap(code, &text);
}

static void add_news(const SignedMatch *copy, const TurnAuthor *author, TurnScope scope,
                     Buffer *code) {
    Side seat = author->seat;
    EntryCounts has = match_counts(&copy->log), after = {0}, until = {0};
    bool opens = copy->game.is_agreed ? author->confirmed == 0 : seat == copy->log.header.host;
    unsigned last = scope.last < has.of[seat] ? scope.last : has.of[seat];
    size_t start = code->length;
    until.of[seat] = last;
    if (last > 0)
        after.of[seat] = author->confirmed < last ? author->confirmed : last - 1;
    /* While the code is too long, leave out the older half of the entries that were sent before. */
    for (;;) {
        add_turn(copy, author, after, until, opens && has.of[opponent(seat)] == 0,
                 scope.hides_reply, code);
        unsigned count = last - after.of[seat];
        if (code->length - start <= scope.limit || count <= scope.unsent + 1)
            return;
        buffer_truncate(code, start);
        after.of[seat] += (count - scope.unsent) / 2;
    }
}

bool turn_write(const SignedMatch *copy, const TurnAuthor *author, TurnScope scope, Buffer *code,
                Error *error) {
    EntryCounts none = {0};
    if (!signed_has_joined(copy, author->seat))
        return FAIL(error, ERR_NOT_STARTED, "accept or decline the invitation first");
    if (scope.kind == TURN_NEWS)
        add_news(copy, author, scope, code);
    else if (scope.kind == TURN_WHOLE)
        add_turn(copy, author, scope.after, match_counts(&copy->log),
                 counts_equal(scope.after, none), scope.hides_reply, code);
    else
        add_turn(copy, author, none, none, false, scope.hides_reply, code);
    return true;
}
