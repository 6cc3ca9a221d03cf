#include "store/people/link.h"

#include "core/base/scan.h"
#include "core/text/json_fields.h"
#include "core/text/text.h"
#include "core/text/url.h"
#include "store/cursor.h"
#include "store/private_file.h"

const char *const link_kind_names[LINK_KIND_COUNT] = {"guest", "mine", "watch", "guest"};

static const JsonField link_fields[] = {
    JSON_FIELD(Link, "subject", FIELD_TEXT, subject),
    JSON_FIELD(Link, "secret", FIELD_TEXT, secret.text),
    JSON_FIELD(Link, "signer", FIELD_TEXT, signer.text),
    JSON_FIELD(Link, "relay", FIELD_TEXT, relay),
    JSON_FIELD(Link, "relayed", FIELD_TIME, relayed),
    JSON_FIELD(Link, "memory", FIELD_UNSIGNED, memory),
    {0},
};

bool link_exists(const Link *link) {
    return link->secret.text[0];
}

bool link_has_relay(const Link *link) {
    return link_exists(link) && link->relay[0];
}

/* The relay */

static bool topic_route(const char *relay, const char *topic, Route *route, Error *error) {
    Url parts = url_split(relay);
    int base = (int)(parts.leaf.start - relay) + parts.leaf.length;
    const char *url = formatted("ntfy+%.*s/%s%s", base, relay, topic, parts.query);
    return route_from_whole_url(route, url, error);
}

static bool check_relay(const Link *link, Error *error) {
    return topic_route(link->relay, secret_topic(&link->secret, TOPIC_STATES), &(Route){0}, error);
}

Route link_route(const Link *link, LinkTopic topic) {
    Route route;
    /* The relay has been checked, with the longest of the topics. */
    (void)topic_route(link->relay, secret_topic(&link->secret, topic), &route, IGNORED);
    return route;
}

RouteText link_public_relay(const Link *link) {
    Route route = link_route(link, TOPIC_STATES);
    RouteText spec = route_shared_spec(&route), relay = {""};
    *strrchr(spec.text, '/') = '\0';
    copy_text(relay.text, sizeof relay.text, strchr(spec.text, '+') + 1);
    return relay;
}

bool link_prepare(Link *link, const char *relay, Time now, Error *error) {
    if (!link_exists(link)) {
        link->secret = id_random();
        link->signer = id_random();
    }
    if (!relay)
        return true;
    Link moved = *link;
    scan_word(&relay, "ntfy+");
    copy_text(moved.relay, sizeof moved.relay, relay);
    if (!check_relay(&moved, error))
        return FAIL_WRAP(error, ERR_BAD_SETTING, "link.relay cannot be used");
    if (!link->relay[0])
        moved.relayed = now;
    if (!link->relay[0] ||
        strcmp(link_public_relay(link).text, link_public_relay(&moved).text) == 0)
        *link = moved;
    return true;
}

/* Files */

static const char *folder_path(const Store *store) {
    return formatted("%s/links", store->data);
}

/* A guest's is named by a hash, since the name is the user's text. */
static void link_path(const Store *store, const Link *link, const char **path) {
    AUTO(Buffer) stem = {0};
    if (link_is_for_guest(link->kind))
        text_add_folded(&stem, link->subject);
    *path = formatted("%s/%s.link", folder_path(store),
                      link_is_for_guest(link->kind) ? id_of(buffer_text(&stem)).text
                      : link->kind == LINK_OWN      ? link_kind_names[LINK_OWN]
                                                    : link->subject);
}

bool link_from_json(Link *link, const cJSON *root, Error *error) {
    const char *name = json_string(root, "kind");
    int kind = find_word(name ? name : "", link_kind_names, LINK_KIND_COUNT);
    *link = (Link){(LinkKind)kind};
    if (kind < 0)
        return FAIL(error, ERR_DAMAGED, "it is of no known kind");
    if (!json_read_fields(root, link_fields, link, error))
        return false;
    if (link_exists(link) && !(is_id(link->secret.text) && is_id(link->signer.text)))
        return FAIL(error, ERR_DAMAGED, "its secret is not whole");
    return !link_has_relay(link) || check_relay(link, error);
}

/* Leaves `link` alone on failure. */
static bool load_file(const char *path, Link *link, Error *error) {
    Link loaded;
    AUTO_JSON cJSON *root = private_file_load(path, LINK_FORMAT, error);
    bool ok = root && (link_from_json(&loaded, root, error) ||
                       FAIL_WRAP(error, ERR_DAMAGED, "cannot use '%s'", path));
    if (ok)
        *link = loaded;
    else if (error->code == ERR_DAMAGED)
        error_hint(error, "restore that file, or delete it and hand out a new link");
    return ok;
}

bool link_load(const Store *store, LinkKind kind, const char *subject, Link *link, Error *error) {
    const char *path;
    *link = (Link){kind};
    copy_text(link->subject, sizeof link->subject, subject);
    link_path(store, link, &path);
    bool ok = (file_is_absent(path) || load_file(path, link, error));
    link->kind = kind;
    return ok;
}

bool link_save(const Store *store, const Link *link, Error *error) {
    const char *path;
    link_path(store, link, &path);
    cJSON *root = json_set_fields(cJSON_CreateObject(), link_fields, link);
    json_set_text(root, "kind", link_kind_names[link->kind]);
    return private_file_save(path, LINK_FORMAT, root, error);
}

bool link_revoke(const Store *store, const Link *link, Error *error) {
    Link revoked = {link->kind};
    memcpy(revoked.subject, link->subject, sizeof revoked.subject);
    return link_save(store, &revoked, error);
}

static bool add_file(Links *links, const char *path, Error *error) {
    Link link;
    if (!load_file(path, &link, error))
        return false;
    if (link_exists(&link))
        ARRAY_APPEND(links, link);
    return true;
}

bool links_may_exist(const Store *store) {
    return !file_is_absent(folder_path(store));
}

bool links_load(const Store *store, Links *links, Error *error) {
    const char *folder = folder_path(store);
    AUTO(Names) stems = {0};
    bool ok = folder_list(folder, ".link", &stems, error);
    for (size_t i = 0; i < stems.count; i++)
        ok &= add_file(links, formatted("%s/%s.link", folder, stems.items[i]), error);
    return ok;
}

/* Looks */

Time link_last_fetch(const Store *store, const Link *link) {
    AUTO(Buffer) text = {0};
    int64_t time = 0;
    if (cursor_load(store, secret_topic(&link->secret, TOPIC_REQUESTS), &text, IGNORED))
        (void)parse_number(buffer_text(&text), TIME_MAX, &time);
    return time ? time : link->relayed;
}

bool link_save_last_fetch(const Store *store, const Link *link, Time time, Error *error) {
    AUTO(Buffer) text = {0};
    buffer_printf(&text, "%lld", (long long)time);
    return cursor_save(store, secret_topic(&link->secret, TOPIC_REQUESTS), &text, error);
}
