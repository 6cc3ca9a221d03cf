/* Mail addresses, in a form narrow enough to be safe in a header, in SMTP and as an argument. */
#ifndef STORE_ADDRESS_H
#define STORE_ADDRESS_H

#include "core/error.h"

typedef struct {
    char text[254 + 1];
} Address;

/* Takes "bob@example.org", also after "mailto:" or as "Bob <bob@example.org>". */
bool address_parse(const char *text, Address *address, Error *error);

/* In any letter case. */
bool address_equal(const char *a, const char *b);

#endif
