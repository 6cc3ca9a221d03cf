/* Reads the sources on one host, each from its cursor, and takes in what they hold. */
#ifndef CMD_SYNC_FETCHER_H
#define CMD_SYNC_FETCHER_H

#include "cmd/sync/inbox.h"
#include "cmd/sync/sender.h"

typedef struct {
    Sender *sender; /* the host's, whose connection and last failure count for fetching too */
    Inbox *inbox;
    Names *read; /* gains the specs of the sources that are read to their end */
    unsigned tries;
} Fetcher;

/* Reports what fails, and raises the exit status. */
void fetcher_read(Fetcher *fetcher, const Names *specs);

/* Takes all that is for us in a folder that the user has named, whatever has been read of it
 * before. It tells no news. False where the folder cannot be read, with the App's error. */
bool fetcher_read_folder(Inbox *inbox, const Route *folder);

/* The same for `accept --folder`. Adds the names of our matches there. `why_none` is what to say if
 * none of them is an invitation. */
bool fetcher_find_invitations(Sync *sync, const Route *folder, Names *matches, Error *why_none);

#endif
