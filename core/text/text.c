#include "core/text/text.h"

#include <strings.h>
#include <utf8proc.h>

enum { NON_JOINER = 0x200C, JOINER = 0x200D, KEYCAP = 0x20E3, FIRST_TAG = 0xE0000 };
enum { LIGHTEST_SKIN = 0x1F3FB, DARKEST_SKIN = 0x1F3FF, CURLY_APOSTROPHE = 0x2019 };

/* Characters */

int32_t text_next(const char **cursor) {
    int32_t character;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*cursor,
                                               (utf8proc_ssize_t)strnlen(*cursor, 4), &character);
    *cursor += length < 0 ? 1 : length;
    return length == 0 ? 0 : character;
}

bool text_is_space(int32_t c) {
    return (c >= '\t' && c <= '\r') || c == 0x2028 || c == 0x2029 ||
           utf8proc_category(c) == UTF8PROC_CATEGORY_ZS;
}

bool character_is_invisible(int32_t character) {
    return utf8proc_category(character) == UTF8PROC_CATEGORY_CF && character != JOINER &&
           character != NON_JOINER && character < FIRST_TAG;
}

bool character_is_letter(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

bool character_is_lower_case(int32_t character) {
    return utf8proc_category(character) == UTF8PROC_CATEGORY_LL;
}

size_t text_prefix(const char *text, size_t bytes) {
    size_t length = strnlen(text, bytes);
    while (length > 0 && (text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

void text_copy_cut(char *out, size_t size, const char *text) {
    snprintf(out, size, "%.*s", (int)text_prefix(text, size - 1), text);
}

/* Checking and escaping */

/* This is a fixed list and not a Unicode category, which could change with the library's version.
 * Both players' copies must always agree on it. */
static bool is_clean(int32_t c) {
    return !(c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x061C || c == 0x200E || c == 0x200F ||
             (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE ||
             c == 0xFFFF);
}

bool text_is_clean(const char *text) {
    while (*text)
        if (!is_clean(text_next(&text)))
            return false;
    return true;
}

static bool is_empty_or_padded(const char *text) {
    return !text[0] || text[0] == ' ' || text[strlen(text) - 1] == ' ';
}

bool player_check(const char *player, Error *error) {
    if (strlen(player) >= PLAYER_SIZE)
        return FAIL(error, ERR_BAD_NAME, "a player's name has a limit of %d bytes",
                    PLAYER_SIZE - 1);
    if (!text_is_clean(player))
        return FAIL(error, ERR_BAD_NAME,
                    "a player's name must be UTF-8, without control characters or direction marks");
    if (text_width(player) == 0 || is_empty_or_padded(player))
        return FAIL(error, ERR_BAD_NAME,
                    "a player's name cannot be empty, or begin or end with a space");
    return true;
}

bool remark_check(const char *remark, Error *error) {
    if (strlen(remark) > MAX_REMARK_BYTES)
        return FAIL(error, ERR_LIMIT, "the remark has %zu bytes, and the limit is %d",
                    strlen(remark), MAX_REMARK_BYTES);
    if (is_empty_or_padded(remark) || !text_is_clean(remark))
        return FAIL(error, ERR_BAD_TEXT,
                    "a remark must be one line of UTF-8, without control characters");
    return true;
}

static void add_character(Buffer *out, int32_t character) {
    uint8_t bytes[4];
    buffer_add_bytes(out, bytes,
                     (size_t)utf8proc_encode_char(is_clean(character) ? character : 0xFFFD, bytes));
}

void text_add_clean(Buffer *out, const char *text) {
    while (*text)
        add_character(out, text_next(&text));
}

void text_add_tidy(Buffer *out, const char *text) {
    size_t start = out->length;
    bool after_space = false;
    while (*text) {
        int32_t character = text_next(&text);
        bool space = text_is_space(character);
        if (!space && after_space && out->length > start)
            buffer_add_char(out, ' ');
        if (!space)
            add_character(out, character);
        after_space = space;
    }
}

void text_add_html(Buffer *out, const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (; *text; text++)
        if (strchr(special, *text))
            buffer_add(out, entities[strchr(special, *text) - special]);
        else
            buffer_add_char(out, *text);
}

void text_add_percent_encoded(Buffer *out, const char *text, const char *kept) {
    for (; *text; text++)
        if (is_letter(*text) || is_digit(*text) || strchr(kept, *text))
            buffer_add_char(out, *text);
        else
            buffer_printf(out, "%%%02X", (unsigned char)*text);
}

/* Searching and comparing */

static const char *find_caseless(const char *text, const char *word, size_t length) {
    for (; *text; text++)
        if ((*text | 0x20) == (*word | 0x20) && strncasecmp(text, word, length) == 0)
            return text;
    return NULL;
}

const char *text_find(const char *text, const char *word) {
    return word[0] ? find_caseless(text, word, strlen(word)) : NULL;
}

const char *text_find_any(const char *text, const char *words) {
    const char *first = NULL;
    for (size_t length; (length = strcspn(words, "|")) > 0;
         words += length + (words[length] != '\0')) {
        const char *found = find_caseless(text, words, length);
        if (found && (!first || found < first))
            first = found;
    }
    return first;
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

/* Returns `text` in a Unicode normal form, which the caller frees; or NULL if it is not UTF-8. */
static char *normalize(const char *text, utf8proc_option_t form) {
    uint8_t *normal = NULL;
    if (utf8proc_map((const uint8_t *)text, 0, &normal, UTF8PROC_NULLTERM | form) ==
        UTF8PROC_ERROR_NOMEM)
        out_of_memory();
    return (char *)normal;
}

void text_add_folded(Buffer *out, const char *text) {
    AUTO_FREE char *folded = normalize(text, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    buffer_add(out, folded ? folded : text);
}

bool text_equal_folded(const char *a, const char *b) {
    AUTO(Buffer) left = {0}, right = {0};
    text_add_folded(&left, a);
    text_add_folded(&right, b);
    return buffer_equal(&left, &right);
}

/* Unicode keeps each script's ten digits together, in order. */
static char ascii_digit(int32_t digit) {
    int32_t zero = digit;
    while (utf8proc_category(zero - 1) == UTF8PROC_CATEGORY_ND)
        zero--;
    return (char)('0' + (digit - zero) % 10);
}

void plain_add(Buffer *out, const char *text) {
    AUTO_FREE char *normal = normalize(text, UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_IGNORE);
    for (const char *at = normal; at && *at;) {
        const char *start = at;
        int32_t c = text_next(&at);
        if (utf8proc_category(c) == UTF8PROC_CATEGORY_ND)
            buffer_add_char(out, ascii_digit(c));
        else if (c == CURLY_APOSTROPHE)
            buffer_add_char(out, '\'');
        else if (c != KEYCAP && (c < LIGHTEST_SKIN || c > DARKEST_SKIN))
            buffer_add_bytes(out, start, (size_t)(at - start));
    }
}

/* Unicode does not take a letter with a stroke apart into a letter and a mark, so this does. */
static int32_t without_stroke(int32_t character) {
    static const int32_t stroked[] = {0xF8, 0x111, 0x127, 0x131, 0x142, 0x167};
    for (size_t i = 0; i < COUNT_OF(stroked); i++)
        if (stroked[i] == character)
            return "odhilt"[i];
    return character;
}

/* Adds the words of `text` without case, accents or punctuation, and with a space on either side of
 * each: " jose garcia ". */
static void add_bare_words(Buffer *out, const char *text) {
    STRING_SCOPE;
    AUTO_FREE char *bare =
        normalize(formatted("%s ", text), UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    buffer_add(out, " ");
    for (const char *at = bare; at && *at;) {
        int32_t c = text_next(&at);
        utf8proc_category_t category = utf8proc_category(c);
        /* Only the accents of Latin, Greek and Cyrillic go. In other scripts a mark is part of the
         * spelling. */
        if ((c >= 0x300 && c <= 0x36F) || c == '\'')
            continue;
        if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO)
            add_character(out, without_stroke(c));
        else if (out->data[out->length - 1] != ' ')
            buffer_add(out, " ");
    }
}

bool text_has_words(const char *name, const char *words) {
    AUTO(Buffer) whole = {0}, part = {0};
    add_bare_words(&whole, name);
    add_bare_words(&part, words);
    return part.length > 1 && strstr(whole.data, part.data);
}

bool text_has_same_words(const char *a, const char *b) {
    return text_has_words(a, b) && text_has_words(b, a);
}

static size_t smallest(size_t a, size_t b) {
    return a < b ? a : b;
}

enum { LONGEST_WORD = 79 };

/* Counts the edits that turn one word into the other. Swapping two neighbours counts as one. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = smallest(smallest(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + (size_t)((a[i - 1] | 32) != (b[j - 1] | 32)));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smallest(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t typed = strlen(suggestion->typed), length = strlen(candidate);
    if (typed > LONGEST_WORD || length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->typed, typed, candidate, length);
    const char *start = candidate;
    if (typed >= 3 && scan_caseless(&start, suggestion->typed, typed))
        distance = smallest(distance, 1);
    if (distance > 1 + typed / 4 || (suggestion->best[0] && distance >= suggestion->distance))
        return;
    COPY_TEXT(suggestion->best, candidate);
    suggestion->distance = distance;
}

/* Columns */

int text_next_width(const char **cursor) {
    int32_t character = text_next(cursor);
    /* Terminals give a cell to a spacing vowel sign, and none to the tail of a Hangul syllable. */
    if (character < 0 || utf8proc_category(character) == UTF8PROC_CATEGORY_MC)
        return 1;
    return character >= 0x1160 && character <= 0x11FF ? 0 : utf8proc_charwidth(character);
}

int text_width(const char *text) {
    int width = 0;
    while (*text)
        width += text_next_width(&text);
    return width;
}

/* The end of the longest start of `text` that fits in `*room` columns, which it uses up. */
static const char *fit(const char *text, int *room) {
    for (const char *next = text; *next; text = next) {
        int width = text_next_width(&next);
        if (width > *room)
            break;
        *room -= width;
    }
    return text;
}

void text_add_column(Buffer *out, const char *text, int width) {
    const char *mark = text_width(text) > width ? ".." : "";
    int room = width - (int)strlen(mark);
    buffer_add_bytes(out, text, (size_t)(fit(text, &room) - text));
    buffer_add(out, mark);
    buffer_repeat(out, " ", room);
}

void text_add_cut(Buffer *out, const char *text, int width) {
    text_add_column(out, text, text_width(text) < width ? text_width(text) : width);
}

/* As fit, but back to the end of a word where there is one. */
static const char *fit_words(const char *text, int room) {
    const char *end = fit(text, &room), *space = end;
    while (*end && space > text && *space != ' ')
        space--;
    return space > text ? space : end;
}

void text_add_opening(Buffer *out, const char *text, int width) {
    if (text_width(text) <= width)
        buffer_add(out, text);
    else
        buffer_printf(out, "%.*s..", (int)(fit_words(text, width - 2) - text), text);
}

enum { NARROWEST = 10 }; /* wrapped text gets this many columns, however deep the indent */

void text_add_wrapped(Buffer *out, const char *indent, const char *text, int width) {
    int room = width - text_width(indent);
    while (*text) {
        const char *end = fit_words(text, room < NARROWEST ? NARROWEST : room);
        buffer_printf(out, "%s%.*s\n", indent, (int)(end - text), text);
        text = end + strspn(end, " ");
    }
}
