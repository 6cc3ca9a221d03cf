/* Small steps for reading ASCII text forms, the same in every locale.
 * A scan_ function moves `*cursor` past what it read, and leaves it alone when it returns false. */
#ifndef CORE_BASE_SCAN_H
#define CORE_BASE_SCAN_H

#include "core/base/buffer.h"

#define ASCII_DIGITS "0123456789"
#define HEX_DIGITS ASCII_DIGITS "abcdef"
#define ASCII_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

bool is_digit(char letter);
bool is_letter(char letter);

/* Whether a word that has reached `text` goes on there: with a letter, an accented letter, or an
 * apostrophe and a letter, as in "d'accord". */
bool word_goes_on(const char *text);

bool scan_text(const char **cursor, const char *text);

/* As scan_text, in any letter case, for one word or the first of several that fits. The words are
 * given in lower case. */
bool scan_word(const char **cursor, const char *word);
bool scan_any(const char **cursor, const char *const *words, size_t count);

/* Whether scan_any would succeed. */
bool starts_with_any(const char *text, const char *const *words, size_t count);

/* Decimal digits, with a value of at most `max`. */
bool scan_number(const char **cursor, int64_t max, int64_t *number);

/* "two" to "twenty". "One" is left out, since it is seldom a number. */
bool scan_spelled_number(const char **cursor, int64_t *number);

/* As scan_number, and then `end`, which may be empty. */
bool scan_field(const char **cursor, int64_t max, const char *end, int64_t *number);
bool scan_unsigned(const char **cursor, unsigned max, const char *end, unsigned *number);

/* Text like `form`, in which each 0 stands for any digit. */
bool scan_form(const char **cursor, const char *form);

/* Copies a run of hexadecimal digits that exactly fills `size`, with its NUL. */
bool scan_hex(const char **cursor, char *out, size_t size);

/* Copies a non-empty run that holds none of `stops` and fits in `size`. */
bool scan_until(const char **cursor, const char *stops, char *out, size_t size);

/* Copies a word that fits in `size`, and moves past the space that must follow it. */
bool scan_spaced_word(const char **cursor, char *out, size_t size);

/* The whole of `text` as a number from 0 to `max`. */
bool parse_number(const char *text, int64_t max, int64_t *number);

/* The index of `word` in `words`, or -1. The first is for what a program wrote. The second is for
 * what a person typed, in any letter case. */
int find_word(const char *word, const char *const *words, size_t count);
int find_keyword(const char *word, const char *const *words, size_t count);

/* Whether `word` is, in any letter case, one of `words`, which have spaces between them. */
bool is_among(const char *word, const char *words);

/* Copies `text` if all of it fits, and otherwise leaves `out` alone. */
bool copy_text(char *out, size_t size, const char *text);
#define COPY_TEXT(array, text) copy_text(array, sizeof(array), text)

#endif
