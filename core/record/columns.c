/* The part of a list of moves that deals with a table's columns. */
#include "core/record/movelist.h"

#include <string.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

/* Spare columns */

/* "White" or "Black (bob)", but not a title's "White: ann". */
static bool heads_moves(const char *cell, char mark) {
    cell += strspn(cell, " \"*");
    if (!scan_word(&cell, "white") && !scan_word(&cell, "black"))
        return false;
    cell += strspn(cell, " \"*");
    return !*cell || *cell == mark || *cell == '(';
}

void movelist_find_spare_columns(const char *line, SpareColumns *spare) {
    SpareColumns found = {line[strcspn(line, CELL_BREAKS)]};
    unsigned colours = 0;
    for (const char *cell = line; cell && found.mark; found.all++) {
        if (heads_moves(cell, found.mark) && ++colours == 2)
            found.kept = found.all + 1;
        cell = strchr(cell, found.mark);
        cell = cell ? cell + 1 : NULL;
    }
    if (colours == 2 && found.kept < found.all)
        *spare = found;
}

void movelist_cut_spare_columns(char *row, const SpareColumns *spare) {
    char *end = NULL;
    unsigned cells = 1;
    for (char *at = row; spare->mark && (at = strchr(at, spare->mark)); at++)
        end = cells++ == spare->kept ? at : end;
    if (end && cells == spare->all && !strpbrk(end, "{}") && !movelist_result(end))
        *end = '\0';
}

/* Black's column first */

static size_t count_cells(const ListWord *words, size_t count) {
    size_t cells = 1;
    for (size_t i = 1; i < count; i++)
        cells += words[i].begins_cell;
    return cells;
}

static bool is_one_move(const ListWord *words, size_t count) {
    Formatted phrase = {""};
    for (size_t i = 0; i < count && count <= 3; i++)
        phrase = formatted("%s%s%s", phrase.text, i ? " " : "", words[i].text);
    return count <= 1 || (looks_like_move(phrase.text) && (movelist_is_surely_a_move(phrase.text) ||
                                                           text_find_any(phrase.text, "bar|off")));
}

static void reverse(ListWord *words, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        ListWord word = words[i];
        words[i] = words[count - 1 - i];
        words[count - 1 - i] = word;
    }
}

static bool swap_row(ListWord *words, size_t count, Error *error) {
    size_t cells = count_cells(words, count), second = 1;
    if (cells == 1 && is_one_move(words, count))
        return true;
    if (cells > 2 || (cells == 1 && count > 2)) {
        error_set(error, ERR_AMBIGUOUS_MOVE, "line %u: the two columns cannot be told apart",
                  words[0].line);
        return FAIL_HINT(error, "write one round a line, with moves such as bar/3 and 3/9");
    }
    while (cells == 2 && !words[second].begins_cell)
        second++;
    words[0].begins_cell = words[second].begins_cell = true;
    reverse(words, second);
    reverse(words + second, count - second);
    reverse(words, count);
    return true;
}

static size_t row_length(const MoveList *list, size_t first) {
    size_t end = first;
    while (end < list->count && list->words[end].line == list->words[first].line)
        end++;
    return end - first;
}

static size_t count_columns(const MoveList *list, size_t first) {
    size_t length = row_length(list, first), cells = count_cells(list->words + first, length);
    return cells > 1 ? cells : length;
}

static bool has_numbered_rows(const MoveList *list) {
    size_t second = row_length(list, 0);
    return list->words[0].number == 1 &&
           (list->words[0].marked || count_columns(list, 0) > 2 ||
            (second < list->count && list->words[second].number == 2 &&
             count_columns(list, second) > 2));
}

static void drop_row_numbers(MoveList *list) {
    unsigned kept = 0, line = 0;
    for (unsigned i = 0; i < list->count; i++) {
        ListWord word = list->words[i];
        word.begins_cell |= i > 0 && kept > 0 && list->words[kept - 1].line != word.line;
        if (word.line == line)
            list->words[kept++] = word;
        line = word.line;
    }
    list->count = kept;
}

bool movelist_put_white_first(MoveList *list, Error *error) {
    bool is_numbered = has_numbered_rows(list);
    size_t length = row_length(list, 0);
    const ListWord *opening = list->words + is_numbered;
    if (list->count > 0 && count_cells(opening, length - is_numbered) == 1 &&
        is_one_move(opening, length - is_numbered)) {
        if (is_numbered) /* Black's first cell is empty, so the moves are in their order */
            drop_row_numbers(list);
        return true;
    }
    for (size_t first = 0; first < list->count; first += length) {
        length = row_length(list, first);
        if (!swap_row(list->words + first + is_numbered, length - is_numbered, error))
            return false;
    }
    return true;
}
