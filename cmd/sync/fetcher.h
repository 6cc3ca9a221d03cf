/* Reads the sources on one host, each from its cursor, and takes in what they hold. */
#ifndef CMD_SYNC_FETCHER_H
#define CMD_SYNC_FETCHER_H

#include "cmd/sync/inbox.h"
#include "cmd/transport/post.h"

/* Set what comes before the gap; end with fetcher_release. */
typedef struct {
    Inbox inbox;
    Post *post;
    Outcome *failure; /* the host's last; once its host_down is set, nothing more is tried */
    bool waits;       /* for another command that is reading the same source */
    bool quiet;       /* a source that cannot be reached is not reported */
    bool thorough;    /* a mailbox's junk and archive folders are read too */

    Names read; /* the specs of the sources that were read to their end */
    unsigned tries;
} Fetcher;

/* Reports what fails, and raises the exit status. */
void fetcher_read(Fetcher *fetcher, const Names *specs);
void fetcher_release(Fetcher *fetcher);
#define RELEASE_Fetcher fetcher_release

#endif
