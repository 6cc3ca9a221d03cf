/* Reading a text file, however an editor has saved it. */
#ifndef CORE_TEXT_DECODE_H
#define CORE_TEXT_DECODE_H

#include "core/base/scan.h"

/* Converts UTF-16 that has a byte order mark, takes the mark off, makes CRLF and CR into LF, and
 * refuses a NUL. Other bytes that are not UTF-8 are left alone. */
bool text_decode(Buffer *text, Error *error);

/* Cuts the next line out of a writable text, without the blanks around it. NULL at the end. */
char *text_next_line(char **cursor);

#endif
