#include "cmd/transport/mail/thread.h"

#include "cmd/transport/mail/compose.h"

TokenText thread_token(const Notice *notice) {
    return notice->guest ? token_make(&notice->match->copy, &notice->guest->secret, &notice->game)
                         : (TokenText){""};
}

/* A mailbox drops a mail whose id it knows, which suits a retry but not a deliberate repeat. */
const char *thread_message_id(const Notice *notice) {
    Id id = notice->again.text[0] ? id_of(formatted("%s%s", notice->id.text, notice->again.text))
                                  : notice->id;
    const char *about = notice->match      ? notice->match->copy.id.text
                        : notice->bulletin ? "event"
                                           : "trial";
    return formatted("%s%s%.12s.%s@" MESSAGE_ID_DOMAIN, thread_token(notice).text,
                     notice->guest ? "." : "", id.text, about);
}

static const char *earlier_id(const Notice *present, const Entry *entry) {
    Notice notice;
    notice_of_news(&notice, present->match, entry);
    if (present->guest)
        notice_for_guest(&notice, opponent(present->game.host));
    return thread_message_id(&notice);
}

/* The last entry that an earlier mail has told of; NULL where there is none. */
static const Entry *entry_before(const Notice *notice) {
    const Batch *batch = &notice->batch;
    EntryCounts before = notice->game.taken;
    for (Side seat = WHITE; seat <= BLACK; seat++)
        before.of[seat] -= batch->upto.of[seat] - batch->after.of[seat];
    return match_last_entry(&notice->match->copy.log, before);
}

Thread thread_of(const Notice *notice) {
    const char *root = earlier_id(notice, NULL), *own = earlier_id(notice, entry_before(notice));
    const char *theirs = notice->answer ? notice->answer->message_id : "";
    const char *parent = theirs[0] && !strpbrk(theirs, "<> ") ? theirs : own;
    return (Thread){formatted("<%s>", parent), strcmp(parent, root) == 0
                                                   ? formatted("<%s>", parent)
                                                   : formatted("<%s> <%s>", root, parent)};
}
