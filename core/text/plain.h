/* Reading what people type, on any keyboard and in any script. A character is as text_next gives
 * it, and nothing here depends on the locale. */
#ifndef CORE_TEXT_PLAIN_H
#define CORE_TEXT_PLAIN_H

#include "core/base/buffer.h"

/* Adds clean `text` in its plain form: wide and ornate characters as ordinary ones, the digits of
 * every script as 0 to 9, and nothing that only joins or colours its neighbour. */
void plain_add(Buffer *out, const char *text);

/* Whether it only steers the layout, as a direction mark does. Joiners are not counted, since some
 * scripts and emoji need them. */
bool character_is_invisible(int32_t character);

/* Of any script, the marks on letters included. */
bool character_is_letter(int32_t character);
bool character_is_lower_case(int32_t character);

/* As scan_text (scan.h), for the first `length` bytes of `text` in any letter case. */
bool scan_caseless(const char **cursor, const char *text, size_t length);

#endif
