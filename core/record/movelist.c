#include "core/record/movelist.h"

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

#define CELL_BREAKS "\t,;|"
#define NUMBER_MARKS ".):"

/* Cutting a line into words */

/* Whether no word goes on at `text`, which is also so at its end. */
static bool is_gap(const char *text) {
    enum { BYTE_ORDER_MARK = 0xFEFF };
    if (strchr(CELL_BREAKS "\"", *text))
        return true;
    int32_t character = text_next(&text);
    return text_is_space(character) || character == BYTE_ORDER_MARK;
}

/* Returns the start of the next word, having counted the columns on the way. The first cell break
 * outside quotes becomes the list's separator. */
static const char *skip_gap(MoveList *list, const char *at) {
    for (; *at && is_gap(at); text_next(&at)) {
        list->in_quotes ^= *at == '"';
        if (!strchr(CELL_BREAKS, *at))
            continue;
        list->next.begins_cell = true;
        if (list->in_quotes)
            continue;
        if (!list->separator)
            list->separator = *at;
        if (*at == list->separator && list->next.column + 1 < MAX_COLUMNS)
            list->next.column++;
    }
    return at;
}

const char *movelist_result(const char *text) {
    /* Each result, and the ways to write it, without their spaces. */
    static const char *const results[][2] = {
        {"1-0", "1-0 1:0 whitewins whitewon blackresigns blackresigned"},
        {"0-1", "0-1 0:1 blackwins blackwon whiteresigns whiteresigned"},
        {"1/2-1/2", "1/2-1/2 \u00BD-\u00BD draw drawn"},
        {"resigns", "resign resigns resigned"},
    };
    char packed[24] = "";
    for (size_t length = 0; *(text += strspn(text, " \"")) && !same_text(text, "."); length++) {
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

/* Dots stand for White's move, so they are a label for Black's. */
static Side side_of_label(const char *word) {
    if (is_among(word, "white white: w:"))
        return WHITE;
    return !word[strspn(word, ".")] || is_among(word, "black black: b: \u2026") ? BLACK : NOBODY;
}

/* Reads the word at `at`, and returns its length. A result takes up the rest of its cell. */
static size_t read_word(const char *at, ListWord *word) {
    char *text = word->text, cell[2 * sizeof word->text];
    text_copy_cut(cell, sizeof cell, at);
    cell[strcspn(cell, CELL_BREAKS)] = '\0';
    word->result = movelist_result(cell);
    size_t length = word->result ? strlen(cell) : word_length(at), kept = length;
    while (kept > 1 && strchr("!?", at[kept - 1]))
        kept--;
    if (kept > 2 && strncmp(at + kept - 2, ".0", 2) == 0) /* a spreadsheet writes 3 as 3.0 */
        kept -= 2;
    text_copy_cut(text, kept < sizeof word->text ? kept + 1 : sizeof word->text, at);

    const char *rest = text + strspn(text, "(#");
    int64_t number;
    if (scan_number(&rest, 999, &number) && !rest[strspn(rest, NUMBER_MARKS)]) {
        word->number = (int)number;
        word->marked = *rest || !is_digit(*text);
        word->resumes = strlen(rest) > 1;
    }
    word->side = side_of_label(text);
    word->is_filler = word->side != NOBODY || !text[strspn(text, "-:=+_`")] ||
                      is_among(text, "move: moves: result: * \u2022 \u2013 \u2014");
    return length;
}

bool movelist_add_word(MoveList *list, ListWord word, Error *error) {
    if (list->count == MAX_LIST_WORDS)
        return FAIL(error, ERR_LIMIT, "a list has a limit of %d words", MAX_LIST_WORDS);
    list->items[list->count++] = word;
    return true;
}

bool movelist_add(MoveList *list, const char *text, unsigned line, Error *error) {
    if (list->next.line != line) {
        list->next = (ListWord){.line = line};
        list->in_quotes = false;
    }
    list->next.begins_cell = true;
    for (text = skip_gap(list, text); *text; text = skip_gap(list, text)) {
        ListWord word = list->next;
        text += read_word(text, &word);
        list->next.begins_cell = word.is_filler;
        if (!movelist_add_word(list, word, error))
            return false;
    }
    return true;
}

/* Titles */

/* "bar/3" and "3-9" are plainly moves. "3", "off" and "12/5" are not, since titles have them too.
 */
static bool is_plainly_a_move(const char *word) {
    const char *end = word;
    Move move;
    if (!looks_like_move(word) || !scan_move(&end, &move))
        return false;
    return move.from == BAR ? !is_digit(word[0]) && strpbrk(word, ASCII_DIGITS)
                            : move.to == OFF || quadrant_of(move.to) == quadrant_of(move.from) + 1;
}

/* Whether the word is a mistyped move: "bra/3", "bar/e", "3/", or "br" where a point follows. */
static bool is_slip(const char *word, bool point_follows) {
    size_t letters = strspn(word, ASCII_LETTERS);
    Suggestion near = {formatted("%.*s", (int)letters, word)};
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

/* Whether the word is more than a slip of the finger or a spreadsheet's "#N/A" would leave. */
static bool is_prose(const ListWord *word) {
    const char *text = word->text;
    return is_among(text, "v vs") ||
           (strlen(text) >= 3 && *text != '#' && !word->number && !looks_like_move(text));
}

/* Whether the list's one line is a title: no move, number or slip of one is in it. "1 March" and
 * "Mar 3" could be rows with a slip in them, but not beside a year. */
static bool is_title(const MoveList *list) {
    const char *start = list->items->text;
    int64_t number;
    bool has_prose = false, has_year = false, is_blank = true;
    bool may_be_row = is_point_of_entry(list->items) ||
                      (list->count <= 2 && scan_spelled_number(&start, &number));
    FOR_EACH (word, list) {
        const char *text = word->text;
        bool is_last = word + 1 == list->items + list->count;
        bool is_whole_cell = word->begins_cell && (is_last || word[1].begins_cell);
        bool point_follows = !is_last && is_point_of_entry(word + 1) && !word[1].marked;
        if (is_plainly_a_move(text) || is_slip(text, false) ||
            (is_point_of_entry(word) && (point_follows || is_whole_cell)))
            return false;
        may_be_row |= is_slip(text, point_follows);
        has_prose |= is_prose(word) || (list->count > 1 && *text >= 'A' && *text <= 'Z');
        has_year |= scan_form(&text, "0000");
        is_blank &= word->is_filler && word->side == NOBODY;
    }
    return is_blank || has_year || (has_prose && !may_be_row);
}

/* Headings. A move keeps the side of its column, so that the parser notices a missing one before it
 * can swap the colours of the rest. */

#define WHITE_NAMES "white w weiß weiss blanc blancs blanco blancas bianco wit"
#define BLACK_NAMES "black b schwarz noir noirs negro negras nero zwart"

static Columns bit(unsigned column) {
    return (Columns)1 << column % MAX_COLUMNS;
}

static Columns first_of(Columns columns) {
    return columns & -columns;
}

bool table_is_black_first(const Table *table) {
    return table->black && table->black < table->white;
}

/* Whether the word gives its column one of those names, as "White", "White (ann)", "ann (White)"
 * and "White's move" do, but not "White: ann" or "White time". */
static bool names_column(const MoveList *list, const ListWord *word, const char *names) {
    const ListWord *next = word + 1;
    const char *start = word->text + strspn(word->text, "(*");
    bool is_last = next == list->items + list->count || next->column != word->column;
    if (!is_among(formatted("%.*s", (int)strcspn(start, ")*'"), start), names))
        return false;
    return !list->separator || word->text[0] == '(' ||
           (word->begins_cell &&
            (is_last || next->text[0] == '(' || is_among(next->text, "move moves")));
}

/* Reads the list's one line as a heading. If it is none, the result has only a width. */
static Table read_heading(const MoveList *list) {
    Columns white = 0, black = 0, moves = 0;
    unsigned spaced = 0, column = 0;
    bool has_colour = false; /* in full, since one letter alone may be a player's initial */
    FOR_EACH (word, list) {
        if (!list->separator && strpbrk(word->text, "()"))
            continue; /* a player's name */
        column = list->separator ? word->column : spaced++ % MAX_COLUMNS;
        white |= names_column(list, word, WHITE_NAMES) ? bit(column) : 0;
        black |= names_column(list, word, BLACK_NAMES) ? bit(column) : 0;
        moves |= names_column(list, word, "move moves") ? bit(column) : 0;
        has_colour |= strlen(word->text) > strlen("(B)") &&
                      names_column(list, word, WHITE_NAMES " " BLACK_NAMES);
    }
    bool are_neighbours = white == black << 1 || black == white << 1 || column == 0;
    if (((white && black) || has_colour) && (list->separator || are_neighbours))
        return (Table){column + 1, white | black, .white = white, .black = black};
    return (Table){column + 1, list->separator ? moves : 0};
}

void table_read_title(Table *table, MoveList *list, bool is_remark) {
    STRING_SCOPE;
    if (list->count == 0 || (!is_remark && !is_title(list)))
        return;
    Table heading = read_heading(list);
    /* "I played 3" may be an entry, while "Game 3" is none. */
    const ListWord *last = &list->items[list->count - 1];
    if (list->count > 1 && is_point_of_entry(last) &&
        !text_find_any(last[-1].text, "game|round|match|board|table|day|week|part|runde|ronda"))
        heading.doubtful_line = last->line;
    if (heading.moves || !is_remark)
        *table = heading;
    list->count = 0;
}

/* Rows */

/* A list's words, line by line. */
typedef struct {
    Row *items;
    size_t count;
} Rows;

static Columns filled_columns(Row row) {
    Columns filled = 0;
    FOR_EACH (word, &row)
        if (!word->is_filler && !word->result)
            filled |= bit(word->column);
    return filled;
}

static unsigned last_column(Row row) {
    return row.items[row.count - 1].column;
}

static bool is_too_wide(const Table *table, Row row) {
    return filled_columns(row) >> (table->width - 1) > 1;
}

static bool fail_unclear(unsigned line, Error *error) {
    error_set(error, ERR_BAD_INPUT, "line %u: it is unclear which columns hold the moves", line);
    return FAIL_HINT(error, "head one column White, and one Black");
}

/* The first row shows whether what stands above it heads its columns, and which has its number. */
static bool fit_heading(Table *table, Row row, Error *error) {
    ListWord *first = row.items;
    if (table->width > 0 && is_too_wide(table, row) && !table_is_black_first(table))
        *table = (Table){0}; /* it was a title after all */
    if (first->number == 1 && table->width > 2 && !table->white && !table->black &&
        table->moves == bit(first->column))
        table->moves = 0; /* "Move" heads the numbers */
    bool has_unknown_heading = !table->moves && last_column(row) + 1 == table->width;
    if (!has_unknown_heading || __builtin_popcountll(filled_columns(row)) <= 2)
        return true;
    first->marked = true; /* so that the first column is not read as entries */
    return first->number == 1 || fail_unclear(first->line, error);
}

/* With no heading, two columns with a hole in them are White's and Black's. */
static void infer_heading(Table *table, Rows rows) {
    bool is_numbered =
        rows.count > 1 && rows.items[0].items->number == 1 && rows.items[1].items->number == 2;
    Columns all = 0, always = UINT64_MAX, last = 0;
    FOR_EACH (row, &rows) {
        bool has_number = is_numbered && row->items->number;
        if (last)
            always &= last;
        last = filled_columns((Row){row->items + has_number, row->count - has_number});
        all |= last;
    }
    Columns white = first_of(all), black = all - white;
    bool has_hole = (always & all) != all || last == black; /* the last row may lack Black's move */
    if (__builtin_popcountll(all) == 2 && has_hole)
        *table = (Table){MAX_COLUMNS, all, .white = white, .black = black};
}

/* Counts the row in `*number`, and takes its own number off it if it has one. That shows that no
 * row is missing, and the parser then has no need of it. */
static bool take_row_number(const Table *table, Row *row, int *number, Error *error) {
    ListWord *word = row->items;
    bool leads_cell = word->marked && row->count > 1 && !word[1].begins_cell;
    ++*number;
    if (!word->number || !(leads_cell || bit(word->column) < first_of(table->moves)))
        return true;
    if (word->number != *number && word->number != *number - 1)
        return FAIL(error, ERR_BAD_INPUT, "line %u: the number %d belongs here, not '%s'",
                    word->line, *number, word->text);
    *number = word->number;
    word->is_filler = true;
    row->items++;
    row->count--;
    return true;
}

/* Gives each move the side of its column, and makes fillers of the other columns. Unless the
 * heading names each colour once, one of those with a move or a number in it may be the game's, and
 * is refused. A colour anywhere in the row says whose the move headed "Move" is. */
static bool take_cells(const Table *table, Row row, int number, Error *error) {
    bool is_plain = __builtin_popcountll(table->white) == 1 && table->black;
    Side label = NOBODY;
    FOR_EACH (word, &row)
        if (word->side != NOBODY)
            label = word->side;
    FOR_EACH (word, &row) {
        Columns column = bit(word->column) & table->moves;
        bool is_spare = !column && !(word->result && word->begins_cell);
        bool may_count = word->number ? word->number != number : looks_like_move(word->text);
        if (is_spare && !is_plain && word->begins_cell && may_count)
            return fail_unclear(word->line, error);
        word->is_filler |= is_spare;
        if (word->is_filler || !column)
            word->side = NOBODY;
        else
            word->side = column & table->black ? BLACK : column & table->white ? WHITE : label;
    }
    return true;
}

/* Where only spaces part the columns, a short row does not show which is blank, and a move may
 * have spaces in it. Such a row can only be taken in its order. */
static bool take_row(const Table *table, Row row, int number, bool is_spaced, Error *error) {
    ListWord *first = row.items;
    bool is_in_order = !table_is_black_first(table);
    bool ends_with_moves = table->moves & bit(table->width - 1);
    bool is_wide = is_too_wide(table, row), is_short = table->moves >> last_column(row) > 1;
    if (is_wide && !(is_spaced && is_in_order && ends_with_moves)) {
        error_set(error, ERR_AMBIGUOUS_MOVE, "line %u: its columns cannot be told apart",
                  first->line);
        return FAIL_HINT(error, "give it one cell under each heading, and moves such as 3/9");
    }
    if (!is_spaced || !(is_wide || is_short))
        return take_cells(table, row, number, error);
    if (is_in_order && !first->is_filler)
        first->side = WHITE;
    return true;
}

/* Removes the fillers, and passes on what they say. A label such as "Black:" gives its side to the
 * words from the next to the end of that line, and dots to the next word alone. */
static void drop_fillers(MoveList *list) {
    ListWord *kept = list->items;
    Side label = NOBODY;
    bool lasts = false;
    FOR_EACH (word, list) {
        if (!word->is_filler) {
            if (word->side == NOBODY)
                word->side = label;
            if (!lasts || (word + 1 < list->items + list->count && word[1].line != word->line))
                label = NOBODY;
            *kept++ = *word;
            continue;
        }
        if (word->side != NOBODY) {
            label = word->side;
            lasts = is_letter(word->text[0]);
        }
        if (kept == list->items)
            continue;
        if (word->comment)
            kept[-1].comment = word->comment;
        kept[-1].resumes |= word->side == BLACK; /* "3. ..." */
    }
    list->count = (unsigned)(kept - list->items);
}

/* Under a heading without a separator each word is a column, but for a number that the heading has
 * no column for. */
static void count_spaced_columns(const Table *table, Row row) {
    unsigned column = 0;
    FOR_EACH (word, &row) {
        word->column = column;
        if (column + 1 < MAX_COLUMNS && !(word->marked && (table->moves & 1)))
            column++;
    }
}

bool table_read_rows(Table *table, MoveList *list, Error *error) {
    AUTO_FREE Row *room = xcalloc(list->count, sizeof *room);
    Rows rows = {room};
    bool is_spaced = table->moves && !list->separator;
    FOR_EACH (word, list) {
        if (word == list->items || word->line != word[-1].line)
            room[rows.count++].items = word;
        room[rows.count - 1].count++;
    }
    if (is_spaced)
        FOR_EACH (row, &rows)
            count_spaced_columns(table, *row);
    if (rows.count > 0 && !fit_heading(table, room[0], error))
        return false;
    if (!table->moves && !is_spaced)
        infer_heading(table, rows);
    int number = 0;
    if (table->moves)
        FOR_EACH (row, &rows)
            if (!take_row_number(table, row, &number, error) ||
                (row->count > 0 && !take_row(table, *row, number, is_spaced, error)))
                return false;
    drop_fillers(list);
    return true;
}

void table_put_white_first(MoveList *list) {
    FOR_EACH (word, list) {
        ListWord moved = *word, *place = word;
        for (; moved.side == WHITE && place > list->items && place[-1].side == BLACK &&
               place[-1].line == moved.line;
             place--)
            *place = place[-1];
        *place = moved;
    }
}
