#include "store/people/route.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/link/secret.h"
#include "core/text/text.h"
#include "store/file.h"

#define MADE_TOPIC "grasshopper-"
#define TWIN_SUFFIX "-keep"

enum { MAX_TOPIC_LENGTH = 64 };

/* Mentions */

bool mention_parse(Mention *mention, const char *text, Error *error) {
    const char *equals = strrchr(text, '='), *id = equals ? equals + 1 : text;
    const char *player = formatted("%.*s", equals ? (int)(equals - text) : 0, text);
    scan_text(&id, "@"); /* as the chat shows it */
    if ((!equals || player[0]) && text_is_clean(text) && COPY_TEXT(mention->player, player) &&
        COPY_TEXT(mention->id, id))
        return true;
    error_set(error, ERR_BAD_ROUTE, "'%.40s' is not a user ID to mention", text);
    return FAIL_HINT(error,
                     "give a player and their ID in the chat, as in --mention bob=U012AB3CD");
}

/* Reads one line of a Mentions, and moves past it. */
static bool scan_mention(const char **lines, Mention *mention) {
    *mention = (Mention){""};
    (void)scan_until(lines, "\t", mention->player, sizeof mention->player); /* it may be empty */
    return scan_text(lines, "\t") && scan_until(lines, "\n", mention->id, sizeof mention->id) &&
           scan_text(lines, "\n");
}

bool mentions_find(const Mentions *mentions, const char *player, Mention *found) {
    for (const char *lines = mentions->lines; scan_mention(&lines, found);)
        if (text_equal_folded(found->player, player))
            return true;
    return false;
}

bool mentions_add(Mentions *mentions, const RouteType *chat, const Mention *mention, Error *error) {
    const char *letters = chat->style.id_letters, *id = mention->id;
    if (!letters || !id[0] || id[strspn(id, letters)] != '\0') {
        error_set(error, ERR_BAD_ROUTE, "'%.40s' is not a user ID to mention in %s", id,
                  chat->label);
        return FAIL_HINT(error, "'man grasshopper-chat' says what each service takes");
    }
    if (mentions_find(mentions, mention->player, &(Mention){""}))
        return FAIL(error, ERR_BAD_ROUTE, "--mention is given twice for %s",
                    mention->player[0] ? mention->player : "every post; write each as PLAYER=ID");
    const char *lines = formatted("%s%s\t%s\n", mentions->lines, mention->player, id);
    return COPY_TEXT(mentions->lines, lines) ||
           FAIL(error, ERR_LIMIT, "a chat's mentions have a limit of %zu bytes",
                sizeof mentions->lines - 1);
}

/* Making a route */

const RouteType *route_type(const Route *route) {
    return &route_types[route->kind];
}

bool route_is_source(const Route *route) {
    return route_type(route)->two_way || route_type(route)->target == TARGET_MAILBOX;
}

bool route_has_files(const Route *route) {
    TargetForm target = route_type(route)->target;
    return target == TARGET_FOLDER || target == TARGET_REPOSITORY;
}

bool route_is_shareable(const Route *route) {
    return route_type(route)->shareable && route->target[0] != '/';
}

static bool is_web(RouteKind kind) {
    return route_types[kind].target == TARGET_URL || route_types[kind].target == TARGET_TOPIC;
}

static bool fail_with_styles(const char *url, Error *error) {
    const char *styles = "";
    size_t length = strspn(url, ASCII_LETTERS ASCII_DIGITS ".-_");
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++)
        if (is_web(kind))
            styles = formatted("%s %s+", styles, route_types[kind].name);
    if (url[length] == '+' && length <= 20)
        error_set(error, ERR_BAD_ROUTE, "there is no style '%.*s'; the styles are%s", (int)length,
                  url, styles);
    else
        error_set(error, ERR_BAD_ROUTE, "a webhook's URL must begin with https:// or http://");
    return FAIL_HINT(error, "paste the URL by itself, or after a style, as in slack+https://...");
}

/* Messages never quote the URL, which may be a secret with one letter wrong. */
static bool check_url(const char *url, Error *error) {
    const char *rest = url;
    if (!scan_word(&rest, "https://") && !scan_word(&rest, "http://"))
        return fail_with_styles(url, error);
    for (; *rest; rest++)
        if (*rest <= ' ' || *rest > '~' || *rest == '\\')
            return FAIL(error, ERR_BAD_ROUTE,
                        "the webhook's URL holds a space, a backslash or a character outside "
                        "ASCII; write it with %% escapes");
    Url parts = url_split(url);
    if (!url_has_host(&parts) || parts.host.start[0] == ':')
        return FAIL(error, ERR_BAD_ROUTE, "the webhook's URL has no valid host");
    return true;
}

/* HOST/PATH, with the host in small letters, and without a login, a port or a query. */
static const char *address_of(const char *url) {
    Url parts = url_split(url);
    UrlPart path = parts.path.length > 0 ? parts.path : (UrlPart){"/", 1};
    char *address = formatted("%.*s%.*s", (int)strcspn(parts.host.start, ":/?#"), parts.host.start,
                              path.length, path.start);
    for (char *at = address; *at && *at != '/'; at++)
        *at = (char)tolower((unsigned char)*at);
    return address;
}

/* `patterns` are as in a WebhookStyle, and may be NULL. */
static bool fits_any(const char *address, const char *patterns) {
    char pattern[256];
    for (; patterns && scan_until(&patterns, " ", pattern, sizeof pattern);
         scan_text(&patterns, " "))
        if (fnmatch(pattern, address, 0) == 0)
            return true;
    return false;
}

static RouteKind kind_of_url(const char *url) {
    const char *address = address_of(url);
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++)
        if (fits_any(address, route_types[kind].style.addresses))
            return kind;
    return ROUTE_JSON;
}

const RouteType *route_likely_type(const Route *route) {
    const char *address = address_of(route->target);
    for (const RouteType *type = route_types; type < route_types + ROUTE_KIND_COUNT; type++)
        if (fits_any(address, type->style.addresses) || fits_any(address, type->style.likely))
            return type;
    return NULL;
}

static bool set_target(Route *route, const char *target, Error *error) {
    return COPY_TEXT(route->target, target) ||
           FAIL(error, ERR_LIMIT, "a route has a limit of %d bytes", TARGET_SIZE - 1);
}

/* Takes "KIND+" off the front of `*spec`. */
static bool scan_kind(const char **spec, RouteKind *kind) {
    for (size_t i = 0; i < ROUTE_KIND_COUNT; i++) {
        const char *rest = *spec;
        if (scan_word(&rest, route_types[i].name) && scan_text(&rest, "+")) {
            *spec = rest;
            *kind = (RouteKind)i;
            return true;
        }
    }
    return false;
}

/* Checks the topic of an ntfy URL, or makes one up where it has none. */
static bool settle_topic(Route *route, bool *made_topic, Error *error) {
    Url url = url_split(route->target);
    UrlPart topic = url.leaf;
    if (topic.length > MAX_TOPIC_LENGTH ||
        (int)strspn(topic.start, ASCII_LETTERS ASCII_DIGITS "_-") < topic.length)
        return FAIL(error, ERR_BAD_ROUTE, "an ntfy topic is 1 to 64 letters, digits, - or _");
    *made_topic = topic.length == 0;
    const char *added = *made_topic ? formatted("/" MADE_TOPIC "%s", id_random().text) : "";
    int length = (int)(topic.start - route->target) + topic.length;
    return set_target(route, formatted("%.*s%s%s", length, route->target, added, url.query), error);
}

bool route_from_webhook(Route *route, const char *url, bool *made_topic, Error *error) {
    const char *rest = url;
    *route = (Route){0};
    *made_topic = false;
    bool has_style = scan_kind(&rest, &route->kind) && is_web(route->kind);
    if (has_style)
        url = rest;
    if (!set_target(route, url, error) || !check_url(url, error))
        return false;
    if (!has_style)
        route->kind = kind_of_url(url);
    return route_type(route)->target != TARGET_TOPIC || settle_topic(route, made_topic, error);
}

bool route_from_whole_url(Route *route, const char *url, Error *error) {
    bool made_topic;
    if (!route_from_webhook(route, url, &made_topic, error))
        return false;
    return !made_topic || FAIL(error, ERR_BAD_ROUTE, "the ntfy URL needs a topic at its end");
}

TopicUrl topic_url_cut(const char *url) {
    Url parts = url_split(url);
    return (TopicUrl){formatted("%.*s", (int)(parts.leaf.start - url), url),
                      formatted("%.*s", parts.leaf.length, parts.leaf.start), parts.query};
}

const char *route_topic(const Route *route) {
    return topic_url_cut(route->target).topic;
}

const char *topic_twin(const char *topic) {
    if (topic_is_of_link(topic))
        return topic;
    if (strlen(topic) + strlen(TWIN_SUFFIX) > MAX_TOPIC_LENGTH)
        return formatted("%.27s%s" TWIN_SUFFIX, topic, id_of(topic).text);
    return formatted("%s" TWIN_SUFFIX, topic);
}

bool topic_is_twin(const char *topic) {
    const char *dash = strrchr(topic, '-');
    return dash && same_text(dash, TWIN_SUFFIX);
}

bool route_has_made_topic(const Route *route) {
    const char *topic = strstr(route->target, "/" MADE_TOPIC);
    return route_type(route)->target == TARGET_TOPIC && topic &&
           strspn(topic + sizeof MADE_TOPIC, HEX_DIGITS) == ID_SIZE - 1;
}

bool route_take_topic(Route *route, const Route *other) {
    if (!route_has_made_topic(route) || !route_has_made_topic(other) ||
        !same_text(route_host(route).text, route_host(other).text))
        return false;
    memcpy(strstr(route->target, "/" MADE_TOPIC) + sizeof MADE_TOPIC,
           strstr(other->target, "/" MADE_TOPIC) + sizeof MADE_TOPIC, ID_SIZE - 1);
    return true;
}

bool route_from_folder(Route *route, const char *path, Error *error) {
    const char *hint = "name a folder that exists and that both players can reach";
    struct stat status;
    AUTO_FREE char *absolute = realpath(path, NULL);
    *route = (Route){.kind = ROUTE_FOLDER};
    if (!absolute || stat(absolute, &status) != 0 || access(absolute, R_OK) != 0) {
        if (errno == EACCES) /* it may well be the other player's store */
            hint = OWN_STORE_HINT;
        error_set(error, ERR_BAD_ROUTE, "cannot use the folder '%.700s': %s", path,
                  strerror(errno));
    } else if (store_is_at(absolute)) {
        hint = OWN_STORE_HINT;
        error_set(error, ERR_BAD_ROUTE, "'%.700s' is a player's data folder, and no shared folder",
                  path);
    } else if (!S_ISDIR(status.st_mode)) {
        error_set(error, ERR_BAD_ROUTE, "'%.700s' is not a folder", path);
    } else if (!text_is_clean(absolute)) {
        error_set(error, ERR_BAD_ROUTE,
                  "a folder's path must be UTF-8, without control characters");
    } else if (set_target(route, absolute, error)) {
        return true;
    }
    return FAIL_HINT(error, "%s", hint);
}

static bool scan_http(const char **cursor) {
    return scan_text(cursor, "https://") || scan_text(cursor, "http://");
}

/* git reads much into an address: "ext::" runs a command, a dash begins an option of ssh, and what
 * it does not know is a path. So only these plain forms pass: a URL of https, http, ssh or git, and
 * [USER@]HOST:PATH. */
static bool is_remote_repository(const char *address) {
    static const char plain[] = ASCII_LETTERS ASCII_DIGITS "-._~+/:@%";
    const char *rest = address;
    bool may_be_encoded = scan_http(&rest); /* ssh is given the others decoded */
    bool is_url = may_be_encoded || scan_text(&rest, "ssh://") || scan_text(&rest, "git://");

    const char *path = rest + strcspn(rest, is_url ? "/" : ":/");
    const char *authority = formatted("%.*s", (int)(path - rest), rest),
               *at = strrchr(authority, '@');
    const char *host = at ? at + 1 : authority;
    return !address[strspn(address, plain)] && !strstr(address, "::") &&
           (may_be_encoded || !strchr(address, '%')) && (is_letter(host[0]) || is_digit(host[0])) &&
           authority[0] != '-' && path[0] == (is_url ? '/' : ':') && path[1] && path[1] != '-' &&
           !strstr(path, "://");
}

static bool check_repository(const char *address, Error *error) {
    if (address[0] == '/' || is_remote_repository(address))
        return true;
    error_set(error, ERR_BAD_ROUTE, "that is not the address of a git repository");
    return FAIL_HINT(error, "give it as you would to 'git clone': https://HOST/PATH, "
                            "USER@HOST:PATH, or the path of a bare repository");
}

bool route_from_repository(Route *route, const char *address, Error *error) {
    *route = (Route){.kind = ROUTE_GIT};
    scan_text(&address, "git+"); /* as an offer shows it */
    scan_text(&address, "file://");
    if (is_remote_repository(address))
        return set_target(route, address, error);

    if (file_is_absent(address) && !file_is_absent(formatted("%s.git", address)))
        address = formatted("%s.git", address);
    if (!file_is_absent(formatted("%s/.git", address))) {
        error_set(error, ERR_BAD_ROUTE, "'%.700s' is a working copy, which only you can reach",
                  address);
        return FAIL_HINT(error, "give the address that 'git remote get-url origin' shows there");
    }
    AUTO_FREE char *absolute = realpath(address, NULL);
    if (!absolute || !text_is_clean(absolute) || file_is_absent(formatted("%s/HEAD", absolute)))
        return check_repository("", error);
    return set_target(route, absolute, error);
}

bool route_from_address(Route *route, const char *text, Error *error) {
    Address address;
    *route = (Route){.kind = ROUTE_MAIL};
    return address_parse(text, &address, error) && set_target(route, address.text, error);
}

bool route_from_spec(Route *route, const char *spec, Error *error) {
    const char *target = spec;
    *route = (Route){0};
    if (!scan_kind(&target, &route->kind) || !text_is_clean(spec))
        return FAIL(error, ERR_BAD_ROUTE, "the route is of no known kind");
    if (route_type(route)->target == TARGET_ADDRESS)
        return route_from_address(route, target, error);
    if (route_type(route)->target == TARGET_REPOSITORY && !check_repository(target, error))
        return false;
    if (!is_web(route->kind))
        return set_target(route, target, error);
    return route_from_whole_url(route, spec, error);
}

/* Naming and comparing routes */

RouteText route_spec(const Route *route) {
    RouteText spec;
    snprintf(spec.text, sizeof spec.text, "%s+%s", route_type(route)->name, route->target);
    return spec;
}

/* The user of an ssh address is part of where it leads, and no secret. */
static bool may_hold_login(const Route *route) {
    const char *target = route->target;
    return route_type(route)->target == TARGET_TOPIC ||
           (route_type(route)->target == TARGET_REPOSITORY && scan_http(&target));
}

RouteText route_shared_spec(const Route *route) {
    if (!may_hold_login(route))
        return route_spec(route);
    RouteText spec;
    Url url = url_split(route->target);
    snprintf(spec.text, sizeof spec.text, "%s+%.*s%.*s", route_type(route)->name, url.scheme.length,
             url.scheme.start, url.host.length + url.path.length, url.host.start);
    return spec;
}

RouteText route_host(const Route *route) {
    if (route_type(route)->target == TARGET_ADDRESS)
        return (RouteText){"mail"};
    if (route_type(route)->target == TARGET_FOLDER)
        return (RouteText){"folders"};
    if (!is_web(route->kind))
        return route_shared_spec(route);
    RouteText host;
    Url url = url_split(route->target);
    snprintf(host.text, sizeof host.text, "%.*s%.*s", url.scheme.length, url.scheme.start,
             url.host.length, url.host.start);
    return host;
}

RouteText route_label(const Route *route) {
    RouteText label;
    const char *kind = route_type(route)->label;
    if (is_web(route->kind))
        snprintf(label.text, sizeof label.text, "%s %.300s/...", kind, route_host(route).text);
    else
        snprintf(label.text, sizeof label.text, "%s %.1024s", kind,
                 strchr(route_shared_spec(route).text, '+') + 1);
    return label;
}

bool route_equal(const Route *a, const Route *b) {
    if (a->kind == b->kind && route_type(a)->target == TARGET_ADDRESS)
        return address_equal(a->target, b->target);
    return same_text(route_shared_spec(a).text, route_shared_spec(b).text);
}

bool route_leads_to(const Route *route, const Address *address) {
    return route_type(route)->target == TARGET_ADDRESS &&
           address_equal(route->target, address->text);
}

/* In files */

static bool read_mention(Route *route, const char *text, Error *error) {
    Mention mention;
    return mention_parse(&mention, text ? text : "", error) &&
           mentions_add(&route->mentions, route_type(route), &mention, error);
}

/* "mentions" lists those of players as PLAYER=ID, and "mention" is the one for every post. */
static bool read_route(const cJSON *object, void *route, Error *error) {
    const char *spec = json_string(object, "route"), *always = json_string(object, "mention");
    const cJSON *item, *by_player = json_get(object, "mentions");
    if (!route_from_spec(route, spec ? spec : "", error))
        return false;
    cJSON_ArrayForEach (item, by_player) {
        if (!read_mention(route, cJSON_GetStringValue(item), error))
            return false;
    }
    return !always || read_mention(route, always, error);
}

static void write_route(cJSON *object, const void *record) {
    const Route *route = record;
    Mention mention;
    json_set_text(object, "route", route_spec(route).text);
    cJSON *by_player = cJSON_AddArrayToObject(object, "mentions");
    for (const char *lines = route->mentions.lines; scan_mention(&lines, &mention);)
        if (mention.player[0])
            json_append(by_player, json_text(formatted("%s=%s", mention.player, mention.id)));
        else
            json_set_text(object, "mention", mention.id);
}

const JsonField route_fields[] = {JSON_CUSTOM(read_route, write_route), {0}};

/* Lists of routes */

size_t routes_index(const Routes *routes, const Route *route) {
    size_t i = 0;
    while (i < routes->count && !route_equal(&routes->items[i], route))
        i++;
    return i;
}

bool routes_add(Routes *routes, const Route *route, Error *error) {
    size_t i = routes_index(routes, route);
    if (i == MAX_ROUTES)
        return FAIL(error, ERR_LIMIT, "there is a limit of %d routes", MAX_ROUTES);
    routes->items[i] = *route;
    if (i == routes->count)
        routes->count++;
    return true;
}

bool routes_add_all(Routes *routes, const Routes *more, Error *error) {
    FOR_EACH (route, more)
        if (!routes_add(routes, route, error))
            return false;
    return true;
}

bool routes_include_all(Routes *routes, const Routes *more, Error *error) {
    FOR_EACH (route, more)
        if (routes_index(routes, route) == routes->count && !routes_add(routes, route, error))
            return false;
    return true;
}

void routes_remove(Routes *routes, const Route *route) {
    size_t index = routes_index(routes, route);
    if (index < routes->count)
        array_remove(routes->items, &routes->count, index, sizeof *route);
}

void routes_add_sources(Names *specs, const Routes *routes) {
    FOR_EACH (route, routes)
        if (route_is_source(route))
            names_include(specs, route_spec(route).text);
}

void routes_of_mailboxes(Routes *routes, const Settings *settings) {
    routes->count = 0;
    for (RouteKind kind = 0; kind < ROUTE_KIND_COUNT; kind++) {
        const char *target = settings_text(settings, route_types[kind].setting);
        Route route = {kind};
        if (route_types[kind].target == TARGET_MAILBOX && target && COPY_TEXT(route.target, target))
            routes->items[routes->count++] = route;
    }
}
