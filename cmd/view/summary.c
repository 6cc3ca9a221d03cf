#include "cmd/view/summary.h"

#include "cmd/view/screen.h"
#include "store/delivery/delivery.h"
#include "store/match/person.h"
#include "store/match/unread.h"

enum { NAME_COLUMNS = 14, STANDING_COLUMNS = 22, REMARK_COLUMNS = 46 };

static const char *short_name(const char *name) {
    AUTO(Buffer) cut = {0};
    text_add_cut(&cut, name, NAME_COLUMNS);
    return formatted("%s", buffer_text(&cut));
}

/* A row in a list */

static const char *standing_text(const StoredMatch *match) {
    const Game *game = &match->game;
    bool finished = game->phase == PHASE_FINISHED;
    Side side = finished ? game->winner : game_turn(game);
    bool is_ours = side == stored_seat(match);
    if (match->ledger.next.superseded)
        return "continued in a rematch";
    if (!stored_check_their_key(match, IGNORED))
        return "their key is given up";
    if (match->dispute.kind && !finished)
        return "disputed";
    if (game->phase == PHASE_INVITED && stored_awaits_move(match))
        return "your move";
    if (game->phase == PHASE_INVITED && stored_awaits_us(match))
        return "invitation: accept?";
    if (game->phase == PHASE_INVITED)
        return match->role == ROLE_OBSERVER || game->is_agreed ? "not begun" : "invitation sent";
    if (game->phase == PHASE_DECLINED)
        return game->reason == REASON_RULING ? "ruled 0-0" : "declined";
    if (side == NOBODY)
        return "drawn";
    if (match->role != ROLE_BOTH && stored_has_offer(match, OFFER_TAKEBACK))
        return "takeback: accept?";
    if (match->role != ROLE_BOTH && stored_has_offer(match, OFFER_DRAW))
        return is_ours ? "your move, or a draw" : "draw: accept?";
    if (is_ours)
        return finished ? "you won" : "your move";
    return formatted(finished ? "%s won" : "%s to move", short_name(seat_label(match, side)));
}

/* The winner's score comes first, and until there is one, that of `first`. A game that was won off
 * the board says how instead. */
static const char *score_text(const Game *game, Side first) {
    static const char *const endings[] = {
        [REASON_RESIGNATION] = "resigned", [REASON_TIMEOUT] = "on time", [REASON_RULING] = "ruled"};
    const uint8_t *score = game_position(game)->score;
    if (game->phase == PHASE_FINISHED && game->winner != NOBODY) {
        if (endings[game->reason])
            return endings[game->reason];
        first = game->winner;
    }
    return formatted("%d-%d", score[first], score[opponent(first)]);
}

static void add_series(Buffer *out, const StoredMatch *match, Side first) {
    Series series = game_series(&match->game);
    const char *stands = match->ledger.next.game.text[0] ? "then stood" : "stands";
    buffer_printf(out, "\n    game %u of a series that %s %g-%g%s",
                  series_games_played(match->game.series) + 1,
                  series_is_over(series) ? "ended" : stands, series_score(series, first),
                  series_score(series, opponent(first)),
                  stored_awaits_next_game(match) ? "; the next is to come" : "");
}

void summary_add(Buffer *out, Style style, const StoredMatch *match) {
    const Game *game = &match->game;
    const Ledger *ledger = &match->ledger;
    bool is_live = stored_is_live(match);
    Side first = stored_seat(match) == BLACK ? BLACK : WHITE;
    Time age = match->now - stored_last_change(match);
    unsigned remarks = unread_count_remarks(match);
    const char *moves = words_moves(game);
    if (style_width(style) < PAGE_WIDTH) {
        buffer_printf(out, "%s\n    %s, %s,", standing_text(match), moves, score_text(game, first));
    } else {
        text_add_column(out, standing_text(match), STANDING_COLUMNS);
        buffer_printf(out, " %-9s %-8s", moves, score_text(game, first));
    }
    buffer_printf(out, " %s ago%s", words_span(age), is_live ? screen_clock("\n    ", match) : "");
    if (game->series.goal)
        add_series(out, match, first);
    if (remarks > 0) {
        buffer_printf(out, "\n    %u unread remark%s: \"", remarks, plural(remarks));
        text_add_opening(out, unread_next_remark(match, NULL)->text, REMARK_COLUMNS);
        buffer_add(out, remarks > 1 ? "\", ..." : "\"");
    }
    if (unread_has_result(match))
        buffer_printf(out, "\n    to see how it ended: grasshopper status %s", match->name);
    if (match->dispute.kind && !ledger->next.superseded)
        buffer_printf(out, "\n    their copy has another result: grasshopper status %s",
                      match->name);
    /* Only the opponent's answer confirms a turn that is passed on by hand, so allow it a day. */
    if (is_live && age > DAY && seat_of_peer(match) != NOBODY && ledger->routes.count == 0 &&
        !stored_awaits_us(match) && !delivery_is_confirmed(match))
        buffer_printf(out, "\n    if they lack your last turn: grasshopper code %s", match->name);
    if (delivery_needs_sending(match))
        buffer_printf(out, "\n    not delivered: grasshopper send %s", match->name);
    if (is_live &&
        (ledger->conflict.warning[0] || stored_lacks_key(match) || stored_is_behind(match) ||
         ledger->guest.stopped || delivery_has_bounced(match) || stored_awaits_page(match) ||
         ledger->person.has_left_key))
        buffer_printf(out, "\n    there is a warning: grasshopper status %s", match->name);
}

/* News */

static const char *demand_of(const StoredMatch *match) {
    bool has_draw = stored_has_offer(match, OFFER_DRAW);
    if (stored_is_deadlocked(match))
        return "a dispute";
    if (match->game.phase == PHASE_INVITED && !stored_awaits_move(match))
        return "an invitation";
    if (stored_has_offer(match, OFFER_TAKEBACK))
        return has_draw ? "a takeback, or a draw" : "a request for a takeback";
    return has_draw ? "an offer of a draw" : "your move";
}

const char *news_demand(const StoredMatch *match) {
    const Game *game = &match->game;
    unsigned remarks = unread_count_remarks(match);
    Time left = game_deadline(game) - match->now;
    const char *detail = "", *clock = "";
    if (stored_awaits_move(match)) {
        detail = words_after(game);
        if (game_deadline(game))
            clock = left > 0 ? formatted("; %s left", words_span(left)) : "; overdue";
    } else if (game->phase == PHASE_INVITED && person_name(match)) {
        detail = formatted(" from %s", short_name(person_name(match)));
    }
    return formatted("%s%s%s%s", demand_of(match), detail,
                     remarks ? formatted("; %u remark%s", remarks, plural(remarks)) : "", clock);
}

void news_add_latest(Buffer *out, Style style, const StoredMatch *match, bool is_answered) {
    const char *news;
    if (!is_answered)
        news =
            stored_awaits_us(match) ? formatted("%s.", news_demand(match)) : screen_standing(match);
    else if (stored_awaits_move(match) && game_last_played(&match->game))
        news = words_last_move(stored_header(match), &match->game);
    else
        return;
    style_add_sentence(out, style, "%s: %s", match->name, news);
}

/* An entry that we have already answered is no news, unless it has a remark. */
static void add_unread_entries(Buffer *out, Style style, const StoredMatch *match) {
    const Match *log = &match->copy.log;
    Game game;
    game_start(&game, &log->header);
    for (const Entry *entry; (entry = match_next(log, game.taken, match_counts(log)));) {
        bool stands = game_take(&game, entry);
        Entry shown = stored_as_news(match, entry);
        if (unread_has(match, entry) &&
            (entry->text || entry->number > match_count_seen(log, entry->seat)))
            style_add_sentence(out, style, "%s: %s", match->name,
                               words_full_entry(&log->header, &game, &shown, stands));
    }
}

bool news_add_unread(Buffer *out, Style style, const StoredMatch *match) {
    const char *name = match->name;
    bool has_room = screen_has_room_for_unread(match);
    size_t start = out->length;
    if (!has_room)
        style_add_sentence(out, style, "%s: %u remarks; 'log %s' shows them.", name,
                           unread_count_remarks(match), name);
    else if (unread_has_any(match))
        add_unread_entries(out, style, match);
    bool has_entries = has_room && out->length > start;
    if (has_entries ? !stored_is_live(match) : unread_has_result(match))
        style_add_sentence(out, style, "%s: %s", name, screen_standing(match));
    if (unread_has_any(match) && match->ledger.links[LINK_GUEST].has_rematch)
        style_add_sentence(out, style, "%s: to agree: rematch %s", name, name);
    if (person_name(match) && stored_may_claim(match))
        style_add_sentence(out, style, "%s: %s has run out of time%s; 'claim %s' wins.", name,
                           person_name(match),
                           stored_can_vouch(match) ? "" : ", if your last turn reached them", name);
    return has_room;
}
