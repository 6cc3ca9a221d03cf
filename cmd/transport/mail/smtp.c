
#include "cmd/transport/mail/account.h"
#include "core/base/scan.h"
#include "core/text/text.h"

enum { MAX_DIALOGUE = 64 * 1024, NEEDS_LOGIN = 530 };

typedef struct {
    const Buffer *message;
    size_t sent;
    Dialogue dialogue;
    char detail[CURL_ERROR_SIZE];
} Session;

static size_t supply(char *bytes, size_t size, size_t count, void *context) {
    Session *session = context;
    size_t left = session->message->length - session->sent;
    size_t length = size * count < left ? size * count : left;
    memcpy(bytes, session->message->data + session->sent, length);
    session->sent += length;
    return length;
}

/* Postfix keeps its objections to the sender until the recipient has been named. */
static bool blames_sender(const char *words) {
    return starts_with_any(words, (const char *const[]){" 5.1.7 ", " 5.1.8 "}, 2) ||
           text_find_any(words, "sender address|sender verify|sender rejected");
}

/* Of the codes that RFC 3463 adds, only 5.1.x is about an address. Without such a code, the words
 * must be plain. */
static bool blames_recipient(const char *words) {
    if (scan_text(&words, " 5.1."))
        return true;
    return !scan_text(&words, " 5.") &&
           text_find_any(words, "no such user|unknown user|user unknown|does not exist");
}

/* libcurl has one code for all of these, so the step comes from its words, and whether the refusal
 * lasts from the server's. */
static bool fail_refused(const Post *post, const Session *session, Outcome *outcome) {
    const char *detail = session->detail, *words = buffer_text(&session->dialogue.refusal);
    const char *reason = account_reason(post, &session->dialogue);
    int64_t status = 0;
    scan_number(&words, 999, &status);
    if (status < 500)
        return FAIL(&outcome->error, ERR_IO, "sending: the server says 'later'%s", reason);
    outcome->gone = scan_text(&detail, "RCPT") && !blames_sender(words) && blames_recipient(words);
    const char *what = outcome->gone ? "this address" : "the mail";
    outcome->host_down = true;
    if (scan_text(&words, " 5.4.5"))
        what = "more mail from you for now";
    else if (status == NEEDS_LOGIN)
        what = "without a login; set mail.password-command";
    else if (scan_text(&detail, "MAIL") || blames_sender(words))
        what = "the sender; check mail.from";
    else
        outcome->host_down = false;
    return FAIL(&outcome->error, ERR_IO, "sending: the server refuses %s%s", what, reason);
}

static bool read_outcome(const Post *post, const Session *session, CURLcode code,
                         Outcome *outcome) {
    bool refused = code == CURLE_SEND_ERROR || code == CURLE_WEIRD_SERVER_REPLY ||
                   code == CURLE_RECV_ERROR || code == CURLE_REMOTE_ACCESS_DENIED;
    if (refused && session->dialogue.refusal.length > 0)
        return fail_refused(post, session, outcome);
    return code == CURLE_OK ||
           account_fail(post, SETTING_MAIL_SMTP, code, &session->dialogue, outcome);
}

static bool set_options(Post *post, const char *from, struct curl_slist *to, Session *session) {
    return SET_OPTION(post, CURLOPT_MAIL_FROM, from) && SET_OPTION(post, CURLOPT_MAIL_RCPT, to) &&
           SET_OPTION(post, CURLOPT_UPLOAD, 1L) && SET_OPTION(post, CURLOPT_READFUNCTION, supply) &&
           SET_OPTION(post, CURLOPT_READDATA, session) &&
           SET_OPTION(post, CURLOPT_ERRORBUFFER, session->detail);
}

bool smtp_submit(Post *post, const char *from, const char *to, const Buffer *message,
                 Outcome *outcome) {
    Session session = {.message = message, .dialogue.reply.limit = MAX_DIALOGUE};
    struct curl_slist *recipients = NULL;
    const char *url = settings_text(post->settings, SETTING_MAIL_SMTP);
    bool ok = account_begin(post, url, &session.dialogue, outcome);
    if (ok &&
        !(transfer_list_add(&recipients, to) && set_options(post, from, recipients, &session)))
        out_of_memory();
    if (ok)
        ok = read_outcome(post, &session, curl_easy_perform(post->curl), outcome);
    transfer_end(post);
    curl_slist_free_all(recipients);
    dialogue_release(&session.dialogue);
    return ok;
}
