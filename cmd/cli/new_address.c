#include "cmd/cli/new_address.h"

#include "cmd/cli/act.h"
#include "cmd/cli/pick_each.h"
#include "core/text/decode.h"
#include "core/text/text.h"

#define TO_OPPONENT "I have a new mail address."
#define TO_GUEST "I have a new mail address. Please reply to this mail, not to an earlier one."

/* The file has a route on each line, the latest last. */
typedef struct {
    Names specs;   /* of those routes */
    Route current; /* without a target where mail.from is not set */
    bool is_known; /* it is the latest in the file */
    unsigned told;
} Addresses;

static const char *list_path(const Store *store) {
    return formatted("%s/private/addresses", store->data);
}

static RouteText current_spec(const Addresses *own) {
    return route_spec(&own->current);
}

/* A damaged file shows no change of address, so it counts as empty and is written anew. */
static void read_specs(Buffer *text, Names *specs) {
    bool is_sound =
        text_decode(text, IGNORED) && text->length > 0 && text->data[text->length - 1] == '\n';
    char *rest = text->data;
    for (const char *line; is_sound && (line = text_next_line(&rest));) {
        Route route;
        if (!line[0])
            continue;
        is_sound =
            route_from_spec(&route, line, IGNORED) && route_type(&route)->target == TARGET_ADDRESS;
        names_add(specs, line);
    }
    if (!is_sound)
        names_release(specs);
}

static bool load(App *app, Addresses *own) {
    const char *from = settings_text(&app->settings, SETTING_MAIL_FROM);
    const char *path = list_path(&app->store);
    Buffer text = {0};
    *own = (Addresses){.is_known = !from};
    if (!from)
        return true;
    bool ok = route_from_address(&own->current, from, &app->error) &&
              (file_is_absent(path) || file_read(path, MEGABYTE, &text, &app->error));
    if (ok)
        read_specs(&text, &own->specs);
    buffer_release(&text);
    size_t count = own->specs.count;
    own->is_known =
        count > 0 && text_equal_folded(own->specs.items[count - 1], current_spec(own).text);
    return ok;
}

static bool is_former(const Addresses *own, const RouteText *spec) {
    for (size_t i = 0; i < own->specs.count; i++)
        if (text_equal_folded(own->specs.items[i], spec->text))
            return !text_equal_folded(spec->text, current_spec(own).text);
    return false;
}

/* Whoever invited us by mail has typed our address in, and was given no reply route. */
static bool goes_by_mail_alone(const Ledger *ledger) {
    bool is_mailed = false;
    for (size_t i = 0; i < ledger->routes.count; i++) {
        const RouteType *type = route_type(&ledger->routes.items[i].route);
        if (type->two_way)
            return false;
        is_mailed |= type->target == TARGET_ADDRESS;
    }
    return is_mailed;
}

static bool is_to_tell(const Addresses *own, const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    if (!stored_is_live(match) || role_seat(match->role) == NOBODY)
        return false;
    if (match->game.has_guest)
        return ledger->guest.address.text[0] && !ledger->guest.stopped &&
               strcmp(ledger->reply.shared.text, current_spec(own).text) != 0;
    return stored_is_remote(match) && !stored_is_in_event(match) &&
           (ledger->reply.shared.text[0] ? is_former(own, &ledger->reply.shared)
                                         : goes_by_mail_alone(ledger));
}

/* A reply route is taken only from a turn that brings a new entry, so that an old turn cannot undo
 * a change. The remark is that entry. */
static bool add_news(App *app, Txn *txn, StoredMatch *match, const Addresses *own) {
    Entry entry = {role_seat(match->role), .kind = ENTRY_REMARK,
                   .text = match->game.has_guest ? TO_GUEST : TO_OPPONENT};
    match->ledger.reply.shared = current_spec(own);
    match->ledger.reply.shared_from = match->copy.log.chains[entry.seat].length + 1;
    return act_add(app, txn, match, entry);
}

static bool tell(App *app, StoredMatch *match, void *context) {
    Addresses *own = context;
    Txn txn;
    if (!is_to_tell(own, match))
        return true;
    bool ok = txn_open(&txn, &app->store, match, &app->error) &&
              (!is_to_tell(own, match) || add_news(app, &txn, match, own));
    if (txn_close(&txn, match, ok, &app->error))
        own->told++;
    else if (error_is_fault(&app->error))
        return false;
    else
        app_warn(app, "%s: your opponent cannot be told of your new address: %s", match->name,
                 app->error.message);
    return true;
}

static bool save(App *app, const Addresses *own) {
    AUTO(Buffer) text = {0};
    Txn txn;
    for (size_t i = 0; i < own->specs.count; i++)
        buffer_printf(&text, "%s\n", own->specs.items[i]);
    buffer_printf(&text, "%s\n", current_spec(own).text);
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              file_save(list_path(&app->store), &text, &app->error);
    txn_end(&txn);
    return ok;
}

bool new_address_tell(App *app) {
    Addresses own;
    bool ok = load(app, &own);
    if (ok && !own.is_known && own.specs.count > 0)
        ok = pick_each(app, PICK_AS_STORED, tell, &own);
    ok = ok && (own.is_known || save(app, &own));
    if (own.told > 0)
        buffer_printf(&app->out, "A remark tells of your new address in %u match%s.\n", own.told,
                      own.told == 1 ? "" : "es");
    names_release(&own.specs);
    return ok;
}

bool new_address_apply(App *app, RouteText *shared) {
    Addresses own;
    bool ok = load(app, &own);
    if (ok && is_former(&own, shared))
        *shared = current_spec(&own);
    names_release(&own.specs);
    return ok;
}
