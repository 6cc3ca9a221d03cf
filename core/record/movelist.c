#include "core/record/movelist.h"

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/suggestion.h"
#include "core/text/text.h"

#define CELL_BREAKS "\t,;|"
#define NUMBER_MARKS ".):"

static bool is_gap(const char *text) {
    int32_t character = text_next(&(const char *){text});
    return strchr(CELL_BREAKS "\"", *text) || text_is_space(character) || character == 0xFEFF;
}

static void skip_gap(MoveList *list, const char **cursor) {
    for (; **cursor && is_gap(*cursor); text_next(cursor)) {
        list->in_quotes ^= **cursor == '"';
        if (!strchr(CELL_BREAKS, **cursor))
            continue;
        list->next.begins_cell = true;
        if (!list->separator && !list->in_quotes)
            list->separator = **cursor;
        if (**cursor == list->separator && !list->in_quotes && list->next.column + 1 < MAX_COLUMNS)
            list->next.column++;
    }
}

const char *movelist_result(const char *text) {
    static const char *const results[][2] = {
        {"1-0", "1-0 1:0 whitewins whitewon blackresigns blackresigned"},
        {"0-1", "0-1 0:1 blackwins blackwon whiteresigns whiteresigned"},
        {"1/2-1/2", "1/2-1/2 \u00BD-\u00BD draw drawn"},
        {"resigns", "resign resigns resigned"},
    };
    char packed[24] = "";
    for (size_t length = 0; *(text += strspn(text, " \"")) && strcmp(text, ".") != 0; length++) {
        if (length + 1 == sizeof packed)
            return NULL;
        packed[length] = (char)(scan_text(&text, "\u2013") ? '-' : *text++);
    }
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (is_among(packed, results[i][1]))
            return results[i][0];
    return NULL;
}

/* A move's number ends after its marks, as in "1.bar/3". A move is one word even with spaces in it,
 * unless they alone join its places: "3 9" may be two moves, or a number and a move. */
static size_t word_length(const char *text) {
    size_t digits = strspn(text, ASCII_DIGITS), marks = strspn(text + digits, NUMBER_MARKS);
    const char *end = text;
    Move move;
    if (digits > 0 && digits <= 3 && marks > 0 && text[digits + marks] != '0')
        return digits + marks;
    if (scan_move(&end, &move) && (text + strspn(text, ASCII_DIGITS " offOFF") >= end ||
                                   memchr(text, '\t', (size_t)(end - text))))
        end = text;
    while (!is_gap(end))
        text_next(&end);
    return (size_t)(end - text);
}

/* Moves past the word. */
static void read_word(const char **cursor, ListWord *word) {
    char start[2 * sizeof word->text];
    text_copy_cut(start, sizeof start, *cursor);
    size_t cell = strcspn(start, CELL_BREAKS);
    start[cell] = '\0';
    word->result = movelist_result(start);
    size_t length = word->result ? cell : word_length(*cursor), kept = length;
    while (kept > 1 && strchr("!?", (*cursor)[kept - 1]))
        kept--;
    if (kept > 2 && strncmp(*cursor + kept - 2, ".0", 2) == 0) /* as a spreadsheet writes 3 */
        kept -= 2;
    text_copy_cut(word->text, kept < sizeof word->text ? kept + 1 : sizeof word->text, *cursor);
    *cursor += length;

    const char *rest = word->text + strspn(word->text, "(#");
    int64_t number;
    if (scan_number(&rest, 999, &number) && !rest[strspn(rest, NUMBER_MARKS)]) {
        word->number = (int)number;
        word->marked = !parse_number(word->text, 999, &number);
        word->resumes = strlen(rest) > 1;
    }
}

/* Dots stand for White's move, so they are a label for Black's. */
static Side side_of_label(const char *word) {
    if (is_among(word, "white white: w:"))
        return WHITE;
    bool is_dots = !word[strspn(word, ".")] || strcmp(word, "\u2026") == 0;
    return is_dots || is_among(word, "black black: b:") ? BLACK : NOBODY;
}

bool movelist_add_word(MoveList *list, ListWord word, Error *error) {
    if (list->count == MAX_LIST_WORDS)
        return FAIL(error, ERR_LIMIT, "a list has a limit of %d words", MAX_LIST_WORDS);
    list->words[list->count++] = word;
    return true;
}

bool movelist_add(MoveList *list, const char *text, unsigned line, Error *error) {
    if (list->next.line != line) {
        list->next = (ListWord){.line = line};
        list->in_quotes = false;
    }
    list->next.begins_cell = true;
    for (skip_gap(list, &text); *text; skip_gap(list, &text)) {
        ListWord word = list->next;
        read_word(&text, &word);
        word.side = side_of_label(word.text);
        word.is_filler = word.side != NOBODY || !word.text[strspn(word.text, "-:=+_`")] ||
                         is_among(word.text, "move: moves: result: * \u2022 \u2013 \u2014");
        list->next.begins_cell = word.is_filler;
        if (!movelist_add_word(list, word, error))
            return false;
    }
    return true;
}

/* Titles */

/* "bar/3" or "3-9"; but not "3", "off" or "12/5", which titles have too. */
static bool is_plainly_a_move(const char *word) {
    Move move;
    if (!looks_like_move(word) || !scan_move(&(const char *){word}, &move))
        return false;
    return move.from == BAR ? !is_digit(word[0]) && strpbrk(word, ASCII_DIGITS)
                            : move.to == OFF || quadrant_of(move.to) == quadrant_of(move.from) + 1;
}

/* "bra/3", "bar/e" or "3/"; and "br 3", with its next word. */
static bool is_slip(const char *word, bool point_follows) {
    size_t letters = strspn(word, ASCII_LETTERS);
    const char *start = formatted("%.*s", (int)letters, word);
    Suggestion near = {.typed = start};
    suggestion_consider(&near, "bar");
    suggestion_consider(&near, "enter");
    const char *rest = word + letters, *slash = strchr(word, '/');
    if (near.best[0] && near.distance <= 1)
        return rest[0] ? strpbrk(rest, "/" ASCII_DIGITS) != NULL : point_follows;
    return slash && strlen(slash) <= 2 && (letters > 0 || strlen(word) <= 3);
}

static bool is_point_of_entry(const ListWord *word) {
    return word->number >= 1 && word->number <= QUADRANT_SIZE;
}

/* More than a slip of the finger or a spreadsheet's error leaves. */
static bool is_prose(const ListWord *word) {
    return is_among(word->text, "v vs") || (strlen(word->text) >= 3 && word->text[0] != '#' &&
                                            !word->number && !looks_like_move(word->text));
}

/* "1 March" and "Mar 3" could be rows with a slip in them, but not beside a year. */
bool movelist_is_title(const MoveList *list) {
    const ListWord *end = list->words + list->count;
    bool has_prose = false, has_year = false, is_blank = true;
    bool may_be_row = is_point_of_entry(list->words) ||
                      (list->count <= 2 &&
                       scan_spelled_number(&(const char *){list->words->text}, &(int64_t){0}));
    for (const ListWord *word = list->words; word < end; word++) {
        bool is_whole_cell = word->begins_cell && (word + 1 == end || word[1].begins_cell);
        bool point_follows = word + 1 < end && is_point_of_entry(word + 1) && !word[1].marked;
        if (is_plainly_a_move(word->text) || is_slip(word->text, false) ||
            (is_point_of_entry(word) && (point_follows || is_whole_cell)))
            return false;
        may_be_row |= is_slip(word->text, point_follows);
        has_year |= scan_form(&(const char *){word->text}, "0000");
        has_prose |=
            is_prose(word) || (list->count > 1 && word->text[0] >= 'A' && word->text[0] <= 'Z');
        is_blank &= word->is_filler && word->side == NOBODY;
    }
    return is_blank || has_year || (has_prose && !may_be_row);
}

bool movelist_ends_in_entry(const MoveList *list) {
    const ListWord *last = list->words + list->count - 1;
    return list->count > 1 && is_point_of_entry(last) &&
           !text_find_any(last[-1].text, "game|round|match|board|table|day|week|part|runde|ronda");
}
