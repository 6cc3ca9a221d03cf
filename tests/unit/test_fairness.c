/* Two people play seeded random matches with clocks, hour by hour, with real commands on real
 * stores. They are late, offline, absent, restored from a backup, on two devices, or lie about
 * dates, and their channel loses turns. A referee who sees everything keeps the true times.
 * sim_world.h leads to the parts.
 *
 *     MATCHES=n   plays the seeds from 1 to n; `make simulate` plays 10,000
 *     JOBS=n      in so many processes; with MATCHES, one for each processor is the default
 *     SEED=n      plays that match alone, and prints all that happens in it */
#include "tests/unit/support.h"

#include <sys/wait.h>
#include <unistd.h>

#include "tests/unit/sim_world.h"

enum { QUICK_MATCHES = 24, MOST_JOBS = 64, SEEDS_SHOWN = 5 };

/* Honest players dispute less than one claim in this many. It takes a long run to tell. */
enum { CLAIMS_FOR_A_DISPUTE = 200, MATCHES_FOR_A_RATE = 10000 };

/* The report has a row for honest pairs on each channel, and one for all matches with a liar. */
enum { LYING = CHANNEL_KIND_COUNT, ROW_COUNT };

static const char *const row_names[ROW_COUNT] = {[BY_FOLDER] = "a folder",
                                                 [BY_NTFY] = "ntfy",
                                                 [BY_HAND] = "by hand",
                                                 [BY_GIT] = "git",
                                                 [LYING] = "one side lying"};

typedef struct {
    unsigned count;
    int64_t seeds[SEEDS_SHOWN];
} Cases;

static struct {
    int64_t first_seed, matches, jobs;
    bool traces;
    unsigned played[ROW_COUNT];
    Cases cases[ROW_COUNT][FINDING_COUNT];
} run;

/* Playing. It is done before cmocka starts, whose signal handlers must not get into the processes
 * that are forked here and by the commands. */

/* What a job leaves in shared memory for each of its matches. */
typedef struct {
    bool is_done;
    Result result;
} Slot;

static int64_t number_from(const char *variable, int64_t most, int64_t otherwise) {
    const char *text = getenv(variable);
    int64_t number = otherwise;
    require(!text || (parse_number(text, most, &number) && number > 0),
            formatted("use that value of %s", variable));
    return number;
}

static void read_environment(void) {
    int64_t processors = time_min(time_max(sysconf(_SC_NPROCESSORS_ONLN), 1), MOST_JOBS);
    run.traces = getenv("SEED");
    run.first_seed = number_from("SEED", INT32_MAX, 1);
    run.matches = run.traces ? 1 : number_from("MATCHES", INT32_MAX, QUICK_MATCHES);
    run.jobs = number_from("JOBS", MOST_JOBS, getenv("MATCHES") ? processors : 1);
}

static const char *output_of(const char *root, int64_t job) {
    return formatted("%s/output%d", root, (int)job);
}

_Noreturn static void work(const char *root, int64_t job, Slot *slots) {
    const char *folder = formatted("%s/job%d", root, (int)job);
    commands_start(output_of(root, job), run.traces);
    for (int64_t i = job; i < run.matches; i += run.jobs)
        slots[i] = (Slot){true, world_play((uint64_t)(run.first_seed + i), folder)};
    exit(EXIT_SUCCESS);
}

/* The output of a job's last command has the cause, such as a sanitizer's report. */
static void report_crash(const char *root, int64_t job, const Slot *slots) {
    AUTO(Buffer) output = {0};
    int64_t i = job;
    while (i + run.jobs < run.matches && slots[i].is_done)
        i += run.jobs;
    (void)file_read(output_of(root, job), MEGABYTE, &output, IGNORED);
    printf("A job has failed at SEED=%d:\n%s", (int)(run.first_seed + i), buffer_text(&output));
}

static void count(int64_t seed, const Result *result) {
    int row = result->has_liar ? LYING : (int)result->channel;
    run.played[row]++;
    for (Finding finding = 0; finding < FINDING_COUNT; finding++) {
        Cases *cases = &run.cases[row][finding];
        if (result->found[finding] && cases->count++ < SEEDS_SHOWN)
            cases->seeds[cases->count - 1] = seed;
    }
}

/* Returns whether all jobs have come to their end. */
static bool play_all(void) {
    char *root = formatted("%s/grasshopper-XXXXXX", access("/dev/shm", W_OK) ? "/tmp" : "/dev/shm");
    Slot *slots = shared_memory((size_t)run.matches * sizeof *slots);
    pid_t jobs[MOST_JOBS] = {0};
    bool ok = true;
    require(mkdtemp(root), "make a temporary folder");
    for (int64_t job = 0; job < run.jobs; job++) {
        jobs[job] = fork();
        require(jobs[job] >= 0, "fork");
        if (jobs[job] == 0)
            work(root, job, slots);
    }
    for (int64_t job = 0; job < run.jobs; job++) {
        int status;
        if (waitpid(jobs[job], &status, 0) < 0 || status != 0) {
            report_crash(root, job, slots);
            ok = false;
        }
    }
    for (int64_t i = 0; i < run.matches; i++)
        if (slots[i].is_done)
            count(run.first_seed + i, &slots[i].result);
    remove_tree(root);
    return ok;
}

/* Reporting */

static void print_row(int row) {
    const Cases *cases = run.cases[row];
    unsigned claims = cases[HAD_CLAIM].count, disputes = cases[HAD_DISPUTE].count;
    printf("%-14s %5u matches, %4u claims, %4u disputed (%4.1f%%), %3u forked, %3u after an "
           "override\n",
           row_names[row], run.played[row], claims, disputes,
           claims ? 100.0 * disputes / claims : 0, cases[HAD_FORK].count,
           cases[HAD_FORK_AFTER_OVERRIDE].count);
}

static void print_cases(int row, Finding finding) {
    const Cases *cases = &run.cases[row][finding];
    if (cases->count == 0)
        return;
    printf("%s %s, %s: %u; SEED=", finding >= FAULT_UNFAIR_LOSS ? "FAULT:" : "note: ",
           finding_names[finding], row_names[row], cases->count);
    for (unsigned i = 0; i < cases->count && i < SEEDS_SHOWN; i++)
        printf(i ? " %d" : "%d", (int)cases->seeds[i]);
    printf("\n");
}

static void print_report(void) {
    for (int row = 0; row < ROW_COUNT; row++)
        print_row(row);

    for (Finding finding = HAD_VOID_CLAIM; finding < FINDING_COUNT; finding++)
        for (int row = 0; row < ROW_COUNT; row++)
            print_cases(row, finding);
}

/* The assertions */

static unsigned total(Finding finding) {
    unsigned sum = 0;
    for (int row = 0; row < ROW_COUNT; row++)
        sum += run.cases[row][finding].count;
    return sum;
}

static void nobody_who_was_in_time_accepts_a_loss(void **state) {
    assert_int_equal(total(FAULT_UNFAIR_LOSS), 0);
}

static void no_honest_claim_is_too_early(void **state) {
    assert_int_equal(total(FAULT_EARLY_CLAIM), 0);
}

static void only_an_override_forks_a_match(void **state) {
    assert_int_equal(total(FAULT_FORK), 0);
    assert_int_equal(total(FAULT_FORK_OF_UNSENT), 0);
}

static void an_absent_player_can_be_claimed_on(void **state) {
    assert_int_equal(total(FAULT_NO_CLAIM), 0);
    assert_int_equal(total(FAULT_NO_END), 0);
}

static void undisputed_copies_end_equal(void **state) {
    assert_int_equal(total(FAULT_UNEQUAL), 0);
}

static void honest_players_seldom_dispute_on_a_route(void **state) {
    for (int row = 0; row < LYING && run.matches >= MATCHES_FOR_A_RATE; row++) {
        const Cases *cases = run.cases[row];
        if (row != BY_HAND && run.played[row] > 0 &&
            cases[HAD_DISPUTE].count * CLAIMS_FOR_A_DISPUTE >= cases[HAD_CLAIM].count)
            fail_msg("too many claims are disputed: %s", row_names[row]);
    }
}

/* Otherwise the other tests could pass because nothing happens. */
static void commands_work_and_claims_are_made(void **state) {
    unsigned by_liars = run.cases[LYING][HAD_CLAIM].count;
    assert_int_equal(total(FAULT_COMMAND), 0);
    assert_true(run.matches < QUICK_MATCHES || (by_liars > 0 && total(HAD_CLAIM) > by_liars));
}

int main(void) {
    STRING_SCOPE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_who_was_in_time_accepts_a_loss),
        cmocka_unit_test(no_honest_claim_is_too_early),
        cmocka_unit_test(only_an_override_forks_a_match),
        cmocka_unit_test(an_absent_player_can_be_claimed_on),
        cmocka_unit_test(undisputed_copies_end_equal),
        cmocka_unit_test(honest_players_seldom_dispute_on_a_route),
        cmocka_unit_test(commands_work_and_claims_are_made),
    };
    read_environment();
    bool has_finished = play_all();
    print_report();
    return has_finished ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
