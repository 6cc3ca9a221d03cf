/* Where a guest's tap may have been lost through no fault of theirs, their turn begins anew. */
#ifndef CMD_SYNC_LOST_TAPS_H
#define CMD_SYNC_LOST_TAPS_H

#include "cmd/cli/pick.h"

typedef struct {
    const char *guest; /* NULL for any whose link shows the match */
    Time from, until;  /* when the taps were made */
    const char *cause; /* the end of a sentence, after "since" */
    bool page_resends; /* what was lost comes again once the guest opens their link */
    bool is_revoked;   /* the guest's link is about to be */
} LostTaps;

/* For a match that is open in a transaction, and whose guest is known to be the one. Returns
 * whether a clock has started anew, which the second tells the user. */
bool lost_taps_note(StoredMatch *match, const LostTaps *lost);
void lost_taps_tell(App *app, const char *match, const LostTaps *lost);

/* Both, for all of that guest's matches. */
bool lost_taps_note_in_all(App *app, LostTaps lost);

#endif
