#include "cmd/sync/link_sender.h"

#include "cmd/view/link_text.h"
#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "store/delivery/linked.h"
#include "store/match/observe.h"
#include "store/match/seat.h"
#include "store/match/txn.h"

/* What a try has settled, kept apart from the match, which is loaded afresh to note it. */
typedef struct {
    LinkKind kind;
    ShortId link;
    Id digest;
    EntryCounts shown;
    Time serial, reminder;
    bool sent;
    Outcome outcome;
} Attempt;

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

static void attempt(Sender *sender, LinkKind kind, Attempt *result) {
    const StoredMatch *match = &sender->match;
    const LinkState *state = &match->ledger.links[kind];
    Outcome *outcome = &result->outcome;
    AUTO(Buffer) text = {0};
    *result = (Attempt){kind,
                        state->link,
                        linked_digest(match, kind),
                        match->game.taken,
                        linked_next_serial(match, kind),
                        match->ledger.reminder.time};
    if (!sender_may_begin(sender, outcome))
        return;
    link_add_state(&text, &match->links[kind], match, sender->post.settings);
    result->sent = post_publish(&sender->post, &state->progress.route,
                                &(Posting){&text, choose_priority(match, kind)}, outcome) &&
                   (!linked_rings(match, kind) || ring(&sender->post, match, kind, outcome));
    if (!result->sent)
        sender->failure = *outcome;
}

/* Noting */

static bool note_success(Txn *txn, StoredMatch *match, const Attempt *result, Error *error) {
    Link *link = &match->links[result->kind];
    LinkState *state = &match->ledger.links[result->kind];
    Time kept = result->outcome.kept;
    bool is_for_guest = link_is_for_guest(result->kind);
    Side seat = linked_seat(match, result->kind, &match->game);
    if (is_for_guest && seat_is_told_by_link(match, seat))
        observe_sending(match, seat, result->shown, kept);
    state->shown = result->digest;
    state->progress.sent = result->shown;
    state->progress.told = txn->now;
    state->progress.expires = time_min(txn->now + kept, TIME_MAX);
    state->progress.reminded = result->reminder;
    route_forget_failures(&state->progress);
    if (!is_for_guest || link->memory == kept)
        return true;
    link->memory = (unsigned)kept;
    return link_save(txn->store, link, error);
}

static bool note(Txn *txn, StoredMatch *match, const Attempt *result, Error *error) {
    LinkState *state = &match->ledger.links[result->kind];
    if (!link_exists(&match->links[result->kind]) ||
        strcmp(state->link.text, result->link.text) != 0)
        return true; /* revoked meanwhile */
    state->progress.opened = true;
    state->serial = result->serial;
    if (result->sent)
        return note_success(txn, match, result, error);
    sender_note_failure(&state->progress, &result->outcome, txn->now);
    state->progress.disabled = false; /* nothing could switch it on again */
    return true;
}

static bool record(Sender *sender, const Attempt *result, Error *error) {
    Txn txn;
    bool ok = txn_open(&txn, sender->post.store, &sender->match, error) &&
              note(&txn, &sender->match, result, error);
    return txn_close(&txn, &sender->match, ok, error);
}

/* Serving */

static bool is_to_serve(const Sender *sender, LinkKind kind) {
    const RouteState *progress = &sender->match.ledger.links[kind].progress;
    return linked_is_due(&sender->match, kind) && sender_may_try(sender, progress) &&
           strcmp(route_host(&progress->route).text, sender->host) == 0;
}

/* A state that has been sent is not due again at once, unless the match has changed. */
static bool serve_link(Sender *sender, LinkKind kind, Error *error) {
    StoredMatch *match = &sender->match;
    const char *job = formatted("%s link %d", match->copy.id.text, (int)kind);
    Attempt result = {.sent = true};
    bool has_job = false, ok = sender_take_job(sender, job, &has_job, error);
    for (bool is_first = true; ok && has_job && result.sent && is_to_serve(sender, kind) &&
                               (is_first || linked_is_pending(match, kind));
         is_first = false) {
        attempt(sender, kind, &result);
        ok = record(sender, &result, error);
    }
    if (has_job)
        store_unlock_job(sender->post.store, job);
    return ok;
}

bool link_sender_serve(Sender *sender, Error *error) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (is_to_serve(sender, kind) && !serve_link(sender, kind, error))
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
