#include "core/guest/quote.h"

#include <string.h>

#include "core/base/scan.h"
#include "core/text/text.h"

static bool is_quoted(const char *line) {
    return line[0] == '>' || line[0] == '|';
}

static bool ends_with_colon(const char *line) {
    size_t length = strlen(line);
    return (length > 0 && line[length - 1] == ':') ||
           (length > 3 && strcmp(line + length - 3, "\uFF1A") == 0);
}

/* "From: ..." or "De : ...", in any language. */
static bool is_field(const char *line) {
    size_t name = strcspn(line, ": ");
    return name > 0 && name < 24 && (line[name] == ':' || strncmp(line + name, " :", 2) == 0);
}

static bool is_rule(const char *line) {
    return strspn(line, "_") >= 8 || strspn(line, "-") >= 4;
}

static bool is_signature(const char *line) {
    return strcmp(line, "--") == 0;
}

static bool is_advertisement(const char *line) {
    static const char *const starts[] = {"sent from ",       "get outlook for ", "sent with ",
                                         "von meinem ",      "gesendet von ",    "envoyé de mon ",
                                         "enviado desde mi "};
    return starts_with_any(line, starts, COUNT_OF(starts));
}

static const char *line_at(const Names *lines, size_t index) {
    return index < lines->count ? lines->items[index] : "";
}

static size_t count_digits(const char *line) {
    size_t count = 0;
    for (; *line; line++)
        count += is_digit(*line);
    return count;
}

/* How many lines from here say "On ..., Alice wrote:", which Gmail may break in two; or 0. */
static size_t attribution_length(const Names *lines, size_t index) {
    const char *line = line_at(lines, index), *next = line_at(lines, index + 1);
    bool has_details = (strchr(line, '@') || count_digits(line) >= 4) && strlen(line) > 16;
    if (ends_with_colon(line) && (has_details || is_quoted(next)))
        return 1;
    bool may_wrap =
        has_details && (line[strlen(line) - 1] == '<' || (strlen(line) > 40 && strchr(line, ':')));
    return may_wrap && !is_quoted(next) && ends_with_colon(next) && !strchr(next, ',') ? 2 : 0;
}

static bool starts_unmarked_quote(const Names *lines, size_t index) {
    const char *line = line_at(lines, index);
    return is_rule(line) || (is_field(line) && is_field(line_at(lines, index + 1)) &&
                             is_field(line_at(lines, index + 2)));
}

/* The index after our own last line where that stands without a quote mark; or 0. */
static size_t find_unmarked_end(const Names *lines) {
    for (size_t i = lines->count; i > 0; i--)
        if (strcmp(lines->items[i - 1], QUOTE_END_LINE) == 0)
            return i;
    return 0;
}

static bool choose_own(const Names *lines, Names *own, Error *error) {
    size_t unmarked_end = find_unmarked_end(lines);
    for (size_t i = 0; i < lines->count && !is_signature(lines->items[i]);) {
        const char *line = lines->items[i];
        size_t attribution = is_quoted(line) ? 0 : attribution_length(lines, i);
        bool unmarked = attribution ? !is_quoted(line_at(lines, i + attribution))
                                    : starts_unmarked_quote(lines, i);
        if (unmarked) {
            i = i < unmarked_end ? unmarked_end : lines->count;
        } else if (attribution || is_quoted(line) || is_advertisement(line)) {
            i += attribution ? attribution : 1;
        } else if (++i == unmarked_end) {
            names_release(own); /* a quote with no sign of where it begins: trust none of it */
        } else if (!names_add(own, line, strlen(line), error)) {
            return false;
        }
    }
    return true;
}

bool quote_strip(char *text, Names *own, Error *error) {
    Names lines = {0};
    Buffer tidy = {0};
    bool ok = true;
    for (const char *line; ok && (line = text_next_line(&text));) {
        buffer_truncate(&tidy, 0);
        scan_text(&line, "\uFEFF");
        text_add_tidy(&tidy, line);
        ok = buffer_check(&tidy, error) &&
             (tidy.length == 0 || names_add(&lines, tidy.data, tidy.length, error));
    }
    ok = ok && choose_own(&lines, own, error);
    buffer_release(&tidy);
    names_release(&lines);
    return ok;
}
