#include "cmd/play/paste.h"

#include "cmd/commands.h"
#include "cmd/transport/mail/parse.h"
#include "core/link/tap.h"
#include "core/protocol/code.h"

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

/* The text up to the first of `stops`, cut short where that is far longer than anything typed. */
static const char *up_to(const char *text, const char *stops) {
    size_t length = strcspn(text, stops);
    return formatted("%.*s", length < 4000 ? (int)length : 4000, text);
}

static const char *first_line(const char *text) {
    return up_to(text + strspn(text, " \t"), "\r\n");
}

LineKind line_kind(const char *text) {
    STRING_SCOPE;
    const char *line = first_line(text), *word = up_to(line, " ");
    if (!*line)
        return LINE_BLANK;
    /* A ">" by itself steps forward, but with words behind it, it quotes them. */
    if (strstr(line, "GRASSHOPPER") || (*line == '>' && strlen(line) > 5))
        return LINE_TEXT;
    if (looks_like_move(up_to(line, ",")))
        return LINE_MOVE;
    if (command_named(word) || is_among(word, PROMPT_WORDS " " PROMPT_SHORT_WORDS))
        return LINE_COMMAND;
    return LINE_TEXT;
}

bool paste_has_marks(const char *text) {
    AUTO(Buffer) letters = {0};
    code_sift(&letters, text, strlen(text));
    return code_is_next(buffer_text(&letters)) || tap_find(text) || looks_like_mail(text) ||
           text_find_any(text, "```|Legal moves:|\nMessage-ID:");
}

bool paste_is_unfinished(const char *text) {
    AUTO(Buffer) letters = {0};
    code_sift(&letters, text, strlen(text));
    const char *rest = buffer_text(&letters), *tap = tap_find(text);
    for (const char *end; (end = strstr(rest, CODE_END_LETTERS));)
        rest = end + strlen(CODE_END_LETTERS);
    return code_is_next(rest) || (tap && !strchr(tap, ']'));
}

size_t paste_length_on_terminal(const char *text) {
    const char *prose = text, *second = next_line(text);
    while (*prose && line_kind(prose) != LINE_TEXT)
        prose = next_line(prose);
    bool has_lines = second[strspn(second, " \n")];
    bool is_paste =
        *prose && (paste_has_marks(text) || (has_lines && line_kind(text) != LINE_COMMAND));
    return is_paste ? strlen(text) : 0;
}

bool paste_goes_on_in_pipe(const char *text) {
    return line_kind(text) == LINE_TEXT && (looks_like_mail(text) || paste_is_unfinished(text));
}

/* A move or a command right below a code is the script's. Where prose follows the code, the paste
 * goes on to its last line of text, or to a word with which a script would go on. */
size_t paste_length_in_pipe(const char *text) {
    const char *end = text;
    bool is_after_code = false, is_after_prose = false;
    if (line_kind(text) != LINE_TEXT)
        return 0;
    if (looks_like_mail(text))
        return strlen(text);
    for (const char *line = text; *line; line = next_line(line)) {
        STRING_SCOPE;
        const char *words = first_line(line);
        LineKind kind = line_kind(line);
        if (kind == LINE_TEXT) {
            end = next_line(line);
            is_after_prose = strpbrk(words, ASCII_LETTERS) && !strstr(words, "END GRASSHOPPER") &&
                             !tap_find(words);
            if (strstr(words, "GRASSHOPPER") || tap_find(words))
                is_after_code = !is_after_prose;
        } else if (kind != LINE_BLANK && is_after_code &&
                   (!is_after_prose || is_among(words, "accept next quit"))) {
            break;
        }
    }
    return (size_t)(end - text);
}
