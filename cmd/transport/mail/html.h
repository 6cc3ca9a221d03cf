/* A mail that has only HTML, as the plain text that its sender's program could have written. */
#ifndef CMD_TRANSPORT_MAIL_HTML_H
#define CMD_TRANSPORT_MAIL_HTML_H

#include "core/base/buffer.h"

enum { MAX_HTML_BYTES = 1 << 20 };

/* `html` is UTF-8; only its first MAX_HTML_BYTES are read. Quoted lines begin with "> ". */
void html_add_text(Buffer *out, const char *html);

/* Whether its writer has put a line through any of their own words. */
bool html_has_struck_text(const char *html);

#endif
