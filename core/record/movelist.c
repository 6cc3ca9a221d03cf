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

/* The columns of a list of moves. A move keeps the side of its column, so that the parser notices
 * a missing one before it can swap the colours of the rest. */

static uint64_t bit(unsigned column) {
    return (uint64_t)1 << column % MAX_COLUMNS;
}

static uint64_t first_of(uint64_t columns) {
    return columns & -columns;
}

static uint64_t move_columns(const Table *table) {
    return table->columns[WHITE] | table->columns[BLACK] | table->columns[NOBODY];
}

bool table_has_heading(const Table *table) {
    return move_columns(table) != 0;
}

bool table_is_black_first(const Table *table) {
    return table->columns[BLACK] && table->columns[BLACK] < table->columns[WHITE];
}

/* The heading */

#define WHITE_NAMES "white w weiß weiss blanc blancs blanco blancas bianco wit"
#define BLACK_NAMES "black b schwarz noir noirs negro negras nero zwart"

/* "White", "White (ann)", "ann (White)" or "White's move"; but not "White: ann" or "White time". */
static bool names_column(const MoveList *list, const ListWord *word, const char *names) {
    const ListWord *next = word + 1;
    const char *start = word->text + strspn(word->text, "(*");
    bool is_last = next == list->words + list->count || next->column != word->column;
    if (!is_among(formatted("%.*s", (int)strcspn(start, ")*'"), start), names))
        return false;
    return !list->separator || word->text[0] == '(' ||
           (word->begins_cell &&
            (is_last || next->text[0] == '(' || is_among(next->text, "move moves")));
}

bool table_read_heading(Table *table, const MoveList *list) {
    uint64_t white = 0, black = 0, moves = 0;
    unsigned spaced = 0, column = 0;
    bool has_name = false; /* of a colour, in full: one letter alone may be a player's */
    for (const ListWord *word = list->words; word < list->words + list->count; word++) {
        if (!list->separator && text_find_any(word->text, "(|)"))
            continue; /* a player's name */
        column = list->separator ? word->column : spaced++ % MAX_COLUMNS;
        white |= names_column(list, word, WHITE_NAMES) ? bit(column) : 0;
        black |= names_column(list, word, BLACK_NAMES) ? bit(column) : 0;
        has_name |= strlen(word->text) > strlen("(B)") &&
                    names_column(list, word, WHITE_NAMES " " BLACK_NAMES);
        moves |= names_column(list, word, "move moves") ? bit(column) : 0;
    }
    bool are_neighbours = white == black << 1 || black == white << 1 || column == 0;
    *table = (Table){.width = column + 1};
    if (((white && black) || has_name) && (list->separator || are_neighbours))
        *table = (Table){column + 1, {white, black}};
    else if (list->separator)
        table->columns[NOBODY] = moves;
    return table_has_heading(table);
}

/* Rows */

typedef struct {
    ListWord *words, *end;
} Row;

/* Moves on to the row after this one. Start from {list->words, list->words}. */
static bool next_row(MoveList *list, Row *row) {
    row->words = row->end;
    while (row->end < list->words + list->count && row->end->line == row->words->line)
        row->end++;
    return row->end > row->words;
}

static uint64_t filled_columns(Row row) {
    uint64_t filled = 0;
    for (const ListWord *word = row.words; word < row.end; word++)
        filled |= word->is_filler || word->result ? 0 : bit(word->column);
    return filled;
}

static bool is_too_wide(const Table *table, Row row) {
    return filled_columns(row) >> (table->width - 1) > 1;
}

/* Without a separator each word is a column, but for a number that the heading has none for. */
static void count_spaced_columns(const Table *table, MoveList *list) {
    for (Row row = {list->words, list->words}; next_row(list, &row);) {
        unsigned column = 0;
        for (ListWord *word = row.words; word < row.end; word++) {
            word->column = column;
            column += column + 1 < MAX_COLUMNS && !(word->marked && (move_columns(table) & 1));
        }
    }
}

/* With no heading, two columns with a hole in them are White's and Black's. */
static void infer_heading(Table *table, MoveList *list) {
    Row row = {list->words, list->words};
    bool is_numbered = next_row(list, &row) && row.words->number == 1;
    is_numbered = is_numbered && next_row(list, &row) && row.words->number == 2;
    uint64_t all = 0, always = UINT64_MAX, last = 0;
    for (row.end = list->words; next_row(list, &row);) {
        always &= last ? last : UINT64_MAX;
        last = filled_columns((Row){row.words + (is_numbered && row.words->number), row.end});
        all |= last;
    }
    uint64_t white = first_of(all), black = all - white;
    bool has_hole = (always & all) != all || last == black; /* the last row may lack Black's move */
    if (__builtin_popcountll(all) == 2 && has_hole)
        *table = (Table){MAX_COLUMNS, {white, black}};
}

/* A row's number shows that no row is missing, and the parser then has no need of it. */
static bool take_row_number(const Table *table, Row *row, int *last, Error *error) {
    ListWord *word = row->words;
    uint64_t columns = move_columns(table);
    bool leads_cell = word->marked && word + 1 < row->end && !word[1].begins_cell;
    if (!word->number || !(leads_cell || bit(word->column) < first_of(columns))) {
        ++*last;
        return true;
    }
    if (word->number != *last && word->number != *last + 1)
        return FAIL(error, ERR_BAD_INPUT, "line %u: the move number %d belongs here, not '%s'",
                    word->line, *last + 1, word->text);
    *last = word->number;
    word->is_filler = true;
    row->words++;
    return true;
}

static bool fail_unclear(unsigned line, Error *error) {
    error_set(error, ERR_BAD_INPUT, "line %u: it is unclear which columns hold the moves", line);
    return FAIL_HINT(error, "head one column White, and one Black");
}

/* Unless the heading names each colour once, another column with a move or a number in it may be
 * one of the game's. A colour in such a column says whose the move headed "Move" is. */
static bool take_cells(const Table *table, Row row, int number, Error *error) {
    bool is_plain = __builtin_popcountll(table->columns[WHITE]) == 1 && table->columns[BLACK];
    Side label = NOBODY;
    for (const ListWord *word = row.words; word < row.end; word++)
        label = word->side == NOBODY ? label : word->side;
    for (ListWord *word = row.words; word < row.end; word++) {
        uint64_t column = bit(word->column);
        bool is_spare = !(column & move_columns(table)) && !(word->result && word->begins_cell);
        bool may_count = word->number ? word->number != number : looks_like_move(word->text);
        if (is_spare && !is_plain && word->begins_cell && may_count)
            return fail_unclear(word->line, error);
        word->is_filler |= is_spare;
        word->side = NOBODY;
        for (Side side = WHITE; !word->is_filler && side <= NOBODY; side++)
            if (column & table->columns[side])
                word->side = side == NOBODY ? label : side;
    }
    return true;
}

/* Where only spaces part the columns, a short row does not show which is blank, and a move may
 * have spaces in it. Such a row can only be taken in its order. */
static bool take_row(const Table *table, Row row, int number, bool is_spaced, Error *error) {
    bool is_in_order = !table_is_black_first(table);
    bool ends_with_moves = move_columns(table) & bit(table->width - 1);
    bool is_wide = is_too_wide(table, row);
    bool is_short = move_columns(table) >> row.end[-1].column > 1;
    if (is_wide && !(is_spaced && is_in_order && ends_with_moves)) {
        error_set(error, ERR_AMBIGUOUS_MOVE, "line %u: its columns cannot be told apart",
                  row.words->line);
        return FAIL_HINT(error, "give it one cell under each heading, and moves such as 3/9");
    }
    if (!is_spaced || !(is_wide || is_short))
        return take_cells(table, row, number, error);
    if (is_in_order && !row.words->is_filler)
        row.words->side = WHITE;
    return true;
}

/* A label holds from the next word to the end of that line, and dots for that word alone. */
static void drop_fillers(MoveList *list) {
    ListWord *kept = list->words, *end = list->words + list->count;
    Side label = NOBODY;
    bool lasts = false;
    for (const ListWord *word = list->words; word < end; word++) {
        if (!word->is_filler) {
            *kept = *word;
            kept->side = word->side == NOBODY ? label : word->side;
            kept++;
            label = lasts && word + 1 < end && word[1].line == word->line ? label : NOBODY;
        } else if (word->side != NOBODY) {
            label = word->side;
            lasts = is_letter(word->text[0]);
        }
        if (word->is_filler && kept > list->words) {
            kept[-1].comment = word->comment ? word->comment : kept[-1].comment;
            kept[-1].resumes |= word->side == BLACK; /* "3. ..." */
        }
    }
    list->count = (unsigned)(kept - list->words);
}

/* The first row shows whether what stands above it heads its columns, and which has its number. */
static bool fit_heading(Table *table, Row first, Error *error) {
    if (table->width > 0 && is_too_wide(table, first) && !table_is_black_first(table))
        *table = (Table){0}; /* it was a title after all */
    bool is_numbered = first.words->number == 1;
    if (is_numbered && table->width > 2 && table->columns[NOBODY] == bit(first.words->column))
        table->columns[NOBODY] = 0; /* "Move" heads the numbers */
    bool has_unknown_heading =
        !table_has_heading(table) && first.end[-1].column + 1 == table->width;
    if (!has_unknown_heading || __builtin_popcountll(filled_columns(first)) <= 2)
        return true;
    first.words->marked = true; /* so the first column is not read as entries */
    return is_numbered || fail_unclear(first.words->line, error);
}

bool table_read_rows(Table *table, MoveList *list, Error *error) {
    Row row = {list->words, list->words};
    bool is_spaced = table_has_heading(table) && !list->separator;
    int number = 0;
    if (is_spaced)
        count_spaced_columns(table, list);
    if (next_row(list, &row) && !fit_heading(table, row, error))
        return false;
    if (!table_has_heading(table) && !is_spaced)
        infer_heading(table, list);
    for (row.end = list->words; table_has_heading(table) && next_row(list, &row);) {
        Row cells = row;
        if (!take_row_number(table, &cells, &number, error) ||
            (cells.words < cells.end && !take_row(table, cells, number, is_spaced, error)))
            return false;
    }
    drop_fillers(list);
    return true;
}

void table_put_white_first(MoveList *list) {
    ListWord *words = list->words;
    for (unsigned i = 1; i < list->count; i++)
        for (unsigned j = i; j > 0 && words[j].side == WHITE && words[j - 1].side == BLACK &&
                             words[j].line == words[j - 1].line;
             j--) {
            ListWord word = words[j];
            words[j] = words[j - 1];
            words[j - 1] = word;
        }
}
