/* One simulated match: two people, their devices, a channel and the referee. sim_world.c sets it
 * up, lets the hours pass and sums it up. sim_person.c is what the people do, and sim_device.c
 * runs their commands. */
#ifndef TESTS_UNIT_SIM_WORLD_H
#define TESTS_UNIT_SIM_WORLD_H

#include "core/base/random.h"
#include "store/match/stored_match.h"
#include "tests/unit/sim_command.h"
#include "tests/unit/sim_referee.h"

#define MATCH_NAME "game"

/* A claim has no deadline to press people, so they put up with its refusal for this long. */
#define WAIT_BEFORE_INSISTING (2 * DAY)

/* What a match can turn out to have had. */
typedef enum {
    HAD_CLAIM,
    HAD_DISPUTE,
    HAD_FORK,
    HAD_FORK_AFTER_OVERRIDE,
    HAD_VOID_CLAIM,
    HAD_LOST_ANSWER, /* the dispute is over an answer that the claimant's route had lost */
    HAD_OTHER_DISPUTE,
    HAD_STUCK_MOVE, /* a player accepted a loss, whose timely move an outage had held up */
    /* A liar's claim was accepted by a player who had not fetched for a whole turn and its grace.
     * The route no longer showed what it had had in that time, so an honest claim looks the same.
     */
    HAD_BLIND_LOSS,
    HAD_STALE_STORE, /* a store learnt of the end only from a code that was pasted */

    /* These must never happen. */
    FAULT_UNFAIR_LOSS,
    FAULT_EARLY_CLAIM,
    FAULT_FORK,
    FAULT_FORK_OF_UNSENT, /* one device could not have found the other's entry anywhere */
    FAULT_NO_CLAIM,
    FAULT_NO_END,
    FAULT_UNEQUAL,
    FAULT_COMMAND,
    FINDING_COUNT
} Finding;

extern const char *const finding_names[FINDING_COUNT];

typedef struct {
    ChannelKind channel;
    bool has_liar;
    bool found[FINDING_COUNT];
} Result;

/* Plays the match that the seed stands for, in a folder `root` that it makes and removes. */
Result world_play(uint64_t seed, const char *root);

/* The rest is shared by those three files alone. */

typedef struct {
    Side side;
    const char *home;
    StoredMatch match; /* as it was last loaded; only an idle cron run can have come since */
    bool has_cron;
    Time last_fetch;
    Time away_from, away_until; /* its longest time without a fetch */
} Device;

typedef struct {
    Side side;
    Device items[2];
    size_t count; /* of the devices in use */
    const char *backup;

    bool lies, wants_second_device;
    Time habit; /* the longest that they stay away, as a rule */

    bool is_absent, was_restored;
    Time next_visit, offline_until;
    Time claim_refused; /* since when their stores have refused a claim as behind; or 0 */
    Time accepted_loss; /* when a store of theirs first showed a loss on time; or 0 */

    /* By hand */
    size_t letters_read;
    unsigned entries_mailed;
} Person;

typedef struct {
    uint64_t seed;
    const char *root;
    Channel channel;
    Referee referee;
    Person people[2];
    Time ending_since; /* while a store has a result: there are no accidents, and all come back */
    bool has_override; /* somebody has met a refusal with --yes */
    Time calm_since;   /* the end of the last thing that may put off a claim */
    Result result;
} World;

static inline bool one_in(World *world, unsigned count) {
    return random_below(&world->seed, count) == 0;
}

static inline Time hours_up_to(World *world, Time span) {
    return (1 + random_below(&world->seed, (unsigned)(span / HOUR))) * HOUR;
}

static inline void world_find(World *world, Finding finding) {
    if (!world->result.found[finding])
        trace("! %s", finding_names[finding]);
    world->result.found[finding] = true;
}

/* Gives a player who waits to claim their whole time again, from `time` on. */
static inline void world_disturb(World *world, Time time) {
    world->calm_since = time_max(world->calm_since, time);
}

/* sim_device.c */

/* Runs a command, and lets the referee see what has come of it. */
#define RUN(world, device, ...) device_run(world, device, (const char *[]){__VA_ARGS__, NULL})
Status device_run(World *world, Device *device, const char *const *words);

bool device_is_online(const World *world, const Device *device);
void device_sync(World *world, Device *device);
void device_run_cron(World *world, Device *device);
void device_receive(World *world, Device *device, const char *code);

/* Pastes the output of `code --all` from one store into another. */
void device_hand_over(World *world, Device *from, Device *to);

/* Signs an entry with whatever date it has, as a cheat's own program would. It asks the rules, but
 * not the store's notes. */
bool device_forge(Device *device, Entry entry);

/* sim_person.c */

void person_pass_hour(World *world, Person *person);

#endif
