/* Two stores play seeded random matches with clocks, hour by hour, with the real turn codes,
 * ledgers and witnesses. Players are late, offline, absent, restored from a backup, or lie about
 * dates. A referee who sees everything keeps the true times.
 * MATCHES sets how many; `make simulate` plays 10,000. */
#include "tests/unit/support.h"

#include <stdlib.h>

#include "core/base/scan.h"
#include "core/protocol/code.h"
#include "store/delivery/delivery.h"
#include "store/match/observe.h"
#include "tests/unit/player.h"

enum { QUICK_MATCHES = 200, POST_SIZE = 8, LAST_PLY = 10, MOST_HOURS = 400 * 24 };

typedef enum { FOLDER, BY_HAND, RELAY, CHANNEL_COUNT } Channel;

static const char *const channel_names[] = {"a folder", "by hand", "ntfy"};

/* A receipt stays on a relay this long, and a turn is repeated this often. A turn's copy lasts. */
#define RELAY_KEEPS (12 * HOUR)
#define COPY_KEEPS (84 * HOUR)

typedef struct {
    Buffer code;
    unsigned last; /* the sender's entry that it goes up to */
    Time until;    /* or 0 */
    bool read;
} Message;

typedef struct {
    Store store; /* for its key */
    StoredMatch match, backup;
    Message post[POST_SIZE]; /* its latest, the newest last */

    bool has_cron, lies, is_absent, was_restored, is_forked;
    Time habit; /* the longest that it stays away, as a rule */
    Time next_visit, offline_until, last_fetch, holds_back_until;

    /* The referee's figures for its turn */
    Time bank;      /* as that began */
    Time used;      /* while it could have been fetched, until it moved */
    Time offered;   /* the same, until the opponent learnt of the move, and leave included */
    Time waited;    /* for as long, from when it first could be fetched, and without leave */
    Time last_bank; /* of the turn that the opponent waits on */
    bool was_late;
    unsigned fetched; /* the most of the opponent's entries that it has ever had */
} Seat;

typedef struct {
    unsigned matches, claims, disputes, forks;
} Counts;

typedef struct {
    uint64_t seed;
    Time now;
    Channel channel;
    TimeControl control;
    Seat seats[2];
    Counts honest[CHANNEL_COUNT], lying;
} World;

static bool one_in(World *world, unsigned count) {
    return random_below(&world->seed, count) == 0;
}

static Time hours_up_to(World *world, Time span) {
    return (1 + random_below(&world->seed, (unsigned)(span / HOUR))) * HOUR;
}

static RouteState *route_of(Seat *seat) {
    return seat->match.ledger.routes.count ? &seat->match.ledger.routes.items[0] : NULL;
}

/* What a store does */

static void take(World *world, Seat *seat, const Buffer *code, bool polled) {
    StoredMatch *match = &seat->match;
    Buffer letters = {0};
    Turn turn = {0};
    MergeResult result;
    Error error;
    code_sift(&letters, code->data, code->length);
    assert_true(code_unwrap(&(const char *){letters.data}, &turn.bytes, &error));
    assert_true(turn_parse(&turn, &error));
    if (merge_turn(&match->copy, match->role, &seat->store.key.public, &turn, &result, &error)) {
        observe_arrival(match, &result, polled);
        delivery_note_merge(match, &result);
    } else if (error.code == ERR_FORKED) {
        seat->is_forked = true;
    } else if (error.code == ERR_BEHIND || error.code == ERR_MISSING_TURN) {
        observe_known(match, &result);
    } else {
        fail_msg("a turn was refused: %s", error.message);
    }
    unsigned theirs = match->copy.game.taken.of[opponent(role_seat(match->role))];
    seat->fetched = theirs > seat->fetched ? theirs : seat->fetched;
    stored_update(match, world->now);
    turn_release(&turn);
    buffer_release(&letters);
}

static bool can_fetch(const Message *message, Time now) {
    return message->code.data && (!message->until || now < message->until);
}

static void fetch(World *world, Side side) {
    Seat *seat = &world->seats[side];
    FOR_EACH_SIDE (sender)
        for (Message *message = world->seats[sender].post;
             message < world->seats[sender].post + POST_SIZE; message++)
            if (sender != side && !message->read && can_fetch(message, world->now)) {
                take(world, seat, &message->code, world->channel != BY_HAND);
                message->read = true;
            }
    observe_fetch(&seat->match, world->now);
    seat->last_fetch = world->now;
}

/* A folder holds one file from each, with the whole match. */
static void post(World *world, Seat *seat, TurnScope scope) {
    Message *slots = seat->post, *newest = &slots[POST_SIZE - 1];
    if (world->channel == FOLDER) {
        scope.kind = TURN_WHOLE;
        buffer_release(&newest->code);
    } else {
        buffer_release(&slots[0].code);
        memmove(slots, slots + 1, (POST_SIZE - 1) * sizeof *slots);
    }
    Time kept = scope.kind == TURN_RECEIPT ? RELAY_KEEPS : COPY_KEEPS;
    *newest = (Message){.until = world->channel == RELAY ? world->now + kept : 0};
    if (scope.kind != TURN_RECEIPT)
        newest->last = seat->match.copy.game.taken.of[role_seat(seat->match.role)];
    assert_true(stored_write_turn(&seat->match, &seat->store, scope, &newest->code, IGNORED));
}

static void send(World *world, Seat *seat) {
    StoredMatch *match = &seat->match;
    RouteState *state = route_of(seat);
    Side side = role_seat(match->role);
    Time kept = world->channel == RELAY ? COPY_KEEPS : 0;
    if (!state) {
        if (match->copy.game.taken.of[side] != seat->post[POST_SIZE - 1].last)
            post(world, seat, TURN_LATEST);
        return;
    }
    if (delivery_needs_renewal(match, world->now))
        delivery_renew(match, world->now);
    if (delivery_count_news(match, state)) {
        post(world, seat, TURN_LATEST);
        if (ledger_leads_to_opponent(&match->ledger, &state->route))
            observe_sending(match, opponent(role_seat(match->role)), match_counts(&match->copy.log),
                            kept);
        while (delivery_count_news(match, state))
            delivery_note(state, delivery_next(match, state).upto);
        state->expires = kept && !state->expires ? world->now + RELAY_KEEPS : state->expires;
    } else if (delivery_needs_receipt(match, state)) {
        post(world, seat, (TurnScope){TURN_RECEIPT});
    }
    state->receipted = match->copy.game.taken.of[opponent(side)];
    stored_update(match, world->now);
}

static bool act(World *world, Seat *seat, Entry entry) {
    StoredMatch *match = &seat->match;
    entry.seat = role_seat(match->role);
    entry.time = entry.time ? entry.time : world->now;
    if (!(seat->lies ? signed_add(&match->copy, entry, IGNORED)
                     : stored_add(match, entry, IGNORED)))
        return false;
    signed_sign_chain(&match->copy, entry.seat, &seat->store.key);
    stored_update(match, world->now);
    return true;
}

static void hand_over_whole(World *world, Seat *from, Seat *to) {
    Buffer code = {0};
    assert_true(
        stored_write_turn(&from->match, &from->store, (TurnScope){TURN_WHOLE}, &code, IGNORED));
    take(world, to, &code, false);
    buffer_release(&code);
}

static void copy_store(StoredMatch *to, const StoredMatch *from) {
    Buffer text = {0};
    stored_release(to);
    *to = (StoredMatch){.name = "match",
                        .role = from->role,
                        .signs = from->signs,
                        .ledger = from->ledger,
                        .clock_notes = from->clock_notes};
    match_json_format(&from->copy, &text);
    assert_true(match_json_parse(&to->copy, text.data, IGNORED));
    FOR_EACH_SIDE (side) {
        to->clock_notes.notes[side] = (Notes){0};
        for (unsigned n = 1; n <= from->clock_notes.notes[side].count; n++)
            clock_notes_set(&to->clock_notes, side, n,
                            clock_notes_get(&from->clock_notes, side, n));
    }
    buffer_release(&text);
}

/* The referee */

static bool can_reach(const World *world, Side side) {
    const Seat *waiter = &world->seats[opponent(side)];
    const Ply *ply = game_last_played(&waiter->match.copy.game);
    unsigned needed = ply ? ply->entry : 0;
    bool reaches = world->seats[side].fetched >= needed;
    for (const Message *message = waiter->post; message < waiter->post + POST_SIZE; message++)
        reaches |= message->last >= needed && can_fetch(message, world->now);
    return reaches;
}

static void keep_time(World *world, Side side) {
    Seat *seat = &world->seats[side];
    const Game *own = &seat->match.game, *others = &world->seats[opponent(side)].match.game;
    Time time = world->now + HOUR / 2;
    bool is_awaited = game_position(others)->turn == side && can_reach(world, side);
    bool is_to_move = game_turn(own) == side || (is_awaited && own->ply < others->ply);
    seat->offered += is_awaited ? HOUR : 0;
    /* Leave that begins when the time is up stops nothing. */
    if (game_turn(others) == side && seat->offered &&
        (!game_paused_until(others, time) || seat->waited >= seat->last_bank))
        seat->waited += HOUR;
    if (is_to_move && (!game_paused_until(own, time) || seat->used >= seat->bank))
        seat->used += HOUR;
}

static void note_move(World *world, Side side) {
    Seat *seat = &world->seats[side], *other = &world->seats[opponent(side)];
    seat->was_late =
        seat->used > seat->bank || game_is_over(&seat->match.game); /* it has resigned */
    seat->last_bank = seat->bank;
    if (world->control.banked)
        seat->bank = time_max(seat->bank - seat->used, 0) + world->control.increment;
    seat->used = 0;
    other->offered = other->waited = 0;
    other->last_bank = other->bank;
    other->was_late = false;
}

/* Of a liar's turn, or one that a relay has dropped, a store can know no more than when it last
 * looked. */
static void charge_from_last_look(World *world, Side side, unsigned ply_before, Time last_fetch) {
    Seat *seat = &world->seats[side];
    const Game *game = &seat->match.copy.game;
    bool was_dropped = world->channel == RELAY && game_is_won_on_time(game);
    if ((world->seats[opponent(side)].lies || was_dropped) && game->ply > ply_before)
        seat->used = time_max(seat->used, world->now - last_fetch);
}

static void check_loss_is_deserved(const World *world, Side side) {
    const Seat *seat = &world->seats[side];
    const Game *game = &seat->match.game;
    if (!seat->lies && !seat->was_restored && !world->seats[opponent(side)].was_restored &&
        game_is_won_on_time(game) && game->winner != side && !seat->was_late &&
        seat->used <= seat->bank)
        fail_msg("a player who was in time has lost on time, %s", channel_names[world->channel]);
}

/* What players do */

static void move_if_ready(World *world, Side side) {
    Seat *seat = &world->seats[side];
    const Game *game = &seat->match.game;
    Entry entry = {.kind = game->ply < LAST_PLY ? ENTRY_MOVE : ENTRY_RESIGN};
    bool has_time = game_deadline(game) > world->now + seat->habit;
    if (!stored_awaits_move(&seat->match) || (has_time && one_in(world, 3)))
        return;
    if (entry.kind == ENTRY_MOVE)
        entry.move = draw_move(&world->seed, game_position(game));
    if (seat->lies && one_in(world, 2))
        entry.time =
            one_in(world, 8) ? world->now + hours_up_to(world, 9 * DAY) : game->clock.started;
    if (!act(world, seat, entry))
        return;
    note_move(world, side);
    if (seat->lies && one_in(world, 3))
        seat->holds_back_until = world->now + hours_up_to(world, 8 * DAY);
}

/* A liar claims at the first date that the log allows, whether that is past or still to come. */
static void claim_if_allowed(World *world, Side side) {
    Seat *seat = &world->seats[side];
    const Seat *other = &world->seats[opponent(side)];
    Time by_the_log = game_deadline(&seat->match.copy.game) + CLAIM_GRACE;
    if (seat->lies && (by_the_log <= world->now || one_in(world, 200)))
        act(world, seat, (Entry){.kind = ENTRY_CLAIM, .time = by_the_log});
    /* Without a route the store asks, and an honest player knows when they sent the code. */
    bool has_had_time = time_min(other->offered, other->waited) >= other->last_bank + CLAIM_GRACE;
    if (seat->lies || seat->is_forked || !stored_may_claim(&seat->match) ||
        (!stored_can_vouch(&seat->match) && !has_had_time))
        return;
    assert_true(act(world, seat, (Entry){.kind = ENTRY_CLAIM}));
    /* The referee's bank is wrong once a move has been made twice. */
    if (!has_had_time && !other->lies && !seat->was_restored &&
        !(other->was_restored && world->control.banked))
        fail_msg("a claim was too early, %s", channel_names[world->channel]);
}

static void sync_store(World *world, Side side) {
    Seat *seat = &world->seats[side];
    unsigned ply = seat->match.copy.game.ply;
    Time last_fetch = seat->last_fetch;
    if (world->now < seat->offline_until)
        return;
    fetch(world, side);
    charge_from_last_look(world, side, ply, last_fetch);
    if (stored_is_behind(&seat->match) && !world->seats[opponent(side)].is_absent)
        hand_over_whole(world, &world->seats[opponent(side)], seat);
    check_loss_is_deserved(world, side);
    claim_if_allowed(world, side);
}

/* As the manual says, a restored store mostly asks for the whole match before it moves. */
static void have_accident(World *world, Side side) {
    Seat *seat = &world->seats[side], *other = &world->seats[opponent(side)];
    if (one_in(world, 100))
        seat->offline_until = world->now + hours_up_to(world, 6 * DAY);
    if (one_in(world, 100))
        seat->next_visit += 7 * DAY;
    seat->is_absent = !other->is_absent && !other->lies && !seat->lies && one_in(world, 60);
    if (seat->lies || other->lies)
        return;
    if (one_in(world, 50))
        copy_store(&seat->backup, &seat->match);
    if (seat->backup.role && !other->is_absent && one_in(world, 30)) {
        copy_store(&seat->match, &seat->backup);
        stored_update(&seat->match, world->now);
        seat->was_restored = true;
        other->post[POST_SIZE - 1].read = false;
        if (!one_in(world, 4))
            hand_over_whole(world, other, seat);
    }
}

static void pass_hour(World *world, Side side) {
    Seat *seat = &world->seats[side];
    bool visits = world->now >= seat->next_visit;
    stored_update(&seat->match, world->now);
    if (seat->is_absent || !(visits || seat->has_cron))
        return;
    sync_store(world, side);
    if (visits) {
        seat->next_visit = world->now + hours_up_to(world, seat->habit);
        move_if_ready(world, side);
        if (!seat->lies && !world->seats[opponent(side)].lies && one_in(world, 40))
            act(world, seat,
                (Entry){.kind = ENTRY_PAUSE, .value = world->now + hours_up_to(world, 5 * DAY)});
    }
    if (world->now >= seat->offline_until && world->now >= seat->holds_back_until)
        send(world, seat);
    if (visits && stored_is_live(&seat->match))
        have_accident(world, side);
}

/* One match */

static void take_seat(World *world, Side side, const Header *header) {
    static const char *const specs[] = {"folder+/shared", NULL, "ntfy+https://relay.test/topic"};
    Seat *seat = &world->seats[side];
    Routes routes = {.count = specs[world->channel] != NULL};
    Key key = seat->store.key;
    *seat = (Seat){.store.key = key,
                   .match.name = "match",
                   .bank = header->clock.time,
                   .last_fetch = world->now};
    seat->last_bank = seat->bank;
    seat->has_cron = world->channel != BY_HAND && one_in(world, 3);
    seat->habit = one_in(world, 2) ? DAY : 2 * DAY;
    assert_true(signed_start(&seat->match.copy, (Match){*header}, IGNORED));
    assert_true(!routes.count || route_from_spec(routes.items, specs[world->channel], IGNORED));
    ledger_start_routes(&seat->match.ledger, &routes);
    seat->match.role = seat->match.signs = signed_role(&seat->match.copy, &key.public);
    stored_update(&seat->match, world->now);
}

static void start_match(World *world) {
    Header header = header_blank();
    world->channel = (Channel)random_below(&world->seed, CHANNEL_COUNT);
    world->control = one_in(world, 3) ? (TimeControl){6 * DAY, true, DAY} : (TimeControl){3 * DAY};
    header.kind = MATCH_REMOTE;
    header.host = BLACK;
    header.created = world->now;
    header.start = position_start(MAX_CHECKERS);
    header.clock = world->control;
    copy_text(header.players[WHITE], PLAYER_SIZE, "alice");
    copy_text(header.players[BLACK], PLAYER_SIZE, "bob");
    copy_text(header.nonce, ID_SIZE, id_of("nonce").text);
    copy_text(header.host_key, KEY_TEXT_SIZE, world->seats[BLACK].store.key.public.text);
    take_seat(world, WHITE, &header);
    take_seat(world, BLACK, &header);
    assert_true(act(world, &world->seats[WHITE], (Entry){.kind = ENTRY_ACCEPT}));
    hand_over_whole(world, &world->seats[WHITE], &world->seats[BLACK]);
    world->seats[random_below(&world->seed, 2)].lies = one_in(world, 4);
}

static bool is_settled(const Seat *seat) {
    return !stored_is_live(&seat->match) || stored_is_deadlocked(&seat->match);
}

/* An absent player is back once the other has finished, and learns of it by the route. */
static void play_match(World *world) {
    Seat *white = &world->seats[WHITE], *black = &world->seats[BLACK];
    int hours_after = 0;
    for (int hours = 0; hours_after < 10 * 24 && !white->is_forked && !black->is_forked; hours++) {
        if (hours == MOST_HOURS)
            fail_msg("nobody could be claimed on, %s", channel_names[world->channel]);
        if (is_settled(white) && is_settled(black))
            return;
        keep_time(world, WHITE);
        keep_time(world, BLACK);
        world->now += HOUR;
        pass_hour(world, WHITE);
        pass_hour(world, BLACK);
        white->is_absent &= !stored_is_behind(&black->match); /* they are asked, and answer */
        black->is_absent &= !stored_is_behind(&white->match);
        if (is_settled(white) || is_settled(black)) {
            white->is_absent = black->is_absent = false;
            hours_after++;
        }
    }
}

static void finish_match(World *world) {
    Seat *white = &world->seats[WHITE], *black = &world->seats[BLACK];
    Counts *counts = white->lies || black->lies ? &world->lying : &world->honest[world->channel];
    FOR_EACH_SIDE (side) {
        Seat *seat = &world->seats[side];
        unsigned ply = seat->match.copy.game.ply;
        hand_over_whole(world, &world->seats[opponent(side)], seat);
        charge_from_last_look(world, side, ply, seat->last_fetch);
        check_loss_is_deserved(world, side);
    }
    bool is_forked = white->is_forked || black->is_forked;
    bool is_disputed = white->match.dispute.kind || black->match.dispute.kind;
    counts->matches++;
    counts->forks += is_forked;
    counts->claims += !is_forked && game_is_won_on_time(&white->match.copy.game);
    counts->disputes += !is_forked && is_disputed;
    if (!is_forked && !is_disputed) {
        assert_int_equal(white->match.game.phase, PHASE_FINISHED);
        assert_int_equal(white->match.game.winner, black->match.game.winner);
        assert_int_equal(white->match.game.ply, black->match.game.ply);
    }
    for (Seat *seat = world->seats; seat < world->seats + 2; seat++) {
        stored_release(&seat->match);
        stored_release(&seat->backup);
        for (int i = 0; i < POST_SIZE; i++)
            buffer_release(&seat->post[i].code);
    }
}

static void report(const char *title, Counts counts) {
    print_message("%-20s %5u matches, %5u claims, %4u disputed, %4u forked\n", title,
                  counts.matches, counts.claims, counts.disputes, counts.forks);
    assert_true(counts.claims > counts.disputes);
}

static void nobody_loses_on_time_unfairly(void **state) {
    static World world = {.seed = 1};
    int64_t matches = QUICK_MATCHES;
    assert_true(!getenv("MATCHES") || parse_number(getenv("MATCHES"), INT32_MAX, &matches));
    world.seats[WHITE].store.key = key_of('A');
    world.seats[BLACK].store.key = key_of('B');
    for (int64_t i = 0; i < matches; i++) {
        world.now = 1700000000;
        start_match(&world);
        play_match(&world);
        finish_match(&world);
    }
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        report(channel_names[channel], world.honest[channel]);
    report("one side lying", world.lying);
    assert_true(world.lying.disputes > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nobody_loses_on_time_unfairly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
