#include "cmd/play/keys.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "cmd/sync/inbox.h"

enum { CONTROL_D = 4 };

static volatile sig_atomic_t was_interrupted;

static void note_interrupt(int number) {
    if (number == SIGINT)
        was_interrupted = 1;
}

void keys_catch_interrupt(void) {
    was_interrupted = 0;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
              NULL);
}

const char *keys_text(const Keys *keys) {
    return buffer_text(&keys->bytes) + keys->used;
}

bool keys_are_open(const Keys *keys) {
    return !keys->has_ended && !keys->is_interrupted && !keys->has_overflowed;
}

/* `last_null` stands for a null byte that ends what is read. */
static bool read_more(Keys *keys, int wait, char last_null) {
    char chunk[16384];
    if (keys->used == keys->bytes.length) {
        buffer_truncate(&keys->bytes, 0);
        keys->used = 0;
    }
    if (!keys_are_open(keys))
        return false;
    int ready = was_interrupted ? 0 : poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, wait);
    keys->is_interrupted = was_interrupted;
    if (keys->is_interrupted || ready == 0 || (ready < 0 && errno == EINTR))
        return false;
    ssize_t length = read(STDIN_FILENO, chunk, sizeof chunk);
    if (length > 0 && chunk[length - 1] == '\0')
        chunk[length - 1] = last_null;
    for (ssize_t i = 0; i < length; i++)
        if (chunk[i] == '\0') /* which would hide all after it */
            chunk[i] = '?';
    if (length > 0)
        buffer_add_bytes(&keys->bytes, chunk, (size_t)length);
    keys->has_overflowed = keys->bytes.length - keys->used > MAX_INPUT_BYTES;
    keys->has_ended = length <= 0;
    return !keys->has_ended;
}

bool keys_read(Keys *keys, int wait) {
    return read_more(keys, wait, '?');
}

void keys_read_typed_ahead(Keys *keys) {
    if (read_more(keys, 0, CONTROL_D))
        keys_gather(keys, WAIT_A_MOMENT);
}

void keys_gather(Keys *keys, int wait) {
    while (keys_read(keys, wait))
        continue;
}
