#include "cmd/transport/mail/account.h"
#include "cmd/transport/mail/compose.h"
#include "cmd/transport/mail/parse.h"
#include "cmd/transport/shell.h"
#include "cmd/view/link_text.h"
#include "cmd/view/message.h"
#include "cmd/view/picture.h"
#include "core/base/scan.h"
#include "core/guest/token.h"
#include "core/text/text.h"
#include "store/match/seat.h"
#include <gmime/gmime.h>

/* The ids by which the mails of a match form one thread. They follow from the match alone. */

/* Empty unless the mail goes to a guest. */
TokenText thread_token(const Message *message);

/* Without its angle brackets. A bounce names the match by it, and a guest's reply brings back the
 * token in it. */
const char *thread_message_id(const Message *message);

typedef struct {
    const char *parent, *references; /* the values of In-Reply-To and References */
} Thread;

/* For any mail about a match but the first. */
Thread thread_of(const Message *message);

TokenText thread_token(const Message *message) {
    return message->guest
               ? token_make(&message->match->copy, &message->guest->secret, &message->game)
               : (TokenText){""};
}

/* A mailbox drops a mail whose id it knows, which suits a retry but not a deliberate repeat. */
const char *thread_message_id(const Message *message) {
    Id id = message->again.text[0] ? id_of(formatted("%s%s", message->id.text, message->again.text))
                                   : message->id;
    const char *about = message->match           ? message->match->copy.id.text
                        : message->event_message ? "event"
                                                 : "trial";
    return formatted("%s%s%.12s.%s@" MESSAGE_ID_DOMAIN, thread_token(message).text,
                     message->guest ? "." : "", id.text, about);
}

static const char *earlier_id(const Message *present, const Entry *entry) {
    Message message;
    message_of_news(&message, present->match, entry);
    if (present->guest)
        message_for_guest(&message, opponent(present->game.host));
    return thread_message_id(&message);
}

/* The last entry that an earlier mail has told of; NULL where there is none. */
static const Entry *entry_before(const Message *message) {
    const Batch *batch = &message->batch;
    EntryCounts before = message->game.taken;
    FOR_EACH_SIDE (seat)
        before.of[seat] -= batch->upto.of[seat] - batch->after.of[seat];
    return match_last_entry(&message->match->copy.log, before);
}

Thread thread_of(const Message *message) {
    const char *root = earlier_id(message, NULL), *own = earlier_id(message, entry_before(message));
    const char *theirs = message->answer ? message->answer->message_id : "";
    const char *parent = theirs[0] && !strpbrk(theirs, "<> ") ? theirs : own;
    return (Thread){formatted("<%s>", parent), strcmp(parent, root) == 0
                                                   ? formatted("<%s>", parent)
                                                   : formatted("<%s> <%s>", root, parent)};
}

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
    return TRY_OPTION(post, CURLOPT_MAIL_FROM, from) && TRY_OPTION(post, CURLOPT_MAIL_RCPT, to) &&
           TRY_OPTION(post, CURLOPT_UPLOAD, 1L) && TRY_OPTION(post, CURLOPT_READFUNCTION, supply) &&
           TRY_OPTION(post, CURLOPT_READDATA, session) &&
           TRY_OPTION(post, CURLOPT_ERRORBUFFER, session->detail);
}

static bool smtp_submit(Post *post, const char *from, const char *to, const Buffer *message,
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

enum { NO_SUCH_USER = 67 }; /* EX_NOUSER, the one exit code that blames the address for good */

static bool sendmail_submit(Post *post, const char *to, const Buffer *message, Outcome *outcome) {
    ShellJob job = {
        .command = settings_text(post->settings, SETTING_MAIL_SENDMAIL),
        .argument = to,
        .input = message,
        .wants_errors = true,
        .seconds = settings_number(post->settings, SETTING_TIMEOUT),
    };
    bool ran = shell_run(&job, &outcome->error);
    const char *said = buffer_text(&job.output);
    int length = (int)strcspn(said, "\n");
    outcome->host_down = !ran;
    outcome->gone = job.status == NO_SUCH_USER;
    if (ran && job.status != 0)
        error_set(&outcome->error, ERR_IO, "it exited with %d%s%.*s", job.status,
                  length ? ": " : "", length < 160 ? length : 160, said);
    buffer_release(&job.output);
    return (ran && job.status == 0) || FAIL_WRAP(&outcome->error, ERR_IO, "mail.sendmail");
}

/* A notice as one mail to one address, so that each address fails or succeeds by itself. */

static void set_header(GMimeMessage *mime, const char *name, const char *value) {
    g_mime_object_set_header(GMIME_OBJECT(mime), name, value, "utf-8");
}

static void set_thread(GMimeMessage *mime, const Message *message) {
    if (!message->match || message->batch.opens)
        return;
    Thread thread = thread_of(message);
    set_header(mime, "In-Reply-To", thread.parent);
    set_header(mime, "References", thread.references);
}

static GMimeObject *new_part(const char *type, const char *subtype, const Buffer *content) {
    bool is_text = strcmp(type, "text") == 0;
    GMimePart *part = g_mime_part_new_with_type(type, subtype);
    GMimeStream *stream = g_mime_stream_mem_new_with_buffer(buffer_text(content), content->length);
    GMimeDataWrapper *wrapper =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    g_mime_part_set_content(part, wrapper);
    g_mime_part_set_content_encoding(part, is_text ? GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE
                                                   : GMIME_CONTENT_ENCODING_BASE64);
    if (is_text)
        g_mime_object_set_content_type_parameter(GMIME_OBJECT(part), "charset", "utf-8");
    g_object_unref(wrapper);
    g_object_unref(stream);
    return GMIME_OBJECT(part);
}

/* Takes over both parts. */
static GMimeObject *new_pair(const char *subtype, GMimeObject *first, GMimeObject *second) {
    GMimeMultipart *pair = g_mime_multipart_new_with_subtype(subtype);
    g_mime_multipart_add(pair, first);
    g_mime_multipart_add(pair, second);
    g_object_unref(first);
    g_object_unref(second);
    return GMIME_OBJECT(pair);
}

static void set_body(GMimeMessage *mime, const Draft *draft, const Buffer *picture) {
    GMimeObject *page = new_part("text", "html", &draft->html);
    if (picture->length > 0) {
        GMimeObject *image = new_part("image", "png", picture);
        g_mime_object_set_content_id(image, PICTURE_ID);
        g_mime_object_set_disposition(image, GMIME_DISPOSITION_INLINE);
        g_mime_part_set_filename(GMIME_PART(image), "board.png");
        page = new_pair("related", page, image);
        g_mime_object_set_content_type_parameter(page, "type", "text/html");
    }
    GMimeObject *body = new_pair("alternative", new_part("text", "plain", &draft->text), page);
    g_mime_message_set_mime_part(mime, body);
    g_object_unref(body);
}

/* A name that looks like an encoded word would be decoded by the reader, into any text at all. */
static void defuse_encoded_words(char *text) {
    for (char *at = text; (at = strstr(at, "=?")); at++)
        *at = '-';
}

static GMimeMessage *new_message(Draft *draft, const char *to) {
    const Message *message = draft->message;
    GMimeMessage *mime = g_mime_message_new(true);
    GDateTime *now = g_date_time_new_now_local();
    Side seat = message->match ? role_seat(message->match->role) : NOBODY;
    char *name = formatted("%s", seat == NOBODY ? "Grasshopper"
                                                : message->match->copy.log.header.players[seat]);
    defuse_encoded_words(name);
    defuse_encoded_words(draft->subject.data);
    g_mime_message_add_mailbox(mime, GMIME_ADDRESS_TYPE_FROM, name, draft->from);
    g_mime_message_add_mailbox(mime, GMIME_ADDRESS_TYPE_TO, NULL, to);
    g_mime_message_set_subject(mime, draft->subject.data, "utf-8");
    g_mime_message_set_message_id(mime, thread_message_id(message));
    if (now) {
        g_mime_message_set_date(mime, now);
        g_date_time_unref(now);
    }
    set_thread(mime, message);
    set_header(mime, "Auto-Submitted", message->answer ? "auto-replied" : "auto-generated");
    set_header(mime, "X-Auto-Response-Suppress", "OOF, AutoReply");
    return mime;
}

static bool submit(Post *post, Draft *draft, const char *to, const Buffer *picture,
                   Outcome *outcome) {
    bool by_command = settings_text(post->settings, SETTING_MAIL_SENDMAIL) != NULL;
    mail_start_library();
    GMimeMessage *mime = new_message(draft, to);
    GMimeFormatOptions *options = g_mime_format_options_new();
    AUTO(Buffer) bytes = {0};
    set_body(mime, draft, picture);
    g_mime_format_options_set_newline_format(options, by_command ? GMIME_NEWLINE_FORMAT_UNIX
                                                                 : GMIME_NEWLINE_FORMAT_DOS);
    char *text = g_mime_object_to_string(GMIME_OBJECT(mime), options);
    buffer_add(&bytes, text);
    g_free(text);
    g_mime_format_options_free(options);
    g_object_unref(mime);
    return (by_command ? sendmail_submit(post, to, &bytes, outcome)
                       : smtp_submit(post, draft->from, to, &bytes, outcome));
}

static bool check_account(const Settings *settings, Address *from, Error *error) {
    const char *own = settings_text(settings, SETTING_MAIL_FROM);
    if (!own)
        return FAIL(
            error, ERR_BAD_SETTING,
            "your own address is not known; run 'grasshopper config set mail.from ADDRESS'");
    if (!settings_text(settings, SETTING_MAIL_SMTP) &&
        !settings_text(settings, SETTING_MAIL_SENDMAIL))
        return FAIL(error, ERR_BAD_SETTING,
                    "there is no way to send mail; set mail.smtp or "
                    "mail.sendmail, as 'man grasshopper-mail' shows");
    return address_parse(own, from, error);
}

static void add_guest_link(Buffer *out, const Message *message, const Settings *settings) {
    const StoredMatch *match = message->match;
    const Link *link = &match->links[seat_link(match, opponent(message->game.host))];
    if (link_exists(link) && settings_text(settings, SETTING_LINK_PAGE))
        link_add_url(out, link, match, settings);
}

bool mail_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    bool to_guest = message->guest != NULL;
    TokenText token = thread_token(message);
    Buffer code = {0}, picture = {0}, link = {0};
    Address from;
    if (!check_account(post->settings, &from, &outcome->error))
        return false;
    if (message_has_board(message))
        picture_draw(&picture, PICTURE_PNG, &message->match->copy.log.header, &message->game);
    if (to_guest)
        add_guest_link(&link, message, post->settings);
    bool ok = message_add_code(&code, message, post->store, SIZE_MAX, &outcome->error);
    AUTO(Draft)
    draft = {.message = message,
             .from = from.text,
             .token = to_guest ? token.text : NULL,
             .code = buffer_text(&code),
             .link = buffer_text(&link)};
    if (ok)
        draft_write(&draft);
    ok = ok && submit(post, &draft, route->target, &picture, outcome);
    buffer_release(&code);
    buffer_release(&picture);
    buffer_release(&link);
    return ok;
}
