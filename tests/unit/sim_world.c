#include "tests/unit/sim_world.h"

#include "core/rules/notation.h"

/* Of every SHARES matches, this many go by git, which is slow since it runs the real program. The
 * other channels share the rest equally. */
enum { GIT_SHARE = 1, SHARES = 25 };

/* Each of these is so in one match, or for one person, in so many. */
enum { BANK_ODDS = 3, LIAR_ODDS = 4, CRON_ODDS = 3, DAILY_ODDS = 2, TWO_DEVICES_ODDS = 5 };

/* How often, on average, a folder is tidied, a branch deleted or a relay restarted. One tidying in
 * ONE_SIDE_ODDS takes only one side's files. */
#define TIME_BETWEEN_LOSSES (30 * DAY)
enum { ONE_SIDE_ODDS = 2 };

/* Somebody who syncs daily can claim on an absent player within the most time that a clock can
 * hold, the day of grace, and this. The count begins anew after each accident, pause and move. */
#define CLAIM_SLACK (4 * DAY)

#define START ((Time)1700006400) /* a midnight */
#define LONGEST_MATCH (200 * DAY)
#define LONGEST_ENDING (21 * DAY) /* from the first store's result until the last must have it */

const char *const finding_names[FINDING_COUNT] = {
    [HAD_CLAIM] = "a win on time was claimed",
    [HAD_DISPUTE] = "the result is disputed",
    [HAD_FORK] = "the match has forked",
    [HAD_FORK_AFTER_OVERRIDE] = "it forked after an override",
    [HAD_VOID_CLAIM] = "a lost answer turned up, and both stores played on",
    [HAD_LOST_ANSWER] = "it is disputed over an answer that the claimant missed",
    [HAD_OTHER_DISPUTE] = "it is disputed for another cause",
    [HAD_STUCK_MOVE] = "a move that was signed in time got out too late, and lost",
    [HAD_BLIND_LOSS] = "a player who was away for a whole turn accepted a liar's claim",
    [HAD_STALE_STORE] = "a store did not learn of the end by its channel",
    [FAULT_UNFAIR_LOSS] = "a player who was in time accepted a loss on time",
    [FAULT_EARLY_CLAIM] = "an honest claim was too early",
    [FAULT_FORK] = "it forked with no override",
    [FAULT_FORK_OF_UNSENT] = "it forked with no override, from an entry that was not sent yet",
    [FAULT_NO_CLAIM] = "an absent player could not be claimed on",
    [FAULT_NO_END] = "the match never ended",
    [FAULT_UNEQUAL] = "undisputed copies ended unequal",
    [FAULT_COMMAND] = "a command was not understood, or found its store damaged",
};

/* The start */

static ChannelKind draw_channel(World *world) {
    ChannelKind other = (ChannelKind)random_below(&world->seed, BY_GIT);
    return (int)random_below(&world->seed, SHARES) < GIT_SHARE ? BY_GIT : other;
}

static void draw_person(World *world, Side side) {
    Person *person = &world->people[side];
    const char *name = side_name(side);
    bool has_route = world->channel.kind != BY_HAND;
    *person = (Person){side, .count = 1, .backup = formatted("%s/%s.backup", world->root, name)};
    for (size_t i = 0; i < COUNT_OF(person->items); i++)
        person->items[i] =
            (Device){side, formatted("%s/%s%zu", world->root, name, i + 1), .last_fetch = START};
    person->items[0].has_cron = has_route && one_in(world, CRON_ODDS);
    person->wants_second_device = has_route && one_in(world, TWO_DEVICES_ODDS);
    person->habit = one_in(world, DAILY_ODDS) ? DAY : 2 * DAY;
    trace("* %s comes at least every %d hours%s", name, (int)(person->habit / HOUR),
          person->items[0].has_cron ? ", and has cron" : "");
    require(command_run(person->items[0].home,
                        (const char *[]){"config", "set", "name", name, NULL}) == STATUS_DONE,
            "name a player");
}

/* Black invites, so that White's clock starts with White's own acceptance. */
static void start_match(World *world) {
    const Channel *channel = &world->channel;
    Device *guest = world->people[WHITE].items, *host = world->people[BLACK].items;
    RUN(world, host, "invite", "white", "--as", "black", "--name", MATCH_NAME, "--clock",
        control_format(world->referee.control), channel->option, channel->target);
    device_hand_over(world, host, guest);
    if (channel->kind == BY_NTFY) /* the topic comes with the invitation */
        RUN(world, guest, "accept", MATCH_NAME);
    else
        RUN(world, guest, "accept", MATCH_NAME, channel->option, channel->target);
    if (channel->kind == BY_HAND)
        device_hand_over(world, guest, host);
    else
        device_sync(world, host);
    world->people[WHITE].entries_mailed = 1;
    if (!stored_is_in_play(&guest->match) || !stored_is_in_play(&host->match))
        world_find(world, FAULT_COMMAND);
}

static void draw_world(World *world) {
    channel_open(&world->channel, draw_channel(world), world->root);
    world->referee = (Referee){START, one_in(world, BANK_ODDS) ? (TimeControl){6 * DAY, true, DAY}
                                                               : (TimeControl){3 * DAY}};
    world->result = (Result){world->channel.kind, one_in(world, LIAR_ODDS)};
    FOR_EACH_SIDE (side)
        draw_person(world, side);
    world->people[random_below(&world->seed, 2)].lies = world->result.has_liar;
}

/* The hours */

static bool is_settled(const Device *device) {
    return !stored_is_live(&device->match) || stored_is_deadlocked(&device->match);
}

static bool are_all_settled(const World *world) {
    FOR_EACH_SIDE (side)
        FOR_EACH (device, &world->people[side])
            if (!is_settled(device))
                return false;
    return true;
}

static bool is_cut_short(const World *world) {
    const bool *found = world->result.found;
    return found[HAD_FORK] || found[FAULT_NO_CLAIM] || found[FAULT_COMMAND];
}

static void lose_turns_by_chance(World *world) {
    if (world->channel.kind == BY_HAND || !one_in(world, (unsigned)(TIME_BETWEEN_LOSSES / HOUR)))
        return;
    Side side = one_in(world, ONE_SIDE_ODDS) ? (Side)random_below(&world->seed, 2) : NOBODY;
    channel_lose_turns(&world->channel, side);
    referee_look(&world->referee, &world->channel);
    world_disturb(world, sim_now());
}

static void check_claim_is_not_overdue(World *world, const Person *waiter) {
    TimeControl control = world->referee.control;
    unsigned moves = waiter->items[0].match.game.ply;
    FOR_EACH (device, waiter)
        moves = device->match.game.ply > moves ? device->match.game.ply : moves;
    Time bound = control.time + moves / 2 * control.increment + CLAIM_GRACE + CLAIM_SLACK;
    Time latest = world->calm_since + bound;
    if (waiter->claim_refused) /* they have been told that --yes would do, and put that off */
        latest += WAIT_BEFORE_INSISTING;
    if (world->people[opponent(waiter->side)].is_absent && waiter->habit == DAY &&
        sim_now() > latest)
        world_find(world, FAULT_NO_CLAIM);
}

/* A match is ending no more once a lost answer has undone a provisional claim in every store. */
static void note_ending(World *world) {
    bool is_any_settled = false;
    FOR_EACH_SIDE (side)
        FOR_EACH (device, &world->people[side])
            is_any_settled |= is_settled(device);
    if (is_any_settled == (world->ending_since != 0))
        return;
    if (!is_any_settled)
        world_find(world, HAD_VOID_CLAIM);
    world->ending_since = is_any_settled ? sim_now() : 0;
    world_disturb(world, sim_now());
    FOR_EACH_SIDE (side) {
        world->people[side].is_absent = false;
        if (!is_any_settled)
            world->people[side].accepted_loss = 0;
    }
}

static void pass_hour(World *world) {
    STRING_SCOPE;
    Side first = (Side)random_below(&world->seed, 2);
    referee_end_hour(&world->referee);
    sim_set_time(START + (Time)world->referee.hours.count * HOUR);
    if (!world->ending_since)
        lose_turns_by_chance(world);
    person_pass_hour(world, &world->people[first]);
    if (!is_cut_short(world))
        person_pass_hour(world, &world->people[opponent(first)]);
    note_ending(world);
    FOR_EACH_SIDE (side)
        check_claim_is_not_overdue(world, &world->people[side]);
}

static void play_match(World *world) {
    while (!is_cut_short(world) && !are_all_settled(world) &&
           sim_now() <
               (world->ending_since ? world->ending_since + LONGEST_ENDING : START + LONGEST_MATCH))
        pass_hour(world);
    if (!is_cut_short(world) && !world->ending_since)
        world_find(world, FAULT_NO_END);
}

/* The end */

static bool lacks_entries_of(const Device *device, const Device *other) {
    EntryCounts here = stored_counts(&device->match);
    return !counts_equal(here, counts_max(here, stored_counts(&other->match)));
}

static void share_copy(World *world, Device *from) {
    FOR_EACH_SIDE (side)
        FOR_EACH (to, &world->people[side])
            if (!is_cut_short(world) && lacks_entries_of(to, from))
                device_hand_over(world, from, to);
}

/* Gives every store all entries, so that each has its last word on the result. */
static void exchange_copies(World *world) {
    STRING_SCOPE;
    if (!are_all_settled(world))
        world_find(world, HAD_STALE_STORE);
    FOR_EACH_SIDE (side)
        world->people[side].offline_until = 0;
    FOR_EACH_SIDE (side)
        FOR_EACH (device, &world->people[side])
            share_copy(world, device);
}

/* The seat's last claim; or NULL. */
static const Entry *find_claim(const Match *log, Side seat) {
    for (unsigned n = log->chains[seat].length; n > 0; n--)
        if (entry_is_claim(match_entry(log, seat, n)->kind))
            return match_entry(log, seat, n);
    return NULL;
}

static bool has_resigned(const Match *log, Side seat) {
    for (unsigned n = 1; n <= log->chains[seat].length; n++)
        if (match_entry(log, seat, n)->kind == ENTRY_RESIGN)
            return true;
    return false;
}

/* A liar's opponent has one device. */
static bool was_away_for_all_of_turn(const World *world, const Device *device, const Entry *claim) {
    const Game *game = &device->match.game;
    Time turn = game->clock.bank[device->side] + CLAIM_GRACE - TRANSIT_TIME;
    return world->result.has_liar && claim->time < device->away_until &&
           claim->time - device->away_from >= turn;
}

/* A person has accepted a loss if all their stores have. One who resigned has lost in any case. */
static void check_loss_is_deserved(World *world, const Person *person) {
    const Match *log = &world->referee.log;
    const Entry *claim = find_claim(log, opponent(person->side));
    if (!claim || person->lies || has_resigned(log, person->side))
        return;
    FOR_EACH (device, person)
        if (!game_is_won_on_time(&device->match.game) || device->match.game.winner == person->side)
            return;
    Timing timing = referee_judge_loser(&world->referee, claim, person->accepted_loss);
    if (timing == IN_TIME && was_away_for_all_of_turn(world, person->items, claim))
        world_find(world, HAD_BLIND_LOSS);
    else if (timing != OUT_OF_TIME)
        world_find(world, timing == IN_TIME ? FAULT_UNFAIR_LOSS : HAD_STUCK_MOVE);
}

static void check_copies_are_equal(World *world) {
    const Game *first = &world->people[WHITE].items[0].match.game;
    FOR_EACH_SIDE (side)
        FOR_EACH (device, &world->people[side]) {
            const Game *game = &device->match.game;
            if (game->phase != PHASE_FINISHED || game->winner != first->winner ||
                game->reason != first->reason || game->ply != first->ply)
                world_find(world, FAULT_UNEQUAL);
        }
}

static void judge_match(World *world) {
    FOR_EACH_SIDE (side) {
        if (find_claim(&world->referee.log, side))
            world_find(world, HAD_CLAIM);
        check_loss_is_deserved(world, &world->people[side]);
    }
    FOR_EACH_SIDE (side)
        FOR_EACH (device, &world->people[side])
            if (device->match.dispute.kind)
                world_find(world, HAD_DISPUTE);
    if (!world->result.found[HAD_DISPUTE]) {
        check_copies_are_equal(world);
        return;
    }
    FOR_EACH_SIDE (side) {
        const Entry *claim = find_claim(&world->referee.log, side);
        if (claim && world->channel.kind != BY_HAND && !world->result.has_liar &&
            referee_has_missed_answer(&world->referee, claim))
            world_find(world, HAD_LOST_ANSWER);
    }
    if (!world->result.found[HAD_LOST_ANSWER] && !world->result.has_liar)
        world_find(world, HAD_OTHER_DISPUTE);
}

Result world_play(uint64_t seed, const char *root) {
    STRING_SCOPE;
    AUTO_FREE World *world = xcalloc(1, sizeof *world);
    world->seed = scramble(seed);
    world->root = root;
    commands_reset(START, random_next(&world->seed));
    require(folder_make(root, IGNORED), "make a folder for a match");
    draw_world(world);
    start_match(world);
    play_match(world);
    if (world->ending_since && !is_cut_short(world))
        exchange_copies(world);
    if (world->ending_since && !is_cut_short(world))
        judge_match(world);

    FOR_EACH_SIDE (side)
        FOR_EACH (device, &world->people[side])
            stored_release(&device->match);
    referee_release(&world->referee);
    channel_release(&world->channel);
    remove_tree(root);
    return world->result;
}
