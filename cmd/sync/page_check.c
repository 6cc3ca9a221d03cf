#include "cmd/sync/page_check.h"

#include "cmd/transport/http.h"
#include "cmd/transport/post.h"
#include "cmd/view/page.h"

/* Returns 0 where it finds no page of ours, and `outcome` then has the reason. */
static unsigned fetch_edition(App *app, Outcome *outcome) {
    AUTO(Post) post = {&app->store, &app->settings};
    AUTO(HttpRequest) request = {settings_text(&app->settings, SETTING_LINK_PAGE),
                                 .reply.limit = MEGABYTE, .follows_redirects = true};
    if (request.url && http_perform(&post, &request, outcome)) {
        error_set(&outcome->error, ERR_IO, "something else is there");
        return page_edition(buffer_text(&request.reply.data));
    }
    if (request.status) /* without the advice that is meant for a webhook */
        error_set(&outcome->error, ERR_IO, "HTTP %ld", request.status);
    return 0;
}

/* Changes the links that await a new page. A damaged one is left to `sync` and `verify` to report.
 */
static bool note_in_links(App *app, bool is_new) {
    AUTO(Txn) txn = {0};
    Links links = {0};
    bool ok = app_begin(app, &txn);
    (void)links_load(&app->store, &links, IGNORED);
    FOR_EACH (link, &links) {
        if (link->readable)
            continue;
        link->readable = is_new ? txn.now : 0;
        link->was_warned = !is_new;
        ok = ok && link_save(&app->store, link, &app->error);
    }
    free(links.items);
    return ok;
}

bool page_check_note_new(App *app) {
    return note_in_links(app, true);
}

bool page_check_for_link(App *app) {
    Outcome outcome = {0};
    if (app->has_checked_page)
        return true;
    unsigned edition = fetch_edition(app, &outcome);
    app->has_checked_page = edition == 0 || edition >= PAGE_EDITION;
    if (edition >= PAGE_EDITION)
        return page_check_note_new(app);
    if (edition == 0) {
        app_warn(
            app,
            "the page at link.page cannot be found from here (%s); see that it opens on a phone",
            outcome.error.message);
        return true;
    }
    return app_refuse(
        app, ERR_BAD_SETTING,
        "the page at link.page is from an earlier release, and cannot show this one's boards",
        "publish what 'grasshopper link --page' prints in its place; links stay the same");
}

bool page_check_for_sync(Sync *sync) {
    App *app = sync->app;
    Links links = {0};
    bool is_awaited = false, is_news = false;
    (void)links_load(&app->store, &links, IGNORED);
    FOR_EACH (link, &links) {
        is_awaited |= link_awaits_page(link);
        is_news |= link_awaits_page(link) && !link->was_warned;
    }
    free(links.items);
    if (!is_awaited)
        return true;
    if (fetch_edition(app, &(Outcome){0}) >= PAGE_EDITION)
        return page_check_note_new(app);
    if (!is_news || sync->quiet)
        return true;
    app_warn(app, "links are encrypted now, and " OLD_PAGE_MESSAGE "; " OLD_PAGE_HINT
                  ". The links stay the same, and your guests' clocks wait until then");
    return note_in_links(app, false);
}
