#include "core/text/address.h"

#include <strings.h>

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
        same_text(cursor, bracket ? ">" : "") && is_plain(address->text))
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

/* Steps back from `end` to just after the nearest `mark`, or else to `start`. */
static const char *after_last(char mark, const char *start, const char *end) {
    while (end > start && end[-1] != mark)
        end--;
    return end;
}

Url url_split(const char *text) {
    const char *separator = strstr(text, "://");
    const char *login = separator ? separator + strlen("://") : text;
    const char *path = login + strcspn(login, "/?#");
    const char *query = path + strcspn(path, "?#");
    const char *host = after_last('@', login, path), *leaf_end = query;
    while (leaf_end > path && leaf_end[-1] == '/')
        leaf_end--;
    return (Url){.scheme = between(text, login),
                 .login = between(login, host),
                 .host = between(host, path),
                 .path = between(path, query),
                 .leaf = between(after_last('/', path, leaf_end), leaf_end),
                 .query = query};
}

bool url_has_host(const Url *url) {
    size_t valid = strspn(url->host.start, ASCII_LETTERS ASCII_DIGITS ".-_:[]");
    return valid > 0 && valid == (size_t)url->host.length;
}
