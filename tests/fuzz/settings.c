#include "tests/fuzz/fuzz.h"

#include "store/people/route.h"
#include "store/settings.h"

/* Also as a route, the other thing that a user's files spell out. */
static void check(Buffer *text) {
    Settings settings = {0};
    WebhookSecret secret;
    Route route, again;
    Error error;
    if (route_from_spec(&route, text->data, &error)) {
        assert(route_from_spec(&again, route_spec(&route).text, &error) &&
               route_equal(&route, &again));
        assert(text_is_clean(route_label(&route).text) || route.kind > ROUTE_NTFY);
    }
    buffer_add(&settings.text, text->data);
    if (settings_parse(&settings, &error)) {
        for (SettingKey key = 0; key < SETTING_COUNT; key++)
            assert(!settings.values[key] || text_is_clean(settings.values[key]));
        assert(settings_number(&settings, SETTING_TIMEOUT) > 0);
        assert(settings_webhook_secret(&settings, &secret, &error));
    }
    settings_release(&settings);
}

FUZZ_TEXT(check)
