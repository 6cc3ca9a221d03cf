#include "cmd/transport/mail/dialogue.h"

#include "core/base/scan.h"
#include "core/text/text.h"

void dialogue_release(Dialogue *dialogue) {
    buffer_release(&dialogue->reply.data);
    buffer_release(&dialogue->transcript);
    buffer_release(&dialogue->refusal);
}

/* SMTP repeats its codes on each line of an answer, as in "550-5.4.5 ". */
static void note_smtp_line(Dialogue *dialogue, const char *line) {
    bool continues = line[3] == '-';
    const char *words = line + 3 + (line[3] != '\0');
    if (dialogue->continues) {
        size_t code = strspn(words, ASCII_DIGITS ".");
        words += words[code] == ' ' && code > 2 ? code : 0;
    } else {
        buffer_truncate(&dialogue->refusal, 0);
        buffer_add_bytes(&dialogue->refusal, line, 3);
    }
    if (dialogue->refusal.length < REASON_BYTES)
        buffer_printf(&dialogue->refusal, " %s", words);
    dialogue->continues = continues;
}

static void note_imap_line(Dialogue *dialogue, const char *line) {
    line += strspn(line, ASCII_LETTERS ASCII_DIGITS);
    if (!scan_text(&line, " NO ") && !scan_text(&line, " BAD "))
        return;
    buffer_truncate(&dialogue->refusal, 0);
    buffer_add(&dialogue->refusal, line);
}

size_t dialogue_note_line(char *bytes, size_t size, size_t count, void *context) {
    Dialogue *dialogue = context;
    size_t length = size * count;
    const char *line = formatted("%.*s", (int)(length < 1000 ? length : 1000), bytes);
    if (dialogue->keeps_transcript && dialogue->transcript.length < dialogue->reply.limit)
        buffer_add_bytes(&dialogue->transcript, bytes, length);
    else if (strspn(line, ASCII_DIGITS) == 3 && line[0] >= '4')
        note_smtp_line(dialogue, line);
    else
        note_imap_line(dialogue, line);
    return length;
}

bool dialogue_says_later(const Dialogue *dialogue) {
    const char *words = buffer_text(&dialogue->refusal);
    return words[0] == '4' || text_find_any(words, "[UNAVAILABLE]|[INUSE]|[LIMIT]");
}
