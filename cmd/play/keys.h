/* The bytes that have come on standard input and have not been used yet. */
#ifndef CMD_PLAY_KEYS_H
#define CMD_PLAY_KEYS_H

#include "core/base/buffer.h"

/* Start from {0}, and release `bytes`. */
typedef struct {
    Buffer bytes;
    size_t used;
    bool has_ended;      /* the input */
    bool has_overflowed; /* more has come at once than can be held, so that it is cut somewhere */
    bool is_interrupted; /* by Ctrl-C; nothing is read until this is cleared */
} Keys;

enum { WAIT_FOREVER = -1, WAIT_A_MOMENT = 50, WAIT_FOR_REST = 1000 }; /* milliseconds */

/* From here on, Ctrl-C breaks off a wait in place of ending the process. So does coming back from
 * Ctrl-Z. */
void keys_catch_interrupt(void);

/* Those not used yet. */
const char *keys_text(const Keys *keys);

/* Waits that long for more, and returns whether any came. */
bool keys_read(Keys *keys, int wait);

/* For when the terminal has just been made raw. A Ctrl-D from before then has become a null byte,
 * and is turned back. */
void keys_read_typed_ahead(Keys *keys);

/* Whether more may come. */
bool keys_are_open(const Keys *keys);

/* Reads on until nothing more comes for that long. */
void keys_gather(Keys *keys, int wait);

#endif
