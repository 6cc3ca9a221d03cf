#include "cmd/cli/link_setup.h"

#include "core/base/scan.h"
#include "store/match/txn.h"

bool link_setup_check_page(App *app) {
    if (settings_text(&app->settings, SETTING_LINK_PAGE))
        return true;
    buffer_add(&app->out,
               "A link opens a page that you publish once. It holds no secret, and no match.\n"
               "From a shell:\n\n"
               "  1. grasshopper link --page > play.html\n"
               "  2. Put that file on any static host with https, and see that it opens there.\n"
               "     'man grasshopper-link' has the steps for GitHub Pages.\n"
               "  3. grasshopper config set link.page https://YOUR-HOST/play.html\n"
               "  4. grasshopper config set link.relay https://ntfy.sh\n\n"
               "The last lets one link last; without it, you pass on a link for each move.\n");
    error_set(&app->error, ERR_BAD_SETTING, "link.page is not set");
    return FAIL_HINT(&app->error,
                     "publish what 'grasshopper link --page' prints, and set its address");
}

bool link_setup_check_one_person(App *app, const char *name, const Address *one,
                                 const Address *other) {
    if (!one->text[0] || !other->text[0] || address_equal(one->text, other->text) ||
        args_has(&app->args, OPT_YES))
        return true;
    const char *doubt = formatted("the link of %s would open the matches of both %s and %s", name,
                                  one->text, other->text);
    if (!app_is_interactive(app)) {
        error_set(&app->error, ERR_BAD_NAME, "%.900s", doubt);
        return FAIL_HINT(&app->error, "add --yes if that is one person, or use two names");
    }
    return app_ask(app, "Careful: %s. Is that one person?", doubt);
}

static bool prepare_and_save(App *app, const Txn *txn, Link *link) {
    Link before = *link;
    if (!link_prepare(link, settings_text(&app->settings, SETTING_LINK_RELAY), txn->now,
                      &app->error))
        return false;
    return (link_exists(&before) && strcmp(before.relay, link->relay) == 0) ||
           link_save(txn->store, link, &app->error);
}

static bool is_secure(const char *url) {
    static const char *const starts[] = {"https://", "http://127.0.0.1:", "http://localhost:"};
    return scan_any(&url, starts, COUNT_OF(starts));
}

/* Browsers check signatures only on a secure page, and such a page may call only secure servers. */
static void warn_if_insecure(App *app, const Link *link) {
    const char *page = settings_text(&app->settings, SETTING_LINK_PAGE);
    if (!is_secure(page))
        app_warn(app, "link.page is no https address, so a phone will not open this link");
    if (link_has_relay(link) && !is_secure(link_public_relay(link).text))
        app_warn(app, "the link's relay is no https address, so browsers will refuse it");
}

bool link_setup(App *app, LinkKind kind, const char *subject, Link *link) {
    const char *relay = settings_text(&app->settings, SETTING_LINK_RELAY);
    Txn txn;
    bool ok = txn_begin(&txn, &app->store, &app->error) &&
              link_load(&app->store, kind, subject, link, &app->error) &&
              prepare_and_save(app, &txn, link);
    txn_end(&txn);
    if (ok && relay && link_has_relay(link) && !strstr(relay, link->relay))
        app_warn(app,
                 "this link stays with %s; to move it to link.relay, sync, and then --revoke it",
                 link_public_relay(link).text);
    if (ok)
        warn_if_insecure(app, link);
    return ok;
}
