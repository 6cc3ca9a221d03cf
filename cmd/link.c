/* link: handing out, publishing and revoking the links that open the web page. */
#include "cmd/commands.h"

#include "cmd/sync/link_sender.h"
#include "cmd/view/page.h"
#include "cmd/view/picture.h"
#include "store/delivery/linked.h"

/* Showing a link */

static const char *introduction(const Link *link, const StoredMatch *match) {
    if (link->kind == LINK_WATCH)
        return formatted("Whoever has this can %s %s%s, but not play or read its remarks:",
                         link_has_relay(link) ? "follow" : "see the present board of", match->name,
                         link_has_relay(link) && stored_header(match)->series.goal
                             ? " and the rest of its series"
                             : "");
    if (link->kind == LINK_OWN)
        return "Open this on your phone, and keep it to yourself. Anyone with it can move for you:";
    if (!link_has_relay(link))
        return formatted("Send this to %s, by any messenger:", link_holder(link));
    return formatted("Send this to %s, once. It opens all your matches with them, and anyone with "
                     "it can move for them:",
                     link_holder(link));
}

bool link_print_url(App *app, const Buffer *url, cJSON *reply) {
    int columns = 0;
    app_print(app, "\n%s\n", buffer_text(url));
    json_set_buffer(reply, "url", url);
    if (!app_has(app, OPT_QR))
        return true;
    app_print(app, "\n");
    if (!qr_draw(&app->out, app->style, buffer_text(url), &columns, &app->error))
        return false;
    if (app->style.columns && app->style.columns < columns)
        app_warn(app, "the code needs a window of %d columns", columns);
    return true;
}

bool link_show(App *app, const Link *link, const StoredMatch *match, cJSON *reply) {
    AUTO(Buffer) url = {0};
    const char *bell = NULL;
    link_add_url(&url, link, match, &app->settings);
    app_say(app, "%s", introduction(link, match));
    bool is_printed = link_print_url(app, &url, reply);
    if (link->kind != LINK_WATCH && link_has_relay(link))
        app_print(app, "\nMoves come in when this machine syncs; with 'grasshopper sync "
                       "--watch', at once.\n");
    else if (link->kind != LINK_WATCH)
        app_print(app,
                  "\nIts page gives a short text to send back: %s.\n"
                  "With link.relay set, one link lasts and no text is needed.\n",
                  app->at_prompt ? "paste that here" : "give that to 'grasshopper receive'");
    if (link_is_for_guest(link->kind) && link_has_relay(link)) {
        bell = formatted("%s/%s", link_public_relay(link).text,
                         secret_topic(&link->secret, TOPIC_BELL));
        app_print(app,
                  "To have their phone ring, the page tells them to subscribe in the ntfy app "
                  "to\n  %s\n",
                  bell);
    }
    json_set_text(reply, "ring", bell);
    return is_printed;
}

/* Choosing the match */

static bool has_live_guest(const StoredMatch *match) {
    return seat_any_has_guest(match) && stored_is_live(match);
}

/* Looks through the live matches for a guest's. */
typedef struct {
    const char *guest; /* who is meant; or NULL for any */
    char first[NAME_SIZE], first_guest[PLAYER_SIZE];
    bool has_several; /* different guests were found */
} GuestSearch;

/* Whose link is meant. Of two guests, it is the one who is named, or else the one without mail. */
static Side choose_guest(const StoredMatch *match, const char *word) {
    Side named = word ? seat_of_guest_named(match, word) : NOBODY;
    if (named != NOBODY || !seat_any_has_guest(match))
        return named;
    if (!seat_has_guest(match, match->game.host))
        return opponent(match->game.host);
    bool white_has_mail = seat_guest(match, WHITE)->address.text[0];
    bool black_has_mail = seat_guest(match, BLACK)->address.text[0];
    if (white_has_mail != black_has_mail)
        return white_has_mail ? BLACK : WHITE;
    /* A link without a relay holds one board, which only the side to move needs. */
    return white_has_mail || link_has_relay(&match->links[LINK_GUEST]) ? NOBODY
                                                                       : stored_turn(match);
}

static bool consider(App *app, StoredMatch *match, void *context) {
    GuestSearch *search = context;
    Side seat =
        search->guest ? seat_of_guest_named(match, search->guest) : choose_guest(match, NULL);
    (void)app;
    if (!has_live_guest(match) || seat == NOBODY)
        return true;
    const char *guest = seat_link_subject(match, seat);
    if (!search->first[0]) {
        COPY_TEXT(search->first, match->name);
        COPY_TEXT(search->first_guest, guest);
    }
    search->has_several |= !text_equal_folded(guest, search->first_guest);
    return true;
}

/* Where one link serves all of a guest's matches, any of them will do. */
static bool pick_guest(App *app, const char *word, StoredMatch *match) {
    GuestSearch search = {word};
    bool is_picked = pick_quietly(app, word, has_live_guest, match);
    if (is_picked && seat_any_has_guest(match))
        return true;
    Error refusal = app->error;
    if ((!is_picked && refusal.code != ERR_AMBIGUOUS_MATCH) ||
        !pick_each(app, PICK_AS_STORED | PICK_QUIETLY, consider, &search))
        return false;
    bool is_found = search.first[0] && !search.has_several &&
                    store_load_match(&app->store, search.first, match, &app->error);
    if (is_found && (app_has(app, OPT_REVOKE) || link_has_relay(&match->links[LINK_GUEST]) ||
                     settings_text(&app->settings, SETTING_LINK_RELAY)))
        return true;
    app->error = refusal;
    return is_picked;
}

/* One's own link is for all matches, unless it has to hold a board for lack of a relay. */
static bool own_link_needs_match(App *app) {
    Link own;
    return !app_has(app, OPT_REVOKE) && !settings_text(&app->settings, SETTING_LINK_RELAY) &&
           !(link_load(&app->store, LINK_OWN, "", &own, IGNORED) && link_has_relay(&own));
}

/* For a guest, it also sets `*kind` to the one that the match has their link as. */
static bool pick(App *app, const char *word, LinkKind *kind, StoredMatch *match) {
    if (!(*kind == LINK_GUEST ? pick_guest(app, word, match)
                              : pick_match(app, word, stored_is_live, match)))
        return false;
    if (*kind == LINK_GUEST && seat_any_has_guest(match)) {
        Side seat = choose_guest(match, word);
        *kind = seat_link(match, seat);
        return seat != NOBODY ||
               FAIL(&app->error, ERR_AMBIGUOUS_MATCH,
                    "%s has two guests, so name the one whose link you want", match->name);
    }
    if (linked_subject(match, *kind))
        return true;
    return app_refuse(
        app, ERR_NOT_YOUR_SEAT,
        formatted("%s has no %s", match->name, *kind == LINK_GUEST ? "guest" : "side of yours"),
        "--mine plays your own matches, --watch only shows, and 'invite NAME --guest --link' "
        "starts a match by link");
}

/* Giving the link */

typedef struct {
    Link link;
    const StoredMatch *named; /* the match that the user has named; or an empty one */
    Sync *sync;
} Giving;

/* A guest's link has another kind in each seat. */
static LinkKind kind_in(const StoredMatch *match, const Link *link) {
    return link_is_for_guest(link->kind)
               ? seat_link(match, seat_of_link_subject(match, link->subject))
               : link->kind;
}

static const Address *address_in(const StoredMatch *match, const Link *link) {
    return &seat_guest(match, seat_of_link_subject(match, link->subject))->address;
}

/* Whether the match is live, and the link opens it. */
static bool shares_link(const Link *link, const StoredMatch *match) {
    const char *subject = linked_subject(match, kind_in(match, link));
    return stored_is_live(match) && subject && text_equal_folded(subject, link->subject);
}

static bool compare_guests(App *app, StoredMatch *match, void *context) {
    const Giving *giving = context;
    return !shares_link(&giving->link, match) ||
           link_setup_check_one_person(app, giving->link.subject,
                                       address_in(giving->named, &giving->link),
                                       address_in(match, &giving->link));
}

/* Sends a match even if it has been sent before, since a relay may forget all when it restarts. */
static bool show_by_link(App *app, StoredMatch *match, void *context) {
    const Giving *giving = context;
    Txn txn;
    if (match != giving->named && !shares_link(&giving->link, match))
        return true;
    bool opened = app_open(app, &txn, match);
    linked_show_again(match, kind_in(match, &giving->link));
    sync_add_sending(giving->sync, match);
    return txn_close(&txn, match, opened, &app->error);
}

static bool give(App *app, LinkKind kind, const char *subject, StoredMatch *match) {
    AUTO(Sync) sync = {app};
    Giving giving = {match->links[kind], match, &sync};
    Link *link = &giving.link;
    if (link_is_for_guest(kind) && !link_exists(link) &&
        !pick_each(app, PICK_AS_STORED | PICK_QUIETLY, compare_guests, &giving))
        return false;
    if (!link_sender_set_up(app, kind, subject, link))
        return false;
    if (link_has_relay(link)) {
        if ((match->name[0] && !show_by_link(app, match, &giving)) ||
            !pick_each(app, PICK_AS_STORED, show_by_link, &giving))
            return false;
        sync_send(&sync);
        if (!announce_pending_of(&sync))
            return false;
    }
    if ((match->name[0] && !store_reload(&app->store, match, &app->error)) ||
        !link_show(app, link, match, app->reply))
        return false;
    if (link_is_for_guest(link->kind) && linked_is_pending(match, link->kind)) {
        link->relay[0] = '\0';
        app_print(app,
                  "\nUntil the ntfy server takes it, this link holds the present board of %s:\n\n",
                  match->name);
        link_add_url(&app->out, link, match, &app->settings);
        app_print(app, "\n");
    }
    return true;
}

/* Revoking a watchers' link. A player's name picks their latest match, while the link may be that
 * of an earlier one. */

typedef struct {
    const StoredMatch *picked;
    Names *subjects; /* of the other links on games between its players */
} Watchers;

/* Revokes another link if the picked match has none, and otherwise only tells of it. */
static bool settle_other_link(App *app, StoredMatch *match, void *context) {
    const Watchers *watchers = context;
    const StoredMatch *picked = watchers->picked;
    const Link *link = &match->links[LINK_WATCH];
    FOR_EACH_SIDE (seat)
        if (seat_named(stored_header(picked), stored_player(match, seat)) == NOBODY)
            return true;
    if (!link_exists(link) || names_contain(watchers->subjects, link->subject))
        return true;
    names_add(watchers->subjects, link->subject);
    if (link_exists(&picked->links[LINK_WATCH])) {
        app_print(app, "That of %s still works: grasshopper link %s --watch --revoke\n",
                  match->name, match->name);
        return true;
    }
    app_say(app, "%s has no link for watchers, but %s has.", picked->name, match->name);
    return link_revoke_and_tell(app, LINK_WATCH, link->subject);
}

static bool revoke_watchers(App *app, const StoredMatch *match) {
    const Link *own = &match->links[LINK_WATCH];
    AUTO(Names) others = {0};
    if (link_exists(own) && !link_revoke_and_tell(app, LINK_WATCH, own->subject))
        return false;
    if (!pick_each(app, PICK_ALL | PICK_AS_STORED | PICK_QUIETLY, settle_other_link,
                   &(Watchers){match, &others}))
        return false;
    return link_exists(own) || others.count > 0 ||
           link_revoke_and_tell(app, LINK_WATCH, own->subject);
}

/* The command */

/* Whether the word names a guest who has no match left, but whose link can still be revoked. */
static bool names_idle_link(App *app, LinkKind kind, const char *word) {
    Link link;
    return kind == LINK_GUEST && word && app->error.code == ERR_NO_MATCH &&
           link_load(&app->store, kind, word, &link, IGNORED) && link_exists(&link);
}

/* A link from a backup may have been revoked since, which its relay shows. */
static bool look_at_link(App *app, StoredMatch *match) {
    return fetch_briefly(app, (FetchScope){.is_whole_store = true}) &&
           store_reload(&app->store, match, &app->error);
}

static bool print_page(App *app) {
    if (app->args.count > 0 || (app->args.given & ~(COMMON_OPTIONS | OPTION(PAGE))))
        return app_misused(app, "--page goes with nothing else");
    app->is_verbatim = true;
    page_write_for_links(&app->out);
    json_set_buffer(app->reply, "text", &app->out);
    return true;
}

bool cmd_link(App *app) {
    bool mine = app_has(app, OPT_MINE), watch = app_has(app, OPT_WATCH);
    AUTO(StoredMatch) match = {0};
    if (app_has(app, OPT_PAGE))
        return print_page(app);
    if (mine && watch)
        return app_misused(app, "give --mine or --watch, not both");
    bool revokes = app_has(app, OPT_REVOKE);
    if (revokes && app_has(app, OPT_QR))
        return app_misused(app, "a revoked link has no QR code");
    if (!app_load_settings(app) || (!revokes && !link_setup_check_page(app)))
        return false;
    const char *word = app_shift(app);
    LinkKind kind = mine ? LINK_OWN : watch ? LINK_WATCH : LINK_GUEST;
    json_set_text(app->reply, "kind", link_kind_names[kind]);
    if ((!mine || word || own_link_needs_match(app)) && !pick(app, word, &kind, &match))
        return revokes && names_idle_link(app, kind, word) && link_revoke_and_tell(app, kind, word);
    if (!revokes && match.ledger.links[kind].is_restored && !look_at_link(app, &match))
        return false;
    if (revokes && kind == LINK_WATCH)
        return revoke_watchers(app, &match);
    /* The subject is copied, since giving the link reloads the match. */
    const char *subject = formatted("%s", kind == LINK_OWN ? "" : linked_subject(&match, kind));
    return revokes ? link_revoke_and_tell(app, kind, subject) : give(app, kind, subject, &match);
}
