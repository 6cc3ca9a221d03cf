/* Two stores play seeded random matches over a post that drops, repeats, reorders and crosses their
 * real turn codes. Honest players must never be refused for good, and must end up agreeing.
 * MATCHES sets how many; `make simulate` plays 10,000. */
#include "tests/unit/support.h"

#include <stdlib.h>

#include "core/base/scan.h"
#include "core/protocol/signed_match.h"
#include "tests/unit/player.h"

enum { POST_SIZE = 6, QUICK_MATCHES = 150 };

typedef struct {
    uint64_t seed;
    Time now;
    Key keys[2];
    Player players[2];
    Buffer post[2][POST_SIZE]; /* on its way to that seat */
    unsigned long stood[ENTRY_KIND_COUNT], voided[ENTRY_KIND_COUNT];
} Simulation;

static void put_in_event(Header *header) {
    copy_text(header->event, ID_SIZE, id_of("event").text);
    copy_text(header->event_name, PLAYER_SIZE, "cup");
    header->event_round = 1;
    header->hosted[opponent(header->host)] = true;
}

static void start_match(Simulation *sim) {
    Header header = header_blank();
    Error error;
    header.kind = MATCH_REMOTE;
    header.host = (Side)random_below(&sim->seed, 2);
    header.created = sim->now;
    header.start = position_start(random_below(&sim->seed, 10) ? MIN_CHECKERS : MAX_CHECKERS);
    header.auto_pass = random_below(&sim->seed, 2);
    header.clock =
        (TimeControl){random_below(&sim->seed, 3) * HOUR, random_below(&sim->seed, 2), HOUR};
    header.clock.increment *= header.clock.banked;
    copy_text(header.players[WHITE], PLAYER_SIZE, "alice");
    copy_text(header.players[BLACK], PLAYER_SIZE, "bob");
    copy_text(header.nonce, ID_SIZE, id_of("nonce").text);
    copy_text(header.host_key, KEY_TEXT_SIZE, sim->keys[header.host].public.text);
    header.series.goal = random_below(&sim->seed, 3);
    if (header.series.goal == 0 && random_below(&sim->seed, 2))
        put_in_event(&header);
    if (header.series.goal == 2 || header.event[0])
        copy_text(header.invited_key, KEY_TEXT_SIZE, sim->keys[opponent(header.host)].public.text);
    FOR_EACH_SIDE (seat)
        assert_true(player_start(&sim->players[seat], sim->keys[seat], &header, &error));
}

/* Mostly moves. What ends a match is rare, so that matches get far enough to be tangled. */
static EntryKind draw_kind(Simulation *sim, const Game *game) {
    if (game->phase == PHASE_INVITED && random_below(&sim->seed, 4))
        return ENTRY_ACCEPT;
    if (random_below(&sim->seed, 3))
        return ENTRY_MOVE;
    EntryKind kind = (EntryKind)random_below(&sim->seed, ENTRY_KIND_COUNT);
    bool resigns = kind == ENTRY_RESIGN || kind == ENTRY_GIVE_UP;
    bool ends = resigns || kind == ENTRY_DRAW_ACCEPT || entry_is_claim(kind);
    return ends && random_below(&sim->seed, resigns ? 16 : 6) ? ENTRY_MOVE : kind;
}

static bool act(Simulation *sim, Side seat) {
    Player *player = &sim->players[seat];
    const Game *game = &player->copy.game;
    Entry entry = {.seat = seat, .kind = draw_kind(sim, game)};
    Error error;
    entry.time = sim->now + random_below(&sim->seed, 600); /* the two clocks do not agree */
    if (entry.kind == ENTRY_MOVE && !game_is_over(game))
        entry.move = draw_move(&sim->seed, game_position(game));
    if (entry.kind == ENTRY_PAUSE)
        entry.value = entry.time + random_below(&sim->seed, 4) * DAY;
    if (entry.kind == ENTRY_REMARK)
        entry.text = "a remark";
    return player_act(player, entry, &error);
}

static void take(Player *player, const Buffer *code) {
    Error error;
    if (!player_take(player, code, &error))
        fail_msg("an honest turn was refused: %s", error.message);
}

/* Into a random slot, which reorders messages and drops the one that was there. */
static Buffer *send(Simulation *sim, Side seat) {
    const Player *player = &sim->players[seat];
    Buffer *slot = &sim->post[opponent(seat)][random_below(&sim->seed, POST_SIZE)];
    Error error;
    buffer_release(slot);
    if (!player_write(player, TURN_LATEST, slot, &error))
        assert_int_equal(error.code, ERR_NOT_STARTED);
    return slot;
}

static void step(Simulation *sim) {
    Side seat = (Side)random_below(&sim->seed, 2);
    Player *player = &sim->players[seat];
    Buffer *slot = &sim->post[seat][random_below(&sim->seed, POST_SIZE)];
    sim->now += random_below(&sim->seed, 50) ? MINUTE : 2 * DAY;
    if (slot->data) {
        take(player, slot);
        if (random_below(&sim->seed, 5)) /* or else it will come again */
            buffer_release(slot);
    } else if (random_below(&sim->seed, 3) == 0 &&
               (act(sim, seat) || random_below(&sim->seed, 12) == 0)) {
        slot = send(sim, seat);
        if (random_below(&sim->seed, 6) == 0)
            buffer_release(slot);
    }
}

static void count_entries(Simulation *sim, const Match *match) {
    Game game;
    game_start(&game, &match->header);
    for (const Entry *entry; (entry = match_next(match, game.taken, match_counts(match)));)
        (game_take(&game, entry) ? sim->stood : sim->voided)[entry->kind]++;
}

/* One last message each way must be enough, whatever was lost before. */
static void finish_match(Simulation *sim) {
    Buffer copies[2] = {{0}};
    FOR_EACH_SIDE (seat) {
        const Buffer *code = send(sim, seat);
        if (code->data)
            take(&sim->players[opponent(seat)], code);
    }
    const Game *white = &sim->players[WHITE].copy.game, *black = &sim->players[BLACK].copy.game;
    assert_int_equal(white->phase, black->phase);
    assert_int_equal(white->winner, black->winner);
    assert_int_equal(white->clock.started, black->clock.started);
    assert_memory_equal(white->clock.bank, black->clock.bank, sizeof white->clock.bank);
    assert_string_equal(position_text(game_position(white)).text,
                        position_text(game_position(black)).text);
    count_entries(sim, &sim->players[WHITE].copy.log);
    FOR_EACH_SIDE (seat) {
        match_json_format(&sim->players[seat].copy, &copies[seat]);
        signed_release(&sim->players[seat].copy);
        for (int i = 0; i < POST_SIZE; i++)
            buffer_release(&sim->post[seat][i]);
    }
    assert_string_equal(copies[WHITE].data, copies[BLACK].data);
    buffer_release(&copies[WHITE]);
    buffer_release(&copies[BLACK]);
}

static void both_copies_end_equal(void **state) {
    static Simulation sim = {.seed = 1, .now = 1700000000};
    int64_t matches = QUICK_MATCHES;
    assert_true(!getenv("MATCHES") || parse_number(getenv("MATCHES"), INT32_MAX, &matches));
    sim.keys[WHITE] = key_of('A');
    sim.keys[BLACK] = key_of('B');
    for (int64_t i = 0; i < matches; i++) {
        start_match(&sim);
        for (int steps = 0; !game_is_over(&sim.players[WHITE].copy.game) ||
                            !game_is_over(&sim.players[BLACK].copy.game);
             steps++) {
            assert_true(steps < 200000); /* jammed */
            step(&sim);
        }
        finish_match(&sim);
    }
    for (EntryKind kind = 0; kind < (EntryKind)ENTRY_KIND_COUNT; kind++) {
        print_message("%-18s %8lu stood, %6lu lost a crossing\n", entry_kind_name(kind),
                      sim.stood[kind], sim.voided[kind]);
        assert_true(sim.stood[kind] > 0);
    }
    assert_true(sim.voided[ENTRY_MOVE] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_copies_end_equal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
