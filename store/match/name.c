#include "store/match/name.h"

#include <utf8proc.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/text.h"

enum { PART_BYTES = 24 };

static bool is_any_letter(int32_t character) {
    utf8proc_category_t category = character > 0 ? utf8proc_category(character) : 0;
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

/* A letter, a mark on one, or a digit. */
static bool is_word_character(int32_t character) {
    utf8proc_category_t category = character > 0 ? utf8proc_category(character) : 0;
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

/* This must never grow, or a match with such a name would vanish from its store. So "b3" is a name,
 * although it is a move too. */
static bool is_reserved(const char *name) {
    static const char *const places[] = {"bar", "off"};
    return (starts_with_any(name, places, COUNT_OF(places)) && looks_like_move(name)) ||
           is_among(name, "bar off pass to any offer ask accept decline "
                          "add list remove test clear resume until");
}

bool name_is_possible(const char *word) {
    return !is_reserved(word) && !is_digit(word[0]);
}

static bool is_well_formed(const char *name) {
    if (!is_any_letter(text_next(&name)))
        return false;
    while (*name) {
        int32_t character = text_next(&name);
        if (!is_word_character(character) && character != '-' && character != '_')
            return false;
    }
    return true;
}

bool name_check(const char *name, Error *error) {
    if (strlen(name) >= NAME_SIZE)
        return FAIL(error, ERR_BAD_NAME, "a match's name has a limit of %d bytes", NAME_SIZE - 1);
    if (!is_well_formed(name))
        error_set(error, ERR_BAD_NAME,
                  "'%s' cannot name a match: use a letter, then letters, digits, - or _", name);
    else if (is_reserved(name))
        error_set(error, ERR_BAD_NAME, "'%s' cannot name a match: commands would misread it", name);
    else
        return true;
    return FAIL_HINT(error, "choose a name such as alice-bob");
}

bool name_is_valid(const char *name) {
    return name_check(name, IGNORED);
}

/* Adds the words of `player` in lower case, each followed by a hyphen. */
static size_t add_part(char *name, size_t length, const char *player) {
    size_t limit = length + PART_BYTES;
    if (strncmp(player, "computer:", strlen("computer:")) == 0)
        player = "computer"; /* its level is no part of a match's name */
    for (bool more = true; more;) {
        int32_t character = text_next(&player);
        more = character != 0 && length + 4 < limit;
        if (more && is_word_character(character))
            length += (size_t)utf8proc_encode_char(utf8proc_tolower(character),
                                                   (utf8proc_uint8_t *)name + length);
        else if (length > 0 && name[length - 1] != '-' && (character != '\'' || !more))
            name[length++] = '-';
    }
    return length;
}

void name_from_players(char name[static NAME_SIZE], const char *first, const char *second) {
    char joined[2 * PART_BYTES + 2];
    size_t length = add_part(joined, add_part(joined, 0, first), second);
    joined[length > 0 ? length - 1 : 0] = '\0';
    if (name_is_valid(joined))
        copy_text(name, NAME_SIZE, joined);
    else
        snprintf(name, NAME_SIZE, "match%s%s", joined[0] ? "-" : "", joined);
}

void name_from_header(char name[static NAME_SIZE], const Header *header) {
    Side first = header->host == NOBODY ? WHITE : header->host;
    name_from_players(name, header->players[first], header->players[opponent(first)]);
}
