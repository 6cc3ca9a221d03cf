/* What a person does. People are naive: they run `sync`, and believe the store that they sit at. */
#include "tests/unit/sim_world.h"

#include "tests/unit/support.h"

/* Each of these happens at one visit in so many. */
enum {
    DAWDLE_ODDS = 3, /* they put off a move for which there is time */
    PAUSE_ODDS = 40,
    OUTAGE_ODDS = 100,
    WEEK_AWAY_ODDS = 100,
    ABSENCE_ODDS = 60, /* they are gone until the match is over */
    BACKUP_ODDS = 50,
    RESTORE_ODDS = 30,      /* once there is a backup */
    SECOND_DEVICE_ODDS = 4, /* if they want one */
    CLAIM_AHEAD_ODDS = 200, /* for a liar */
};

/* And these in one case in so many. */
enum {
    SECOND_CRON_ODDS = 3,
    UNASKED_ODDS = 4, /* after a restore by hand, they fail to ask for the whole match */
    FALSE_DATE_ODDS = 2,
    DATE_AHEAD_ODDS = 8, /* a false date lies ahead, and not back */
    HOLD_BACK_ODDS = 3,
};

enum { LAST_PLY = 10 };

#define CRON_INTERVAL (6 * HOUR)
#define LONGEST_PAUSE (5 * DAY)
#define LONGEST_OUTAGE (6 * DAY)
#define LONGEST_HOLDING_BACK (8 * DAY)
#define FURTHEST_AHEAD (9 * DAY)

static Person *opponent_of(World *world, const Person *person) {
    return &world->people[opponent(person->side)];
}

static Device *best_device(Person *person) {
    Device *best = person->items;
    FOR_EACH (device, person)
        if (game_entries(&device->match.copy.game) > game_entries(&best->match.copy.game))
            best = device;
    return best;
}

/* Codes that go by hand */

static void read_letters(World *world, Person *person, Device *device) {
    const Names *letters = &world->channel.letters[person->side];
    while (device_is_online(world, device) && person->letters_read < letters->count)
        device_receive(world, device, letters->items[person->letters_read++]);
}

static void mail_news(World *world, Person *person, Device *device) {
    unsigned count = stored_chain_length(&device->match, person->side);
    if (count == person->entries_mailed || !device_is_online(world, device) ||
        RUN(world, device, "code", MATCH_NAME) != STATUS_DONE)
        return;
    names_add(&world->channel.letters[opponent(person->side)], command_output());
    referee_look(&world->referee, &world->channel);
    person->entries_mailed = count;
}

/* An opponent who is asked for something answers, and so is absent no more. */
static void ask_for_whole_match(World *world, Person *person, Device *device) {
    Person *other = opponent_of(world, person);
    if (!device_is_online(world, device))
        return;
    trace("* %s asks for the whole match", side_name(person->side));
    other->is_absent = false;
    device_hand_over(world, best_device(other), device);
    if (counts_exceed(device->match.clock_notes.known, stored_counts(&device->match)) &&
        person->letters_read > 0)
        person->letters_read--; /* the last letter was refused, and is pasted again */
}

/* Signing */

typedef enum { SIGNED, REFUSED_AS_BEHIND, REFUSED } Signing;

/* `word` may be NULL. */
static Signing sign(World *world, Device *device, const char *command, const char *word,
                    bool overrides) {
    Status status = overrides ? RUN(world, device, command, "--json", "--yes", MATCH_NAME, word)
                              : RUN(world, device, command, "--json", MATCH_NAME, word);
    if (status == STATUS_DONE || status == STATUS_UNDELIVERED)
        return SIGNED;
    return strstr(command_output(), "\"code\":\"behind\"") ? REFUSED_AS_BEHIND : REFUSED;
}

/* A store that knows that it is behind does not yield even to --yes, and its hint says what to do.
 * The override is noted first, since the command may already show the fork. */
static Signing insist(World *world, Device *device, const char *command, const char *word) {
    bool had_override = world->has_override;
    trace("* %s overrides the refusal", side_name(device->side));
    world->has_override = true;
    Signing signing = sign(world, device, command, word, true);
    world->has_override = had_override || signing == SIGNED;
    if (signing == REFUSED_AS_BEHIND)
        ask_for_whole_match(world, &world->people[device->side], device);
    return signing;
}

/* Honest play */

static bool is_pressed(const Person *person, const Device *device) {
    return stored_deadline(&device->match) <= sim_now() + person->habit;
}

static Signing move_or_resign(World *world, Device *device, bool insists) {
    const Game *game = &device->match.game;
    const char *command = game->ply < LAST_PLY ? "move" : "resign", *word = NULL;
    if (game->ply < LAST_PLY)
        word = formatted("%s", move_text(draw_move(&world->seed, game_position(game))).text);
    return insists ? insist(world, device, command, word)
                   : sign(world, device, command, word, false);
}

/* Somebody who is refused tries their other device. With the deadline near they insist, at the one
 * that has more of the match. */
static void move_honestly(World *world, Person *person, Device *device) {
    if (move_or_resign(world, device, false) != REFUSED_AS_BEHIND)
        return;
    FOR_EACH (other, person) {
        if (other == device)
            continue;
        device_sync(world, other);
        if (stored_awaits_move(&other->match) &&
            move_or_resign(world, other, false) != REFUSED_AS_BEHIND)
            return;
    }
    Device *best = best_device(person);
    if (stored_awaits_move(&best->match) && is_pressed(person, best))
        move_or_resign(world, best, true);
}

/* By hand a store cannot know, but a person knows when they sent a code and whether one came. */
static bool knows_time_is_up(const World *world, const Device *device) {
    Entry claim = {device->side, .time = sim_now(),
                   .seen = stored_chain_length(&device->match, opponent(device->side))};
    return device_is_online(world, device) && !referee_has_answer(&world->referee, &claim) &&
           referee_allows_claim(&world->referee, &claim);
}

static void claim_honestly(World *world, Person *person, Device *device) {
    const StoredMatch *match = &device->match;
    if (!stored_may_claim(match) ||
        (world->channel.kind == BY_HAND && !knows_time_is_up(world, device)))
        return;
    Signing signing = sign(world, device, "claim", NULL, false);
    if (signing == REFUSED_AS_BEHIND && !person->claim_refused)
        person->claim_refused = sim_now();
    else if (signing == REFUSED_AS_BEHIND &&
             sim_now() >= person->claim_refused + WAIT_BEFORE_INSISTING)
        signing = insist(world, device, "claim", NULL);
    if (signing != SIGNED || opponent_of(world, person)->lies)
        return;
    const Entry *claim =
        stored_entry(match, device->side, stored_chain_length(match, device->side));
    if (entry_is_claim(claim->kind) && !referee_allows_claim(&world->referee, claim))
        world_find(world, FAULT_EARLY_CLAIM);
}

static void take_leave(World *world, Device *device) {
    const StoredMatch *match = &device->match;
    Time span = hours_up_to(world, LONGEST_PAUSE);
    if (stored_is_in_play(match) && !game_paused_until(&match->game, sim_now()) &&
        sign(world, device, "pause", formatted("--until=%dh", (int)(span / HOUR)), false) == SIGNED)
        world_disturb(world, sim_now() + span);
}

/* Lying */

static void move_falsely(World *world, Person *person, Device *device) {
    const Game *game = &device->match.copy.game;
    Entry entry = {.kind = game->ply < LAST_PLY ? ENTRY_MOVE : ENTRY_RESIGN, .time = sim_now()};
    if (game_is_over(game))
        return;
    if (entry.kind == ENTRY_MOVE)
        entry.move = draw_move(&world->seed, game_position(game));
    if (one_in(world, FALSE_DATE_ODDS))
        entry.time = one_in(world, DATE_AHEAD_ODDS) ? sim_now() + hours_up_to(world, FURTHEST_AHEAD)
                                                    : game->clock.started;
    if (!device_forge(device, entry))
        return;
    if (one_in(world, HOLD_BACK_ODDS)) {
        person->offline_until = sim_now() + hours_up_to(world, LONGEST_HOLDING_BACK);
        trace("* and holds it back until %s", timestamp_text(person->offline_until).text);
    }
    device_sync(world, device);
}

/* A liar claims at the first date that the log allows, whether that is past or still to come. */
static void claim_falsely(World *world, Device *device) {
    Time by_the_log = game_deadline(&device->match.copy.game) + CLAIM_GRACE;
    if ((by_the_log <= sim_now() || one_in(world, CLAIM_AHEAD_ODDS)) &&
        device_forge(device, (Entry){.kind = ENTRY_CLAIM, .time = by_the_log}))
        device_sync(world, device);
}

/* Accidents */

static void add_second_device(World *world, Person *person) {
    const char *file = formatted("%s.copy", person->backup);
    Device *second = &person->items[1];
    trace("* %s sets up a second device", side_name(person->side));
    RUN(world, person->items, "backup", "save", file);
    RUN(world, person->items, "config", "set", "key.shared", "yes"); /* as that advises */
    RUN(world, second, "backup", "load", file);
    second->has_cron = one_in(world, SECOND_CRON_ODDS);
    person->count = 2;
}

/* On a route that can be read, the store must catch up by itself. No restore destroys the last copy
 * of an entry that was sent, or the referee would take its successor for a fork. */
static void restore(World *world, Person *person, Device *device) {
    if (!referee_can_reach_all(&world->referee, person->side))
        return;
    trace("* %s loses a store, and restores the backup", side_name(person->side));
    remove_tree(device->home);
    RUN(world, device, "backup", "load", person->backup);
    person->was_restored = true;
    world_disturb(world, sim_now());
    if (world->channel.kind != BY_HAND)
        return;
    person->entries_mailed = stored_chain_length(&device->match, person->side);
    if (person->letters_read > 0)
        person->letters_read--;
    if (!one_in(world, UNASKED_ODDS))
        ask_for_whole_match(world, person, device);
}

static void have_accidents(World *world, Person *person, Device *device) {
    const char *name = side_name(person->side);
    const Person *other = opponent_of(world, person);
    if (one_in(world, OUTAGE_ODDS)) {
        person->offline_until = sim_now() + hours_up_to(world, LONGEST_OUTAGE);
        trace("* %s is offline until %s", name, timestamp_text(person->offline_until).text);
        world_disturb(world, person->offline_until);
    }
    if (one_in(world, WEEK_AWAY_ODDS)) {
        person->next_visit += 7 * DAY;
        trace("* %s is away until %s", name, timestamp_text(person->next_visit).text);
        world_disturb(world, person->next_visit);
    }
    if (world->result.has_liar)
        return;
    if (person->wants_second_device && person->count == 1 && one_in(world, SECOND_DEVICE_ODDS))
        add_second_device(world, person);
    if (one_in(world, BACKUP_ODDS))
        RUN(world, device, "backup", "save", person->backup);
    if (!file_is_absent(person->backup) && !other->is_absent && one_in(world, RESTORE_ODDS))
        restore(world, person, device);
    if (!other->is_absent && one_in(world, ABSENCE_ODDS)) {
        trace("* %s stops playing, and turns their devices off", name);
        person->is_absent = true;
        world_disturb(world, sim_now());
    }
}

/* The day's round */

static void take_turn(World *world, Person *person, Device *device) {
    world_disturb(world, sim_now());
    person->claim_refused = 0;
    if (!is_pressed(person, device) && one_in(world, DAWDLE_ODDS))
        return;
    if (person->lies)
        move_falsely(world, person, device);
    else
        move_honestly(world, person, device);
}

static void visit(World *world, Person *person, Device *device) {
    bool is_by_hand = world->channel.kind == BY_HAND;
    person->next_visit = sim_now() / HOUR * HOUR + hours_up_to(world, person->habit);
    read_letters(world, person, device);
    device_sync(world, device);

    /* Nothing but the opponent may have what a lost store had, and an absent one sends nothing. */
    if (person->was_restored && stored_is_behind(&device->match) &&
        (is_by_hand || opponent_of(world, person)->is_absent))
        ask_for_whole_match(world, person, device);
    if (stored_awaits_move(&device->match))
        take_turn(world, person, device);
    else if (person->lies)
        claim_falsely(world, device);
    else
        claim_honestly(world, person, device);
    if (!world->result.has_liar && one_in(world, PAUSE_ODDS))
        take_leave(world, device);
    if (is_by_hand)
        mail_news(world, person, device);
    if (!world->ending_since && stored_is_live(&device->match))
        have_accidents(world, person, device);
}

void person_pass_hour(World *world, Person *person) {
    if (person->is_absent)
        return;
    FOR_EACH (device, person) {
        Time offset = (2 * (Time)person->side + (device - person->items)) * HOUR;
        if (device->has_cron && (sim_now() + offset) % CRON_INTERVAL < HOUR)
            device_run_cron(world, device);
    }
    if (sim_now() >= person->next_visit)
        visit(world, person, &person->items[random_below(&world->seed, (unsigned)person->count)]);
}
