/* Unicode text from users and opponents: checking, escaping, comparing and laying it out. Nothing
 * here depends on the locale.
 *
 * Text is "clean" when it is UTF-8 and holds nothing that could drive a terminal, break a line or
 * reorder what stands beside it. Names and remarks are clean from the moment they enter a match. */
#ifndef CORE_TEXT_TEXT_H
#define CORE_TEXT_TEXT_H

#include "core/base/scan.h"
#include "core/base/version.h"

/* Characters */

/* Reads one character and moves past it: 0 at the end, -1 for a byte that is not UTF-8. */
int32_t text_next(const char **cursor);

bool text_is_space(int32_t character);

/* Whether the character only steers the layout, as a direction mark does. Joiners do not count,
 * since some scripts and emoji need them. */
bool character_is_invisible(int32_t character);

/* These hold for every script. The marks on letters count as letters. */
bool character_is_letter(int32_t character);
bool character_is_lower_case(int32_t character);

/* The length of the longest start of `text` that is whole characters and at most `bytes`. */
size_t text_prefix(const char *text, size_t bytes);

/* Copies as many whole characters as fit in `size`. */
void text_copy_cut(char *out, size_t size, const char *text);

/* Checking and escaping */

bool text_is_clean(const char *text);

/* Whether a name or a remark may enter a match. Both copies of a match apply these checks, so they
 * can never change. */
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

/* Searching and comparing */

/* Where `text` first holds `word`, or one of `words`, which have "|" between them; or NULL. ASCII
 * letters match in any case, and an empty word is never found. */
const char *text_find(const char *text, const char *word);
const char *text_find_any(const char *text, const char *words);

/* As scan_text, for the first `length` bytes of `text` in any letter case of any script. */
bool scan_caseless(const char **cursor, const char *text, size_t length);

/* Adds `text` in one letter case and one Unicode normal form, for comparing. */
void text_add_folded(Buffer *out, const char *text);
bool text_equal_folded(const char *a, const char *b);

/* Adds clean `text` in its plain form: wide and ornate characters as ordinary ones, the digits of
 * every script as 0 to 9, and nothing that only joins or colours its neighbour. */
void plain_add(Buffer *out, const char *text);

/* Whether `name` has all of `words` as whole words in a row, whatever their letter case, accents
 * and punctuation: "jose" and "garcia" are both in "José García". */
bool text_has_words(const char *name, const char *words);
bool text_has_same_words(const char *a, const char *b);

/* The candidate nearest to a mistyped word. Set only `typed`, then pass in each candidate. */
typedef struct {
    const char *typed;
    char best[PLAYER_SIZE]; /* empty while no candidate is near enough */
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

/* Fitting clean text into a terminal's columns */

/* The columns that a text takes, and those of one character, which is read as by text_next. */
int text_width(const char *text);
int text_next_width(const char **cursor);

/* Adds `text` in lines of at most `width` columns, each after `indent`. */
void text_add_wrapped(Buffer *out, const char *indent, const char *text, int width);

/* Adds `text` in exactly `width` columns: padded, or cut and marked with dots. */
void text_add_column(Buffer *out, const char *text, int width);

/* As text_add_column, without the padding. */
void text_add_cut(Buffer *out, const char *text, int width);

/* As text_add_cut, but it cuts after a whole word where there is one. */
void text_add_opening(Buffer *out, const char *text, int width);

#endif
