#include "cmd/cli/new_address.h"

#include "cmd/sync/visit.h"
#include "store/match/own_address.h"

typedef struct {
    OwnAddresses addresses;
    unsigned count; /* of the matches that have been told */
} AddressNews;

static bool tell_of_address(App *app, StoredMatch *match, void *context) {
    AddressNews *news = context;
    Txn txn;
    if (!own_address_is_news_to(&news->addresses, match))
        return true;
    bool ok = txn_open(&txn, &app->store, match, &app->error);
    if (ok && own_address_is_news_to(&news->addresses, match))
        ok = own_address_tell(&txn, match, &news->addresses, &app->error);
    if (txn_close(&txn, match, ok, &app->error))
        news->count++;
    else if (error_is_fault(&app->error))
        return false;
    else
        app_warn(app, "%s: your opponent cannot be told of your new address: %s", match->name,
                 app->error.message);
    return true;
}

bool new_address_tell(App *app) {
    AUTO(OwnAddresses) own = {0};
    AUTO(Txn) txn = {0};
    if (!own_addresses_load(&own, &app->store, &app->settings, &app->error))
        return false;
    if (!own_address_is_new(&own))
        return true;
    AddressNews news = {own};
    bool has_told_all =
        own.known.count == 0 || pick_each(app, PICK_AS_STORED, tell_of_address, &news);
    if (news.count > 0)
        buffer_printf(&app->out, "A remark tells of your new address in %u match%s.\n", news.count,
                      news.count == 1 ? "" : "es");
    return has_told_all && txn_begin(&txn, &app->store, &app->error) &&
           own_addresses_save(&txn, &own, &app->error);
}
