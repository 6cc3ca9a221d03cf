#include "cmd/view/qr.h"

#include <errno.h>
#include <qrencode.h>

#define INK_WHITE_ON_BLACK "38;5;231;48;5;16"

enum { MARGIN = 4 }; /* light modules around the code, as the standard asks */

static bool is_light(const QRcode *code, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < code->width && y < code->width;
    return !is_inside || !(code->data[y * code->width + x] & 1);
}

static void add_two_rows(Buffer *out, Style style, const QRcode *code, int y) {
    static const char *const blocks[] = {" ", "\u2584", "\u2580", "\u2588"};
    AUTO(Buffer) line = {0};
    for (int x = -MARGIN; x < code->width + MARGIN; x++)
        buffer_add(&line, blocks[2 * is_light(code, x, y) + is_light(code, x, y + 1)]);
    style_add(out, style, INK_WHITE_ON_BLACK, buffer_text(&line));
    buffer_add_char(out, '\n');
}

bool qr_draw(Buffer *out, Style style, const char *text, int *columns, Error *error) {
    QRcode *code = QRcode_encodeString(text, 0, QR_ECLEVEL_L, QR_MODE_8, 1);
    if (!code && errno == ERANGE)
        return FAIL(error, ERR_LIMIT, "the link is too long for a QR code");
    if (!code)
        out_of_memory();
    *columns = code->width + 2 * MARGIN;
    for (int y = -MARGIN; y < code->width + MARGIN; y += 2)
        add_two_rows(out, style, code, y);
    QRcode_free(code);
    return true;
}
