#include "core/text/columns.h"

#include "core/text/text.h"

enum { NARROWEST = 10 }; /* columns for text, however deep the indent */

/* The end of the longest start of `text` that fits in `*room` columns, which it uses up. */
static const char *fit(const char *text, int *room) {
    for (const char *next = text; *next; text = next) {
        int width = text_next_width(&next);
        if (width > *room)
            break;
        *room -= width;
    }
    return text;
}

void text_add_column(Buffer *out, const char *text, int width) {
    const char *mark = text_width(text) > width ? ".." : "";
    int room = width - (int)strlen(mark);
    buffer_add_bytes(out, text, (size_t)(fit(text, &room) - text));
    buffer_add(out, mark);
    buffer_repeat(out, " ", room);
}

/* As fit, but back to the end of a word where there is one. */
static const char *fit_words(const char *text, int room) {
    const char *end = fit(text, &room), *space = end;
    while (*end && space > text && *space != ' ')
        space--;
    return space > text ? space : end;
}

void text_add_opening(Buffer *out, const char *text, int width) {
    if (text_width(text) <= width)
        buffer_add(out, text);
    else
        buffer_printf(out, "%.*s..", (int)(fit_words(text, width - 2) - text), text);
}

void text_add_wrapped(Buffer *out, const char *indent, const char *text, int width) {
    int room = width - text_width(indent);
    while (*text) {
        const char *end = fit_words(text, room < NARROWEST ? NARROWEST : room);
        buffer_printf(out, "%s%.*s\n", indent, (int)(end - text), text);
        text = end + strspn(end, " ");
    }
}

void text_add_cut(Buffer *out, const char *text, int width) {
    text_add_column(out, text, text_width(text) < width ? text_width(text) : width);
}
