#include "core/match/header.h"

#include <stdio.h>
#include <string.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"

/* A new field goes at the end and is left out by default, so that no identity changes. Signed text
 * cannot pass over a field, so it also needs a new format, for the matches that use it. */
typedef enum {
    RULES,
    KIND,
    WHITE_NAME,
    BLACK_NAME,
    START,
    CREATED,
    NONCE,
    HOST,
    HOST_KEY,
    FOLLOWS,
    CONTINUES,
    CLOCK,
    LEAVE,
    AUTO_PASS,
    ENGINE_ALLOWED,
} Field;

static const char *const field_names[] = {
    [RULES] = "rules",      [KIND] = "kind",           [WHITE_NAME] = "white",
    [BLACK_NAME] = "black", [START] = "start",         [CREATED] = "created",
    [NONCE] = "nonce",      [HOST] = "host",           [HOST_KEY] = "host-key",
    [FOLLOWS] = "follows",  [CONTINUES] = "continues", [CLOCK] = "clock",
    [LEAVE] = "leave",      [AUTO_PASS] = "auto-pass", [ENGINE_ALLOWED] = "engine-allowed",
};

static const Field last_field_of_format[] = {[1] = ENGINE_ALLOWED};

static const char *const kind_names[] = {
    [MATCH_LOCAL] = "local", [MATCH_REMOTE] = "remote", [MATCH_GUEST] = "guest"};

static bool write_field(const Header *header, Field field, char *out, size_t size) {
    switch (field) {
    case RULES:
        return snprintf(out, size, "%d", RULES_VERSION) > 0;
    case KIND:
        return copy_text(out, size, kind_names[header->kind]);
    case WHITE_NAME:
    case BLACK_NAME:
        return copy_text(out, size, header->players[field == WHITE_NAME ? WHITE : BLACK]);
    case START:
        return copy_text(out, size, position_text(&header->start).text);
    case CREATED:
        return copy_text(out, size, timestamp_text(header->created).text);
    case NONCE:
        return copy_text(out, size, header->nonce);
    case HOST:
        return copy_text(out, size, header->host == NOBODY ? "" : side_name(header->host));
    case HOST_KEY:
        return copy_text(out, size, header->host_key);
    case FOLLOWS:
        return copy_text(out, size, header->follows);
    case CONTINUES:
        return copy_text(out, size, header->continues ? "yes" : "");
    case CLOCK:
        return copy_text(out, size, control_text(header->clock).text);
    case LEAVE:
        return header->leave_days == USUAL_LEAVE_DAYS
                   ? copy_text(out, size, "")
                   : snprintf(out, size, "%d", (int)header->leave_days) > 0;
    case AUTO_PASS:
        return copy_text(out, size, header->auto_pass ? "yes" : "");
    case ENGINE_ALLOWED:
        return copy_text(out, size, header->engine_allowed ? "yes" : "");
    }
    return false;
}

bool header_field(const Header *header, unsigned index, HeaderField *field) {
    if (index >= COUNT_OF(field_names))
        return false;
    field->name = field_names[index];
    return write_field(header, (Field)index, field->value, sizeof field->value);
}

Header header_blank(void) {
    return (Header){.host = NOBODY, .leave_days = USUAL_LEAVE_DAYS};
}

static bool read_id(const char *value, char out[static ID_SIZE]) {
    return strspn(value, HEX_DIGITS) == ID_SIZE - 1 && copy_text(out, ID_SIZE, value);
}

static bool read_switch(const char *value, bool *on) {
    *on = strcmp(value, "yes") == 0;
    return *on;
}

static bool read_field(Header *header, Field field, const char *value) {
    Error ignored;
    int kind = find_word(value, kind_names, COUNT_OF(kind_names));
    int64_t version;
    switch (field) {
    case RULES:
        return parse_number(value, RULES_VERSION, &version) && version == RULES_VERSION;
    case KIND:
        header->kind = kind < 0 ? MATCH_LOCAL : (MatchKind)kind;
        return kind >= 0;
    case WHITE_NAME:
    case BLACK_NAME:
        return copy_text(header->players[field == WHITE_NAME ? WHITE : BLACK], PLAYER_SIZE, value);
    case START:
        return position_parse(value, &header->start, &ignored);
    case CREATED:
        return timestamp_parse(value, &header->created);
    case NONCE:
        return read_id(value, header->nonce);
    case HOST:
        return side_parse(value, &header->host);
    case HOST_KEY:
        return strspn(value, ASCII_LETTERS ASCII_DIGITS "+/") == KEY_TEXT_SIZE - 1 &&
               copy_text(header->host_key, KEY_TEXT_SIZE, value);
    case FOLLOWS:
        return read_id(value, header->follows);
    case CONTINUES:
        return read_switch(value, &header->continues);
    case CLOCK:
        return control_parse(value, &header->clock);
    case LEAVE:
        return parse_number(value, MAX_LEAVE_DAYS, &header->leave_days);
    case AUTO_PASS:
        return read_switch(value, &header->auto_pass);
    case ENGINE_ALLOWED:
        return read_switch(value, &header->engine_allowed);
    }
    return false;
}

bool header_set(Header *header, const char *name, const char *value, Error *error) {
    int field = find_word(name, field_names, COUNT_OF(field_names));
    if (field < 0)
        return FAIL(error, ERR_DAMAGED, "the header has an unknown field '%.40s'", name);
    if (!read_field(header, (Field)field, value))
        return FAIL(error, ERR_DAMAGED, "the header's %s cannot be '%.60s'", name, value);
    return true;
}

bool header_check(const Header *header, Error *error) {
    if (!header->nonce[0] || position_checkers(&header->start, WHITE) == 0 ||
        (header->kind == MATCH_LOCAL) != (header->host == NOBODY) ||
        (header->kind == MATCH_REMOTE) != (header->host_key[0] != '\0'))
        return FAIL(error, ERR_DAMAGED, "the header is incomplete");
    if (position_is_over(&header->start))
        return FAIL(error, ERR_BAD_POSITION, "neither side can move in the starting position");
    return true;
}

int header_lowest_format(const Header *header) {
    HeaderField field;
    unsigned format = 1;
    for (unsigned i = 0; header_field(header, i, &field); i++)
        while (field.value[0] && format + 1 < COUNT_OF(last_field_of_format) &&
               i > last_field_of_format[format])
            format++;
    return (int)format;
}

int header_level(const Header *header, Side seat) {
    const char *name = header->players[seat];
    int64_t level;
    return header->kind == MATCH_LOCAL && scan_text(&name, "computer:") &&
                   parse_number(name, MAX_LEVEL, &level)
               ? (int)level
               : 0;
}

bool header_has_computer(const Header *header) {
    return header_level(header, WHITE) || header_level(header, BLACK);
}

void header_add_text(const Header *header, Buffer *out) {
    HeaderField field;
    for (unsigned i = 0; header_field(header, i, &field); i++)
        if (field.value[0])
            buffer_printf(out, "%s %s\n", field.name, field.value);
}
