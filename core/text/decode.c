#include "core/text/decode.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/scan.h"

#define SAVE_HINT "unpack the file if it is compressed, or else save it as UTF-8"

/* NULL for a text that is not in UTF-16. */
static const char *utf16_encoding(const Buffer *text) {
    if (text->length < 2)
        return NULL;
    /* Our files begin with ASCII, so a NUL in the first two bytes shows UTF-16 without a mark. */
    if (!text->data[0] != !text->data[1])
        return text->data[0] ? "UTF-16LE" : "UTF-16BE";
    if (memcmp(text->data, "\xFF\xFE", 2) == 0)
        return "UTF-16LE";
    return memcmp(text->data, "\xFE\xFF", 2) == 0 ? "UTF-16BE" : NULL;
}

static bool convert_to_utf8(Buffer *text, const char *encoding, Error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL(error, ERR_IO, "this system cannot convert %s: %s", encoding, strerror(errno));
    size_t left = text->length, room = 2 * left; /* two bytes become three at most */
    char *in = text->data, *utf8 = malloc(room), *out = utf8;
    bool is_whole = utf8 && iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (!utf8)
        return FAIL_MEMORY(error);
    buffer_truncate(text, 0);
    buffer_add_bytes(text, utf8, (size_t)(out - utf8));
    free(utf8);
    return buffer_check(text, error) &&
           (is_whole || FAIL(error, ERR_BAD_INPUT, "it is neither UTF-8 nor whole UTF-16"));
}

bool text_decode(Buffer *text, Error *error) {
    const char *encoding = utf16_encoding(text);
    if (encoding && !convert_to_utf8(text, encoding, error))
        return FAIL_HINT(error, SAVE_HINT);
    const char *in = buffer_text(text);
    if (strlen(in) != text->length) {
        error_set(error, ERR_BAD_INPUT, "it holds a NUL byte, so it is not text");
        return FAIL_HINT(error, SAVE_HINT);
    }
    scan_text(&in, "\uFEFF");
    size_t length = 0;
    for (; *in; in++)
        if (in[0] != '\r')
            text->data[length++] = *in;
        else if (in[1] != '\n')
            text->data[length++] = '\n';
    buffer_truncate(text, length);
    return true;
}

char *text_next_line(char **cursor) {
    if (!*cursor || !**cursor)
        return NULL;
    char *line = *cursor + strspn(*cursor, " \t"), *end = line + strcspn(line, "\n");
    *cursor = *end ? end + 1 : end;
    while (end > line && strchr(" \t\r", end[-1]))
        end--;
    *end = '\0';
    return line;
}
