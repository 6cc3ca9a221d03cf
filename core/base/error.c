#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const names[] = {
    [ERR_UNREADABLE_MOVE] = "unreadable-move",
    [ERR_AMBIGUOUS_MOVE] = "ambiguous-move",
    [ERR_NO_CHECKER] = "no-checker",
    [ERR_BAR_EMPTY] = "bar-empty",
    [ERR_WRONG_QUADRANT] = "wrong-quadrant",
    [ERR_POINT_TAKEN] = "point-taken",
    [ERR_NOT_SIX_APART] = "not-six-apart",
    [ERR_BLOCKED_BY_WALL] = "blocked-by-wall",
    [ERR_CANNOT_BEAR_OFF] = "cannot-bear-off",
    [ERR_CANNOT_PASS] = "cannot-pass",
    [ERR_BAD_POSITION] = "bad-position",
    [ERR_NOT_YOUR_TURN] = "not-your-turn",
    [ERR_NOT_YOUR_SEAT] = "not-your-seat",
    [ERR_WRONG_PLY] = "wrong-ply",
    [ERR_NOT_STARTED] = "not-started",
    [ERR_NOT_INVITED] = "not-invited",
    [ERR_MATCH_OVER] = "match-over",
    [ERR_NOT_OVER] = "not-over",
    [ERR_NO_OFFER] = "no-offer",
    [ERR_OFFER_OPEN] = "offer-open",
    [ERR_NO_MOVE] = "no-move",
    [ERR_NO_CLOCK] = "no-clock",
    [ERR_TOO_EARLY] = "too-early",
    [ERR_NO_LEAVE] = "no-leave",
    [ERR_PAUSED] = "paused",
    [ERR_NOT_PAUSED] = "not-paused",
    [ERR_WRONG_TIME] = "wrong-time",
    [ERR_BAD_PLAN] = "bad-plan",
    [ERR_UNREACHED] = "unreached",
    [ERR_ENGINE_NOT_ALLOWED] = "engine-not-allowed",
    [ERR_LIMIT] = "limit",
    [ERR_BAD_NAME] = "bad-name",
    [ERR_BAD_TEXT] = "bad-text",
    [ERR_BAD_ROUTE] = "bad-route",
    [ERR_BAD_SETTING] = "bad-setting",
    [ERR_NAME_TAKEN] = "name-taken",
    [ERR_NO_MATCH] = "no-match",
    [ERR_AMBIGUOUS_MATCH] = "ambiguous-match",
    [ERR_CANCELLED] = "cancelled",
    [ERR_BAD_INPUT] = "bad-input",
    [ERR_NO_TURN] = "no-turn",
    [ERR_BAD_CODE] = "bad-code",
    [ERR_NEWER_CODE] = "newer-code",
    [ERR_FORGED] = "forged",
    [ERR_ILLEGAL_ENTRY] = "illegal-entry",
    [ERR_MISSING_TURN] = "missing-turn",
    [ERR_BEHIND] = "behind",
    [ERR_SEAT_TAKEN] = "seat-taken",
    [ERR_FORKED] = "forked",
    [ERR_USAGE] = "usage",
    [ERR_IO] = "io",
    [ERR_DAMAGED] = "damaged",
    [ERR_NEWER_FORMAT] = "newer-format",
    [ERR_NO_MEMORY] = "no-memory",
};

void error_set(Error *error, ErrorCode code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    error->code = code;
    error->hint[0] = '\0';
}

void error_hint(Error *error, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(error->hint, sizeof error->hint, format, args);
    va_end(args);
}

void error_wrap(Error *error, ErrorCode code, const char *format, ...) {
    if (error->code == ERR_NO_MEMORY)
        return; /* the input is not to blame */
    Error cause = *error;
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, ": %s", cause.message);
    error->code = code;
}

const char *error_name(ErrorCode code) {
    return names[code];
}

bool error_is_fault(const Error *error) {
    return error->code >= ERR_IO;
}
