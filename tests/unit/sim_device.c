/* A device: one real store, the commands that are run on it, and how it stands after each. */
#include "tests/unit/sim_world.h"

#include "core/rules/notation.h"
#include "store/match/match_store.h"

static void trace_match(const StoredMatch *match) {
    EntryCounts counts = stored_counts(match);
    Time deadline = stored_deadline(match);
    trace("    store: entries %u and %u, ply %u, %s%s%s%s", counts.of[WHITE], counts.of[BLACK],
          match->game.ply, game_phase_name(&match->game, sim_now()),
          deadline ? formatted(", %s until %s", side_name(stored_turn(match)),
                               timestamp_text(deadline).text)
                   : "",
          stored_is_behind(match) ? ", behind" : "",
          match->dispute.kind ? formatted(", disputed: %s", dispute_reason(match->dispute.kind))
                              : "");
}

static void open_store(const Device *device, Store *store) {
    *store = (Store){.lock_fd = -1};
    setenv("GRASSHOPPER_HOME", device->home, true);
    require(store_open(store, IGNORED), "open a store");
}

static bool load_match(Device *device) {
    Store store;
    open_store(device, &store);
    bool is_loaded = store_load_match(&store, MATCH_NAME, &device->match, IGNORED);
    store_close(&store);
    return is_loaded;
}

static void save_copy(const SignedMatch *copy, const Store *store) {
    AUTO(Buffer) text = {0};
    match_json_format(copy, &text);
    require(file_save(store_path(store, FILE_MATCH, MATCH_NAME), &text, IGNORED), "forge an entry");
}

/* A fork is found by comparing entries, since a store may never get to see the other history. */
static void check_for_fork(World *world, const Device *device) {
    const Referee *referee = &world->referee;
    const Entry *twin = referee_find_fork(referee, &device->match.copy.log, device->side);
    if (world->result.found[HAD_FORK] || (!twin && !device->match.ledger.conflict.is_fork))
        return;
    world_find(world, HAD_FORK);
    if (world->has_override)
        world_find(world, HAD_FORK_AFTER_OVERRIDE);
    else if (twin && twin->time < referee_sent_at(referee, twin->seat, twin->number))
        world_find(world, FAULT_FORK_OF_UNSENT);
    else
        world_find(world, FAULT_FORK);
}

/* A liar can hold a turn back and date it as they like. Of such a turn a store can know no more
 * than that it was not there at the last fetch, so it is charged from then. */
static void note_what_has_come(World *world, const Device *device) {
    Side other = opponent(device->side);
    unsigned count = stored_chain_length(&device->match, other);
    bool is_in_doubt = world->people[other].lies && world->channel.kind != BY_HAND;
    referee_note_held(&world->referee, other, count, is_in_doubt ? device->last_fetch : sim_now());
}

static void note_loss(World *world, const Device *device) {
    Person *person = &world->people[device->side];
    const Game *game = &device->match.game;
    if (!person->accepted_loss && game_is_won_on_time(game) && game->winner != device->side)
        person->accepted_loss = sim_now();
}

bool device_is_online(const World *world, const Device *device) {
    return sim_now() >= world->people[device->side].offline_until;
}

static Status run_on_channel(World *world, const Device *device, const char *const *words) {
    bool is_online = device_is_online(world, device);
    if (!is_online)
        channel_set_reachable(&world->channel, false);
    Status status = command_run(device->home, words);
    if (!is_online)
        channel_set_reachable(&world->channel, true);
    referee_look(&world->referee, &world->channel);
    if (status == STATUS_USAGE || (status == STATUS_STORE && is_online))
        world_find(world, FAULT_COMMAND);
    return status;
}

static bool inspect(World *world, Device *device) {
    if (!load_match(device)) {
        world_find(world, FAULT_COMMAND);
        return false;
    }
    trace_match(&device->match);
    check_for_fork(world, device);
    note_what_has_come(world, device);
    note_loss(world, device);
    return true;
}

Status device_run(World *world, Device *device, const char *const *words) {
    STRING_SCOPE;
    Status status = run_on_channel(world, device, words);
    return inspect(world, device) ? status : STATUS_STORE;
}

static void note_fetch(Device *device) {
    if (sim_now() - device->last_fetch > device->away_until - device->away_from) {
        device->away_from = device->last_fetch;
        device->away_until = sim_now();
    }
    device->last_fetch = sim_now();
}

void device_sync(World *world, Device *device) {
    bool is_online = device_is_online(world, device);
    RUN(world, device, "sync");
    if (is_online)
        note_fetch(device);
}

static FileStamp stamp_of_match(const Device *device) {
    Store store;
    open_store(device, &store);
    FileStamp stamp = file_stamp(store_path(&store, FILE_MATCH, MATCH_NAME));
    store_close(&store);
    return stamp;
}

/* Most runs bring nothing, and to load the match would cost about as much as the run. */
void device_run_cron(World *world, Device *device) {
    bool is_online = device_is_online(world, device);
    FileStamp before = stamp_of_match(device);
    run_on_channel(world, device, (const char *[]){"sync", NULL});
    if (device->match.dispute.kind || !same_text(before.text, stamp_of_match(device).text))
        inspect(world, device);
    if (is_online)
        note_fetch(device);
}

void device_receive(World *world, Device *device, const char *code) {
    AUTO(Buffer) text = {0};
    const char *path = formatted("%s/pasted.txt", world->root);
    buffer_add(&text, code);
    require(file_save(path, &text, IGNORED), "save a code");
    RUN(world, device, "receive", path);
}

void device_hand_over(World *world, Device *from, Device *to) {
    if (RUN(world, from, "code", MATCH_NAME, "--all") != STATUS_DONE)
        return;
    const char *code = command_output();
    referee_see_code(&world->referee, code);
    device_receive(world, to, code);
}

bool device_forge(Device *device, Entry entry) {
    SignedMatch *copy = &device->match.copy;
    Store store;
    entry.seat = device->side;
    if (!signed_add(copy, entry, IGNORED))
        return false;
    trace("* %s forges a %s dated %s", side_name(entry.seat), entry_kind_name(entry.kind),
          timestamp_text(entry.time).text);
    open_store(device, &store);
    require(store_load_key(&store, IGNORED), "load a liar's key");
    signed_sign_chain(copy, entry.seat, &store.key);
    save_copy(copy, &store);
    store_close(&store);
    require(load_match(device), "load a forged match");
    return true;
}
