/* Only the heavy program refers to this, and so takes in all that it leads to. */
#include "cmd/sync/events.h"

#include "cmd/sync/fetcher.h"
#include "cmd/sync/link_sender.h"
#include "cmd/sync/notify.h"
#include "cmd/sync/page_check.h"

const NetworkCalls real_network = {
    .send = sync_send,
    .fetch_and_send = sync_fetch_and_send,
    .add_event_sources = events_add_sources,
    .add_last_word_sources = last_words_add_sources,
    .send_last_words = last_words_send,
    .check_page = page_check_for_sync,
    .set_up_link = link_sender_set_up,
    .advance_events = events_advance,
    .notify_user = notify_user,
    .find_invitations = fetcher_find_invitations,
};
