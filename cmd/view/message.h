/* One message about a match. It shows the match as its entry's author saw it, so a notice that is
 * sent late, or twice, says the same and has the same id. Only a guest's deadline follows the
 * sending. */
#ifndef CMD_VIEW_MESSAGE_H
#define CMD_VIEW_MESSAGE_H

#include "cmd/view/event_message.h"
#include "store/delivery/alert.h"
#include "store/delivery/delivery.h"

typedef enum {
    NOTICE_NEWS,       /* of an entry or the match's start, and of what waited before it */
    NOTICE_RECEIPT,    /* of the match as it stands, to confirm the opponent's entries */
    NOTICE_ANSWER,     /* of the match as it stands, to a guest whose reply changed nothing */
    NOTICE_REMINDER,   /* of the match as it stands, to the side to move */
    NOTICE_ALERT,      /* of what waits for the user, to the user; it has no board and no code */
    NOTICE_BULLETIN,   /* of an event; it is about no match */
    NOTICE_ROUTE_TEST, /* from `route test`; it is about no match */
} NoticeKind;

typedef struct {
    NoticeKind kind;
    const StoredMatch *match; /* NULL in a bulletin or a route test */
    const Entry *entry;       /* NULL for the start */
    const Answer *answer;
    Game game;
    Time time;
    Id id;
    Id again;              /* tells a deliberate repeat from the first time; or empty */
    bool quiet;            /* nobody need be told of it */
    bool is_for_onlookers; /* so it has no turn code */
    bool is_whole;         /* a receipt that carries all of the match */
    const Guest *guest;    /* to whom it goes; or NULL */
    Batch batch;           /* all the news in it; empty in most notices that are not NOTICE_NEWS */
    AlertKind alert;
    const Bulletin *bulletin;
} Notice;

/* The notice borrows the match and the entry. */
void notice_of_news(Notice *notice, const StoredMatch *match, const Entry *entry);
void notice_of_batch(Notice *notice, const StoredMatch *match, Batch batch);
void notice_of_receipt(Notice *notice, const StoredMatch *match);
void notice_of_answer(Notice *notice, const StoredMatch *match, const Answer *answer, Time now);
void notice_of_reminder(Notice *notice, const StoredMatch *match, Time now);
void notice_of_alert(Notice *notice, const StoredMatch *match, const Alert *alert);
void notice_of_route_test(Notice *notice, Time now);

/* Makes it a notice for the guest in that seat. */
void notice_for_guest(Notice *notice, Side seat);

/* "match.moved" and its like. */
const char *notice_type(const Notice *notice);

/* Plain text without a line end; empty where there is nothing to say. The headline is the summary
 * and the clock. */
const char *notice_summary(const Notice *notice);
const char *notice_headline(const Notice *notice);

/* "Before that: ...", for the rest of the batch. To a guest, it also confirms what they have done
 * since the host last wrote. */
const char *notice_earlier(const Notice *notice, bool to_guest);

/* The batch's entries that have a remark, one a call, and then NULL. `done` starts as {0}. */
const Entry *notice_next_remark(const Notice *notice, EntryCounts *done);

/* The player whom the notice leaves to move or to answer; or NULL. */
const char *notice_awaited_player(const Notice *notice);

/* Whether the board is worth showing: not for a mere remark. */
bool notice_has_board(const Notice *notice);

/* The board, the score and the legal moves in ASCII, narrow enough for a phone. */
void notice_add_board(Buffer *out, const Notice *notice);

/* Headline, remark and board, for any reader of plain text. */
void notice_add_text(Buffer *out, const Notice *notice);

/* The turn code, in a match between two stores; see TurnScope for `limit`. */
bool notice_add_code(Buffer *out, const Notice *notice, const Store *store, size_t limit,
                     Error *error);

#endif
