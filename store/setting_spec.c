#include "store/settings.h"

#include <sodium.h>
#include <sys/stat.h>

#include "core/base/duration.h"
#include "core/base/scan.h"
#include "core/text/address.h"
#include "core/text/decode.h"
#include "core/text/suggestion.h"
#include "core/text/text.h"
#include "core/text/url.h"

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

/* The first half means yes. */
static const char *const switch_words[] = {"yes", "on", "true", "no", "off", "false"};

bool setting_means_yes(const char *value) {
    return find_keyword(value, switch_words, COUNT_OF(switch_words) / 2) >= 0;
}

static bool check_switch(const char *value, Error *error) {
    return find_keyword(value, switch_words, COUNT_OF(switch_words)) >= 0 ||
           FAIL(error, ERR_BAD_SETTING, "give yes or no");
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
    Address address;
    return address_parse(value, &address, error);
}

static bool check_server(const char *value, const char *scheme, Error *error) {
    Url url = url_split(value);
    bool known =
        scan_text(&value, scheme) && (scan_text(&value, "s://") || scan_text(&value, "://"));
    bool has_host_alone = url_has_host(&url) && url.login.length == 0;
    const char *path = url.path.start; /* to the end, since a folder's name may hold ? and # */
    bool is_plain = !path[strspn(path, ASCII_LETTERS ASCII_DIGITS "/.-_%")];
    bool names_folder = strcmp(scheme, "imap") == 0;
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
    Url url = url_split(value);
    if (!scan_any(&value, schemes, COUNT_OF(schemes)) || !value[0])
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
    WebhookSecret secret;
    return webhook_secret_decode(value, &secret, error);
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
