/* Fitting clean text (text.h) into a terminal's columns. */
#ifndef CORE_TEXT_COLUMNS_H
#define CORE_TEXT_COLUMNS_H

#include "core/base/buffer.h"

/* Adds clean `text` in lines of at most `width` columns, each after `indent`. */
void text_add_wrapped(Buffer *out, const char *indent, const char *text, int width);

/* Adds clean `text` in exactly `width` columns: padded, or cut and marked with dots. */
void text_add_column(Buffer *out, const char *text, int width);

/* As text_add_column, without the padding. */
void text_add_cut(Buffer *out, const char *text, int width);

/* As text_add_cut, but after a whole word where there is one. */
void text_add_opening(Buffer *out, const char *text, int width);

#endif
