#include "cmd/view/screen.h"

#include "cmd/view/board.h"
#include "cmd/view/words.h"
#include "core/base/scan.h"
#include "core/rules/notation.h"
#include "core/text/columns.h"
#include "store/delivery/delivery.h"
#include "store/delivery/linked.h"
#include "store/match/seat.h"
#include "store/match/unread.h"

enum { EARLY_PLIES = 1 };

void screen_add_board(Buffer *out, Style style, const Header *header, const Game *game) {
    board_draw(out, style, game_position(game), board_last_move(game));
    buffer_add_char(out, '\n');
    board_add_scores(out, style, header, game);
}

void screen_add_sentence(Buffer *out, Style style, const char *sentence) {
    text_add_wrapped(out, "", sentence, style_width(style));
}

const char *screen_command(Style style, const char *command, const StoredMatch *match) {
    return style.at_prompt ? formatted("%s", command)
                           : formatted("grasshopper %s %s", command, match->name);
}

const char *screen_standing(const StoredMatch *match) {
    return stored_is_deadlocked(match) && !game_is_over(&match->game)
               ? formatted("The match is disputed.")
               : words_standing(&match->copy.log.header, &match->game);
}

static void add_offer(Buffer *out, Style style, const StoredMatch *match, OfferKind offer,
                      Side seat) {
    Side other = opponent(seat);
    screen_add_sentence(out, style,
                        words_offer(&match->copy.log.header, &match->game, offer, seat));
    if (role_plays(match->role, other))
        buffer_printf(out, "  %s accept|decline%s%s\n",
                      screen_command(style, offer_name(offer), match),
                      role_plays(match->role, seat) ? " --as " : "",
                      role_plays(match->role, seat) ? side_name(other) : "");
}

static void add_dispute(Buffer *out, Style style, const StoredMatch *match) {
    const Match *log = &match->copy.log;
    Entry entry = {opponent(role_seat(match->role)), .kind = ENTRY_CLAIM};
    if (match->dispute.entry <= log->chains[entry.seat].length)
        entry = *match_entry(log, entry.seat, match->dispute.entry);
    screen_add_sentence(
        out, style,
        formatted("Disputed: %s That is not applied here, since %s.%s",
                  words_entry(&log->header, &match->game, &entry),
                  words_dispute(match->dispute.kind),
                  stored_is_deadlocked(match) ? "" : " Your clock still runs, so move in time."));
    if (stored_is_in_event(match))
        buffer_add(out, "The organiser decides it; until then it counts for nobody.\n");
    else if (!game_is_over(&match->game) && !match->ledger.next.awaits_rematch)
        buffer_printf(out, "To play on: %s --continue\n", screen_command(style, "rematch", match));
    buffer_printf(out, "To accept their result: %s\n", screen_command(style, "resign", match));
}

/* An opponent's store may know less than ours, and then goes by the dates alone. */
static void add_earlier_deadline(Buffer *out, Style style, const StoredMatch *match) {
    Time by_dates = game_deadline(&match->copy.game);
    if (seat_of_peer(match) != NOBODY && stored_awaits_move(match) && by_dates &&
        by_dates + CLAIM_GRACE < game_deadline(&match->game))
        screen_add_sentence(out, style,
                            formatted("By the dates in the turns alone, your deadline is %s. Your "
                                      "opponent may go by that, so move soon.",
                                      words_zoned_time(by_dates).text));
}

static void add_open_questions(Buffer *out, Style style, const StoredMatch *match) {
    Time now = time_now();
    for (OfferKind offer = 0; offer < OFFER_KIND_COUNT && !stored_is_deadlocked(match); offer++)
        FOR_EACH_SIDE (seat)
            if (match->game.open[offer][seat])
                add_offer(out, style, match, offer, seat);
    if (match->dispute.kind && !match->ledger.next.superseded)
        add_dispute(out, style, match);
    add_earlier_deadline(out, style, match);
    if (stored_may_claim(match))
        buffer_printf(out, "To win on time%s: %s\n",
                      stored_can_vouch(match) ? "" : ", if they got your last turn",
                      screen_command(style, "claim", match));
    if (game_is_won_on_time(&match->game) && !match->ledger.next.superseded && match->role &&
        !game_has_next_game(&match->game) && !stored_is_in_event(match) &&
        !match->ledger.next.awaits_rematch)
        buffer_printf(out, "To play on instead: %s --continue\n",
                      screen_command(style, "rematch", match));
    if (stored_is_live(match) && match_last_change(&match->copy.log) > now + CLOCK_TOLERANCE)
        buffer_printf(out, "Warning: the last entry is dated %s, so a clock is wrong.\n",
                      words_zoned_time(match_last_change(&match->copy.log)).text);
}

bool screen_has_fingerprint(const StoredMatch *match) {
    return stored_is_remote(match) && role_seat(match->role) != NOBODY &&
           !match->ledger.keys.is_known && match->game.phase == PHASE_PLAYING;
}

static void add_fingerprint(Buffer *out, Style style, const StoredMatch *match) {
    if (screen_has_fingerprint(match))
        screen_add_sentence(
            out, style,
            formatted("Fingerprint %s: %s should see the same. 'contact show' has it too.",
                      fingerprint_of(match->copy.signatures).text,
                      match->copy.log.header.players[opponent(role_seat(match->role))]));
}

static void add_warnings(Buffer *out, Style style, const StoredMatch *match, const char *other) {
    bool is_early = match->game.ply <= EARLY_PLIES || screen_has_fingerprint(match);
    const char *new_key =
        formatted("Warning: %s has a NEW KEY since your last match. That is a new "
                  "machine, or someone else; ask, in some other way than this one.",
                  other);
    if (stored_is_behind(match) && !match->ledger.next.superseded) {
        screen_add_sentence(
            out, style,
            formatted("Warning: " BEHIND_MESSAGE
                      ". To catch up, ask %s for the output of this, and receive it:",
                      other));
        buffer_add(out, "  grasshopper code --all\n");
    } else if (match->ledger.conflict.warning[0] && !match->ledger.next.superseded) {
        screen_add_sentence(out, style, formatted("Warning: %s", match->ledger.conflict.warning));
    }
    if (match->ledger.conflict.has_claim && !match->ledger.next.superseded)
        screen_add_sentence(out, style,
                            formatted("Disputed: in the other history, %s claims a win on time. "
                                      "That is not applied here.",
                                      other));
    if (is_early && match->ledger.keys.is_new)
        screen_add_sentence(out, style, new_key);
}

static void add_observer_advice(Buffer *out, Style style, const StoredMatch *match) {
    if (match->ledger.conflict.warning[0])
        screen_add_sentence(out, style, formatted("Warning: %s", match->ledger.conflict.warning));
    if (!stored_is_remote(match))
        buffer_add(out, "You observe this match. Nobody has signed it.\n");
    else if (!stored_is_live(match) || stored_has_source(match))
        buffer_add(out, "You observe this match.\n");
    else
        buffer_printf(out,
                      "You observe this match. To keep it current, name the players' route:\n"
                      "  %s add --folder DIR, or --webhook ntfy+URL\n",
                      screen_command(style, "route", match));
}

static void add_invitation(Buffer *out, Style style, const StoredMatch *match) {
    const char *offered = match->ledger.reply.offered.text;
    bool invited = match->game.phase == PHASE_INVITED && stored_awaits_us(match);
    const char *instead = "";
    Route outdated;
    if (route_from_spec(&outdated, match->ledger.reply.outdated.text, IGNORED))
        instead = formatted("in place of\n  %s\n", route_label(&outdated).text);
    scan_text(&offered, "mail+"); /* which would look like part of the address */
    if (invited && offered[0])
        buffer_printf(out, "If you accept, your turns will be sent to\n  %s\n", offered);
    else if (offered[0] && stored_is_live(match))
        buffer_printf(out,
                      "Your opponent asks for your turns to be sent to\n  %s\n%s"
                      "To agree: %s add --offered\n",
                      offered, instead, screen_command(style, "route", match));
    if (invited)
        buffer_printf(out, "To play as %s: %s\nTo refuse: %s\n",
                      match->copy.log.header.players[role_seat(match->role)],
                      screen_command(style, "accept", match),
                      screen_command(style, "decline", match));
}

void screen_add_advice(Buffer *out, Style style, const StoredMatch *match) {
    Side seat = role_seat(match->role);
    add_open_questions(out, style, match);
    if (match->ledger.next.superseded)
        buffer_add(out, "This match goes on in a rematch.\n");
    else if (match->ledger.next.awaits_rematch)
        buffer_add(
            out,
            "You have offered to go on in a rematch. Until it is accepted, this match stands.\n");
    if (stored_awaits_next_game(match) && stored_is_remote(match) && !stored_owes_next_game(match))
        screen_add_sentence(
            out, style,
            formatted("The next game begins when %s has this result.",
                      match->copy.log.header.players[opponent(match->game.ended_by)]));
    if (stored_lacks_key(match))
        buffer_add(out, "Warning: the signing key of this match is missing, so no turn is taken "
                        "in,\nand your clock may be running. Restore the key to play.\n");
    if (match->signs && !match->role && stored_is_remote(match))
        buffer_add(out, "This store hosts the game for the event; you have no seat in it.\n");
    if (match->ledger.is_observed)
        add_observer_advice(out, style, match);
    if (!stored_is_remote(match) || seat == NOBODY)
        return;
    add_warnings(out, style, match, match->copy.log.header.players[opponent(seat)]);
    add_invitation(out, style, match);
}

void screen_add_match(Buffer *out, Style style, const StoredMatch *match) {
    const Game *game = &match->game;
    AUTO(Buffer) folded = {0};
    style_add(out, style, INK_BOLD, match->name);
    buffer_printf(out, ", ply %u\n\n", game->ply);
    screen_add_board(out, style, &match->copy.log.header, game);
    buffer_add_char(out, '\n');
    if (game->phase == PHASE_INVITED)
        screen_add_sentence(out, style, words_start(&match->copy.log.header));
    screen_add_latest(out, style, match);
    screen_add_sentence(&folded, style, screen_standing(match));
    style_add(out, style, INK_BOLD, buffer_text(&folded));
    buffer_release(&folded);
    screen_add_sentence(out, style, screen_clock("", match));
    if (stored_awaits_move(match))
        board_add_moves(out, style, game_position(game));
    screen_add_advice(&folded, style, match);
    add_fingerprint(&folded, style, match);
    if (folded.length > 0)
        buffer_printf(out, "\n%s", buffer_text(&folded));
}

const char *screen_route(const StoredMatch *match, const RouteState *state) {
    unsigned owed = delivery_count_pending(match, state);
    bool has_problem = state->problem[0] && (owed || state->disabled || state->bounced);
    const char *standing = formatted("%u notice%s not delivered", owed, plural(owed));
    if (delivery_is_unwanted(match, state))
        standing = formatted("your guest has asked for no more mail");
    else if (match->ledger.is_observed && route_type(&state->route)->two_way)
        standing = formatted("only read");
    else if (delivery_has_lapsed(match, state))
        standing =
            formatted("not delivered (the server has forgotten it, and no receipt has come)");
    else if (!owed)
        standing = formatted(state->bounced    ? "not delivered"
                             : state->disabled ? "switched off"
                                               : "delivered");
    return formatted(has_problem ? "%s: %s (%s)" : "%s: %s", route_label(&state->route).text,
                     standing, state->problem);
}

const char *screen_link(const StoredMatch *match, LinkKind kind) {
    static const char *const labels[] = {"guest's link", "your link", "watchers' link",
                                         "other guest's link"};
    const char *problem = match->ledger.links[kind].progress.problem;
    if (!linked_is_pending(match, kind))
        return formatted("%s: delivered", labels[kind]);
    return formatted(problem[0] ? "%s: not delivered (%s)" : "%s: not delivered", labels[kind],
                     problem);
}

const char *screen_delivery(const StoredMatch *match) {
    Side seat = role_seat(match->role);
    bool remote = stored_is_remote(match);
    if (remote && (seat == NOBODY || !match->copy.signatures[seat].key.text[0]))
        return NULL;
    if (delivery_is_confirmed(match))
        return "the opponent has it";
    if (match->ledger.routes.count == 0 && !linked_is_relayed(match, LINK_GUEST))
        return remote ? "not delivered" : NULL;
    return delivery_needs_sending(match) || delivery_has_bounced(match) ? "not delivered"
                                                                        : "delivered";
}

void screen_add_routes(Buffer *out, Style style, const StoredMatch *match, bool owed_too) {
    const RouteState *routes = match->ledger.routes.items;
    for (size_t i = 0; i < match->ledger.routes.count; i++)
        if (owed_too || !delivery_count_pending(match, &routes[i]))
            screen_add_sentence(out, style, screen_route(match, &routes[i]));
    for (LinkKind kind = 0; kind < LINK_KIND_COUNT; kind++)
        if (linked_is_relayed(match, kind) && (owed_too || !linked_is_pending(match, kind)))
            screen_add_sentence(out, style, screen_link(match, kind));
}

void screen_add_delivery(Buffer *out, Style style, const StoredMatch *match) {
    const char *delivery = screen_delivery(match);
    Error why = {0};
    if (delivery)
        buffer_add_char(out, '\n');
    screen_add_routes(out, style, match, true);
    if (delivery_needs_sending(match))
        buffer_printf(out, "Try again with: %s\n", screen_command(style, "send", match));
    if (!stored_claimable_at(match, &why) && why.code == ERR_UNREACHED)
        screen_add_sentence(out, style,
                            formatted("No win on time can be claimed, since %s.", why.message));
    if (game_awaits_overdue(&match->game) && why.code == ERR_TOO_EARLY &&
        role_plays(match->role, opponent(game_turn(&match->game))) &&
        match->now >= game_deadline(&match->game) + CLAIM_GRACE)
        screen_add_sentence(out, style,
                            formatted("No win on time can be claimed, since " OVERDUE_MESSAGE
                                      ". If that lasts, ask for a ruling."));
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

const char *screen_clock(const char *joint, const StoredMatch *match) {
    const Game *game = &match->game;
    bool is_overdue = game_deadline(game) && game_deadline(game) <= match->now;
    Time claimable = game_deadline(game) + CLAIM_GRACE;
    if (is_overdue && seat_of_user(match) == game_turn(game) &&
        !game_paused_until(game, match->now))
        return formatted("%sOverdue: move now. Your opponent can claim %s %s.", joint,
                         match->now < claimable ? "from" : "since",
                         words_zoned_time(claimable).text);
    if (!is_overdue || role_seat(match->role) != opponent(game_turn(game)))
        return words_clock(joint, game, match->now);
    return words_clock_with_claim(joint, game, match->now, stored_claimable_at(match, IGNORED));
}

/* The part of a match's screen that tells what has happened last. */

enum { RECENT_REMARKS = 3, UNREAD_BYTES = 6000 };

/* Whether the entry came with the last move, or after it. */
static bool is_recent(const Game *game, const Entry *entry) {
    const Ply *last = game_last_played(game);
    if (!last)
        return true;
    Side mover = game->line[last - game->plies].turn;
    return (entry->seat == mover ? entry->number : entry->seen) >= last->entry;
}

static void add_last_move(Buffer *out, Style style, const Header *header, const Game *game) {
    if (game->just_rewound)
        buffer_add(out, "A takeback has been granted.\n");
    else
        screen_add_sentence(out, style, words_last_move(header, game));
}

/* Our moves that the takeback had not seen. */
static void add_void_moves(Buffer *out, Style style, const StoredMatch *match) {
    Side seat = role_seat(match->role);
    const Match *log = &match->copy.log;
    if (!stored_is_remote(match) || seat == NOBODY || !match->game.just_rewound)
        return;
    unsigned granted = match->game.rewound[opponent(seat)];
    const Entry *grant = granted ? match_entry(log, opponent(seat), granted) : NULL;
    for (unsigned n = grant ? grant->seen + 1 : MAX_ENTRIES; n <= log->chains[seat].length; n++) {
        const Entry *entry = match_entry(log, seat, n);
        if (entry->kind == ENTRY_MOVE && entry->seen < granted && match->game.rewound[seat] < n)
            screen_add_sentence(out, style,
                                formatted("Your %s crossed it in the post, and is void.",
                                          move_text(entry->move).text));
    }
}

static void add_refusal(Buffer *out, Style style, const StoredMatch *match) {
    const Entry *last = NULL;
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = match_next(&match->copy.log, done, match->game.taken));
         done.of[entry->seat]++)
        last = entry->kind == ENTRY_REMARK ? last : entry;
    if (last && (last->kind == ENTRY_DRAW_DECLINE || last->kind == ENTRY_TAKEBACK_DECLINE))
        screen_add_sentence(out, style, words_entry(&match->copy.log.header, &match->game, last));
}

bool screen_has_room_for_unread(const StoredMatch *match) {
    size_t bytes = 0;
    for (const Entry *entry = NULL; (entry = unread_next_remark(match, entry));)
        bytes += strlen(entry->text) + PAGE_WIDTH / 2;
    return bytes <= UNREAD_BYTES;
}

/* The next entry whose remark is recent or unread; or NULL. */
static const Entry *next_remark(const StoredMatch *match, EntryCounts *done) {
    const Match *log = &match->copy.log;
    for (const Entry *entry; (entry = match_next(log, *done, match_counts(log)));) {
        bool is_applied = ++done->of[entry->seat] <= match->game.taken.of[entry->seat];
        if (entry->text &&
            (unread_has(match, entry) || (is_applied && is_recent(&match->game, entry))))
            return entry;
    }
    return NULL;
}

/* The last few, and all that are unread unless they are a flood. Those from before the last move
 * go to `earlier`, lest they be taken for a comment on it. */
static void add_remarks(Buffer *earlier, Buffer *recent, Style style, const StoredMatch *match) {
    unsigned left = 0, hidden = 0;
    bool has_room = screen_has_room_for_unread(match);
    for (EntryCounts done = {{0}}; next_remark(match, &done);)
        left++;
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = next_remark(match, &done)); left--) {
        const char *remark = words_remark(&match->copy.log.header, entry);
        if (left > RECENT_REMARKS && !(has_room && unread_has(match, entry)))
            hidden++;
        else if (is_recent(&match->game, entry))
            text_add_wrapped(recent, "  ", remark, style_width(style));
        else
            text_add_wrapped(earlier, "  ", remark, style_width(style));
    }
    if (hidden > 0)
        buffer_printf(recent, "  (%u more in the log)\n", hidden);
}

void screen_add_latest(Buffer *out, Style style, const StoredMatch *match) {
    AUTO(Buffer) earlier = {0}, recent = {0};
    add_remarks(&earlier, &recent, style, match);
    if (earlier.length > 0)
        buffer_printf(out, "Said earlier:\n%s", buffer_text(&earlier));
    add_last_move(out, style, &match->copy.log.header, &match->game);
    add_void_moves(out, style, match);
    add_refusal(out, style, match);
    buffer_add(out, buffer_text(&recent));
}
