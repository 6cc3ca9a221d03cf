#include "store/delivery/linked.h"

#include "core/text/text.h"
#include "store/delivery/alert.h"
#include "store/match/observe.h"

const char *linked_subject(const StoredMatch *match, LinkKind kind) {
    Side seat = linked_seat(match, kind, &match->copy.game);
    if (link_is_for_guest(kind))
        return seat_has_guest(match, seat) ? seat_link_subject(match, seat) : NULL;
    if (kind == LINK_OWN)
        return match->role == ROLE_OBSERVER ? NULL : "";
    return match->ledger.watched_as.text[0] ? match->ledger.watched_as.text : stored_id(match);
}

static void start_clock_from(StoredMatch *match, LinkKind kind, Time time) {
    Time *unheard = &match->ledger.routes.unheard[linked_seat(match, kind, &match->game)];
    *unheard = time_max(*unheard, time);
}

void linked_load(const Store *store, StoredMatch *match) {
    match->lacks_link = false;
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++) {
        const char *subject = linked_subject(match, kind);
        Link *link = &match->links[kind];
        LinkState *state = &match->ledger.links[kind];
        *link = (Link){kind};
        bool is_sound = !subject || link_load(store, kind, subject, link, IGNORED);
        if (subject && link_is_for_guest(kind) && state->link.text[0] && !link_exists(link))
            match->lacks_link |= !is_sound || !link_is_stored(store, link);
        if (!link_exists(link))
            continue;
        /* A link that replaces a revoked one starts afresh. Its holder could not tap in between. */
        ShortId name = secret_name(&link->secret);
        if (!same_text(state->link.text, name.text)) {
            if (link_is_for_guest(kind) && state->link.text[0])
                start_clock_from(match, kind, link->relayed);
            *state = (LinkState){.link = name};
        }
        /* A tap in one game of an event shows that its guest has the link to all of them. */
        if (link->used && !state->is_used && link_is_for_guest(kind) && stored_is_in_event(match)) {
            state->is_used = true;
            start_clock_from(match, kind, time_max(link->used, state->progress.told));
        }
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

bool linked_must_stay(const StoredMatch *match, LinkKind kind) {
    return linked_is_relayed(match, kind) &&
           (stored_is_live(match) ||
            (kind != LINK_OWN && match->now <= stored_last_change(match) + LINK_PATIENCE));
}

const char *linked_why_held_back(const StoredMatch *match, LinkKind kind) {
    const LinkState *state = &match->ledger.links[kind];
    EntryCounts has = stored_counts(match);
    if (stored_is_behind_link(match))
        return BEHIND_LINK_MESSAGE "; " BEHIND_LINK_HINT;
    if (counts_exceed(state->seen, has))
        return "it shows a later game, whose turns this device is waiting for";
    if (!state->is_restored)
        return NULL;
    if (state->progress.held.mark.text[0])
        return "this device has loaded a backup, and reads the link first; run 'grasshopper sync'";
    return formatted(
        "this device has loaded a backup, and the ntfy server has forgotten whether the game went "
        "on or the link was revoked; if neither: grasshopper send %s --again",
        match->name);
}

bool linked_is_pending(const StoredMatch *match, LinkKind kind) {
    const Held *held = &match->ledger.links[kind].progress.held;
    return linked_is_relayed(match, kind) &&
           (!held_shows(held, state_digest(match, kind)) || has_new_reminder(match, kind) ||
            stored_is_behind_link(match) || (held_is_gone(held) && linked_must_stay(match, kind)));
}

/* Where taps come by the link, its age counts as of the last fetch; see delivery_needs_state. */
bool linked_is_due(const StoredMatch *match, LinkKind kind) {
    Time time = kind == LINK_WATCH ? match->now : time_min(match->synced, match->now);
    bool is_fading = linked_must_stay(match, kind) &&
                     held_needs_renewal(&match->ledger.links[kind].progress.held, time);
    return (is_fading || linked_is_pending(match, kind)) && !linked_why_held_back(match, kind);
}

bool linked_is_any_held_back(const StoredMatch *match) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_pending(match, kind) && linked_why_held_back(match, kind))
            return true;
    return false;
}

bool linked_is_any_due(const StoredMatch *match) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_due(match, kind))
            return true;
    return false;
}

bool linked_precedes_link(const StoredMatch *match, LinkKind kind) {
    return link_is_for_guest(kind) && match->ledger.event.begins_event &&
           match->signs == ROLE_BOTH && match->game.ply == 0 && stored_is_live(match) &&
           !match->ledger.links[kind].progress.told && !match->links[kind].used;
}

bool linked_can_wait(const StoredMatch *match, LinkKind kind) {
    Side seat = linked_seat(match, kind, &match->game);
    return stored_is_in_event(match) && (seat == NOBODY || !game_awaits(&match->game, seat));
}

bool linked_rings(const StoredMatch *match, LinkKind kind) {
    const RouteState *progress = &match->ledger.links[kind].progress;
    const Game *game = &match->game;
    Side seat = linked_seat(match, kind, game), other = opponent(seat);
    return link_is_for_guest(kind) && !linked_precedes_link(match, kind) &&
           (progress->sent.of[other] < game->taken.of[other] ||
            (!progress->told && game_awaits(game, seat)) || has_new_reminder(match, kind));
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

void linked_vouch(StoredMatch *match) {
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (!match->ledger.links[kind].progress.held.mark.text[0])
            match->ledger.links[kind].is_restored = false;
}

void linked_show_again(StoredMatch *match, LinkKind kind) {
    RouteState *progress = &match->ledger.links[kind].progress;
    progress->opened = true;
    progress->held.state = (Id){""};
    linked_vouch(match);
}

LinkAttempt linked_attempt(const StoredMatch *match, LinkKind kind) {
    return (LinkAttempt){.kind = kind,
                         .link = match->ledger.links[kind].link,
                         .digest = state_digest(match, kind),
                         .shown = match->game.taken,
                         .serial = linked_next_serial(match, kind)};
}

void linked_note_state(StoredMatch *match, LinkKind kind, EntryCounts shown, Time serial) {
    LinkState *state = &match->ledger.links[kind];
    EntryCounts has = stored_counts(match);
    state->is_restored = false;
    state->serial = time_max(state->serial, serial);
    if (counts_exceed(shown, has))
        state->seen = counts_max(state->seen, shown);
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
    if (held_has_run_out(&match->ledger.links[kind].progress.held, match->now))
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

bool linked_note_lost_taps(StoredMatch *match, const char *guest) {
    Side seat = stored_turn(match);
    LinkKind kind = seat_link(match, seat);
    if (!seat_has_guest(match, seat) || !match->ledger.links[kind].link.text[0] ||
        (guest ? seat != seat_of_link_subject(match, guest) : !linked_is_relayed(match, kind)))
        return false;
    match->ledger.links[kind].progress.told = 0; /* so that their phone rings again */
    return observe_lost_answer(match, seat, guest ? match->synced : 0);
}
