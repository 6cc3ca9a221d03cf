/* Where a guest's tap may have been lost through no fault of theirs, their turn begins anew. */
#ifndef CMD_CLI_LOST_TAPS_H
#define CMD_CLI_LOST_TAPS_H

#include "cmd/cli/pick.h"

typedef struct {
    const char *guest; /* NULL for any whose link shows the match */
    Time from, until;  /* when the taps were made */
    const char *cause; /* the end of a sentence, after "since" */
    bool page_resends; /* what was lost comes again once the guest opens their link */
} LostTaps;

/* For one match, whose guest is known to be the one; and for all of that guest's. Both say where a
 * clock has started anew. */
bool lost_taps_note(App *app, StoredMatch *match, const LostTaps *lost);
bool lost_taps_note_in_all(App *app, LostTaps lost);

#endif
