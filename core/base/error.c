#include "core/base/error.h"

#define AS_NAME(code, name) name,
static const char *const names[] = {ERROR_CODES(AS_NAME)};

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
    STRING_SCOPE;
    va_list args;
    va_start(args, format);
    const char *whole = formatted("%s: %s", formatted_from(format, args), error->message);
    va_end(args);
    snprintf(error->message, sizeof error->message, "%s", whole);
    error->code = code;
}

const char *error_name(ErrorCode code) {
    return names[code];
}

bool error_is_fault(const Error *error) {
    return error->code >= ERR_IO;
}
