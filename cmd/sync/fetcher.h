/* Reads the sources on one host, each from its cursor, and takes in what they hold. */
#ifndef CMD_SYNC_FETCHER_H
#define CMD_SYNC_FETCHER_H

#include "cmd/sync/inbox.h"
#include "cmd/sync/sender.h"

/* Adds to `read` the specs of the sources that it has read to their end, and notes which of our own
 * messages they have lost. The sender's connection and last failure count for fetching too. It
 * reports what fails, and raises the exit status. */
void fetcher_read(Sender *sender, Inbox *inbox, const Host *host, Names *read);

/* Takes all that is for us in a folder or a repository that the user has named, whatever has been
 * read of it before. It tells no news. False where the folder cannot be read, with the App's error.
 */
bool fetcher_read_folder(Inbox *inbox, const Route *folder);

/* The same for `accept --folder`. Adds the names of our matches there. `why_none` is what to say if
 * none of them is an invitation. */
bool fetcher_find_invitations(Sync *sync, const Route *folder, Names *matches, Error *why_none);

#endif
