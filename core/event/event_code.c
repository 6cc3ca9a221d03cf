#include "core/event/event_code.h"

#include <inttypes.h>

#include "core/protocol/code.h"
#include "core/protocol/turn.h"
#include "core/text/decode.h"
#include "core/text/text.h"

static const char *sender_text(unsigned sender) {
    if (sender == NEWCOMER)
        return "new";
    return formatted("%u", sender == NO_ENTRANT ? 0 : sender + 1);
}

void event_code_write(const EventCode *code, const Event *event, const Key *key, Buffer *out) {
    bool is_organisers = code->sender == NO_ENTRANT;
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "grasshopper %d %s\nevent %s %s %s %" PRId64 "\nhas", TURN_FORMAT, VERSION,
                  event->id.text, sender_text(code->sender), key->public.text, code->time);
    for (unsigned i = 0; i < code->has_count; i++)
        buffer_printf(&text, " %u", code->has[i]);
    buffer_add_char(&text, '\n');
    if (code->away)
        buffer_printf(&text, "away %" PRId64 "\n", code->away);
    if (code->sender == NEWCOMER)
        buffer_printf(&text, "as %s\n", code->name);
    if (is_organisers)
        event_format(event, &text);
    buffer_add(&text, key_sign(key, text.data, text.length).text);
    code_wrap(out, &text);
}

bool event_code_is_in(const Buffer *bytes) {
    const char *line = strchr(buffer_text(bytes), '\n');
    return line && scan_text(&line, "\nevent ");
}

static bool scan_sender(const char **text, unsigned *sender) {
    unsigned number;
    *sender = NEWCOMER;
    if (scan_text(text, "new "))
        return true;
    if (!scan_unsigned(text, MAX_ENTRANTS, " ", &number))
        return false;
    *sender = number ? number - 1 : NO_ENTRANT;
    return true;
}

/* "event ID SENDER KEY TIME" */
static bool parse_envelope(EventCode *code, const char *line) {
    return line && scan_text(&line, "event ") && scan_hex(&line, code->event.text, ID_SIZE) &&
           scan_text(&line, " ") && scan_sender(&line, &code->sender) &&
           scan_key(&line, &code->key) && scan_text(&line, " ") &&
           parse_number(line, TIME_MAX, &code->time);
}

/* "has COUNT...", with a count for each game. */
static bool parse_has(EventCode *code, const char *line) {
    if (!line || !scan_text(&line, "has"))
        return false;
    while (code->has_count < MAX_GAMES && scan_text(&line, " ") &&
           scan_unsigned(&line, 2 * MAX_ENTRIES, "", &code->has[code->has_count]))
        code->has_count++;
    return !*line;
}

/* "away TIME", if that is the next line. */
static bool parse_away(EventCode *code, char **rest) {
    const char *line = *rest;
    if (!line || !scan_text(&line, "away "))
        return true;
    text_next_line(rest);
    return parse_number(line, TIME_MAX, &code->away);
}

/* "as NAME" */
static bool parse_name(EventCode *code, const char *line) {
    return line && scan_text(&line, "as ") && COPY_TEXT(code->name, line) &&
           player_check(code->name, IGNORED);
}

static bool fail_forged(Error *error, const char *problem) {
    error_set(error, ERR_FORGED, "the code of an event is forged or altered: %s", problem);
    return FAIL_HINT(error, "ask its sender for the output of 'grasshopper event code'");
}

bool event_code_parse(const Buffer *bytes, EventCode *code, Event *event, Error *error) {
    *code = (EventCode){0};
    AUTO(Buffer) lines = {0};
    char *rest = frame_open(bytes, "the code of an event", &lines, error);
    if (!rest)
        return false;
    if (!parse_envelope(code, text_next_line(&rest)) || !parse_has(code, text_next_line(&rest)) ||
        !parse_away(code, &rest) ||
        (code->sender == NEWCOMER && !parse_name(code, text_next_line(&rest))))
        return FAIL(error, ERR_BAD_CODE, "the code of an event is malformed");
    if (!frame_is_signed_by(bytes, &code->key))
        return fail_forged(error, "its signature does not fit");
    if (code->sender != NO_ENTRANT)
        return true;
    if (!event_parse(event, rest, error))
        return FAIL_WRAP(error, ERR_BAD_CODE, "the code of an event is malformed");
    if (!same_text(event->id.text, code->event.text))
        return fail_forged(error, "its list of players does not fit its id");
    return same_text(event->roster.key.text, code->key.text) ||
           fail_forged(error, "it is not signed by the organiser");
}
