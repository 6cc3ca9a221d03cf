#include "core/text/plain.h"

#include <utf8proc.h>

#include "core/text/text.h"

enum { NON_JOINER = 0x200C, JOINER = 0x200D, KEYCAP = 0x20E3, FIRST_TAG = 0xE0000 };
enum { LIGHTEST_SKIN = 0x1F3FB, DARKEST_SKIN = 0x1F3FF, CURLY_APOSTROPHE = 0x2019 };

static utf8proc_category_t category_of(int32_t character) {
    return character > 0 ? utf8proc_category(character) : UTF8PROC_CATEGORY_CN;
}

/* Unicode keeps each script's ten digits together, in order. */
static char ascii_digit(int32_t digit) {
    int32_t zero = digit;
    while (category_of(zero - 1) == UTF8PROC_CATEGORY_ND)
        zero--;
    return (char)('0' + (digit - zero) % 10);
}

void plain_add(Buffer *out, const char *text) {
    utf8proc_uint8_t *normal = NULL;
    utf8proc_option_t form =
        UTF8PROC_NULLTERM | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_IGNORE;
    if (utf8proc_map((const utf8proc_uint8_t *)text, 0, &normal, form) == UTF8PROC_ERROR_NOMEM)
        out_of_memory();
    for (const char *at = normal ? (const char *)normal : ""; *at;) {
        const char *start = at;
        int32_t character = text_next(&at);
        if (category_of(character) == UTF8PROC_CATEGORY_ND)
            buffer_add_char(out, ascii_digit(character));
        else if (character == CURLY_APOSTROPHE)
            buffer_add_char(out, '\'');
        else if (character != KEYCAP && (character < LIGHTEST_SKIN || character > DARKEST_SKIN))
            buffer_add_bytes(out, start, (size_t)(at - start));
    }
    free(normal);
}

bool character_is_invisible(int32_t character) {
    return category_of(character) == UTF8PROC_CATEGORY_CF && character != JOINER &&
           character != NON_JOINER && character < FIRST_TAG;
}

bool character_is_letter(int32_t character) {
    utf8proc_category_t category = category_of(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

bool character_is_lower_case(int32_t character) {
    return category_of(character) == UTF8PROC_CATEGORY_LL;
}

bool scan_caseless(const char **cursor, const char *text, size_t length) {
    const char *at = *cursor, *end = text + length;
    while (text < end) {
        int32_t wanted = text_next(&text), found = text_next(&at);
        if (found <= 0 || wanted <= 0 || utf8proc_tolower(found) != utf8proc_tolower(wanted))
            return false;
    }
    *cursor = at;
    return true;
}
