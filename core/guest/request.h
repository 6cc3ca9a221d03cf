/* What a guest asks for, and the entries that it comes to. */
#ifndef CORE_GUEST_REQUEST_H
#define CORE_GUEST_REQUEST_H

#include "core/match/game.h"

/* An answer to an invitation, an offer or our question.
 * Only "yes" and "no" can also be mere talk. */
typedef enum { CONSENT_NONE, CONSENT_YES, CONSENT_NO, CONSENT_ACCEPT, CONSENT_DECLINE } Consent;

typedef enum {
    WISH_NONE,
    WISH_DRAW, /* beside a consent, these two say which offer it answers */
    WISH_TAKEBACK,
    WISH_RESIGN,
    WISH_GIVE_UP, /* the series */
    WISH_PAUSE,
    WISH_RESUME,
    WISH_CLAIM,
    WISH_STOP,
} Wish;

/* The parts of a request are carried out in this order. {0} asks for nothing. */
typedef struct {
    Consent consent;
    bool has_move;
    Move move; /* may be MOVE_BARE_OFF */
    Wish wish;
    Time span;                      /* of a pause, or 0 */
    char date[sizeof "2027-01-10"]; /* on which a pause ends, or empty */
    bool wants_board, wants_help;
} GuestRequest;

bool request_is_empty(const GuestRequest *request);

/* Whether it is a "yes" or a "no", and nothing more. */
bool request_is_yes_or_no(const GuestRequest *request);

/* Whether its wish is a draw or a takeback. */
bool request_names_offer(const GuestRequest *request);

/* Whether it is "yes" or "accept". */
bool consent_is_given(Consent consent);

/* For which seat a request was made, when, and in what knowledge. */
typedef struct {
    Side seat;
    const Game *game;  /* as it stands */
    const Game *shown; /* by the mail or the page that it answers */
    Time sent;
    Time date; /* the request's, as a time; 0 where there is no such day */
} Occasion;

enum { MAX_STEPS = 4, QUESTION_SIZE = 80 };

/* The legal entries that a request comes to, as far as its first part that is refused. */
typedef struct {
    Entry entries[MAX_STEPS];
    size_t count;
    bool is_refused;
    Error refusal;
    bool is_final;   /* it ends the game or stops the mail */
    bool is_unclear; /* it may mean something else on this board, so that these are only a guess */
    /* Such as "play 3/9 and offer a draw". Read as a reply, they give the same request again. */
    char words[QUESTION_SIZE];
} Steps;

/* Tries the request on a copy of the game, and fills in all of `steps`. */
void request_steps(const GuestRequest *request, const Occasion *occasion, Steps *steps);

/* How sure we are that a reply means a request. */
typedef enum {
    REPLY_PROBABLE, /* the request is a guess, and may be empty */
    REPLY_CERTAIN,  /* the reply opens with it, and nothing casts doubt on it */
    REPLY_ALONE,    /* and it is all that was written, but for courtesies and a signature */
} Certainty;

/* Whether the steps may be taken without a question. */
bool certainty_allows(Certainty certainty, const Steps *steps);

#endif
