/* Takes in whatever holds turns, and tells the user what came of it. */
#ifndef CMD_SYNC_INBOX_H
#define CMD_SYNC_INBOX_H

#include "cmd/cli/app.h"
#include "store/match/stored_match.h"

enum { MAX_INPUT_BYTES = 32 * MEGABYTE };

typedef struct HeldReply HeldReply; /* see mail/task.h */

/* Start with `app` and `polling`; end with inbox_release. */
typedef struct {
    App *app;
    bool polling;    /* nobody handed us the input, so what is not meant for us is passed over */
    bool is_brief;   /* the command tells the news itself; see brief_sync.h */
    bool personal;   /* it comes from our own mailbox, so any invitation in it is meant for us */
    bool is_batch;   /* we were handed several matches at once, as from a club's folder */
    bool known_only; /* it comes from a folder such as junk, and starts no match */
    bool observes;   /* other people's matches are kept */
    const Route *folder;      /* that it lies in; or NULL */
    Time arrived;             /* when the input reached its source, where that says so; or 0 */
    bool from_relay;          /* it is from a link's topic */
    const Names *read_before; /* the sources that an earlier run has read; NULL in the first */

    unsigned found;   /* turns and letters, good or bad */
    unsigned refused; /* each has been reported */
    Error first_refusal;
    Names changed;            /* matches */
    Names known;              /* matches for which a turn held nothing new */
    Names to_sum_up;          /* for inbox_sum_up */
    Names passed_over;        /* other people's matches, as "ann v ben" */
    Names invitations, begun; /* other people's in a folder: as "ID PLAYER", and as their ids */
    Names events;             /* the ids of those for which a letter has been taken */
    Names answered;           /* matches whose guest is owed an answer */

    /* The ids, as taps and tokens give them, of matches for which the store has failed. Their later
     * taps and replies wait, so that none overtakes the one that is to be offered again. */
    Names stalled;

    HeldReply *replies; /* for inbox_take_replies */
    size_t reply_count, reply_capacity;

    Links links;        /* loaded for the first tap */
    Names heard;        /* the link of each tap */
    unsigned postponed; /* taps and turns that must wait until more has been read */
} Inbox;

/* Takes the turn codes in any text. False only where the store fails, so that the input should be
 * offered again; that has been reported too. */
bool inbox_take_codes(Inbox *inbox, const char *text, size_t length);

/* As inbox_take_codes, for the text of a match file; and for a mail or an mbox, in mail/inbox.c. */
bool inbox_take_match_file(Inbox *inbox, const Buffer *text);
bool inbox_take_mail(Inbox *inbox, const char *bytes, size_t length);

/* Takes all that is for us in a folder that the user has named, whatever has been read of it
 * before; in fetcher.c. It tells no news. False where the folder cannot be read, with the App's
 * error. */
bool inbox_take_folder(Inbox *inbox, const Route *folder);

/* Says that the folder has no such thing for us, and to what name an invitation there is. */
void inbox_explain_empty_folder(const Inbox *inbox, const Route *folder, const char *thing,
                                Error *error);

/* A guest's reply may be corrected by the next, so inbox_take_mail only holds it. Call this once
 * the source has no more mail, and before its cursor is saved. False as for inbox_take_codes. */
bool inbox_take_replies(Inbox *inbox);

/* As inbox_take_codes, for the taps in any text, in link_inbox.c. `arrived` is when it reached us,
 * or 0. */
bool inbox_take_taps(Inbox *inbox, const char *text, Time arrived);

/* The source, which may be a link's topic, was read to its end from that time on. */
bool inbox_note_fetch(Inbox *inbox, const char *spec, Time time);

/* Reports the App's error as this inbox's. Returns whether the store is still sound. */
bool inbox_refuse(Inbox *inbox);

void inbox_stall(Inbox *inbox, const char *id);

/* Adds a line about the match. */
void inbox_tell(Inbox *inbox, const StoredMatch *match, const char *sentence);

/* Notes a match that has changed, and tells of its entries after `before`. */
void inbox_note_news(Inbox *inbox, const StoredMatch *match, EntryCounts before, bool created);

/* After polling: says how those matches stand now, however many turns each has had. */
void inbox_sum_up(Inbox *inbox);

void inbox_release(Inbox *inbox);
#define RELEASE_Inbox inbox_release

#endif
