#include "tests/unit/sim_referee.h"

#include "core/protocol/code.h"
#include "core/protocol/turn.h"
#include "core/rules/notation.h"
#include "tests/unit/sim_command.h"

void referee_release(Referee *referee) {
    match_release(&referee->log);
    FOR_EACH_SIDE (seat)
        free(referee->sent[seat].items);
    free(referee->parcels.items);
    free(referee->hours.items);
}

/* Watching */

static void note_tail(Referee *referee, Side seat, const Tail *tail, Time expires) {
    if (tail->count == 0)
        return;
    const Entry *first = tail->entries, *last = first + tail->count - 1;
    ARRAY_APPEND(&referee->parcels, (Parcel){seat, first->number, last->number, expires});
    for (const Entry *entry = first; entry <= last; entry++)
        if (entry->number == referee->log.chains[seat].length + 1) {
            trace("    referee: %s's entry %u (%s) is out", side_name(seat), entry->number,
                  entry_kind_name(entry->kind));
            match_add(&referee->log, *entry);
            ARRAY_APPEND(&referee->sent[seat], sim_now());
        }
}

/* The games are so short that no code is cut into parts. */
static void read_codes(void *referee, const char *text, Time expires) {
    AUTO(Buffer) letters = {0};
    code_sift(&letters, text, strlen(text));
    for (const char *cursor = buffer_text(&letters); code_is_next(cursor);) {
        AUTO(Turn) turn = {0};
        require(code_unwrap(&cursor, &turn.bytes, IGNORED) && turn_parse(&turn, IGNORED),
                "read a turn code on the channel");
        FOR_EACH_SIDE (seat)
            note_tail(referee, seat, &turn.tails[seat], expires);
    }
}

void referee_look(Referee *referee, Channel *channel) {
    if (!channel_has_changed(channel))
        return;
    referee->parcels.count = 0;
    channel_each(channel, read_codes, referee);
}

void referee_see_code(Referee *referee, const char *text) {
    read_codes(referee, text, sim_now());
}

static void raise_to(unsigned *count, unsigned least) {
    *count = *count > least ? *count : least;
}

void referee_note_held(Referee *referee, Side seat, unsigned count, Time since) {
    raise_to(&referee->held.of[seat], count);
    for (size_t hour = (size_t)((since - referee->start) / HOUR); hour < referee->hours.count;
         hour++)
        raise_to(&referee->hours.items[hour].of[seat], count);
}

/* A parcel is of use only to somebody who has, or can get, all the entries before it. */
static EntryCounts within_reach(const Referee *referee) {
    EntryCounts reach = referee->held, before;
    do {
        before = reach;
        FOR_EACH (parcel, &referee->parcels)
            if (sim_now() < parcel->expires && parcel->first <= reach.of[parcel->seat] + 1)
                raise_to(&reach.of[parcel->seat], parcel->last);
    } while (!counts_equal(reach, before));
    return reach;
}

void referee_end_hour(Referee *referee) {
    EntryCounts reach = within_reach(referee);
    size_t count = referee->hours.count;
    if (count == 0 || !counts_equal(reach, referee->hours.items[count - 1]))
        trace("    referee: %u of white's entries can be had, and %u of black's", reach.of[WHITE],
              reach.of[BLACK]);
    ARRAY_APPEND(&referee->hours, reach);
}

/* The log */

const Entry *referee_find_fork(const Referee *referee, const Match *copy, Side seat) {
    unsigned sent = referee->log.chains[seat].length;
    for (unsigned n = 1; n <= sent && n <= copy->chains[seat].length; n++)
        if (!entry_equal(match_entry(copy, seat, n), match_entry(&referee->log, seat, n)))
            return match_entry(copy, seat, n);
    return NULL;
}

bool referee_can_reach_all(const Referee *referee, Side seat) {
    return within_reach(referee).of[seat] >= referee->log.chains[seat].length;
}

Time referee_sent_at(const Referee *referee, Side seat, unsigned number) {
    return number <= referee->sent[seat].count ? referee->sent[seat].items[number - 1] : TIME_MAX;
}

/* The seat's move in its turn with that index, from 0; NULL if none has been sent. */
static const Entry *move_of_turn(const Referee *referee, Side seat, unsigned turn) {
    const Chain *chain = &referee->log.chains[seat];
    for (unsigned i = 0; i < chain->length; i++)
        if (chain->entries[i].kind == ENTRY_MOVE && turn-- == 0)
            return &chain->entries[i];
    return NULL;
}

/* The index of the opponent's turn that the claim is about. */
static unsigned claimed_turn(const Referee *referee, const Entry *claim) {
    unsigned turn = 0;
    for (const Entry *move; (move = move_of_turn(referee, opponent(claim->seat), turn)) &&
                            move->number <= claim->seen;)
        turn++;
    return turn;
}

/* The clocks */

/* One player's clock, with the leave in the first `known` entries of each seat. */
typedef struct {
    const Referee *referee;
    Side seat;
    EntryCounts known;
} Watch;

/* A pause counts from when it was sent, like a move. */
static bool is_on_leave(const Watch *watch, Side seat, Time time) {
    const Referee *referee = watch->referee;
    Time until = 0;
    for (unsigned n = 1; n <= watch->known.of[seat] && referee_sent_at(referee, seat, n) <= time;
         n++) {
        const Entry *entry = match_entry(&referee->log, seat, n);
        if (entry->kind == ENTRY_PAUSE || entry->kind == ENTRY_RESUME)
            until = entry->kind == ENTRY_PAUSE ? entry->value : 0;
    }
    return time < until;
}

/* How many of the opponent's entries a player needs in order to see that it is their turn. */
static unsigned entries_needed(const Watch *watch, unsigned turn) {
    if (watch->seat == WHITE && turn == 0)
        return 0;
    const Entry *move =
        move_of_turn(watch->referee, opponent(watch->seat), watch->seat == WHITE ? turn - 1 : turn);
    return move ? move->number : MAX_ENTRIES;
}

/* Leave that begins when the time is up stops nothing. */
static Time time_used(const Watch *watch, unsigned turn, Time bank, Time until) {
    unsigned needed = entries_needed(watch, turn);
    Time used = 0, middle = watch->referee->start + HOUR / 2;
    FOR_EACH (reach, &watch->referee->hours) {
        if (middle < until && reach->of[opponent(watch->seat)] >= needed &&
            (used >= bank ||
             !(is_on_leave(watch, WHITE, middle) || is_on_leave(watch, BLACK, middle))))
            used += HOUR;
        middle += HOUR;
    }
    return used;
}

static Time answered_at(const Watch *watch, unsigned turn) {
    const Entry *move = move_of_turn(watch->referee, watch->seat, turn);
    return move ? referee_sent_at(watch->referee, watch->seat, move->number) : TIME_MAX;
}

static Time bank_at(const Watch *watch, unsigned turn) {
    TimeControl control = watch->referee->control;
    Time bank = control.time;
    for (unsigned earlier = 0; control.banked && earlier < turn; earlier++) {
        Time used = time_used(watch, earlier, bank, answered_at(watch, earlier));
        bank = time_max(bank - used, 0) + control.increment;
    }
    return bank;
}

/* Judging */

/* Counting in whole hours can be out by one. */
bool referee_allows_claim(const Referee *referee, const Entry *claim) {
    Watch watch = {referee, opponent(claim->seat), match_counts(&referee->log)};
    watch.known.of[watch.seat] = claim->seen;
    unsigned turn = claimed_turn(referee, claim);
    Time bank = bank_at(&watch, turn), used = time_used(&watch, turn, bank, claim->time);
    trace("    referee: %s has had %d hours, of %d and the grace", side_name(watch.seat),
          (int)(used / HOUR), (int)(bank / HOUR));
    return used + HOUR >= bank + CLAIM_GRACE;
}

bool referee_has_answer(const Referee *referee, const Entry *claim) {
    return move_of_turn(referee, opponent(claim->seat), claimed_turn(referee, claim));
}

bool referee_has_missed_answer(const Referee *referee, const Entry *claim) {
    Watch watch = {referee, opponent(claim->seat)};
    return answered_at(&watch, claimed_turn(referee, claim)) < claim->time;
}

Timing referee_judge_loser(const Referee *referee, const Entry *claim, Time accepted) {
    Watch watch = {referee, opponent(claim->seat), match_counts(&referee->log)};
    unsigned turn = claimed_turn(referee, claim);
    const Entry *answer = move_of_turn(referee, watch.seat, turn);
    Time bank = bank_at(&watch, turn);
    Time used = time_used(&watch, turn, bank, time_min(answered_at(&watch, turn), accepted));
    trace("    referee: %s has lost on time, with %d hours used of %d", side_name(watch.seat),
          (int)(used / HOUR), (int)(bank / HOUR));
    if (used <= bank)
        return IN_TIME;
    return answer && time_used(&watch, turn, bank, answer->time) <= bank ? SIGNED_IN_TIME
                                                                         : OUT_OF_TIME;
}
