/* A guest plays by answering mail, and the host's store writes the guest's entries. What is certain
 * is done, what is probable is asked about, and anything else is passed on as a remark. Each reply
 * leads to one mail at most: the news of what it did, or an answer. Nothing here saves. */
#ifndef STORE_MATCH_GUEST_H
#define STORE_MATCH_GUEST_H

#include "core/guest/reply.h"
#include "store/match/txn.h"

/* The subject of a question, given its words. */
#define QUESTION_START "Did you mean to "
#define QUESTION_SUBJECT QUESTION_START "%s?"

/* A reply that is known to come from the guest. */
typedef struct {
    const char *text;
    bool has_struck_text;
    const Names *later; /* the texts of the guest's next replies, which were fetched with it */
    bool is_correction; /* an earlier reply's outcome had `is_corrected` */
    const char *thread; /* its subject and reply headers */
    const char *message_id;
    const char *sender_name;
    Time sent;              /* when it reached the mailbox, which dates its entries */
    const Game *shown;      /* by the mail that it answers; its host is the writer's opponent */
    bool answers_lost_mail; /* one that is newer than this copy; `shown` is then the present */
    Original original;      /* add the openings that only the writer of that mail knows */
} GuestMail;

/* What the host is to be told beside the new entries. Start from {0}, and release `unsaved`. */
typedef struct {
    const char *asked_for;     /* "help", "the board" or "no more mail"; or NULL */
    char guess[QUESTION_SIZE]; /* what the reply may have meant, or empty */
    bool unanswered;           /* an answer was due, but the guest gets no more */
    Buffer unsaved;            /* their words, where the rules have no room for a remark */
    bool is_corrected;         /* a later reply may correct it, so the guest is asked */
    bool is_refused;
    Error refusal;
} GuestOutcome;

/* Acts on the reply, asks about it or passes it on. A refused request is an outcome, not a failure.
 * After a failure the match must not be saved. */
bool guest_take(Txn *txn, StoredMatch *match, GuestMail *mail, GuestOutcome *outcome, Error *error);

/* Gives the guest that address and a new secret, and queues a mail with the match as it stands. */
bool guest_move_to(StoredMatch *match, Side seat, const Route *route, Error *error);

/* Queues a mail with the match as it stands, if the guest gets mail. */
void guest_tell_standing(Guest *guest);

/* Whether the answer is a question that has been dealt with or overtaken, and is not to be sent. */
bool guest_answer_is_outdated(const StoredMatch *match, Side seat, const Answer *answer);

#endif
