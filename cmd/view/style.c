#include "cmd/view/style.h"

void style_add(Buffer *out, Style style, const char *ink, const char *text) {
    if (style.colour)
        buffer_printf(out, "\033[%sm%s\033[0m", ink, text);
    else
        buffer_add(out, text);
}

int style_width(Style style) {
    return style.narrow ? NARROW_WIDTH : PAGE_WIDTH;
}
