#include "store/setting_line.h"

#include "core/base/scan.h"
#include "store/file.h"

#define BLANKS " \t"

static bool scan_no_break_space(const char **cursor) {
    return scan_text(cursor, "\u00A0") || scan_text(cursor, "\u202F") ||
           scan_text(cursor, "\u2007");
}

static char *skip_spaces(char *text) {
    const char *at = text;
    while (scan_no_break_space(&at) || scan_text(&at, " ") || scan_text(&at, "\t"))
        continue;
    return text + (at - text);
}

static void trim_end(char *text) {
    for (size_t end = strlen(text); end > 0 && strchr(BLANKS, text[end - 1]);)
        text[--end] = '\0';
}

/* The quote that is open after `character`. In other values than a command, an apostrophe is none.
 */
static char quote_after(char open, const char *character, const char *start, ValueForm form) {
    if (open)
        return (char)(*character == open ? '\0' : open);
    bool opens = (*character == '"' || *character == '\'') && strchr(character + 1, *character) &&
                 (form == VALUE_COMMAND || character == start);
    return (char)(opens ? *character : '\0');
}

static void mend_spaces(char *text, ValueForm form) {
    char *kept = text, quote = '\0';
    for (const char *at = text; *at;) {
        quote = quote_after(quote, at, text, form);
        if (!(quote && form == VALUE_COMMAND) && scan_no_break_space(&at))
            *kept++ = ' ';
        else
            *kept++ = *at++;
    }
    *kept = '\0';
}

/* `mark` is a "#" after a space. */
static bool is_part_of_value(const char *text, const char *mark, ValueForm form) {
    bool is_tag = mark - text >= 2 && mark[-1] == ' ' && !strchr(BLANKS, mark[-2]) && mark[1] &&
                  !strpbrk(mark, BLANKS);
    return form == VALUE_COMMAND ? !mark[1] : form != VALUE_PLAIN && is_tag;
}

static void cut_comment(char *text, ValueForm form) {
    char quote = '\0';
    for (char *at = text; *at; at++) {
        quote = quote_after(quote, at, text, form);
        if (*at == '#' && !quote && at > text && strchr(BLANKS, at[-1]) &&
            !is_part_of_value(text, at, form)) {
            *at = '\0';
            return;
        }
    }
}

/* One pair of quotes is taken off, if the value holds no other of its kind. */
static char *unquote(char *value) {
    char *closing = value[0] == '"' || value[0] == '\'' ? strchr(value + 1, value[0]) : NULL;
    if (!closing || closing[1] != '\0')
        return value;
    *closing = '\0';
    return value + 1;
}

char *setting_line_split(char *line, const char **key) {
    line = skip_spaces(line);
    if (line[0] == '#')
        line[0] = '\0';
    char *text = strchr(line, '=');
    if (text)
        *text++ = '\0';
    mend_spaces(line, VALUE_PLAIN);
    trim_end(line);
    *key = line;
    return text ? skip_spaces(text) : NULL;
}

static bool is_existing_path(const char *text, ValueForm form) {
    return form == VALUE_PATH && text[0] == '/' && !file_is_absent(text);
}

char *setting_line_value(char *text, ValueForm form) {
    if (is_existing_path(text, form))
        return text;
    mend_spaces(text, form);
    trim_end(text);
    cut_comment(text, form);
    trim_end(text);
    return unquote(text);
}

bool setting_line_add_value(Buffer *out, const char *value, ValueForm form) {
    static const char *const quotes[] = {"", "\"", "'"};
    char *wanted = formatted("%s", value);
    if (!is_existing_path(value, form))
        mend_spaces(wanted, form);
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        const char *text = formatted("%s%s%s", quotes[i], wanted, quotes[i]);
        char *read = formatted("%s", text);
        if (strcmp(setting_line_value(skip_spaces(read), form), wanted) == 0) {
            buffer_add(out, text);
            return true;
        }
    }
    return false;
}
