#include "store/settings.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/scan.h"
#include "core/text/address.h"
#include "core/text/text.h"

enum { MAX_VALUE_BYTES = 1000, MAX_SECONDS = 300, MIN_SECRET_BYTES = 24 };

static bool check_seconds(const char *value, Error *error) {
    int64_t seconds;
    return (parse_number(value, MAX_SECONDS, &seconds) && seconds > 0) ||
           FAIL(error, ERR_BAD_SETTING, "give whole seconds, from 1 to %d", MAX_SECONDS);
}

/* The first half means yes. */
static const char *const switch_words[] = {"yes", "on", "true", "no", "off", "false"};

static bool check_switch(const char *value, Error *error) {
    return find_word(value, switch_words, COUNT_OF(switch_words)) >= 0 ||
           FAIL(error, ERR_BAD_SETTING, "give yes or no");
}

static bool check_span(const char *value, Error *error) {
    Time span;
    return strcmp(value, "off") == 0 || (scan_span(&value, &span) && span > 0 && !*value) ||
           FAIL(error, ERR_BAD_SETTING, "give days or hours, such as 7d or 12h, or off");
}

static bool check_spans(const char *value, Error *error) {
    const char *rest = value;
    for (Time span; scan_span(&rest, &span);)
        rest += strspn(rest, ", ");
    return !*rest || strcmp(value, "off") == 0 ||
           FAIL(error, ERR_BAD_SETTING, "give days or hours, such as 1d,6h, or off");
}

static bool check_path(const char *value, Error *error) {
    return value[0] == '/' || FAIL(error, ERR_BAD_SETTING, "give the whole path, starting with /");
}

static bool check_address(const char *value, Error *error) {
    Address address;
    return address_parse(value, &address, error);
}

static bool check_server(const char *value, const char *scheme, Error *error) {
    bool known =
        scan_text(&value, scheme) && (scan_text(&value, "s://") || scan_text(&value, "://"));
    size_t host = strspn(value, ASCII_LETTERS ASCII_DIGITS ".-_:[]");
    const char *path = value + host;
    if (known && host > 0 && (!path[0] || path[0] == '/') &&
        !path[strspn(path, ASCII_LETTERS ASCII_DIGITS "/.-_%")])
        return true;
    error_set(error, ERR_BAD_SETTING, "give %ss://HOST, or %s://HOST:PORT for STARTTLS", scheme,
              scheme);
    return FAIL_HINT(error, "the login goes in mail.user and mail.password-command");
}

static bool check_smtp(const char *value, Error *error) {
    return check_server(value, "smtp", error);
}

static bool check_imap(const char *value, Error *error) {
    return check_server(value, "imap", error);
}

static bool check_auth(const char *value, Error *error) {
    return strcmp(value, "password") == 0 || strcmp(value, "xoauth2") == 0 ||
           FAIL(error, ERR_BAD_SETTING, "give password or xoauth2");
}

static bool decode_secret(const char *text, WebhookSecret *secret, Error *error) {
    if (scan_text(&text, "whsec_") &&
        sodium_base642bin(secret->bytes, sizeof secret->bytes, text, strlen(text), "=",
                          &secret->length, NULL, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0 &&
        secret->length >= MIN_SECRET_BYTES)
        return true;
    error_set(error, ERR_BAD_SETTING, "a webhook secret is whsec_ and 24 to 64 bytes in base64");
    return FAIL_HINT(error, "make one with: echo whsec_$(head -c 32 /dev/urandom | base64)");
}

static bool check_secret(const char *value, Error *error) {
    WebhookSecret secret;
    return decode_secret(value, &secret, error);
}

const SettingSpec setting_specs[SETTING_COUNT] = {
    [SETTING_NAME] = {"name", NULL, player_check, false, "your name in invitations; else $USER"},
    [SETTING_CONFIRM_MOVES] = {"confirm.moves", "no", check_switch, false,
                               "show each move's board and ask first"},
    [SETTING_REMIND_BEFORE] = {"remind.before", "1d,6h", check_spans, false,
                               "when to remind before a deadline, or off"},
    [SETTING_REMIND_SILENCE] = {"remind.silence", "7d", check_span, false,
                                "when to nudge without a clock, or off"},
    [SETTING_AUTO_CLAIM] = {"claim.auto", "no", check_switch, false, "let sync claim wins on time"},
    [SETTING_TIMEOUT] = {"net.timeout", "10", check_seconds, false, "seconds to wait for a server"},
    [SETTING_WEBHOOK_SECRET] = {"webhook.secret", NULL, check_secret, true,
                                "whsec_... to sign plain webhooks with"},
    [SETTING_CA_FILE] = {"tls.ca-file", NULL, check_path, false,
                         "certificates to trust instead of the system's"},
    [SETTING_MAIL_FROM] = {"mail.from", NULL, check_address, false, "your mail address"},
    [SETTING_MAIL_SMTP] = {"mail.smtp", NULL, check_smtp, false,
                           "the server to send by: smtps://HOST"},
    [SETTING_MAIL_SENDMAIL] = {"mail.sendmail", NULL, NULL, false,
                               "a command to send by instead, such as msmtp"},
    [SETTING_MAIL_IMAP] = {"mail.imap", NULL, check_imap, false,
                           "the mailbox to read: imaps://HOST[/FOLDER]"},
    [SETTING_MAIL_MAILDIR] = {"mail.maildir", NULL, check_path, false, "a Maildir to read"},
    [SETTING_MAIL_USER] = {"mail.user", NULL, NULL, false, "your login; else mail.from"},
    [SETTING_MAIL_PASSWORD_COMMAND] = {"mail.password-command", NULL, NULL, true,
                                       "a command that prints your password or token"},
    [SETTING_MAIL_AUTH] = {"mail.auth", "password", check_auth, false,
                           "password, or xoauth2 for a token"},
};

static Path settings_path(const Store *store) {
    return path_of("%s/config", store->config.text);
}

bool setting_find(const char *name, SettingKey *key, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (*key = 0; *key < SETTING_COUNT; ++*key) {
        const char *rest = name;
        if (scan_word(&rest, setting_specs[*key].name) && *rest == '\0')
            return true;
        suggestion_consider(&suggestion, setting_specs[*key].name);
    }
    error_set(error, ERR_BAD_SETTING, "there is no setting '%.*s'",
              (int)strspn(name, ASCII_LETTERS ".-"), name); /* the rest might be a secret */
    if (suggestion.best[0])
        return FAIL_HINT(error, "did you mean '%s'?", suggestion.best);
    return FAIL_HINT(error, "'grasshopper help config' lists the settings");
}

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

/* Returns the value of "key = value" and ends the key in place; NULL where there is no "=". */
static char *split_line(char *line) {
    char *value = strchr(line, '=');
    if (!value)
        return NULL;
    *value++ = '\0';
    text_next_line(&line); /* trims the key */
    return value + strspn(value, " \t");
}

/* One pair of quotes around a value is taken off on loading, if it holds no other of its kind. */
static bool is_quoted(const char *value) {
    const char *closing = value[0] == '"' || value[0] == '\'' ? strchr(value + 1, value[0]) : NULL;
    return closing && closing[1] == '\0';
}

static char *unquote(char *value) {
    if (!is_quoted(value))
        return value;
    value[strlen(value) - 1] = '\0';
    return value + 1;
}

/* The quote that must stand around a value for it to be loaded as it is; usually none. */
static const char *quote_for(const char *value) {
    if (!is_quoted(value))
        return "";
    return value[0] == '"' ? "'" : "\"";
}

static bool parse_line(Settings *settings, char *line, Error *error) {
    SettingKey key;
    char *value = split_line(line);
    if (!value)
        return FAIL(error, ERR_BAD_SETTING, "expected 'key = value'");
    if (!setting_find(line, &key, error))
        return false;
    if (settings->values[key])
        return FAIL(error, ERR_BAD_SETTING, "%s is set twice", line);
    settings->values[key] = unquote(value);
    return check_value(key, settings->values[key], error);
}

bool settings_parse(Settings *settings, Error *error) {
    char *rest = settings->text.data, *line;
    for (unsigned number = 1; (line = text_next_line(&rest)); number++)
        if (line[0] && line[0] != '#' && !parse_line(settings, line, error))
            return FAIL_WRAP(error, ERR_BAD_SETTING, "line %u", number);
    return true;
}

static bool blame_file(const char *path, Error *error) {
    return error->code != ERR_IO && FAIL_WRAP(error, ERR_DAMAGED, "cannot use '%s'", path);
}

static bool read_text(const char *path, Buffer *text, Error *error) {
    return file_is_absent(path) ||
           (file_read(path, MEGABYTE, text, error) && text_decode(text, error)) ||
           blame_file(path, error);
}

bool settings_load(const Store *store, Settings *settings, Error *error) {
    Path path = settings_path(store);
    struct stat status;
    settings->exposed = stat(path.text, &status) == 0 && (status.st_mode & (S_IRGRP | S_IROTH));
    return read_text(path.text, &settings->text, error) &&
           (settings_parse(settings, error) || blame_file(path.text, error));
}

void settings_release(Settings *settings) {
    buffer_release(&settings->text);
    *settings = (Settings){0};
}

const char *settings_text(const Settings *settings, SettingKey key) {
    return settings->values[key] ? settings->values[key] : setting_specs[key].fallback;
}

int settings_number(const Settings *settings, SettingKey key) {
    int64_t number = 0;
    (void)parse_number(settings_text(settings, key), INT32_MAX, &number); /* checked on loading */
    return (int)number;
}

bool settings_is_on(const Settings *settings, SettingKey key) {
    return find_word(settings_text(settings, key), switch_words, COUNT_OF(switch_words) / 2) >= 0;
}

static void add_line(Buffer *out, const char *name, const char *value) {
    if (value)
        buffer_printf(out, "%s = %s%s%s\n", name, quote_for(value), value, quote_for(value));
}

static void rewrite(char *rest, const char *name, const char *value, Buffer *out) {
    for (const char *line; (line = text_next_line(&rest));) {
        const char *after = line;
        if (scan_word(&after, name) && after[strspn(after, " \t")] == '=') {
            add_line(out, name, value);
            value = NULL;
        } else {
            buffer_printf(out, "%s\n", line);
        }
    }
    add_line(out, name, value);
}

bool settings_change(const Store *store, SettingKey key, const char *value, Error *error) {
    if (value && !check_value(key, value, error))
        return false;
    if (value && is_quoted(value) && strstr(value, quote_for(value))) {
        error_set(
            error, ERR_BAD_SETTING,
            "the settings file cannot keep the outer quotes of a value that has both ' and \"");
        return FAIL_HINT(error,
                         "leave them out; or in a command, quote only the part that needs it");
    }
    Path path = settings_path(store);
    char *linked = realpath(path.text, NULL); /* people keep such files in a dotfiles repository */
    Buffer old = {0}, new = {0};
    bool ok = read_text(path.text, &old, error);
    if (ok)
        rewrite(old.data, setting_specs[key].name, value, &new);
    ok = ok && file_save(linked ? linked : path.text, &new, error);
    buffer_release(&old);
    buffer_release(&new);
    free(linked);
    return ok;
}

bool settings_webhook_secret(const Settings *settings, WebhookSecret *secret, Error *error) {
    const char *text = getenv("GRASSHOPPER_WEBHOOK_SECRET");
    secret->length = 0;
    if (text && text[0])
        return decode_secret(text, secret, error) ||
               FAIL_WRAP(error, ERR_BAD_SETTING, "GRASSHOPPER_WEBHOOK_SECRET");
    text = settings->values[SETTING_WEBHOOK_SECRET];
    if (text && settings->exposed)
        return FAIL(error, ERR_BAD_SETTING,
                    "others can read the settings file, which holds webhook.secret; chmod 600 it");
    return !text || decode_secret(text, secret, error);
}
