/* Looking at the page that link.page names. The user publishes it by hand, so it may be missing, or
 * from a release whose page cannot read what this one posts. */
#ifndef CMD_SYNC_PAGE_CHECK_H
#define CMD_SYNC_PAGE_CHECK_H

#include "cmd/sync/sync.h"

/* Before a link is handed out. It refuses a page that is too old, and warns where it finds none. */
bool page_check_for_link(App *app);

/* For `sync`, which looks only while some link awaits a new page, and says so once. */
bool page_check_for_sync(Sync *sync);

/* Notes that the page is new enough, so that guests' clocks run from now on. */
bool page_check_note_new(App *app);

#endif
