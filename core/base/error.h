/* How library code reports failure: it fills in the caller's Error and returns false. */
#ifndef CORE_BASE_ERROR_H
#define CORE_BASE_ERROR_H

#include "core/base/memory.h"

/* Each code, with the name that scripts see. Those before ERR_USAGE are refusals: the request was
 * understood, and nothing changed. After it, the store or the system is at fault. */
#define ERROR_CODES(X)                                                                             \
    X(ERR_UNREADABLE_MOVE, "unreadable-move")                                                      \
    X(ERR_AMBIGUOUS_MOVE, "ambiguous-move")                                                        \
    X(ERR_NO_CHECKER, "no-checker")                                                                \
    X(ERR_BAR_EMPTY, "bar-empty")                                                                  \
    X(ERR_WRONG_QUADRANT, "wrong-quadrant")                                                        \
    X(ERR_POINT_TAKEN, "point-taken")                                                              \
    X(ERR_NOT_SIX_APART, "not-six-apart")                                                          \
    X(ERR_BLOCKED_BY_WALL, "blocked-by-wall")                                                      \
    X(ERR_CANNOT_BEAR_OFF, "cannot-bear-off")                                                      \
    X(ERR_CANNOT_PASS, "cannot-pass")                                                              \
    X(ERR_BAD_POSITION, "bad-position")                                                            \
    X(ERR_NOT_YOUR_TURN, "not-your-turn")                                                          \
    X(ERR_NOT_YOUR_SEAT, "not-your-seat")                                                          \
    X(ERR_WRONG_PLY, "wrong-ply")                                                                  \
    X(ERR_NOT_STARTED, "not-started")                                                              \
    X(ERR_NOT_INVITED, "not-invited")                                                              \
    X(ERR_MATCH_OVER, "match-over")                                                                \
    X(ERR_NOT_OVER, "not-over")                                                                    \
    X(ERR_NO_OFFER, "no-offer")                                                                    \
    X(ERR_OFFER_OPEN, "offer-open")                                                                \
    X(ERR_NO_MOVE, "no-move")                                                                      \
    X(ERR_NO_SERIES, "no-series")                                                                  \
    X(ERR_NO_CLOCK, "no-clock")                                                                    \
    X(ERR_TOO_EARLY, "too-early")                                                                  \
    X(ERR_NO_LEAVE, "no-leave")                                                                    \
    X(ERR_PAUSED, "paused")                                                                        \
    X(ERR_NOT_PAUSED, "not-paused")                                                                \
    X(ERR_WRONG_TIME, "wrong-time")                                                                \
    X(ERR_BAD_PLAN, "bad-plan")                                                                    \
    X(ERR_UNREACHED, "unreached")                                                                  \
    X(ERR_ENGINE_NOT_ALLOWED, "engine-not-allowed")                                                \
    X(ERR_LIMIT, "limit")                                                                          \
    X(ERR_BAD_NAME, "bad-name")                                                                    \
    X(ERR_BAD_TEXT, "bad-text")                                                                    \
    X(ERR_BAD_ROUTE, "bad-route")                                                                  \
    X(ERR_BAD_SETTING, "bad-setting")                                                              \
    X(ERR_NAME_TAKEN, "name-taken")                                                                \
    X(ERR_NO_MATCH, "no-match")                                                                    \
    X(ERR_AMBIGUOUS_MATCH, "ambiguous-match")                                                      \
    X(ERR_NO_EVENT, "no-event")                                                                    \
    X(ERR_NOT_JOINED, "not-joined")                                                                \
    X(ERR_NOT_ORGANISER, "not-organiser")                                                          \
    X(ERR_CANCELLED, "cancelled")                                                                  \
    X(ERR_BAD_INPUT, "bad-input")                                                                  \
    X(ERR_NO_TURN, "no-turn")                                                                      \
    X(ERR_BAD_CODE, "bad-code")                                                                    \
    X(ERR_NEWER_CODE, "newer-code")                                                                \
    X(ERR_FORGED, "forged")                                                                        \
    X(ERR_ILLEGAL_ENTRY, "illegal-entry")                                                          \
    X(ERR_MISSING_TURN, "missing-turn")                                                            \
    X(ERR_BEHIND, "behind")                                                                        \
    X(ERR_SEAT_TAKEN, "seat-taken")                                                                \
    X(ERR_NEW_KEY, "new-key")                                                                      \
    X(ERR_BLOCKED, "blocked")                                                                      \
    X(ERR_FORKED, "forked")                                                                        \
    X(ERR_DISPUTED, "disputed")                                                                    \
    X(ERR_USAGE, "usage")                                                                          \
    X(ERR_IO, "io")                                                                                \
    X(ERR_DAMAGED, "damaged")                                                                      \
    X(ERR_NO_KEY, "no-key")                                                                        \
    X(ERR_NEWER_FORMAT, "newer-format")                                                            \
    X(ERR_NO_MEMORY, "no-memory")

#define AS_CONSTANT(constant, ...) constant,
typedef enum { ERROR_CODES(AS_CONSTANT) } ErrorCode;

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

const char *error_name(ErrorCode code);

/* True where the store or the system failed, so that the same request may succeed later. */
bool error_is_fault(const Error *error);

/* For a caller that needs to know only whether a call failed. */
#define IGNORED (&(Error){0})

/* For `return FAIL(...)`. They are macros so that the compiler can see the false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_HINT(...) (error_hint(__VA_ARGS__), false)
#define FAIL_WRAP(...) (error_wrap(__VA_ARGS__), false)

#endif
