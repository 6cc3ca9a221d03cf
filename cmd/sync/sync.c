#include "cmd/sync/source.h"

#include "cmd/transport/topics.h"
#include "store/cursor.h"

bool source_read_again(const Store *store, const Route *route, Error *error) {
    RouteText spec = route_spec(route);
    char *specs[] = {spec.text};
    const char *name = route_type(route)->target == TARGET_TOPIC ? topics_relay((Topics){specs, 1})
                                                                 : formatted("%s", spec.text);
    return cursor_forget(store, name, error);
}
