#include "core/record/record.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/scan.h"
#include "core/record/history.h"
#include "core/record/list_parser.h"
#include "core/rules/notation.h"
#include "core/text/decode.h"
#include "core/text/text.h"

/* Writing */

static void add_enclosed(Buffer *out, char open, const char *text, char close) {
    buffer_add_char(out, open);
    for (; *text; text++) {
        if (*text == close || *text == '\\')
            buffer_add_char(out, '\\');
        buffer_add_char(out, *text);
    }
    buffer_add_char(out, close);
}

static void add_tag(Buffer *out, const char *name, const char *value) {
    buffer_printf(out, "[%s ", name);
    add_enclosed(out, '"', value, '"');
    buffer_add(out, "]\n");
}

static const char *result_text(const Game *game) {
    static const char *const results[] = {[WHITE] = "1-0", [BLACK] = "0-1", [NOBODY] = "1/2-1/2"};
    return game->phase == PHASE_FINISHED ? results[game->winner] : "*";
}

static void add_tags(Buffer *out, const Header *header, const Game *game) {
    int checkers = position_checkers(&header->start, WHITE);
    Position usual = position_start(checkers);
    TimeText date = timestamp_text(header->created);
    date.text[strlen("2026-03-01")] = '\0';
    add_tag(out, "Game", "Grasshopper");
    add_tag(out, "Date", date.text);
    add_tag(out, "White", header->players[WHITE]);
    add_tag(out, "Black", header->players[BLACK]);
    if (strcmp(position_text(&usual).text, position_text(&header->start).text) != 0)
        add_tag(out, "Position", position_text(&header->start).text);
    else if (checkers != MAX_CHECKERS)
        buffer_printf(out, "[Checkers \"%d\"]\n", checkers);
    add_tag(out, "Result", result_text(game));
    if (game->phase == PHASE_FINISHED)
        add_tag(out, "Reason", reason_name(game->reason));
}

void record_write(Buffer *out, const Match *match, const Game *game) {
    add_tags(out, &match->header, game);
    for (unsigned i = 0, number = 0; i < game->ply; i++) {
        const Ply *ply = &game->plies[i];
        Side mover = game->line[i].turn;
        const char *remark = ply->entry ? match_entry(match, mover, ply->entry)->text : NULL;
        if (mover == WHITE || i == 0)
            buffer_printf(out, "\n%u.%s", ++number, mover == WHITE ? "" : " ...");
        buffer_printf(out, " %s%s", move_text(ply->move).text, remark ? " " : "");
        if (remark)
            add_enclosed(out, '{', remark, '}');
    }
    buffer_printf(out, "\n%s\n", result_text(game));
}

/* Reading */

typedef struct {
    Match *match;
    Game game;
    MoveList list, swapped;
    SpareColumns spare;
    ParsedMoves parsed;
    const char *result, *reason; /* from the tags, or empty */
    bool has_tags, in_comment, is_black_first;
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
static void set_date(Header *header, const char *value) {
    Time time;
    if (strlen(value) == strlen("2026-03-01") &&
        timestamp_parse(formatted("%.4s-%.2s-%.2sT00:00:00Z", value, value + 5, value + 8).text,
                        &time))
        header->created = time_min(time, header->created);
}

static bool set_checkers(Header *header, const char *value, Error *error) {
    int64_t checkers;
    if (!parse_number(value, MAX_CHECKERS, &checkers) || checkers < MIN_CHECKERS || checkers % 2)
        return FAIL(error, ERR_BAD_POSITION, "the checkers are an even number from 4 to 14");
    header->start = position_start((int)checkers);
    return true;
}

static bool set_tag(Import *import, const char *name, const char *value, Error *error) {
    Header *header = &import->match->header;
    for (Side seat = WHITE; seat <= BLACK; seat++)
        if (strcasecmp(name, side_name(seat)) == 0)
            return player_check(value, error) &&
                   copy_text(header->players[seat], PLAYER_SIZE, value);
    if (strcasecmp(name, "position") == 0)
        return position_parse(value, &header->start, error);
    if (strcasecmp(name, "checkers") == 0)
        return set_checkers(header, value, error);
    if (strcasecmp(name, "date") == 0)
        set_date(header, value);
    import->result = strcasecmp(name, "result") == 0 ? value : import->result;
    import->reason = strcasecmp(name, "reason") == 0 ? value : import->reason;
    return true;
}

static bool read_tag(Import *import, char *line, Error *error) {
    char *name = line + 1, *end = name + strspn(name, ASCII_LETTERS),
         *value = end + strspn(end, " \t");
    if (import->list.count > 0)
        return FAIL(error, ERR_BAD_INPUT, "a tag follows the moves; a file holds one game");
    if (end == name || end == value || *value != '"' || !cut_enclosed(++value, '"'))
        return FAIL(error, ERR_BAD_INPUT, "a tag looks like [White \"alice\"]");
    *end = '\0';
    import->has_tags = true;
    return set_tag(import, name, value, error);
}

/* "White: alice" is a tag as people type one, and "White: bar/3" a move. */
static bool is_heading(const char *line) {
    if (!scan_word(&line, "white:") && !scan_word(&line, "black:") && !scan_word(&line, "result:"))
        return false;
    line += strspn(line, " \t");
    return movelist_result(line) ||
           (line[0] && !is_digit(line[0]) && !looks_like_move(line) && !strchr(line, '/'));
}

static bool read_heading(Import *import, char *line, Error *error) {
    char *value = strchr(line, ':');
    *value++ = '\0';
    value += strspn(value, " \t");
    return set_tag(import, line, movelist_result(value) ? movelist_result(value) : value, error);
}

/* Only the first line of a comment is kept, as the remark on the move before it. */
static bool read_line(Import *import, char *line, unsigned number, Error *error) {
    MoveList *list = &import->list;
    if (list->count == 0)
        movelist_find_spare_columns(line, &import->spare);
    if (line[0] != '[') /* a tag */
        movelist_cut_spare_columns(line, &import->spare);
    import->is_black_first |= list->count == 0 && movelist_is_black_first(line);
    if (import->in_comment)
        line = cut_enclosed(line, '}');
    else if (line[0] == '[' && (strchr(line, '"') || strstr(line, "\u201C")))
        return read_tag(import, line, error);
    else if (line[0] == '#')
        return true;
    else if (list->count == 0 && is_heading(line))
        return read_heading(import, line, error);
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
        Buffer remark = {0};
        if (parsed->words[i] && parsed->words[i]->comment)
            text_add_tidy(&remark, parsed->words[i]->comment);
        entry.text = remark.data;
        entry.time = import->match->header.created;
        ok = buffer_check(&remark, error) &&
             (!entry.text || remark_check(entry.text, error) ||
              FAIL_WRAP(error, error->code, "line %u", parsed->words[i]->line)) &&
             match_act(import->match, &import->game, entry, error);
        buffer_release(&remark);
    }
    return ok;
}

/* A game that the moves do not finish was ended by the players. */
static bool play_ending(Import *import, const char *result, Error *error) {
    static const char *const decisive[] = {"1-0", "0-1", "resigns"};
    const Game *game = &import->game;
    Time time = import->match->header.created;
    Side loser = strcmp(result, "1-0") == 0   ? BLACK
                 : strcmp(result, "0-1") == 0 ? WHITE
                                              : game_turn(game);
    if (!result[0] || strcmp(result, "*") == 0 || strcmp(result, result_text(game)) == 0)
        return true;
    if (game_is_over(game))
        return FAIL(error, ERR_BAD_INPUT, "the result is given as '%.20s', but the moves end in %s",
                    result, result_text(game));
    if (strcmp(result, "1/2-1/2") == 0)
        return add(import, WHITE, ENTRY_DRAW_OFFER, time, error) &&
               add(import, BLACK, ENTRY_DRAW_ACCEPT, time, error);
    if (find_word(result, decisive, COUNT_OF(decisive)) < 0)
        return FAIL(error, ERR_BAD_INPUT, "a result is 1-0, 0-1, 1/2-1/2 or *, not '%.20s'",
                    result);
    if (game_deadline(game) && loser == game_turn(game))
        return add(import, opponent(loser), ENTRY_CLAIM, game_deadline(game) + CLAIM_GRACE, error);
    return add(import, loser, ENTRY_RESIGN, time, error);
}

static bool read_lines(Import *import, char *text, Error *error) {
    char *line;
    for (unsigned number = 1; (line = text_next_line(&text)); number++)
        if (!read_line(import, line, number, error))
            return FAIL_WRAP(error, error->code, "line %u", number);
    return !import->in_comment ||
           FAIL(error, ERR_BAD_INPUT, "a comment is opened with { and never closed");
}

static bool read_history(Import *import, char *text, Error *error) {
    History history = {0};
    if (!history_read(&history, &import->list, text, error))
        return false;
    import->has_tags = true;
    import->list.result = history.result;
    import->reason = history.on_time ? reason_name(REASON_TIMEOUT) : "";
    set_date(&import->match->header, history.date.text);
    return set_tag(import, "white", history.players[WHITE].text, error) &&
           set_tag(import, "black", history.players[BLACK].text, error) &&
           (!history.position.text[0] || set_tag(import, "position", history.position.text, error));
}

/* White opens, whichever column that is in. A game that is legal only as it is written was opened
 * by Black. */
static bool parse_moves(Import *import, Error *error) {
    Position *start = &import->match->header.start;
    if (!import->is_black_first || start->turn == BLACK)
        return movelist_parse(&import->parsed, &import->list, start, true, error);
    import->swapped = import->list;
    if (movelist_put_white_first(&import->swapped, error) &&
        movelist_parse(&import->parsed, &import->swapped, start, true, error))
        return true;
    start->turn = BLACK;
    return error->code != ERR_AMBIGUOUS_MOVE &&
           movelist_parse(&import->parsed, &import->list, start, true, IGNORED);
}

static bool read_record(Import *import, char *text, Error *error) {
    Header *header = &import->match->header;
    Time now = header->created;
    if (!(looks_like_history(text) ? read_history : read_lines)(import, text, error))
        return false;
    if (import->list.count == 0 && !import->has_tags) {
        error_set(error, ERR_BAD_INPUT, "no moves were found");
        return FAIL_HINT(error, "write them as in: 1. bar/3 bar/4 2. 3/9");
    }
    /* A claim needs a clock that has run out. */
    if (strcmp(import->reason, reason_name(REASON_TIMEOUT)) == 0) {
        header->clock = (TimeControl){DAY};
        header->created = time_max(time_min(header->created, now - DAY - CLAIM_GRACE), 0);
    }
    if (!header_check(header, error) || !parse_moves(import, error))
        return false;
    game_start(&import->game, header);
    if (!play_moves(import, error))
        return false;
    return play_ending(import, import->list.result ? import->list.result : import->result, error);
}

bool record_read(Match *match, char *text, Error *error) {
    Import *import = calloc(1, sizeof *import);
    if (!import)
        return FAIL_MEMORY(error);
    import->match = match;
    import->result = import->reason = "";
    bool ok = read_record(import, text, error);
    free(import);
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
