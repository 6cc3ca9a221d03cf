/* Sending a message as a mail, by SMTP or by the user's sendmail command. Each mail goes to one
 * address, so that each address fails or succeeds by itself. */
#include <gmime/gmime.h>

#include "cmd/transport/mail/account.h"
#include "cmd/transport/mail/compose.h"
#include "cmd/transport/mail/parse.h"
#include "cmd/transport/shell.h"
#include "cmd/view/page.h"
#include "core/guest/token.h"

enum {
    MAX_SMTP_REPLY = 64 * 1024,
    NEEDS_LOGIN = 530, /* a status of SMTP */
    NO_SUCH_USER = 67, /* EX_NOUSER, the one status of sendmail that blames the address for good */
};

/* The ids by which the mails of a match form one thread. They follow from the match alone. */

/* Empty unless the mail goes to a guest. */
static const char *token_of(const Message *message) {
    if (!message->guest)
        return "";
    return formatted(
        "%s", token_make(&message->match->copy, &message->guest->secret, &message->game).text);
}

/* The Message-ID, without its angle brackets. A bounce names the match by it, and a guest's reply
 * brings back the token in it. A mailbox drops a mail whose id it knows, so a retry has the same id
 * and a deliberate repeat has a new one. */
static const char *message_id_of(const Message *message) {
    Id id = message->id;
    if (message->again.text[0])
        id = id_of(formatted("%s%s", id.text, message->again.text));
    const char *about = message->event_message ? "event" : "trial";
    if (message->match)
        about = stored_id(message->match);
    return formatted("%s%s%.12s.%s@" MESSAGE_ID_DOMAIN, token_of(message),
                     message->guest ? "." : "", id.text, about);
}

/* The Message-ID of the mail that told the same reader of `entry`, or for NULL of the start. */
static const char *earlier_id(const Message *present, const Entry *entry) {
    Message message;
    message_of_news(&message, present->match, entry);
    if (present->guest)
        message_for_guest(&message, opponent(present->game.host));
    return message_id_of(&message);
}

/* The last entry that an earlier mail has told of; NULL where there is none. */
static const Entry *entry_before(const Message *message) {
    EntryCounts before = message->game.taken;
    FOR_EACH_SIDE (seat)
        before.of[seat] -= message->batch.upto.of[seat] - message->batch.after.of[seat];
    return match_last_entry(&message->match->copy.log, before);
}

static void set_header(GMimeMessage *mime, const char *name, const char *value) {
    g_mime_object_set_header(GMIME_OBJECT(mime), name, value, "utf-8");
}

/* An answer replies to the guest's own mail, and any other mail to our last one. */
static void set_thread(GMimeMessage *mime, const Message *message) {
    const char *root = earlier_id(message, NULL);
    const char *parent = message->answer ? message->answer->message_id : "";
    if (!parent[0] || strpbrk(parent, "<> "))
        parent = earlier_id(message, entry_before(message));
    set_header(mime, "In-Reply-To", formatted("<%s>", parent));
    set_header(mime, "References",
               same_text(parent, root) ? formatted("<%s>", root)
                                       : formatted("<%s> <%s>", root, parent));
}

/* MIME */

static GMimeObject *new_part(const char *type, const char *subtype, const Buffer *content) {
    bool is_text = same_text(type, "text");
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

static void set_body(GMimeMessage *mime, const Draft *draft) {
    GMimeObject *page = new_part("text", "html", &draft->html);
    if (draft->picture.length > 0) {
        GMimeObject *image = new_part("image", "png", &draft->picture);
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
static const char *without_encoded_words(const char *text) {
    char *copy = formatted("%s", text);
    for (char *at = copy; (at = strstr(at, "=?"));)
        *at = '-';
    return copy;
}

static void set_headers(GMimeMessage *mime, const Draft *draft, const char *to) {
    const Message *message = draft->message;
    Side seat = message->match ? stored_seat(message->match) : NOBODY;
    const char *name = seat == NOBODY ? "Grasshopper" : draft->header->players[seat];
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_mime_message_add_mailbox(mime, GMIME_ADDRESS_TYPE_FROM, without_encoded_words(name),
                               draft->from);
    g_mime_message_add_mailbox(mime, GMIME_ADDRESS_TYPE_TO, NULL, to);
    g_mime_message_set_subject(mime, without_encoded_words(draft->subject), "utf-8");
    g_mime_message_set_message_id(mime, message_id_of(message));
    if (now)
        g_mime_message_set_date(mime, now);
    if (message->match && !message->batch.opens)
        set_thread(mime, message);
    set_header(mime, "Auto-Submitted", message->answer ? "auto-replied" : "auto-generated");
    set_header(mime, "X-Auto-Response-Suppress", "OOF, AutoReply");
}

/* The whole mail, with the line ends of Unix. */
static void add_mail(Buffer *out, const Draft *draft, const char *to) {
    mail_start_library();
    GMimeMessage *mime = g_mime_message_new(true);
    set_headers(mime, draft, to);
    set_body(mime, draft);
    g_autofree char *text = g_mime_object_to_string(GMIME_OBJECT(mime), NULL);
    buffer_add(out, text);
    g_object_unref(mime);
}

/* SMTP. The `words` of a refusal are what follows its status. */

/* Postfix keeps its objections to the sender until the recipient has been named. */
static bool blames_sender(const char *words) {
    return scan_text(&words, " 5.1.7 ") || scan_text(&words, " 5.1.8 ") ||
           text_find_any(words, "sender address|sender verify|sender rejected");
}

/* Of the codes that RFC 3463 adds, only 5.1.x is about an address. Without such a code, the words
 * must leave no doubt. */
static bool blames_recipient(const char *words) {
    if (scan_text(&words, " 5."))
        return scan_text(&words, "1.");
    return text_find_any(words, "no such user|unknown user|user unknown|does not exist");
}

/* libcurl has one code for all of a server's refusals. Its `detail` begins with the command that
 * was refused, and the server's own answer says whether the refusal will last. */
static bool fail_refused(const Dialogue *dialogue, const char *detail, Outcome *outcome) {
    const char *words = buffer_text(&dialogue->refusal), *reason = dialogue_reason(dialogue);
    int64_t status;
    *outcome = (Outcome){0};
    if (!scan_number(&words, 999, &status) || status < 500)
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

static bool send_by_smtp(Post *post, const Buffer *mail, const char *from, const char *to,
                         Outcome *outcome) {
    AUTO(Dialogue) dialogue = {post, outcome, SETTING_MAIL_SMTP, {.limit = MAX_SMTP_REPLY}};
    char detail[CURL_ERROR_SIZE] = "";
    if (!dialogue_begin(&dialogue, settings_text(post->settings, SETTING_MAIL_SMTP)))
        return false;
    FILE *input = memory_check(fmemopen(mail->data, mail->length, "r"));
    struct curl_slist *recipients = memory_check(curl_slist_append(NULL, to));
    SET_OPTION(post, CURLOPT_MAIL_FROM, from);
    SET_OPTION(post, CURLOPT_MAIL_RCPT, recipients);
    SET_OPTION(post, CURLOPT_UPLOAD, 1L);
    SET_OPTION(post, CURLOPT_CRLF, 1L);
    SET_OPTION(post, CURLOPT_READDATA, input);
    SET_OPTION(post, CURLOPT_ERRORBUFFER, detail);
    bool sent = dialogue_perform(&dialogue);
    curl_slist_free_all(recipients);
    (void)fclose(input);

    CURLcode code = dialogue.code;
    bool refused = code == CURLE_SEND_ERROR || code == CURLE_WEIRD_SERVER_REPLY ||
                   code == CURLE_RECV_ERROR || code == CURLE_REMOTE_ACCESS_DENIED;
    if (refused && dialogue.refusal.length > 0)
        return fail_refused(&dialogue, detail, outcome);
    return sent;
}

/* sendmail */

static bool send_by_command(Post *post, const Buffer *mail, const char *to, Outcome *outcome) {
    ShellJob job = {.command = settings_text(post->settings, SETTING_MAIL_SENDMAIL),
                    .arguments = {to},
                    .input = mail,
                    .wants_errors = true,
                    .seconds = settings_number(post->settings, SETTING_TIMEOUT)};
    bool ran = shell_run(&job, &outcome->error);
    AUTO(Buffer) said = job.output;
    outcome->host_down = !ran;
    outcome->gone = job.status == NO_SUCH_USER;
    if (!ran)
        return FAIL_WRAP(&outcome->error, ERR_IO, "mail.sendmail");
    buffer_truncate(&said, strcspn(buffer_text(&said), "\n"));
    return job.status == 0 ||
           FAIL(&outcome->error, ERR_IO, "mail.sendmail: it exited with %d%s%.160s", job.status,
                said.length ? ": " : "", buffer_text(&said));
}

bool mail_send(Post *post, const Route *route, const Message *message, Outcome *outcome) {
    const Settings *settings = post->settings;
    const StoredMatch *match = message->match;
    const char *own = settings_text(settings, SETTING_MAIL_FROM);
    bool by_command = settings_text(settings, SETTING_MAIL_SENDMAIL);
    Error *error = &outcome->error;
    Address from;
    if (!own)
        return FAIL(
            error, ERR_BAD_SETTING,
            "your own address is not known; run 'grasshopper config set mail.from ADDRESS'");
    if (!by_command && !settings_text(settings, SETTING_MAIL_SMTP))
        return FAIL(error, ERR_BAD_SETTING,
                    "there is no way to send mail; set mail.smtp or "
                    "mail.sendmail, as 'man grasshopper-mail' shows");
    if (!address_parse(own, &from, error))
        return false;

    AUTO(Draft) draft = {message, from.text, token_of(message)};
    if (!message_add_code(&draft.code, message, post->store, SIZE_MAX, error))
        return false;
    if (message->guest && settings_text(settings, SETTING_LINK_PAGE)) {
        const Link *link = &match->links[seat_link(match, opponent(message->game.host))];
        if (link_exists(link))
            link_add_url(&draft.link, link, match, settings);
    }
    AUTO(Buffer) mail = {0};
    draft_write(&draft);
    add_mail(&mail, &draft, route->target);
    return by_command ? send_by_command(post, &mail, route->target, outcome)
                      : send_by_smtp(post, &mail, from.text, route->target, outcome);
}
