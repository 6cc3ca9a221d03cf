#include "core/text/decode.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "core/base/scan.h"

/* Our files begin with ASCII, so a NUL in the first two bytes gives UTF-16 away without a mark. */
static const char *wide_encoding(const Buffer *text) {
    if (text->length < 2)
        return NULL;
    if (memcmp(text->data, "\xFF\xFE", 2) == 0 || (text->data[0] && !text->data[1]))
        return "UTF-16LE";
    if (memcmp(text->data, "\xFE\xFF", 2) == 0 || (!text->data[0] && text->data[1]))
        return "UTF-16BE";
    return NULL;
}

static bool convert(Buffer *text, const char *encoding, Error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL(error, ERR_BAD_INPUT, "this system cannot read %s; save it as UTF-8", encoding);
    Buffer result = {0};
    char *in = text->data;
    size_t left = text->length, before = 0;
    while (left > 0 && left != before) {
        char chunk[4096], *out = chunk;
        size_t room = sizeof chunk;
        before = left;
        (void)iconv(converter, &in, &left, &out, &room); /* failure shows as no progress */
        buffer_add_bytes(&result, chunk, sizeof chunk - room);
    }
    iconv_close(converter);
    buffer_release(text);
    *text = result;
    return buffer_check(text, error) &&
           (left == 0 || FAIL(error, ERR_BAD_INPUT, "it is neither UTF-8 nor whole UTF-16"));
}

bool text_decode(Buffer *text, Error *error) {
    const char *encoding = wide_encoding(text);
    if (encoding && !convert(text, encoding, error))
        return false;
    const char *in = buffer_text(text);
    if (strlen(in) != text->length)
        return FAIL(error, ERR_BAD_INPUT, "it holds a NUL byte, so it is not text");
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
