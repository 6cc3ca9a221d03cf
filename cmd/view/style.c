#include "cmd/view/style.h"

#include "core/base/scan.h"
#include "core/text/text.h"

void style_add(Buffer *out, Style style, const char *ink, const char *text) {
    if (style.colour)
        buffer_printf(out, "\033[%sm%s\033[0m", ink, text);
    else
        buffer_add(out, text);
}

int style_width(Style style) {
    if (style.columns > 0)
        return style.columns < PAGE_WIDTH ? style.columns : PAGE_WIDTH;
    return style.narrow ? NARROW_WIDTH : PAGE_WIDTH;
}

/* Fitting lines to a terminal */

typedef struct {
    const char *start, *end;
} Span;

static int width_of(Span span) {
    int width = 0;
    for (const char *at = span.start; at < span.end;)
        if (scan_text(&at, "\033["))
            at += strspn(at, ASCII_DIGITS ";") + 1;
        else
            width += text_next_width(&at);
    return width;
}

static const char *find_in(Span span, const char *text) {
    size_t length = strlen(text);
    for (const char *at = span.start; at + length <= span.end; at++)
        if (memcmp(at, text, length) == 0)
            return at;
    return NULL;
}

/* The next word, with the spaces before it. In a command, a quoted one may hold spaces. */
static Span next_word(Span rest, bool is_command) {
    const char *at = rest.start + strspn(rest.start, " ");
    for (bool is_quoted = false; at < rest.end && (is_quoted || *at != ' '); at++)
        is_quoted ^= is_command && *at == '\'';
    return (Span){rest.start, at};
}

static void add_folded(Buffer *out, Span line, int used, int indent, int columns, bool is_command) {
    const char *joint = is_command ? " \\" : "";
    for (bool is_first = true; line.start < line.end; is_first = false) {
        Span word = next_word(line, is_command);
        int room = columns - used - (word.end < line.end ? (int)strlen(joint) : 0);
        if (!is_first && width_of(word) > room) {
            buffer_printf(out, "%s\n%*s", joint, indent, "");
            word.start += strspn(word.start, " ");
            used = indent;
        }
        buffer_add_bytes(out, word.start, (size_t)(word.end - word.start));
        used += width_of(word);
        line.start = word.end;
    }
}

/* Where a line ends in a command, after a colon or by itself; or NULL. */
static const char *find_command(Span words) {
    const char *command = find_in(words, ": grasshopper ");
    if (command)
        return command + strlen(": ");
    return find_in(words, "grasshopper ") == words.start ? words.start : NULL;
}

static void add_fitted_line(Buffer *out, Span line, int columns) {
    int margin = (int)strspn(line.start, " ");
    Span words = {line.start + margin, line.end};
    const char *gap = find_in(words, "  "), *command = gap ? NULL : find_command(words);
    int second_column = gap ? width_of((Span){line.start, gap + strspn(gap, " ")}) : columns;
    int indent = second_column <= columns / 2 ? second_column : gap ? margin + 4 : margin;
    if (command && command > words.start) {
        add_folded(out, (Span){line.start, command - 1}, 0, margin, columns, false);
        buffer_printf(out, "\n%*s", margin + 2, "");
        add_folded(out, (Span){command, line.end}, margin + 2, margin + 4, columns, true);
    } else {
        add_folded(out, line, 0, command ? margin + 2 : indent, columns, command);
    }
}

void style_add_fitted(Buffer *out, const char *text, int columns) {
    while (*text) {
        Span line = {text, text + strcspn(text, "\n")};
        if (columns > 0 && width_of(line) > columns)
            add_fitted_line(out, line, columns);
        else
            buffer_add_bytes(out, text, (size_t)(line.end - text));
        text = line.end;
        if (scan_text(&text, "\n"))
            buffer_add_char(out, '\n');
    }
}
