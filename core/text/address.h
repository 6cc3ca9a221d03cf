/* Mail addresses and URLs. */
#ifndef CORE_TEXT_ADDRESS_H
#define CORE_TEXT_ADDRESS_H

#include "core/base/scan.h"

/* A mail address, in a form narrow enough to be safe in a header, in SMTP and as an argument. */
typedef struct {
    char text[254 + 1];
} Address;

/* Takes "bob@example.org", also after "mailto:" or as "Bob <bob@example.org>". */
bool address_parse(const char *text, Address *address, Error *error);

/* Compares two mail addresses in any letter case. */
bool address_equal(const char *a, const char *b);

/* The parts of a URL. libcurl could name them, but the light program does not link it. */

/* Points into the URL. A part that is missing has length 0, and starts where it would stand. */
typedef struct {
    const char *start;
    int length; /* an int, for "%.*s" */
} UrlPart;

/* The examples are from https://ann:secret@example.org:8080/ntfy/games/?auth=1#top */
typedef struct {
    UrlPart scheme;    /* "https://" */
    UrlPart login;     /* "ann:secret@" */
    UrlPart host;      /* "example.org:8080" */
    UrlPart path;      /* "/ntfy/games/" */
    UrlPart leaf;      /* "games", the last name in the path */
    const char *query; /* "?auth=1#top", all that follows the path */
} Url;

/* Takes any text, and neither checks nor decodes it. */
Url url_split(const char *text);

/* Whether there is a host, written only with the characters of a name, an address and a port. */
bool url_has_host(const Url *url);

#endif
