#include "store/settings.h"

#include <sys/stat.h>

#include "core/text/decode.h"
#include "core/text/text.h"

#define BLANKS " \t"

enum { MAX_VALUE_BYTES = 1000 };

/* One line. People paste settings from web pages, which brings no-break spaces and quotes. */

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

/* The quote that is open after `character`, given the one that was open before it; or '\0'. Except
 * in a command, only the value's first character can open one, so that "O'Brien" is a name. */
static char quote_after(char open, const char *character, const char *start, ValueForm form) {
    if (open)
        return (char)(*character == open ? '\0' : open);
    bool opens = (*character == '"' || *character == '\'') && strchr(character + 1, *character) &&
                 (form == VALUE_COMMAND || character == start);
    return (char)(opens ? *character : '\0');
}

/* Makes no-break spaces plain, except inside the quotes of a command. */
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

/* `mark` is a "#" after a space, which would otherwise begin a comment. */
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

/* Cuts the line up. Sets `*key`, which is empty where the line has none, and returns the text after
 * its "=", or NULL. */
static char *split_line(char *line, const char **key) {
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

/* Cuts the text after "=" down to its value, without a comment or outer quotes. */
static char *cut_value(char *text, ValueForm form) {
    if (is_existing_path(text, form))
        return text;
    mend_spaces(text, form);
    trim_end(text);
    cut_comment(text, form);
    trim_end(text);
    return unquote(text);
}

/* The text from which cut_value gets `value` again; or NULL where there is none. */
static const char *quote_value(const char *value, ValueForm form) {
    static const char *const quotes[] = {"", "\"", "'"};
    char *wanted = formatted("%s", value);
    if (!is_existing_path(value, form))
        mend_spaces(wanted, form);
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        const char *text = formatted("%s%s%s", quotes[i], wanted, quotes[i]);
        if (same_text(cut_value(skip_spaces(formatted("%s", text)), form), wanted))
            return text;
    }
    return NULL;
}

/* Loading */

static bool check_value(SettingKey key, const char *value, Error *error) {
    const SettingSpec *spec = &setting_specs[key];
    if (strlen(value) > MAX_VALUE_BYTES)
        error_set(error, ERR_BAD_SETTING, "a value has a limit of %d bytes", MAX_VALUE_BYTES);
    else if (!value[0] || !text_is_clean(value))
        error_set(error, ERR_BAD_SETTING,
                  "give one line of UTF-8 text, without control characters");
    else if (!spec->check || spec->check(value, error))
        return true;
    return FAIL_WRAP(error, ERR_BAD_SETTING, "bad value for %s", spec->name);
}

/* Finds the key that a line sets, or would set if it were not commented out. */
static bool find_key(const char *line, SettingKey *key) {
    char *copy = formatted("%s", line + strspn(line, "#"));
    const char *name;
    return split_line(copy, &name) && setting_find(name, key, IGNORED);
}

static bool parse_line(Settings *settings, char *line, Error *error) {
    SettingKey key;
    const char *name;
    if (line[0] == '#' && find_key(line, &key))
        settings->is_commented_out[key] = true;
    char *text = split_line(line, &name);
    if (!text)
        return !name[0] || FAIL(error, ERR_BAD_SETTING, "expected 'key = value'");
    if (!setting_find(name, &key, error))
        return false;
    if (settings->values[key])
        return FAIL(error, ERR_BAD_SETTING, "%s is set twice", name);
    settings->values[key] = cut_value(text, setting_specs[key].form);
    return check_value(key, settings->values[key], error);
}

bool settings_parse(Settings *settings, Error *error) {
    char *rest = settings->text.data, *line;
    for (unsigned number = 1; (line = text_next_line(&rest)); number++)
        if (!parse_line(settings, line, error))
            return FAIL_WRAP(error, ERR_BAD_SETTING, "line %u", number);
    return true;
}

/* Names the file in the error, unless the system has done so. Returns false. */
static bool blame_file(const Store *store, Error *error) {
    if (error->code != ERR_IO)
        error_wrap(error, ERR_DAMAGED, "cannot use '%s'", store_path(store, FILE_SETTINGS, ""));
    return false;
}

static bool read_text(const Store *store, Buffer *text, Error *error) {
    return store_read(store, FILE_SETTINGS, "", text, error) && text_decode(text, error);
}

bool settings_load(const Store *store, Settings *settings, Error *error) {
    struct stat status;
    settings->exposed = stat(store_path(store, FILE_SETTINGS, ""), &status) == 0 &&
                        (status.st_mode & (S_IRGRP | S_IROTH));
    if (!read_text(store, &settings->text, error) || !settings_parse(settings, error))
        return blame_file(store, error);
    return true;
}

void settings_release(Settings *settings) {
    buffer_release(&settings->text);
    *settings = (Settings){0};
}

/* Values */

Id settings_hash(const Settings *settings) {
    Id hash = {""};
    for (SettingKey key = 0; key < SETTING_COUNT; key++)
        if (settings->values[key])
            hash = id_of(formatted("%s %d %s", hash.text, key, settings->values[key]));
    return hash;
}

const char *settings_text(const Settings *settings, SettingKey key) {
    return settings->values[key] ? settings->values[key] : setting_specs[key].fallback;
}

int settings_number(const Settings *settings, SettingKey key) {
    int64_t number = 0;
    /* The value was checked on loading. */
    (void)parse_duration(settings_text(settings, key), IN_SECONDS, INT32_MAX, &number);
    bool is_cut =
        key == SETTING_TIMEOUT && settings->longest_wait && number > settings->longest_wait;
    return is_cut ? settings->longest_wait : (int)number;
}

bool settings_name_mailbox(const Settings *settings) {
    return settings->values[SETTING_MAIL_IMAP] || settings->values[SETTING_MAIL_MAILDIR];
}

Address settings_own_address(const Settings *settings) {
    const char *from = settings->values[SETTING_MAIL_FROM];
    Address own;
    return from && address_parse(from, &own, IGNORED) ? own : (Address){""};
}

bool settings_webhook_secret(const Settings *settings, WebhookSecret *secret, Error *error) {
    const char *text = getenv("GRASSHOPPER_WEBHOOK_SECRET");
    secret->length = 0;
    if (text && text[0])
        return webhook_secret_decode(text, secret, error) ||
               FAIL_WRAP(error, ERR_BAD_SETTING, "GRASSHOPPER_WEBHOOK_SECRET");
    text = settings->values[SETTING_WEBHOOK_SECRET];
    if (text && settings->exposed)
        return FAIL(error, ERR_BAD_SETTING,
                    "others can read the settings file, which holds webhook.secret; chmod 600 it");
    return !text || webhook_secret_decode(text, secret, error);
}

/* Changing */

static const char *unset_line(SettingKey key) {
    return formatted("# %s =", setting_specs[key].name);
}

/* Of comments, only the one that `config unset` leaves counts, so the user's own are kept. */
static bool is_line_of(const char *line, SettingKey wanted) {
    SettingKey key;
    if (line[0] == '#')
        return same_text(line, unset_line(wanted));
    return find_key(line, &key) && key == wanted;
}

/* Adds the lines of `rest`, with `new_line` in place of the key's line, or else at the end. */
static void rewrite(char *rest, SettingKey key, const char *new_line, Buffer *out) {
    for (const char *line; (line = text_next_line(&rest));) {
        if (is_line_of(line, key)) {
            buffer_add(out, new_line);
            new_line = "";
        } else {
            buffer_printf(out, "%s\n", line);
        }
    }
    buffer_add(out, new_line);
}

bool settings_add_without(Buffer *out, const Buffer *file, SettingKey key, Error *error) {
    AUTO(Buffer) text = {0};
    buffer_add_bytes(&text, buffer_text(file), file->length);
    if (!text_decode(&text, error))
        return false;
    rewrite(text.data, key, "", out);
    return true;
}

bool settings_change(const Store *store, SettingKey key, const char *value, Error *error) {
    const char *line = unset_line(key);
    AUTO(Buffer) old = {0}, new = {0};
    if (value) {
        if (!check_value(key, value, error))
            return false;
        const char *quoted = quote_value(value, setting_specs[key].form);
        if (!quoted) {
            error_set(error, ERR_BAD_SETTING,
                      "the settings file cannot keep the outer quotes or the comment of a value "
                      "that has both ' and \"");
            return FAIL_HINT(error,
                             "leave them out; or in a command, quote only the part that needs it");
        }
        line = formatted("%s = %s", setting_specs[key].name, quoted);
    }
    if (!read_text(store, &old, error))
        return blame_file(store, error);
    rewrite(old.data, key, formatted("%s\n", line), &new);
    return store_write(store, FILE_SETTINGS, "", buffer_text(&new), error);
}
