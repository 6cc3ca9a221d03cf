#include "cmd/view/summary.h"

#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/rules/notation.h"
#include "core/text/columns.h"
#include "store/delivery/delivery.h"
#include "store/match/person.h"
#include "store/match/seat.h"
#include "store/match/unread.h"

enum { PLAYER_COLUMNS = 16, REMARK_COLUMNS = 46 };

static void add_standing(Buffer *out, const StoredMatch *match) {
    const Game *game = &match->game;
    bool finished = game->phase == PHASE_FINISHED, ours = stored_awaits_us(match);
    Side side = finished ? game->winner : game_turn(game);
    if (match->ledger.next.superseded)
        buffer_add(out, "continued in a rematch");
    else if (match->dispute.kind && !finished)
        buffer_add(out, "disputed");
    else if (game->phase == PHASE_INVITED)
        buffer_add(out, stored_awaits_move(match)                         ? "your move"
                        : ours                                            ? "invitation: accept?"
                        : match->role == ROLE_OBSERVER || game->is_agreed ? "not begun"
                                                                          : "invitation sent");
    else if (side == NOBODY)
        buffer_add(out, finished                        ? "drawn"
                        : game->reason == REASON_RULING ? "ruled 0-0"
                                                        : "declined");
    else if (match->role != ROLE_BOTH && stored_has_offer(match, OFFER_TAKEBACK))
        buffer_add(out, "takeback: accept?");
    else if (match->role != ROLE_BOTH && stored_has_offer(match, OFFER_DRAW))
        buffer_add(out, side == role_seat(match->role) ? "your move, or a draw" : "draw: accept?");
    else if (side == role_seat(match->role))
        buffer_add(out, finished ? "you won" : "your move");
    else {
        text_add_cut(out, match->copy.log.header.players[side], PLAYER_COLUMNS);
        buffer_add(out, finished ? " won" : " to move");
    }
}

/* The winner's score comes first, and until then ours. A game that ended off the board says how. */
static const char *score_text(const StoredMatch *match) {
    static const char *const endings[] = {
        [REASON_RESIGNATION] = "resigned", [REASON_TIMEOUT] = "on time", [REASON_RULING] = "ruled"};
    const Game *game = &match->game;
    const uint8_t *score = game_position(game)->score;
    bool is_won = game->phase == PHASE_FINISHED && game->winner != NOBODY;
    Side first = is_won ? game->winner : role_seat(match->role) == BLACK ? BLACK : WHITE;
    if (is_won && endings[game->reason])
        return formatted("%s", endings[game->reason]);
    return formatted("%d-%d", score[first], score[opponent(first)]);
}

static const char *series_text(const StoredMatch *match) {
    Series series = game_series(&match->game);
    Side first = role_seat(match->role) == BLACK ? BLACK : WHITE;
    return formatted("game %u of a series that %s %g-%g%s",
                     series_games_played(match->game.series) + 1,
                     series_is_over(series)            ? "ended"
                     : match->ledger.next.game.text[0] ? "then stood"
                                                       : "stands",
                     series_score(series, first), series_score(series, opponent(first)),
                     stored_awaits_next_game(match) ? "; the next is to come" : "");
}

static void add_unread(Buffer *out, const StoredMatch *match) {
    const Entry *first = unread_next_remark(match, NULL);
    unsigned count = unread_count_remarks(match);
    if (!first)
        return;
    buffer_printf(out, "\n    %u unread remark%s: \"", count, plural(count));
    text_add_opening(out, first->text, REMARK_COLUMNS);
    buffer_add(out, count > 1 ? "\", ..." : "\"");
}

/* An answer confirms a pasted turn, so that is given a day. */
static bool goes_unconfirmed_by_hand(const StoredMatch *match) {
    return stored_is_live(match) && seat_of_peer(match) != NOBODY &&
           match->ledger.routes.count == 0 && !stored_awaits_us(match) &&
           !delivery_is_confirmed(match) && match->now > match_last_change(&match->copy.log) + DAY;
}

void summary_add(Buffer *out, Style style, const StoredMatch *match) {
    AUTO(Buffer) standing = {0};
    add_standing(&standing, match);
    const char *age = words_span(match->now - match_last_change(&match->copy.log));
    if (style_width(style) < PAGE_WIDTH) {
        buffer_printf(out, "%s\n    ply %u, %s, %s ago", buffer_text(&standing), match->game.ply,
                      score_text(match), age);
    } else {
        text_add_column(out, buffer_text(&standing), PLAYER_COLUMNS + (int)strlen(" to move"));
        buffer_printf(out, " ply %-3u %-8s %s ago", match->game.ply, score_text(match), age);
    }
    if (stored_is_live(match))
        buffer_add(out, screen_clock("\n    ", match));
    if (match->game.series.goal)
        buffer_printf(out, "\n    %s", series_text(match));
    add_unread(out, match);
    if (unread_has_result(match))
        buffer_printf(out, "\n    to see how it ended: grasshopper status %s", match->name);
    if (match->dispute.kind && !match->ledger.next.superseded)
        buffer_printf(out, "\n    their copy has another result: grasshopper status %s",
                      match->name);
    if (goes_unconfirmed_by_hand(match))
        buffer_printf(out, "\n    if they lack your last turn: grasshopper code %s", match->name);
    if (delivery_needs_sending(match))
        buffer_printf(out, "\n    not delivered: grasshopper send %s", match->name);
    if (stored_is_live(match) &&
        (match->ledger.conflict.warning[0] || stored_lacks_key(match) || stored_is_behind(match) ||
         match->ledger.guest.stopped || delivery_has_bounced(match)))
        buffer_printf(out, "\n    there is a warning: grasshopper status %s", match->name);
}

enum { NAME_COLUMNS = 16 };

static const char *demand_of(const StoredMatch *match) {
    if (stored_is_deadlocked(match))
        return "a dispute";
    if (match->game.phase == PHASE_INVITED && !stored_awaits_move(match))
        return "an invitation";
    if (stored_has_offer(match, OFFER_TAKEBACK))
        return stored_has_offer(match, OFFER_DRAW) ? "a takeback, or a draw"
                                                   : "a request for a takeback";
    return stored_has_offer(match, OFFER_DRAW) ? "an offer of a draw" : "your move";
}

void news_add_demand(Buffer *out, const StoredMatch *match) {
    const Game *game = &match->game;
    unsigned remarks = unread_count_remarks(match);
    buffer_add(out, demand_of(match));
    if (game->phase == PHASE_INVITED && person_name(match) && !stored_awaits_move(match)) {
        buffer_add(out, " from ");
        text_add_cut(out, person_name(match), NAME_COLUMNS);
    }
    if (stored_awaits_move(match) && game->ply > 0)
        buffer_printf(out, ", after %s", move_text(game->plies[game->ply - 1].move).text);
    if (remarks > 0)
        buffer_printf(out, "; %u remark%s", remarks, plural(remarks));
    if (stored_awaits_move(match) && game_deadline(game) > match->now)
        buffer_printf(out, "; %s left", words_span(game_deadline(game) - match->now));
    else if (stored_awaits_move(match) && game_deadline(game))
        buffer_add(out, "; overdue");
}

static void add_line(Buffer *out, Style style, const StoredMatch *match, const char *sentence) {
    screen_add_sentence(out, style, formatted("%s: %s", match->name, sentence));
}

void news_add_latest(Buffer *out, Style style, const StoredMatch *match, bool is_answered) {
    AUTO(Buffer) demand = {0};
    if (is_answered && stored_awaits_move(match) && game_last_played(&match->game)) {
        add_line(out, style, match, words_last_move(&match->copy.log.header, &match->game));
    } else if (!is_answered && stored_awaits_us(match)) {
        news_add_demand(&demand, match);
        add_line(out, style, match, formatted("%s.", buffer_text(&demand)));
    } else if (!is_answered) {
        add_line(out, style, match, screen_standing(match));
    }
}

/* Returns whether it added any. What we have answered is no news, but for its remark. */
static bool add_entries(Buffer *out, Style style, const StoredMatch *match) {
    const Match *log = &match->copy.log;
    size_t start = out->length;
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match_counts(log)));) {
        bool stands = game_take(&game, entry);
        if (unread_has(match, entry) &&
            (entry->text || entry->number > match_count_seen(log, entry->seat)))
            add_line(out, style, match, words_full_entry(&log->header, &game, entry, stands));
    }
    return out->length > start;
}

bool news_add_unread(Buffer *out, Style style, const StoredMatch *match) {
    bool has_room = screen_has_room_for_unread(match);
    if (!has_room)
        add_line(out, style, match,
                 formatted("%u remarks; 'log %s' shows them.", unread_count_remarks(match),
                           match->name));
    bool has_told = has_room && unread_has_any(match) && add_entries(out, style, match);
    if (has_told ? !stored_is_live(match) : unread_has_result(match))
        add_line(out, style, match, screen_standing(match));
    if (unread_has_any(match) && match->ledger.links[LINK_GUEST].has_rematch)
        add_line(out, style, match, formatted("to agree: rematch %s", match->name));
    if (person_name(match) && stored_may_claim(match))
        add_line(out, style, match,
                 formatted("%s has run out of time%s; 'claim %s' wins.", person_name(match),
                           stored_can_vouch(match) ? "" : ", if your last turn reached them",
                           match->name));
    return has_room;
}
