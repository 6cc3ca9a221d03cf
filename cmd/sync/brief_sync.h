/* The sync with which other commands begin, and end: the half of cmd/sync/fetch.h that needs the
 * network. Unlike `sync` it sends nothing before it has fetched, tells no news, raises no alert and
 * claims no win, since the user is there and the command has a job of its own. */
#ifndef CMD_SYNC_BRIEF_SYNC_H
#define CMD_SYNC_BRIEF_SYNC_H

#include "cmd/sync/fetch.h"

extern const Fetching brief_sync;

#endif
