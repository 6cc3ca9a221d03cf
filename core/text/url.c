#include "core/text/url.h"

#include <string.h>

#include "core/base/scan.h"

static UrlPart between(const char *start, const char *end) {
    return (UrlPart){start, (int)(end - start)};
}

static UrlPart leaf_of(const char *path, const char *end) {
    while (end > path && end[-1] == '/')
        end--;
    const char *start = end;
    while (start > path && start[-1] != '/')
        start--;
    return between(start, end);
}

Url url_split(const char *text) {
    const char *separator = strstr(text, "://");
    const char *login = separator ? separator + strlen("://") : text;
    const char *path = login + strcspn(login, "/?#");
    const char *query = path + strcspn(path, "?#");
    const char *host = path;
    while (host > login && host[-1] != '@')
        host--;
    return (Url){.scheme = between(text, login),
                 .login = between(login, host),
                 .host = between(host, path),
                 .path = between(path, query),
                 .leaf = leaf_of(path, query),
                 .query = query};
}

bool url_has_host(const Url *url) {
    size_t valid = strspn(url->host.start, ASCII_LETTERS ASCII_DIGITS ".-_:[]");
    return valid > 0 && valid == (size_t)url->host.length;
}
