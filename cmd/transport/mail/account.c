#include "cmd/transport/mail/account.h"

#include <glib.h>
#include <sodium.h>

#include "cmd/transport/shell.h"

#define BASE64_LETTERS ASCII_LETTERS ASCII_DIGITS "+/"

enum {
    PASSWORD_SECONDS = 120, /* time for a person to unlock a key */
    PASSWORD_START = 8,     /* the bytes that give a password away, since a quote may be cut */
};

/* The server's lines */

void dialogue_release(Dialogue *dialogue) {
    buffer_release(&dialogue->reply.data);
    buffer_release(&dialogue->transcript);
    buffer_release(&dialogue->refusal);
}

/* SMTP repeats its codes on each line of an answer, as in "550-5.4.5 ". We keep them once. */
static void note_smtp_refusal(Dialogue *dialogue, const char *line) {
    Buffer *refusal = &dialogue->refusal;
    const char *words = line + 3 + (line[3] != '\0');
    size_t code_length = strspn(words, ASCII_DIGITS ".");
    if (!dialogue->continues) {
        buffer_truncate(refusal, 0);
        buffer_add_bytes(refusal, line, 3);
    } else if (code_length > 2 && words[code_length] == ' ') {
        words += code_length;
    }
    if (refusal->length < REASON_BYTES)
        buffer_printf(refusal, " %s", words);
    dialogue->continues = line[3] == '-';
}

/* libcurl calls this for each line from the server. */
static size_t note_line(char *bytes, size_t size, size_t count, void *context) {
    STRING_SCOPE;
    Dialogue *dialogue = context;
    size_t length = size * count;
    const char *line = formatted("%.*s", length < 1000 ? (int)length : 1000, bytes);
    const char *after_tag = line + strspn(line, ASCII_LETTERS ASCII_DIGITS); /* in IMAP */
    if (dialogue->keeps_transcript && dialogue->transcript.length < dialogue->reply.limit) {
        buffer_add_bytes(&dialogue->transcript, bytes, length);
    } else if (strspn(line, ASCII_DIGITS) == 3 && line[0] >= '4') {
        note_smtp_refusal(dialogue, line);
    } else if (scan_text(&after_tag, " NO ") || scan_text(&after_tag, " BAD ")) {
        buffer_truncate(&dialogue->refusal, 0);
        buffer_add(&dialogue->refusal, after_tag);
    }
    return length;
}

/* Logging in */

/* Takes only the first line of the command's output, as password managers print notes below it. */
static bool fetch_password(Post *post, const char *command, Error *error) {
    ShellJob job = {command, .seconds = PASSWORD_SECONDS};
    int64_t start = time_milliseconds();
    bool ran = shell_run(&job, error);
    if (post->deadline) /* the wait is not the server's doing */
        post->deadline += time_milliseconds() - start;
    buffer_truncate(&job.output, strcspn(buffer_text(&job.output), "\r\n"));
    if (ran && job.status == 0 && job.output.length > 0) {
        post->password = job.output;
        return true;
    }
    buffer_release(&job.output);
    if (ran)
        error_set(error, ERR_IO,
                  job.status ? "it failed; run it by hand to see why" : "it printed nothing");
    return FAIL_WRAP(error, ERR_IO, "mail.password-command");
}

static bool set_login(Post *post, const char *url, Error *error) {
    const Settings *settings = post->settings;
    const char *command = settings_text(settings, SETTING_MAIL_PASSWORD_COMMAND);
    /* Only a server on this machine that gets no password may do without TLS. Its certificate is
     * seldom one that we could verify, unless the user has said whom to trust. */
    long tls = CURLUSESSL_ALL;
    if (!command && transfer_is_loopback(url))
        tls = settings_text(settings, SETTING_CA_FILE) ? CURLUSESSL_TRY : CURLUSESSL_NONE;
    if (curl_easy_setopt(post->curl, CURLOPT_USE_SSL, tls) != CURLE_OK)
        return FAIL(error, ERR_IO, "this libcurl has no TLS");
    if (!command)
        return true;

    const char *user = settings_text(settings, SETTING_MAIL_USER);
    Address own = settings_own_address(settings);
    if (!user && !own.text[0])
        return FAIL(error, ERR_BAD_SETTING, "there is no name to log in with; set mail.user");
    if (!post->password.data && !fetch_password(post, command, error))
        return false;
    SET_OPTION(post, CURLOPT_USERNAME, user ? user : own.text);
    if (is_among(settings_text(settings, SETTING_MAIL_AUTH), "xoauth2")) {
        SET_OPTION(post, CURLOPT_XOAUTH2_BEARER, post->password.data);
        SET_OPTION(post, CURLOPT_LOGIN_OPTIONS, "AUTH=XOAUTH2");
    } else {
        SET_OPTION(post, CURLOPT_PASSWORD, post->password.data);
    }
    return true;
}

/* Fedora installs a libcurl without mail by default. */
static bool check_libcurl(Error *error) {
    const char *const *protocols = curl_version_info(CURLVERSION_NOW)->protocols;
    if (g_strv_contains(protocols, "smtp") && g_strv_contains(protocols, "imap"))
        return true;
    return FAIL(error, ERR_IO,
                "this system's libcurl was built without SMTP and IMAP; on Fedora, run: "
                "dnf swap libcurl-minimal libcurl");
}

bool dialogue_begin(Dialogue *dialogue, const char *url) {
    Post *post = dialogue->post;
    Outcome *outcome = dialogue->outcome;
    transfer_begin(post, url, "smtp,smtps,imap,imaps", &dialogue->reply);
    SET_OPTION(post, CURLOPT_HEADERFUNCTION, note_line);
    SET_OPTION(post, CURLOPT_HEADERDATA, dialogue);
    outcome->host_down = !check_libcurl(&outcome->error) || !set_login(post, url, &outcome->error);
    return !outcome->host_down;
}

/* Performing, and explaining a refusal */

/* A server that does not understand a login may quote it, as it came or in base64. */
static bool holds_password(const char *text, const char *password) {
    if (!password[0])
        return false;
    if (strstr(text, password))
        return true;
    for (const char *word = text; *word; word += strspn(word, BASE64_LETTERS)) {
        char plain[1024] = "";
        size_t length = 0;
        const char *end;
        word += strcspn(word, BASE64_LETTERS);
        (void)sodium_base642bin((unsigned char *)plain, sizeof plain - 1, word, strlen(word), NULL,
                                &length, &end, sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
        for (size_t i = 0; i < length; i++)
            if (strncmp(plain + i, password, PASSWORD_START) == 0)
                return true;
    }
    return false;
}

const char *dialogue_reason(const Dialogue *dialogue) {
    const char *words = buffer_text(&dialogue->refusal);
    return holds_password(words, buffer_text(&dialogue->post->password)) ? ""
                                                                         : transfer_reason(words);
}

bool dialogue_perform(Dialogue *dialogue) {
    Post *post = dialogue->post;
    Outcome *outcome = dialogue->outcome;
    CURLcode code = transfer_perform(post);
    curl_easy_reset(post->curl); /* else it would write to the dialogue when it says goodbye */
    dialogue->code = code;
    if (code == CURLE_OK)
        return true;

    const char *name = setting_specs[dialogue->server].name, *reason = dialogue_reason(dialogue);
    const char *words = buffer_text(&dialogue->refusal);
    bool is_temporary = words[0] == '4' || text_find_any(words, "[UNAVAILABLE]|[INUSE]|[LIMIT]");
    Error *error = &outcome->error;
    transfer_fail(post, code, outcome);
    outcome->host_down = true; /* even for a wrong password: more tries get an account locked */
    outcome->login_refused = code == CURLE_LOGIN_DENIED;
    if (outcome->login_refused && is_temporary)
        return FAIL(error, ERR_IO, "logging in to %s: the server says 'later'%s", name, reason);
    if (outcome->login_refused)
        return FAIL(error, ERR_IO,
                    "logging in to %s: the server refuses%s; check mail.user, "
                    "mail.password-command and mail.auth",
                    name, reason);
    if (code == CURLE_QUOTE_ERROR)
        return FAIL(error, ERR_IO, "talking to %s: the server refuses%s", name, reason);
    if (code == CURLE_USE_SSL_FAILED)
        return FAIL(error, ERR_IO,
                    "starting TLS: the server offers none, so nothing was sent to it; check the "
                    "scheme and port in %s",
                    name);
    return FAIL_WRAP(error, ERR_IO, "talking to %s", name);
}
