#include "cmd/cli/link_show.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "cmd/view/link_text.h"
#include "cmd/view/qr.h"
#include "cmd/view/screen.h"

static const char *introduction(const Link *link, const StoredMatch *match) {
    if (link->kind == LINK_WATCH)
        return formatted("Whoever has this can %s %s, remarks included, but not play:",
                         link_has_relay(link) ? "follow" : "see the present board of", match->name);
    if (link->kind == LINK_OWN)
        return formatted("Open this on your phone, and keep it to yourself. Whoever has it plays "
                         "your seats:");
    if (!link_has_relay(link))
        return formatted("Send this to %s, by any messenger:", link->subject);
    return formatted("Send this to %s, once. It opens all your matches with them, and whoever has "
                     "it has their seat:",
                     link->subject);
}

static void explain(App *app, const Link *link, const char *bell) {
    if (link->kind == LINK_WATCH)
        return;
    if (!link_has_relay(link))
        buffer_printf(&app->out,
                      "\nIts page gives a short text to send back: %s.\n"
                      "With link.relay set, one link lasts and no text is needed.\n",
                      app->at_prompt ? "paste that here" : "give that to 'grasshopper receive'");
    else
        buffer_add(&app->out, "\nMoves come in when this machine syncs; with 'grasshopper sync "
                              "--watch', at once.\n");
    if (bell)
        buffer_printf(&app->out,
                      "To have their phone ring, the page tells them to subscribe in the ntfy app "
                      "to\n  %s\n",
                      bell);
}

static bool add_qr(App *app, const char *url) {
    struct winsize window = {0};
    int columns = 0;
    buffer_add_char(&app->out, '\n');
    if (!qr_draw(&app->out, app->style, url, &columns, &app->error))
        return false;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col && window.ws_col < columns)
        app_warn(app, "the code needs a window of %d columns", columns);
    return true;
}

bool link_print_url(App *app, const Buffer *url) {
    buffer_printf(&app->out, "\n%s\n", buffer_text(url));
    json_set_buffer(app->reply, "url", url);
    return (!args_has(&app->args, OPT_QR) || add_qr(app, buffer_text(url)));
}

bool link_show(App *app, const Link *link, const StoredMatch *match) {
    AUTO(Buffer) url = {0};
    const char *bell = "";
    if (link_is_for_guest(link->kind) && link_has_relay(link))
        bell = formatted("%s/%s", link_public_relay(link).text,
                         secret_topic(&link->secret, TOPIC_BELL));
    link_add_url(&url, link, match, &app->settings);
    screen_add_sentence(&app->out, app->style, introduction(link, match));
    bool ok = link_print_url(app, &url);
    explain(app, link, bell[0] ? bell : NULL);
    json_set_text(app->reply, "ring", bell[0] ? bell : NULL);
    return ok;
}
