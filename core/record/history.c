/* The sentences that are read here are written in cmd/view/words.c. */
#include "core/record/history.h"

#include "core/base/scan.h"
#include "core/base/sizes.h"
#include "core/rules/rules.h"
#include "core/text/text.h"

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

static bool scan_move(const char **cursor, const char *player, ListWord *word) {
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
    Side side = scan_move(&at, white, &word)   ? WHITE
                : scan_move(&at, black, &word) ? BLACK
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
