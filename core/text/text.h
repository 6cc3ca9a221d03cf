/* Unicode text from users and opponents.
 *
 * Text is "clean" when it is UTF-8 and holds nothing that could drive a terminal, break a line or
 * reorder what stands beside it. Names and remarks are clean from the moment they enter a match. */
#ifndef CORE_TEXT_TEXT_H
#define CORE_TEXT_TEXT_H

#include <stdint.h>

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

/* Adds clean `text` in lines of at most `width` columns, each after `indent`. */
void text_add_wrapped(Buffer *out, const char *indent, const char *text, int width);

/* Adds clean `text` in exactly `width` columns: padded, or cut and marked with dots. */
void text_add_column(Buffer *out, const char *text, int width);

/* As text_add_column, without the padding. */
void text_add_cut(Buffer *out, const char *text, int width);

/* Adds `text` so that it stays text in HTML, in an element or a quoted attribute. */
void text_add_html(Buffer *out, const char *text);

/* Where `text` first holds `word`, or one of `words`, which have "|" between them; or NULL. ASCII
 * letters match in any case, and an empty word is never found. */
const char *text_find(const char *text, const char *word);
const char *text_find_any(const char *text, const char *words);

/* Adds `text` in one letter case and one Unicode normal form, for comparing. */
void text_add_folded(Buffer *out, const char *text);
bool text_equal_folded(const char *a, const char *b);

/* Terminal columns, whatever the locale. */
int text_width(const char *text);

/* The length of the longest start of `text` that is whole characters and at most `bytes`. */
size_t text_prefix(const char *text, size_t bytes);

/* Copies as many whole characters as fit in `size`. */
void text_copy_cut(char *out, size_t size, const char *text);

/* Turns a file as an editor may have saved it (with a byte order mark, as UTF-16, with CRLF or CR)
 * into bytes with LF line ends and no NUL. Other bytes that are not UTF-8 are left alone. */
bool text_decode(Buffer *text, Error *error);

/* Cuts the next line out of a writable text, without the blanks around it. NULL at the end. */
char *text_next_line(char **cursor);

/* Finds the candidate nearest to a mistyped word. Start with only `typed` set. */
typedef struct {
    const char *typed;
    char best[80]; /* empty while no candidate is near enough */
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

#endif
