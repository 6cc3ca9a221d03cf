/* The clock and randomness. The core has neither, so its callers get them here and pass them in. */
#ifndef STORE_NOW_H
#define STORE_NOW_H

#include "core/protocol/crypto.h"

Time time_now(void);
Id id_random(void);

/* 32 random bytes in base64, as key_from_seed takes them. It is a formatted string. */
const char *seed_random(void);

/* For measuring how long something takes. */
int64_t time_milliseconds(void);

/* "2027-01-10", perhaps with "18:00", in this machine's time zone. */
bool time_parse_local(const char *text, Time *time);

#endif
