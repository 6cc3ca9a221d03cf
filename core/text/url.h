/* The parts of a URL. libcurl could name them, but the light program does not link it. */
#ifndef CORE_TEXT_URL_H
#define CORE_TEXT_URL_H

#include <stdbool.h>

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
