#include "core/protocol/code.h"

#include <sodium.h>

#include "core/protocol/crypto.h"

#define MARKER "GRASSHOPPERTURN"

enum { LINE_LENGTH = 60, CHECKSUM_BYTES = 4 };

/* Base64 has two signs that are neither letter nor digit. They, and Z, become Z and a digit. */
static const char escaped[] = "Z+/";

void code_wrap(Buffer *out, const Buffer *bytes) {
    STRING_SCOPE;
    AUTO(Buffer) checked = {0}, letters = {0};
    buffer_add_bytes(&checked, buffer_text(bytes), bytes->length);
    Hash hash = hash_of(checked.data, checked.length);
    buffer_add_bytes(&checked, hash.bytes, CHECKSUM_BYTES);
    for (const char *at = base64_text(checked.data, checked.length); *at; at++)
        if (strchr(escaped, *at))
            buffer_printf(&letters, "Z%td", strchr(escaped, *at) - escaped);
        else
            buffer_add_char(&letters, *at);
    buffer_add(out, "BEGIN GRASSHOPPER TURN\n");
    for (size_t at = 0; at < letters.length; at += LINE_LENGTH)
        buffer_printf(out, "%.*s\n", LINE_LENGTH, letters.data + at);
    buffer_add(out, "END GRASSHOPPER TURN\n");
}

static bool is_alphanumeric(char letter) {
    return is_letter(letter) || is_digit(letter);
}

/* The length of a "\n", "\u003e" or "&gt;" at the start of `text`; else 1. */
static size_t escape_length(const char *text, size_t left) {
    if (text[0] == '\\' && left >= 2 && text[1] && strchr("nrt", text[1]))
        return 2;
    if (text[0] == '\\' && left >= 6 && text[1] == 'u')
        return 6;
    for (size_t i = 1; text[0] == '&' && i < left && i < sizeof "&#x200B"; i++) {
        if (text[i] == ';')
            return i + 1;
        if (!is_alphanumeric(text[i]) && text[i] != '#')
            break;
    }
    return 1;
}

void code_sift(Buffer *letters, const char *text, size_t length) {
    for (size_t at = 0; at < length;) {
        size_t run = 0;
        while (at + run < length && is_alphanumeric(text[at + run]))
            run++;
        buffer_add_bytes(letters, text + at, run);
        at += run ? run : escape_length(text + at, length - at);
    }
}

/* The start of the next marker of either kind, or NULL. */
static const char *find_marker(const char *cursor) {
    for (const char *at = cursor; (at = strstr(at, MARKER)); at++) {
        if (at - cursor >= 5 && memcmp(at - 5, "BEGIN", 5) == 0)
            return at - 5;
        if (at - cursor >= 3 && memcmp(at - 3, "END", 3) == 0)
            return at - 3;
    }
    return NULL;
}

bool code_is_next(const char *cursor) {
    return find_marker(cursor) != NULL;
}

static bool fail_damaged(Error *error, const char *problem) {
    error_set(error, ERR_BAD_CODE, "a turn code %s", problem);
    return FAIL_HINT(error, "copy all of it again, or ask your opponent for 'grasshopper code'");
}

/* Adds the bytes that a code's letters stand for, if their checksum fits. */
static bool decode(const char *letters, const char *end, Buffer *bytes) {
    AUTO(Buffer) base64 = {0};
    for (; letters < end; letters++)
        if (*letters != 'Z')
            buffer_add_char(&base64, *letters);
        else if (++letters < end && *letters >= '0' && *letters <= '2')
            buffer_add_char(&base64, escaped[*letters - '0']);
        else
            return false;
    size_t length = base64.length;
    AUTO_FREE uint8_t *raw = xmalloc(length);
    if (sodium_base642bin(raw, length, buffer_text(&base64), length, NULL, &length, NULL,
                          UNPADDED_BASE64) != 0 ||
        length <= CHECKSUM_BYTES)
        return false;
    length -= CHECKSUM_BYTES;
    Hash hash = hash_of(raw, length);
    if (memcmp(hash.bytes, raw + length, CHECKSUM_BYTES) != 0)
        return false;
    buffer_add_bytes(bytes, raw, length);
    return true;
}

bool code_unwrap(const char **cursor, Buffer *bytes, Error *error) {
    *cursor = find_marker(*cursor);
    if (scan_text(cursor, CODE_END_LETTERS))
        return fail_damaged(error, "is cut: its first line is missing");
    const char *letters = *cursor + strlen("BEGIN" MARKER), *end = find_marker(letters);
    *cursor = end ? end : letters + strlen(letters);
    if (!end || !scan_text(cursor, CODE_END_LETTERS))
        return fail_damaged(error, "is cut: its last line is missing");
    if (end - letters > MAX_CODE_LETTERS)
        return FAIL(error, ERR_LIMIT, "a turn code is larger than the limit of 4 MB");
    return decode(letters, end, bytes) ||
           fail_damaged(error, "is damaged: its checksum does not fit");
}
