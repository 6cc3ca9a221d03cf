/* The table of settings, with a check of the value for each. */
#include "store/settings.h"

#include <sodium.h>

#include "core/text/text.h"

/* A packager may build one in: make LINK_PAGE=URL */
#ifndef LINK_PAGE
#define LINK_PAGE NULL
#endif

enum { MAX_SECONDS = 300, MIN_SECRET_BYTES = 24 };

static bool check_seconds(const char *value, Error *error) {
    int64_t seconds;
    return (parse_duration(value, IN_SECONDS, MAX_SECONDS, &seconds) && seconds > 0) ||
           FAIL(error, ERR_BAD_SETTING, "give whole seconds, from 1 to %d", MAX_SECONDS);
}

#define YES_WORDS "yes on true"

static bool check_switch(const char *value, Error *error) {
    return is_among(value, YES_WORDS " no off false") ||
           FAIL(error, ERR_BAD_SETTING, "give yes or no");
}

bool settings_is_on(const Settings *settings, SettingKey key) {
    const char *value = settings->values[key];
    return value && is_among(value, YES_WORDS);
}

static bool check_span(const char *value, Error *error) {
    Time span;
    return is_among(value, "off") || (parse_span(value, &span) && span > 0) ||
           FAIL(error, ERR_BAD_SETTING, "give weeks, days or hours, such as 7d or 12h, or off");
}

static bool check_spans(const char *value, Error *error) {
    const char *rest = value;
    for (Time span; scan_listed_span(&rest, &span);)
        continue;
    return !*rest || is_among(value, "off") ||
           FAIL(error, ERR_BAD_SETTING, "give weeks, days or hours, such as 1d,6h, or off");
}

static bool check_path(const char *value, Error *error) {
    return value[0] == '/' || FAIL(error, ERR_BAD_SETTING, "give the whole path, starting with /");
}

static bool check_address(const char *value, Error *error) {
    return address_parse(value, &(Address){0}, error);
}

static bool check_server(const char *value, const char *scheme, Error *error) {
    Url url = url_split(value);
    bool known =
        scan_text(&value, scheme) && (scan_text(&value, "s://") || scan_text(&value, "://"));
    bool has_host_alone = url_has_host(&url) && url.login.length == 0;
    const char *path = url.path.start; /* to the end, since a folder's name may hold ? and # */
    bool is_plain = !path[strspn(path, ASCII_LETTERS ASCII_DIGITS "/.-_%")];
    bool names_folder = same_text(scheme, "imap");
    if (known && has_host_alone && (!path[0] || path[0] == '/') && (is_plain || names_folder))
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

/* `config set` and the sender check the whole URL, as a route. */
static bool check_webhook(const char *value, Error *error) {
    return text_find_any(value, "https://|http://") ||
           FAIL(error, ERR_BAD_SETTING, "give a URL, such as ntfy+https://ntfy.sh/YOUR-TOPIC");
}

/* The page's address is printed and mailed unescaped, with the link's secret after it. */
static bool check_page(const char *value, Error *error) {
    static const char *const schemes[] = {"https://", "http://", "file:///"};
    const char *allowed = ASCII_LETTERS ASCII_DIGITS "-._~:/?[]@!$&()*+,;=%";
    if (scan_any(&value, schemes, COUNT_OF(schemes)) && value[0] && !value[strspn(value, allowed)])
        return true;
    error_set(error, ERR_BAD_SETTING, "give the page's address, such as https://HOST/play.html");
    return FAIL_HINT(error, "leave out any #, and write spaces and accents with %% escapes");
}

/* The whole URL is checked when a link is made. */
static bool check_relay(const char *value, Error *error) {
    scan_word(&value, "ntfy+");
    Url url = url_split(value);
    if (!(scan_word(&value, "https://") || scan_word(&value, "http://")) || !value[0])
        return FAIL(error, ERR_BAD_SETTING, "give an ntfy server, such as https://ntfy.sh");
    return (url.leaf.length == 0 && url.query[0] != '#') ||
           FAIL(error, ERR_BAD_SETTING, "give the ntfy server alone; each link has its own topics");
}

static bool check_auth(const char *value, Error *error) {
    return is_among(value, "password xoauth2") ||
           FAIL(error, ERR_BAD_SETTING, "give password or xoauth2");
}

bool webhook_secret_decode(const char *text, WebhookSecret *secret, Error *error) {
    if (scan_text(&text, "whsec_") &&
        sodium_base642bin(secret->bytes, sizeof secret->bytes, text, strlen(text), "=",
                          &secret->length, NULL, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0 &&
        secret->length >= MIN_SECRET_BYTES)
        return true;
    error_set(error, ERR_BAD_SETTING, "a webhook secret is whsec_ and 24 to 64 bytes in base64");
    return FAIL_HINT(error, "make one with: echo whsec_$(head -c 32 /dev/urandom | base64)");
}

static bool check_secret(const char *value, Error *error) {
    return webhook_secret_decode(value, &(WebhookSecret){0}, error);
}

const SettingSpec setting_specs[SETTING_COUNT] = {
    [SETTING_NAME] = {"name", "your name in invitations; else $USER", player_check,
                      .form = VALUE_NAME},
    [SETTING_CONFIRM_MOVES] = {"confirm.moves", "show each move's board and ask first",
                               check_switch, .fallback = "no"},
    [SETTING_REMIND_BEFORE] = {"remind.before", "when to remind before a deadline, or off",
                               check_spans, .fallback = "1d,6h"},
    [SETTING_REMIND_SILENCE] = {"remind.silence", "when to nudge without a clock, or off",
                                check_span, .fallback = "7d"},
    [SETTING_AUTO_CLAIM] = {"claim.auto", "let sync claim wins on time", check_switch,
                            .fallback = "no"},
    [SETTING_KEY_SHARED] = {"key.shared", "whether you play on another device too", check_switch},
    [SETTING_NOTIFY_COMMAND] = {"notify.command", "a command to run when something waits for you",
                                .form = VALUE_COMMAND},
    [SETTING_NOTIFY_WEBHOOK] = {"notify.webhook", "a URL to post that to, as for --webhook",
                                check_webhook, .secret = true},
    [SETTING_LINK_PAGE] = {"link.page", "where you have published the page that links open",
                           check_page, .fallback = LINK_PAGE},
    [SETTING_LINK_RELAY] = {"link.relay", "the ntfy server that carries links' turns", check_relay,
                            .secret = true},
    [SETTING_TIMEOUT] = {"net.timeout", "seconds to wait for a server", check_seconds,
                         .fallback = "10"},
    [SETTING_WEBHOOK_SECRET] = {"webhook.secret", "whsec_... to sign plain webhooks with",
                                check_secret, .secret = true},
    [SETTING_CA_FILE] = {"tls.ca-file", "certificates to trust beside the system's", check_path,
                         .form = VALUE_PATH},
    [SETTING_MAIL_FROM] = {"mail.from", "your mail address", check_address},
    [SETTING_MAIL_SMTP] = {"mail.smtp", "the server to send by: smtps://HOST", check_smtp},
    [SETTING_MAIL_SENDMAIL] = {"mail.sendmail", "a command to send by instead, such as msmtp",
                               .form = VALUE_COMMAND},
    [SETTING_MAIL_IMAP] = {"mail.imap", "the mailbox to read: imaps://HOST[/FOLDER]", check_imap},
    [SETTING_MAIL_MAILDIR] = {"mail.maildir", "a Maildir to read", check_path, .form = VALUE_PATH},
    [SETTING_MAIL_USER] = {"mail.user", "your login; else mail.from"},
    [SETTING_MAIL_PASSWORD_COMMAND] = {"mail.password-command",
                                       "a command that prints your password or token",
                                       .secret = true, .form = VALUE_COMMAND},
    [SETTING_MAIL_AUTH] = {"mail.auth", "password, or xoauth2 for a token", check_auth,
                           .fallback = "password"},
};

bool setting_find(const char *name, SettingKey *key, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (*key = 0; *key < SETTING_COUNT; ++*key) {
        if (is_among(name, setting_specs[*key].name))
            return true;
        suggestion_consider(&suggestion, setting_specs[*key].name);
    }
    error_set(error, ERR_BAD_SETTING, "there is no setting '%.*s'",
              (int)strspn(name, ASCII_LETTERS ".-"), name); /* the rest might be a secret */
    if (suggestion.best[0])
        return FAIL_HINT(error, "did you mean '%s'?", suggestion.best);
    return FAIL_HINT(error, "'grasshopper help config' lists the settings");
}
