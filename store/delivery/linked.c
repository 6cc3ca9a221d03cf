#include "store/delivery/linked.h"

#include "core/text/text.h"
#include "store/delivery/alert.h"
#include "store/match/observe.h"

/* A state is posted again when a twelfth of the time for which the relay keeps it is left. */
enum { FADING_SHARE = 12 };

const char *linked_subject(const StoredMatch *match, LinkKind kind) {
    Side seat = linked_seat(match, kind, &match->copy.game);
    if (link_is_for_guest(kind))
        return seat_has_guest(match, seat) ? stored_player(match, seat) : NULL;
    if (kind == LINK_OWN)
        return match->role == ROLE_OBSERVER ? NULL : "";
    return stored_id(match);
}

void linked_load(const Store *store, StoredMatch *match) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        const char *subject = linked_subject(match, kind);
        Link *link = &match->links[kind];
        LinkState *state = &match->ledger.links[kind];
        *link = (Link){kind};
        if (subject)
            (void)link_load(store, kind, subject, link, IGNORED);
        if (!link_exists(link))
            continue;
        /* A link that replaces a revoked one starts afresh. Its holder could not tap in between. */
        ShortId name = secret_name(&link->secret);
        Time unheard = state->link.text[0] ? time_max(state->unheard, link->relayed) : 0;
        if (!same_text(state->link.text, name.text))
            *state = (LinkState){.link = name, .unheard = unheard};
        if (link_has_relay(link))
            state->progress.route = link_route(link, TOPIC_STATES);
    }
}

Side linked_seat(const StoredMatch *match, LinkKind kind, const Game *game) {
    if (kind == LINK_OWN)
        return match->role == ROLE_BOTH ? game_position(game)->turn : stored_seat(match);
    Side host = stored_header(match)->host;
    if (kind == LINK_GUEST)
        return opponent(host);
    return kind == LINK_SECOND_GUEST ? host : NOBODY;
}

/* Posting states */

bool linked_is_relayed(const StoredMatch *match, LinkKind kind) {
    bool joins = stored_is_live(match) && !stored_is_local(match) &&
                 !(match->game.is_agreed && match->game.phase == PHASE_INVITED);
    return link_has_relay(&match->links[kind]) &&
           (joins || match->ledger.links[kind].progress.opened);
}

bool linked_turn_is_stuck(const StoredMatch *match) {
    SeatView view = stored_view(match);
    if (view.seat == NOBODY || view.sent >= stored_chain_length(match, view.seat) ||
        link_has_relay(&match->links[LINK_GUEST]))
        return false;
    FOR_EACH (state, &match->ledger.routes)
        if (state->problem[0])
            return true;
    return !view.has_route;
}

/* A hash that changes whenever what the page shows does. Ledgers keep it, so its form is fixed. */
static Id state_digest(const StoredMatch *match, LinkKind kind) {
    const Ledger *ledger = &match->ledger;
    const LinkState *state = &ledger->links[kind];
    return id_of(
        formatted("%s %s %d %d %s %d %s%.0u", match->name, tap_moment(&match->game),
                  (int)match->dispute.kind, ledger->next.superseded,
                  state->answer_count ? state->answers[state->answer_count - 1].tap.text : "",
                  kind == LINK_OWN && linked_turn_is_stuck(match),
                  kind == LINK_OWN ? ledger->conflict.warning : "", ledger->event.ruling));
}

static bool has_new_reminder(const StoredMatch *match, LinkKind kind) {
    return link_is_for_guest(kind) &&
           stored_turn(match) == linked_seat(match, kind, &match->game) &&
           reminder_is_new_to(match, &match->ledger.links[kind].progress);
}

bool linked_is_pending(const StoredMatch *match, LinkKind kind) {
    return linked_is_relayed(match, kind) &&
           (!same_text(match->ledger.links[kind].shown.text, state_digest(match, kind).text) ||
            has_new_reminder(match, kind));
}

/* Whether the relay is about to forget a state that is still wanted. A guest's is wanted even after
 * the end, since they may look weeks later. */
static bool is_fading(const StoredMatch *match, LinkKind kind) {
    const RouteState *progress = &match->ledger.links[kind].progress;
    Time kept = progress->expires - progress->told;
    bool is_wanted =
        stored_is_live(match) ||
        (link_is_for_guest(kind) && match->now <= stored_last_change(match) + RELAY_PATIENCE);
    return is_wanted && linked_is_relayed(match, kind) && progress->expires &&
           match->now >= progress->expires - kept / FADING_SHARE;
}

bool linked_is_due(const StoredMatch *match, LinkKind kind) {
    return linked_is_pending(match, kind) || is_fading(match, kind);
}

bool linked_is_any_due(const StoredMatch *match) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_due(match, kind))
            return true;
    return false;
}

bool linked_rings(const StoredMatch *match, LinkKind kind) {
    const RouteState *progress = &match->ledger.links[kind].progress;
    const Game *game = &match->game;
    Side seat = linked_seat(match, kind, game), other = opponent(seat);
    return link_is_for_guest(kind) &&
           (progress->sent.of[other] < game->taken.of[other] ||
            (!progress->expires && game_awaits(game, seat)) || has_new_reminder(match, kind));
}

bool linked_goes_by_hand(const StoredMatch *match) {
    const Link *link = &match->links[LINK_GUEST];
    const Guest *guest = &match->ledger.guest;
    return link_exists(link) && !link_has_relay(link) && match->role &&
           (!guest->address.text[0] || guest->stopped);
}

Time linked_next_serial(const StoredMatch *match, LinkKind kind) {
    return time_max(match->now, match->ledger.links[kind].serial + 1);
}

void linked_show_again(StoredMatch *match, LinkKind kind) {
    LinkState *state = &match->ledger.links[kind];
    state->progress.opened = true;
    state->shown = (Id){""};
}

LinkAttempt linked_attempt(const StoredMatch *match, LinkKind kind) {
    return (LinkAttempt){.kind = kind,
                         .link = match->ledger.links[kind].link,
                         .digest = state_digest(match, kind),
                         .shown = match->game.taken,
                         .serial = linked_next_serial(match, kind),
                         .reminder = match->ledger.reminder.time};
}

bool linked_note_attempt(const Store *store, StoredMatch *match, const LinkAttempt *attempt,
                         Error *error) {
    Link *link = &match->links[attempt->kind];
    LinkState *state = &match->ledger.links[attempt->kind];
    RouteState *progress = &state->progress;
    Side seat = linked_seat(match, attempt->kind, &match->game);
    bool is_for_guest = link_is_for_guest(attempt->kind);
    Time kept = attempt->result.kept;
    if (!link_exists(link) || !same_text(state->link.text, attempt->link.text))
        return true; /* the link was revoked while we were posting */
    progress->opened = true;
    state->serial = attempt->serial;
    if (!attempt->result.is_sent) {
        route_note_failure(progress, &attempt->result, match->now);
        progress->disabled = false; /* 'route test' could never switch a link on again */
        return true;
    }
    if (is_for_guest && seat_is_told_by_link(match, seat))
        observe_sending(match, seat, attempt->shown, kept);
    state->shown = attempt->digest;
    progress->sent = attempt->shown;
    progress->told = match->now;
    progress->expires = time_min(match->now + kept, TIME_MAX);
    progress->reminded = attempt->reminder;
    route_forget_failures(progress);
    if (!is_for_guest || link->memory == kept)
        return true;
    link->memory = (unsigned)kept;
    return link_save(store, link, error);
}

void linked_note_return(StoredMatch *match) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        if (!linked_is_relayed(match, kind))
            continue;
        /* The message about the removal has used up a serial number. */
        match->ledger.links[kind].serial = linked_next_serial(match, kind);
        linked_show_again(match, kind);
    }
}

/* Taps */

LinkKind linked_kind_of(const StoredMatch *match, const Link *link) {
    LinkKind kind = 0;
    while (kind < LINK_KIND_COUNT && !same_text(match->links[kind].secret.text, link->secret.text))
        kind++;
    return kind;
}

void linked_note_repeat(StoredMatch *match, LinkKind kind) {
    Time expires = match->ledger.links[kind].progress.expires;
    if (expires && expires <= match->now)
        linked_show_again(match, kind);
}

const TapAnswer *linked_find_answer(const StoredMatch *match, LinkKind kind, const Tap *tap) {
    const LinkState *state = &match->ledger.links[kind];
    for (size_t i = 0; i < state->answer_count; i++)
        if (same_text(state->answers[i].tap.text, tap->nonce.text))
            return &state->answers[i];
    return NULL;
}

bool linked_answer(StoredMatch *match, LinkKind kind, const Tap *tap, const char *refusal) {
    LinkState *state = &match->ledger.links[kind];
    unsigned entries = game_entries(&match->copy.game);
    if (state->entries != entries)
        state->answered = 0;
    if (state->answered >= MAX_TAP_ANSWERS)
        return false;
    state->entries = entries;
    state->answered++;
    if (state->answer_count == MAX_TAP_ANSWERS)
        array_remove(state->answers, &state->answer_count, 0, sizeof(TapAnswer));
    TapAnswer *answer = &state->answers[state->answer_count++];
    *answer = (TapAnswer){tap->nonce};
    text_copy_cut(answer->refusal, sizeof answer->refusal, refusal ? refusal : "");
    state->progress.opened = true;
    return true;
}

bool linked_is_turn_of(const StoredMatch *match, const LostTaps *lost) {
    Side seat = stored_turn(match);
    if (lost->guest)
        return seat == seat_of_guest_named(match, lost->guest);
    return seat_has_guest(match, seat) && linked_is_relayed(match, seat_link(match, seat));
}

bool linked_note_lost_taps(StoredMatch *match, const LostTaps *lost) {
    Time deadline = stored_deadline(match);
    Side seat = stored_turn(match);
    LinkKind kind = seat_link(match, seat);
    if (!linked_is_turn_of(match, lost))
        return false;
    if (lost->is_revoked)
        match->links[kind].secret = (Id){""};
    if (!deadline || match->copy.game.clock.started >= lost->until ||
        deadline + CLAIM_GRACE <= lost->from)
        return false;
    match->ledger.links[kind].unheard = match->now;
    match->ledger.links[kind].progress.expires = 0;
    linked_show_again(match, kind);
    observe_unheard_guest(match, seat);
    return true;
}
