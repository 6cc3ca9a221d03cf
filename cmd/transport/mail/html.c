#include "cmd/transport/mail/html.h"

#include <libxml/HTMLparser.h>

#include "core/base/scan.h"
#include "core/text/text.h"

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
