#include "core/text/address.h"

#include <string.h>
#include <strings.h>

#include "core/base/scan.h"

static bool is_plain(const char *address) {
    size_t local = strspn(address, ASCII_LETTERS ASCII_DIGITS "._+-='");
    if (local == 0 || address[0] == '-' || address[local] != '@')
        return false;
    const char *domain = address + local + 1;
    return domain[0] && domain[strspn(domain, ASCII_LETTERS ASCII_DIGITS ".-")] == '\0';
}

bool address_parse(const char *text, Address *address, Error *error) {
    const char *bracket = strchr(text, '<'), *cursor = bracket ? bracket + 1 : text;
    scan_word(&cursor, "mailto:");
    if (scan_until(&cursor, ">", address->text, sizeof address->text) &&
        strcmp(cursor, bracket ? ">" : "") == 0 && is_plain(address->text))
        return true;
    error_set(error, ERR_BAD_ROUTE, "'%.80s' is not a mail address", text);
    return FAIL_HINT(error, "write one address in ASCII, such as bob@example.org");
}

bool address_equal(const char *a, const char *b) {
    return strcasecmp(a, b) == 0;
}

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
