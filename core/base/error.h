/* How library code reports failure: it fills in the caller's Error and returns false. */
#ifndef CORE_BASE_ERROR_H
#define CORE_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum {
    /* Refusals: the request was understood, and nothing changed. */
    ERR_UNREADABLE_MOVE,
    ERR_AMBIGUOUS_MOVE,
    ERR_NO_CHECKER,
    ERR_BAR_EMPTY,
    ERR_WRONG_QUADRANT,
    ERR_POINT_TAKEN,
    ERR_NOT_SIX_APART,
    ERR_BLOCKED_BY_WALL,
    ERR_CANNOT_BEAR_OFF,
    ERR_CANNOT_PASS,
    ERR_BAD_POSITION,
    ERR_NOT_YOUR_TURN,
    ERR_NOT_YOUR_SEAT,
    ERR_WRONG_PLY,
    ERR_NOT_STARTED,
    ERR_NOT_INVITED,
    ERR_MATCH_OVER,
    ERR_NOT_OVER,
    ERR_NO_OFFER,
    ERR_OFFER_OPEN,
    ERR_NO_MOVE,
    ERR_NO_CLOCK,
    ERR_TOO_EARLY,
    ERR_NO_LEAVE,
    ERR_PAUSED,
    ERR_NOT_PAUSED,
    ERR_WRONG_TIME,
    ERR_BAD_PLAN,
    ERR_UNREACHED,
    ERR_ENGINE_NOT_ALLOWED,
    ERR_LIMIT,
    ERR_BAD_NAME,
    ERR_BAD_TEXT,
    ERR_BAD_ROUTE,
    ERR_BAD_SETTING,
    ERR_NAME_TAKEN,
    ERR_NO_MATCH,
    ERR_AMBIGUOUS_MATCH,
    ERR_CANCELLED,
    ERR_BAD_INPUT,
    ERR_NO_TURN,
    ERR_BAD_CODE,
    ERR_NEWER_CODE,
    ERR_FORGED,
    ERR_ILLEGAL_ENTRY,
    ERR_MISSING_TURN,
    ERR_BEHIND,
    ERR_SEAT_TAKEN,
    ERR_FORKED,

    ERR_USAGE,

    /* From here on, the store or the system is at fault. */
    ERR_IO,
    ERR_DAMAGED,
    ERR_NEWER_FORMAT,
    ERR_NO_MEMORY,
} ErrorCode;

typedef struct {
    ErrorCode code;
    char message[1024]; /* the cause; may quote unchecked input, so clean it before showing it */
    char hint[512];     /* the next step, or empty */
} Error;

/* Replaces what `error` held. The arguments must not point into it. */
void error_set(Error *error, ErrorCode code, const char *format, ...) PRINTF_LIKE(3, 4);
void error_hint(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Gives the error a new code, and puts "context: " before its message. */
void error_wrap(Error *error, ErrorCode code, const char *format, ...) PRINTF_LIKE(3, 4);

/* The name that scripts see, such as "blocked-by-wall". */
const char *error_name(ErrorCode code);

/* True where the store or the system failed, so that the same request may succeed later. */
bool error_is_fault(const Error *error);

/* For a caller that needs to know only whether a call failed. */
#define IGNORED (&(Error){0})

/* For `return FAIL(...)`. They are macros so that the compiler can see the false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_HINT(...) (error_hint(__VA_ARGS__), false)
#define FAIL_WRAP(...) (error_wrap(__VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, ERR_NO_MEMORY, "out of memory")

#endif
