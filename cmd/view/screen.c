#include "cmd/view/screen.h"

#include "cmd/view/board.h"
#include "cmd/view/words.h"
#include "core/rules/notation.h"
#include "core/text/text.h"
#include "store/match/delivery.h"

enum { RECENT_REMARKS = 3, FINGERPRINT_PLIES = 1 };

void screen_add_board(Buffer *out, Style style, const Header *header, const Game *game) {
    board_draw(out, style, game_position(game), board_last_move(game));
    buffer_add_char(out, '\n');
    board_add_scores(out, style, header, game);
}

void screen_add_sentence(Buffer *out, Style style, const char *indent, Buffer *sentence) {
    text_add_wrapped(out, indent, buffer_borrow(out, sentence), style_width(style));
    buffer_release(sentence);
}

/* Whether the entry came with the last two moves or after them. */
static bool is_recent(const Game *game, const Entry *entry) {
    for (unsigned ply = game->ply, played = 0; ply-- > 0;)
        if (game->plies[ply].entry && ++played == 2)
            return (entry->seat == game->line[ply].turn ? entry->number : entry->seen) >=
                   game->plies[ply].entry;
    return true;
}

static void add_last_move(Buffer *out, Style style, const Header *header, const Game *game) {
    const Ply *ply = game_last_played(game);
    Buffer line = {0};
    if (game->just_rewound) {
        buffer_add(&line, "A takeback has been granted.");
    } else if (ply) {
        Entry last = {
            .seat = game->line[ply - game->plies].turn, .kind = ENTRY_MOVE, .move = ply->move};
        words_add_entry(&line, header, game, &last);
    }
    screen_add_sentence(out, style, "", &line);
}

static void add_news(Buffer *out, Style style, const StoredMatch *file) {
    const Header *header = &file->copy.log.header;
    const Game *game = &file->copy.game;
    const Entry *remarks[RECENT_REMARKS], *refusal = NULL;
    unsigned count = 0;
    Buffer line = {0};
    EntryCounts done = {{0}};
    for (const Entry *entry; (entry = match_next(&file->copy.log, done, game_counts(game)));) {
        done.of[entry->seat]++;
        if (entry->kind != ENTRY_REMARK)
            refusal = entry->kind == ENTRY_DRAW_DECLINE || entry->kind == ENTRY_TAKEBACK_DECLINE
                          ? entry
                          : NULL;
        if (entry->text && is_recent(game, entry))
            remarks[count++ % RECENT_REMARKS] = entry;
    }
    add_last_move(out, style, header, game);
    if (refusal)
        words_add_entry(&line, header, game, refusal);
    screen_add_sentence(out, style, "", &line);
    if (count > RECENT_REMARKS)
        buffer_printf(out, "  (%u more in the log)\n", count - RECENT_REMARKS);
    for (unsigned i = count > RECENT_REMARKS ? count - RECENT_REMARKS : 0; i < count; i++) {
        words_add_remark(&line, header, remarks[i % RECENT_REMARKS]);
        screen_add_sentence(out, style, "  ", &line);
    }
}

static void add_offer(Buffer *out, Style style, const StoredMatch *file, OfferKind offer,
                      Side seat) {
    const char *player = file->copy.log.header.players[seat];
    Side other = opponent(seat);
    Buffer line = {0};
    unsigned ply;
    if (offer == OFFER_TAKEBACK && game_takeback_ply(&file->copy.game, seat, &ply))
        buffer_printf(&line, "%s asks to take back %s%s.", player,
                      move_text(file->copy.game.plies[ply].move).text,
                      ply + 1 < file->copy.game.ply ? ", and what followed" : "");
    else
        buffer_printf(&line, "%s offers a draw.", player);
    screen_add_sentence(out, style, "", &line);
    if (role_plays(file->role, other))
        buffer_printf(out, "  grasshopper %s %s accept|decline%s%s\n", offer_name(offer),
                      file->name, role_plays(file->role, seat) ? " --as " : "",
                      role_plays(file->role, seat) ? side_name(other) : "");
}

static void add_customs(Buffer *out, Style style, const StoredMatch *file) {
    Time now = time_now();
    for (OfferKind offer = 0; offer < OFFER_KIND_COUNT; offer++)
        for (Side seat = WHITE; seat <= BLACK; seat++)
            if (file->copy.game.open[offer][seat])
                add_offer(out, style, file, offer, seat);
    if (stored_may_claim(file, now))
        buffer_printf(out, "To win on time: grasshopper claim %s\n", file->name);
    if (game_is_won_on_time(&file->copy.game) && !file->ledger.superseded)
        buffer_printf(out, "To play on instead: grasshopper rematch %s --continue\n", file->name);
    if (stored_is_live(file) && match_last_change(&file->copy.log) > now + CLOCK_TOLERANCE)
        buffer_printf(out, "Warning: the last entry is dated %s, so a clock is wrong.\n",
                      words_zoned_time(match_last_change(&file->copy.log)).text);
}

static void add_warnings(Buffer *out, Style style, const StoredMatch *file, const char *other) {
    Buffer line = {0};
    if (file->ledger.warning[0] && !file->ledger.superseded)
        buffer_printf(&line, "Warning: %s", file->ledger.warning);
    screen_add_sentence(out, style, "", &line);
    if (file->ledger.new_key && file->copy.game.ply <= FINGERPRINT_PLIES)
        buffer_printf(
            &line,
            "Warning: %s has a NEW KEY since your last match. That is a new machine, or someone "
            "else; ask, in some other way than this one.",
            other);
    screen_add_sentence(out, style, "", &line);
    if (file->copy.game.phase == PHASE_PLAYING && file->copy.game.ply <= FINGERPRINT_PLIES)
        buffer_printf(&line, "Fingerprint %s: %s should see the same.",
                      fingerprint_of(file->copy.signatures).text, other);
    screen_add_sentence(out, style, "", &line);
}

static void add_invitation(Buffer *out, const StoredMatch *file) {
    const char *offered = file->ledger.offered.text;
    bool invited = file->copy.game.phase == PHASE_INVITED && stored_awaits_us(file);
    if (invited && offered[0])
        buffer_printf(out, "If you accept, your turns will be sent to\n  %s\n", offered);
    else if (offered[0] && stored_is_live(file))
        buffer_printf(out,
                      "Your opponent asks for your turns to be sent to\n  %s\n"
                      "To agree: grasshopper route %s add --offered\n",
                      offered, file->name);
    if (invited)
        buffer_printf(out, "To play: grasshopper accept %s\nTo refuse: grasshopper decline %s\n",
                      file->name, file->name);
}

void screen_add_advice(Buffer *out, Style style, const StoredMatch *file) {
    Side seat = role_seat(file->role);
    add_customs(out, style, file);
    if (file->ledger.superseded)
        buffer_add(out, "This match goes on in a rematch.\n");
    if (stored_is_remote(file) && seat == NOBODY)
        buffer_add(out,
                   "Warning: neither seat belongs to this store's key; restore the key to play.\n");
    if (!stored_is_remote(file) || seat == NOBODY)
        return;
    add_warnings(out, style, file, file->copy.log.header.players[opponent(seat)]);
    add_invitation(out, file);
}

void screen_add_match(Buffer *out, Style style, const StoredMatch *file) {
    const Game *game = &file->copy.game;
    Buffer line = {0}, folded = {0};
    style_add(out, style, INK_BOLD, file->name);
    buffer_printf(out, ", ply %u\n\n", game->ply);
    screen_add_board(out, style, &file->copy.log.header, game);
    buffer_add_char(out, '\n');
    if (game->phase == PHASE_INVITED)
        words_add_start(&line, &file->copy.log.header);
    screen_add_sentence(out, style, "", &line);
    add_news(out, style, file);
    words_add_standing(&line, &file->copy.log.header, game);
    screen_add_sentence(&folded, style, "", &line);
    style_add(out, style, INK_BOLD, buffer_borrow(out, &folded));
    buffer_release(&folded);
    words_add_clock(&line, "", game, time_now());
    screen_add_sentence(out, style, "", &line);
    if (stored_awaits_move(file))
        board_add_moves(out, style, game_position(game));
    screen_add_advice(&folded, style, file);
    if (folded.length > 0)
        buffer_printf(out, "\n%s", buffer_borrow(out, &folded));
    buffer_release(&folded);
}

void screen_add_route(Buffer *out, const StoredMatch *file, const RouteState *state) {
    unsigned owed = delivery_owed(file, state);
    buffer_printf(out, "%s: ", route_label(&state->route).text);
    if (delivery_is_unwanted(file, state))
        buffer_add(out, "your guest has asked for no more mail");
    else if (owed)
        buffer_printf(out, "%u notice%s not delivered", owed, plural(owed));
    else
        buffer_add(out, state->bounced    ? "not delivered"
                        : state->disabled ? "switched off"
                                          : "delivered");
    if (state->problem[0] && (owed || state->disabled || state->bounced))
        buffer_printf(out, " (%s)", state->problem);
}

const char *screen_delivery(const StoredMatch *file) {
    Side seat = role_seat(file->role);
    bool remote = stored_is_remote(file);
    if (remote && (seat == NOBODY || !file->copy.signatures[seat].key.text[0]))
        return NULL;
    if (delivery_is_confirmed(file))
        return "the opponent has it";
    if (file->ledger.route_count == 0)
        return remote ? "not delivered" : NULL;
    return delivery_is_pending(file) || delivery_has_bounced(file) ? "not delivered" : "delivered";
}
