/* Reading game mail from someone's real inbox, over one connection.
 *
 * The cursor is "UIDVALIDITY UID": all up to that UID has been dealt with. So a run with nothing
 * new is one STATUS command, however large the mailbox. */
#include <inttypes.h>
#include <string.h>

#include "cmd/post/mail/account.h"
#include "cmd/post/mail/compose.h"
#include "core/base/scan.h"

/* Our own mails, replies and bounces hold the domain; a tapped link has only the subject, and
 * some bounces only mention that. */
#define GAME_MAIL                                                                                  \
    "OR OR OR SUBJECT \"" SUBJECT_WORD "\" BODY \"" SUBJECT_WORD "\" TEXT \"@" MESSAGE_ID_DOMAIN   \
    "\" BODY \"BEGIN GRASSHOPPER TURN\""

/* libcurl 7 cuts a long SEARCH reply and still reports success. So we ask about a range of UIDs at
 * a time, with its largest buffer, and check that the reply's line is whole. */
enum { SEARCH_RANGE = 1000, MAX_RANGES = 64, BUFFER_BYTES = 512 * 1024, TIMEOUTS_A_MAIL = 12 };

typedef struct {
    Post *post;
    Outcome *outcome;
    Formatted server;   /* the URL without a folder */
    const char *folder; /* as in a URL; libcurl decodes it in a command too */
    int64_t validity, next_uid;
    Reply reply;
    CURLcode code; /* of the last request */
} Mailbox;

static bool perform(Mailbox *box, const char *url, const char *command) {
    Post *post = box->post;
    long timeout = settings_number(post->settings, SETTING_TIMEOUT);
    buffer_release(&box->reply.data);
    box->reply = (Reply){.limit = MAX_MAIL_BYTES + 1};
    box->code = CURLE_FAILED_INIT;
    if (!account_begin(post, url, &box->reply, box->outcome))
        return false;
    /* A large mail may take long, so long as it keeps coming. */
    if (SET_OPTION(post, CURLOPT_CUSTOMREQUEST, command) &&
        SET_OPTION(post, CURLOPT_BUFFERSIZE, (long)BUFFER_BYTES) &&
        (command || (SET_OPTION(post, CURLOPT_TIMEOUT, timeout * TIMEOUTS_A_MAIL) &&
                     SET_OPTION(post, CURLOPT_LOW_SPEED_LIMIT, 1000L) &&
                     SET_OPTION(post, CURLOPT_LOW_SPEED_TIME, timeout))))
        box->code = curl_easy_perform(post->curl);
    transfer_end(post);
    return box->code == CURLE_OK || account_fail(post, SETTING_MAIL_IMAP, box->code, box->outcome);
}

static bool ask(Mailbox *box, const char *command) {
    return perform(box, formatted("%s/%s", box->server.text, box->folder).text, command);
}

static bool find_number(const Mailbox *box, const char *name, int64_t *number) {
    const char *at = strstr(buffer_text(&box->reply.data), name);
    return at && scan_text(&at, name) && scan_number(&at, UINT32_MAX, number);
}

static bool open_mailbox(Mailbox *box, const char *url) {
    const char *host = strstr(url, "://"), *slash = host ? strchr(host + 3, '/') : NULL;
    box->server = formatted("%.*s", slash ? (int)(slash - url) : (int)strlen(url), url);
    box->folder = slash && slash[1] ? slash + 1 : "INBOX";
    bool ok = perform(box, box->server.text,
                      formatted("STATUS \"%s\" (UIDVALIDITY UIDNEXT)", box->folder).text);
    if (ok ? !find_number(box, "UIDVALIDITY ", &box->validity) ||
                 !find_number(box, "UIDNEXT ", &box->next_uid)
           : box->code == CURLE_QUOTE_ERROR)
        return FAIL(&box->outcome->error, ERR_IO,
                    "opening the folder %.100s: the server refuses; "
                    "check mail.imap and mail.password-command",
                    box->folder);
    return ok;
}

bool imap_test(Post *post, const Route *route, Outcome *outcome) {
    Mailbox box = {.post = post, .outcome = outcome};
    bool ok = open_mailbox(&box, route->target);
    buffer_release(&box.reply.data);
    return ok;
}

/* Leaves `uids` as a list with a space before and after each. */
static bool search(Mailbox *box, int64_t first, int64_t last, const char *criteria, Buffer *uids) {
    if (!ask(box,
             formatted("UID SEARCH UID %" PRId64 ":%" PRId64 " %s", first, last, criteria).text))
        return false;
    const char *line = strstr(buffer_text(&box->reply.data), "* SEARCH");
    if (line && !strchr(line, '\n'))
        return FAIL(&box->outcome->error, ERR_IO, "searching: the server's answer was cut");
    if (line && scan_text(&line, "* SEARCH"))
        buffer_printf(uids, "%.*s ", (int)strcspn(line, "\r\n"), line);
    return buffer_check(uids, &box->outcome->error);
}

/* libcurl cannot fetch without marking a mail as read, so an unread one is marked unread again. */
static bool read_mail(Mailbox *box, int64_t uid, bool unread, Fetch *fetch, bool *dealt_with) {
    bool fetched = perform(
        box, formatted("%s/%s;UID=%" PRId64, box->server.text, box->folder, uid).text, NULL);
    bool gone = box->code == CURLE_REMOTE_FILE_NOT_FOUND, too_large = box->reply.cut;
    if (!fetched && !gone && !too_large)
        return false;
    Buffer mail = box->reply.data;
    box->reply.data = (Buffer){0};
    bool ok = !unread || gone ||
              ask(box, formatted("UID STORE %" PRId64 " -FLAGS.SILENT (\\Seen)", uid).text) ||
              box->code == CURLE_QUOTE_ERROR; /* a folder that is read-only */
    *dealt_with = gone || fetch->take(fetch->context, buffer_text(&mail), mail.length, 0);
    buffer_release(&mail);
    return ok;
}

static void set_cursor(const Mailbox *box, Fetch *fetch, int64_t uid) {
    buffer_truncate(&fetch->cursor, 0);
    buffer_printf(&fetch->cursor, "%" PRId64 " %" PRId64, box->validity, uid);
}

/* Sets `*dealt_with` to false where a mail must be offered again, and stops there. */
static bool read_range(Mailbox *box, int64_t first, int64_t last, Fetch *fetch, bool *dealt_with) {
    Buffer found = {0}, unread = {0};
    bool ok = search(box, first, last, GAME_MAIL, &found) &&
              (!strpbrk(buffer_text(&found), ASCII_DIGITS) ||
               search(box, first, last, "UNSEEN " GAME_MAIL, &unread));
    const char *cursor = buffer_text(&found);
    for (int64_t uid;
         ok && *dealt_with && scan_text(&cursor, " ") && scan_number(&cursor, UINT32_MAX, &uid);) {
        bool is_unread = strstr(buffer_text(&unread), formatted(" %" PRId64 " ", uid).text);
        ok = read_mail(box, uid, is_unread, fetch, dealt_with);
    }
    if (ok && *dealt_with)
        set_cursor(box, fetch, last);
    buffer_release(&found);
    buffer_release(&unread);
    return ok;
}

static int64_t last_read(const Mailbox *box, const char *cursor) {
    int64_t validity, uid;
    bool known = scan_number(&cursor, UINT32_MAX, &validity) && scan_text(&cursor, " ") &&
                 parse_number(cursor, UINT32_MAX, &uid);
    return known && validity == box->validity && uid < box->next_uid ? uid : 0;
}

bool imap_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    Mailbox box = {.post = post, .outcome = outcome};
    bool ok = open_mailbox(&box, route->target), dealt_with = true;
    int64_t done = last_read(&box, fetch->old_cursor), end = box.next_uid - 1;
    /* UIDs can lie far apart, so the number of searches is bounded too. */
    int64_t range =
        (end - done) / MAX_RANGES > SEARCH_RANGE ? (end - done) / MAX_RANGES : SEARCH_RANGE;
    for (; ok && dealt_with && done < end; done += range)
        ok =
            read_range(&box, done + 1, done + range < end ? done + range : end, fetch, &dealt_with);
    buffer_release(&box.reply.data);
    return ok;
}
