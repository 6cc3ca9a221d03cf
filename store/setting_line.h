/* The form of a line in the settings file: "key = value  # comment". */
#ifndef STORE_SETTING_LINE_H
#define STORE_SETTING_LINE_H

#include "core/base/buffer.h"

/* What a value is decides which "#" and which odd space can be part of it. */
typedef enum {
    VALUE_PLAIN,
    VALUE_NAME,    /* "Ann #1" */
    VALUE_PATH,    /* the same, and any that exists is taken as it stands */
    VALUE_COMMAND, /* whatever is in quotes; and a "#" at its end, which hides what is added to it
                    */
} ValueForm;

/* Cuts the line up. Gives its key, which is empty where the line has none; and returns the text
 * after its "=", or NULL. */
char *setting_line_split(char *line, const char **key);

/* Cuts that text down to its value: no comment, no outer quotes, plain spaces for no-break ones. */
char *setting_line_value(char *text, ValueForm form);

/* Adds the text from which setting_line_value gets `value` again. False where there is none. */
bool setting_line_add_value(Buffer *out, const char *value, ValueForm form);

#endif
