#include "core/base/scan.h"

#include <strings.h>

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool word_goes_on(const char *text) {
    unsigned char first = (unsigned char)text[0];
    bool is_latin = first >= 0xC3 && first <= 0xCD; /* accented letters and accents, in UTF-8 */
    return is_letter(text[0]) || is_latin || (text[0] == '\'' && is_letter(text[1]));
}

bool scan_text(const char **cursor, const char *text) {
    size_t length = strlen(text);
    if (strncmp(*cursor, text, length) != 0)
        return false;
    *cursor += length;
    return true;
}

bool scan_word(const char **cursor, const char *word) {
    const char *at = *cursor;
    for (; *word; word++, at++)
        if ((is_letter(*at) ? *at | 0x20 : *at) != *word)
            return false;
    *cursor = at;
    return true;
}

bool scan_any(const char **cursor, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (scan_word(cursor, words[i]))
            return true;
    return false;
}

bool starts_with_any(const char *text, const char *const *words, size_t count) {
    return scan_any(&text, words, count);
}

bool scan_number(const char **cursor, int64_t max, int64_t *number) {
    const char *at = *cursor;
    int64_t value = 0;
    for (; is_digit(*at); at++) {
        int digit = *at - '0';
        if (value > max / 10 || value * 10 > max - digit)
            return false;
        value = value * 10 + digit;
    }
    if (at == *cursor)
        return false;
    *cursor = at;
    *number = value;
    return true;
}

bool scan_spelled_number(const char **cursor, int64_t *number) {
    static const char *const names[] = {"two",       "three",    "four",     "five",    "six",
                                        "seven",     "eight",    "nine",     "ten",     "eleven",
                                        "twelve",    "thirteen", "fourteen", "fifteen", "sixteen",
                                        "seventeen", "eighteen", "nineteen", "twenty"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *end = *cursor;
        if (scan_word(&end, names[i]) && !word_goes_on(end)) {
            *number = (int64_t)i + 2;
            *cursor = end;
            return true;
        }
    }
    return false;
}

bool scan_field(const char **cursor, int64_t max, const char *end, int64_t *number) {
    const char *at = *cursor;
    if (!scan_number(&at, max, number) || !scan_text(&at, end))
        return false;
    *cursor = at;
    return true;
}

bool scan_unsigned(const char **cursor, unsigned max, const char *end, unsigned *number) {
    int64_t value;
    if (!scan_field(cursor, max, end, &value))
        return false;
    *number = (unsigned)value;
    return true;
}

bool scan_form(const char **cursor, const char *form) {
    const char *at = *cursor;
    for (; *form; form++, at++)
        if (*form == '0' ? !is_digit(*at) : *at != *form)
            return false;
    *cursor = at;
    return true;
}

static bool scan_bytes(const char **cursor, size_t length, char *out) {
    memcpy(out, *cursor, length);
    out[length] = '\0';
    *cursor += length;
    return true;
}

bool scan_hex(const char **cursor, char *out, size_t size) {
    return strspn(*cursor, HEX_DIGITS) == size - 1 && scan_bytes(cursor, size - 1, out);
}

bool scan_until(const char **cursor, const char *stops, char *out, size_t size) {
    size_t length = strcspn(*cursor, stops);
    return length > 0 && length < size && scan_bytes(cursor, length, out);
}

bool scan_spaced_word(const char **cursor, char *out, size_t size) {
    return strchr(*cursor, ' ') && scan_until(cursor, " ", out, size) && scan_text(cursor, " ");
}

bool parse_number(const char *text, int64_t max, int64_t *number) {
    return scan_number(&text, max, number) && *text == '\0';
}

int find_word(const char *word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (same_text(word, words[i]))
            return (int)i;
    return -1;
}

int find_keyword(const char *word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(word, words[i]) == 0)
            return (int)i;
    return -1;
}

bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (; *words; words += strspn(words, " ")) {
        size_t next = strcspn(words, " ");
        if (next == length && strncasecmp(words, word, length) == 0)
            return true;
        words += next;
    }
    return false;
}

bool copy_text(char *out, size_t size, const char *text) {
    size_t length = strlen(text);
    if (length >= size)
        return false;
    memmove(out, text, length + 1);
    return true;
}
