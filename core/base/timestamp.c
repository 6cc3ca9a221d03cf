#include "core/base/timestamp.h"

#include <time.h>

#define TIMESTAMP_FORMAT "%Y-%m-%dT%H:%M:%SZ"

TimeText timestamp_text(Time time) {
    TimeText out = {""};
    time_t seconds = (time_t)time_min(time, TIME_MAX);
    struct tm parts;
    if (gmtime_r(&seconds, &parts))
        strftime(out.text, sizeof out.text, TIMESTAMP_FORMAT, &parts);
    return out;
}

bool timestamp_parse(const char *text, Time *time) {
    struct tm written = {0};
    const char *end = text;
    if (!scan_form(&end, "0000-00-00T00:00:00Z") || *end ||
        !strptime(text, TIMESTAMP_FORMAT, &written))
        return false;
    /* timegm carries 31 February into March, and a 60th second into the next minute. */
    struct tm carried = written;
    *time = timegm(&carried);
    return *time >= 0 && *time <= TIME_MAX && carried.tm_mday == written.tm_mday &&
           carried.tm_sec == written.tm_sec;
}

/* Typed lengths of time. Lengths are in milliseconds here, and amounts in thousandths of a unit. */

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

/* Reads "3", "1.5", "two" or "a". */
static bool scan_amount(const char **cursor, int64_t *amount) {
    *amount = 1;
    bool has_digits = scan_number(cursor, MAX_AMOUNT, amount);
    if (!has_digits && !scan_spelled_number(cursor, amount) && !scan_word(cursor, "a ") &&
        !scan_word(cursor, "an ") && !scan_word(cursor, "one "))
        return false;
    *amount *= THOUSAND;
    if (has_digits && **cursor == '.' && is_digit((*cursor)[1])) {
        ++*cursor;
        for (int64_t worth = THOUSAND / 10; worth > 0 && is_digit(**cursor); worth /= 10)
            *amount += worth * (*(*cursor)++ - '0');
    }
    return true;
}

/* Reads an amount and its unit, and adds that length to `*total`. Returns the text after it, or
 * NULL if there is no such part. */
static const char *read_part(const char *text, int64_t *total) {
    STRING_SCOPE;
    int64_t amount;
    if (!scan_amount(&text, &amount))
        return NULL;
    skip_spaces(&text);
    int letters = (int)strspn(text, ASCII_LETTERS);
    const char *name = formatted("%.*s", letters, text), *end = text + letters;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        int64_t unit = units[i].length;
        if (is_among(name, units[i].names) && !word_goes_on(end) &&
            amount <= (LONGEST - *total) * THOUSAND / unit) {
            *total += amount * unit / THOUSAND;
            return end;
        }
    }
    return NULL;
}

/* Reads one or more parts that add up to a whole number of `unit`. */
static bool scan_length(const char **cursor, bool may_stand_apart, DurationUnit unit,
                        int64_t *length) {
    const char *end = NULL;
    *length = 0;
    for (const char *at = *cursor; (at = read_part(at, length));) {
        end = at;
        if (may_stand_apart) {
            skip_spaces(&at);
            scan_word(&at, "and ");
        }
    }
    if (!end || *length % unit)
        return false;
    *cursor = end;
    return true;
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
    if (!scan_length(&text, true, unit, &length) || !is_end(text) || length / unit > max)
        return false;
    *count = length / unit;
    return true;
}

bool scan_span(const char **cursor, Time *span) {
    int64_t length;
    if (!scan_length(cursor, true, IN_HOURS, &length))
        return false;
    *span = length / IN_SECONDS;
    return true;
}

bool parse_span(const char *text, Time *span) {
    skip_spaces(&text);
    return scan_span(&text, span) && is_end(text);
}

bool scan_listed_span(const char **cursor, Time *span) {
    int64_t length;
    if (!scan_length(cursor, false, IN_HOURS, &length))
        return false;
    *span = length / IN_SECONDS;
    *cursor += strspn(*cursor, ",; ");
    scan_word(cursor, "and ");
    return true;
}
