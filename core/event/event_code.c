#include "core/event/event_code.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/base/version.h"
#include "core/protocol/code.h"
#include "core/protocol/turn.h"
#include "core/text/decode.h"

void event_code_write(const EventCode *letter, const Event *event, const Key *key, Buffer *code) {
    bool is_organisers = letter->sender == NO_ENTRANT;
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "grasshopper %d %s\nevent %s %u %s %" PRId64 "\nhas", EVENT_CODE_FORMAT,
                  VERSION, event->id.text, is_organisers ? 0 : letter->sender + 1, key->public.text,
                  letter->time);
    for (unsigned i = 0; i < letter->has_count; i++)
        buffer_printf(&text, " %u", letter->has[i]);
    buffer_add_char(&text, '\n');
    if (is_organisers)
        event_format(event, &text);
    buffer_add(&text, key_sign(key, buffer_text(&text), text.length).text);
    code_wrap(code, &text);
}

bool event_code_is_in(const Buffer *bytes) {
    const char *line = strchr(buffer_text(bytes), '\n');
    return line && scan_text(&line, "\nevent ");
}

static bool parse_envelope(EventCode *letter, const char *line) {
    int64_t sender = 0;
    bool ok = line && scan_text(&line, "event ") && scan_hex(&line, letter->event.text, ID_SIZE) &&
              scan_text(&line, " ") && scan_field(&line, MAX_ENTRANTS, " ", &sender) &&
              scan_key(&line, &letter->key) && scan_text(&line, " ") &&
              parse_number(line, TIME_MAX, &letter->time);
    letter->sender = sender ? (unsigned)sender - 1 : NO_ENTRANT;
    return ok;
}

static bool parse_has(EventCode *letter, const char *line) {
    int64_t count;
    if (!line || !scan_text(&line, "has"))
        return false;
    while (letter->has_count < MAX_GAMES && scan_text(&line, " ") &&
           scan_number(&line, (int64_t)2 * MAX_ENTRIES, &count))
        letter->has[letter->has_count++] = (unsigned)count;
    return !*line;
}

static bool fail_forged(Error *error, const char *problem) {
    error_set(error, ERR_FORGED, "the code of an event is forged or altered: %s", problem);
    return FAIL_HINT(error, "ask its sender for the output of 'grasshopper event code'");
}

static bool parse_event(const EventCode *letter, Event *event, char *text, Error *error) {
    if (!event_parse(event, text, error))
        return FAIL_WRAP(error, ERR_BAD_CODE, "the code of an event is malformed");
    if (strcmp(event->id.text, letter->event.text) != 0)
        return fail_forged(error, "its roster does not fit its id");
    return strcmp(event->roster.key.text, letter->key.text) == 0 ||
           fail_forged(error, "it is not signed by the organiser");
}

/* `text` is all but the signature, and is cut up. */
static bool parse_text(const Buffer *bytes, Buffer *text, EventCode *letter, Event *event,
                       Error *error) {
    char *rest = text->data;
    if (strlen(buffer_text(text)) != text->length || !text_next_line(&rest) ||
        !parse_envelope(letter, text_next_line(&rest)) || !parse_has(letter, text_next_line(&rest)))
        return FAIL(error, ERR_BAD_CODE, "the code of an event is malformed");
    if (!key_verify(letter->key.text, bytes->data + text->length, bytes->data, text->length))
        return fail_forged(error, "its signature does not fit");
    return letter->sender != NO_ENTRANT || parse_event(letter, event, rest, error);
}

bool event_code_parse(const Buffer *bytes, EventCode *letter, Event *event, Error *error) {
    AUTO(Buffer) text = {0};
    *letter = (EventCode){0};
    if (!turn_check_version(buffer_text(bytes), error))
        return false;
    if (bytes->length <= SIGNATURE_LENGTH)
        return FAIL(error, ERR_BAD_CODE, "the code of an event has no signature");
    buffer_add_bytes(&text, bytes->data, bytes->length - SIGNATURE_LENGTH);
    return parse_text(bytes, &text, letter, event, error);
}
