#include "store/match/own_address.h"

#include "core/text/decode.h"
#include "core/text/text.h"
#include "store/match/routing.h"

#define TO_OPPONENT "I have a new mail address."
#define TO_GUEST "I have a new mail address. Please reply to this mail, not to an earlier one."

static const char *list_path(const Store *store) {
    return formatted("%s/private/addresses", store->data);
}

/* The file has the spec of a route on each line. */
static bool parse_list(Buffer *text, Names *specs) {
    Route route;
    if (!text_decode(text, IGNORED) || text->length == 0 || text->data[text->length - 1] != '\n')
        return false;
    char *rest = text->data;
    for (const char *line; (line = text_next_line(&rest));) {
        if (!line[0])
            continue;
        if (!route_from_spec(&route, line, IGNORED) || route.kind != ROUTE_MAIL)
            return false;
        names_add(specs, line);
    }
    return true;
}

bool own_addresses_load(OwnAddresses *own, const Store *store, const Settings *settings,
                        Error *error) {
    const char *from = settings_text(settings, SETTING_MAIL_FROM), *path = list_path(store);
    AUTO(Buffer) text = {0};
    Route current;
    if (!from)
        return true;
    if (!route_from_address(&current, from, error))
        return false;
    own->current = route_spec(&current);
    if (!file_is_absent(path) && !file_read(path, MEGABYTE, &text, error))
        return false;
    if (!parse_list(&text, &own->known))
        names_release(&own->known); /* a damaged list shows no change, and is written anew */
    return true;
}

void own_addresses_release(OwnAddresses *own) {
    names_release(&own->known);
}

bool own_address_is_new(const OwnAddresses *own) {
    const char *latest = own->known.count ? own->known.items[own->known.count - 1] : "";
    return !text_equal_folded(latest, own->current.text);
}

bool own_addresses_save(const Txn *txn, const OwnAddresses *own, Error *error) {
    AUTO(Buffer) text = {0};
    FOR_EACH_NAME (spec, &own->known)
        buffer_printf(&text, "%s\n", spec);
    buffer_printf(&text, "%s\n", own->current.text);
    return file_save(list_path(txn->store), &text, error);
}

static bool is_former(const OwnAddresses *own, const RouteText *spec) {
    FOR_EACH_NAME (known, &own->known)
        if (text_equal_folded(known, spec->text))
            return !text_equal_folded(spec->text, own->current.text);
    return false;
}

bool own_address_is_news_to(const OwnAddresses *own, const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    const RouteText *shared = &ledger->reply.shared;
    if (own->known.count == 0 || !stored_is_live(match) || role_seat(match->role) == NOBODY)
        return false;
    if (match->game.has_guest)
        return ledger->guest.address.text[0] && !ledger->guest.stopped &&
               strcmp(shared->text, own->current.text) != 0;
    if (!stored_is_remote(match) || stored_is_in_event(match))
        return false;
    if (shared->text[0])
        return is_former(own, shared);
    /* Whoever invited us by mail typed our address in, and was given no reply route. */
    return ledger_has_route_to(ledger, TARGET_ADDRESS) && !ledger_has_two_way_route(ledger);
}

/* A reply route is taken only from a turn that brings a new entry, so that an old turn cannot undo
 * a change. The remark is that entry. */
bool own_address_tell(Txn *txn, StoredMatch *match, const OwnAddresses *own, Error *error) {
    Entry remark = {role_seat(match->role), .time = txn->now, .kind = ENTRY_REMARK,
                    .text = match->game.has_guest ? TO_GUEST : TO_OPPONENT};
    reply_route_change(match, own->current);
    return txn_add(txn, match, remark, error);
}

bool own_address_update(RouteText *shared, const Store *store, const Settings *settings,
                        Error *error) {
    AUTO(OwnAddresses) own = {0};
    if (!own_addresses_load(&own, store, settings, error))
        return false;
    if (is_former(&own, shared))
        *shared = own.current;
    return true;
}
