/* Reading a record, or the history that `log` prints. Either comes to tags and a list of words,
 * from which the moves and the result are then played. */
#include "core/record/record.h"

#include <time.h>

#include "core/record/movelist.h"
#include "core/rules/notation.h"
#include "core/text/decode.h"
#include "core/text/text.h"

enum {
    TAG_DATE,
    TAG_WHITE,
    TAG_BLACK,
    TAG_CHECKERS,
    TAG_POSITION,
    TAG_RESULT,
    TAG_REASON,
    TAG_COUNT
};

static const char *const tag_names[] = {"Date",     "White",  "Black", "Checkers",
                                        "Position", "Result", "Reason"};

typedef struct {
    Match *match;
    Header *header; /* the match's */
    Game game;
    MoveList list;
    MoveList written; /* the list in its own order, while another is tried */
    Row results;      /* the words that followed the list's moves */
    Table table;
    ParsedMoves parsed;
    const char *tags[TAG_COUNT]; /* NULL for those that the text lacks */
    bool has_tags, in_comment;
} Import;

/* Tags */

/* Unescapes in place up to `close`, and ends the text there. Returns what follows, or NULL where it
 * does not close. */
static char *cut_enclosed(char *text, char close) {
    char *out = text;
    for (; *text && *text != close; text++) {
        text += text[0] == '\\' && text[1];
        *out++ = *text;
    }
    char *rest = *text ? text + 1 : NULL;
    *out = '\0';
    return rest;
}

/* Dates the match. A date that is partly unknown, or in the future, is passed over. */
static bool set_date(Header *header, const char *value, Error *error) {
    static const char *const forms[] = {"%Y-%m-%d", "%Y.%m.%d", "%Y/%m/%d", "%d.%m.%Y",
                                        "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y",
                                        "%d %b %Y", "%b %d, %Y"};
    Time found = -1;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm parts = {0};
        const char *rest = strptime(value, forms[i], &parts);
        Time time = rest && strchr(" T", *rest) ? timegm(&parts) : -1;
        if (time >= 0 && found >= 0 && time != found)
            return FAIL(error, ERR_BAD_INPUT,
                        "the date '%.40s' can be read in two ways; write it as 2026-03-01", value);
        found = time_max(found, time);
    }
    if (found >= 0)
        header->created = time_min(found, header->created);
    return found >= 0 || !value[0] || strchr(value, '?') ||
           FAIL(error, ERR_BAD_INPUT, "cannot read the date '%.40s'; write it as 2026-03-01",
                value);
}

/* Notes a tag, and amends the match's header by it. */
static bool set_tag(Import *import, int tag, const char *value, Error *error) {
    Header *header = import->header;
    const char **tags = import->tags;
    int64_t checkers;
    if (tag == TAG_RESULT && movelist_result(value))
        value = movelist_result(value);
    if (tags[tag] && !same_text(tags[tag], value))
        return FAIL(error, ERR_BAD_INPUT, "%s is given twice, as '%.60s' and as '%.60s'",
                    tag_names[tag], tags[tag], value);
    tags[tag] = value;
    if (tags[TAG_CHECKERS] && tags[TAG_POSITION])
        return FAIL(error, ERR_BAD_INPUT,
                    "a position has its own number of checkers; drop Checkers");
    switch (tag) {
    case TAG_DATE:
        return set_date(header, value, error);
    case TAG_WHITE:
    case TAG_BLACK:
        copy_text(header->players[tag - TAG_WHITE], PLAYER_SIZE, value);
        return player_check(value, error);
    case TAG_POSITION:
        return position_parse(value, &header->start, error);
    case TAG_CHECKERS:
        if (!parse_number(value, MAX_CHECKERS, &checkers) || checkers < MIN_CHECKERS ||
            checkers % 2)
            return FAIL(error, ERR_BAD_POSITION, "the checkers are an even number from 4 to 14");
        header->start = position_start((int)checkers);
    }
    return true;
}

/* The tag whose name begins `text`, or -1. */
static int find_tag(const char *text) {
    STRING_SCOPE;
    int letters = (int)strspn(text, ASCII_LETTERS);
    return find_keyword(formatted("%.*s", letters, text), tag_names, TAG_COUNT);
}

static bool is_tag(const char *line) {
    return line[0] == '[' && (text_find_any(line, "\"|\u201C") || find_tag(line + 1) >= 0);
}

/* Reads a tag in brackets, and moves `*line` past it. One that we do not know is skipped. */
static bool read_tag(Import *import, char **line, Error *error) {
    char *name = *line + 1, *end = name + strspn(name, ASCII_LETTERS ASCII_DIGITS "_");
    char *quote = end + strspn(end, " \t");
    int tag = is_digit(name[strspn(name, ASCII_LETTERS)]) ? -1 : find_tag(name);
    if (import->list.count > 0)
        return FAIL(error, ERR_BAD_INPUT, "a tag follows the moves; a file holds one game");
    char *rest = end > name && quote > end && *quote == '"' ? cut_enclosed(quote + 1, '"') : NULL;
    if (!rest)
        return FAIL(error, ERR_BAD_INPUT, "a tag looks like [White \"alice\"]");
    *line = rest + strspn(rest, "] \t");
    import->has_tags = true;
    return tag < 0 || set_tag(import, tag, quote + 1, error);
}

/* The value of a tag as people type one, such as "White: alice"; or NULL. "White: bar/3" is a move,
 * and a typed date is left as a title, since it may be in any words. */
static char *find_typed_tag(char *line) {
    int tag = find_tag(line);
    char *value = line + strspn(line, ASCII_LETTERS);
    if (tag < 0 || tag == TAG_DATE || *value != ':')
        return NULL;
    value += strspn(value, ": \t");
    bool is_name =
        value[0] && !is_digit(value[0]) && !looks_like_move(value) && !strpbrk(value, "/:");
    return is_name || (tag != TAG_WHITE && tag != TAG_BLACK) ? value : NULL;
}

/* The lines of a record */

/* A remark line begins with "#", but so do a numbered row such as "#1 bar/3" and what a spreadsheet
 * shows for an error, such as "#N/A". */
static bool is_remark_line(const char *line) {
    const char *rest = line + strspn(line, "#");
    size_t capitals = strspn(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    bool is_cell = capitals > 0 ? strchr("/!?,;\t", rest[capitals]) != NULL
                                : rest[0] && strchr(",;\t", rest[0]);
    return line[0] == '#' && !is_digit(rest[0]) && !is_cell;
}

/* Adds the words of a line to the list. Of a comment in braces only the first line is kept, as the
 * remark on the move before it. */
static bool add_words(Import *import, char *line, unsigned number, Error *error) {
    MoveList *list = &import->list;
    if (import->in_comment)
        line = cut_enclosed(line, '}');
    while (line) {
        char *comment = strchr(line, '{');
        if (comment)
            *comment++ = '\0';
        if (!movelist_add(list, line, number, error))
            return false;
        if (!comment)
            break;
        if (list->count > 0)
            list->items[list->count - 1].comment = comment;
        line = cut_enclosed(comment, '}');
    }
    import->in_comment = !line;
    return true;
}

static bool read_line(Import *import, char *line, unsigned number, Error *error) {
    MoveList *list = &import->list;
    char *text = line + strspn(line, " \t");
    if (!import->in_comment) {
        for (; is_tag(text); line = text)
            if (!read_tag(import, &text, error))
                return false;
        char *value = list->count == 0 ? find_typed_tag(text) : NULL;
        if (value)
            return set_tag(import, find_tag(text), *value ? text_next_line(&value) : "", error);
    }
    bool is_row = list->count > 0 || import->table.moves; /* as all are below a move or a heading */
    bool is_remark = !import->in_comment && is_remark_line(is_row ? text : line);
    if (is_row && is_remark)
        return true;
    if (is_row)
        return add_words(import, line, number, error);
    list->separator = '\0';
    if (!add_words(import, line, number, error))
        return false;
    if (list->count == 1 && list->items->result) {
        list->count = 0;
        return set_tag(import, TAG_RESULT, list->items->result, error);
    }
    table_read_title(&import->table, list, is_remark);
    return true;
}

/* A tab at either end of a line is an empty cell, so the lines are not trimmed. */
static bool read_lines(Import *import, char *text, Error *error) {
    MoveList *list = &import->list;
    for (unsigned number = 1; text; number++)
        if (!read_line(import, strsep(&text, "\n"), number, error))
            return FAIL_WRAP(error, error->code, "line %u", number);
    if (import->in_comment)
        return FAIL(error, ERR_BAD_INPUT, "a comment is opened with { and never closed");
    unsigned doubtful_line = import->table.doubtful_line;
    if (!table_read_rows(&import->table, list, error))
        return false;
    /* A number such as "1.", or an entry such as "bar/3", shows where the moves begin. */
    if (!doubtful_line || list->items->marked || (list->count > 0 && !list->items->number))
        return true;
    error_set(error, ERR_AMBIGUOUS_MOVE, "line %u may be a title or a move", doubtful_line);
    return FAIL_HINT(error, "put # before a title, and write a move by itself");
}

/* The history that `log` prints. Its sentences are written in cmd/view/words.c. */

#define STAMP "0000-00-00 00:00 "

typedef struct {
    char *rest;     /* of the text */
    unsigned lines; /* that have been read */
    const char *tags[TAG_COUNT];
} History;

/* What follows the date and time that begin the line; NULL where it has none. */
static const char *after_stamp(const char *line) {
    line += strspn(line, " ");
    return scan_form(&line, STAMP) ? line + strspn(line, " ") : NULL;
}

/* Joins, in place, the lines that one sentence was folded into. Under a date, they are indented. */
static char *next_sentence(History *history) {
    char *sentence = history->rest, *end = sentence, *at = sentence;
    bool is_dated = after_stamp(at);
    do {
        at += strspn(at, " ");
        if (end > sentence)
            *end++ = ' ';
        while (*at && *at != '\n')
            *end++ = *at++;
        at += *at == '\n';
        history->lines++;
    } while (*at && (is_dated ? strspn(at, " ") >= strlen(STAMP) : !after_stamp(at)));
    while (end > sentence && end[-1] == ' ')
        end--;
    *end = '\0';
    history->rest = at;
    return sentence;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && same_text(text + strlen(text) - strlen(end), end);
}

/* Returns what stands before `mark`, and moves past that; or NULL where there is no such mark. */
static const char *take_up_to(const char **cursor, const char *mark) {
    const char *start = *cursor, *end = strstr(start, mark);
    if (!end)
        return NULL;
    *cursor = end + strlen(mark);
    return formatted("%.*s", (int)(end - start), start);
}

/* Reads the date and the players from the first sentence. False where the text is no history. */
static bool read_first_sentence(History *history) {
    const char **players = history->tags + TAG_WHITE;
    if (!after_stamp(history->rest)) /* the shell's prompt may have been copied with it */
        next_sentence(history);
    const char *sentence = next_sentence(history), *at = after_stamp(sentence);
    if (!at)
        return false;
    history->tags[TAG_DATE] = formatted("%.10s", sentence);
    if (scan_text(&at, "A new match: ")) {
        players[WHITE] = take_up_to(&at, " (White) v ");
        players[BLACK] = take_up_to(&at, " (Black).");
    } else {
        const char *host = take_up_to(&at, " invites ");
        const char *invited = take_up_to(&at, " to play Grasshopper as ");
        Side seat = scan_text(&at, "White") ? WHITE : BLACK;
        players[seat] = invited;
        players[opponent(seat)] = host;
    }
    return players[WHITE] && players[BLACK];
}

/* If the text says that this player moved, copies the move into the word and returns what follows
 * it; or else NULL. Folding may have added spaces to the name, or dropped them. */
static const char *read_played(const char *at, const char *player, ListWord *word) {
    for (; *player; player++) {
        at += strspn(at, " ");
        if (*player != ' ' && *at++ != *player)
            return NULL;
    }
    if (scan_text(&at, " passed"))
        COPY_TEXT(word->text, "pass");
    else if (!scan_text(&at, " played ") || !scan_until(&at, " ,;.", word->text, sizeof word->text))
        return NULL;
    return at;
}

/* The remark in quotes that ends the sentence, or NULL. */
static const char *find_remark(const char *at) {
    if (!take_up_to(&at, ". \"") || !ends_with(at, "\""))
        return NULL;
    char *remark = formatted("%.*s", (int)strlen(at) - 1, at);
    remark[text_prefix(remark, MAX_REMARK_BYTES)] = '\0';
    return remark;
}

/* Reads the sentence at the foot of a history, which says how the match stands. */
static void read_standing(const char **tags, const char *sentence) {
    if (strstr(sentence, ") to move."))
        return;
    if (strstr(sentence, " (White) wins "))
        tags[TAG_RESULT] = "1-0";
    else if (strstr(sentence, " (Black) wins "))
        tags[TAG_RESULT] = "0-1";
    else if (scan_text(&sentence, "Drawn "))
        tags[TAG_RESULT] = "1/2-1/2";
    if (strstr(sentence, ") wins on time."))
        tags[TAG_REASON] = "timeout";
    else if (tags[TAG_RESULT] && strstr(sentence, "by the organiser's decision"))
        tags[TAG_REASON] = "ruling";
}

/* Adds the next sentence's move to the list, if it has one that was not taken back. */
static bool read_sentence(History *history, MoveList *list, Error *error) {
    ListWord word = {.line = history->lines + 1, .begins_cell = true, .side = WHITE};
    const char **tags = history->tags;
    const char *sentence = next_sentence(history), *at = after_stamp(sentence);
    int64_t ply;
    if (!at) {
        read_standing(tags, sentence);
        return true;
    }
    if (list->count == 0 && scan_text(&at, HISTORY_START) && !strchr(at, ' '))
        tags[TAG_POSITION] = at;
    if (!scan_field(&at, MAX_PLIES, ". ", &ply) ||
        at > sentence + strlen(STAMP "0000. ") || /* a name can begin with a number too */
        ends_with(at, "(Taken back.)"))
        return true;
    const char *rest = read_played(at, tags[TAG_WHITE], &word);
    if (!rest) {
        rest = read_played(at, tags[TAG_BLACK], &word);
        word.side = BLACK;
    }
    if (!rest)
        return FAIL(error, ERR_BAD_INPUT, "line %u holds no move by either player", word.line);
    if (same_text(tags[TAG_WHITE], tags[TAG_BLACK]))
        word.side = NOBODY;
    word.comment = find_remark(rest);
    return movelist_add_word(list, word, error);
}

/* Reads the tags and the words of the text, as a history if it opens like one. */
static bool read_text(Import *import, char *text, Error *error) {
    if (!read_first_sentence(&(History){formatted("%.2000s", text)}))
        return read_lines(import, text, error);
    History history = {text};
    import->has_tags = read_first_sentence(&history);
    while (import->has_tags && *history.rest)
        if (!read_sentence(&history, &import->list, error))
            return false;
    for (int tag = 0; tag < TAG_COUNT; tag++)
        if (history.tags[tag] && !set_tag(import, tag, history.tags[tag], error))
            return false;
    return true;
}

/* The moves */

/* Takes the results off the end of the list, and finds the game in the rest. */
static bool parse_list(Import *import, Error *error) {
    MoveList *list = &import->list;
    unsigned all = list->count;
    while (list->count > 0 && list->items[list->count - 1].result)
        list->count--;
    import->results = (Row){list->items + list->count, all - list->count};
    FOR_EACH (word, list)
        if (word->result && !word[1].result)
            return FAIL(error, ERR_BAD_INPUT,
                        "line %u: '%s' follows the result; a file holds one game", word[1].line,
                        word[1].text);
    return movelist_parse(&import->parsed, list, &import->header->start, true, error);
}

/* A table with Black's column first has White's move and the answer to it in each row. Where only
 * the order in which it is written is legal, whoever has the first cell opened the game. */
static bool parse_moves(Import *import, Error *error) {
    Position *start = &import->header->start;
    MoveList *list = &import->list;
    if (!table_is_black_first(&import->table) || start->turn == BLACK)
        return parse_list(import, error);
    import->written = *list;
    table_put_white_first(list);
    if (parse_list(import, error))
        return true;
    *list = import->written;
    start->turn = list->items->side == BLACK ? BLACK : WHITE;
    return error->code != ERR_AMBIGUOUS_MOVE && parse_list(import, IGNORED);
}

/* Adds an entry to the match. Unless it has a time, it is dated at the match's start. */
static bool add(Import *import, Entry entry, Error *error) {
    entry.time = time_max(entry.time, import->header->created);
    return match_act(import->match, &import->game, entry, error);
}

static bool play_moves(Import *import, Error *error) {
    game_start(&import->game, import->header);
    for (unsigned i = 0; i < import->parsed.count; i++) {
        const ListWord *word = import->parsed.words[i];
        AUTO(Buffer) remark = {0};
        if (word && word->comment) {
            text_add_tidy(&remark, word->comment);
            if (remark.data && !remark_check(remark.data, error))
                return FAIL_WRAP(error, error->code, "line %u", word->line);
        }
        Entry entry = {game_turn(&import->game), .kind = ENTRY_MOVE,
                       .move = import->parsed.moves[i], .text = remark.data};
        if (!add(import, entry, error))
            return false;
    }
    return true;
}

/* The result */

/* "resigns" is said of the side whose column it is in, or else of the side to move. */
static const char *settle_result(const Game *game, const char *result, Side side) {
    if (!same_text(result, "resigns"))
        return result;
    return (side == NOBODY ? game_turn(game) : side) == WHITE ? "0-1" : "1-0";
}

/* The result that the tag and the words after the moves all give, or "*". NULL on failure. */
static const char *find_result(Import *import, Error *error) {
    const char *tag = import->tags[TAG_RESULT];
    const char *result = settle_result(&import->game, tag && *tag ? tag : "*", NOBODY);
    FOR_EACH (word, &import->results) {
        const char *stated = settle_result(&import->game, word->result, word->side);
        if (!same_text(result, "*") && !same_text(result, stated)) {
            error_set(error, ERR_BAD_INPUT,
                      "line %u: the result is given as %s here, and as %.20s above", word->line,
                      stated, result);
            return NULL;
        }
        result = stated;
    }
    return result;
}

static bool has_reason(const Import *import, Reason reason) {
    return import->tags[TAG_REASON] && is_among(import->tags[TAG_REASON], reason_name(reason));
}

/* A game that the moves do not finish was ended by the players, or by an organiser. */
static bool play_ending(Import *import, Score *ruling, Error *error) {
    Game *game = &import->game;
    const char *result = find_result(import, error);
    if (!result)
        return false;
    int score = find_word(result, record_scores, SCORE_COUNT);
    Side loser = score == SCORE_WHITE ? BLACK : WHITE;
    if (score < 0)
        return FAIL(error, ERR_BAD_INPUT, "a result is 1-0, 0-1, 1/2-1/2 or *, not '%.20s'",
                    result);
    if (has_reason(import, REASON_RULING)) {
        *ruling = (Score)score;
        game_rule(game, *ruling, import->header->created);
    }
    if (score == SCORE_NONE || (Score)score == game_score(game))
        return true;
    if (game_is_over(game))
        return FAIL(error, ERR_BAD_INPUT, "the result is given as '%.20s', but the moves end in %s",
                    result, record_scores[game_score(game)]);
    if (score == SCORE_DRAW)
        return add(import, (Entry){WHITE, .kind = ENTRY_DRAW_OFFER}, error) &&
               add(import, (Entry){BLACK, .kind = ENTRY_DRAW_ACCEPT}, error);
    Entry ending = {loser, .kind = ENTRY_RESIGN};
    if (game_deadline(game) && loser == game_turn(game))
        ending = (Entry){opponent(loser), .time = game_deadline(game) + CLAIM_GRACE,
                         .kind = ENTRY_CLAIM};
    return add(import, ending, error);
}

bool record_read(Match *match, char *text, Score *ruling, Error *error) {
    AUTO_FREE Import *import = xcalloc(1, sizeof *import);
    Header *header = &match->header;
    Time now = header->created;
    import->match = match;
    import->header = header;
    *ruling = SCORE_NONE;
    if (text && !read_text(import, text, error))
        return false;
    if (import->list.count == 0 && !import->has_tags) {
        error_set(error, ERR_BAD_INPUT, "no moves were found");
        return FAIL_HINT(error, "write them as in: 1. bar/3 bar/4 2. 3/9");
    }
    /* A claim needs a clock that has run out. */
    if (has_reason(import, REASON_TIMEOUT)) {
        header->clock = (TimeControl){DAY};
        header->created = time_max(time_min(header->created, now - DAY - CLAIM_GRACE), 0);
    }
    if (!header_check(header, error) || !parse_moves(import, error) || !play_moves(import, error) ||
        !play_ending(import, ruling, error))
        return false;
    const char *reason = import->tags[TAG_REASON];
    if (!reason || !*reason ||
        (game_is_over(&import->game) && has_reason(import, import->game.reason)))
        return true;
    error_set(error, ERR_BAD_INPUT, "the moves and the result do not fit the reason '%.40s'",
              reason);
    return FAIL_HINT(error, "look for missing moves; the reasons are two-in-a-row, blocked, "
                            "resignation, agreement, timeout and ruling");
}

bool record_is_imported(const Match *match) {
    FOR_EACH_SIDE (seat)
        for (unsigned number = 1; number <= match->chains[seat].length; number++) {
            const Entry *entry = match_entry(match, seat, number);
            if (entry->kind == ENTRY_MOVE && entry->time != match->header.created)
                return false;
        }
    return match->header.kind == MATCH_LOCAL && match->header.engine_allowed;
}
