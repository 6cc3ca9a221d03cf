#include "cmd/view/news.h"

#include "cmd/view/screen.h"
#include "cmd/view/words.h"
#include "core/rules/notation.h"
#include "core/text/columns.h"
#include "store/match/person.h"
#include "store/match/unread.h"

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
