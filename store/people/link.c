#include "store/people/link.h"

#include "core/text/text.h"

const char *const link_kind_names[LINK_KIND_COUNT] = {"guest", "mine", "watch", "guest"};

enum { ALWAYS = 1 }; /* as a time from which something holds */

bool link_exists(const Link *link) {
    return link->secret.text[0];
}

bool link_has_relay(const Link *link) {
    return link_exists(link) && link->relay[0];
}

#define EVENT_MARK " @event "

const char *link_subject_in_event(const char *nonce, const char *guest) {
    int length = (int)text_prefix(guest, PLAYER_SIZE - sizeof EVENT_MARK - SHORT_ID_DIGITS);
    Id whose = id_of(formatted("%s %s", nonce, guest));
    return formatted("%.*s" EVENT_MARK "%s", length, guest, short_id(whose).text);
}

const char *link_holder(const Link *link) {
    const char *mark = strstr(link->subject, EVENT_MARK);
    return mark ? formatted("%.*s", (int)(mark - link->subject), link->subject) : link->subject;
}

bool link_awaits_page(const Link *link) {
    return link_has_relay(link) && !link->readable;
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

void link_add_sources(Names *specs, const Link *link) {
    Route states = link_route(link, TOPIC_STATES), taps = link_route(link, TOPIC_REQUESTS);
    names_include(specs, route_spec(&states).text);
    if (link->kind != LINK_WATCH)
        names_include(specs, route_spec(&taps).text);
}

RouteText link_public_relay(const Link *link) {
    Route route = link_route(link, TOPIC_STATES);
    RouteText spec = route_shared_spec(&route), relay = {""};
    *strrchr(spec.text, '/') = '\0';
    COPY_TEXT(relay.text, strchr(spec.text, '+') + 1);
    return relay;
}

bool link_prepare(Link *link, const char *relay, Time now, Error *error) {
    if (!link_exists(link)) {
        link->secret = id_random();
        link->signer = id_random();
        link->readable = ALWAYS;
    }
    if (!relay)
        return true;
    Link moved = *link;
    scan_word(&relay, "ntfy+");
    COPY_TEXT(moved.relay, relay);
    if (!check_relay(&moved, error))
        return FAIL_WRAP(error, ERR_BAD_SETTING, "link.relay cannot be used");
    if (!link->relay[0])
        moved.relayed = now;
    if (!link->relay[0] || same_text(link_public_relay(link).text, link_public_relay(&moved).text))
        *link = moved;
    return true;
}

/* Files */

static bool read_kind(const cJSON *object, void *record, Error *error) {
    Link *link = record;
    const char *name = json_string(object, "kind");
    int kind = find_word(name ? name : "", link_kind_names, LINK_KIND_COUNT);
    link->kind = (LinkKind)kind;
    return kind >= 0 || FAIL(error, ERR_DAMAGED, "it is of no known kind");
}

static void write_kind(cJSON *object, const void *record) {
    const Link *link = record;
    json_set_text(object, "kind", link_kind_names[link->kind]);
}

static bool check_secret_and_relay(const cJSON *object, void *record, Error *error) {
    const Link *link = record;
    (void)object;
    if (link_exists(link) && !(is_id(link->secret.text) && is_id(link->signer.text)))
        return FAIL(error, ERR_DAMAGED, "its secret is not whole");
    return !link_has_relay(link) || check_relay(link, error);
}

static const JsonField link_fields[] = {
    JSON_CUSTOM(read_kind, write_kind),
    JSON_VALUE(Link, "subject", subject),
    JSON_VALUE(Link, "secret", secret.text),
    JSON_VALUE(Link, "signer", signer.text),
    JSON_VALUE(Link, "relay", relay),
    JSON_VALUE(Link, "relayed", relayed),
    JSON_VALUE(Link, "used", used),
    JSON_VALUE(Link, "readable", readable),
    JSON_VALUE(Link, "warned", was_warned),
    JSON_CUSTOM(check_secret_and_relay, NULL),
    {0},
};

const RecordType link_record = {FILE_LINK, link_fields, sizeof(Link)};

static const char *stem_of(LinkKind kind, const char *subject) {
    if (link_is_for_guest(kind))
        return store_player_stem(subject);
    return kind == LINK_OWN ? link_kind_names[LINK_OWN] : subject;
}

bool link_load(const Store *store, LinkKind kind, const char *subject, Link *link, Error *error) {
    bool ok = record_load(store, &link_record, stem_of(kind, subject), link, error);
    if (!ok)
        *link = (Link){0};
    if (!link->subject[0])
        COPY_TEXT(link->subject, subject);
    link->kind = kind;
    return ok;
}

bool link_is_stored(const Store *store, const Link *link) {
    return store_has(store, FILE_LINK, stem_of(link->kind, link->subject));
}

bool link_save(const Store *store, const Link *link, Error *error) {
    return record_save(store, &link_record, stem_of(link->kind, link->subject), link, error);
}

bool link_revoke(const Store *store, const Link *link, Error *error) {
    Link revoked = {link->kind};
    memcpy(revoked.subject, link->subject, sizeof revoked.subject);
    return link_save(store, &revoked, error);
}

bool links_may_exist(const Store *store) {
    return !file_is_absent(store_folder(store, FILE_LINK));
}

bool links_load(const Store *store, Links *links, Error *error) {
    AUTO(Names) stems = {0};
    bool ok = store_list(store, FILE_LINK, &stems, error);
    FOR_EACH_NAME (stem, &stems) {
        STRING_SCOPE;
        Link link;
        if (!record_load(store, &link_record, stem, &link, error))
            ok = false;
        else if (link_exists(&link))
            ARRAY_APPEND(links, link);
    }
    return ok;
}
