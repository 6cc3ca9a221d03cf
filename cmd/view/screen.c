#include "cmd/view/screen.h"

#include "core/protocol/privacy.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/unread.h"

enum { EARLY_PLIES = 1, RECENT_REMARKS = 3, UNREAD_BYTES = 6000 };

const char *screen_command(Style style, const char *command, const StoredMatch *match) {
    return style.at_prompt ? command : formatted("grasshopper %s %s", command, match->name);
}

const char *screen_standing(const StoredMatch *match) {
    if (stored_is_deadlocked(match) && !stored_is_over(match))
        return "The match is disputed.";
    return words_standing(stored_header(match), &match->game);
}

const char *screen_clock(const char *joint, const StoredMatch *match) {
    const Game *game = &match->game;
    Time now = match->now, deadline = game_deadline(game), claimable = deadline + CLAIM_GRACE;
    bool is_overdue = deadline && deadline <= now;
    Error why_not = {0};
    if (is_overdue && seat_of_user(match) == game_turn(game) && !game_paused_until(game, now))
        return formatted("%sOverdue: move now. Your opponent can claim %s.", joint,
                         now < claimable ? formatted("from %s", words_deadline(claimable))
                                         : "the game");
    if (is_overdue && stored_seat(match) == opponent(game_turn(game)))
        claimable = stored_claimable_at(match, &why_not);
    return words_clock_with_claim(joint, game, now, claimable, why_not.message);
}

/* Advice */

static void add_offers(Buffer *out, Style style, const StoredMatch *match) {
    for (OfferKind offer = 0; offer < OFFER_KIND_COUNT; offer++)
        FOR_EACH_SIDE (seat) {
            if (!match->game.open[offer][seat])
                continue;
            const char *as = formatted(" --as %s", side_name(opponent(seat)));
            style_add_sentence(out, style, "%s",
                               words_offer(stored_header(match), &match->game, offer, seat));
            if (stored_plays(match, opponent(seat)))
                buffer_printf(out, "  %s accept|decline%s\n",
                              screen_command(style, offer_name(offer), match),
                              match->role == ROLE_BOTH ? as : "");
        }
}

static void add_dispute(Buffer *out, Style style, const StoredMatch *match) {
    const Match *log = &match->copy.log;
    Entry entry = {opponent(stored_seat(match)), .kind = ENTRY_CLAIM};
    if (match->dispute.entry <= log->chains[entry.seat].length)
        entry = *match_entry(log, entry.seat, match->dispute.entry);
    style_add_sentence(
        out, style, "Disputed: %s That is not applied here, since %s.%s",
        words_entry(&log->header, &match->game, &entry), dispute_reason(match->dispute.kind),
        stored_is_deadlocked(match) ? "" : " Your clock still runs, so move in time.");
    if (stored_is_in_event(match))
        buffer_add(out, "The organiser decides it; until then it counts for nobody.\n");
    else if (!stored_is_over(match) && !match->ledger.next.awaits_rematch)
        buffer_printf(out, "To play on: %s --continue\n", screen_command(style, "rematch", match));
    buffer_printf(out, "To accept their result: %s\n", screen_command(style, "resign", match));
}

static bool has_void_claim(const StoredMatch *match) {
    Side seat = seat_of_user(match);
    unsigned length = seat == NOBODY ? 0 : stored_chain_length(match, seat);
    return length > 0 && stored_is_in_play(match) &&
           stored_entry(match, seat, length)->kind == ENTRY_PROVISIONAL_CLAIM;
}

static void add_clock_advice(Buffer *out, Style style, const StoredMatch *match) {
    const Game *game = &match->game;
    Time by_dates = game_deadline(&match->copy.game), changed = stored_last_change(match);
    if (has_void_claim(match))
        style_add_sentence(
            out, style,
            "Your claim is void, since the answer that the route had lost has turned up.");
    /* The opponent's store may know less than ours, and then it goes by the dates alone. */
    if (seat_of_peer(match) != NOBODY && stored_awaits_move(match) && by_dates &&
        by_dates + CLAIM_GRACE < game_deadline(game))
        style_add_sentence(out, style,
                           "By the dates in the turns alone, your deadline is %s. Your opponent "
                           "may go by that, so move soon.",
                           words_deadline(by_dates));
    if (stored_may_claim(match))
        buffer_printf(out, "To win on time%s: %s\n",
                      stored_can_vouch(match) ? "" : ", if they got your last turn",
                      screen_command(style, "claim", match));
    if (game->is_provisional && stored_has_result(match) && stored_plays(match, game->winner) &&
        delivery_is_unconfirmed(match))
        style_add_sentence(out, style,
                           "The route lost messages during that turn. If %s had answered, the game "
                           "goes on when the answer turns up.",
                           stored_player(match, opponent(game->winner)));
    if (game_is_won_on_time(game) && stored_has_result(match) && match->role &&
        !game_has_next_game(game) && !stored_is_in_event(match) &&
        !match->ledger.next.awaits_rematch)
        buffer_printf(out, "To play on instead: %s --continue\n",
                      screen_command(style, "rematch", match));
    if (stored_is_live(match) && changed > time_now() + CLOCK_TOLERANCE)
        buffer_printf(out, "Warning: the last turn is dated %s, so a clock is wrong.\n",
                      words_deadline(changed));
}

static void add_conflict(Buffer *out, Style style, const Ledger *ledger) {
    if (ledger->conflict.warning[0])
        style_add_sentence(out, style, "Warning: %s", ledger->conflict.warning);
}

static void add_observer_advice(Buffer *out, Style style, const StoredMatch *match) {
    add_conflict(out, style, &match->ledger);
    if (!stored_is_remote(match))
        buffer_add(out, "You observe this match. Nobody has signed it.\n");
    else if (!stored_is_live(match) || stored_has_source(match))
        buffer_add(out, "You observe this match.\n");
    else
        buffer_printf(out,
                      "You observe this match. To keep it current, name the players' route:\n"
                      "  %s add --git URL, --folder DIR or --webhook ntfy+URL\n",
                      screen_command(style, "route", match));
}

bool screen_has_fingerprint(const StoredMatch *match) {
    return stored_is_remote(match) && stored_seat(match) != NOBODY &&
           !match->ledger.keys.is_known && match->game.phase == PHASE_PLAYING;
}

static const char *opponent_name(const StoredMatch *match) {
    return seat_label(match, opponent(stored_seat(match)));
}

/* What is wrong with the opponent's copy of the match, or with their key. */
static void add_opponent_warnings(Buffer *out, Style style, const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    Error why;
    if (!stored_check_their_key(match, &why))
        style_add_sentence(out, style, "Warning: %s; %s.", why.message, why.hint);
    if (!ledger->next.superseded) {
        if (stored_is_behind(match)) {
            style_add_sentence(out, style,
                               "Warning: " BEHIND_MESSAGE
                               ". To catch up, ask %s for the output of this, and receive it:",
                               opponent_name(match));
            buffer_add(out, "  grasshopper code --all\n");
        } else {
            add_conflict(out, style, ledger);
        }
        if (ledger->conflict.has_claim)
            style_add_sentence(out, style,
                               "Disputed: in the other history, %s claims a win on time. That is "
                               "not applied here.",
                               opponent_name(match));
    }
    if (ledger->keys.is_new && (match->game.ply <= EARLY_PLIES || screen_has_fingerprint(match)))
        style_add_sentence(out, style,
                           "Warning: %s has a NEW KEY since your last match. They have started "
                           "afresh, or it is someone else; ask, in some other way than this one.",
                           opponent_name(match));
}

/* What the opponent has asked for: that we accept their invitation, or use their route. */
static void add_requests(Buffer *out, Style style, const StoredMatch *match) {
    const char *offered = match->ledger.reply.offered.text;
    scan_text(&offered, "mail+"); /* which would look like part of the address */
    if (match->game.phase == PHASE_INVITED && stored_awaits_us(match)) {
        if (remarks_count_early(&match->copy))
            style_add_sentence(out, style,
                               "%s has made a remark, which you can read once you have answered.",
                               opponent_name(match));
        if (offered[0])
            buffer_printf(out, "If you accept, your turns will be sent to\n  %s\n", offered);
        buffer_printf(
            out, "To play as %s: %s\nTo refuse: %s\n", stored_player(match, stored_seat(match)),
            screen_command(style, "accept", match), screen_command(style, "decline", match));
    } else if (stored_is_against(match, "") && remarks_count_early(&match->copy)) {
        style_add_sentence(
            out, style,
            stored_is_live(match)
                ? "Remarks are encrypted, so %s can read yours only after answering."
                : "Remarks are encrypted, and %s has given no key, so they cannot read yours.",
            opponent_name(match));
    } else if (offered[0] && stored_is_live(match)) {
        Route outdated;
        buffer_printf(out, "Your opponent asks for your turns to be sent to\n  %s\n", offered);
        if (route_from_spec(&outdated, match->ledger.reply.outdated.text, IGNORED))
            buffer_printf(out, "in place of\n  %s\n", route_label(&outdated).text);
        buffer_printf(out, "To agree: %s add --offered\n", screen_command(style, "route", match));
    }
}

void screen_add_advice(Buffer *out, Style style, const StoredMatch *match) {
    const Ledger *ledger = &match->ledger;
    bool is_remote = stored_is_remote(match);
    if (!stored_is_deadlocked(match))
        add_offers(out, style, match);
    if (match->dispute.kind && !ledger->next.superseded)
        add_dispute(out, style, match);
    add_clock_advice(out, style, match);
    if (ledger->next.superseded)
        buffer_add(out, "This match goes on in a rematch.\n");
    else if (ledger->next.awaits_rematch)
        buffer_add(
            out,
            "You have offered to go on in a rematch. Until it is accepted, this match stands.\n");
    if (is_remote && stored_awaits_next_game(match) && !stored_owes_next_game(match))
        style_add_sentence(out, style, "The next game begins when %s has this result.",
                           stored_player(match, opponent(match->game.ended_by)));
    if (stored_awaits_page(match))
        style_add_sentence(out, style, "Warning: " OLD_PAGE_MESSAGE "; " OLD_PAGE_HINT ".");
    if (stored_lacks_key(match))
        buffer_add(out, "Warning: the signing key of this match is missing, so no turn is taken "
                        "in,\nand your clock may be running. Restore the key to play.\n");
    if (is_remote && match->signs && !match->role)
        buffer_add(out, "This device runs the game for the event; you do not play in it.\n");
    if (ledger->is_observed)
        add_observer_advice(out, style, match);
    if (is_remote && stored_seat(match) != NOBODY) {
        add_opponent_warnings(out, style, match);
        add_requests(out, style, match);
    }
}

/* The latest news */

bool screen_has_room_for_unread(const StoredMatch *match) {
    size_t bytes = 0;
    for (const Entry *entry = NULL; (entry = unread_next_remark(match, entry));)
        bytes += strlen(entry->text) + PAGE_WIDTH / 2;
    return bytes <= UNREAD_BYTES;
}

/* Whether the entry came with the last move, or after it. */
static bool is_recent(const Game *game, const Entry *entry) {
    const Ply *last = game_last_played(game);
    if (!last)
        return true;
    Side mover = game->line[last - game->plies].turn;
    return (entry->seat == mover ? entry->number : entry->seen) >= last->entry;
}

/* The next entry after `done` whose remark is recent or unread; or NULL. */
static const Entry *next_remark(const StoredMatch *match, EntryCounts *done) {
    const Match *log = &match->copy.log;
    for (const Entry *entry; (entry = match_next(log, *done, match_counts(log)));) {
        done->of[entry->seat]++;
        bool is_applied = entry->number <= match->game.taken.of[entry->seat];
        if (stored_as_news(match, entry).text &&
            (unread_has(match, entry) || (is_applied && is_recent(&match->game, entry))))
            return entry;
    }
    return NULL;
}

/* Adds the last few remarks, and all unread ones unless they are a flood. Those from before the
 * last move go to `earlier`, so that nobody takes them for a comment on that move. */
static void add_remarks(Buffer *earlier, Buffer *recent, Style style, const StoredMatch *match) {
    unsigned left = 0, hidden = 0;
    bool has_room = screen_has_room_for_unread(match);
    EntryCounts counted = {0}, done = {0};
    while (next_remark(match, &counted))
        left++;
    for (const Entry *entry; (entry = next_remark(match, &done)); left--)
        if (left > RECENT_REMARKS && !(has_room && unread_has(match, entry)))
            hidden++;
        else
            text_add_wrapped(is_recent(&match->game, entry) ? recent : earlier, "  ",
                             words_remark(stored_header(match), entry), style_width(style));
    if (hidden > 0)
        buffer_printf(recent, "  (%u more in the log)\n", hidden);
}

/* Tells of the user's moves that the opponent had not seen when they granted a takeback. */
static void add_void_moves(Buffer *out, Style style, const StoredMatch *match) {
    const Match *log = &match->copy.log;
    Side seat = stored_seat(match);
    unsigned granted = match->game.rewound[opponent(seat)];
    if (!stored_is_remote(match) || seat == NOBODY || !granted)
        return;
    const Entry *grant = match_entry(log, opponent(seat), granted);
    for (unsigned n = grant->seen + 1; n <= log->chains[seat].length; n++) {
        const Entry *entry = match_entry(log, seat, n);
        if (entry->kind == ENTRY_MOVE && entry->seen < granted && match->game.rewound[seat] < n)
            style_add_sentence(out, style, "Your %s crossed it in the post, and is void.",
                               move_text(entry->move).text);
    }
}

/* Tells of a declined offer, if only remarks have followed it. */
static void add_refusal(Buffer *out, Style style, const StoredMatch *match) {
    const Entry *last = NULL;
    EntryCounts done = {0};
    for (const Entry *entry; (entry = match_next(&match->copy.log, done, match->game.taken));) {
        done.of[entry->seat]++;
        if (entry->kind != ENTRY_REMARK)
            last = entry;
    }
    if (last && (last->kind == ENTRY_DRAW_DECLINE || last->kind == ENTRY_TAKEBACK_DECLINE))
        style_add_sentence(out, style, "%s", words_entry(stored_header(match), &match->game, last));
}

void screen_add_match(Buffer *out, Style style, const StoredMatch *match) {
    const Header *header = stored_header(match);
    const Game *game = &match->game;
    AUTO(Buffer) earlier = {0}, recent = {0}, standing = {0}, advice = {0};
    buffer_printf(out, "%s, %s\n\n", style_inked(style, INK_BOLD, match->name), words_moves(game));
    board_add_game(out, style, header, game);
    buffer_add_char(out, '\n');
    if (game->phase == PHASE_INVITED)
        style_add_sentence(out, style, "%s", words_start(header));

    add_remarks(&earlier, &recent, style, match);
    if (earlier.length > 0)
        buffer_printf(out, "Said earlier:\n%s", earlier.data);
    if (game->just_rewound) {
        buffer_add(out, "A takeback has been granted.\n");
        add_void_moves(out, style, match);
    } else {
        style_add_sentence(out, style, "%s", words_last_move(header, game));
    }
    add_refusal(out, style, match);
    buffer_add(out, buffer_text(&recent));

    style_add_sentence(&standing, style, "%s", screen_standing(match));
    buffer_add(out, style_inked(style, INK_BOLD, standing.data));
    style_add_sentence(out, style, "%s", screen_clock("", match));
    if (stored_awaits_move(match))
        board_add_moves(out, style, game_position(game));

    screen_add_advice(&advice, style, match);
    if (screen_has_fingerprint(match))
        style_add_sentence(
            &advice, style,
            "Fingerprint %s: to be sure that it is really %s, ask whether they see the same.",
            fingerprint_of(match->copy.signatures).text, opponent_name(match));
    if (advice.length > 0)
        buffer_printf(out, "\n%s", advice.data);
}

/* Deliveries */

const char *screen_route(const StoredMatch *match, const RouteState *state) {
    unsigned pending = delivery_count_pending(match, state);
    const char *standing = "delivered";
    if (delivery_is_unwanted(match, state))
        standing = "your guest has asked for no more mail";
    else if (match->ledger.is_observed && route_type(&state->route)->two_way)
        standing = "only read";
    else if (delivery_has_lapsed(match, state))
        standing = state->problem[0]
                       ? "not delivered"
                       : "not delivered (it is no longer there, and no receipt has come)";
    else if (pending)
        standing = formatted("%u message%s not delivered", pending, plural(pending));
    else if (state->bounced)
        standing = "not delivered";
    else if (state->disabled)
        standing = "switched off";
    bool has_problem = state->problem[0] && (pending || state->disabled || state->bounced ||
                                             delivery_has_lapsed(match, state));
    return formatted(has_problem ? "%s: %s (%s)" : "%s: %s", route_label(&state->route).text,
                     standing, state->problem);
}

const char *screen_link(const StoredMatch *match, LinkKind kind) {
    static const char *const labels[] = {"guest's link", "your link", "watchers' link",
                                         "other guest's link"};
    const char *problem = linked_why_held_back(match, kind);
    if (!problem)
        problem = match->ledger.links[kind].progress.problem;
    if (!linked_is_pending(match, kind))
        return formatted("%s: delivered", labels[kind]);
    return formatted(problem[0] ? "%s: not delivered (%s)" : "%s: not delivered", labels[kind],
                     problem);
}

void screen_add_routes(Buffer *out, Style style, const StoredMatch *match, bool pending_too) {
    FOR_EACH (route, &match->ledger.routes)
        if (pending_too || !delivery_count_pending(match, route))
            style_add_sentence(out, style, "%s", screen_route(match, route));
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_relayed(match, kind) && (pending_too || !linked_is_pending(match, kind)))
            style_add_sentence(out, style, "%s", screen_link(match, kind));
}

const char *screen_delivery(const StoredMatch *match) {
    Side seat = stored_seat(match);
    bool is_remote = stored_is_remote(match);
    if (is_remote && (seat == NOBODY || !signed_has_joined(&match->copy, seat)))
        return NULL;
    if (delivery_is_confirmed(match))
        return "the opponent has it";
    if (match->ledger.routes.count == 0 && !linked_is_relayed(match, LINK_GUEST))
        return is_remote ? "not delivered" : NULL;
    return delivery_needs_sending(match) || delivery_has_bounced(match) ? "not delivered"
                                                                        : "delivered";
}

void screen_add_delivery(Buffer *out, Style style, const StoredMatch *match) {
    const Game *game = &match->game;
    const char *delivery = screen_delivery(match);
    Error why = {0};
    if (delivery)
        buffer_add_char(out, '\n');
    screen_add_routes(out, style, match, true);
    if (delivery_needs_sending(match) && !linked_is_any_held_back(match))
        buffer_printf(out, "Try again with: %s\n", screen_command(style, "send", match));
    if (!stored_claimable_at(match, &why) && why.code == ERR_UNREACHED)
        style_add_sentence(out, style, "No win on time can be claimed, since %s.", why.message);
    if (game_awaits_overdue(game) && why.code == ERR_TOO_EARLY &&
        stored_plays(match, opponent(game_turn(game))) &&
        match->now >= game_deadline(game) + CLAIM_GRACE)
        style_add_sentence(out, style,
                           "No win on time can be claimed, since " OVERDUE_MESSAGE
                           ". If that lasts, ask for a ruling.");
    if (!delivery || seat_of_peer(match) == NOBODY)
        return;
    if (delivery_is_confirmed(match))
        buffer_add(out, "Your last turn: the opponent has it.\n");
    else if (match->ledger.routes.count == 0)
        buffer_printf(out,
                      "Your last turn: not delivered, unless you have passed on its code.\n"
                      "  %s\n",
                      screen_command(style, "code", match));
}
