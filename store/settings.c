#include "store/settings.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/scan.h"
#include "core/text/address.h"
#include "core/text/decode.h"
#include "core/text/suggestion.h"
#include "core/text/text.h"

/* A packager may build one in: make LINK_PAGE=URL */
#ifndef LINK_PAGE
#define LINK_PAGE NULL
#endif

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
    bool is_plain = !path[strspn(path, ASCII_LETTERS ASCII_DIGITS "/.-_%")];
    bool names_folder = strcmp(scheme, "imap") == 0;
    if (known && host > 0 && (!path[0] || path[0] == '/') && (is_plain || names_folder))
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

/* The rest is checked where it is used, as any route is. */
static bool check_webhook(const char *value, Error *error) {
    return text_find_any(value, "https://|http://") ||
           FAIL(error, ERR_BAD_SETTING, "give a URL, such as ntfy+https://ntfy.sh/YOUR-TOPIC");
}

/* It is printed and mailed as it is, with the link's secret after it. */
static bool check_page(const char *value, Error *error) {
    static const char *const schemes[] = {"https://", "http://", "file:///"};
    const char *allowed = ASCII_LETTERS ASCII_DIGITS "-._~:/?[]@!$&()*+,;=%";
    if (scan_any(&value, schemes, COUNT_OF(schemes)) && value[0] && !value[strspn(value, allowed)])
        return true;
    error_set(error, ERR_BAD_SETTING, "give the page's address, such as https://HOST/play.html");
    return FAIL_HINT(error, "leave out any #, and write spaces and accents with %% escapes");
}

/* The rest is checked where a link is made. */
static bool check_relay(const char *value, Error *error) {
    static const char *const schemes[] = {"https://", "http://"};
    scan_word(&value, "ntfy+");
    if (!scan_any(&value, schemes, COUNT_OF(schemes)) || !value[0])
        return FAIL(error, ERR_BAD_SETTING, "give an ntfy server, such as https://ntfy.sh");
    value += strcspn(value, "/?#");
    value += strspn(value, "/");
    return !value[0] || value[0] == '?' ||
           FAIL(error, ERR_BAD_SETTING, "give the ntfy server alone; each link has its own topics");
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
    [SETTING_NAME] = {"name", NULL, player_check, false, VALUE_NAME,
                      "your name in invitations; else $USER"},
    [SETTING_CONFIRM_MOVES] = {"confirm.moves", "no", check_switch, false, VALUE_PLAIN,
                               "show each move's board and ask first"},
    [SETTING_REMIND_BEFORE] = {"remind.before", "1d,6h", check_spans, false, VALUE_PLAIN,
                               "when to remind before a deadline, or off"},
    [SETTING_REMIND_SILENCE] = {"remind.silence", "7d", check_span, false, VALUE_PLAIN,
                                "when to nudge without a clock, or off"},
    [SETTING_AUTO_CLAIM] = {"claim.auto", "no", check_switch, false, VALUE_PLAIN,
                            "let sync claim wins on time"},
    [SETTING_KEY_SHARED] = {"key.shared", NULL, check_switch, false, VALUE_PLAIN,
                            "whether you play on another device too"},
    [SETTING_NOTIFY_COMMAND] = {"notify.command", NULL, NULL, false, VALUE_COMMAND,
                                "a command to run when something waits for you"},
    [SETTING_NOTIFY_WEBHOOK] = {"notify.webhook", NULL, check_webhook, true, VALUE_PLAIN,
                                "a URL to post that to, as for --webhook"},
    [SETTING_LINK_PAGE] = {"link.page", LINK_PAGE, check_page, false, VALUE_PLAIN,
                           "where you have published the page that links open"},
    [SETTING_LINK_RELAY] = {"link.relay", NULL, check_relay, true, VALUE_PLAIN,
                            "the ntfy server that carries links' turns"},
    [SETTING_TIMEOUT] = {"net.timeout", "10", check_seconds, false, VALUE_PLAIN,
                         "seconds to wait for a server"},
    [SETTING_WEBHOOK_SECRET] = {"webhook.secret", NULL, check_secret, true, VALUE_PLAIN,
                                "whsec_... to sign plain webhooks with"},
    [SETTING_CA_FILE] = {"tls.ca-file", NULL, check_path, false, VALUE_PATH,
                         "certificates to trust beside the system's"},
    [SETTING_MAIL_FROM] = {"mail.from", NULL, check_address, false, VALUE_PLAIN,
                           "your mail address"},
    [SETTING_MAIL_SMTP] = {"mail.smtp", NULL, check_smtp, false, VALUE_PLAIN,
                           "the server to send by: smtps://HOST"},
    [SETTING_MAIL_SENDMAIL] = {"mail.sendmail", NULL, NULL, false, VALUE_COMMAND,
                               "a command to send by instead, such as msmtp"},
    [SETTING_MAIL_IMAP] = {"mail.imap", NULL, check_imap, false, VALUE_PLAIN,
                           "the mailbox to read: imaps://HOST[/FOLDER]"},
    [SETTING_MAIL_MAILDIR] = {"mail.maildir", NULL, check_path, false, VALUE_PATH,
                              "a Maildir to read"},
    [SETTING_MAIL_USER] = {"mail.user", NULL, NULL, false, VALUE_PLAIN,
                           "your login; else mail.from"},
    [SETTING_MAIL_PASSWORD_COMMAND] = {"mail.password-command", NULL, NULL, true, VALUE_COMMAND,
                                       "a command that prints your password or token"},
    [SETTING_MAIL_AUTH] = {"mail.auth", "password", check_auth, false, VALUE_PLAIN,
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

static bool parse_line(Settings *settings, char *line, Error *error) {
    SettingKey key;
    const char *name;
    char *text = setting_line_split(line, &name);
    if (!text)
        return !name[0] || FAIL(error, ERR_BAD_SETTING, "expected 'key = value'");
    if (!setting_find(name, &key, error))
        return false;
    if (settings->values[key])
        return FAIL(error, ERR_BAD_SETTING, "%s is set twice", name);
    settings->values[key] = setting_line_value(text, setting_specs[key].form);
    return check_value(key, settings->values[key], error);
}

bool settings_parse(Settings *settings, Error *error) {
    char *rest = settings->text.data, *line;
    for (unsigned number = 1; (line = text_next_line(&rest)); number++)
        if (!parse_line(settings, line, error))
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

Id settings_hash(const Settings *settings) {
    Id hash = {""};
    for (SettingKey key = 0; key < SETTING_COUNT; key++)
        if (settings->values[key])
            hash = id_of(formatted("%s %d %s", hash.text, key, settings->values[key]).text);
    return hash;
}

const char *settings_text(const Settings *settings, SettingKey key) {
    return settings->values[key] ? settings->values[key] : setting_specs[key].fallback;
}

int settings_number(const Settings *settings, SettingKey key) {
    int64_t number = 0;
    (void)parse_number(settings_text(settings, key), INT32_MAX, &number); /* checked on loading */
    bool is_cut =
        key == SETTING_TIMEOUT && settings->longest_wait && number > settings->longest_wait;
    return is_cut ? settings->longest_wait : (int)number;
}

bool settings_is_on(const Settings *settings, SettingKey key) {
    return find_word(settings_text(settings, key), switch_words, COUNT_OF(switch_words) / 2) >= 0;
}

bool settings_name_mailbox(const Settings *settings) {
    return settings->values[SETTING_MAIL_IMAP] || settings->values[SETTING_MAIL_MAILDIR];
}

static bool is_line_of(const char *line, SettingKey wanted) {
    Formatted copy = formatted("%s", line);
    const char *name;
    SettingKey key;
    return setting_line_split(copy.text, &name) && setting_find(name, &key, IGNORED) &&
           key == wanted;
}

/* `new_line` is empty to take the key out. */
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
    Buffer text = {0};
    buffer_add_bytes(&text, buffer_text(file), file->length);
    bool ok = buffer_check(&text, error) && text_decode(&text, error);
    if (ok)
        rewrite(text.data, key, "", out);
    buffer_release(&text);
    return ok;
}

static bool write_line(Buffer *line, SettingKey key, const char *value, Error *error) {
    if (!check_value(key, value, error))
        return false;
    buffer_printf(line, "%s = ", setting_specs[key].name);
    if (!setting_line_add_value(line, value, setting_specs[key].form)) {
        error_set(error, ERR_BAD_SETTING,
                  "the settings file cannot keep the outer quotes or the comment of a value that "
                  "has both ' and \"");
        return FAIL_HINT(error,
                         "leave them out; or in a command, quote only the part that needs it");
    }
    buffer_add_char(line, '\n');
    return buffer_check(line, error);
}

bool settings_change(const Store *store, SettingKey key, const char *value, Error *error) {
    Path path = settings_path(store);
    char *linked = realpath(path.text, NULL); /* people keep such files in a dotfiles repository */
    Buffer line = {0}, old = {0}, new = {0};
    bool ok = (!value || write_line(&line, key, value, error)) && read_text(path.text, &old, error);
    if (ok)
        rewrite(old.data, key, buffer_text(&line), &new);
    ok = ok && file_save(linked ? linked : path.text, &new, error);
    buffer_release(&line);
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
