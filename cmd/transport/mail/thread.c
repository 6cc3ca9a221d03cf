#include "cmd/transport/mail/thread.h"

#include "cmd/transport/mail/compose.h"

TokenText thread_token(const Message *message) {
    return message->guest
               ? token_make(&message->match->copy, &message->guest->secret, &message->game)
               : (TokenText){""};
}

/* A mailbox drops a mail whose id it knows, which suits a retry but not a deliberate repeat. */
const char *thread_message_id(const Message *message) {
    Id id = message->again.text[0] ? id_of(formatted("%s%s", message->id.text, message->again.text))
                                   : message->id;
    const char *about = message->match           ? message->match->copy.id.text
                        : message->event_message ? "event"
                                                 : "trial";
    return formatted("%s%s%.12s.%s@" MESSAGE_ID_DOMAIN, thread_token(message).text,
                     message->guest ? "." : "", id.text, about);
}

static const char *earlier_id(const Message *present, const Entry *entry) {
    Message message;
    message_of_news(&message, present->match, entry);
    if (present->guest)
        message_for_guest(&message, opponent(present->game.host));
    return thread_message_id(&message);
}

/* The last entry that an earlier mail has told of; NULL where there is none. */
static const Entry *entry_before(const Message *message) {
    const Batch *batch = &message->batch;
    EntryCounts before = message->game.taken;
    FOR_EACH_SIDE (seat)
        before.of[seat] -= batch->upto.of[seat] - batch->after.of[seat];
    return match_last_entry(&message->match->copy.log, before);
}

Thread thread_of(const Message *message) {
    const char *root = earlier_id(message, NULL), *own = earlier_id(message, entry_before(message));
    const char *theirs = message->answer ? message->answer->message_id : "";
    const char *parent = theirs[0] && !strpbrk(theirs, "<> ") ? theirs : own;
    return (Thread){formatted("<%s>", parent), strcmp(parent, root) == 0
                                                   ? formatted("<%s>", parent)
                                                   : formatted("<%s> <%s>", root, parent)};
}
