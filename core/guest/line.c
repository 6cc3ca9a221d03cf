#include "core/guest/line.h"

#include "core/guest/boilerplate.h"
#include "core/text/plain.h"
#include "core/text/text.h"

#define NAMES (KIND(HOST) | KIND(GUEST))
#define OFFERS (KIND(DRAW) | KIND(TAKEBACK))

/* What some words mean depends on the one before. */
static void read_in_context(Word *before, Word *word) {
    Kinds first = KIND_BIT(before->kind), second = KIND_BIT(word->kind);
    if ((first & KINDS_BETWEEN(GREETING, GUEST)) && word->kind == WORD_POINT)
        word->vague = true; /* "May 5", "Hi 5", "Nice 5" */
    if ((first & (KIND(OF_WISH) | KIND(RESUME))) && (second & MOVE_KINDS))
        word->vague = true; /* "until 3/9" */
    if (before->kind == WORD_POINT && (second & NAMES))
        before->vague = true;
    if (before->kind == WORD_NO && (second & MOVE_KINDS))
        before->kind = WORD_NOT;
}

/* "Draw?" is a way to offer one, while "3/9?" is no way to play. */
static bool asks_for_something(const Line *line, size_t index) {
    while (index > 0 && (KIND_BIT(line->words[index - 1].kind) &
                         (KIND(PLEASE) | KIND(FILLER) | KIND(MARK) | KIND(HOST))))
        index--;
    return index > 0 &&
           (KIND_BIT(line->words[index - 1].kind) & (OFFERS | KIND(BOARD) | KIND(HELP)));
}

static bool is_understood(const Line *line, size_t index) {
    const Word *word = &line->words[index];
    if (word->kind == WORD_QUESTION)
        return asks_for_something(line, index);
    return !word->vague && (KIND_BIT(word->kind) & (HARMLESS_KINDS | REQUEST_KINDS));
}

static void read_words(Line *line, const WordContext *context) {
    const char *text = buffer_text(&line->plain), *cursor = text;
    Word *words = line->words;
    while (line->count < MAX_LINE_WORDS && word_next(text, &cursor, context, &words[line->count]))
        if (++line->count > 1)
            read_in_context(&words[line->count - 2], &words[line->count - 1]);
    if (line->count == MAX_LINE_WORDS)
        words[MAX_LINE_WORDS - 1].kind = WORD_UNKNOWN; /* it stands for the rest */
    line->understood = true;
    for (size_t i = 0; i < line->count; i++) {
        line->kinds |= KIND_BIT(words[i].kind);
        line->understood &= is_understood(line, i);
    }
}

/* The words that we do not know, and that cannot be names. */
static size_t count_prose(const Line *line) {
    size_t count = 0;
    for (const Word *word = line->words; word < line->words + line->count; word++)
        count += word->kind == WORD_UNKNOWN &&
                 character_is_lower_case(text_next(&(const char *){word->start}));
    return count;
}

/* "Ben", "Cheers, Ben Jones" or "Ben | 6 Orchard Way", but not "Ben is away". */
static bool is_name_line(const Line *line) {
    const Kinds anywhere = KINDS_BETWEEN(MARK, EXCLAIM) | KINDS_BETWEEN(COURTESY, GUEST) |
                           KIND(FIGURE) | KIND(UNKNOWN);
    bool named = false;
    for (const Word *word = line->words; word < line->words + line->count; word++) {
        if (!(KIND_BIT(word->kind) & anywhere) && !(named && word->kind == WORD_POINT))
            return false;
        named |= word->kind == WORD_GUEST;
    }
    return named && count_prose(line) == 0;
}

static bool begins_signature(const Line *line, Kinds above) {
    bool is_sign_off = (line->kinds & ~(KIND(BREAK) | KIND(EXCLAIM))) == KIND(SIGN_OFF);
    return is_name_line(line) || line_is_rule(line->text) ||
           (is_sign_off && (above & ~HARMLESS_KINDS));
}

/* Below "-- " it takes more than a "rather" to show that, since mottoes stand there. */
static bool is_about_the_reply(const Line *line) {
    return (line->kinds & KIND(POSTSCRIPT)) ||
           ((line->kinds & KIND(CORRECTION)) && (line->kinds & (KIND(MOVE) | KIND(NO))));
}

static void find_signature(Lines *lines) {
    enum { SENTENCE = 3 };
    bool in_signature = false, in_disclaimer = false, below_mark = false, signed_off = false;
    Kinds above = 0;
    for (Line *line = lines->items; line < lines->items + lines->count; above |= line++->kinds) {
        in_disclaimer &= !line->after_gap;
        in_disclaimer |= (line->kinds & KIND(SMALL_PRINT)) && (line->after_gap || signed_off);
        below_mark =
            line_is_signature_mark(line->text) || (below_mark && !is_about_the_reply(line));
        bool in_small_print = in_disclaimer || below_mark;
        bool is_afterthought =
            !in_small_print && (line->kinds & (KIND(POSTSCRIPT) | KIND(CORRECTION)));
        in_signature &= !line->after_gap && !is_afterthought;
        in_signature |= begins_signature(line, above);
        signed_off = in_signature || in_small_print || (signed_off && !is_afterthought);
        line->is_signature = in_small_print || (in_signature && count_prose(line) < SENTENCE);
        line->signed_off = signed_off;
        line->says_more = !in_disclaimer && (below_mark ? (line->kinds & KIND(CORRECTION)) != 0
                                                        : count_prose(line) > 0);
    }
}

Lines *lines_read(const Names *own, const WordContext *context) {
    Lines *lines = xcalloc(1, sizeof *lines);

    for (size_t i = 0; i < own->count && lines->count < MAX_LINES; i++) {
        if (!own->items[i][0])
            continue;
        Line *line = &lines->items[lines->count++];
        line->text = own->items[i];
        line->after_gap = i > 0 && !own->items[i - 1][0];
        plain_add(&line->plain, line->text);

        read_words(line, context);
    }

    find_signature(lines);
    return lines;
}

void lines_free(Lines *lines) {
    for (size_t i = 0; lines && i < lines->count; i++)
        buffer_release(&lines->items[i].plain);
    free(lines);
}
