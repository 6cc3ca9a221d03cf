/* Runs the product's commands in this process, on a simulated clock. The linker replaces the clock,
 * the source of randomness and fsync; tests/tests.mk has the list. */
#ifndef TESTS_UNIT_SIM_COMMAND_H
#define TESTS_UNIT_SIM_COMMAND_H

#include "cmd/cli/app.h"

/* Declares what the product calls in place of the function `name`. */
#define REPLACES(name) __asm__("__wrap_" #name)

/* Makes the process ready for commands. From now on its standard output and error go to the file
 * `output`, and only a trace, if one is wanted, to where the output went before. */
void commands_start(const char *output, bool traces);

/* Sets the clock, and seeds the keys and ids that the product draws, so that a run can be repeated.
 */
void commands_reset(Time now, uint64_t seed);

Time sim_now(void);
void sim_set_time(Time now);

/* Runs `grasshopper WORDS` on the store in `home`, and moves the clock on by some seconds. The
 * words end with NULL. */
Status command_run(const char *home, const char *const *words);

/* What the last command has printed, on both streams. */
const char *command_output(void);

/* Adds a line with the time to the trace. */
void trace(const char *format, ...) PRINTF_LIKE(1, 2);

/* Ends the process where the simulation itself cannot go on. */
void require(bool holds, const char *what);

/* Zeros that the processes which a command forks can change too. */
void *shared_memory(size_t size);

/* Removes a folder with all that is in it, if it exists. */
void remove_tree(const char *path);

#endif
