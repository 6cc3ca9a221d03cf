#include "cmd/transport/mail/folder_name.h"

#include <glib.h>

#include "core/base/scan.h"
#include "core/text/text.h"

/* IMAP's modified UTF-7: UTF-16 in base64, between & and -. It empties `run`. */
static void add_run(Buffer *out, Buffer *run) {
    gsize length = 0;
    gchar *units = run->length
                       ? g_convert(buffer_text(run), -1, "UTF-16BE", "UTF-8", NULL, &length, NULL)
                       : NULL;
    if (units) {
        gchar *letters = g_strdelimit(g_base64_encode((const guchar *)units, length), "/", ',');
        buffer_printf(out, "&%.*s-", (int)strcspn(letters, "="), letters);
        g_free(letters);
    }
    g_free(units);
    buffer_release(run);
}

void folder_name_add_encoded(Buffer *out, const char *written) {
    Buffer run = {0};
    for (const char *at = written; *at; at++) {
        bool is_escape = at[0] == '%' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
        int byte = is_escape ? g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2])
                             : (unsigned char)*at;
        at += is_escape ? 2 : 0;
        if (byte < ' ' || byte > '~') {
            buffer_add_char(&run, (char)byte);
            continue;
        }
        add_run(out, &run);
        buffer_printf(out, "%c%s", byte, byte == '&' && !is_escape ? "-" : "");
    }
    add_run(out, &run);
}

/* Any part of it may say so, as in "INBOX.Spam", "Junk E-mail" or "Archives/2026". */
bool folder_name_is_spare(const char *name) {
    if (text_equal_folded(name, "INBOX") || text_find(name, "All Mail"))
        return true;
    for (char word[16]; *name; name += strcspn(name, "./ ")) {
        name += strspn(name, "./ ");
        const char *at = name;
        if (scan_until(&at, "./ ", word, sizeof word) &&
            is_among(word, "junk spam bulk archive archives"))
            return true;
    }
    return false;
}

/* A word, or a text in quotes. Returns what follows. */
static const char *add_string(Buffer *out, const char *at) {
    if (*at != '"') {
        buffer_add_bytes(out, at, strcspn(at, " "));
        return at + strcspn(at, " ");
    }
    for (at++; *at && *at != '"'; at++) {
        at += at[0] == '\\' && at[1];
        buffer_add_char(out, *at);
    }
    return at + (*at == '"');
}

/* As in: * LIST (\HasNoChildren \Junk) "/" "[Gmail]/Spam" */
bool folder_name_add_listed(Buffer *out, const char *line) {
    if (!scan_word(&line, "* list (") || !strstr(line, ") "))
        return false;
    const char *rest = strstr(line, ") ");
    const char *uses = formatted("%.*s ", (int)(rest - line), line);
    AUTO(Buffer) separator = {0};
    rest = add_string(&separator, rest + 2);
    if (!scan_text(&rest, " ") || *rest == '{' || text_find_any(uses, "\\Noselect |\\NonExistent "))
        return false;
    add_string(out, rest);
    return text_find_any(uses, "\\Junk |\\Archive |\\All ") ||
           folder_name_is_spare(buffer_text(out));
}
