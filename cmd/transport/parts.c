#include "cmd/transport/parts.h"

#include "cmd/view/chat.h"
#include "core/base/scan.h"

enum { NAME_DIGITS = 12, MAX_PARTS = 1000 };

/* The longest code, each part with its lasting copy. */
enum { MOST_WAITING = 2 * MAX_PARTS };

typedef struct {
    char name[NAME_DIGITS + 1];
    int64_t number, count;
    const char *text;
} Part;

unsigned parts_count(const Buffer *code) {
    return (unsigned)((code->length + CHAT_CODE_LIMIT - 1) / CHAT_CODE_LIMIT);
}

void parts_add(Buffer *out, const Buffer *code, unsigned number) {
    const char *whole = buffer_text(code);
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

static bool has_name(const char *part, const char *name) {
    size_t length = strlen(name);
    part += strlen("part ");
    return strncmp(part, name, length) == 0 && part[length] == ' ';
}

static void drop(Names *waiting, size_t index) {
    free(waiting->items[index]);
    array_remove(waiting->items, &waiting->count, index, sizeof *waiting->items);
}

void parts_keep(Names *waiting, const char *part) {
    if (waiting->count == MOST_WAITING)
        drop(waiting, 0);
    names_add(waiting, part);
}

/* Sets the text of each that has come, by its number, and returns whether all have. */
static bool gather(const Names *waiting, const Part *one, const char *texts[static MAX_PARTS + 1]) {
    Part part;
    int64_t found = 0;
    for (size_t i = 0; i < waiting->count; i++)
        if (has_name(waiting->items[i], one->name) && parse(waiting->items[i], &part) &&
            part.number >= 1 && part.number <= one->count && !texts[part.number]) {
            texts[part.number] = part.text;
            found++;
        }
    return found == one->count;
}

bool parts_join(Buffer *out, Names *waiting, const char *part) {
    const char *texts[MAX_PARTS + 1] = {0};
    Part one;
    if (!parse(part, &one) || !gather(waiting, &one, texts))
        return false;
    for (int64_t number = 1; number <= one.count; number++)
        buffer_add(out, texts[number]);
    for (size_t i = waiting->count; i-- > 0;)
        if (has_name(waiting->items[i], one.name))
            drop(waiting, i);
    return true;
}
