#include "core/record/movelist.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

#define NUMBER_MARKS ".):"

/* Moves past spaces, breaks and quotes, and returns whether a cell ended there. */
static bool skip_gap(const char **cursor) {
    bool breaks = false;
    for (const char *next = *cursor; **cursor; *cursor = next) {
        int32_t character = text_next(&next);
        bool is_break = strchr(CELL_BREAKS, **cursor);
        if (!is_break && !text_is_space(character) && character != '"' && character != 0xFEFF)
            break;
        breaks |= is_break;
    }
    return breaks;
}

/* A word ends at a gap, and a move's number also after its marks: "1.bar/3". */
static size_t word_length(const char *text) {
    size_t digits = strspn(text, ASCII_DIGITS), marks = strspn(text + digits, NUMBER_MARKS);
    const char *end = text;
    if (digits > 0 && digits <= 3 && marks > 0)
        return digits + marks;
    for (const char *gap = end; skip_gap(&gap), gap == end && *end; gap = end)
        text_next(&end);
    return (size_t)(end - text);
}

static void read_number(ListWord *word) {
    const char *rest = word->text + (word->text[0] == '(');
    int64_t number;
    bool is_number = scan_number(&rest, 999, &number) && !rest[strspn(rest, NUMBER_MARKS)];
    word->number = is_number ? (int)number : 0;
    word->marked = is_number && rest[0];
    word->resumes = is_number && strlen(rest) > 1;
}

/* Moves past the next word. False at the end of the line. */
static bool next_word(const char **cursor, ListWord *word) {
    word->begins_cell |= skip_gap(cursor);
    size_t length = word_length(*cursor),
           kept = text_prefix(*cursor, length < sizeof word->text ? length : sizeof word->text - 1);
    while (kept > 1 && strchr("!?", (*cursor)[kept - 1]))
        kept--;
    snprintf(word->text, sizeof word->text, "%.*s", (int)kept, *cursor);
    *cursor += length;
    read_number(word);
    return length > 0;
}

static bool is_label(const char *word) {
    return is_among(word, "white: black: w: b: move: moves: result: * \u2022");
}

static bool is_dots(const char *word) {
    return !word[strspn(word, ".")] || strcmp(word, "\u2026") == 0;
}

static bool is_dash(const char *word) {
    return !word[strspn(word, "-:=+_`")] || strcmp(word, "\u2013") == 0 ||
           strcmp(word, "\u2014") == 0;
}

const char *movelist_result(const char *text) {
    static const char *const results[][2] = {
        {"1-0", "1-0"},          {"1:0", "1-0"},
        {"whitewins", "1-0"},    {"whitewon", "1-0"},
        {"blackresigns", "1-0"}, {"blackresigned", "1-0"},
        {"0-1", "0-1"},          {"0:1", "0-1"},
        {"blackwins", "0-1"},    {"blackwon", "0-1"},
        {"whiteresigns", "0-1"}, {"whiteresigned", "0-1"},
        {"1/2-1/2", "1/2-1/2"},  {"\u00BD-\u00BD", "1/2-1/2"},
        {"draw", "1/2-1/2"},     {"drawn", "1/2-1/2"},
        {"resign", "resigns"},   {"resigns", "resigns"},
        {"resigned", "resigns"},
    };
    char packed[24] = "";
    for (size_t length = 0; skip_gap(&text), *text && strcmp(text, ".") != 0; length++) {
        if (length + 1 == sizeof packed)
            return NULL;
        packed[length] = (char)(scan_text(&text, "\u2013") ? '-' : *text++);
    }
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (strcasecmp(packed, results[i][0]) == 0)
            return results[i][1];
    return NULL;
}

bool movelist_is_surely_a_move(const char *word) {
    size_t letters = strspn(word, ASCII_LETTERS);
    Position start = position_start(MAX_CHECKERS);
    Move move;
    if (letters >= 2 && letters <= 4 && word[letters] && strchr("/-", word[letters]))
        return word[letters + 1] >= '1' && word[letters + 1] <= '6' && !is_digit(word[letters + 2]);
    return move_parse(word, &start, &move, IGNORED) && move.from != BAR &&
           quadrant_of(move.to) == quadrant_of(move.from) + 1;
}

static bool may_be_in_a_list(const ListWord *word) {
    return word->number || looks_like_move(word->text) ||
           looks_like_move(formatted("3 %s 9", word->text).text) ||
           strcasecmp(word->text, "bar") == 0 || is_label(word->text) || is_dots(word->text) ||
           is_dash(word->text);
}

/* A line with a move in it is never passed over, so that a slip is refused and shifts nothing. */
static bool is_title(const char *text) {
    bool has_prose = false;
    bool after_entry = false;
    for (ListWord word = {""}; next_word(&text, &word);) {
        if (movelist_is_surely_a_move(word.text) ||
            (after_entry && word.number && word.number <= QUADRANT_SIZE))
            return false;
        has_prose |= !may_be_in_a_list(&word);
        after_entry = strcasecmp(word.text, "bar") == 0 ||
                      (word.number && word.number <= QUADRANT_SIZE && !word.marked);
    }
    return has_prose;
}

/* A dash stands for no move, unless it joins two words into one. */
static bool is_filler(const MoveList *list, const ListWord *word, const char *rest) {
    ListWord next = {""};
    if (!is_dash(word->text))
        return is_dots(word->text) || is_label(word->text);
    return word->begins_cell || !next_word(&rest, &next) || next.begins_cell ||
           list->words[list->count - 1].marked ||
           !looks_like_move(
               formatted("%s - %s", list->words[list->count - 1].text, next.text).text);
}

bool movelist_add_word(MoveList *list, ListWord word, Error *error) {
    if (list->count == MAX_LIST_WORDS)
        return FAIL(error, ERR_LIMIT, "a list has a limit of %d words", MAX_LIST_WORDS);
    list->words[list->count++] = word;
    return true;
}

bool movelist_add(MoveList *list, const char *text, unsigned line, Error *error) {
    if (list->count == 0 && is_title(text))
        return true;
    for (ListWord word = {.line = line, .begins_cell = true};;) {
        const char *result = movelist_result(text);
        list->result = result ? result : list->result;
        if (result || !next_word(&text, &word))
            return true;
        bool kept = !is_filler(list, &word, text);
        if (kept && list->result)
            return FAIL(error, ERR_BAD_INPUT, "'%s' follows the result; a file holds one game",
                        word.text);
        if (kept && !movelist_add_word(list, word, error))
            return false;
        if (!kept && list->count > 0 && is_dots(word.text))
            list->words[list->count - 1].resumes = true;
        word = (ListWord){.line = line, .begins_cell = !kept};
    }
}

/* A title such as "Black: bob, White: ann" says nothing of columns. */
bool movelist_is_black_first(const char *line) {
    bool has_cells = strpbrk(line, "\t|");
    Side columns[2] = {NOBODY, NOBODY};
    unsigned count = 0, others = 0;
    for (ListWord word = {""}; next_word(&line, &word); word = (ListWord){""}) {
        Formatted bare = formatted("%s", word.text + strspn(word.text, "(*"));
        bare.text[strcspn(bare.text, ")*")] = '\0';
        if (count < 2 && is_among(bare.text, "white black"))
            columns[count++] = is_among(bare.text, "white") ? WHITE : BLACK;
        else
            others += count > 0;
    }
    return columns[0] == BLACK && columns[1] == WHITE && (has_cells || others == 0);
}
