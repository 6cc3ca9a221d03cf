#include "cmd/sync/link_sender.h"

#include "cmd/cli/setup.h"
#include "cmd/sync/page_check.h"
#include "cmd/sync/visit.h"
#include "cmd/view/page.h"
#include "cmd/view/screen.h"
#include "store/delivery/findings.h"
#include "store/delivery/last_word.h"
#include "store/delivery/linked.h"
#include "store/now.h"

/* Posting a state */

static const char *bell_text(const StoredMatch *match, Side reader) {
    const Match *log = &match->copy.log;
    const Game *game = &match->game;
    const Entry *last = match_last_entry(log, game->taken);
    const char *news = !last                  ? words_start(&log->header)
                       : last->seat != reader ? words_entry(&log->header, game, last)
                                              : "";
    return formatted("%s: %s%s%s%s", match->name, news, news[0] ? " " : "", screen_standing(match),
                     words_clock(" ", game, match->now));
}

/* The bell leads to the page, which knows the link by its name. The secret stays off the relay. */
bool link_sender_post(Post *post, const Link *link, const Posting *state, const char *ring,
                      Outcome *outcome) {
    Route states = link_route(link, TOPIC_STATES), bell = link_route(link, TOPIC_BELL);
    AUTO(Buffer) text = {0};
    Outcome rung = {0}; /* which must not replace the state's mark */
    if (!post_publish(post, &states, state, outcome))
        return false;
    if (!ring)
        return true;
    const char *page = settings_text(post->settings, SETTING_LINK_PAGE);
    const char *click = page ? formatted("%s#%s", page, secret_name(&link->secret).text) : NULL;
    buffer_add(&text, ring);
    if (post_publish(post, &bell, &(Posting){&text, RINGS, .click = click}, &rung))
        return true;
    *outcome = rung;
    return false;
}

/* One link of a match */

typedef struct {
    StoredMatch *match;
    LinkKind kind;
    LinkAttempt attempt;
} LinkOutlet;

static const RouteState *next_on_link(void *context) {
    LinkOutlet *outlet = context;
    if (!linked_is_due(outlet->match, outlet->kind))
        return NULL;
    outlet->attempt = linked_attempt(outlet->match, outlet->kind);
    return &outlet->match->ledger.links[outlet->kind].progress;
}

/* The user's own link is for while sync runs, and so needs no lasting copy of every state. */
static Priority choose_priority(const StoredMatch *match, LinkKind kind) {
    if (!linked_is_pending(match, kind) || linked_precedes_link(match, kind))
        return LASTS;
    return kind == LINK_OWN ? SHOWS_NOW : SHOWS_NOW_AND_LASTS;
}

static bool send_on_link(Post *post, void *context, Outcome *outcome) {
    const LinkOutlet *outlet = context;
    const StoredMatch *match = outlet->match;
    LinkKind kind = outlet->kind;
    AUTO(Buffer) state = {0};
    link_add_state(&state, &match->links[kind], match, post->settings);
    Posting posting = {&state, choose_priority(match, kind), stored_id(match)};
    const char *ring =
        linked_rings(match, kind) ? bell_text(match, linked_seat(match, kind, &match->game)) : NULL;
    return link_sender_post(post, &match->links[kind], &posting, ring, outcome);
}

static bool note_on_link(Txn *txn, void *context, const SendResult *result, Error *error) {
    const LinkOutlet *outlet = context;
    delivery_note_link_attempt(outlet->match, &outlet->attempt, result);
    return txn_save(txn, outlet->match, error);
}

bool link_sender_serve(Sender *sender, Names *later) {
    static const OutletKind links = {next_on_link, send_on_link, note_on_link};
    StoredMatch *match = &sender->match;
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (!linked_is_relayed(match, kind))
            continue;
        if (later && linked_can_wait(match, kind))
            names_include(later, match->name);
        else if (!sender_serve(sender, &links, &(LinkOutlet){match, kind}, stored_id(match)))
            return false;
    }
    return true;
}

/* Setting up */

static bool check_link(App *app, const Link *link) {
    AUTO(Post) post = {&app->store, &app->settings};
    link_setup_warn(app, link);
    if (!link_has_relay(link) || same_text(link_public_relay(link).text, link->relay))
        return true;
    Route states = link_route(link, TOPIC_STATES);
    if (ntfy_test_without_login(&post, &states, &(Outcome){0}))
        return true;
    return app_refuse(
        app, ERR_BAD_SETTING,
        formatted("the ntfy server %.300s wants a login, which a link's page does not have",
                  link_public_relay(link).text),
        "on the server, run: ntfy access everyone 'grasshopper-*' read-write");
}

bool link_sender_set_up(App *app, LinkKind kind, const char *subject, Link *link) {
    return page_check_for_link(app) && link_setup(app, kind, subject, link) &&
           check_link(app, link);
}

bool link_sender_check(App *app) {
    Link trial = {LINK_GUEST};
    return link_setup_check_page(app) && page_check_for_link(app) &&
           link_prepare(&trial, settings_text(&app->settings, SETTING_LINK_RELAY), time_now(),
                        &app->error) &&
           check_link(app, &trial);
}

/* Last words */

bool last_word_of_removal(const Txn *txn, const StoredMatch *match, LinkKind kind,
                          const Settings *settings, Error *error) {
    AUTO(Buffer) state = {0};
    if (!linked_is_relayed(match, kind))
        return true;
    link_add_removal(&state, match, kind, settings);
    return last_word_add(txn->store, &match->links[kind], stored_id(match), state.data, error);
}

/* The word comes first. If the command ends there, the next sync posts it, finds it on the relay,
 * and revokes the link. */
bool last_word_of_link(const Txn *txn, const Link *link, Error *error) {
    AUTO(Buffer) state = {0};
    if (link_has_relay(link)) {
        link_add_farewell(&state, link);
        if (!last_word_add(txn->store, link, "", state.data, error))
            return false;
    }
    return link_revoke(txn->store, link, error);
}

typedef struct {
    const char *id;
    LastWord word;
} WordOutlet;

static bool open_word(Txn *txn, Store *store, void *context, Error *error) {
    WordOutlet *outlet = context;
    return txn_begin(txn, store, error) && last_word_load(store, outlet->id, &outlet->word, error);
}

static const RouteState *next_word(void *context) {
    const WordOutlet *outlet = context;
    return last_word_is_due(&outlet->word, time_now()) ? &outlet->word.progress : NULL;
}

static bool send_word(Post *post, void *context, Outcome *outcome) {
    const LastWord *word = &((const WordOutlet *)context)->word;
    AUTO(Buffer) state = {0};
    buffer_add(&state, word->state);
    Priority priority = last_word_is_pending(word) ? SHOWS_NOW_AND_LASTS : LASTS;
    return post_publish(post, &word->progress.route,
                        &(Posting){&state, priority, word->subject.text}, outcome);
}

static bool note_word(Txn *txn, void *context, const SendResult *result, Error *error) {
    LastWord *word = &((WordOutlet *)context)->word;
    if (!word->until)
        return true; /* its match has been restored meanwhile */
    last_word_note_result(word, result, txn->now);
    return last_word_save(txn->store, word, error);
}

bool last_words_add_sources(Sync *sync) {
    App *app = sync->app;
    AUTO(Names) ids = {0};
    LastWord word;
    if (!store_list(&app->store, FILE_LAST_WORD, &ids, &app->error))
        return false;
    FOR_EACH_NAME (id, &ids)
        if (last_word_load(&app->store, id, &word, IGNORED) && time_now() < word.until)
            sync_watch(sync, &word.progress.route, (Watched){word.progress.held.mark, OF_LAST_WORD},
                       id);
    return true;
}

static bool serve_word(Sync *sync, const char *id) {
    static const OutletKind words = {next_word, send_word, note_word, open_word};
    App *app = sync->app;
    WordOutlet outlet = {id};
    const RouteState *progress = &outlet.word.progress;
    if (!last_word_load(&app->store, id, &outlet.word, &app->error))
        return false;
    if (outlet.word.until <= time_now())
        return last_word_remove(&app->store, id, &app->error);
    if (!sender_serve_here(sync, &words, &outlet, id))
        return false;
    if (last_word_is_pending(&outlet.word) && progress->problem[0] && !sync->quiet)
        app_warn(app, "a link's page has not been told that %s (%s); each sync tries again",
                 outlet.word.subject.text[0] ? "a match is removed" : "it is revoked",
                 progress->problem);
    return true;
}

bool last_words_send(Sync *sync) {
    App *app = sync->app;
    AUTO(Names) ids = {0};
    if (!store_list(&app->store, FILE_LAST_WORD, &ids, &app->error))
        return false;
    FOR_EACH_NAME (id, &ids) {
        STRING_SCOPE;
        if (!serve_word(sync, id) && !sync->quiet)
            app_complain(app);
    }
    return true;
}

/* Revoking */

/* A tap that has not been fetched dies with the link. */
static bool restart_clock(App *app, StoredMatch *match, void *context) {
    const char *guest = *(const char **)context;
    Txn txn;
    if (seat_of_link_subject(match, guest) == NOBODY)
        return true;
    bool opened = app_open(app, &txn, match);
    bool begins_anew = opened && linked_note_lost_taps(match, guest);
    if (!txn_close(&txn, match, opened, &app->error))
        return false;
    if (begins_anew)
        app_say(app, CLOCK_STARTS_ANEW, match->name, "your guest", "their link is revoked");
    return true;
}

static bool restart_clocks(App *app, LinkKind kind, const char *subject) {
    return !link_is_for_guest(kind) ||
           (pick_each(app, PICK_AS_STORED | PICK_QUIETLY, restart_clock, &subject) &&
            app->status != STATUS_STORE);
}

/* A link whose file is damaged can be revoked too. */
static bool revoke_link(App *app, LinkKind kind, const char *subject) {
    AUTO(Txn) txn = {0};
    Link link;
    if (!app_begin(app, &txn))
        return false;
    bool is_sound = link_load(&app->store, kind, subject, &link, &app->error);
    if (!is_sound && app->error.code != ERR_DAMAGED)
        return false;
    if (is_sound && !link_exists(&link))
        return FAIL(&app->error, ERR_BAD_ROUTE, "there is no such link to revoke");
    return last_word_of_link(&txn, &link, &app->error);
}

/* The clocks come first, since a revoking that was cut short cannot be run again. But their failure
 * must not keep the link alive, so they are then tried once more. */
bool link_revoke_and_tell(App *app, LinkKind kind, const char *subject) {
    AUTO(Sync) sync = {app};
    Link link;
    bool has_restarted = link_load(&app->store, kind, subject, &link, IGNORED) &&
                         link_exists(&link) && restart_clocks(app, kind, subject);
    if (!revoke_link(app, kind, subject))
        return false;
    if (!has_restarted && !restart_clocks(app, kind, subject))
        app_warn(app, "%s", app->error.message);
    app_print(app, "That link is dead%s.\nThe same command without --revoke gives a new one.\n",
              kind == LINK_WATCH ? "" : ", and so is any tap that has not been fetched");
    json_set_text(app->reply, "url", NULL);
    json_set_bool(app->reply, "revoked", true);
    return last_words_send(&sync);
}
