/* What the unit tests share. */
#ifndef TESTS_UNIT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/base/random.h"
#include "core/rules/notation.h"
#include "core/text/json.h"

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' does not hold '%s'", text, part);                                       \
    } while (0)

Move draw_move(uint64_t *seed, const Position *position);

Position position_of(const char *text);
Move move_of(const char *text);

/* Calls `check` with each line of a file in tests/cases, and returns how many there were. */
int each_case(const char *name, void (*check)(const cJSON *item));

#endif
