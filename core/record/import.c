#include "core/record/record.h"

#include <time.h>

#include "core/base/buffer.h"
#include "core/base/scan.h"
#include "core/base/sizes.h"
#include "core/record/movelist.h"
#include "core/rules/notation.h"
#include "core/rules/rules.h"
#include "core/text/decode.h"
#include "core/text/text.h"

/* Reading the dated history that `log` prints. */

/* As a record's tags have them. Start from {0}. */
typedef struct {
    const char *players[2], *date;
    const char *position, *result, *reason; /* or NULL */
} History;

bool looks_like_history(const char *text);

/* Adds the moves that stand to `list`. `text` is cut up, and their remarks point into it. */
bool history_read(History *history, MoveList *list, char *text, Error *error);

/* The sentences that are read here are written in cmd/view/words.c. */

#define STAMP "0000-00-00 00:00 "

static bool scan_stamp(const char **cursor) {
    const char *at = *cursor + strspn(*cursor, " ");
    if (!scan_form(&at, STAMP))
        return false;
    *cursor = at + strspn(at, " ");
    return true;
}

static bool is_dated(const char *line) {
    return scan_stamp(&line);
}

/* Joins, in place, the lines that one sentence was folded into. Under a date, they are indented. */
static char *next_sentence(char **cursor, unsigned *line) {
    char *sentence = *cursor, *end = sentence, *at = sentence;
    size_t indent = is_dated(at) ? strlen(STAMP) : 0;
    do {
        at += strspn(at, " ");
        size_t length = strcspn(at, "\n");
        if (end > sentence)
            *end++ = ' ';
        memmove(end, at, length);
        end += length;
        at += length + (at[length] == '\n');
        ++*line;
    } while (*at && (indent ? strspn(at, " ") >= indent : !is_dated(at)));
    while (end > sentence && end[-1] == ' ')
        end--;
    *end = '\0';
    *cursor = at;
    return sentence;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* Takes what stands before `mark`, and moves past that. */
static bool scan_up_to(const char **cursor, const char *mark, const char **before) {
    const char *end = strstr(*cursor, mark);
    if (!end)
        return false;
    *before = formatted("%.*s", (int)(end - *cursor), *cursor);
    *cursor = end + strlen(mark);
    return true;
}

static bool read_opening(History *history, const char *at) {
    const char *host, *invited;
    history->date = formatted("%.10s", at);
    if (!scan_stamp(&at))
        return false;
    if (scan_text(&at, "A new match: "))
        return scan_up_to(&at, " (White) v ", &history->players[WHITE]) &&
               scan_up_to(&at, " (Black).", &history->players[BLACK]);
    if (!scan_up_to(&at, " invites ", &host) ||
        !scan_up_to(&at, " to play Grasshopper as ", &invited))
        return false;
    Side seat = scan_text(&at, "White") ? WHITE : BLACK;
    history->players[seat] = invited;
    history->players[opponent(seat)] = host;
    return true;
}

/* The shell's prompt may have been copied with it. */
static bool read_start(History *history, char **cursor, unsigned *line) {
    if (!is_dated(*cursor))
        next_sentence(cursor, line);
    return read_opening(history, next_sentence(cursor, line));
}

bool looks_like_history(const char *text) {
    char *start = formatted("%.2000s", text);
    return read_start(&(History){0}, &start, &(unsigned){0});
}

/* Folding may have added or dropped spaces. */
static bool scan_name(const char **cursor, const char *name) {
    for (; *name; name++) {
        *cursor += strspn(*cursor, " ");
        if (*name != ' ' && !scan_text(cursor, (char[]){*name, '\0'}))
            return false;
    }
    return true;
}

static bool scan_played(const char **cursor, const char *player, ListWord *word) {
    const char *at = *cursor;
    if (!scan_name(&at, player))
        return false;
    bool found =
        scan_text(&at, " passed")
            ? copy_text(word->text, sizeof word->text, "pass")
            : scan_text(&at, " played ") && scan_until(&at, " ,;.", word->text, sizeof word->text);
    *cursor = found ? at : *cursor;
    return found;
}

static const char *cut_remark(char *rest) {
    char *remark = strstr(rest, ". \"");
    if (!remark || !ends_with(remark + strlen(". \""), "\""))
        return NULL;
    remark += strlen(". \"");
    remark[strlen(remark) - 1] = '\0';
    remark[text_prefix(remark, MAX_REMARK_BYTES)] = '\0';
    return remark;
}

static bool read_dated(History *history, MoveList *list, char *sentence, unsigned line,
                       Error *error) {
    ListWord word = {.line = line, .begins_cell = true};
    const char *at = sentence;
    int64_t ply;
    scan_stamp(&at);
    if (list->count == 0 && scan_text(&at, HISTORY_START) && !strchr(at, ' '))
        history->position = formatted("%s", at);
    if (!scan_field(&at, MAX_PLIES, ". ", &ply) ||
        at - sentence > (long)strlen(STAMP "0000. ") || /* a name can begin so too */
        ends_with(at, "(Taken back.)"))
        return true;
    const char *white = history->players[WHITE], *black = history->players[BLACK];
    Side side = scan_played(&at, white, &word)   ? WHITE
                : scan_played(&at, black, &word) ? BLACK
                                                 : NOBODY;
    if (side == NOBODY)
        return FAIL(error, ERR_BAD_INPUT, "line %u holds no move by either player", line);
    word.side = strcmp(white, black) == 0 ? NOBODY : side;
    word.comment = cut_remark(sentence + (at - sentence));
    return movelist_add_word(list, word, error);
}

static void read_standing(History *history, const char *sentence) {
    if (strstr(sentence, ") to move."))
        return;
    if (strstr(sentence, " (White) wins "))
        history->result = "1-0";
    else if (strstr(sentence, " (Black) wins "))
        history->result = "0-1";
    else if (scan_text(&sentence, "Drawn "))
        history->result = "1/2-1/2";
    if (strstr(sentence, ") wins on time."))
        history->reason = "timeout";
    else if (history->result && strstr(sentence, "by the organiser's decision"))
        history->reason = "ruling";
}

bool history_read(History *history, MoveList *list, char *text, Error *error) {
    unsigned lines = 0;
    bool ok = read_start(history, &text, &lines) ||
              FAIL(error, ERR_BAD_INPUT, "the history does not open with its players");
    while (ok && *text) {
        unsigned line = lines + 1;
        char *sentence = next_sentence(&text, &lines);
        if (is_dated(sentence))
            ok = read_dated(history, list, sentence, line, error);
        else
            read_standing(history, sentence);
    }
    return ok;
}

/* Reading a record: its tags and comments, and then its moves and its result. */

enum {
    TAG_WHITE,
    TAG_BLACK,
    TAG_CHECKERS,
    TAG_POSITION,
    TAG_RESULT,
    TAG_REASON,
    TAG_DATE,
    TAG_COUNT
};

static const char *const tag_names[TAG_COUNT] = {"White",  "Black",  "Checkers", "Position",
                                                 "Result", "Reason", "Date"};

typedef struct {
    Match *match;
    Game game;
    History history;
    MoveList list, written;
    Table table;
    ParsedMoves parsed;
    const char *tags[TAG_COUNT]; /* NULL for those that it lacks */
    unsigned result_count;       /* of the words that follow the list's moves */
    unsigned doubtful_line;      /* of the last title, if that may be an entry in words; or 0 */
    Score ruling;
    bool has_tags, in_comment;
} Import;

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

/* A date that is partly unknown, or in the future, is passed over. */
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

static bool set_checkers(Header *header, const char *value, Error *error) {
    int64_t checkers;
    if (!parse_number(value, MAX_CHECKERS, &checkers) || checkers < MIN_CHECKERS || checkers % 2)
        return FAIL(error, ERR_BAD_POSITION, "the checkers are an even number from 4 to 14");
    header->start = position_start((int)checkers);
    return true;
}

static bool set_tag(Import *import, int tag, const char *value, Error *error) {
    Header *header = &import->match->header;
    if (tag == TAG_RESULT && movelist_result(value))
        value = movelist_result(value);
    if (import->tags[tag] && strcmp(import->tags[tag], value) != 0)
        return FAIL(error, ERR_BAD_INPUT, "%s is given twice, as '%.60s' and as '%.60s'",
                    tag_names[tag], import->tags[tag], value);
    import->tags[tag] = value;
    if (import->tags[TAG_CHECKERS] && import->tags[TAG_POSITION])
        return FAIL(error, ERR_BAD_INPUT,
                    "a position has its own number of checkers; drop Checkers");
    if (tag == TAG_WHITE || tag == TAG_BLACK)
        return player_check(value, error) &&
               copy_text(header->players[tag == TAG_WHITE ? WHITE : BLACK], PLAYER_SIZE, value);
    if (tag == TAG_POSITION)
        return position_parse(value, &header->start, error);
    if (tag == TAG_CHECKERS)
        return set_checkers(header, value, error);
    return tag != TAG_DATE || set_date(header, value, error);
}

/* The tag whose name begins `text`, or -1. */
static int find_tag(const char *text) {
    int letters = (int)strspn(text, ASCII_LETTERS);
    return find_keyword(formatted("%.*s", letters, text), tag_names, TAG_COUNT);
}

static bool is_tag(const char *line) {
    return line[0] == '[' &&
           (strchr(line, '"') || strstr(line, "\u201C") || find_tag(line + 1) >= 0);
}

/* Moves `*line` past the tag. */
static bool read_tag(Import *import, char **line, Error *error) {
    char *name = *line + 1, *end = name + strspn(name, ASCII_LETTERS ASCII_DIGITS "_");
    char *value = end + strspn(end, " \t");
    int tag = is_digit(name[strspn(name, ASCII_LETTERS)]) ? -1 : find_tag(name);
    if (import->list.count > 0)
        return FAIL(error, ERR_BAD_INPUT, "a tag follows the moves; a file holds one game");
    if (end == name || end == value || *value != '"' || !(*line = cut_enclosed(++value, '"')))
        return FAIL(error, ERR_BAD_INPUT, "a tag looks like [White \"alice\"]");
    *line += strspn(*line, "] \t");
    import->has_tags = true;
    return tag < 0 || set_tag(import, tag, value, error);
}

/* "White: alice" is a tag as people type one, and "White: bar/3" a move. Gives its value, or NULL.
 * A typed date is left as a title, since it may be in any words. */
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

/* Not a numbered row such as "#1 bar/3", nor what a spreadsheet shows for an error: "#N/A". */
static bool is_remark_line(const char *line) {
    const char *rest = line + strspn(line, "#");
    size_t capitals = strspn(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    bool is_cell = capitals > 0 ? strchr("/!?,;\t", rest[capitals]) != NULL
                                : rest[0] && strchr(",;\t", rest[0]);
    return line[0] == '#' && !is_digit(rest[0]) && !is_cell;
}

/* Only the first line of a comment is kept, as the remark on the move before it. */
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
            list->words[list->count - 1].comment = comment;
        line = cut_enclosed(comment, '}');
    }
    import->in_comment = !line;
    return true;
}

/* Below a heading every line is a row. */
static bool read_above_moves(Import *import, char *line, unsigned number, Error *error) {
    MoveList *list = &import->list;
    Table table = {0};
    bool is_remark = !import->in_comment && is_remark_line(line);
    list->separator = '\0';
    if (!add_words(import, line, number, error))
        return false;
    if (list->count == 1 && list->words[0].result) {
        list->count = 0;
        return set_tag(import, TAG_RESULT, list->words[0].result, error);
    }
    bool is_title = movelist_is_title(list);
    bool is_heading = (is_title || is_remark) && table_read_heading(&table, list);
    if (is_heading || (is_title && list->count > 0 && !is_remark)) {
        import->table = table;
        import->doubtful_line = movelist_ends_in_entry(list) ? number : 0;
    }
    if (is_title || is_remark)
        list->count = 0;
    return true;
}

static bool read_line(Import *import, char *line, unsigned number, Error *error) {
    char *text = line + strspn(line, " \t");
    bool is_above = import->list.count == 0;
    while (!import->in_comment && is_tag(text)) {
        if (!read_tag(import, &text, error))
            return false;
        line = text;
    }
    char *value = is_above && !import->in_comment ? find_typed_tag(text) : NULL;
    if (value)
        return set_tag(import, find_tag(text), value[0] ? text_next_line(&value) : "", error);
    if (is_above && !table_has_heading(&import->table))
        return read_above_moves(import, line, number, error);
    return (!import->in_comment && is_remark_line(text)) || add_words(import, line, number, error);
}

static bool add(Import *import, Side seat, EntryKind kind, Time time, Error *error) {
    return match_act(import->match, &import->game,
                     (Entry){.seat = seat, .kind = kind, .time = time}, error);
}

static bool play_moves(Import *import, Error *error) {
    const ParsedMoves *parsed = &import->parsed;
    bool ok = true;
    for (unsigned i = 0; ok && i < parsed->count; i++) {
        Entry entry = {
            .seat = game_turn(&import->game), .kind = ENTRY_MOVE, .move = parsed->moves[i]};
        AUTO(Buffer) remark = {0};
        if (parsed->words[i] && parsed->words[i]->comment)
            text_add_tidy(&remark, parsed->words[i]->comment);
        entry.text = remark.data;
        entry.time = import->match->header.created;
        ok = (!entry.text || remark_check(entry.text, error) ||
              FAIL_WRAP(error, error->code, "line %u", parsed->words[i]->line)) &&
             match_act(import->match, &import->game, entry, error);
    }
    return ok;
}

/* Results */

/* "resigns" is said of the side whose column it is in, or else of the side to move. */
static const char *settle_result(const Import *import, const char *result, Side side) {
    if (strcmp(result, "resigns") != 0)
        return result;
    return (side == NOBODY ? game_turn(&import->game) : side) == WHITE ? "0-1" : "1-0";
}

/* The result that the tag and the words after the moves all give; or "*". */
static bool find_result(const Import *import, const char **result, Error *error) {
    const char *tag = import->tags[TAG_RESULT];
    *result = settle_result(import, tag && tag[0] ? tag : "*", NOBODY);
    for (unsigned i = 0; i < import->result_count; i++) {
        const ListWord *word = &import->list.words[import->list.count + i];
        const char *stated = settle_result(import, word->result, word->side);
        if (strcmp(*result, "*") != 0 && strcmp(*result, stated) != 0)
            return FAIL(error, ERR_BAD_INPUT,
                        "line %u: the result is given as %s here, and as %.20s above", word->line,
                        stated, *result);
        *result = stated;
    }
    return true;
}

static bool has_reason(const Import *import, Reason reason) {
    return import->tags[TAG_REASON] && is_among(import->tags[TAG_REASON], reason_name(reason));
}

/* A game that the moves do not finish was ended by the players, or by an organiser. */
static bool play_ending(Import *import, const char *result, Error *error) {
    static const char *const scores[] = {
        [SCORE_NONE] = "*", [SCORE_WHITE] = "1-0", [SCORE_BLACK] = "0-1", [SCORE_DRAW] = "1/2-1/2"};
    Game *game = &import->game;
    Time time = import->match->header.created;
    int score = find_word(result, scores, COUNT_OF(scores));
    Side loser = score == SCORE_WHITE ? BLACK : WHITE;
    if (score < 0)
        return FAIL(error, ERR_BAD_INPUT, "a result is 1-0, 0-1, 1/2-1/2 or *, not '%.20s'",
                    result);
    if (has_reason(import, REASON_RULING)) {
        import->ruling = (Score)score;
        game_rule(game, import->ruling, time);
    }
    if (score == SCORE_NONE || (Score)score == game_score(game))
        return true;
    if (game_is_over(game))
        return FAIL(error, ERR_BAD_INPUT, "the result is given as '%.20s', but the moves end in %s",
                    result, record_result(game));
    if (score == SCORE_DRAW)
        return add(import, WHITE, ENTRY_DRAW_OFFER, time, error) &&
               add(import, BLACK, ENTRY_DRAW_ACCEPT, time, error);
    if (game_deadline(game) && loser == game_turn(game))
        return add(import, opponent(loser), ENTRY_CLAIM, game_deadline(game) + CLAIM_GRACE, error);
    return add(import, loser, ENTRY_RESIGN, time, error);
}

static bool check_reason(const Import *import, Error *error) {
    const char *reason = import->tags[TAG_REASON];
    if (!reason || !reason[0] ||
        (game_is_over(&import->game) && has_reason(import, import->game.reason)))
        return true;
    error_set(error, ERR_BAD_INPUT, "the moves and the result do not fit the reason '%.40s'",
              reason);
    return FAIL_HINT(error, "look for missing moves; the reasons are two-in-a-row, blocked, "
                            "resignation, agreement, timeout and ruling");
}

/* The whole text */

/* Leaves the results in the list's words, behind its count. */
static bool cut_results(Import *import, Error *error) {
    MoveList *list = &import->list;
    for (; list->count > 0 && list->words[list->count - 1].result; list->count--)
        import->result_count++;
    for (const ListWord *word = list->words + 1; word < list->words + list->count; word++)
        if (word[-1].result && !word->result)
            return FAIL(error, ERR_BAD_INPUT,
                        "line %u: '%s' follows the result; a file holds one game", word->line,
                        word->text);
    return true;
}

/* A heading, numbers or entries such as "bar/3" would show that the list begins below the title. */
static bool check_last_title(const Import *import, Error *error) {
    const ListWord *first = import->list.words;
    if (!import->doubtful_line || first->marked || (import->list.count > 0 && !first->number))
        return true;
    error_set(error, ERR_AMBIGUOUS_MOVE, "line %u may be a title or a move", import->doubtful_line);
    return FAIL_HINT(error, "put # before a title, and write a move by itself");
}

/* A tab at either end of a line is an empty cell, so the lines are not trimmed. */
static bool read_lines(Import *import, char *text, Error *error) {
    for (unsigned number = 1; text; number++)
        if (!read_line(import, strsep(&text, "\n"), number, error))
            return FAIL_WRAP(error, error->code, "line %u", number);
    if (import->in_comment)
        return FAIL(error, ERR_BAD_INPUT, "a comment is opened with { and never closed");
    return table_read_rows(&import->table, &import->list, error) && check_last_title(import, error);
}

static bool read_history(Import *import, char *text, Error *error) {
    History *history = &import->history;
    if (!history_read(history, &import->list, text, error))
        return false;
    import->has_tags = true;
    import->tags[TAG_RESULT] = history->result;
    import->tags[TAG_REASON] = history->reason;
    return set_tag(import, TAG_DATE, history->date, error) &&
           set_tag(import, TAG_WHITE, history->players[WHITE], error) &&
           set_tag(import, TAG_BLACK, history->players[BLACK], error) &&
           (!history->position || set_tag(import, TAG_POSITION, history->position, error));
}

/* A table with Black's column first has White's move and the answer to it in each row. Where only
 * the order in which it is written is legal, whoever has the first cell opened the game. */
static bool parse_moves(Import *import, Error *error) {
    Position *start = &import->match->header.start;
    MoveList *list = &import->list;
    if (!table_is_black_first(&import->table) || start->turn == BLACK)
        return cut_results(import, error) &&
               movelist_parse(&import->parsed, list, start, true, error);
    import->written = *list;
    table_put_white_first(list);
    if (cut_results(import, error) && movelist_parse(&import->parsed, list, start, true, error))
        return true;
    *list = import->written;
    import->result_count = 0;
    start->turn = list->words[0].side == BLACK ? BLACK : WHITE;
    return error->code != ERR_AMBIGUOUS_MOVE && cut_results(import, IGNORED) &&
           movelist_parse(&import->parsed, list, start, true, IGNORED);
}

static bool read_record(Import *import, char *text, Error *error) {
    Header *header = &import->match->header;
    Time now = header->created;
    const char *result;
    if (text && !(looks_like_history(text) ? read_history : read_lines)(import, text, error))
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
    if (!header_check(header, error) || !parse_moves(import, error))
        return false;
    game_start(&import->game, header);
    return play_moves(import, error) && find_result(import, &result, error) &&
           play_ending(import, result, error) && check_reason(import, error);
}

bool record_read(Match *match, char *text, Score *ruling, Error *error) {
    AUTO_FREE Import *import = xcalloc(1, sizeof *import);
    import->match = match;
    bool ok = read_record(import, text, error);
    *ruling = import->ruling;
    return ok;
}

bool record_is_imported(const Match *match) {
    for (const Chain *chain = match->chains; chain < match->chains + 2; chain++)
        for (unsigned i = 0; i < chain->length; i++)
            if (chain->entries[i].kind == ENTRY_MOVE &&
                chain->entries[i].time != match->header.created)
                return false;
    return match->header.kind == MATCH_LOCAL && match->header.engine_allowed;
}
