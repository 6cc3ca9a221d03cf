/* Unicode text from users and opponents.
 *
 * Text is "clean" when it is UTF-8 and holds nothing that could drive a terminal, break a line or
 * reorder what stands beside it. Names and remarks are clean from the moment they enter a match. */
#ifndef CORE_TEXT_TEXT_H
#define CORE_TEXT_TEXT_H

#include "core/base/buffer.h"

/* Reads one character and moves past it: 0 at the end, -1 for a byte that is not UTF-8. */
int32_t text_next(const char **cursor);

bool text_is_space(int32_t character);
bool text_is_clean(const char *text);

/* What may enter a match. Both copies must agree on it for ever. */
bool player_check(const char *player, Error *error);
bool remark_check(const char *remark, Error *error);

/* Adds `text` with a replacement mark for each character that is not clean. */
void text_add_clean(Buffer *out, const char *text);

/* As text_add_clean, with white space trimmed and each run of it made one space. */
void text_add_tidy(Buffer *out, const char *text);

/* Adds `text` so that it stays text in HTML, in an element or a quoted attribute. */
void text_add_html(Buffer *out, const char *text);

/* Adds `text` for a URL, with a % escape for all but ASCII letters, digits and those of `kept`. */
void text_add_percent_encoded(Buffer *out, const char *text, const char *kept);

/* Where `text` first holds `word`, or one of `words`, which have "|" between them; or NULL. ASCII
 * letters match in any case, and an empty word is never found. */
const char *text_find(const char *text, const char *word);
const char *text_find_any(const char *text, const char *words);

/* Adds `text` in one letter case and one Unicode normal form, for comparing. */
void text_add_folded(Buffer *out, const char *text);
bool text_equal_folded(const char *a, const char *b);

/* Whether `name` has all of `words` as whole words in a row, whatever their letter case, accents
 * and punctuation: "jose" and "garcia" are both in "José García". */
bool text_has_words(const char *name, const char *words);
bool text_has_same_words(const char *a, const char *b);

/* Terminal columns, whatever the locale. The second reads one character, as text_next does. */
int text_width(const char *text);
int text_next_width(const char **cursor);

/* The length of the longest start of `text` that is whole characters and at most `bytes`. */
size_t text_prefix(const char *text, size_t bytes);

/* Copies as many whole characters as fit in `size`. */
void text_copy_cut(char *out, size_t size, const char *text);

#endif
