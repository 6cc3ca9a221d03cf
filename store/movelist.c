#include "store/movelist.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/notation.h"
#include "core/referee.h"
#include "core/scan.h"
#include "store/file.h"
#include "store/text.h"

#define CELL_BREAKS "\t,;|"

enum { MAX_WORDS_A_MOVE = 3, SURELY_NUMBERED = 3 };

/* Cutting a line into words */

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

/* A word ends at a gap, and a move's number also after its full stops: "1.bar/3". */
static size_t word_length(const char *text) {
    size_t digits = strspn(text, ASCII_DIGITS), stops = strspn(text + digits, ".):");
    const char *end = text;
    if (digits > 0 && stops > 0)
        return digits + stops;
    for (const char *gap = end; skip_gap(&gap), gap == end && *end; gap = end)
        text_next(&end);
    return (size_t)(end - text);
}

/* Moves past the next word. False at the end of the line. */
static bool next_word(const char **cursor, ListWord *word) {
    word->begins_cell |= skip_gap(cursor);
    size_t length = word_length(*cursor);
    snprintf(word->text, sizeof word->text, "%.*s",
             (int)text_prefix(*cursor, length < sizeof word->text ? length : sizeof word->text - 1),
             *cursor);
    *cursor += length;
    for (size_t end = strlen(word->text); end > 1 && strchr("!?", word->text[end - 1]);)
        word->text[--end] = '\0';
    return length > 0;
}

static bool ends_cell(const char *rest) {
    return skip_gap(&rest) || !*rest;
}

static bool ends_line(const char *rest) {
    skip_gap(&rest);
    return !*rest;
}

static bool is_numeral(const char *word) {
    size_t digits = strspn(word, ASCII_DIGITS);
    return digits > 0 && digits <= 2 && !word[digits + strspn(word + digits, ".):")];
}

/* A move with its joint, or a slip in one, such as "bra/3". */
static bool is_meant_as_move(const char *word) {
    const char *slash = strchr(word, '/');
    return looks_like_move(word) ||
           (slash && !strchr(slash + 1, '/') && strlen(word) < sizeof(MoveText));
}

/* Its first word that is no numeral or joint is no move either. */
static bool is_title(const char *text) {
    for (ListWord word = {""}; next_word(&text, &word);) {
        bool is_part = is_numeral(word.text) ||
                       looks_like_move(path_of("3 %s 9", word.text).text) ||
                       strcasecmp(word.text, "bar") == 0 || word.text[0] == '.';
        if (!is_part)
            return !is_meant_as_move(word.text);
    }
    return false;
}

static bool note_result(MoveList *list, const char *word) {
    static const char *const results[][2] = {
        {"1-0", "1-0"},
        {"0-1", "0-1"},
        {"1/2-1/2", "1/2-1/2"},
        {"\u00BD-\u00BD", "1/2-1/2"},
        {"draw", "1/2-1/2"},
        {"resign", "resigns"},
        {"resigns", "resigns"},
        {"resigned", "resigns"},
        {"*", ""},
        {"result", ""},
        {"result:", ""},
    };
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (strcasecmp(word, results[i][0]) == 0)
            return copy_text(list->result, sizeof list->result, results[i][1]);
    return false;
}

/* "12." is a number, but a "3." that stands last, or in a list without numbers, is a move. */
static bool is_move_number(const MoveList *list, const char *word, const char *rest,
                           int64_t *number) {
    if (!scan_number(&word, INT32_MAX, number) || !*word || !strchr(".):", *word))
        return false;
    bool is_next = *number == list->last_number + 1;
    if (!ends_line(rest))
        return is_next || list->last_number > 0;
    /* A folded line can end with the number of the next. */
    return is_next && list->count > 0 && list->last_number > 0 &&
           strchr(list->words[list->count - 1].text, '/');
}

/* Dots, or a dash with a cell to itself, stand for no move. */
static bool is_filler(const ListWord *word, const char *rest) {
    return !word->text[strspn(word->text, ".")] || strcmp(word->text, "\u2026") == 0 ||
           (word->begins_cell && ends_cell(rest) &&
            (!word->text[strspn(word->text, "-:=+_`")] || strcmp(word->text, "\u2013") == 0 ||
             strcmp(word->text, "\u2014") == 0));
}

static bool keep_word(MoveList *list, ListWord *word, Error *error) {
    int64_t number;
    if (list->result[0])
        return FAIL(error, ERR_BAD_INPUT, "'%s' follows the result; a file holds one game",
                    word->text);
    if (list->count == MAX_LIST_WORDS)
        return FAIL(error, ERR_LIMIT, "a list has a limit of %d words", MAX_LIST_WORDS);
    if (list->count == 0 || list->words[list->count - 1].line != word->line) {
        word->is_row_number = list->last_number == 0 && list->numbered_rows == list->rows &&
                              parse_number(word->text, INT32_MAX, &number) &&
                              number == list->rows + 1;
        list->numbered_rows += word->is_row_number;
        list->rows++;
    }
    list->words[list->count++] = *word;
    return true;
}

bool movelist_add(MoveList *list, const char *text, unsigned line, Error *error) {
    if (list->count == 0 && is_title(text))
        return true;
    int64_t number;
    for (ListWord word = {.line = line, .begins_cell = true}; next_word(&text, &word);) {
        bool numbers = is_move_number(list, word.text, text, &number);
        if (numbers && number != list->last_number && number != list->last_number + 1)
            return FAIL(error, ERR_BAD_INPUT, "move number %d follows %u", (int)number,
                        list->last_number);
        bool keeps = !numbers && !note_result(list, word.text) && !is_filler(&word, text);
        if (keeps && !keep_word(list, &word, error))
            return false;
        list->last_number = numbers ? (unsigned)number : list->last_number;
        word = (ListWord){.line = line, .begins_cell = !keeps};
    }
    return true;
}

/* Trying the readings */

typedef struct {
    const MoveList *list;
    bool numbered;
    Reading at;
    Reading found[2];
    unsigned found_count;
    unsigned furthest; /* the end of the words that `error` is about */
    bool has_reason;   /* and they had the form of a move */
    Error *error;
} Trial;

typedef struct {
    char text[MAX_WORDS_A_MOVE * sizeof((ListWord *)0)->text];
} Phrase;

/* False where those words cannot be one move. */
static bool join(const MoveList *list, unsigned first, unsigned count, Phrase *phrase) {
    *phrase = (Phrase){""};
    for (unsigned i = first; i < first + count; i++) {
        size_t used = strlen(phrase->text);
        if (i == list->count || (i > first && list->words[i].begins_cell))
            return false;
        snprintf(phrase->text + used, sizeof phrase->text - used, "%s%s", used ? " " : "",
                 list->words[i].text);
    }
    return true;
}

/* The failure worth telling is the one that got furthest, and of those the longest move. */
static void note_failure(Trial *trial, unsigned end, const char *phrase, Error *cause) {
    bool has_reason = looks_like_move(phrase);
    if (end < trial->furthest || (end == trial->furthest && (trial->has_reason || !has_reason)))
        return;
    error_wrap(cause, cause->code, "line %u, ply %u, '%s'", trial->list->words[end - 1].line,
               trial->at.count + 1, phrase);
    *trial->error = *cause;
    trial->furthest = end;
    trial->has_reason = has_reason;
}

static void add_ply(Reading *reading, Move move, const ListWord *word) {
    reading->moves[reading->count] = move;
    reading->words[reading->count++] = word;
}

static Position after_forced_pass(Trial *trial, const Position *position, const char *next_word) {
    Move moves[MAX_MOVES];
    if (position_moves(position, moves) != 1 || !move_is_pass(moves[0]) ||
        scan_word(&next_word, "pass"))
        return *position;
    add_ply(&trial->at, MOVE_PASS, NULL);
    return position_after(position, MOVE_PASS);
}

static void try_from(Trial *trial, unsigned first, Position position) {
    const MoveList *list = trial->list;
    while (first < list->count && trial->numbered && list->words[first].is_row_number)
        first++;
    if (first == list->count) {
        trial->found[trial->found_count++] = trial->at;
        return;
    }
    position = after_forced_pass(trial, &position, list->words[first].text);
    unsigned plies = trial->at.count;
    Phrase phrase;
    for (unsigned count = MAX_WORDS_A_MOVE; count > 0 && trial->found_count < 2; count--) {
        Error cause;
        Move move;
        trial->at.count = plies;
        if (!join(list, first, count, &phrase) || (count > 1 && !looks_like_move(phrase.text)))
            continue;
        if (move_parse(phrase.text, &position, &move, &cause) &&
            referee_allows(&position, move, &cause)) {
            add_ply(&trial->at, move, &list->words[first + count - 1]);
            try_from(trial, first + count, position_after(&position, move));
        } else {
            note_failure(trial, first + count, phrase.text, &cause);
        }
    }
}

static void add_excerpt(Buffer *out, const Reading *reading, unsigned first) {
    for (unsigned i = first; i < reading->count && i < first + 4; i++)
        buffer_printf(out, "%s%s", i > first ? ", " : "", move_text(reading->moves[i]).text);
    buffer_add(out, first == reading->count      ? "no further move"
                    : first + 4 < reading->count ? ", ..."
                                                 : "");
}

static bool check_same(const Reading found[2], Error *error) {
    Buffer both = {0};
    unsigned ply = 0;
    while (ply < found[0].count && ply < found[1].count &&
           move_equal(found[0].moves[ply], found[1].moves[ply]))
        ply++;
    if (ply == found[0].count && ply == found[1].count)
        return true; /* two ways to the same game */
    const Reading *longer = &found[ply == found[0].count];
    const ListWord *word = longer->words[ply] ? longer->words[ply] : longer->words[ply + 1];
    add_excerpt(&both, &found[0], ply);
    buffer_add(&both, "; or ");
    add_excerpt(&both, &found[1], ply);
    error_set(error, ERR_AMBIGUOUS_MOVE, "line %u, ply %u can be read in two ways: %s", word->line,
              ply + 1, buffer_text(&both));
    buffer_release(&both);
    return FAIL_HINT(error, "write moves as bar/3 and 3/9, and their numbers as 1. and 2.");
}

static bool spells_bar(const MoveList *list) {
    for (unsigned i = 0; i < list->count; i++)
        if (text_holds(list->words[i].text, "bar"))
            return true;
    return false;
}

bool movelist_read(const MoveList *list, const Position *start, Reading *reading, Error *error) {
    Trial trial = {.list = list, .error = error};
    trial.numbered = list->numbered_rows == list->rows && list->count >= 2 * list->rows;
    try_from(&trial, 0, *start);
    if (trial.numbered && trial.found_count < 2 && list->rows < SURELY_NUMBERED &&
        !spells_bar(list)) {
        trial.numbered = false;
        trial.at.count = 0;
        try_from(&trial, 0, *start);
    }
    *reading = trial.found[0];
    return trial.found_count == 1 || (trial.found_count == 2 && check_same(trial.found, error));
}
