/* A notice as one mail to one address, so that each address fails or succeeds by itself. */
#include <gmime/gmime.h>

#include "cmd/transport/mail/account.h"
#include "cmd/transport/mail/compose.h"
#include "cmd/transport/mail/parse.h"
#include "cmd/transport/mail/thread.h"
#include "cmd/view/link_text.h"
#include "cmd/view/picture.h"
#include "store/match/seat.h"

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
