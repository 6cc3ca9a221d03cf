#include "core/event/event.h"

#include "core/text/text.h"

/* The roster */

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
        if (text_has_words(roster->entrants[i].name, typed)) {
            loose = i;
            count++;
        }
    return exact == NO_ENTRANT && count == 1 ? loose : exact;
}

bool roster_add(Roster *roster, EntrantKind kind, const char *name, Error *error) {
    if (!player_check(name, error))
        return false;
    if ((computer_level(name) > 0) != (kind == ENTRANT_COMPUTER))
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
    return COPY_TEXT(entrant->name, name);
}

bool roster_check(const Roster *roster, Error *error) {
    if (roster->count < MIN_ENTRANTS && !roster->is_open) {
        error_set(error, ERR_LIMIT, "an event needs at least %d players", MIN_ENTRANTS);
        return FAIL_HINT(error, "name them, or add --open to let people sign up");
    }
    return player_check(roster->name, error) && player_check(roster->organiser, error) &&
           header_check(&roster->terms, error);
}

/* What has been decided */

/* The first decision of that kind about that subject that follows `after`, or with NULL the first
 * of all. NULL if there is none. */
static const Decision *find_next(const Event *event, const Decision *after, DecisionKind kind,
                                 unsigned subject) {
    for (const Decision *each = after ? after + 1 : event->decisions;
         each < event->decisions + event->decision_count; each++)
        if (each->kind == kind && each->subject == subject)
            return each;
    return NULL;
}

/* As find_next, but it passes over what a reopening of the player's seat has undone. */
static const Decision *find_standing(const Event *event, const Decision *after, DecisionKind kind,
                                     unsigned player) {
    do
        after = find_next(event, after, kind, player);
    while (after && find_next(event, after, DECISION_REOPEN, player));
    return after;
}

Decision event_unseating(const Event *event, unsigned player, const KeyText *key) {
    const Decision *joining = NULL;
    Decision last = {0};
    while ((joining = find_next(event, joining, DECISION_JOIN, player))) {
        const Decision *reopening = find_next(event, joining, DECISION_REOPEN, player);
        if (reopening && same_text(joining->key.text, key->text))
            last = *reopening;
    }
    return last;
}

static bool has_joined_again(const Event *event, const Decision *joining) {
    for (const Decision *later = joining + 1; later < event->decisions + event->decision_count;
         later++)
        if (later->kind == DECISION_JOIN && same_text(later->key.text, joining->key.text))
            return true;
    return false;
}

const Decision *event_joining(const Event *event, unsigned player) {
    const Decision *joining = NULL;
    do
        joining = find_standing(event, joining, DECISION_JOIN, player);
    while (joining && has_joined_again(event, joining));
    return joining;
}

const KeyText *event_key(const Event *event, unsigned player) {
    if (event->roster.entrants[player].kind != ENTRANT_MEMBER)
        return &event->roster.key;
    const Decision *joining = event_joining(event, player);
    return joining ? &joining->key : NULL;
}

unsigned event_member_with(const Event *event, const KeyText *key) {
    for (unsigned player = 0; player < event->roster.count; player++) {
        const Decision *joining = event_joining(event, player);
        if (joining && same_text(joining->key.text, key->text))
            return player;
    }
    return NO_ENTRANT;
}

int64_t event_request_tag(const KeyText *key, const char *name) {
    Id hash = id_of(formatted("%s %s", key->text, name));
    return strtoll(formatted("%.*s", TAG_DIGITS, hash.text), NULL, 16);
}

const Decision *event_refusal(const Event *event, const KeyText *key, const char *name) {
    const Decision *last = NULL;
    for (const Decision *each = NULL; (each = find_next(event, each, DECISION_REFUSE, 0));)
        if (each->value == event_request_tag(key, name))
            last = each;
    return last;
}

bool event_takes_sign_ups(const Event *event) {
    return event->roster.is_open && !event_open_rounds(event) && event->roster.count < MAX_ENTRANTS;
}

bool event_has_signed_up(const Event *event, unsigned player) {
    return find_next(event, NULL, DECISION_SIGN_UP, player);
}

bool event_is_listed(const Event *event, unsigned player) {
    return event_pairs(event, player) || event_key(event, player) ||
           !event_has_signed_up(event, player);
}

unsigned event_open_rounds(const Event *event) {
    unsigned open = 0;
    for (unsigned i = 0; i < event->decision_count; i++)
        if (event->decisions[i].kind == DECISION_OPEN && event->decisions[i].subject >= open)
            open = event->decisions[i].subject + 1;
    return open;
}

Time event_round_began(const Event *event, unsigned round) {
    for (unsigned i = 0; i < event->decision_count; i++)
        if (event->decisions[i].kind == DECISION_OPEN && event->decisions[i].subject + 1 >= round)
            return event->decisions[i].time;
    return 0;
}

const Decision *event_withdrawal(const Event *event, unsigned player) {
    return find_standing(event, NULL, DECISION_WITHDRAW, player);
}

bool event_pairs(const Event *event, unsigned player) {
    const Decision *leaving = event_withdrawal(event, player);
    for (const Decision *earlier = event->decisions; leaving && earlier < leaving; earlier++)
        if (earlier->kind == DECISION_OPEN)
            return true;
    return !leaving;
}

/* The games */

/* Which row of the Berger table a round has, both from 0. A cycle has `rows` rounds. */
static unsigned table_row(const Roster *roster, unsigned round, unsigned rows) {
    bool is_swapped =
        roster->is_double && roster->is_customary && rows > 1 && round < rows && round + 2 >= rows;
    if (is_swapped)
        return round + 1 == rows ? round - 1 : round + 1;
    return round % rows;
}

unsigned event_pairings(const Event *event, Pairing pairings[static MAX_GAMES]) {
    unsigned field[MAX_ENTRANTS] = {0}, size = 0, count = 0;
    for (unsigned player = 0; player < event->roster.count; player++)
        if (event_pairs(event, player))
            field[size++] = player;
    if (size < MIN_ENTRANTS)
        return 0;

    /* The last place stays put, and the others sit in a ring that turns by half each round. With an
     * odd number of players the last place is empty, so the first board is not played. */
    unsigned places = size + size % 2, ring = places - 1;
    unsigned rounds = event->roster.is_double ? 2 * ring : ring;
    for (unsigned round = 0; round < rounds; round++) {
        unsigned row = table_row(&event->roster, round, ring), top = row * places / 2 % ring;
        for (unsigned board = size % 2; board < places / 2; board++) {
            unsigned first = field[(top + board) % ring];
            unsigned second = field[board ? (top + ring - board) % ring : ring];
            bool is_reversed = (board == 0 && row % 2) != (round >= ring);
            pairings[count++] = is_reversed ? (Pairing){round + 1, {second, first}}
                                            : (Pairing){round + 1, {first, second}};
        }
    }
    return count;
}

bool event_game_header(const Event *event, Pairing pairing, Header *header) {
    const Roster *roster = &event->roster;
    const Header *terms = &roster->terms;
    EntrantKind white = roster->entrants[pairing.players[WHITE]].kind;
    *header = (Header){
        .kind = MATCH_REMOTE,
        .start = terms->start,
        .created = terms->created,
        /* A guest sits opposite the host, as in any match. */
        .host = white == ENTRANT_BY_MAIL || white == ENTRANT_BY_LINK ? BLACK : WHITE,
        .clock = terms->clock,
        .leave_days = terms->leave_days,
        .auto_pass = terms->auto_pass,
        .engine_allowed = terms->engine_allowed,
        .event_round = pairing.round,
    };
    memcpy(header->nonce, event->id.text, ID_SIZE);
    memcpy(header->event, event->id.text, ID_SIZE);
    memcpy(header->event_name, roster->name, PLAYER_SIZE);
    FOR_EACH_SIDE (seat) {
        const Entrant *entrant = &roster->entrants[pairing.players[seat]];
        const KeyText *key = event_key(event, pairing.players[seat]);
        if (!key)
            return false;
        memcpy(header->players[seat], entrant->name, PLAYER_SIZE);
        memcpy(seat == header->host ? header->host_key : header->invited_key, key, KEY_TEXT_SIZE);
        header->hosted[seat] = entrant->kind != ENTRANT_MEMBER;
    }
    return pairing.round <= event_open_rounds(event);
}
