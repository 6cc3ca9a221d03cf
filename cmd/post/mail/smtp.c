#include <string.h>

#include "cmd/post/mail/account.h"
#include "core/base/scan.h"

enum { MAX_DIALOGUE = 64 * 1024, NEEDS_LOGIN = 530 };

typedef struct {
    const Buffer *message;
    size_t sent;
    char refusal[200]; /* the server's last line that was no success */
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

static size_t overhear(char *line, size_t size, size_t count, void *context) {
    Session *session = context;
    size_t length =
        size * count < sizeof session->refusal ? size * count : sizeof session->refusal - 1;
    if (length > 0 && (line[0] == '4' || line[0] == '5')) {
        memcpy(session->refusal, line, length);
        session->refusal[length] = '\0';
        session->refusal[strcspn(session->refusal, "\r\n")] = '\0';
    }
    return size * count;
}

/* libcurl has one code for all of these, so the step comes from its words, and whether the refusal
 * lasts from the server's. */
static bool fail_refused(const Session *session, Outcome *outcome) {
    const char *detail = session->detail, *refusal = session->refusal;
    int64_t status = 0;
    scan_number(&refusal, 999, &status);
    if (status < 500)
        return FAIL(&outcome->error, ERR_IO, "sending: the server says 'later' (%s)",
                    session->refusal);
    outcome->host_down = status == NEEDS_LOGIN || scan_text(&detail, "MAIL");
    if (outcome->host_down)
        return FAIL(&outcome->error, ERR_IO, "sending: the server refuses %s (%s)",
                    status == NEEDS_LOGIN ? "without a login; set mail.password-command"
                                          : "the sender; check mail.from",
                    session->refusal);
    outcome->gone = true;
    return FAIL(&outcome->error, ERR_IO, "sending: the server refuses %s (%s)",
                scan_text(&detail, "RCPT") ? "this address" : "the mail", session->refusal);
}

static bool read_outcome(const Post *post, const Session *session, CURLcode code,
                         Outcome *outcome) {
    bool refused = code == CURLE_SEND_ERROR || code == CURLE_WEIRD_SERVER_REPLY ||
                   code == CURLE_RECV_ERROR || code == CURLE_REMOTE_ACCESS_DENIED;
    if (refused && session->refusal[0])
        return fail_refused(session, outcome);
    return code == CURLE_OK || account_fail(post, SETTING_MAIL_SMTP, code, outcome);
}

static bool set_options(Post *post, const char *from, struct curl_slist *to, Session *session) {
    return SET_OPTION(post, CURLOPT_MAIL_FROM, from) && SET_OPTION(post, CURLOPT_MAIL_RCPT, to) &&
           SET_OPTION(post, CURLOPT_UPLOAD, 1L) && SET_OPTION(post, CURLOPT_READFUNCTION, supply) &&
           SET_OPTION(post, CURLOPT_READDATA, session) &&
           SET_OPTION(post, CURLOPT_HEADERFUNCTION, overhear) &&
           SET_OPTION(post, CURLOPT_HEADERDATA, session) &&
           SET_OPTION(post, CURLOPT_ERRORBUFFER, session->detail);
}

bool smtp_submit(Post *post, const char *from, const char *to, const Buffer *message,
                 Outcome *outcome) {
    Session session = {.message = message};
    Reply reply = {.limit = MAX_DIALOGUE};
    struct curl_slist *recipients = NULL;
    const char *url = settings_text(post->settings, SETTING_MAIL_SMTP);
    bool ok = account_begin(post, url, &reply, outcome);
    if (ok &&
        !(transfer_list_add(&recipients, to) && set_options(post, from, recipients, &session)))
        ok = FAIL_MEMORY(&outcome->error);
    if (ok)
        ok = read_outcome(post, &session, curl_easy_perform(post->curl), outcome);
    transfer_end(post);
    curl_slist_free_all(recipients);
    buffer_release(&reply.data);
    return ok;
}
