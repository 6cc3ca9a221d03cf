#include "core/match/entry.h"

#include <inttypes.h>

#include "core/base/scan.h"
#include "core/rules/notation.h"

/* The order of crossing entries, which settles every crossing; grasshopper(5) lists the results.
 * What changes nothing on the board goes first, so that it never holds back a weightier entry
 * behind it in the same chain. Moves go last, so that they cannot undo what the opponent did. */
typedef enum { TALK, FINAL, LEAVE, ENDING, REWIND, PLAY } Rank;

static const struct {
    const char *name;
    Rank rank;
    const char *value_name;
} kinds[] = {
    [ENTRY_ACCEPT] = {"accept", PLAY, NULL},
    [ENTRY_DECLINE] = {"decline", FINAL, NULL},
    [ENTRY_MOVE] = {"move", PLAY, NULL},
    [ENTRY_REMARK] = {"remark", TALK, NULL},
    [ENTRY_RESIGN] = {"resign", ENDING, NULL},
    [ENTRY_DRAW_OFFER] = {"draw-offer", TALK, NULL},
    [ENTRY_DRAW_ACCEPT] = {"draw-accept", ENDING, "offer"},
    [ENTRY_DRAW_DECLINE] = {"draw-decline", TALK, "offer"},
    [ENTRY_TAKEBACK_ASK] = {"takeback-ask", TALK, "ply"},
    [ENTRY_TAKEBACK_ACCEPT] = {"takeback-accept", REWIND, "offer"},
    [ENTRY_TAKEBACK_DECLINE] = {"takeback-decline", TALK, "offer"},
    [ENTRY_PAUSE] = {"pause", LEAVE, "until"},
    [ENTRY_RESUME] = {"resume", TALK, NULL},
    [ENTRY_CLAIM] = {"claim", FINAL, NULL},
    [ENTRY_GIVE_UP] = {"give-up", ENDING, NULL},
    [ENTRY_OVERDUE] = {"overdue", TALK, NULL},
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

const char *offer_name(OfferKind offer) {
    return offer == OFFER_DRAW ? "draw" : "takeback";
}

bool scan_counts(const char **cursor, const char *end, EntryCounts *counts) {
    const char *at = *cursor;
    int64_t white, black;
    if (!scan_field(&at, MAX_ENTRIES, end, &white) || !scan_field(&at, MAX_ENTRIES, end, &black))
        return false;
    *counts = (EntryCounts){{(unsigned)white, (unsigned)black}};
    *cursor = at;
    return true;
}

const char *entry_kind_name(EntryKind kind) {
    return kinds[kind].name;
}

bool entry_kind_parse(const char *name, EntryKind *kind) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(name, kinds[i].name) == 0) {
            *kind = (EntryKind)i;
            return true;
        }
    return false;
}

const char *entry_value_name(EntryKind kind) {
    return kinds[kind].value_name;
}

bool entry_goes_first(const Entry *a, const Entry *b) {
    if (kinds[a->kind].rank != kinds[b->kind].rank)
        return kinds[a->kind].rank < kinds[b->kind].rank;
    return a->time != b->time ? a->time < b->time : a->seat == WHITE;
}

bool entry_equal(const Entry *a, const Entry *b) {
    return a->seat == b->seat && a->number == b->number && a->seen == b->seen &&
           a->time == b->time && a->kind == b->kind && move_equal(a->move, b->move) &&
           a->value == b->value && strcmp(a->text ? a->text : "", b->text ? b->text : "") == 0;
}

void entry_format(const Entry *entry, Buffer *out) {
    buffer_printf(out, "%u %u %" PRId64 " %s", entry->number, entry->seen, entry->time,
                  entry_kind_name(entry->kind));
    if (entry->kind == ENTRY_MOVE)
        buffer_printf(out, " %s", move_text(entry->move).text);
    if (entry_value_name(entry->kind))
        buffer_printf(out, " %" PRId64, entry->value);
    if (entry->text)
        buffer_printf(out, " %s", entry->text);
    buffer_add_char(out, '\n');
}

static bool scan_argument(const char **cursor, Entry *entry) {
    MoveText move;
    if (entry->kind == ENTRY_MOVE)
        return scan_text(cursor, " ") && scan_until(cursor, " ", move.text, sizeof move.text) &&
               move_parse_exact(move.text, &entry->move);
    return !entry_value_name(entry->kind) ||
           (scan_text(cursor, " ") && scan_number(cursor, TIME_MAX, &entry->value));
}

bool entry_parse(const char *line, Side seat, Entry *entry) {
    int64_t number, seen;
    char kind[24];
    *entry = (Entry){.seat = seat};
    if (!scan_field(&line, MAX_ENTRIES, " ", &number) ||
        !scan_field(&line, MAX_ENTRIES, " ", &seen) ||
        !scan_field(&line, TIME_MAX, " ", &entry->time) ||
        !scan_until(&line, " ", kind, sizeof kind) || !entry_kind_parse(kind, &entry->kind) ||
        !scan_argument(&line, entry))
        return false;
    entry->number = (unsigned)number;
    entry->seen = (unsigned)seen;
    if (*line == '\0')
        return true;
    entry->text = line + 1;
    return line[0] == ' ' && line[1] != '\0';
}
