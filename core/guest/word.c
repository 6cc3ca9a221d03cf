#include "core/guest/word.h"

#include "core/base/duration.h"
#include "core/base/scan.h"
#include "core/rules/move_check.h"
#include "core/rules/notation.h"
#include "core/text/plain.h"
#include "core/text/text.h"

enum { AFTER_LATIN = 0x370 };

static int32_t peek(const char *at) {
    return text_next(&at);
}

/* Many scripts put no spaces around a Latin word, so a change of script ends a word too. */
static bool continues_word(int32_t last, const char *at) {
    if (*at == '\'')
        return is_letter(at[1]) && character_is_letter(last);
    return character_is_letter(last) && character_is_letter(peek(at)) &&
           (last < AFTER_LATIN) == (peek(at) < AFTER_LATIN);
}

static int32_t last_character(const char *start, const char *end) {
    return peek(start + text_prefix(start, (size_t)(end - start) - 1));
}

/* Moves past the longest of the phrases that stands at the cursor as whole words. */
static bool scan_phrase(const char **cursor, const char *phrases, const char *separator) {
    const char *start = *cursor;
    for (const char *phrase = phrases; *phrase;) {
        size_t length = strcspn(phrase, separator);
        const char *end = start;
        if (scan_caseless(&end, phrase, length) && end > *cursor &&
            !continues_word(last_character(start, end), end))
            *cursor = end;
        phrase += length + (phrase[length] != '\0');
    }
    return *cursor > start;
}

static bool scan_vocabulary(const char **cursor, Word *word) {
    const char *start = *cursor;
    for (const Meaning *meaning = vocabulary; meaning->phrases; meaning++) {
        const char *end = start;
        if (!scan_phrase(&end, meaning->phrases, "|") || end <= *cursor)
            continue;
        *cursor = end;
        word->kind = meaning->kind;
        word->vague = meaning->vague;
    }
    return *cursor > start;
}

/* Numbers */

/* Of a pause, so it is never empty. */
static bool scan_length(const char **cursor, Time *span) {
    const char *end = *cursor;
    if (!scan_span(&end, span) || *span == 0)
        return false;
    *cursor = end;
    return true;
}

static bool joins_digits(const char *at) {
    return *at && strchr("./:-", *at) && is_digit(at[1]);
}

/* A time, a date, a telephone number, or any number that is no point. */
static bool scan_figure(const char **cursor) {
    const char *at = *cursor;
    size_t groups = 0;
    bool points_only = true;
    for (bool joined = is_digit(*at); joined; groups++) {
        int64_t number = 0;
        points_only &= scan_number(&at, POINT_COUNT, &number) && number > 0;
        at += strspn(at, ASCII_DIGITS);
        joined = joins_digits(at);
        points_only &= !(joined && *at == ':');
        at += joined;
    }
    if (points_only && groups <= 2)
        return false;
    *cursor = at;
    return true;
}

static bool scan_address(const char **cursor) {
    size_t length = strcspn(*cursor, " "), name = strcspn(*cursor, " @:");
    const char *sign = *cursor + name;
    if (name == 0 || !(*sign == '@' || strncmp(sign, "://", 3) == 0) ||
        strspn(*cursor, ASCII_LETTERS ASCII_DIGITS "._+-") < name)
        return false;
    *cursor += length;
    return true;
}

/* "-5", "5*" and "1)" are other numbers than "5," and "(5)". */
static bool stands_clear(const char *line, const char *start, const char *end) {
    static const char openers[] = "([*\"'", closers[] = ")]*\"'";
    const char *opener = start > line ? strchr(openers, start[-1]) : NULL;
    if (opener)
        return *end == closers[opener - openers];
    return (start == line || strchr(" ,:", start[-1])) && strchr(" ,.;!", *end);
}

/* A bare "off" or "pass" is an everyday word, unless the board has a use for it. */
static bool has_use_for(const Position *position, Move move) {
    Error error;
    if (!move_complete(position, &move, &error))
        return error.code == ERR_AMBIGUOUS_MOVE;
    return move_check(position, move, IGNORED);
}

static bool scan_move_or_point(const char *line, const char **cursor, const Position *position,
                               Word *word) {
    const char *start = *cursor, *end = start;
    if (!scan_move(&end, &word->move))
        return false;
    size_t length = (size_t)(end - start);
    bool has_number = strcspn(start, ASCII_DIGITS) < length;
    bool runs_on = character_is_letter(peek(end)) || is_digit(*end);
    if (!has_number && (runs_on || !has_use_for(position, word->move)))
        return false;
    if (joins_digits(end) && strspn(start, ASCII_DIGITS) < length)
        return false; /* as in "5 10:30" */
    word->kind = strspn(start, ASCII_DIGITS) == length ? WORD_POINT : WORD_MOVE;
    word->vague = runs_on || (word->kind == WORD_POINT && !stands_clear(line, start, end));
    *cursor = end;
    return true;
}

static bool scan_numeric(const char *line, const char **cursor, const Position *position,
                         Word *word) {
    int64_t point;
    if (scan_form(cursor, "0000-00-00")) { /* the one form that no country reads another way */
        word->kind = WORD_DATE;
    } else if (scan_length(cursor, &word->span)) {
        word->kind = WORD_SPAN;
    } else if (scan_address(cursor) || scan_figure(cursor)) {
        word->kind = WORD_FIGURE;
    } else if (scan_spelled_number(cursor, &point)) {
        word->kind = WORD_SPELLED;
        word->move = (Move){BAR, (uint8_t)point};
    } else {
        return scan_move_or_point(line, cursor, position, word);
    }
    return true;
}

/* Names and other words */

/* One run of letters, or else one character. */
static void skip_word(const char **cursor) {
    for (int32_t last = text_next(cursor); continues_word(last, *cursor);) {
        scan_text(cursor, "'");
        last = text_next(cursor);
    }
}

static Word read_text(const char *start, const WordContext *context) {
    Word word = {WORD_UNKNOWN, .start = start, .end = start};
    if (scan_vocabulary(&word.end, &word))
        return word;
    if (character_is_letter(peek(start)) && scan_phrase(&word.end, context->host, " "))
        word.kind = WORD_HOST;
    else if (character_is_letter(peek(start)) && scan_phrase(&word.end, context->guest, " "))
        word.kind = WORD_GUEST;
    else
        skip_word(&word.end);
    return word;
}

static bool could_be_name(const Word *word) {
    int32_t first = peek(word->start);
    bool has_capital = character_is_letter(first) && !character_is_lower_case(first);
    return word->kind == WORD_HOST || (word->kind == WORD_UNKNOWN && has_capital);
}

/* We cannot know what the host is called by friends, so any short name will do. */
static void take_in_name(Word *greeting, const WordContext *context) {
    enum { MOST_PARTS = 2 };
    const char *at = greeting->end;
    for (int parts = 0; parts < MOST_PARTS && scan_text(&at, " ") && *at; parts++) {
        Word part = read_text(at, context);
        if (!could_be_name(&part) || peek(at) >= 0x2E80)
            return;
        at = part.end;
        if (part.kind == WORD_HOST || strchr(",!:", *at))
            greeting->end = at;
    }
}

bool word_next(const char *line, const char **cursor, const WordContext *context, Word *word) {
    const char *start = *cursor + strspn(*cursor, " ");
    if (!*start)
        return false;
    *word = (Word){.start = start, .end = start};
    if (!scan_numeric(line, &word->end, context->position, word))
        *word = read_text(start, context);
    if (word->kind == WORD_GREETING)
        take_in_name(word, context);
    *cursor = word->end;
    return true;
}
