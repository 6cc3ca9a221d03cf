/* One round of the post. Each host gets a process of its own, so a dead one costs one time-out
 * and holds up no other. */
#ifndef CMD_ROUND_H
#define CMD_ROUND_H

#include "cmd/app.h"
#include "cmd/post/courier.h"

/* Start from {0} and end with round_release. */
typedef struct {
    Names matches;
    Names hosts;
    bool patient; /* see Courier */
} Round;

/* Takes `app->file` along, with the hosts of its routes. */
bool round_add(App *app, Round *round);

/* Delivers what the matches owe. How it went is in their ledgers. Hold no lock. */
bool round_run(App *app, Round *round);
void round_release(Round *round);

#endif
