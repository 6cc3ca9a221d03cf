#include "core/base/timestamp.h"

#include <string.h>
#include <time.h>

#include "core/base/error.h"
#include "core/base/scan.h"

#define TIMESTAMP_FORMAT "%Y-%m-%dT%H:%M:%SZ"

TimeText timestamp_text(Time time) {
    TimeText out = {""};
    time_t seconds = (time_t)(time < TIME_MAX ? time : TIME_MAX);
    struct tm parts;
    if (gmtime_r(&seconds, &parts))
        strftime(out.text, sizeof out.text, TIMESTAMP_FORMAT, &parts);
    return out;
}

bool timestamp_parse(const char *text, Time *time) {
    struct tm parts = {0};
    if (!strptime(text, TIMESTAMP_FORMAT, &parts))
        return false;
    *time = timegm(&parts);
    /* Those two calls also take "2026-2-31"; writing the result back shows that they did. */
    return *time >= 0 && strcmp(timestamp_text(*time).text, text) == 0;
}

/* Every length here is in milliseconds, and every amount in thousandths. */
enum { THOUSAND = 1000, MAX_AMOUNT = 1000000000 };
#define LONGEST (365 * (int64_t)IN_DAYS)

static const struct {
    const char *names;
    int64_t length;
} units[] = {
    {"w wk wks week weeks", 7 * (int64_t)IN_DAYS},
    {"d day days", IN_DAYS},
    {"h hr hrs hour hours", IN_HOURS},
    {"m min mins minute minutes", IN_MINUTES},
    {"s sec secs second seconds", IN_SECONDS},
    {"ms millisecond milliseconds", IN_MILLISECONDS},
};

static void skip_spaces(const char **cursor) {
    while (scan_text(cursor, " ") || scan_text(cursor, "\u00A0"))
        continue;
}

/* "3", "1.5", "two" or "a". */
static bool scan_amount(const char **cursor, int64_t *amount) {
    static const char *const ones[] = {"a ", "an ", "one "};
    int64_t whole = 1;
    bool has_digits = scan_number(cursor, MAX_AMOUNT, &whole);
    if (!has_digits && !scan_spelled_number(cursor, &whole) &&
        !scan_any(cursor, ones, COUNT_OF(ones)))
        return false;
    *amount = whole * THOUSAND;
    if (!has_digits || **cursor != '.' || !is_digit((*cursor)[1]))
        return true;
    ++*cursor;
    for (int64_t worth = THOUSAND / 10; worth > 0 && is_digit(**cursor); worth /= 10)
        *amount += worth * (*(*cursor)++ - '0');
    return true;
}

static bool scan_unit(const char **cursor, int64_t *length) {
    char name[16];
    size_t letters = strspn(*cursor, ASCII_LETTERS);
    if (letters >= sizeof name || word_goes_on(*cursor + letters))
        return false;
    snprintf(name, sizeof name, "%.*s", (int)letters, *cursor);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (is_among(name, units[i].names)) {
            *length = units[i].length;
            *cursor += letters;
            return true;
        }
    return false;
}

/* Adds one amount of one unit to `*total`. */
static bool scan_part(const char **cursor, int64_t *total) {
    const char *at = *cursor;
    int64_t amount, unit;
    if (!scan_amount(&at, &amount))
        return false;
    skip_spaces(&at);
    if (!scan_unit(&at, &unit) || amount > (LONGEST - *total) * THOUSAND / unit)
        return false;
    *total += amount * unit / THOUSAND;
    *cursor = at;
    return true;
}

static bool scan_parts(const char **cursor, bool may_stand_apart, int64_t *total) {
    const char *start = *cursor;
    *total = 0;
    for (const char *at = start; scan_part(&at, total);) {
        *cursor = at;
        if (may_stand_apart) {
            skip_spaces(&at);
            scan_word(&at, "and ");
        }
    }
    return *cursor > start;
}

static bool is_end(const char *text) {
    skip_spaces(&text);
    return *text == '\0';
}

bool parse_duration(const char *text, DurationUnit unit, int64_t max, int64_t *count) {
    int64_t length;
    skip_spaces(&text);
    if (parse_number(text, max, count))
        return true;
    if (!scan_parts(&text, true, &length) || !is_end(text) || length % unit || length / unit > max)
        return false;
    *count = length / unit;
    return true;
}

static bool scan_hours(const char **cursor, bool may_stand_apart, Time *span) {
    const char *at = *cursor;
    int64_t length;
    if (!scan_parts(&at, may_stand_apart, &length) || length % IN_HOURS)
        return false;
    *span = length / IN_SECONDS;
    *cursor = at;
    return true;
}

bool scan_span(const char **cursor, Time *span) {
    return scan_hours(cursor, true, span);
}

bool parse_span(const char *text, Time *span) {
    skip_spaces(&text);
    return scan_span(&text, span) && is_end(text);
}

bool scan_listed_span(const char **cursor, Time *span) {
    if (!scan_hours(cursor, false, span))
        return false;
    *cursor += strspn(*cursor, ",; ");
    scan_word(cursor, "and ");
    return true;
}

TimeText span_text(Time span) {
    TimeText out;
    snprintf(out.text, sizeof out.text, "%d%c", (int)(span / (span % DAY ? HOUR : DAY)),
             span % DAY ? 'h' : 'd');
    return out;
}
