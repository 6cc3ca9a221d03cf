/* The inbox: it takes in whatever holds turns, taps or guests' replies, and tells the user what
 * came of it. Each of those has a parser of its own, and then goes through inbox_take.
 *
 * A function here that returns bool says whether the store is still sound. Where it is not, the
 * input should be offered again. Either way, every failure has been reported. */
#ifndef CMD_SYNC_INBOX_H
#define CMD_SYNC_INBOX_H

#include "cmd/cli/app.h"
#include "store/match/txn.h"

enum { MAX_INPUT_BYTES = 32 * MEGABYTE };

typedef struct HeldReply HeldReply; /* in mail_inbox.c */

/* Set `app` and perhaps more of what comes before the gap. End with inbox_release. */
typedef struct {
    App *app;
    bool polling;    /* nobody handed us the input, so what is not meant for us is passed over */
    bool is_brief;   /* the command tells the news itself */
    bool personal;   /* it comes from our own mailbox, so any invitation in it is meant for us */
    bool is_batch;   /* we were handed several matches at once, as from a club's folder */
    bool known_only; /* it comes from a mail folder such as junk, and starts no match */
    bool observes;   /* other people's matches are kept */
    bool from_relay; /* it comes from a link's topic */
    const Route *source;      /* the folder or topic that it lies in; or NULL */
    const Held *held;         /* its message there, if that may be its sender's state; or NULL */
    Time arrived;             /* when it reached its source, where that says so; or 0 */
    const Names *read_before; /* the sources that an earlier run has read; NULL in the first */

    unsigned found;     /* things that were meant for an inbox, good or bad */
    unsigned postponed; /* those that must wait until more has been read */
    unsigned refused;
    Error first_refusal;
    Error for_other_key; /* why an invitation to our name was passed over; or empty */
    Names changed;       /* the matches that have news */
    Names known;         /* those for which something held nothing new */
    Names answered;      /* those in which a guest is to get an answer */
    Names to_sum_up;     /* for inbox_sum_up */
    Names events;        /* the ids of those for which a code has been taken */
    Names passed_over;   /* other people's matches, as "ann v ben" */
    Names invitations;   /* other people's in a folder, as "ID PLAYER" */
    Names begun;         /* the ids of those of them that have been answered */
    /* The ids of the matches for which the store has failed. All that comes later for them waits,
     * so that nothing overtakes what is to be offered again. */
    Names stalled;
    struct {
        HeldReply *items;
        size_t count, capacity;
    } replies;    /* for inbox_take_replies */
    bool has_ids; /* the store's have been mapped, for inbox_may_have */
    Links links;  /* loaded for the first tap */
    Names heard;  /* the link of each tap */
} Inbox;

void inbox_release(Inbox *inbox);
#define RELEASE_Inbox inbox_release

/* The turn codes and event codes in any text; and the text of a match file. */
bool inbox_take_codes(Inbox *inbox, const char *text, size_t length);
bool inbox_take_match_file(Inbox *inbox, const Buffer *text);

/* The line with which a state on `source` asks for more of a match. */
bool inbox_take_asking(Inbox *inbox, const char *text);

/* False where the store had no match whose id begins so when the inbox first asked, and has not
 * been given one since. It touches no file, however many matches other people's turns name. */
bool inbox_may_have(Inbox *inbox, const char *id);

/* In tap_inbox.c: what lies on the topic of a link's states. The store may be from a backup, and so
 * learn from it that the game has gone further, or that the link is revoked. */
bool inbox_take_link_state(Inbox *inbox, const char *topic, const char *text);

/* In tap_inbox.c: the taps in any text. `arrived` is when it reached us, or 0. */
bool inbox_take_taps(Inbox *inbox, const char *text, Time arrived);

/* In mail_inbox.c: a mail or an mbox. A guest's reply may be corrected by the next, so it is only
 * held. Call the second once the source has no more mail, and before its cursor is saved. */
bool inbox_take_mail(Inbox *inbox, const char *bytes, size_t length);
bool inbox_take_replies(Inbox *inbox);

/* After polling: says how each match stands now, however many turns it has had. */
void inbox_sum_up(Inbox *inbox);

/* Says that the folder has no such thing for us, and to what name an invitation there is. */
void inbox_explain_empty_folder(const Inbox *inbox, const Route *folder, const char *thing,
                                Error *error);

/* Reports the App's error as this inbox's. */
bool inbox_refuse(Inbox *inbox);

/* For the parsers */

/* One thing that has come for a match, while it is taken in. */
typedef struct {
    Inbox *inbox;
    Error *error;
    Txn txn;
    StoredMatch match;
    EntryCounts before; /* the entries that the match had */
    bool is_new_match;
    bool is_repeat;    /* it has been taken before */
    bool is_dismissed; /* it is left for later or is not for us, so there is nothing to tell */
} Incoming;

/* What is done with a refusal of something that nobody handed to us. One for a match that is not
 * ours is always passed over, and a fault of the store is always an error. */
typedef enum { REFUSAL_IS_ERROR, REFUSAL_IS_NEWS, REFUSAL_IS_PASSED_OVER } PolledRefusal;

/* One kind of thing that can come. */
typedef struct {
    PolledRefusal polled_refusal;
    /* It is applied even where no match has its id. The match is then empty, and the error says so.
     */
    bool takes_unknown_match;
    /* Changes the match and saves it; or refuses. */
    bool (*apply)(Incoming *incoming, void *item);
    /* Tells more than the new entries, and may still refuse what has been saved. May be NULL. */
    bool (*tell)(Incoming *incoming, void *item);
} InboxKind;

/* Opens the match whose id begins with `id`, applies the item, and tells what came of it. */
bool inbox_take(Inbox *inbox, const InboxKind *kind, const char *id, void *item);

/* Adds a line about the match. */
void inbox_tell(const Incoming *incoming, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
