#include "core/text/decode.h"

#include <errno.h>
#include <iconv.h>

static bool convert_from_utf16(Buffer *text, Error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return FAIL(error, ERR_IO, "this system cannot convert UTF-16: %s", strerror(errno));
    size_t left = text->length, room = 2 * left; /* two bytes become three at most */
    AUTO_FREE char *utf8 = xmalloc(room);
    char *in = text->data, *out = utf8;
    bool is_whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    buffer_truncate(text, 0);
    buffer_add_bytes(text, utf8, (size_t)(out - utf8));
    return is_whole || FAIL(error, ERR_BAD_INPUT, "it is neither UTF-8 nor whole UTF-16");
}

static bool convert_to_utf8(Buffer *text, Error *error) {
    const char *start = buffer_text(text);
    bool is_utf16 = scan_text(&start, "\xFF\xFE") || scan_text(&start, "\xFE\xFF");
    if (is_utf16 && !convert_from_utf16(text, error))
        return false;
    return strlen(buffer_text(text)) == text->length ||
           FAIL(error, ERR_BAD_INPUT, "it holds a NUL byte, so it is not text in UTF-8");
}

bool text_decode(Buffer *text, Error *error) {
    if (!convert_to_utf8(text, error))
        return FAIL_HINT(error, "unpack the file if it is compressed, or else save it as UTF-8");
    const char *in = buffer_text(text);
    scan_text(&in, "\uFEFF");
    size_t length = 0;
    while (*in) {
        size_t run = strcspn(in, "\r");
        memmove(text->data + length, in, run);
        length += run;
        in += run;
        if (scan_text(&in, "\r") && *in != '\n')
            text->data[length++] = '\n';
    }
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
