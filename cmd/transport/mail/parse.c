#include "cmd/transport/mail/parse.h"
#include "cmd/transport/mail/compose.h"
#include "cmd/transport/mail/parse.h"
#include "core/base/buffer.h"
#include "core/base/scan.h"
#include "core/text/text.h"
#include <gmime/gmime.h>
#include <libxml/HTMLparser.h>
#include <strings.h>

/* A mail that has only HTML, as the plain text that its sender's program could have written. */

enum { MAX_HTML_BYTES = 1 << 20 };

/* `html` is UTF-8; only its first MAX_HTML_BYTES are read. Quoted lines begin with "> ". */
void html_add_text(Buffer *out, const char *html);

/* Whether its writer has put a line through any of their own words. */
bool html_has_struck_text(const char *html);

/* Telling mail that a machine sent from mail that a person wrote. Few machines say so in the
 * standard way, so each kind is known by several signs. */

/* Sets `automatic`, `returned` and `is_no_failure`, once the rest of the mail has been read. */
void robot_recognise(Mail *mail, GMimeMessage *message);

/* Never NULL. */
const char *header_of(GMimeMessage *message, const char *name);

typedef struct {
    Buffer *out;
    int quoted, preformatted; /* how many such elements we are in */
    bool has_struck_text;
} Writer;

static void add_words(const Writer *writer, const char *text) {
    Buffer *out = writer->out;
    for (; *text; text++) {
        if (writer->quoted && (out->length == 0 || out->data[out->length - 1] == '\n'))
            buffer_add(out, "> ");
        bool breaks = *text == '\n' || *text == '\r';
        buffer_add_char(out, (char)(breaks && !writer->preformatted ? ' ' : *text));
    }
}

static bool is_at_line_start(const Buffer *out) {
    size_t end = out->length;
    while (end > 0 && out->data[end - 1] == ' ')
        end--;
    return end == 0 || out->data[end - 1] == '\n';
}

static bool is_struck(const xmlNode *node) {
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (attribute->children && attribute->children->content &&
            text_find((const char *)attribute->children->content, "line-through"))
            return true;
    return is_among((const char *)node->name, "del s strike");
}

/* `step` is 1 on the way into an element and -1 on the way out. */
static void cross(Writer *writer, const xmlNode *node, int step) {
    const char *name = (const char *)node->name;
    if (node->type != XML_ELEMENT_NODE)
        return;
    if (is_among(name, "blockquote h1 h2 h3 hr p pre table") ||
        (step > 0 && is_among(name, "br")) ||
        (is_among(name, "div li tr") && !is_at_line_start(writer->out)))
        buffer_add_char(writer->out, '\n');
    if (step > 0 && is_among(name, "hr"))
        add_words(writer, "________________________________");
    writer->quoted += step * is_among(name, "blockquote");
    writer->preformatted += step * is_among(name, "pre");
    writer->has_struck_text |= !writer->quoted && node->children && is_struck(node);
}

/* A loop, since the sender chooses how deep the tree is. */
static void walk(Writer *writer, const xmlNode *root) {
    for (const xmlNode *node = root; node;) {
        if (node->type == XML_TEXT_NODE && node->content)
            add_words(writer, (const char *)node->content);
        cross(writer, node, 1);
        if (node->type == XML_ELEMENT_NODE && node->children &&
            !is_among((const char *)node->name, "head script style title")) {
            node = node->children;
            continue;
        }
        cross(writer, node, -1);
        while (!node->next && node->parent && node->parent->type == XML_ELEMENT_NODE) {
            node = node->parent;
            cross(writer, node, -1);
        }
        node = node->next;
    }
}

static void convert(Writer *writer, const char *html) {
    int options = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                  HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC;
    htmlDocPtr document =
        htmlReadMemory(html, (int)strnlen(html, MAX_HTML_BYTES), NULL, "UTF-8", options);
    if (document)
        walk(writer, document->children);
    xmlFreeDoc(document);
}

void html_add_text(Buffer *out, const char *html) {
    convert(&(Writer){.out = out}, html);
    buffer_add_char(out, '\n');
}

bool html_has_struck_text(const char *html) {
    AUTO(Buffer) text = {0};
    Writer writer = {.out = &text};
    if (text_find_any(html, "<s>|<s |<strike|<del|line-through"))
        convert(&writer, html);
    return writer.has_struck_text;
}

const char *header_of(GMimeMessage *message, const char *name) {
    const char *value = g_mime_object_get_header(GMIME_OBJECT(message), name);
    return value ? value : "";
}

/* What stands before a colon at the start of the subject, as "Re" does; or all of one without. */
static const char *subject_label(GMimeMessage *message) {
    const char *subject = header_of(message, "Subject");
    const char *end = text_find_any(subject, ":|：");
    const char *label = formatted("%.*s", end ? (int)(end - subject) + 1 : 200, subject);
    return strstr(label, SUBJECT_WORD) ? "" : label; /* it is our own */
}

/* The "report-type" of a multipart/report, which may be empty; NULL for any other mail. */
static const char *report_type(GMimeMessage *message) {
    GMimeObject *body = g_mime_message_get_mime_part(message);
    if (!body ||
        !g_mime_content_type_is_type(g_mime_object_get_content_type(body), "multipart", "report"))
        return NULL;
    const char *type = g_mime_object_get_content_type_parameter(body, "report-type");
    return type ? type : "";
}

/* Automatic replies */

static bool has_automatic_header(const Mail *mail, GMimeMessage *message) {
    static const char *const signs[][2] = {
        {"X-Autoreply", ""},
        {"X-Autorespond", ""},
        {"X-Autoreply-From", ""},
        {"X-Mail-Autoreply", ""},
        {"X-Autogenerated", "reply"},
        {"X-Apple-Action", "vacation"},
        {"Delivered-To", "autoresponder"},
        {"Precedence", "bulk|junk|list|auto_reply"},
        {"X-Precedence", "auto_reply"},
        {"Return-Path", "<>"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *value = header_of(message, signs[i][0]);
        if (value[0] && (!signs[i][1][0] || text_find_any(value, signs[i][1])))
            return true;
    }
    /* Exchange also marks what a rule in the host's own mailbox has forwarded. */
    const char *rule_owner = header_of(message, "X-MS-Exchange-Inbox-Rules-Loop");
    const char *submitted = header_of(message, "Auto-Submitted");
    return (submitted[0] && !scan_word(&submitted, "no")) ||
           (is_among(header_of(message, "X-Auto-Response-Suppress"), "all") &&
            (!rule_owner[0] || text_find(rule_owner, mail->from.text)));
}

/* A guest may call a mail "Back from vacation", so words like that count only in a label. */
static bool has_automatic_subject(GMimeMessage *message) {
    const char *label = subject_label(message);
    bool has_colon = text_find_any(label, ":|：");
    return text_find_any(label, "auto:|autoreply|auto reply|auto-reply|autoresponse|"
                                "auto response|auto-response|automatic reply|out of office|"
                                "out of the office|automatische antwort|abwesenheitsnotiz|"
                                "réponse automatique") ||
           (has_colon && text_find_any(label, "automat|automát|automaat|autosvar|otomatik|"
                                              "втоматич|втоответ|υτόματ|自動|自动|자동|vacation|"
                                              "abwesen|absen|afwezig|fuera de la oficina"));
}

/* Returned mail */

static Returned judge_returned(const Mail *mail, GMimeMessage *message) {
    static const char *const daemons[] = {"mailer-daemon", "postmaster@"};
    const char *type = report_type(message), *sender = header_of(message, "From");
    if (type && type[0] && !text_find(type, "delivery-status"))
        return RETURNED_NO; /* a receipt or a complaint */
    if (type || mail->report.length > 0 || header_of(message, "X-Failed-Recipients")[0] ||
        starts_with_any(sender, daemons, COUNT_OF(daemons)) ||
        starts_with_any(mail->from.text, daemons, COUNT_OF(daemons)))
        return RETURNED_YES;
    if (strstr(buffer_text(&mail->message_id), MESSAGE_ID_DOMAIN) || has_automatic_subject(message))
        return RETURNED_NO;
    bool has_signs =
        !mail->from.text[0] || strcmp(header_of(message, "Return-Path"), "<>") == 0 ||
        text_find_any(sender, "no-reply|noreply|no_reply|daemon|mailer|postmaster|post_master|"
                              "bounce|mail delivery|mail administrator|system administrator") ||
        text_find_any(subject_label(message),
                      "undeliver|not deliver|delivery|returned|failure|failed|mail error|"
                      "unzustellbar|non remis|no se puede entregar|onbestelbaar|配信不能");
    return has_signs ? RETURNED_PERHAPS : RETURNED_NO;
}

/* A report has one such field for each recipient. */
#define ACTION_FIELD "\nAction:"

static bool actions_leave_hope(const char *report) {
    static const char *const hopeful[] = {"delayed", "delivered", "relayed", "expanded"};
    for (const char *at = report; (at = text_find(at, ACTION_FIELD));) {
        at += strlen(ACTION_FIELD);
        at += strspn(at, " \t");
        if (!starts_with_any(at, hopeful, COUNT_OF(hopeful)))
            return false;
    }
    return true;
}

/* The returned mail, in which the host may have written anything, is left out. */
static bool text_leaves_hope(const char *text) {
    const char *end = text_find_any(text, "Received:|Message-ID:|" SUBJECT_WORD);
    const char *hope = text_find_any(
        text, "keep trying|continue to try|continue trying|will retry|be retried|being retried|"
              "will try again|attempts will continue|warning only|warning message only|"
              "only a warning|is delayed|been delayed|not yet been delivered|need to resend");
    const char *despair =
        text_find_any(text, "permanent error|permanent fail|given up|giving up|gave up|"
                            "not going to try|not be retried|no further attempts");
    return hope && (!end || hope < end) && !(despair && (!end || despair < end));
}

static bool is_no_failure(const Mail *mail, GMimeMessage *message) {
    const char *all = buffer_text(&mail->all);
    const char *report = mail->report.length > 0 ? buffer_text(&mail->report) : all;
    if (text_find(report, ACTION_FIELD))
        return actions_leave_hope(report);
    return text_find_any(subject_label(message), "delay|warning|deferred|successful|verzöger") ||
           text_leaves_hope(all);
}

void robot_recognise(Mail *mail, GMimeMessage *message) {
    mail->returned = judge_returned(mail, message);
    mail->is_no_failure = mail->returned != RETURNED_NO && is_no_failure(mail, message);
    mail->automatic = mail->returned == RETURNED_YES || report_type(message) ||
                      has_automatic_header(mail, message) || has_automatic_subject(message);
}

enum { MAX_MAIL_DEPTH = 32, MAX_HEADER_LINES = 10000, MAX_HEADER_BYTES = 1 << 20 };

static void say_nothing(const char *domain, GLogLevelFlags level, const char *text, void *context) {
    (void)domain, (void)level, (void)text, (void)context;
}

void mail_start_library(void) {
    static bool started;
    if (started)
        return;
    g_log_set_default_handler(say_nothing, NULL); /* its complaints quote the sender's text */
    g_mime_init();
    started = true;
}

bool looks_like_mail(const char *text) {
    bool has_sender = false, has_more = false;
    if (strncmp(text, "From ", strlen("From ")) == 0)
        text += strcspn(text, "\n");
    for (text += *text == '\n'; *text && *text != '\r' && *text != '\n'; text += *text == '\n') {
        size_t name = strspn(text, ASCII_LETTERS ASCII_DIGITS "-_.");
        if (*text != ' ' && *text != '\t' && (name == 0 || text[name] != ':'))
            return false;
        bool sender = scan_word(&text, "from:");
        has_sender |= sender;
        has_more |= !sender && name > 0;
        text += strcspn(text, "\n");
    }
    return has_sender && has_more;
}

/* Parts */

static bool is_type(GMimeObject *part, const char *type, const char *subtype) {
    return g_mime_content_type_is_type(g_mime_object_get_content_type(part), type, subtype);
}

static bool has_parameter(GMimeObject *part, const char *name, const char *value) {
    const char *given = g_mime_object_get_content_type_parameter(part, name);
    return given && strcasecmp(given, value) == 0;
}

/* In format=flowed, a line that ends in a space goes on in the next one of the same quote depth. */
static void add_unflowed(Buffer *out, const char *text, bool drop_space) {
    size_t open_depth = SIZE_MAX; /* of a line that goes on */
    while (*text) {
        size_t depth = strspn(text, ">"), length = strcspn(text, "\n");
        const char *start = text + depth + (text[depth] == ' '), *end = text + length;
        text = end + (*end == '\n');
        end -= end > start && end[-1] == '\r';
        bool is_signature = end - start == 3 && strncmp(start, "-- ", 3) == 0;
        bool flows = end > start && end[-1] == ' ' && !is_signature;
        if (depth != open_depth || is_signature)
            buffer_add(out, depth ? "\n> " : "\n");
        buffer_add_bytes(out, start, (size_t)(end - start) - (flows && drop_space));
        open_depth = flows ? depth : SIZE_MAX;
    }
}

/* Without its transfer encoding, and in UTF-8 if it says what it is in. Free with g_free. */
static char *decode(GMimePart *part) {
    GMimeDataWrapper *content = g_mime_part_get_content(part);
    if (!content)
        return NULL;
    if (GMIME_IS_TEXT_PART(part))
        return g_mime_text_part_get_text(GMIME_TEXT_PART(part));
    GMimeStream *stream = g_mime_stream_mem_new();
    g_mime_data_wrapper_write_to_stream(content, stream);
    const GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
    char *text = g_strndup((const char *)bytes->data, bytes->len);
    g_object_unref(stream);
    return text;
}

static void add_text(Buffer *out, GMimeObject *part) {
    char *text = decode(GMIME_PART(part));
    if (text && is_type(part, "text", "html"))
        html_add_text(out, text);
    else if (text && has_parameter(part, "format", "flowed"))
        add_unflowed(out, text, has_parameter(part, "delsp", "yes"));
    else if (text)
        buffer_add(out, text);
    buffer_add_char(out, '\n');
    g_free(text);
}

static void read_leaf(Mail *mail, GMimeObject *part, bool attached) {
    size_t start = mail->all.length;
    bool is_report = is_type(part, "message", "delivery-status") ||
                     is_type(part, "message", "global-delivery-status");
    if (!is_report && !is_type(part, "text", "*"))
        return;
    add_text(&mail->all, part);
    const char *text = buffer_text(&mail->all) + start;
    if (is_report)
        buffer_printf(&mail->report, "\n%s", text);
    else if (!attached && !g_mime_part_is_attachment(GMIME_PART(part)))
        buffer_add(&mail->words, text);
}

/* Of alternatives, the plain one says the same with the least room for doubt. */
static GMimeObject *choose_alternative(GMimeMultipart *parts) {
    int count = g_mime_multipart_get_count(parts);
    for (int i = 0; i < count; i++) {
        GMimeObject *part = g_mime_multipart_get_part(parts, i);
        char *text =
            GMIME_IS_PART(part) && is_type(part, "text", "plain") ? decode(GMIME_PART(part)) : NULL;
        bool has_words = text && text[strspn(text, " \t\r\n")];
        g_free(text);
        if (has_words)
            return part;
    }
    return count > 0 ? g_mime_multipart_get_part(parts, count - 1) : NULL;
}

/* The plain alternative loses the line through a word, so each part in HTML is looked at. */
static void look_for_struck_text(GMimeObject *parent, GMimeObject *part, void *context) {
    (void)parent;
    Mail *mail = context;
    char *html =
        GMIME_IS_PART(part) && is_type(part, "text", "html") ? decode(GMIME_PART(part)) : NULL;
    mail->has_struck_text |= html && html_has_struck_text(html);
    g_free(html);
}

static void read_part(Mail *mail, GMimeObject *part, bool attached, int depth) {
    if (depth > MAX_MAIL_DEPTH)
        mail->excess = "32 levels of parts";
    if (!part || depth > MAX_MAIL_DEPTH)
        return;
    if (GMIME_IS_MESSAGE_PART(part)) {
        GMimeMessage *inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
        if (!inner)
            return;
        buffer_printf(&mail->all, "Message-ID: %s\nTo: %s\nSubject: %s\n",
                      header_of(inner, "Message-ID"), header_of(inner, "To"),
                      header_of(inner, "Subject"));
        read_part(mail, g_mime_message_get_mime_part(inner), true, depth + 1);
    } else if (GMIME_IS_MULTIPART(part) && is_type(part, "multipart", "alternative")) {
        read_part(mail, choose_alternative(GMIME_MULTIPART(part)), attached, depth + 1);
    } else if (GMIME_IS_MULTIPART(part)) {
        for (int i = 0; i < g_mime_multipart_get_count(GMIME_MULTIPART(part)); i++)
            read_part(mail, g_mime_multipart_get_part(GMIME_MULTIPART(part), i), attached,
                      depth + 1);
    } else if (GMIME_IS_PART(part)) {
        read_leaf(mail, part, attached);
    }
}

/* Headers */

static void read_sender(Mail *mail, GMimeMessage *message) {
    InternetAddressList *senders = g_mime_message_get_from(message);
    InternetAddress *sender = internet_address_list_length(senders) == 1
                                  ? internet_address_list_get_address(senders, 0)
                                  : NULL;
    if (!sender || !INTERNET_ADDRESS_IS_MAILBOX(sender))
        return;
    const char *name = internet_address_get_name(sender);
    copy_text(mail->from.text, sizeof mail->from.text,
              internet_address_mailbox_get_idn_addr(INTERNET_ADDRESS_MAILBOX(sender)));
    if (name && text_is_clean(name))
        text_copy_cut(mail->sender_name, sizeof mail->sender_name, name);
}

/* Each server puts its line on top, with the time after the last semicolon. */
static Time time_received(GMimeMessage *message) {
    const char *stamp = strrchr(header_of(message, "Received"), ';');
    GDateTime *date = stamp ? g_mime_utils_header_decode_date(stamp + 1) : NULL;
    Time time = date ? g_date_time_to_unix(date) : 0;
    if (date)
        g_date_time_unref(date);
    return time;
}

static void read_message(Mail *mail, GMimeMessage *message) {
    const char *message_id = g_mime_message_get_message_id(message);
    AUTO(Buffer) identity = {0};
    GDateTime *date = g_mime_message_get_date(message);
    mail->date = date ? g_date_time_to_unix(date) : 0;
    read_sender(mail, message);
    read_part(mail, g_mime_message_get_mime_part(message), false, 0);
    buffer_add(&mail->message_id, message_id ? message_id : "");
    buffer_printf(&mail->thread, "%s\n%s\n%s\n", header_of(message, "Subject"),
                  header_of(message, "In-Reply-To"), header_of(message, "References"));
    mail->received = time_received(message);
    robot_recognise(mail, message);
    if (!mail->automatic && g_mime_message_get_mime_part(message))
        g_mime_message_foreach(message, look_for_struck_text, mail);
    buffer_printf(&identity, "%s %s %s %s", mail->from.text, buffer_text(&mail->message_id),
                  header_of(message, "Date"), buffer_text(&mail->thread));
    text_add_tidy(&identity, buffer_text(&mail->words));
    mail->id = id_of(buffer_text(&identity));
}

void mail_release(Mail *mail) {
    buffer_release(&mail->message_id);
    buffer_release(&mail->thread);
    buffer_release(&mail->words);
    buffer_release(&mail->all);
    buffer_release(&mail->report);
}

/* GMime takes a kilobyte for each part, header and address, and aborts when memory runs out. So all
 * that it could take for headers is counted first: all after the start, a boundary or headers. */
static const char *find_excess(const char *at, const char *end) {
    size_t lines = 0, bytes = 0;
    bool in_header = true, after_header = false;
    for (const char *next; at < end; at = next) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        next = line_end ? line_end + 1 : end;
        bool is_blank = at[0] == '\n' || (at[0] == '\r' && at[1] == '\n');
        bool is_field = after_header && memchr(at, ':', (size_t)(next - at));
        after_header = in_header && is_blank;
        in_header = !is_blank && (in_header || is_field || (at[0] == '-' && at[1] == '-'));
        lines += in_header;
        bytes += in_header ? (size_t)(next - at) : 0;
    }
    return lines > MAX_HEADER_LINES   ? "10000 parts and header lines"
           : bytes > MAX_HEADER_BYTES ? "1 MB of headers"
                                      : NULL;
}

/* False where it is no mail. */
static bool parse(Mail *mail, const char *bytes, size_t length) {
    GMimeStream *stream = g_mime_stream_mem_new_with_buffer(bytes, length);
    GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);
    if (message) {
        read_message(mail, message);
        g_object_unref(message);
    }
    g_object_unref(parser);
    g_object_unref(stream);
    return message != NULL;
}

static bool read_one(const char *bytes, size_t length, bool (*visit)(void *, Mail *),
                     void *context) {
    AUTO(Mail) mail = {.excess = find_excess(bytes, bytes + length)};
    bool is_mail = mail.excess || parse(&mail, bytes, length);
    mail.is_game_mail = mail.excess && g_strstr_len(bytes, (gssize)length, SUBJECT_WORD);
    return !is_mail || visit(context, &mail);
}

/* The start of the mbox's next mail after `at`, or `end`. GMime's own splitting gives up at the
 * first mail that it cannot read. */
static const char *next_in_mbox(const char *at, const char *end) {
    static const char mark[] = "\nFrom ";
    for (at++; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        if ((size_t)(end - at) > strlen(mark) && memcmp(at, mark, strlen(mark)) == 0 &&
            looks_like_mail(at + 1))
            return at + 1;
    return end;
}

bool mail_each(const char *bytes, size_t length, bool (*visit)(void *context, Mail *mail),
               void *context) {
    const char *end = bytes + length;
    bool is_mbox = strncmp(bytes, "From ", strlen("From ")) == 0, ok = true;
    mail_start_library();
    for (const char *next; ok && bytes < end; bytes = next) {
        next = is_mbox ? next_in_mbox(bytes, end) : end;
        ok = read_one(bytes, (size_t)(next - bytes), visit, context);
    }
    return ok;
}
