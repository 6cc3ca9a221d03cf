/* A route is somewhere that a match's turns go or come from. Its target may be a secret, so show
 * only its label. kind.h has the kinds of route. */
#ifndef STORE_PEOPLE_ROUTE_H
#define STORE_PEOPLE_ROUTE_H

#include "store/people/kind.h"

/* Whom a chat pings: a user for each player, when it is that player's turn, and one for every post.
 */
typedef struct {
    char player[PLAYER_SIZE]; /* empty for every post */
    char id[96];
} Mention;

/* Start from {0}. */
typedef struct {
    char lines[400]; /* each as PLAYER, a tab and ID */
} Mentions;

/* From what a user gave to --mention: PLAYER=ID, or an ID alone. */
bool mention_parse(Mention *mention, const char *text, Error *error);

/* Refuses an ID that the chat cannot have. */
bool mentions_add(Mentions *mentions, const RouteType *chat, const Mention *mention, Error *error);

/* `player` is empty for the one of every post. False where there is none. */
bool mentions_find(const Mentions *mentions, const char *player, Mention *found);

enum { TARGET_SIZE = 1024, MAX_ROUTES = 12 };

typedef struct {
    RouteKind kind;
    char target[TARGET_SIZE]; /* a URL without its style's prefix, an absolute path or an address */
    Mentions mentions;
} Route;

typedef struct {
    char text[TARGET_SIZE + 16];
} RouteText;

const RouteType *route_type(const Route *route);

/* Whether turns come in by it. */
bool route_is_source(const Route *route);

/* Whether it holds a file for each match, as a folder does. */
bool route_has_files(const Route *route);

/* Whether an opponent may ask us to use it: never a path or a command. */
bool route_is_shareable(const Route *route);

/* From what a user gave to --webhook. An ntfy server without a topic gets a random one, which
 * sets `*made_topic`. */
bool route_from_webhook(Route *route, const char *url, bool *made_topic, Error *error);

/* The same, but an ntfy server without a topic is refused. */
bool route_from_whole_url(Route *route, const char *url, Error *error);

/* The URL of a topic is these three in a row. */
typedef struct {
    const char *base, *topic, *query; /* the base ends with its slash */
} TopicUrl;

TopicUrl topic_url_cut(const char *url);

/* The topic of a route that leads to one; and its twin, which has the messages that are to last.
 * Those are kept apart since a phone that subscribes would list each as it falls due. A link's
 * topics have no phone, and are their own twins. */
const char *route_topic(const Route *route);
const char *topic_twin(const char *topic);
bool topic_is_twin(const char *topic);

/* Whether its topic is a random one that this program has made up. */
bool route_has_made_topic(const Route *route);

/* The chat that the URL looks like, to suggest when its server refuses plain JSON; or NULL. */
const RouteType *route_likely_type(const Route *route);

/* Gives the route the other's topic, if both were made up and are on one server. */
bool route_take_topic(Route *route, const Route *other);

bool route_from_folder(Route *route, const char *path, Error *error);
bool route_from_repository(Route *route, const char *address, Error *error);
bool route_from_address(Route *route, const char *address, Error *error);

/* The whole route as one word, such as "slack+https://...", and back. Secret. */
RouteText route_spec(const Route *route);
bool route_from_spec(Route *route, const char *spec, Error *error);

/* The spec that an opponent may be given: without the login that an ntfy or git URL may hold. */
RouteText route_shared_spec(const Route *route);

/* Safe to show: "slack https://hooks.slack.com/..." */
RouteText route_label(const Route *route);

/* The server of a route. Those with one server are sent by one process. All folders count as one.
 */
RouteText route_host(const Route *route);

bool route_equal(const Route *a, const Route *b);
bool route_leads_to(const Route *route, const Address *address);

/* A route in a file, with its mentions. */
extern const JsonField route_fields[];

typedef struct {
    Route items[MAX_ROUTES];
    size_t count;
} Routes;

/* `routes->count` where it is not there. */
size_t routes_index(const Routes *routes, const Route *route);

/* A route that is there already is replaced. */
bool routes_add(Routes *routes, const Route *route, Error *error);
bool routes_add_all(Routes *routes, const Routes *more, Error *error);

/* A route that is there already stays as it is, with its login and mentions. */
bool routes_include_all(Routes *routes, const Routes *more, Error *error);

void routes_remove(Routes *routes, const Route *route);

/* Adds the specs of those that turns come in by. */
void routes_add_sources(Names *specs, const Routes *routes);

/* The mailboxes that the settings name. */
void routes_of_mailboxes(Routes *routes, const Settings *settings);

#endif
