#include "cmd/transport/mail/account.h"
#include "cmd/transport/shell.h"
#include "core/base/scan.h"
#include "core/text/text.h"
#include <sodium.h>

void dialogue_release(Dialogue *dialogue) {
    buffer_release(&dialogue->reply.data);
    buffer_release(&dialogue->transcript);
    buffer_release(&dialogue->refusal);
}

/* SMTP repeats its codes on each line of an answer, as in "550-5.4.5 ". */
static void note_smtp_line(Dialogue *dialogue, const char *line) {
    bool continues = line[3] == '-';
    const char *words = line + 3 + (line[3] != '\0');
    if (dialogue->continues) {
        size_t code = strspn(words, ASCII_DIGITS ".");
        words += words[code] == ' ' && code > 2 ? code : 0;
    } else {
        buffer_truncate(&dialogue->refusal, 0);
        buffer_add_bytes(&dialogue->refusal, line, 3);
    }
    if (dialogue->refusal.length < REASON_BYTES)
        buffer_printf(&dialogue->refusal, " %s", words);
    dialogue->continues = continues;
}

static void note_imap_line(Dialogue *dialogue, const char *line) {
    line += strspn(line, ASCII_LETTERS ASCII_DIGITS);
    if (!scan_text(&line, " NO ") && !scan_text(&line, " BAD "))
        return;
    buffer_truncate(&dialogue->refusal, 0);
    buffer_add(&dialogue->refusal, line);
}

size_t dialogue_note_line(char *bytes, size_t size, size_t count, void *context) {
    Dialogue *dialogue = context;
    size_t length = size * count;
    const char *line = formatted("%.*s", (int)(length < 1000 ? length : 1000), bytes);
    if (dialogue->keeps_transcript && dialogue->transcript.length < dialogue->reply.limit)
        buffer_add_bytes(&dialogue->transcript, bytes, length);
    else if (strspn(line, ASCII_DIGITS) == 3 && line[0] >= '4')
        note_smtp_line(dialogue, line);
    else
        note_imap_line(dialogue, line);
    return length;
}

bool dialogue_says_later(const Dialogue *dialogue) {
    const char *words = buffer_text(&dialogue->refusal);
    return words[0] == '4' || text_find_any(words, "[UNAVAILABLE]|[INUSE]|[LIMIT]");
}

enum {
    PASSWORD_SECONDS = 120, /* time for a person to unlock a key */
    SECRET_START = 8,       /* bytes; a quote may be cut short */
};

/* The first line only, as password managers print notes below it. */
static bool fetch_password(Post *post, const char *command, Error *error) {
    ShellJob job = {.command = command, .seconds = PASSWORD_SECONDS};
    int64_t start = time_milliseconds();
    bool ran = shell_run(&job, error);
    if (post->deadline) /* the wait is not the server's doing */
        post->deadline += time_milliseconds() - start;
    post->password = job.output;
    buffer_truncate(&post->password, strcspn(buffer_text(&post->password), "\r\n"));
    if (ran && job.status == 0 && post->password.length > 0)
        return true;
    buffer_release(&post->password);
    if (ran)
        error_set(error, ERR_IO,
                  job.status ? "it failed; run it by hand to see why" : "it printed nothing");
    return FAIL_WRAP(error, ERR_IO, "mail.password-command");
}

static bool set_login(Post *post, const char *command, Error *error) {
    const char *user = settings_text(post->settings, SETTING_MAIL_USER);
    bool token = is_among(settings_text(post->settings, SETTING_MAIL_AUTH), "xoauth2");
    Address own = settings_own_address(post->settings);
    if (!user && !own.text[0])
        return FAIL(error, ERR_BAD_SETTING, "there is no name to log in with; set mail.user");
    if (!post->password.data && !fetch_password(post, command, error))
        return false;
    if (!(TRY_OPTION(post, CURLOPT_USERNAME, user ? user : own.text) &&
          (token ? TRY_OPTION(post, CURLOPT_XOAUTH2_BEARER, post->password.data) &&
                       TRY_OPTION(post, CURLOPT_LOGIN_OPTIONS, "AUTH=XOAUTH2")
                 : TRY_OPTION(post, CURLOPT_PASSWORD, post->password.data))))
        out_of_memory();
    return true;
}

/* Only a server on this machine that gets no password may do without TLS. Its certificate is
 * seldom one that we could verify, unless the user has said whom to trust. */
static long tls_level(const Post *post, const char *url, bool logs_in) {
    if (logs_in || !transfer_is_loopback(url))
        return CURLUSESSL_ALL;
    return settings_text(post->settings, SETTING_CA_FILE) ? CURLUSESSL_TRY : CURLUSESSL_NONE;
}

/* A server that does not understand a login may quote it, as it came or in base64. */
static bool holds_password(const Post *post, const char *text) {
    const char *password = buffer_text(&post->password);
    if (!password[0])
        return false;
    if (strstr(text, password))
        return true;
    for (const char *word = text; *word; word += strspn(word, ASCII_LETTERS ASCII_DIGITS "+/")) {
        char plain[1024] = "";
        size_t length = 0;
        word += strcspn(word, ASCII_LETTERS ASCII_DIGITS "+/");
        (void)sodium_base642bin((unsigned char *)plain, sizeof plain - 1, word, strlen(word), NULL,
                                &length, &(const char *){NULL},
                                sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
        for (size_t i = 0; i < length; i++)
            if (strncmp(plain + i, password, SECRET_START) == 0)
                return true;
    }
    return false;
}

const char *account_reason(const Post *post, const Dialogue *dialogue) {
    const char *words = buffer_text(&dialogue->refusal);
    return transfer_reason(holds_password(post, words) ? "" : words);
}

bool account_begin(Post *post, const char *url, Dialogue *dialogue, Outcome *outcome) {
    const char *command = settings_text(post->settings, SETTING_MAIL_PASSWORD_COMMAND);
    transfer_begin(post, url, "smtp,smtps,imap,imaps", &dialogue->reply);
    bool ok = !post->option_refused || FAIL(&outcome->error, ERR_IO, "libcurl cannot be set up");
    if (ok && !(TRY_OPTION(post, CURLOPT_HEADERFUNCTION, dialogue_note_line) &&
                TRY_OPTION(post, CURLOPT_HEADERDATA, dialogue)))
        out_of_memory();
    if (ok && !TRY_OPTION(post, CURLOPT_USE_SSL, tls_level(post, url, command != NULL)))
        ok = FAIL(&outcome->error, ERR_IO, "this libcurl has no TLS");
    if (ok && command)
        ok = set_login(post, command, &outcome->error);
    outcome->host_down = !ok;
    return ok;
}

bool account_fail(const Post *post, SettingKey server, CURLcode code, const Dialogue *dialogue,
                  Outcome *outcome) {
    const char *name = setting_specs[server].name;
    const char *reason = account_reason(post, dialogue);
    transfer_fail(post, code, outcome);
    outcome->host_down = true; /* and trying a wrong password again gets an account locked */
    outcome->login_refused = code == CURLE_LOGIN_DENIED;
    if (outcome->login_refused && dialogue_says_later(dialogue))
        return FAIL(&outcome->error, ERR_IO, "logging in to %s: the server says 'later'%s", name,
                    reason);
    if (outcome->login_refused)
        return FAIL(&outcome->error, ERR_IO,
                    "logging in to %s: the server refuses%s; check mail.user, "
                    "mail.password-command and mail.auth",
                    name, reason);
    if (code == CURLE_QUOTE_ERROR)
        return FAIL(&outcome->error, ERR_IO, "talking to %s: the server refuses%s", name, reason);
    if (code == CURLE_USE_SSL_FAILED)
        return FAIL(&outcome->error, ERR_IO,
                    "starting TLS: the server offers none, so nothing was sent to it; check the "
                    "scheme and port in %s",
                    name);
    return FAIL_WRAP(&outcome->error, ERR_IO, "talking to %s", name);
}
