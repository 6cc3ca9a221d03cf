/* Telling what the writer of a mail typed from what their mail program added. */
#ifndef CORE_GUEST_QUOTE_H
#define CORE_GUEST_QUOTE_H

#include "core/base/names.h"

/* Our mail to a guest ends with this line. Outlook quotes without marks, and this shows where such
 * a quote ends. */
#define QUOTE_END_LINE "End of this Grasshopper letter."

/* Adds the writer's own lines: tidied, none empty, and without quotes, the lines that introduce
 * them, or a signature. Cuts up `text`. */
bool quote_strip(char *text, Names *own, Error *error);

#endif
