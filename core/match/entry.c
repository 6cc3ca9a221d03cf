#include "core/match/entry.h"

#include <inttypes.h>

#include "core/rules/notation.h"

/* When two entries cross in the post, replay takes the one of lower rank first; grasshopper(5)
 * lists the results. Entries that change nothing on the board go first, so that they never hold
 * back a more important entry behind them. Moves go last, so that they cannot undo what the
 * opponent did. */
typedef enum { TALK, FINAL, LEAVE, ENDING, REWIND, PLAY } Rank;

static const struct {
    const char *name;
    Rank rank;
    const char *value_name;
} kinds[] = {
    [ENTRY_ACCEPT] = {"accept", PLAY},
    [ENTRY_DECLINE] = {"decline", FINAL},
    [ENTRY_MOVE] = {"move", PLAY},
    [ENTRY_REMARK] = {"remark", TALK},
    [ENTRY_RESIGN] = {"resign", ENDING},
    [ENTRY_DRAW_OFFER] = {"draw-offer", TALK},
    [ENTRY_DRAW_ACCEPT] = {"draw-accept", ENDING, "offer"},
    [ENTRY_DRAW_DECLINE] = {"draw-decline", TALK, "offer"},
    [ENTRY_TAKEBACK_ASK] = {"takeback-ask", TALK, "ply"},
    [ENTRY_TAKEBACK_ACCEPT] = {"takeback-accept", REWIND, "offer"},
    [ENTRY_TAKEBACK_DECLINE] = {"takeback-decline", TALK, "offer"},
    [ENTRY_PAUSE] = {"pause", LEAVE, "until"},
    [ENTRY_RESUME] = {"resume", TALK},
    [ENTRY_CLAIM] = {"claim", FINAL},
    [ENTRY_GIVE_UP] = {"give-up", ENDING},
    [ENTRY_OVERDUE] = {"overdue", TALK},
    [ENTRY_PROVISIONAL_CLAIM] = {"provisional-claim", PLAY},
};

bool entry_is_offer(EntryKind kind) {
    return kind == ENTRY_DRAW_OFFER || kind == ENTRY_TAKEBACK_ASK;
}

bool entry_begins_turn(EntryKind kind) {
    return kind == ENTRY_ACCEPT || kind == ENTRY_MOVE || kind == ENTRY_TAKEBACK_ACCEPT;
}

bool entry_is_answer(EntryKind kind) {
    return kind > ENTRY_DRAW_OFFER && kind <= ENTRY_TAKEBACK_DECLINE && !entry_is_offer(kind);
}

bool entry_is_claim(EntryKind kind) {
    return kind == ENTRY_CLAIM || kind == ENTRY_PROVISIONAL_CLAIM;
}

const char *offer_name(OfferKind offer) {
    return offer == OFFER_DRAW ? "draw" : "takeback";
}

bool scan_counts(const char **cursor, const char *end, EntryCounts *counts) {
    return scan_unsigned(cursor, MAX_ENTRIES, end, &counts->of[WHITE]) &&
           scan_unsigned(cursor, MAX_ENTRIES, end, &counts->of[BLACK]);
}

const char *entry_kind_name(EntryKind kind) {
    return kinds[kind].name;
}

bool entry_kind_parse(const char *name, EntryKind *kind) {
    for (*kind = 0; *kind < COUNT_OF(kinds); ++*kind)
        if (same_text(name, kinds[*kind].name))
            return true;
    return false;
}

const char *entry_value_name(EntryKind kind) {
    return kinds[kind].value_name;
}

bool entry_goes_first(const Entry *a, const Entry *b) {
    Rank first = kinds[a->kind].rank, second = kinds[b->kind].rank;
    if (first != second)
        return first < second;
    return a->time != b->time ? a->time < b->time : a->seat == WHITE;
}

bool is_cipher(const char *text) {
    size_t length = strspn(text, ASCII_LETTERS ASCII_DIGITS "+/");
    return length > 0 && length <= MAX_CIPHER_LETTERS && !text[length];
}

static bool same_or_both_null(const char *a, const char *b) {
    return a && b ? same_text(a, b) : a == b;
}

bool entry_equal(const Entry *a, const Entry *b) {
    return a->seat == b->seat && a->number == b->number && a->seen == b->seen &&
           a->time == b->time && a->kind == b->kind && move_equal(a->move, b->move) &&
           a->value == b->value && same_or_both_null(a->cipher, b->cipher) &&
           (a->cipher || same_or_both_null(a->text, b->text));
}

void entry_format(const Entry *entry, Buffer *out) {
    buffer_printf(out, "%u %u %" PRId64 " ", entry->number, entry->seen, entry->time);
    if (entry->cipher)
        buffer_printf(out, "cipher %s ", entry->cipher);
    buffer_add(out, entry_kind_name(entry->kind));
    if (entry->kind == ENTRY_MOVE)
        buffer_printf(out, " %s", move_text(entry->move).text);
    if (entry_value_name(entry->kind))
        buffer_printf(out, " %" PRId64, entry->value);
    if (entry->text && !entry->cipher)
        buffer_printf(out, " %s", entry->text);
    buffer_add_char(out, '\n');
}

/* Reads "cipher CIPHER ", if that is next. `*cursor` points into `whole`. */
static bool scan_cipher(const char **cursor, char *whole, Entry *entry) {
    if (!scan_text(cursor, "cipher "))
        return true;
    char *end = strchr(whole + (*cursor - whole), ' ');
    if (!end)
        return false;
    *end = '\0';
    entry->cipher = *cursor;
    *cursor = end + 1;
    return is_cipher(entry->cipher);
}

bool entry_parse(char *whole, Side seat, Entry *entry) {
    const char *line = whole;
    char kind[24], move[8];
    *entry = (Entry){.seat = seat};
    if (!scan_unsigned(&line, MAX_ENTRIES, " ", &entry->number) ||
        !scan_unsigned(&line, MAX_ENTRIES, " ", &entry->seen) ||
        !scan_field(&line, TIME_MAX, " ", &entry->time) || !scan_cipher(&line, whole, entry) ||
        !scan_until(&line, " ", kind, sizeof kind) || !entry_kind_parse(kind, &entry->kind))
        return false;
    if (entry->kind == ENTRY_MOVE &&
        !(scan_text(&line, " ") && scan_until(&line, " ", move, sizeof move) &&
          move_parse_exact(move, &entry->move)))
        return false;
    if (entry_value_name(entry->kind) &&
        !(scan_text(&line, " ") && scan_number(&line, TIME_MAX, &entry->value)))
        return false;
    if (!scan_text(&line, " "))
        return *line == '\0';
    entry->text = line;
    return *line != '\0' && !entry->cipher;
}
