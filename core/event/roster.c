#include "core/event/roster.h"

#include "core/base/scan.h"
#include "core/text/text.h"

const char *const entrant_kind_names[ENTRANT_KIND_COUNT] = {"member", "mail", "link", "computer"};

unsigned roster_find(const Roster *roster, const char *name) {
    for (unsigned i = 0; i < roster->count; i++)
        if (text_equal_folded(name, roster->entrants[i].name))
            return i;
    return NO_ENTRANT;
}

unsigned roster_find_typed(const Roster *roster, const char *typed) {
    unsigned exact = roster_find(roster, typed), loose = NO_ENTRANT, count = 0;
    for (unsigned i = 0; i < roster->count; i++)
        if (text_has_words(roster->entrants[i].name, typed) && count++ == 0)
            loose = i;
    return exact == NO_ENTRANT && count == 1 ? loose : exact;
}

bool entrant_is_guest(const Entrant *entrant) {
    return entrant->kind == ENTRANT_BY_MAIL || entrant->kind == ENTRANT_BY_LINK;
}

static bool names_computer(const char *name) {
    Header header = header_blank();
    copy_text(header.players[WHITE], PLAYER_SIZE, name);
    return header_level(&header, WHITE) > 0;
}

bool roster_add(Roster *roster, EntrantKind kind, const char *name, Error *error) {
    if (!player_check(name, error))
        return false;
    if (names_computer(name) != (kind == ENTRANT_COMPUTER))
        return FAIL(error, ERR_BAD_NAME, "only the engine plays as 'computer', and not by post");
    if (roster_find(roster, name) != NO_ENTRANT) {
        error_set(error, ERR_BAD_NAME, "two players are called %s", name);
        return FAIL_HINT(error, "the table goes by names, so give each their own");
    }
    if (roster->count == MAX_ENTRANTS) {
        error_set(error, ERR_LIMIT, "an event has a limit of %d players", MAX_ENTRANTS);
        return FAIL_HINT(error, "play in two groups, each an event of its own");
    }
    Entrant *entrant = &roster->entrants[roster->count++];
    entrant->kind = kind;
    return copy_text(entrant->name, sizeof entrant->name, name);
}

void roster_format(const Roster *roster, Buffer *out) {
    buffer_printf(out, "name %s\norganiser %s %s\n", roster->name, roster->key.text,
                  roster->organiser);
    buffer_add(out, roster->is_double ? "double\n" : "");
    buffer_add(out, roster->by_rounds ? "rounds\n" : "");
    if (roster->route[0])
        buffer_printf(out, "route %s\n", roster->route);
    header_add_text(&roster->terms, "header ", out);
    for (const Entrant *entrant = roster->entrants; entrant < roster->entrants + roster->count;
         entrant++)
        buffer_printf(out, "player %s %s\n", entrant_kind_names[entrant->kind], entrant->name);
}

static bool fail_unreadable(Error *error) {
    return FAIL(error, ERR_DAMAGED, "a line of the roster cannot be read");
}

static bool read_named_line(Roster *roster, bool is_player, const char *line, Error *error) {
    char word[24];
    if (!scan_until(&line, " ", word, sizeof word) || !scan_text(&line, " "))
        return fail_unreadable(error);
    if (!is_player)
        return header_set(&roster->terms, word, line, error);
    int kind = find_word(word, entrant_kind_names, ENTRANT_KIND_COUNT);
    return kind < 0 ? fail_unreadable(error) : roster_add(roster, (EntrantKind)kind, line, error);
}

static bool read_plain_line(Roster *roster, const char *line) {
    if (scan_text(&line, "name "))
        return copy_text(roster->name, sizeof roster->name, line);
    if (scan_text(&line, "organiser "))
        return scan_key(&line, &roster->key) && scan_text(&line, " ") &&
               copy_text(roster->organiser, sizeof roster->organiser, line);
    if (scan_text(&line, "route "))
        return text_is_clean(line) && copy_text(roster->route, sizeof roster->route, line);
    bool *flag = strcmp(line, "double") == 0   ? &roster->is_double
                 : strcmp(line, "rounds") == 0 ? &roster->by_rounds
                                               : NULL;
    if (flag)
        *flag = true;
    return flag != NULL;
}

bool roster_read_line(Roster *roster, const char *line, Error *error) {
    bool is_player = scan_text(&line, "player ");
    if (is_player || scan_text(&line, "header "))
        return read_named_line(roster, is_player, line, error);
    return read_plain_line(roster, line) || fail_unreadable(error);
}

bool roster_check(const Roster *roster, Error *error) {
    if (roster->count < MIN_ENTRANTS)
        return FAIL(error, ERR_LIMIT, "an event needs at least %d players", MIN_ENTRANTS);
    return player_check(roster->name, error) && player_check(roster->organiser, error) &&
           header_check(&roster->terms, error);
}
