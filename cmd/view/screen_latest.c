/* The part of a match's screen that tells what has happened last. */
#include "cmd/view/screen.h"

#include "cmd/view/words.h"
#include "core/rules/notation.h"
#include "core/text/columns.h"
#include "store/match/unread.h"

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
