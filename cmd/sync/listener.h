/* Processes that each hold one request open at a relay, and say when a new message has come there.
 * They take nothing in, so all that sync knows about reading a relay stays in one place. */
#ifndef CMD_SYNC_LISTENER_H
#define CMD_SYNC_LISTENER_H

#include <sys/types.h>

#include "cmd/cli/app.h"

enum { MAX_LISTENERS = 16 }; /* the topics beyond are only polled */

typedef struct {
    Id topics; /* a hash; empty where this place is free */
    bool wanted;
    pid_t pid; /* 0 while it rests */
    int fd;
    Time changed;  /* when it started, or ended */
    Time rest;     /* before it is started again */
    bool is_sound; /* it has brought news, or follows an outage: its end is no sign of a refusal */
} Listener;

/* Start with `app`. They end with this process. */
typedef struct {
    App *app;
    Listener items[MAX_LISTENERS];
} Listeners;

/* Starts and stops them, so that these routes are listened to as far as can be. */
void listeners_update(Listeners *listeners, const Names *specs);

bool listeners_are_all_running(const Listeners *listeners);

/* Waits about a second at most, and returns whether a message has come. */
bool listeners_wait(Listeners *listeners);

#endif
