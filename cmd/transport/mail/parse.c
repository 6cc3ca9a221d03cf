#include "cmd/transport/mail/parse.h"

#include <gmime/gmime.h>
#include <libxml/HTMLparser.h>

#include "cmd/transport/mail/compose.h"
#include "core/text/text.h"

enum {
    MAX_MAIL_DEPTH = 32,
    MAX_HEADER_LINES = 10000,
    MAX_HEADER_BYTES = MEGABYTE,
    MAX_HTML_BYTES = MEGABYTE,
};

/* Never NULL. */
static const char *header_of(GMimeMessage *message, const char *name) {
    const char *value = g_mime_object_get_header(GMIME_OBJECT(message), name);
    return value ? value : "";
}

static bool is_type(GMimeObject *part, const char *type, const char *subtype) {
    return g_mime_content_type_is_type(g_mime_object_get_content_type(part), type, subtype);
}

/* A parameter of the part's Content-Type. Never NULL. */
static const char *parameter_of(GMimeObject *part, const char *name) {
    const char *value = g_mime_object_get_content_type_parameter(part, name);
    return value ? value : "";
}

/* HTML, as the plain text that its sender's program could have written */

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
        bool is_space = !writer->preformatted && strchr("\r\n", *text);
        buffer_add_char(out, (char)(is_space ? ' ' : *text));
    }
}

static bool is_at_line_start(const Buffer *out) {
    size_t end = out->length;
    while (end > 0 && out->data[end - 1] == ' ')
        end--;
    return end == 0 || out->data[end - 1] == '\n';
}

static bool is_element(const xmlNode *node, const char *names) {
    return node->type == XML_ELEMENT_NODE && is_among((const char *)node->name, names);
}

static bool is_struck(const xmlNode *node) {
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        const xmlNode *value = attribute->children;
        if (value && value->content && text_find((const char *)value->content, "line-through"))
            return true;
    }
    return is_element(node, "del s strike");
}

/* `step` is 1 on the way into a node and -1 on the way out. */
static void cross(Writer *writer, const xmlNode *node, int step) {
    if (is_element(node, "blockquote h1 h2 h3 hr p pre table") ||
        (step > 0 && is_element(node, "br")) ||
        (is_element(node, "div li tr") && !is_at_line_start(writer->out)))
        buffer_add_char(writer->out, '\n');
    if (step > 0 && is_element(node, "hr"))
        add_words(writer, "________________________________");
    if (is_element(node, "blockquote"))
        writer->quoted += step;
    if (is_element(node, "pre"))
        writer->preformatted += step;
}

/* This is a loop and not a recursion, since the sender chooses how deep the tree is. */
static void walk(Writer *writer, const xmlNode *node) {
    while (node) {
        if (node->type == XML_TEXT_NODE && node->content)
            add_words(writer, (const char *)node->content);
        bool has_content = node->type == XML_ELEMENT_NODE && node->children;
        if (has_content && !writer->quoted && is_struck(node))
            writer->has_struck_text = true;
        cross(writer, node, 1);
        if (has_content && !is_element(node, "head script style title")) {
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

/* Adds the text of the first MAX_HTML_BYTES, with "> " before quoted lines. Returns whether the
 * writer has put a line through any of their own words. */
static bool add_html(Buffer *out, const char *html) {
    Writer writer = {out};
    int options = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                  HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC;
    htmlDocPtr document =
        htmlReadMemory(html, (int)strnlen(html, MAX_HTML_BYTES), NULL, "UTF-8", options);
    if (document)
        walk(&writer, document->children);
    xmlFreeDoc(document);
    buffer_add_char(out, '\n');
    return writer.has_struck_text;
}

/* The parts of a mail */

/* In format=flowed, a line that ends in a space goes on in the next one of the same quote depth. */
static void add_unflowed(Buffer *out, const char *text, bool drop_space) {
    size_t open_depth = SIZE_MAX; /* of a line that goes on */
    while (*text) {
        size_t depth = strspn(text, ">");
        const char *start = text + depth + (text[depth] == ' '), *end = text + strcspn(text, "\n");
        text = end + (*end == '\n');
        if (end > start && end[-1] == '\r')
            end--;
        bool is_signature = end - start == 3 && strncmp(start, "-- ", 3) == 0;
        bool flows = end > start && end[-1] == ' ' && !is_signature;
        if (depth != open_depth || is_signature)
            buffer_add(out, depth ? "\n> " : "\n");
        buffer_add_bytes(out, start, (size_t)(end - start) - (flows && drop_space));
        open_depth = flows ? depth : SIZE_MAX;
    }
}

/* The part's text, without its transfer encoding and in UTF-8. NULL where it is of another type,
 * or has no content. Free it with g_free. */
static char *text_of(GMimeObject *part, const char *subtype) {
    return is_type(part, "text", subtype) ? g_mime_text_part_get_text(GMIME_TEXT_PART(part)) : NULL;
}

static void read_text_part(Mail *mail, GMimeObject *part, bool attached) {
    g_autofree char *text = g_mime_text_part_get_text(GMIME_TEXT_PART(part));
    Buffer *all = &mail->all;
    size_t start = all->length;
    if (text && is_type(part, "text", "html"))
        add_html(all, text);
    else if (text && is_among(parameter_of(part, "format"), "flowed"))
        add_unflowed(all, text, is_among(parameter_of(part, "delsp"), "yes"));
    else if (text)
        buffer_add(all, text);
    buffer_add_char(all, '\n');
    if (is_type(part, "message", "*")) /* see mail_start_library */
        buffer_printf(&mail->report, "\n%s", all->data + start);
    else if (!attached && !g_mime_part_is_attachment(GMIME_PART(part)))
        buffer_add(&mail->words, all->data + start);
}

/* Of alternatives, the plain one says the same with the least room for doubt. Without one, we take
 * the last. */
static GMimeObject *choose_alternative(GMimeMultipart *parts) {
    GMimeObject *part = NULL;
    for (int i = 0; i < g_mime_multipart_get_count(parts); i++) {
        part = g_mime_multipart_get_part(parts, i);
        g_autofree char *text = text_of(part, "plain");
        if (text && text[strspn(text, " \t\r\n")])
            break;
    }
    return part;
}

/* `part` may be NULL. `attached` is true inside an attached mail. */
static void read_part(Mail *mail, GMimeObject *part, bool attached, int depth) {
    if (depth > MAX_MAIL_DEPTH) {
        mail->excess = "32 levels of parts";
    } else if (GMIME_IS_MESSAGE_PART(part)) {
        GMimeMessage *inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part));
        if (!inner)
            return;
        buffer_printf(&mail->all, "Message-ID: %s\nTo: %s\nSubject: %s\n",
                      header_of(inner, "Message-ID"), header_of(inner, "To"),
                      header_of(inner, "Subject"));
        read_part(mail, g_mime_message_get_mime_part(inner), true, depth + 1);
    } else if (GMIME_IS_MULTIPART(part)) {
        GMimeMultipart *parts = GMIME_MULTIPART(part);
        if (is_type(part, "multipart", "alternative"))
            read_part(mail, choose_alternative(parts), attached, depth + 1);
        else
            for (int i = 0; i < g_mime_multipart_get_count(parts); i++)
                read_part(mail, g_mime_multipart_get_part(parts, i), attached, depth + 1);
    } else if (GMIME_IS_TEXT_PART(part)) {
        read_text_part(mail, part, attached);
    }
}

/* The plain alternative does not show a line through a word, so every part in HTML is checked. */
static void look_for_struck_text(GMimeObject *parent, GMimeObject *part, void *context) {
    (void)parent;
    Mail *mail = context;
    g_autofree char *html = text_of(part, "html");
    AUTO(Buffer) text = {0};
    if (html && text_find_any(html, "<s>|<s |<strike|<del|line-through"))
        mail->has_struck_text |= add_html(&text, html);
}

/* Mail from machines. Few say so in the standard way, so each kind is known by several signs. */

/* The start of the subject up to a colon, as in "Re:"; or all of a subject that has no colon. It is
 * empty where that start is from our own subject. */
static const char *subject_label(GMimeMessage *message) {
    const char *subject = header_of(message, "Subject");
    const char *end = text_find_any(subject, ":|：");
    const char *label = formatted("%.*s", end ? (int)(end - subject) + 1 : 200, subject);
    return strstr(label, SUBJECT_WORD) ? "" : label;
}

/* The "report-type" of a multipart/report, which may be empty; NULL for any other mail. */
static const char *report_type(GMimeMessage *message) {
    GMimeObject *body = g_mime_message_get_mime_part(message);
    return body && is_type(body, "multipart", "report") ? parameter_of(body, "report-type") : NULL;
}

static bool has_automatic_header(const Mail *mail, GMimeMessage *message) {
    static const struct {
        const char *name, *words; /* without words, any value counts */
    } signs[] = {
        {"X-Autoreply"},
        {"X-Autorespond"},
        {"X-Autoreply-From"},
        {"X-Mail-Autoreply"},
        {"X-Autogenerated", "reply"},
        {"X-Apple-Action", "vacation"},
        {"Delivered-To", "autoresponder"},
        {"Precedence", "bulk|junk|list|auto_reply"},
        {"X-Precedence", "auto_reply"},
        {"Return-Path", "<>"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *value = header_of(message, signs[i].name);
        if (value[0] && (!signs[i].words || text_find_any(value, signs[i].words)))
            return true;
    }
    const char *submitted = header_of(message, "Auto-Submitted");
    if (submitted[0] && !scan_word(&submitted, "no"))
        return true;
    /* Exchange puts this header on its automatic replies, but also on what a rule in the host's own
     * mailbox has forwarded. */
    const char *rule_owner = header_of(message, "X-MS-Exchange-Inbox-Rules-Loop");
    return is_among(header_of(message, "X-Auto-Response-Suppress"), "all") &&
           (!rule_owner[0] || text_find(rule_owner, mail->from.text));
}

/* A guest may call a mail "Back from vacation", so words like that count only before a colon. */
static bool is_automatic_label(const char *label) {
    bool has_colon = text_find_any(label, ":|：");
    return text_find_any(label, "auto:|autoreply|auto reply|auto-reply|autoresponse|"
                                "auto response|auto-response|automatic reply|out of office|"
                                "out of the office|automatische antwort|abwesenheitsnotiz|"
                                "réponse automatique") ||
           (has_colon && text_find_any(label, "automat|automát|automaat|autosvar|otomatik|"
                                              "втоматич|втоответ|υτόματ|自動|自动|자동|vacation|"
                                              "abwesen|absen|afwezig|fuera de la oficina"));
}

static bool is_mail_system(const char *sender) {
    return scan_word(&sender, "mailer-daemon") || scan_word(&sender, "postmaster@");
}

static Returned judge_returned(const Mail *mail, GMimeMessage *message, const char *label) {
    const char *type = report_type(message), *sender = header_of(message, "From");
    if (type && type[0] && !text_find(type, "delivery-status"))
        return RETURNED_NO; /* a receipt or a complaint */
    if (type || mail->report.length > 0 || header_of(message, "X-Failed-Recipients")[0] ||
        is_mail_system(sender) || is_mail_system(mail->from.text))
        return RETURNED_YES;
    if (strstr(buffer_text(&mail->message_id), MESSAGE_ID_DOMAIN) || is_automatic_label(label))
        return RETURNED_NO;
    bool has_signs =
        !mail->from.text[0] || same_text(header_of(message, "Return-Path"), "<>") ||
        text_find_any(sender, "no-reply|noreply|no_reply|daemon|mailer|postmaster|post_master|"
                              "bounce|mail delivery|mail administrator|system administrator") ||
        text_find_any(label, "undeliver|not deliver|delivery|returned|failure|failed|mail error|"
                             "unzustellbar|non remis|no se puede entregar|onbestelbaar|配信不能");
    return has_signs ? RETURNED_PERHAPS : RETURNED_NO;
}

/* A standard report has one such field for each recipient. */
#define ACTION_FIELD "\nAction:"
#define FAILED_ACTION ACTION_FIELD "[ \t]*+(?!delayed|delivered|relayed|expanded)"

/* Only the words before the returned mail count, since the host may have written anything in it. */
static bool promises_retry(const char *text) {
    const char *end = text_find_any(text, "Received:|Message-ID:|" SUBJECT_WORD);
    if (end)
        text = formatted("%.*s", (int)(end - text), text);
    bool retries = text_find_any(
        text, "keep trying|continue to try|continue trying|will retry|be retried|being retried|"
              "will try again|attempts will continue|warning only|warning message only|"
              "only a warning|is delayed|been delayed|not yet been delivered|need to resend");
    bool gives_up = text_find_any(text, "permanent error|permanent fail|given up|giving up|gave up|"
                                        "not going to try|not be retried|no further attempts");
    return retries && !gives_up;
}

static bool is_no_failure(const Mail *mail, const char *label) {
    const char *all = buffer_text(&mail->all);
    const char *report = mail->report.length > 0 ? mail->report.data : all;
    if (text_find(report, ACTION_FIELD))
        return !g_regex_match_simple(FAILED_ACTION, report, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    return text_find_any(label, "delay|warning|deferred|successful|verzöger") ||
           promises_retry(all);
}

/* One mail */

static void read_sender(Mail *mail, GMimeMessage *message) {
    InternetAddressList *senders = g_mime_message_get_from(message);
    if (internet_address_list_length(senders) != 1)
        return;
    InternetAddress *sender = internet_address_list_get_address(senders, 0);
    if (!INTERNET_ADDRESS_IS_MAILBOX(sender))
        return;
    const char *name = internet_address_get_name(sender);
    COPY_TEXT(mail->from.text,
              internet_address_mailbox_get_idn_addr(INTERNET_ADDRESS_MAILBOX(sender)));
    if (name && text_is_clean(name))
        text_copy_cut(mail->sender_name, sizeof mail->sender_name, name);
}

static void read_times(Mail *mail, GMimeMessage *message) {
    GDateTime *date = g_mime_message_get_date(message);
    mail->date = date ? g_date_time_to_unix(date) : 0;
    /* Each server puts its Received line on top, with the time after the last semicolon. */
    const char *stamp = strrchr(header_of(message, "Received"), ';');
    g_autoptr(GDateTime) received = stamp ? g_mime_utils_header_decode_date(stamp + 1) : NULL;
    mail->received = received ? g_date_time_to_unix(received) : 0;
}

static void read_message(Mail *mail, GMimeMessage *message) {
    GMimeObject *body = g_mime_message_get_mime_part(message);
    const char *message_id = g_mime_message_get_message_id(message);
    buffer_add(&mail->message_id, message_id ? message_id : "");
    buffer_printf(&mail->thread, "%s\n%s\n%s\n", header_of(message, "Subject"),
                  header_of(message, "In-Reply-To"), header_of(message, "References"));
    read_sender(mail, message);
    read_times(mail, message);
    read_part(mail, body, false, 0);

    const char *label = subject_label(message);
    mail->returned = judge_returned(mail, message, label);
    mail->is_no_failure = mail->returned != RETURNED_NO && is_no_failure(mail, label);
    mail->automatic = mail->returned == RETURNED_YES || report_type(message) ||
                      has_automatic_header(mail, message) || is_automatic_label(label);
    if (!mail->automatic && body)
        g_mime_message_foreach(message, look_for_struck_text, mail);

    AUTO(Buffer) identity = {0};
    buffer_printf(&identity, "%s %s %s %s", mail->from.text, mail->message_id.data,
                  header_of(message, "Date"), mail->thread.data);
    text_add_tidy(&identity, buffer_text(&mail->words));
    mail->id = id_of(identity.data);
}

/* GMime takes a kilobyte for each part, header and address, and aborts when memory runs out. So we
 * first count every line that it could take for a header: those after the start of the mail, after
 * a boundary, or after other headers. Returns the limit that they pass, or NULL. */
static const char *find_excess(const char *at, const char *end) {
    size_t lines = 0, bytes = 0;
    bool in_header = true, after_header = false;
    while (at < end) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        size_t length = (size_t)((line_end ? line_end + 1 : end) - at);
        bool is_blank = at[0] == '\n' || (at[0] == '\r' && at[1] == '\n');
        bool is_field = after_header && memchr(at, ':', length);
        after_header = in_header && is_blank;
        in_header = !is_blank && (in_header || is_field || (at[0] == '-' && at[1] == '-'));
        if (in_header) {
            lines++;
            bytes += length;
        }
        at += length;
    }
    if (lines > MAX_HEADER_LINES)
        return "10000 parts and header lines";
    return bytes > MAX_HEADER_BYTES ? "1 MB of headers" : NULL;
}

/* False where the bytes are no mail. */
static bool parse(Mail *mail, const char *bytes, size_t length) {
    mail->excess = find_excess(bytes, bytes + length);
    if (mail->excess)
        return true;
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

void mail_release(Mail *mail) {
    buffer_release(&mail->message_id);
    buffer_release(&mail->thread);
    buffer_release(&mail->words);
    buffer_release(&mail->all);
    buffer_release(&mail->report);
}

/* A mail or an mbox */

static void say_nothing(const char *domain, GLogLevelFlags level, const char *text, void *context) {
    (void)domain, (void)level, (void)text, (void)context;
}

void mail_start_library(void) {
    static bool started;
    if (started)
        return;
    g_log_set_default_handler(say_nothing, NULL); /* GMime's complaints quote the sender's text */
    g_mime_init();
    /* A report's part for machines is read as any other text. */
    g_mime_object_register_type("message", "delivery-status", GMIME_TYPE_TEXT_PART);
    g_mime_object_register_type("message", "global-delivery-status", GMIME_TYPE_TEXT_PART);
    started = true;
}

bool looks_like_mail(const char *text) {
    bool has_sender = false, has_other_header = false;
    if (scan_text(&text, "From "))
        text += strcspn(text, "\n");
    scan_text(&text, "\n");
    while (*text && *text != '\r' && *text != '\n') {
        size_t name_length = strspn(text, ASCII_LETTERS ASCII_DIGITS "-_.");
        if (scan_word(&text, "from:"))
            has_sender = true;
        else if (name_length > 0 && text[name_length] == ':')
            has_other_header = true;
        else if (*text != ' ' && *text != '\t')
            return false;
        text += strcspn(text, "\n");
        scan_text(&text, "\n");
    }
    return has_sender && has_other_header;
}

/* The start of the mbox's next mail after `at`, or `end`. GMime's own splitting gives up at the
 * first mail that it cannot read. */
static const char *next_in_mbox(const char *at, const char *end) {
    while ((at = memchr(at, '\n', (size_t)(end - at)))) {
        at++;
        if (strncmp(at, "From ", strlen("From ")) == 0 && looks_like_mail(at))
            return at;
    }
    return end;
}

bool mail_each(const char *bytes, size_t length, bool (*visit)(void *context, Mail *mail),
               void *context) {
    const char *end = bytes + length;
    bool is_mbox = strncmp(bytes, "From ", strlen("From ")) == 0;
    mail_start_library();
    while (bytes < end) {
        STRING_SCOPE;
        AUTO(Mail) mail = {0};
        const char *next = is_mbox ? next_in_mbox(bytes, end) : end;
        bool is_mail = parse(&mail, bytes, (size_t)(next - bytes));
        mail.is_game_mail = mail.excess && g_strstr_len(bytes, next - bytes, SUBJECT_WORD);
        if (is_mail && !visit(context, &mail))
            return false;
        bytes = next;
    }
    return true;
}

/* Bounces */

/* Our Message-IDs end with the match's id and the domain, and a subject's tag has its start. */
#define ID_IN_MESSAGE_ID "([0-9a-f]{32})\\Q@" MESSAGE_ID_DOMAIN "\\E"
#define ID_IN_SUBJECT "\\Q" SUBJECT_TAG "\\E([0-9a-f]{8})(?![0-9a-f])"

static bool find_id(const char *pattern, const Buffer *text, Id *id) {
    g_autoptr(GRegex) regex = memory_check(g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, buffer_text(text), 0, &match))
        return false;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    return COPY_TEXT(id->text, digits);
}

bool bounce_find_match(const Mail *mail, Id *id) {
    return find_id(ID_IN_MESSAGE_ID, &mail->thread, id) ||
           find_id(ID_IN_MESSAGE_ID, &mail->all, id) || find_id(ID_IN_SUBJECT, &mail->thread, id) ||
           find_id(ID_IN_SUBJECT, &mail->all, id);
}
