#include "cmd/play/paste.h"

#include "cmd/commands.h"
#include "cmd/transport/mail/parse.h"
#include "core/base/scan.h"
#include "core/link/tap.h"
#include "core/protocol/code.h"
#include "core/text/text.h"

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

/* Cut short where it is far longer than anything typed. */
static const char *first_line(const char *text) {
    text += strspn(text, " \t");
    size_t length = strcspn(text, "\r\n");
    return formatted("%.*s", (int)(length < 4000 ? length : 4000), text);
}

static bool is_command(const char *word) {
    return command_named(word) || is_among(word, PROMPT_WORDS " " PROMPT_SHORT_WORDS);
}

LineKind line_kind(const char *text) {
    const char *line = first_line(text);
    const char *word = formatted("%.*s", (int)strcspn(line, " "), line);
    const char *move = formatted("%.*s", (int)strcspn(line, ","), line);
    if (!line[0])
        return LINE_BLANK;
    if (strstr(line, "GRASSHOPPER") || (word[0] == '>' && strlen(line) > 5))
        return LINE_TEXT;
    if (looks_like_move(move))
        return LINE_MOVE;
    return is_command(word) ? LINE_COMMAND : LINE_TEXT;
}

static bool has_code(const char *text, bool *is_unfinished) {
    AUTO(Buffer) letters = {0};
    code_sift(&letters, text, strlen(text));
    const char *rest = buffer_text(&letters);
    bool found = code_is_next(rest);
    for (const char *end; (end = strstr(rest, CODE_END_LETTERS));)
        rest = end + strlen(CODE_END_LETTERS);
    const char *tap = tap_find(text);
    found |= tap != NULL;
    *is_unfinished = code_is_next(rest) || (tap && !strchr(tap, ']'));
    return found;
}

bool paste_has_marks(const char *text) {
    return has_code(text, &(bool){false}) || looks_like_mail(text) ||
           text_find_any(text, "```|Legal moves:|\nMessage-ID:");
}

bool paste_is_unfinished(const char *text) {
    bool is_unfinished;
    return has_code(text, &is_unfinished) && is_unfinished;
}

size_t paste_length_on_terminal(const char *text) {
    const char *second = next_line(text);
    bool has_prose = false;
    for (const char *line = text; *line && !has_prose; line = next_line(line))
        has_prose = line_kind(line) == LINE_TEXT;
    bool has_lines = second[strspn(second, " \n")];
    return has_prose && (paste_has_marks(text) || (has_lines && line_kind(text) != LINE_COMMAND))
               ? strlen(text)
               : 0;
}

/* Below a code, the paste goes on as far as there is more text, or to a word with which a script
 * would go on. */
bool paste_goes_on_in_pipe(const char *text) {
    return line_kind(text) == LINE_TEXT && (looks_like_mail(text) || paste_is_unfinished(text));
}

size_t paste_length_in_pipe(const char *text) {
    const char *line = text, *end = text;
    bool is_after_code = false, has_prose_since = false;
    if (line_kind(line) != LINE_TEXT)
        return 0;
    if (looks_like_mail(line))
        return strlen(text);
    for (; *line; line = next_line(line)) {
        const char *words = first_line(line);
        LineKind kind = line_kind(line);
        if (is_after_code && kind != LINE_TEXT && kind != LINE_BLANK &&
            (!has_prose_since || is_among(words, "accept next quit")))
            break;
        if (kind != LINE_TEXT)
            continue;
        end = next_line(line);
        has_prose_since = strpbrk(words, ASCII_LETTERS) && !strstr(words, "END GRASSHOPPER");
        has_prose_since &= !tap_find(words);
        if (strstr(words, "GRASSHOPPER") || tap_find(words))
            is_after_code = !has_prose_since;
    }
    return (size_t)(end - text);
}
