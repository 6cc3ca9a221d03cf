#include "cmd/post/parts.h"

#include <string.h>

#include "cmd/post/chat.h"
#include "core/base/scan.h"

enum { NAME_DIGITS = 12, MAX_PARTS = 1000 };

typedef struct {
    char name[NAME_DIGITS + 1];
    int64_t number, count;
    const char *text;
} Part;

unsigned parts_count(const Buffer *code) {
    return (unsigned)((code->length + CHAT_CODE_LIMIT - 1) / CHAT_CODE_LIMIT);
}

void parts_add(Buffer *out, const Buffer *code, unsigned number) {
    const char *whole = buffer_borrow(out, code);
    if (parts_count(code) > 1)
        buffer_printf(out, "part %.*s %u %u\n", NAME_DIGITS, id_of(whole).text, number,
                      parts_count(code));
    buffer_printf(out, "%.*s", CHAT_CODE_LIMIT, whole + (size_t)(number - 1) * CHAT_CODE_LIMIT);
}

static bool parse(const char *message, Part *part) {
    part->text = message;
    return scan_text(&part->text, "part ") &&
           scan_until(&part->text, " ", part->name, sizeof part->name) &&
           scan_text(&part->text, " ") && scan_field(&part->text, MAX_PARTS, " ", &part->number) &&
           scan_number(&part->text, MAX_PARTS, &part->count);
}

bool parts_is_one(const char *message) {
    return parse(message, &(Part){0});
}

/* NULL where it has not come. */
static const char *find(const Names *messages, const char *name, int64_t number) {
    Part part;
    for (size_t i = 0; i < messages->count; i++)
        if (parse(messages->items[i], &part) && part.number == number &&
            strcmp(part.name, name) == 0)
            return part.text;
    return NULL;
}

bool parts_join(Buffer *out, const Names *messages, const char *part) {
    Part one;
    bool is_whole = parse(part, &one);
    for (int64_t number = 1; is_whole && number <= one.count; number++) {
        const char *text = find(messages, one.name, number);
        is_whole = text != NULL;
        buffer_add(out, text ? text : "");
    }
    return is_whole;
}
