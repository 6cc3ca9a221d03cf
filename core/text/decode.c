#include "core/text/decode.h"

#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

#include "core/base/scan.h"

typedef enum { NOT_WIDE, LOW_BYTE_FIRST, HIGH_BYTE_FIRST } ByteOrder;

/* Our files begin with ASCII, so a NUL in the first two bytes gives UTF-16 away without a mark. */
static ByteOrder wide_order(const Buffer *text) {
    if (text->length < 2)
        return NOT_WIDE;
    if (memcmp(text->data, "\xFF\xFE", 2) == 0 || (text->data[0] && !text->data[1]))
        return LOW_BYTE_FIRST;
    if (memcmp(text->data, "\xFE\xFF", 2) == 0 || (!text->data[0] && text->data[1]))
        return HIGH_BYTE_FIRST;
    return NOT_WIDE;
}

/* Gives -1 where the text ends first. */
static int32_t next_unit(const Buffer *text, ByteOrder order, size_t *at) {
    if (text->length - *at < 2)
        return -1;
    const unsigned char *bytes = (const unsigned char *)text->data + *at;
    *at += 2;
    return order == LOW_BYTE_FIRST ? bytes[1] << 8 | bytes[0] : bytes[0] << 8 | bytes[1];
}

/* Gives -1 for half a character. */
static int32_t next_wide(const Buffer *text, ByteOrder order, size_t *at) {
    int32_t first = next_unit(text, order, at);
    if (first < 0xD800 || first > 0xDFFF)
        return first;
    int32_t second = next_unit(text, order, at);
    bool is_pair = first < 0xDC00 && second >= 0xDC00 && second <= 0xDFFF;
    return is_pair ? 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00) : -1;
}

/* Not by iconv, whose library, header and prototype differ from system to system. */
static bool convert(Buffer *text, ByteOrder order, Error *error) {
    Buffer result = {0};
    int32_t character = 0;
    for (size_t at = 0; at < text->length && (character = next_wide(text, order, &at)) >= 0;) {
        utf8proc_uint8_t bytes[4];
        buffer_add_bytes(&result, bytes, (size_t)utf8proc_encode_char(character, bytes));
    }
    buffer_release(text);
    *text = result;
    return buffer_check(text, error) &&
           (character >= 0 || FAIL(error, ERR_BAD_INPUT, "it is neither UTF-8 nor whole UTF-16"));
}

bool text_decode(Buffer *text, Error *error) {
    ByteOrder order = wide_order(text);
    if (order != NOT_WIDE && !convert(text, order, error))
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
