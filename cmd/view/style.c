#include "cmd/view/style.h"

#include "core/base/scan.h"
#include "core/text/text.h"

const char *style_inked(Style style, const char *ink, const char *text) {
    return style.colour ? formatted("\033[%sm%s\033[0m", ink, text) : text;
}

int style_width(Style style) {
    if (style.columns > 0)
        return style.columns < PAGE_WIDTH ? style.columns : PAGE_WIDTH;
    return style.narrow ? NARROW_WIDTH : PAGE_WIDTH;
}

void style_add_sentence(Buffer *out, Style style, const char *format, ...) {
    va_list args;
    va_start(args, format);
    text_add_wrapped(out, "", formatted_from(format, args), style_width(style));
    va_end(args);
}

/* Fitting lines to a terminal */

/* The columns that the text up to `end` takes. Colour sequences take none. */
static int width_of(const char *text, const char *end) {
    int width = 0;
    while (text < end)
        if (scan_text(&text, "\033["))
            text += strspn(text, ASCII_DIGITS ";") + 1;
        else
            width += text_next_width(&text);
    return width;
}

/* The end of the next word, past any spaces before it. A command's word may have quoted spaces. */
static const char *end_of_word(const char *text, bool is_command) {
    text += strspn(text, " ");
    for (bool is_quoted = false; *text && (is_quoted || *text != ' '); text++)
        if (is_command && *text == '\'')
            is_quoted = !is_quoted;
    return text;
}

/* Each new line gets the indent. A command's lines are continued with a backslash. */
static void add_folded(Buffer *out, const char *line, int indent, int columns, bool is_command) {
    const char *joint = is_command ? " \\" : "";
    int used = 0;
    for (const char *word = line, *end; *word; word = end) {
        end = end_of_word(word, is_command);
        int room = columns - used - (*end ? (int)strlen(joint) : 0);
        if (word > line && width_of(word, end) > room) {
            buffer_printf(out, "%s\n%*s", joint, indent, "");
            word += strspn(word, " ");
            used = indent;
        }
        buffer_add_bytes(out, word, (size_t)(end - word));
        used += width_of(word, end);
    }
}

/* Folds a table's row under its second column, and gives a command a line of its own. */
static void add_long_line(Buffer *out, const char *line, int columns) {
    int margin = (int)strspn(line, " ");
    const char *words = line + margin;
    const char *gap = strstr(words, "  "), *colon = strstr(words, ": grasshopper ");
    if (gap) {
        int second_column = width_of(line, gap + strspn(gap, " "));
        add_folded(out, line, second_column <= columns / 2 ? second_column : margin + 4, columns,
                   false);
    } else if (colon) {
        add_folded(out, formatted("%.*s:", (int)(colon - line), line), margin, columns, false);
        buffer_add_char(out, '\n');
        add_folded(out, formatted("%*s%s", margin + 2, "", colon + 2), margin + 4, columns, true);
    } else {
        bool is_command = scan_text(&words, "grasshopper ");
        add_folded(out, line, is_command ? margin + 2 : margin, columns, is_command);
    }
}

void style_add_fitted(Buffer *out, const char *text, int columns) {
    while (*text) {
        STRING_SCOPE;
        size_t length = strcspn(text, "\n");
        if (columns > 0 && width_of(text, text + length) > columns)
            add_long_line(out, formatted("%.*s", (int)length, text), columns);
        else
            buffer_add_bytes(out, text, length);
        text += length;
        if (scan_text(&text, "\n"))
            buffer_add_char(out, '\n');
    }
}
