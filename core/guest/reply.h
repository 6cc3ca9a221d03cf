/* Reading a guest's reply. We cannot know every language, so what matters is to know when we have
 * not understood: a request is certain only where every word around it is known to be harmless. */
#ifndef CORE_GUEST_REPLY_H
#define CORE_GUEST_REPLY_H

#include "core/guest/quote.h"
#include "core/guest/request.h"

enum { MAX_REPLY_BYTES = 1 << 20 };

/* Start from {0} and end with guest_reply_release. Both texts are fit for an entry, or empty. */
typedef struct {
    GuestRequest request;
    Certainty certainty;
    Buffer
        remark;  /* what the guest says beside the request; where that is a guess, all or nothing */
    Buffer text; /* all that they wrote */
    bool retracts;    /* its words may take back an earlier mail: "wait", "no", "not 3/9" */
    bool is_courtesy; /* and nothing more */
} GuestReply;

typedef struct {
    const Game *shown; /* by the mail that is answered */
    Original original;
    const char *guest_names; /* whatever they might sign with */
    bool is_doubtful;        /* for a reason outside the text */
    bool host_has_asked;     /* something in a remark, to which a lone number may be the answer */
    bool answers_question;   /* of ours */
} ReplyContext;

/* Reads the plain text of a reply, and cuts it up. */
bool guest_reply_read(GuestReply *reply, char *text, const ReplyContext *context);

/* Whether a reply may correct `earlier`, a request of the same guest's that is not carried out yet.
 * One that would end the game is put in doubt by all but a courtesy or a repeat. */
bool guest_reply_corrects(const GuestReply *reply, const GuestRequest *earlier, bool ends_game);

void guest_reply_release(GuestReply *reply);
#define RELEASE_GuestReply guest_reply_release

#endif
