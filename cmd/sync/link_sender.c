#include "cmd/sync/link_sender.h"

#include "cmd/view/page.h"
#include "cmd/view/screen.h"
#include "store/delivery/linked.h"
#include "store/match/observe.h"

/* Sending */

static void add_bell_text(Buffer *out, const StoredMatch *match, Side reader) {
    const Match *log = &match->copy.log;
    const Game *game = &match->game;
    const Entry *last = match_last_entry(log, game->taken);
    const char *news = !last                  ? words_start(&log->header)
                       : last->seat != reader ? words_full_entry(&log->header, game, last, true)
                                              : "";
    buffer_printf(out, "%s: %s%s%s%s", match->name, news, news[0] ? " " : "",
                  screen_standing(match), words_clock(" ", game, match->now));
}

/* The bell leads to the page, which knows the link by its name. The secret stays off the relay. */
bool link_sender_ring(Post *post, const Link *link, const Buffer *text, Outcome *outcome) {
    const char *page = settings_text(post->settings, SETTING_LINK_PAGE);
    const char *click = formatted("%s#%s", page ? page : "", secret_name(&link->secret).text);
    Route bell = link_route(link, TOPIC_BELL);
    Outcome rung = {0};
    bool ok = post_publish(post, &bell, &(Posting){text, RINGS, page ? click : NULL}, &rung);
    if (!ok)
        *outcome = rung;
    return ok;
}

static bool ring(Post *post, const StoredMatch *match, LinkKind kind, Outcome *outcome) {
    AUTO(Buffer) text = {0};
    add_bell_text(&text, match, linked_seat(match, kind, &match->game));
    return link_sender_ring(post, &match->links[kind], &text, outcome);
}

/* The user's own link is for while sync runs, and so needs no copy of every state. */
static Priority choose_priority(const StoredMatch *match, LinkKind kind) {
    if (!linked_is_pending(match, kind))
        return LASTS;
    return kind == LINK_OWN ? SHOWS_NOW : SHOWS_NOW_AND_LASTS;
}

static bool post_state(Sender *sender, LinkKind kind, Outcome *outcome) {
    const StoredMatch *match = &sender->match;
    AUTO(Buffer) text = {0};
    if (!sender_may_begin(sender, outcome))
        return false;
    link_add_state(&text, &match->links[kind], match, sender->post.settings);
    Posting posting = {&text, choose_priority(match, kind)};
    if (post_publish(&sender->post, &match->ledger.links[kind].progress.route, &posting, outcome) &&
        (!linked_rings(match, kind) || ring(&sender->post, match, kind, outcome)))
        return true;
    sender->failure = *outcome;
    return false;
}

static bool post_and_note(Sender *sender, LinkKind kind, bool *is_sent, Error *error) {
    LinkAttempt attempt = linked_attempt(&sender->match, kind);
    Outcome outcome = {0};
    AUTO(Txn) txn = {0};
    *is_sent = post_state(sender, kind, &outcome);
    attempt.result = sender_result(*is_sent, &outcome);
    return txn_open(&txn, sender->post.store, &sender->match, error) &&
           linked_note_attempt(txn.store, &sender->match, &attempt, error) &&
           txn_save(&txn, &sender->match, error);
}

/* Each link in turn */

static bool is_to_send(const Sender *sender, LinkKind kind) {
    const RouteState *progress = &sender->match.ledger.links[kind].progress;
    return linked_is_due(&sender->match, kind) && sender_may_try(sender, progress) &&
           same_text(route_host(&progress->route).text, sender->host);
}

static bool send_on_link(Sender *sender, LinkKind kind, Error *error) {
    const char *job = formatted("%s link %d", stored_id(&sender->match), (int)kind);
    bool has_job = false, ok = sender_take_job(sender, job, &has_job, error);
    bool goes_on = ok && has_job;
    /* A state that has been sent is not sent again at once, unless the match has changed. */
    while (goes_on && is_to_send(sender, kind)) {
        bool is_sent;
        ok = post_and_note(sender, kind, &is_sent, error);
        goes_on = ok && is_sent && linked_is_pending(&sender->match, kind);
    }
    if (has_job)
        store_unlock_job(sender->post.store, job);
    return ok;
}

bool link_sender_send(Sender *sender, Error *error) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (is_to_send(sender, kind) && !send_on_link(sender, kind, error))
            return error->code == ERR_NO_MATCH; /* removed meanwhile */
    return true;
}

/* Last words */

/* Releases `text`. */
static bool publish_once(Post *post, const Link *link, Buffer *text, Outcome *outcome) {
    Route states = link_route(link, TOPIC_STATES);
    bool ok = post_publish(post, &states, &(Posting){text, SHOWS_NOW_AND_LASTS}, outcome);
    buffer_release(text);
    return ok;
}

bool link_sender_tell_removal(Post *post, const StoredMatch *match, LinkKind kind,
                              Outcome *outcome) {
    Buffer text = {0};
    link_add_removal(&text, match, kind, post->settings);
    return publish_once(post, &match->links[kind], &text, outcome);
}

bool link_sender_say_farewell(Post *post, const Link *link, Outcome *outcome) {
    Buffer text = {0};
    link_add_farewell(&text, link);
    return publish_once(post, link, &text, outcome);
}
