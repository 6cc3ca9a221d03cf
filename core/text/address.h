/* Mail addresses, in a form narrow enough to be safe in a header, in SMTP and as an argument. */
#ifndef CORE_TEXT_ADDRESS_H
#define CORE_TEXT_ADDRESS_H

#include "core/base/error.h"

typedef struct {
    char text[254 + 1];
} Address;

/* Takes "bob@example.org", also after "mailto:" or as "Bob <bob@example.org>". */
bool address_parse(const char *text, Address *address, Error *error);

/* In any letter case. */
bool address_equal(const char *a, const char *b);

#endif
